"""A tool's arguments that reach query text, a path, a URL's host or a command's options with no guard that holds."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from agentlint.code import ir
from agentlint.code.engine.choices import data_in, is_service, merge, one_of
from agentlint.code.engine.conditions import GUESSED
from agentlint.code.engine.observations import Key
from agentlint.code.engine.values import Const, Data, Function, Map, Opaque, Origin, Seq, Text, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_a, last_name, options_where, wording
from agentlint.code.taint import options
from agentlint.code.taint.callgraph import GAP, CallGraph, Visit
from agentlint.code.taint.capabilities import opens_read_only
from agentlint.code.taint.data import Step, field_name, flow, is_argument
from agentlint.code.taint.dispatch import dispatched_names
from agentlint.code.taint.execution import run_of
from agentlint.code.taint.guards import Guards, argument_of, open_quote, steps_of
from agentlint.code.taint.placements import JOIN, WORD, Placement, Placements
from agentlint.code.taint.places import ingredients
from agentlint.code.taint.programs import command_of
from agentlint.code.taint.sources import mode_of, named_arguments
from agentlint.knowledge.code import Language, has_role, vocabulary
from agentlint.model.code import Injection, Sink
from agentlint.model.findings import Annotation

_MAX_CASES = 16
"""The ways that are reported from one argument of one tool to one sink. More are judged until one has no guard."""
_ENTRY_KEYS = {"sql": Sink.QUERY, "file": Sink.PATH, "url": Sink.URL}
_NORMALIZES = {"resolve", "realpath", "abspath", "normpath", "normalize"}
_PAST_THE_HOST = re.compile(rf"^/(?!$|/)|[^:/][/?#]|://.*[?#]|{GAP}(?!https?:)[^:@.{GAP}]|{WORD}.*{WORD}")


class Reached(NamedTuple):
    sink: Sink
    place: Placement
    program: str = ""


class Injections:
    def __init__(self, graph: CallGraph, language: Language) -> None:
        self._graph = graph
        self._visits = [each for each in graph.visits() if each.event.inputs]
        self._language = language
        self._placements = Placements(graph, language)

    def facts(self) -> Iterator[Injection]:
        """Also those that are guarded, since they show what the program means to allow."""
        judged: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        reported: set[Hashable] = set()
        exposed: set[Hashable] = set()  # The routes of which a way is reported that is not in doubt.
        for visits in self._by_call():
            reached = [
                (visit, each) for visit in visits for each in self._reached(visit) if _is_chosen(each.place.data)
            ]
            whole = {argument_of(each.place.data.key) for visit, each in reached if not _is_confined(visit, each)}
            at_home = {argument_of(each.place.data.key) for _, each in reached if each.place.before.startswith("~")}
            for visit, each in reached:
                data, known = each.place.data, each.place.known
                route = visit.call.site, each.sink, data.origin.site, data.origin.tool, field_name(data)
                cases = judged[route]
                is_certain, is_distant = self._placements.keeps_text(data), _is_distant(each)
                is_doubtful = is_distant or not is_certain
                if is_doubtful and route in reported:
                    continue
                case, is_extra = (data.key, known, each.place.before), len(cases) >= _MAX_CASES
                if case in cases or (is_extra and (is_distant or route in exposed)):
                    continue
                cases.add(case)
                guards = Guards(data, known, self._given_to[argument_of(data.key)[:2]])
                if guards.is_fixed():
                    continue
                if (guarded := _is_guarded(visit, each, guards)) and is_extra:
                    continue
                if not guarded:
                    reported.add(route)
                if not (guarded or is_doubtful):
                    exposed.add(route)
                expands_home = argument_of(data.key) in at_home and guards.tried("home path")
                tool = data.origin.tool or min((name for _, name in dispatched_names(known)), default="")
                yield Injection(
                    at=visit.call.at,
                    sink=each.sink,
                    callee=each.program or _short(visit.call),
                    language=self._language.name,
                    tool=tool or visit.where,
                    defined=data.origin.site.span,
                    argument=field_name(data),
                    placed=(each.place.site or visit.call.site).span,
                    flow=_flow(visit, each.place),
                    guarded=guarded,
                    confined=not (argument_of(data.key) in whole or expands_home)
                    or (each.sink is Sink.PATH and data.origin in self._in_own_folder),
                    checked=guards.tried(f"weak {each.sink}"),
                    certain=is_certain,
                    guessed=GUESSED in known,
                    writes=each.sink is Sink.PATH and _writes(visit),
                    distant=is_distant,
                    is_named=bool(tool),
                )

    def _by_call(self) -> Iterable[list[Visit]]:
        """A method's call is made once for each thing that its receiver may be. Those are judged together."""
        found = defaultdict(list)
        for visit in self._visits:
            found[visit.summary, visit.call.site].append(visit)
        return found.values()

    def _reached(self, visit: Visit) -> Iterator[Reached]:
        call, entry, known = visit.call, visit.entry, visit.event.known | {visit.summary}
        named = [(sink, [entry[key]]) for key, sink in _ENTRY_KEYS.items() if key in entry]
        commands = []
        for row in self._language.sinks(call.callee):
            named += [(sink, row[sink]) for sink in Sink if sink in row and sink is not Sink.OPTIONS]
            if "named_url" in row and any(
                re.search("(?i)ur[li]|endpoint|link", field_name(e)) for e in data_in(*call.args[:1])
            ):
                named.append((Sink.URL, row["named_url"]))
            if "options" in row:
                commands.append((Seq(call.site, [e for each in call.args for e in _spread(each)]), row["options"]))
        if call.site in self._run_code:
            named = [(sink, names) for sink, names in named if sink is not Sink.QUERY]
        values = [(sink, value) for sink, names in named for value in _arguments(call, names)]
        if not values and "runs" not in entry and has_role(call.callee, "query_calls"):
            values = [(Sink.QUERY, each) for each in _operands(call) if self._reads_as_query(each)]
        for sink, value in dict.fromkeys(values):
            for place in self._placements.within(_target(sink, value), known):
                if _may_pick_host(place) if sink is Sink.URL else not (sink is Sink.QUERY and _is_command(place)):
                    yield Reached(sink, place)
        words = [
            each for command, start in commands for each in options.in_words(self._placements, command, known, start)
        ]
        if entry.get("runs") in ("process", "shell") and not run_of(visit).code:
            command, style = command_of(call)
            find = options.in_line if style == "shell" else options.in_words
            words += find(self._placements, command, known) if command else ()
        yield from (Reached(Sink.OPTIONS, place, program) for program, place in words)

    def _reads_as_query(self, value: Value) -> bool:
        texts = [self._placements.text(each) for each in alternatives(value) if each.tainted]
        return any(re.search(pattern, text) for text in texts for pattern in vocabulary("query_languages"))

    @cached_property
    def _run_code(self) -> set[ir.Site]:
        """The calls that are known to run code. Their `execute` is no database's, even where its receiver is lost."""
        return {each.call.site for each in self._visits if "runs" in each.entry or "sandbox" in each.entry}

    @cached_property
    def _in_own_folder(self) -> set[Origin]:
        """The tool calls whose arguments are used by a function that changes to a folder of the program's choice."""
        found: set[Origin] = set()
        for summary in self._graph.summaries:
            if any(not each.inputs for each in summary.events if is_a(each.call, "folder_changes")):
                used = [value for edge in summary.callees for value in edge.tainted.values()]
                used += [value for event in summary.events for value in event.inputs]
                found.update(each.origin for each in data_in(*used))
        return found

    @cached_property
    def _given_to(self) -> defaultdict[Key, set[str]]:
        """The library calls that each argument is given to."""
        found = defaultdict(set)
        for visit in self._visits:
            for data in data_in(*visit.event.inputs):
                found[argument_of(data.key)[:2]].add(visit.call.callee)
        return found


def _is_distant(reached: Reached) -> bool:
    """Also if a widened summary has put it in the place of another caller's data, as it seems.

    A text of several lines is no path or URL, and all the arguments of a reply's tool call are no one of them.
    """
    place, data = reached.place, reached.place.data
    is_prose = reached.sink in (Sink.PATH, Sink.URL) and "\n" in place.before + place.after
    return place.is_distant or (place.hops > 0 and (is_prose or not (data.origin.tool or field_name(data))))


def _is_chosen(data: Data) -> bool:
    is_content = any(isinstance(step, Step) and has_role(step.name, "contents") for step in data.path)
    return is_argument(data) and not is_content


def _writes(visit: Visit) -> bool:
    if "mode" in visit.entry:
        return not set(mode_of(visit.call)).isdisjoint("wax")
    return ("file" in visit.entry and "write" in visit.entry["does"]) or has_role(visit.call.callee, "file_makers")


def _arguments(call: Opaque, names: list[str]) -> list[Value]:
    """For `self`, the method: unlike its receiver, it does not take on what the call writes."""
    method = [call.parent] if "self" in names and call.parent else []
    return [*method, *named_arguments(call, (each for each in names if each != "self"))]


def _spread(value: Value) -> list[Value]:
    return value.items if isinstance(value, Seq) else [] if isinstance(value, Map) else [value]


def _operands(call: Opaque) -> list[Value]:
    """A call's arguments, and the entries of the tables among them, such as a request's body, as JSON or not."""
    found = layer = call.values
    for _ in range(3):
        held = [each for value in layer if value.tainted for each in alternatives(value)]
        held += [part for each in held if isinstance(each, Text) for part in each.parts]
        layer = [each for table in held if isinstance(table, Map) for each in table.entries.values()]
        found = found + layer
    return found


def _target(sink: Sink, value: Value) -> Value:
    if sink is Sink.URL and is_a(value, "requests"):
        return value.argument("url", 0) or value
    if sink is Sink.PATH and isinstance(value, Seq):
        files = (each.entries.get("path") if isinstance(each, Map) else each for each in value.items)
        return one_of(value.site, [Seq(value.site, []), *filter(None, files)])
    if sink is Sink.QUERY and any(map(is_service, alternatives(value))):
        # An `execute` that takes a part of the program is no database's.
        return merge(value.site, options_where(value, lambda each: type(each) is Text))
    if isinstance(value, Map):
        return next(filter(None, map(value.entries.get, ("url", "text", "sql", "query"))), Seq(value.site, []))
    return value


def _may_pick_host(place: Placement) -> bool:
    if any(isinstance(step, Step) and has_role(step.name, "url_tails") for step in place.data.path[-1:]):
        return False
    return not _PAST_THE_HOST.search(place.before.rpartition(JOIN)[2]) and place.before != "/"


def _is_command(place: Placement) -> bool:
    """Whether it is in a list of words, for an `execute` that is no database's."""
    return bool(re.match(rf"[\w./{GAP}-]*{WORD}", place.before)) or steps_of(place.data.key)[-1:] == ["split"]


def _is_confined(visit: Visit, reached: Reached) -> bool:
    """Whether the code puts the argument in a statement, under a folder or after a host of its own."""
    before, after = reached.place.before, reached.place.after
    if reached.sink is Sink.URL:
        has_base = any("base_url" in link.kwargs or "baseURL" in link.kwargs for link in visit.call.chain())
        return has_base or bool(re.sub(r"^https?://|^\0://", "", before) or after.startswith("."))
    if reached.sink is Sink.PATH:
        is_name = after.startswith(".") and not re.search("(?i)path|file|dir|out", field_name(reached.place.data))
        return bool(before.strip("/" + JOIN)) or is_name
    if reached.sink is Sink.QUERY:
        wraps = field_name(reached.place.data) in vocabulary("statement_arguments") and not open_quote(before)
        return bool(before.strip() or after.strip(" ;")) and not wraps
    return True


def _loses_slash(data: Data) -> bool:
    """Whether a step may have taken a leading slash away."""
    return any(
        step.name in ("rest", "removeprefix") or (step.name in ("strip", "lstrip") and "/" in str(step.detail))
        for step in data.path
        if isinstance(step, Step)
    )


def _keeps_base(call: Opaque) -> bool:
    bases = (each.kwargs.get("base_url") for each in call.chain() if is_a(each, "base_keepers"))
    cases = [each for base in bases for each in alternatives(base)]
    return bool(cases) and all(each.value for each in cases if isinstance(each, Const))


def _is_guarded(visit: Visit, reached: Reached, guards: Guards) -> bool:
    before = reached.place.before
    match reached.sink:
        case Sink.QUERY if guards.hold("query"):
            return True
        case Sink.QUERY if quote := open_quote(before):
            return guards.exclude(quote, escaped=True)
        case Sink.QUERY if not _is_confined(visit, reached):
            is_single = has_role(visit.call.callee, "single_statements") and guards.hold("only select")
            return is_single or _is_read_only(visit) or guards.hold("parsed query")
        case Sink.QUERY:
            return guards.exclude("(") and guards.exclude(" ")
        case Sink.PATH:
            is_relative = not before.endswith(JOIN) or guards.exclude_first("/", "relative")
            climbs = not (guards.exclude("..") or guards.hold("no parents"))
            is_lexical = not _NORMALIZES.isdisjoint(steps_of(guards.data.key))
            is_inside = guards.hold("path", *["marked path"] * (not is_lexical))
            return is_inside or guards.exclude("/") or (is_relative and bool(before) and not climbs)
        case Sink.URL:
            if before:
                follows_host = not before.endswith((JOIN, "/"))
            else:
                follows_host = _keeps_base(visit.call) and not _loses_slash(guards.data)
            is_label = guards.exclude("/") and (guards.exclude("@") or guards.exclude(":"))
            return is_label or guards.hold("url", *["url path"] * follows_host) or _filters_addresses(visit.call)
        case Sink.OPTIONS:
            return guards.exclude_first("-", "options") or (guards.exclude("=") and guards.exclude("/"))
        case Sink.EXPRESSION:
            return guards.hold("expression") or guards.exclude("(")
        case Sink.TEMPLATE:
            return guards.exclude("{")
    return guards.hold("object")


def _filters_addresses(call: Opaque) -> bool:
    """Whether the request connects through something that sees each address: a known filter, or a `lookup` hook."""
    links = [each for each in ingredients(call) if isinstance(each, Opaque)]
    settings = [table for each in links for value in each.kwargs.values() for table in alternatives(value)]
    tables = [*(each.kwargs for each in links), *(each.entries for each in settings if isinstance(each, Map))]
    has_hook = any(isinstance(each, Function) for table in tables for each in alternatives(table.get("lookup")))
    return has_hook or any(is_a(each, "address_filters") for each in links)


def _is_read_only(visit: Visit) -> bool:
    """Whether the call or its connection is, or a statement of the same function makes its transaction so."""
    settings = [
        visit.call.kwargs,
        *(e.entries for each in visit.call.values for e in alternatives(each) if isinstance(e, Map)),
    ]
    if any(_asks_to_read(str(key), value) for table in settings for key, value in table.items()):
        return True
    if any(is_a(each, "read_transactions") for each in visit.call.chain()):
        return True
    earlier = (each.call for each in visit.summary.events if each.time < visit.event.time)
    return any(map(opens_read_only, visit.call.chain())) or any(
        opens_read_only(call) or re.search(r"(?i)read[ _]only|query_only", " ".join(map(wording, elements(each))))
        for call in earlier
        for each in call.values[:1]
    )


def _asks_to_read(key: str, value: Value) -> bool:
    is_flag = re.fullmatch(r"(?i)read_?only", key) and constant(value) not in (False, "0")
    return bool(is_flag) or last_name(value) in ("READ", "READ_ACCESS")


def _short(call: Opaque) -> str:
    """The callee as it is written, if that is short."""
    written = call.site.text
    return written if re.fullmatch(r"[\w.]{1,40}", written) else last_name(call)


def _flow(visit: Visit, place: Placement) -> tuple[Annotation, ...]:
    *steps, last = flow(place.data, visit.call.site, "it is used here")
    return (*steps, *([Annotation(place.site.span, "it is put in place here")] if place.site else []), last)
