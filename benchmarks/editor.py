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


class Sample(NamedTuple):
    first: float
    """Seconds until the edited file's diagnostics arrive."""
    interrupting: float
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

    def edit(self, uri: str, text: str) -> float:
        """Seconds until the diagnostics of the new text arrive."""
        start, version = time.perf_counter(), self.published[uri]["version"] + 1
        self.send(
            "textDocument/didChange", textDocument={"uri": uri, "version": version}, contentChanges=[{"text": text}]
        )
        while self.published[uri]["version"] != version:
            self.receive()
        return time.perf_counter() - start

    def sample(self, kind: str, file: Path, draw: random.Random) -> Sample:
        uri, text = file.as_uri(), file.read_text("utf-8-sig")
        self.send("textDocument/didOpen", textDocument={"uri": uri, "languageId": "", "version": 1, "text": text})
        before, start = self.settle(uri), time.perf_counter()
        seconds, first = self.edit(uri, edited(kind, text)), self.published[uri]["diagnostics"]
        last, settled = self.settle(uri), time.perf_counter() - start
        self.edit(uri, text)
        time.sleep(draw.uniform(PAUSE, max(PAUSE, settled - seconds)))
        interrupting = self.edit(uri, edited(kind, text))
        self.send("textDocument/didClose", textDocument={"uri": uri})
        return Sample(seconds, interrupting, settled, last != before, last == first)

    def stop(self) -> float:
        """The server's peak memory, in megabytes."""
        self.process.stdin.close()
        self.process.stdout.read()
        return os.wait4(self.process.pid, 0)[2].ru_maxrss / 1024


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
    cold = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as home:
            cold.append(run_once(AGENTLINT, root, home).seconds)
    with tempfile.TemporaryDirectory() as home:
        editor = Editor(root, home)
        drawn = {kind: draw.sample(paths, min(len(paths), arguments.files)) for kind, paths in by_kind.items() if paths}
        samples = {kind: [editor.sample(kind, root / path, draw) for path in paths] for kind, paths in drawn.items()}
        megabytes = editor.stop()
    print(f"Cold check: {statistics.median(cold):.2f} s. Peak memory of the server: {megabytes:.0f} MB.\n")
    print(
        "| File | Edits | At rest | During a whole check | Whole check done | Findings changed | First answer stood |"
    )
    print("|---|" + "---:|" * 6)
    for kind, group in samples.items():
        first, interrupting, settled, changed, agreed = zip(*group, strict=True)
        times = " | ".join(f"{statistics.median(s) * 1000:.0f} ({max(s) * 1000:.0f}) ms" for s in (first, interrupting))
        print(
            f"| {kind} | {len(group)} | {times} | {statistics.median(settled):.1f} s | {sum(changed)} | {sum(agreed)} |"
        )


if __name__ == "__main__":
    main()
