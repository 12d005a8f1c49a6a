"""A client's command line."""

import re
from collections.abc import Iterable, Iterator

from agentlint.knowledge import load
from agentlint.platforms.github_actions.values import embedded
from agentlint.syntax.node import Node
from agentlint.syntax.source import ReadError

_QUOTED = r"""'[^']*+'?|"(?:\\.|[^"\\])*+"?|\\."""
_COMMENT = r"^[ \t]*#.*"


class Flags:
    """Flags by their usual spelling, each with the values of all its uses."""

    def __init__(self, client: str) -> None:
        self._known = load("github_actions")["clients"][client]
        self._values: dict[str, list[Node]] = {}
        self.written: dict[str, Node] = {}
        """The last use of each."""

    def __contains__(self, name: str) -> bool:
        return name in self.written

    def __getitem__(self, name: str) -> list[Node]:
        return self._values.get(name, [])

    def last(self, name: str) -> Node | None:
        return next(reversed(self[name]), None)

    def add(self, name: str, place: Node, *values: Node) -> None:
        self.written[name] = place
        self._values.setdefault(name, []).extend(values)

    def read(self, words: Iterable[Node]) -> None:
        taker = ""
        for word in words:
            if re.match(r"--?[A-Za-z][\w-]*(=|$)", word.text):
                name, equals, value = word.text.partition("=")
                taker = self._known.get("aliases", {}).get(name, name)
                self.add(taker, word, *([word.part(len(name) + 1, len(word.text))] if value else []))
                taker = "" if equals else taker
            elif taker:
                self._values[taker].append(word)
                taker = taker if taker in self._known.get("lists", ()) else ""


def split_words(line: Node, *, breaks: str = "") -> Iterator[Node]:
    """An input's words, as a shell would split them, or as a JSON array lists them.

    `breaks` are more characters that end a word when they are not quoted.
    """
    if line.text.lstrip().startswith("["):
        try:
            yield from embedded(line)
        except ReadError:
            return
        return
    for match in re.finditer(rf"""{_COMMENT}|((?:{_QUOTED}|[^\s'"\\{breaks}])++)""", line.text, re.MULTILINE):
        if match[1]:
            place = line.word(*match.span())
            yield Node(re.sub(_QUOTED, _unquoted, match[1]), place.source, place.start, place.end)


def _unquoted(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "\\":
        return text[1]
    inner = text[1:].removesuffix(text[0])
    return inner if text[0] == "'" else re.sub(r'\\([$`"\\])|\\\n', r"\1", inner)
