"""What the entries of allow and deny lists match, so that they are compared by meaning and not by spelling."""

import posixpath
import re
from collections.abc import Callable, Iterable

from agentlint.knowledge.builtins import builtins
from agentlint.syntax.globs import Glob, covers
from agentlint.syntax.patterns import SOME_TEXT, globs_of

Reader = Callable[[str], list[Glob]]
"""From an entry to the globs that together match what it does."""

_HOME, _PROJECT = "/\1", "/\2"
"""Folders that lie somewhere in the file system."""
_PATH_TOOLS = ("Read", "Edit", "Write", "Glob", "Grep", "NotebookEdit", "MultiEdit")
_LITERAL = str.maketrans("*?", "\3\4")


def includes(read: Reader, wide: Iterable[str], narrow: str) -> bool:
    """Whether the entries `wide` match all that the entry `narrow` does."""
    globs = [glob for entry in wide for glob in read(entry)]
    return all(covers(globs, glob) for glob in read(narrow))


def exact(entry: str) -> list[Glob]:
    return [Glob(entry.translate(_LITERAL))]


def wildcard(entry: str) -> list[Glob]:
    return [Glob(entry)]


def host(entry: str) -> list[Glob]:
    return [Glob(entry.lower())]


def command(entry: str) -> list[Glob]:
    """`x:*` is `x *`, which matches a bare `x` too."""
    text = re.sub(r":\*$", " *", entry.replace("?", "\4"))
    return [Glob(text), Glob(text[:-2])] if text.endswith(" *") and text.count("*") == 1 else [Glob(text)]


def prefix(entry: str) -> list[Glob]:
    """The first words of a command."""
    return command(f"{entry.translate(_LITERAL)} *")


def path(entry: str) -> list[Glob]:
    """As in a permission rule: `//p` is absolute, `/p` and `./p` are in the project, and a bare name at any depth."""
    if entry.startswith("//"):
        return _tree(entry[1:])
    if entry.startswith("~/"):
        return _tree(_HOME + entry[1:])
    return _tree(f"{_PROJECT}/{entry}" if "/" in entry.rstrip("/") else f"{_PROJECT}/**/{entry}")


def folder(entry: str) -> list[Glob]:
    """As in a shell: `/p` is absolute."""
    text = re.sub(r"^~(?=/|$)", _HOME, entry)
    return _tree(text if text.startswith("/") else f"{_PROJECT}/{text}")


def _tree(text: str) -> list[Glob]:
    """The path and, unless it ends in a wildcard, all below it."""
    if ".." in text.split("/"):
        return [Glob(f"/\5{text}", is_path=True)]
    text = posixpath.normpath(re.sub("/+", "/", text))
    below = [] if text.endswith("*") else [Glob(posixpath.join(text, "**"), is_path=True)]
    return [Glob(text, is_path=True), *below]


def rule(entry: str) -> list[Glob]:
    """`Tool` or `Tool(specifier)`, in the syntax of Claude Code and Cursor."""
    tool, _, rest = entry.strip().partition("(")
    specifier, known = rest.removesuffix(")").strip(), builtins("claude_code").get(tool)
    tool = known.name if known else tool
    if tool.startswith("mcp__") and tool.count("__") == 1 and not tool.endswith("*"):
        tool += "__*"
    if specifier in ("", "*", "domain:*"):
        return [Glob(f"{tool}(*")]
    if tool == "Shell":  # The first word, then a glob for the arguments.
        specifier = specifier.replace(":", " ", 1) if ":" in specifier else f"{specifier} *"
    read = path if tool in _PATH_TOOLS else host if tool == "WebFetch" else command
    return [glob._replace(text=f"{tool}({glob.text}") for glob in read(specifier)]


def gemini_rule(entry: str) -> list[Glob]:
    """`tool` or `tool(prefix)`."""
    tool, _, rest = entry.strip().partition("(")
    return [Glob(f"{tool}({glob.text}") for glob in prefix(rest.removesuffix(")"))] if rest else [Glob(f"{tool}(*")]


def matcher(entry: str) -> list[Glob]:
    """A hook's matcher: names, or a regular expression. With ` if ` and a rule, only the calls that fit the rule."""
    tools, _, condition = entry.partition(" if ")
    if condition:
        fitting = rule(condition)
        if includes(matcher, [tools], condition.partition("(")[0]):
            return fitting
        return exact(entry)
    if tools in ("", "*"):
        return [Glob("*")]
    if re.fullmatch(r"[\w ,|-]+", tools):
        return [Glob(f"{name}(*") for name in re.findall(r"[\w-]+", tools)]
    spelled = globs_of(tools)
    if spelled is None or "(?" in tools.replace("(?:", "") or any(SOME_TEXT in each for each in spelled):
        return exact(entry)
    return [Glob(each if each.endswith("*") else f"{each}(*") for each in spelled]


READERS: dict[str, Reader] = {
    read.__name__: read for read in (exact, wildcard, host, command, prefix, path, folder, rule, gemini_rule)
}
