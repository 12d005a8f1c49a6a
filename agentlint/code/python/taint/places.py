"""What the code shows of a URL or a path: how it is spelled, and whether the model chooses it."""

import re
import sys
from collections.abc import Callable, Iterator

from agentlint.code.python.choices import data_in, leaves
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint import shapes
from agentlint.code.python.taint.data import NUMBER, TOKEN
from agentlint.code.python.values import Const, Data, Opaque, Seq, Unknown, Value, alternatives, options, wording
from agentlint.knowledge.python import vocabulary
from agentlint.knowledge.servers import words

_MAX_NESTING = 5
_BUFFERS = ("io.BytesIO()", "io.StringIO()", "sys.stdout", "sys.stderr")
_PAST_THE_HOST = re.compile(r"^/(?!/)|[^:/][/?#]")


def host_choices(m: Machine, url: Value) -> Iterator[bool]:
    """For each way in which the model can choose the host, whether that is certain."""
    for each, given in options(_unwrapped(url)):
        before, seen_through = "", True
        for value, more, _ in leaves(each, given=given):
            if isinstance(value, Data) and not shapes.has_fixed_host(value, m.known | more):
                if not _PAST_THE_HOST.search(before):
                    yield seen_through
                break
            if isinstance(value, Opaque) and value.inputs:
                seen_through &= value.name.partition(".")[0] in (*sys.stdlib_module_names, *vocabulary("harmless"))
            else:
                before += str(value.value) if isinstance(value, Const) else "\0"


def _unwrapped(url: Value) -> Value:
    if isinstance(url, Opaque) and url.name.endswith("Request()"):
        return url.argument("url", 0) or url
    if isinstance(url, Opaque) and url.name == "urllib.parse.urljoin()":
        return url.argument("url", 1) or url  # An absolute one replaces the base.
    return url


def ingredients(value: Value) -> list[Value]:
    """The parts of the value, and of the arguments of the library calls that made it."""
    found: dict[Value, None] = {}
    layer = [value]
    for _ in range(_MAX_NESTING):
        fresh = dict.fromkeys(
            each for each, _, certain in leaves(Seq(value.site, layer)) if certain and each not in found
        )
        found |= fresh | dict.fromkeys(data_in(*(each for each in fresh if isinstance(each, Unknown))))
        links = (link for each in fresh if isinstance(each, Opaque) for link in each.chain())
        layer = list(dict.fromkeys(argument for link in links for argument in (*link.args, *link.kwargs.values())))
    return list(found)


def spelled_words(value: Value) -> set[str]:
    """The words of its text, and of the settings that it is read from."""
    parts = ingredients(value)
    names = [each.name.rpartition(".")[2] for each in parts if isinstance(each, Opaque)]
    return set(words(" ".join([*map(wording, parts), *names])))


def is_temporary(file: Value) -> bool:
    """Whether it is a temporary file that the model does not name."""
    return _all_made(file, lambda part: isinstance(part, Opaque) and part.name.startswith("tempfile."))


def is_scratch(file: Value) -> bool:
    """Whether it is the program's own working space: a buffer, a temporary file, a cache or a log."""
    names = "|".join(vocabulary("scratch_files"))
    return (
        all(map(_is_buffer, alternatives(file)))
        or is_temporary(file)
        or _all_made(file, lambda part: bool(re.search(names, wording(part), re.IGNORECASE)))
    )


def _is_buffer(file: Value) -> bool:
    if isinstance(file, Opaque) and file.name.startswith("csv.") and file.args:
        file = file.args[0]
    return isinstance(file, Opaque) and file.name in _BUFFERS


def _all_made(file: Value, sign: Callable[[Value], bool]) -> bool:
    """Whether each thing that the file may be has a part with the sign, and none that lets the model leave it."""
    cases = [ingredients(each) for each in alternatives(file)]
    return bool(cases) and all(
        any(map(sign, parts)) and all({TOKEN, NUMBER} & {*each.path} for each in parts if isinstance(each, Data))
        for parts in cases
    )
