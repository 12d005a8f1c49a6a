"""Where each piece of untrusted data stands in the text that a sink is given."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.caches import remembers
from agentlint.code.engine.choices import is_mixed, tainted_parts
from agentlint.code.engine.conditions import NOTHING_KNOWN, Known, both, possible, weight
from agentlint.code.engine.observations import Application, Key
from agentlint.code.engine.substitution import renamed
from agentlint.code.engine.values import Choice, Const, Data, Instance, Map, Opaque, Origin, Seq, Text, Value, parts
from agentlint.code.engine.views import alternatives, constant, elements, is_a, is_none, last_name, options
from agentlint.code.taint.callgraph import GAP, CallGraph
from agentlint.code.taint.data import EACH, KEYS, Step, is_argument, is_structured, is_tool_argument, placeholder_ends
from agentlint.code.taint.paths import variable_name
from agentlint.code.taint.shapes import Fits, Tested, checked
from agentlint.knowledge.code import Language, has_role, vocabulary

JOIN = "\1"
"""Stands between two parts of a path or a URL, of which the second replaces the first if it is absolute."""
WORD = "\2"
"""Stands between the items of a list."""
_MAX_PASSED, _MAX_PASSED_REPLIES = 32, 12
"""The least changed that are kept of what one tool, and of what all replies, pass for one parameter."""
_COMPARED = 10
_MAX_FORMS, _MAX_DOUBTFUL_FORMS = 6, 2
_MAX_HOPS = 4
"""Each widened summary joins the ways of all its callers. Past this many, a way has mostly been no real one."""
_SELECTIONS = ("structured", "parsed", "each")
_NEARBY = 2000
_LATER_PARTS = ("path", "params", "query", "fragment")


class Placement(NamedTuple):
    data: Data
    known: Known = NOTHING_KNOWN
    before: str = ""
    after: str = ""
    """The text on each side of it, with GAP for what is not constant."""
    site: ir.Site | None = None
    """Where it is first put together with other text."""
    inner: tuple[Known, Key, Key] | None = None
    """What a widened summary knows of its placeholder, with the key of that and of the data that it stands for."""
    is_held: bool = False
    """It is in a field of a table or an object."""
    hops: int = 0
    """Through how many widened summaries it was traced back."""

    @property
    def is_distant(self) -> bool:
        return self.hops > _MAX_HOPS


class Placements:
    def __init__(self, graph: CallGraph, language: Language) -> None:
        self._graph, self._language = graph, language
        self._forms: dict[Key, tuple[Hashable, bool]] = {}
        self._texts: dict[Value, str] = {}
        self._found: dict[Value, list[Placement]] = {}
        self._held: dict[Value, frozenset[Hashable]] = {}
        self._passed: dict[Key, list[Placement]] = {}
        self._calls: defaultdict[Key, list[tuple[Application, Value]]] = defaultdict(list)
        self._actuals = cache(self._least_guarded)
        for edge in (edge for summary in graph.summaries for edge in summary.callees):
            for at, actual in edge.tainted.items():
                if placeholder := edge.callee.placeholders.get(at):
                    self._calls[placeholder.key].append((edge, actual))

    def _least_guarded(self, placeholder: Key) -> list[tuple[Application, Value]]:
        """Of the calls that pass the same data from one place, the one with the fewest guards stands for all."""
        calls = sorted(self._calls[placeholder], key=lambda each: self._guards(each[0]), reverse=True)
        return [*{(each[1].site, self._sources(each[1])): each for each in calls}.values()]

    def _sources(self, value: Value) -> frozenset[Hashable]:
        """Where the untrusted data in a value comes from."""
        if value not in self._held:
            self._held[value] = frozenset([_source(value)] if type(value) is Data else ())
            inner = [self._sources(each) for each in tainted_parts(value)]
            if inner:
                most = max(inner, key=len)
                self._held[value] = most if all(each <= most for each in inner) else most.union(*inner)
        return self._held[value]

    def _guards(self, edge: Application) -> tuple[int, int]:
        """How many guards are sure to hold at a call, and how many may."""
        known = self._graph.settled(edge.known | {edge.caller})
        return sum(isinstance(fact, (Fits, Tested)) for fact in known), weight(known)

    def within(self, value: Value, known: Known) -> Iterator[Placement]:
        """`known` is the path condition at the sink. A widened summary's data is traced back to each caller's."""
        return (_renamed(each) for each in self._simplest(self._traced(value, known)))

    def _traced(self, value: Value, known: Known) -> Iterator[Placement]:
        for found in self._inside(value):
            settled, ends = self._graph.settled(known | found.known), placeholder_ends(found.data.key)
            if not ends and possible(settled):
                yield found._replace(known=settled)
            key, size = found.data.key, max(ends, default=0)
            while size and any(type(step) is Step and step.name == "member" for step in key[size : size + 1]):
                size += 1
            for end, outer in self._arguments(key, size) if size else ():
                passed = outer.data
                data = Data(passed.site, passed.origin, passed.path + key[end:], passed.trail, passed.model)
                before, after = found.before + outer.before, outer.after + found.after
                inner = settled, key[:end], passed.key
                site = outer.site or found.site
                yield Placement(data, outer.known, before, after, site, inner, found.is_held, outer.hops + 1)

    def _arguments(self, key: Key, size: int) -> Iterator[tuple[int, Placement]]:
        """What callers pass for some start of the key. An object's fields and keys are not those of its contents."""
        while True:
            step = next((at for at in range(size, len(key)) if not _takes_item(key[at])), None)
            takes_field = step is not None and isinstance(key[step], str)
            opens = takes_field or (step is not None and _lists_keys(key[step]))
            found = self._passed_as(key[:size])
            yield from ((size, each) for each in found if not (opens and each.is_held))
            if step is None or not takes_field or not any(each.is_held for each in found):
                return
            size = step + 1

    def _passed_as(self, placeholder: Key) -> list[Placement]:
        """What the callers pass for a placeholder or a member of it: one placement for each argument of each call."""
        if placeholder not in self._passed:
            self._passed[placeholder] = []
            size = placeholder_ends(placeholder)[-1]
            traced = [
                (actual.site, each)
                for edge, actual in self._actuals(placeholder[:size])
                for each in self._traced(_member(actual, placeholder[size:]), edge.known | {edge.caller})
            ]
            found = {
                (site, each.data.origin.site, each.data.origin.tool, each.data.path[:_COMPARED], each.site): each
                for site, each in sorted(traced, key=lambda each: not each[1].is_distant)
            }
            kept = self._simplest(each for each in found.values() if _may_be_argument(each.data))
            kept.sort(key=self._is_doubtful)
            replies = sorted((e for e in kept if not e.data.origin.tool), key=lambda e: not is_tool_argument(e.data))
            tools: defaultdict[tuple[Origin, bool], list[Placement]] = defaultdict(list)
            for each in sorted((e for e in kept if e.data.origin.tool), key=lambda e: len(e.data.path)):
                tools[each.data.origin, self._is_doubtful(each)].append(each)
            limited = (given[: _MAX_FORMS if is_doubtful else _MAX_PASSED] for (_, is_doubtful), given in tools.items())
            kept = [*(each for given in limited for each in given), *replies[:_MAX_PASSED_REPLIES]]
            self._passed[placeholder] = [*map(_renamed, kept)]
        return self._passed[placeholder]

    def _simplest(self, places: Iterable[Placement]) -> list[Placement]:
        """Of the many forms in which a text parser can hand on one argument, those that were changed least.

        Those that stand alone do not compete with those that follow other text, unchecked ones with checked, nor
        certain ones with doubtful.
        """
        found = list(places)
        if len(found) <= _MAX_DOUBTFUL_FORMS:
            return found
        groups: defaultdict[tuple[Hashable, ...], list[tuple[int, int]]] = defaultdict(list)
        for at, place in enumerate(found):
            data = place.data
            argument, _ = self._form(data)
            group = self._is_doubtful(place), argument, not place.before, data.origin in checked(place.known)
            groups[group].append((len(data.path), at))
        limited = (sorted(each)[: _MAX_DOUBTFUL_FORMS if key[0] else _MAX_FORMS] for key, each in groups.items())
        return [found[at] for at in sorted(at for group in limited for _, at in group)]

    def _is_doubtful(self, place: Placement) -> bool:
        return place.is_distant or not self.keeps_text(place.data)

    def keeps_text(self, data: Data) -> bool:
        """Whether all the libraries that it went through are known to give back text that they were given."""
        return self._form(data)[1]

    def _form(self, data: Data) -> tuple[Hashable, bool]:
        """The argument that the data is a form of, and whether it keeps its text."""
        if not (form := self._forms.get(data.key)):
            names = [step.name for step in data.path if type(step) is Step and "." in step.name]
            calls = [each.removesuffix("()") for each in names if each.endswith("()")]
            # A field of an object whose shape is not known may not be the one that holds the data.
            fields = [each for each in names if each[0] == "?" and each[-1] not in ")]" and each not in calls]
            is_kept = all(self._language.is_harmless(each) or has_role(each, "text_keepers") for each in calls)
            argument = data.origin.site, data.origin.tool, *takewhile(_selects, data.path)
            form = self._forms[data.key] = argument, is_kept and not fields and not is_mixed(data)
        return form

    def text(self, value: Value) -> str:
        """How the value reads, or the first thing that it may be."""
        if value not in self._texts:
            self._texts[value] = GAP
            if type(value) is Const:
                self._texts[value] = str(value.value)
            elif type(value) is Choice:
                cases = (self.text(each) for each in alternatives(value) if not is_none(each))
                self._texts[value] = min(filter(None, cases), key=lambda each: "://" not in each, default="")
            elif is_a(value, "home_folders"):
                self._texts[value] = self.text(value.args[0]) if value.args else "~"
            elif is_a(value, "environment_variables") and variable_name(value) in vocabulary("home_variables"):
                self._texts[value] = "~"
            elif is_a(value, "environment_variables") and (default := value.argument("default", 1)):
                self._texts[value] = GAP + self.text(default) * isinstance(constant(default), str)
            elif (
                len(pieces := _pieces(value)) > 1
                or (pieces and is_a(value, "query_texts"))
                or getattr(value, "cases", None)
            ):
                self._texts[value] = "".join(map(self.text, pieces))[-_NEARBY:]
        return self._texts[value]

    def _inside(self, value: Value) -> list[Placement]:
        """The placements within one value, with nothing that lies around it."""
        if type(value) is Data:
            return [Placement(value)]
        if value.tainted and value not in self._found:
            self._found[value] = []
            self._found[value] = self._simplest(dict.fromkeys(self._walk(value)))
        return self._found.get(value, [])

    def _walk(self, value: Value) -> Iterator[Placement]:
        if type(value) is Choice:
            for option, given in value.options:
                for each in self._inside(option):
                    yield each if given <= each.known else Placement(each.data, both(each.known, given), *each[2:])
        elif isinstance(value, Opaque):
            yield from self._through(value)
        elif isinstance(value, (Text, Seq)):
            yield from self._joined(value)
        else:
            keys = [key or spread for key, spread in value.rest] if type(value) is Map else []
            for part in parts(value):
                for each in self._inside(part):
                    yield each if each.is_held or part in keys else each._replace(is_held=True)

    def _joined(self, value: Value) -> Iterator[Placement]:
        pieces = _pieces(value)
        texts, site = [self.text(each) for each in pieces], value.site if len(pieces) > 1 else None
        for at, piece in enumerate(pieces):
            if inside := self._inside(piece):
                start, end = "".join(texts[:at]), "".join(texts[at + 1 :])
                for data, known, before, after, first, *rest in inside:
                    yield Placement._make((data, known, start + before, after + end, first or site, *rest))

    def _through(self, call: Opaque) -> Iterator[Placement]:
        """A library's result knows what was done to its data, and its operands know the text around that."""
        inner = list(self._joined(call))
        if call.cases and not any(placeholder_ends(each.data.key) for each in inner):
            yield from inner
            return
        for data, given in (option for each in call.inputs for option in options(each)):
            if type(data) is Data:
                sources = [each for each in inner if data.key[: len(each.data.key)] == each.data.key]
                for each in (
                    sources or [other._replace(known=NOTHING_KNOWN) for other in inner[:1]] or [Placement(data)]
                ):
                    yield each._replace(data=data, known=both(each.known, given))


def _may_be_argument(data: Data) -> bool:
    """Whether it is a tool's argument, or enough of a reply for one to be taken from it."""
    return is_argument(data) or not (is_mixed(data) or is_structured(data))


def _source(data: Data) -> Hashable:
    """The placeholder that it is made from, or else the start of its path."""
    return data.origin.site, data.origin.tool, data.key[1 : max(placeholder_ends(data.key), default=_COMPARED)]


def _member(value: Value, steps: Key) -> Value:
    """The part of a caller's argument that these steps from its placeholder lead to."""
    for step in (each for each in steps if not _takes_item(each)):
        name, owners = step, [each for each in elements(value) if each.tainted]
        if type(step) is Step:
            name = step.detail
        else:
            owners = [each for each in owners if isinstance(each, (Instance, Map))]
        found = (e.attributes.get(name) if type(e) is Instance else _entry(e, name) for e in owners)
        value = Choice(value.site, tuple(option for each in found if each for option in options(each)))
    return value


def _lists_keys(step: object) -> bool:
    return type(step) is Step and (step == KEYS or step.name.endswith(".keys"))


def _takes_item(step: object) -> bool:
    return isinstance(step, int) or (type(step) is Step and step.name == EACH.name)


def _entry(owner: Value, key: Hashable) -> Value | None:
    return owner.entries.get(key, owner if owner.rest else None) if type(owner) is Map else owner


def _renamed(place: Placement) -> Placement:
    """It is costly, so it waits until the placement is known to be kept."""
    if not place.inner:
        return place
    known, placeholder, actual = place.inner
    about = _about(known, placeholder)
    return place._replace(known=both(place.known, renamed(about, [(placeholder, actual)])), inner=None)


@remembers(1 << 10)
def _about(known: Known, placeholder: Key) -> Known:
    """Without the facts about other data, of which a chain of calls gathers many."""
    size = len(placeholder)
    return frozenset(
        fact
        for fact in known
        if not isinstance(fact, (Fits, Tested)) or fact.key[:size] == placeholder[: len(fact.key)]
    )


def _selects(step: object) -> bool:
    return type(step) is not Step or step.name in _SELECTIONS


def _pieces(value: Value) -> list[Value]:
    """What a text, a path or a URL is made of, in order."""
    if type(value) is Text:
        return list(value.parts)
    if type(value) is Seq:
        return [piece for each in value.items for piece in (Const(value.site, WORD), each)][1:]
    if not isinstance(value, Opaque):
        return []
    if value.cases:
        return [value.cases]
    receiver = receiver_of(value)
    if is_a(value, "method_joins") and receiver:
        operands = [receiver, *value.args]
    elif is_a(value, "path_joins") or is_a(value, "url_joins"):
        operands = list(value.args)
    elif is_a(value, "urls"):
        operands = list(value.args[::-1])
    elif last_name(value) == "format" and receiver:
        return [receiver, *[Const(value.site, "/")] * (not receiver.tainted), *value.values]
    elif not value.kwargs.keys().isdisjoint(_LATER_PARTS) and is_a(value, "url_builders"):
        start = [each for each in (receiver, *value.args, *map(value.kwargs.get, ("host", "netloc"))) if each]
        return [*start, Const(value.site, GAP + "/"), *filter(None, map(value.kwargs.get, _LATER_PARTS))]
    else:
        tainted = [each for each in (receiver, *value.values) if each and each.tainted]
        return tainted[:1] or list(value.args[:1])
    separator = Const(value.site, "/" if is_a(value, "path_appends") else JOIN)
    return [piece for each in operands for piece in (separator, each)][1:]


def receiver_of(value: Opaque) -> Opaque | None:
    """What it is a member of, or a method's result from."""
    parent = value.parent
    return parent.parent if parent and value.name == f"{parent.name}()" else parent
