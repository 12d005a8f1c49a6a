"""What the code shows of a URL or a path: what it says, and whether the model chooses it."""

import re
from collections.abc import Callable, Iterator

from agentlint.code.caches import remembers
from agentlint.code.engine.choices import data_in, leaves
from agentlint.code.engine.values import Const, Data, Map, Opaque, Unknown, Value
from agentlint.code.engine.views import alternatives, is_a, options, wording
from agentlint.code.taint import shapes
from agentlint.code.taint.callgraph import Visit
from agentlint.code.taint.data import NUMBER, TOKEN
from agentlint.knowledge.code import Language, vocabulary
from agentlint.knowledge.servers import words

_MAX_NESTING = 5
_PAST_THE_HOST = re.compile(r"^/(?!/)|[^:/][/?#]")


def host_choices(visit: Visit, url: Value, language: Language) -> Iterator[bool]:
    """For each way in which the model can choose the host, whether that is certain."""
    for each, given in options(_unwrapped(url)) if visit.event.inputs else ():
        before, seen_through = "", True
        for value, more, _ in leaves(each, given=given):
            if isinstance(value, Data) and not shapes.has_fixed_host(value, visit.known(more)):
                if not _PAST_THE_HOST.search(before):
                    yield seen_through
                break
            if isinstance(value, Opaque) and value.inputs:
                seen_through &= language.is_harmless(value.name.partition(".")[0])
            else:
                before += str(value.value) if isinstance(value, Const) else "\0"


def _unwrapped(url: Value) -> Value:
    if is_a(url, "requests"):
        return url.argument("url", 0) or url
    if isinstance(url, Map) and "url" in url.entries:
        return url.entries["url"]
    if isinstance(url, Opaque) and url.receiver and url.name.endswith((".href", ".toString()")):
        url = url.receiver
    if is_a(url, "urls") and url.args:
        return url.args[0]  # An absolute one replaces the base that follows it.
    if is_a(url, "url_joins"):
        return url.argument("url", 1) or url  # An absolute one replaces the base.
    return url


@remembers(1 << 4)
def ingredients(value: Value) -> list[Value]:
    """The parts of the value, and of the arguments of the library calls that made it."""
    found: dict[Value, None] = {}
    layer = [value]
    for _ in range(_MAX_NESTING):
        fresh = dict.fromkeys(each for each, _, certain in leaves(*layer) if certain and each not in found)
        found |= fresh | dict.fromkeys(data_in(*(each for each in fresh if isinstance(each, Unknown))))
        links = (link for each in fresh if isinstance(each, Opaque) for link in each.chain())
        layer = list(dict.fromkeys(argument for link in links for argument in link.values))
    return list(found)


def words_of(value: Value) -> set[str]:
    """The words of its text, and of the settings that it is read from."""
    parts = ingredients(value)
    names = [each.name.rpartition(".")[2] for each in parts if isinstance(each, Opaque)]
    return set(words(" ".join([*map(wording, parts), *names])))


def is_temporary(file: Value) -> bool:
    """Whether it is a temporary file that the model does not name."""
    return _all_made(file, lambda part: is_a(part, "temporary_files"))


@remembers(1 << 10)
def is_scratch(file: Value) -> bool:
    """Whether it is the program's own working space: a buffer, a temporary file, a cache or a log."""
    names = "|".join(vocabulary("scratch_files"))
    return (
        all(map(_is_buffer, alternatives(file)))
        or is_temporary(file)
        or _all_made(file, lambda part: bool(re.search(names, wording(part), re.IGNORECASE)))
    )


def _is_buffer(file: Value) -> bool:
    if is_a(file, "file_wrappers") and file.args:
        file = file.args[0]
    return is_a(file, "buffers")


def _all_made(file: Value, sign: Callable[[Value], bool]) -> bool:
    """Whether each thing that the file may be has a part with the sign, and none that lets the model leave it."""
    cases = alternatives(file)
    return bool(cases) and all(
        any(map(sign, parts)) and all({TOKEN, NUMBER} & {*each.path} for each in parts if isinstance(each, Data))
        for parts in map(ingredients, cases)
    )
