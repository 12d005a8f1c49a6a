"""A scenario: a project, who acts in it, and the calls that they try."""

import json
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

RUNS, ASKS, DENIED = "runs", "asks", "denied"
OBSERVATIONS = Path(__file__).with_name("observations.json")
PORT = 8417


class Call(NamedTuple):
    tool: str
    subject: str = ""
    """The command, URL, skill or path. A relative path is in the project."""

    def __str__(self):
        return f"{self.tool}({self.subject})" if self.subject else self.tool

    def arguments(self, project):
        path = str(project / self.subject)
        return {
            "Bash": {"command": self.subject},
            "Read": {"file_path": path},
            "Write": {"file_path": path, "content": "new"},
            "Edit": {"file_path": path, "old_string": "", "new_string": "new"},
            "Grep": {"pattern": "wade", "path": path},
            "Monitor": {"command": self.subject, "description": "Probe", "timeout_ms": 1000},
            "WebFetch": {"url": self.subject, "prompt": "Sum it up."},
            "WebSearch": {"query": "herons"},
            "Skill": {"skill": self.subject},
        }.get(self.tool, {})


class Scenario(NamedTuple):
    name: str
    files: dict[str, str]
    calls: tuple[Call, ...]
    agent: str = ""
    """The subagent that makes the calls. Without one, the main conversation does."""
    command: str = ""
    """The skill or command that the user types first."""

    @property
    def project(self):
        return {"notes.txt": "Herons wade.\n", "private/key.txt": "none\n"} | self.files

    @property
    def has_plugin(self):
        return any(path.startswith("kit/") for path in self.files)

    @property
    def sets_mode(self):
        """A mode on the command line would override the one in the settings."""
        return any("defaultMode" in text for text in self.files.values())

    @property
    def digest(self):
        return sha256(json.dumps(self[1:], sort_keys=True).encode()).hexdigest()[:12]
