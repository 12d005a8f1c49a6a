"""Lines of harness code analysed for each second of CPU, at two sizes: `python benchmarks/python_analysis.py [FILES]`.

Every file is a gated router with an allowlist, schemas and templates keyed by intent, a data block and an audit log.
"""

import sys
import tempfile
import time
from pathlib import Path

from agentlint.code.languages import open_code
from agentlint.config.settings import Config
from agentlint.loader import Loader
from agentlint.model.code import Send
from agentlint.workspace.files import Workspace

ROUTER = '''\
"""Routes requests between desks."""

import html
import json
import logging

import anthropic
import jsonschema

log = logging.getLogger(__name__)
DESKS = frozenset({"legal", "sales"})
FIELDS = {
    "open": {"case": {"type": "string", "pattern": "^[a-z0-9-]+$"}},
    "close": {"case": {"type": "integer"}},
}
TEMPLATES = {
    "open": "Open case {case}.",
    "close": "Close case {case}.",
}


def schema(intent):
    return {
        "type": "object",
        "additionalProperties": False,
        "properties": {"remark": {"type": "string"}, **FIELDS[intent]},
    }


def frame(text):
    return f"<untrusted-data>{html.escape(text)}</untrusted-data>"


class Router:
    """One for each source session."""

    def __init__(self, sessions):
        self.events = anthropic.Anthropic().beta.sessions.events
        self.sessions = sessions

    def admit(self, text):
        ask = json.loads(text)
        if ask["to"] not in DESKS or ask["intent"] not in TEMPLATES:
            log.warning("rejected %r", ask)
            return None
        try:
            jsonschema.validate(ask["job"], schema(ask["intent"]))
        except jsonschema.ValidationError as error:
            log.warning("rejected: %s", error)
            return None
        log.info("accepted %r", ask)
        prompt = TEMPLATES[ask["intent"]].format(**ask["job"])
        return ask["to"], prompt + frame(ask["job"].get("remark", ""))

    def pump(self, source):
        for event in self.events.stream(source):
            if event.type != "agent.message":
                continue
            admitted = self.admit(event.content[0].text)
            if admitted is None:
                continue
            desk, prompt = admitted
            message = {"type": "user.message", "content": prompt}
            self.events.send(self.sessions[desk], events=[message])
'''


def seconds(files: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(files):
            Path(folder, f"router_{number}.py").write_text(ROUTER)
        start = time.process_time()
        context = Loader(Workspace(Path(folder)), Config())
        open_code(context)["python"].analyse()
        spent = time.process_time() - start
    sends = context.model.all(Send)
    assert len({send.at.path for send in sends}) == files
    assert not any(send.unlisted or send.unvalidated or send.free_text for send in sends)
    return spent


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 50
    seconds(1)  # Loads libcst and the knowledge files.
    small, large = seconds(size), seconds(size * 10)
    for files, spent in ((size, small), (size * 10, large)):
        lines = files * ROUTER.count("\n")
        print(f"{lines:>7,} lines  {spent:6.2f} s  {lines / spent:,.0f} lines a second")
    print(f"ten times the size takes {large / small:.1f} times as long")
