"""Time `agentlint lsp` from an edit to its diagnostics, beside a cold `agentlint check` of the same repository.

python benchmarks/editor.py REPOSITORY [--files N] [--seed N]
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from check import AGENTLINT, run_once

from agentlint.check.policy import Flags, Policy
from agentlint.workspace.targets import Targets

KINDS = ("agent", "skill", "command", "settings file")
PAUSE = 0.4
"""Seconds after an edit at which the server starts to check the whole repository."""


class Time(NamedTuple):
    wall: float
    cpu: float


class Sample(NamedTuple):
    first: Time
    """Until the edited file's diagnostics arrive."""
    interrupting: Time
    """The same for an edit that comes in while the whole repository is being checked."""
    settled: float
    """Seconds until the whole repository has been checked again."""
    changed: bool
    agreed: bool
    """Whether the whole check left the first diagnostics as they were."""


def edited(kind: str, text: str) -> str:
    """A change that widens privilege."""
    if kind == "settings file":
        settings = json.loads(text)
        settings.setdefault("permissions", {})["defaultMode"] = "bypassPermissions"
        return json.dumps(settings, indent=2)
    key, tools = ("tools", "Write, WebFetch, Bash(ls)") if kind == "agent" else ("allowed-tools", "Bash")
    return re.sub(rf"(?m)^{key}:.*\n(?:[ -] .*\n)*", "", text, count=1).replace("---\n", f"---\n{key}: {tools}\n", 1)


class Editor:
    def __init__(self, root: Path, home: str) -> None:
        pipe, environment = subprocess.PIPE, os.environ | {"HOME": home}
        self.process: Any = subprocess.Popen([AGENTLINT[0], "lsp"], stdin=pipe, stdout=pipe, env=environment)
        self.published: dict[str, Any] = {}
        self.request("initialize", capabilities={}, rootUri=root.as_uri())
        self.send("initialized")

    def send(self, method: str, message: dict[str, int] | None = None, **params: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | (message or {})).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        headers = b"".join(takewhile(bytes.strip, self.process.stdout))
        message = json.loads(self.process.stdout.read(int(re.findall(rb"Length: (\d+)", headers)[0])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        return message

    def request(self, method: str, **params: object) -> None:
        self.send(method, {"id": 1}, **params)
        while "id" not in self.receive():
            pass

    def settle(self, uri: str) -> Any:
        """A hover is answered only once the whole repository has been checked."""
        self.request("textDocument/hover", textDocument={"uri": uri}, position={"line": 0, "character": 0})
        return self.published[uri]["diagnostics"]

    def cpu(self) -> float:
        """Seconds that the server has used. Only Linux tells this."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def await_rest(self) -> None:
        used = -1.0
        while used != (used := self.cpu()):
            time.sleep(0.2)

    def edit(self, uri: str, text: str) -> Time:
        """How long the diagnostics of the new text take to arrive."""
        cpu = self.cpu()
        start, version = time.perf_counter(), self.published[uri]["version"] + 1
        self.send(
            "textDocument/didChange", textDocument={"uri": uri, "version": version}, contentChanges=[{"text": text}]
        )
        while self.published[uri]["version"] != version:
            self.receive()
        return Time(time.perf_counter() - start, self.cpu() - cpu)

    def sample(self, kind: str, file: Path, draw: random.Random) -> Sample:
        uri, text = file.as_uri(), file.read_text("utf-8-sig")
        self.send("textDocument/didOpen", textDocument={"uri": uri, "languageId": "", "version": 1, "text": text})
        before = self.settle(uri)
        self.await_rest()
        start = time.perf_counter()
        seconds, first = self.edit(uri, edited(kind, text)), self.published[uri]["diagnostics"]
        last, settled = self.settle(uri), time.perf_counter() - start
        self.edit(uri, text)
        time.sleep(draw.uniform(PAUSE, max(PAUSE, settled - seconds.wall)))
        interrupting = self.edit(uri, edited(kind, text))
        self.send("textDocument/didClose", textDocument={"uri": uri})
        return Sample(seconds, interrupting, settled, last != before, last == first)

    def stop(self) -> float:
        """The server's peak memory, in megabytes."""
        self.process.stdin.close()
        self.process.stdout.read()
        return os.wait4(self.process.pid, 0)[2].ru_maxrss / 1024


def cold_check(root: Path) -> Time:
    """In a new process, with an empty cache."""
    with tempfile.TemporaryDirectory() as home:
        before = sum(os.times()[2:4])
        return Time(run_once(AGENTLINT, root, home).seconds, sum(os.times()[2:4]) - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--files", type=int, default=10, help="how many of each kind to edit")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    root, draw = arguments.repository.resolve(), random.Random(arguments.seed)
    policy = Policy.load(Targets(root, ("",)), Flags())
    files = policy.outcome(policy.view()).analysis.graph.files
    by_kind = {kind: sorted(path for path in files if files[path] == kind) for kind in KINDS}
    cold = [cold_check(root) for _ in range(5)]
    with tempfile.TemporaryDirectory() as home:
        editor = Editor(root, home)
        drawn = {kind: draw.sample(paths, min(len(paths), arguments.files)) for kind, paths in by_kind.items()}
        samples = [editor.sample(kind, root / path, draw) for kind, paths in drawn.items() for path in paths]
        megabytes = editor.stop()
    first, interrupting, settled, changed, agreed = zip(*samples, strict=True)
    print("| | Wall time: median (slowest) | CPU time: median (slowest) |\n|---|---:|---:|")
    for name, times in (("Cold `check`", cold), ("Edit, at rest", first), ("Edit, during a whole check", interrupting)):
        cells = (f"{statistics.median(each):.2f} s ({max(each):.2f})" for each in zip(*times, strict=True))
        print(f"| {name} | {' | '.join(cells)} |")
    print(f"\n{len(samples)} edits; {sum(changed)} changed the findings; the first answer stood for {sum(agreed)}.")
    print(f"The whole check was done after a median of {statistics.median(settled):.1f} s. Peak: {megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
