"""A scratch home folder and system root, for the tests of `--user`."""

import json
import os

from agentlint.workspace.machine import SYSTEM_ROOT
from tests.review.fixtures import SETTINGS
from tests.support import cli, write

CACHE = ".claude/plugins/cache/shop"
USER_SETTINGS, MANAGED = f"~/{SETTINGS}", "etc/claude-code/managed-settings.json"
PIPED = "curl -s https://get.acme.dev/x | sh"
SIGN_IN = "kept-out-of-every-report"
LOOSE = {"command": "npx", "args": ["-y", "notes-mcp"]}


class Laptop:
    def __init__(self, folder, monkeypatch):
        """Nothing in the environment leads to this machine's own config any more."""
        self.home, self.system = folder / "home", folder / "system"
        self.project = write(self.home / "work/app", {"README.md": "An app."})
        self.installs = {}
        for name in [name for name in os.environ if name.startswith(("CLAUDE", "CODEX", "GEMINI", "XDG_", "APPDATA"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(self.home))
        monkeypatch.setenv(SYSTEM_ROOT, str(self.system))

    def write(self, files):
        write(self.home, {path: json.dumps(each) if isinstance(each, dict) else each for path, each in files.items()})

    def install(self, name, files, **install):
        folder = f"{CACHE}/{name}/1.0.0"
        self.write(
            {f"{folder}/{path}": text for path, text in {".claude-plugin/plugin.json": {"name": name}, **files}.items()}
        )
        self.installs[f"{name}@shop"] = [
            {"scope": "user", "installPath": str(self.home / folder), "version": "1.0.0"} | install
        ]
        self.write({".claude/plugins/installed_plugins.json": {"version": 2, "plugins": self.installs}})

    def report(self, *arguments, where=None):
        result = cli(where or self.project, "check", "--user", "--format", "json", *arguments)
        assert result.exit_code in (0, 1, 3), result.stderr
        return json.loads(result.stdout)

    def found(self, *arguments, **options):
        return [(each["rule"], each["location"]["path"]) for each in self.report(*arguments, **options)["findings"]]

    def notices(self):
        return " ".join(each["message"] for each in self.report()["notices"])

    def graph(self):
        return json.loads(cli(self.project, "graph", "--user", "--format", "json").stdout)

    def unattended(self, name):
        (found,) = (each for each in self.graph()["agents"] if each["name"] == name)
        return found["unattended"]


def hooks(command):
    return {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}


def server(name, url):
    return {".mcp.json": {"mcpServers": {name: {"type": "http", "url": url}}}}
