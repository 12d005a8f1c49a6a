"""The commands behind a task runner's call: the scripts of `package.json`, and the recipes of a makefile."""

import posixpath
import re
from collections.abc import Iterator
from itertools import accumulate

from agentlint.code.shell.calls import Call
from agentlint.knowledge import load
from agentlint.syntax.json import parse_json
from agentlint.syntax.node import Node
from agentlint.syntax.shell import Token
from agentlint.syntax.source import Source
from agentlint.workspace.files import Workspace

_RULE = r"(?m)^([\w./% -]++)::?(?!=)([^\n;#]*+)[^\n]*+((?:\n(?:\t.*+|#.*+|(?=\n)))*+)"
_MAKE_VARIABLE = r"(?m)^(?:export +)?(\w+) *[:?]?= *(.*)"


class Task:
    """One call of a task runner."""

    def __init__(self, call: Call) -> None:
        self._runner = load("commands")["task_runners"][call.program]
        self.folder: Token | None = None
        """The folder that an option tells it to work in."""
        self._file: Token | None = None
        self._names: list[str] = []
        words = iter(call.arguments)
        for word in words:
            flag, _, value = word.text.partition("=")
            if flag in self._runner.get("folder", ()):
                self.folder = word._replace(text=value) if value else next(words, None)
            elif flag in self._runner.get("file", ()):
                self._file = word._replace(text=value) if value else next(words, None)
            elif not flag.startswith("-") and not value:
                self._names.append(flag)

    def file(self, workspace: Workspace, folder: str) -> str | None:
        """The nearest file of tasks, from `folder` upwards."""
        folders = ["", *accumulate(filter(None, folder.split("/")), "{}/{}".format)][::-1]
        names = [self._file.text] if self._file else self._runner["files"]
        paths = (posixpath.normpath(posixpath.join(home, name)) for home in folders for name in names)
        return next(filter(workspace.reach, paths), None)

    def commands(self, source: Source) -> list[Node] | None:
        """None when the file's format is not read. Raises `ReadError`."""
        read = {"package": self._package_scripts, "make": self._recipes}.get(self._runner.get("format"))
        return list(read(source)) if read else None

    def _package_scripts(self, source: Source) -> Iterator[Node]:
        scripts, names = parse_json(source)["scripts"], self._names
        if names[:1] in (["install"], ["ci"], ["i"]) and len(names) == 1:
            names = ["install", "prepare"]
        else:
            names = names[1:2] if names[:1] in (["run"], ["run-script"]) else names[:1]
        steps = (scripts[f"{stage}{name}"] for name in names for stage in ("pre", "", "post"))
        return (step for step in steps if step.text)

    def _recipes(self, source: Source) -> Iterator[Node]:
        rules = [rule for rule in re.finditer(_RULE, source.text) if not rule[1].startswith(".")]
        variables = dict(re.findall(_MAKE_VARIABLE, source.text)) | {"MAKE": "make", "CURDIR": "."}

        def filled(reference: re.Match[str]) -> str:
            return "$" if reference[0] == "$$" else variables.get(reference[1] or "", f"${{{reference[1] or 'make'}}}")

        by_target: dict[str, list[re.Match[str]]] = {}
        for rule in rules:
            for target in rule[1].split():
                by_target.setdefault(target, []).append(rule)
        wanted = self._names or list(by_target)[:1]
        for rule in (rule for target in wanted for rule in by_target.pop(target, ())):
            wanted += rule[2].split()
            for line in re.finditer(r"\t[@+-]*((?:\\\n|.)+)", rule[3]):
                text = re.sub(r"\$\$|\$[({](\w+)[)}]", filled, line[1].replace("$(shell ", "$("))
                yield Node(text, source, rule.start(3) + line.start(1), rule.start(3) + line.end(1))
