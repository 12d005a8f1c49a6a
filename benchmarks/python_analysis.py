"""How the analysis of Python grows with the code: `python benchmarks/python_analysis.py`.

It measures CPU time at two sizes, in one process with no cache, for two shapes: files that are each a gated router with
an allowlist, schemas, templates and an audit log; and one class whose methods all share a history list.
"""

import tempfile
import time
from pathlib import Path

from agentlint.code.caches import free_earlier_analyses
from agentlint.code.languages import open_code
from agentlint.config.settings import Config
from agentlint.loader import Loader
from agentlint.model.code import Execution, Send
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


CHAT = """\
import anthropic


class Chat:
    def __init__(self):
        self.client = anthropic.Anthropic()
        self.history = []
"""
METHOD = """
    def ask_{number}(self, question):
        self.history.append({{"role": "user", "content": f"Topic {number}: {{question}}"}})
        reply = self.client.messages.create(model="m", max_tokens=900, messages=self.history)
        self.history.append({{"role": "assistant", "content": reply.content[0].text}})
        return eval(reply.content[0].text)
"""


def routers(size: int) -> dict[str, str]:
    return {f"router_{number}.py": ROUTER for number in range(size)}


def history(size: int) -> dict[str, str]:
    return {"chat.py": CHAT + "".join(METHOD.format(number=number) for number in range(size))}


def seconds(files: dict[str, str], finding: type[Send | Execution], size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        free_earlier_analyses()  # Or a small run would pay for freeing the large one before it.
        start = time.process_time()
        loader = Loader(Workspace(Path(folder)), Config())
        loader.workers.count = 1
        open_code(loader)["python"].analyse()
        spent = time.process_time() - start
    assert len({each.at for each in loader.model.all(finding)}) == size
    return spent


if __name__ == "__main__":
    seconds(routers(1), Send, 1)  # Loads libcst and the knowledge files.
    for shape, finding, size in ((routers, Send, 50), (history, Execution, 80)):
        small, large = (seconds(shape(each), finding, each) for each in (size, size * 10))
        lines = sum(text.count("\n") for text in shape(size * 10).values())
        print(f"{shape.__name__}: {small:.2f} s, and {large:.2f} s for {lines:,} lines; ratio {large / small:.1f}")
