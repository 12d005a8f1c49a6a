"""What a tool asks of a database: whose rows, and how many."""

import re
from collections.abc import Iterator
from functools import cache

from agentlint.code import ir
from agentlint.code.caches import remembers
from agentlint.code.engine.choices import data_in, is_service, leaves
from agentlint.code.engine.conditions import Known
from agentlint.code.engine.observations import Comparison
from agentlint.code.engine.state import State
from agentlint.code.engine.values import Const, Data, Map, Opaque, Seq, Value
from agentlint.code.engine.views import constant, text, wording
from agentlint.code.taint import shapes
from agentlint.code.taint.callgraph import CallGraph, Visit
from agentlint.code.taint.data import direct, field_name, flow, is_argument, is_tool_argument
from agentlint.code.taint.dispatch import dispatched_names
from agentlint.code.taint.prompts import message_fields, messages
from agentlint.code.taint.sources import named_arguments
from agentlint.knowledge.code import vocabulary
from agentlint.model.code import TenantArgument, WholeResult

_MAX_WRAPPERS = 2
_BOUNDED = re.compile(
    r"\b(limit|top|fetch\s+first|pragma|sqlite_master|information_schema)\b|\bid\s*=|^\s*(show|describe)\b"
    r"|^(?!.*group\s+by)\s*select\s+(count|sum|avg|min|max)\s*\(",
    re.IGNORECASE | re.DOTALL,
)
_ONLY_INSERTS = re.compile(r"\s*insert\b(?!.*\bwhere\b)", re.IGNORECASE | re.DOTALL)
_COLUMN = re.compile(r"\[\*\]|[.?]([A-Z][a-z]\w*|c)\.\w+$")
_CONDITION = re.compile(r"(\w+)\s*=\s*['\"]?$")
_NARROWING = ("[:]", ".limit()", ".head()", ".first()", ".slice()")
_REPOSITORIES = re.compile(r"\brepo(s|sitories)\b")
_FILTERS = re.compile(r"search|query|filter|where|find|select|list|fetch|execute|lookup|retrieve|scan|^get", re.I)


def tenants(visit: Visit) -> Iterator[TenantArgument]:
    """A tool's arguments that say whose rows a query gets."""
    call = visit.call
    if "url" in visit.entry or not _FILTERS.search(call.name.rpartition(".")[2]):
        return
    if call.args and _ONLY_INSERTS.match(wording(call.args[0])):
        return
    names = map(field_name, data_in(*call.values))
    if any("repo" in name for name in names) or any(_REPOSITORIES.search(wording(each)) for each in call.args):
        return  # The owner of a repository is an address, not a tenant.
    for keyword, value in (*(("", each) for each in call.args), *call.kwargs.items()):
        for column, part in value.entries.items() if isinstance(value, Map) else [(keyword, value)]:
            if part.tainted:
                known = visit.event.known | {visit.summary}
                yield from compared_tenants(visit.graph, Comparison(call.site, str(column), part, visit.where, known))


def observe_comparison(state: State, site: ir.Site, left: Value, right: Value) -> bool:
    """Whether model output is compared with a column or a row's field, which filters rows and checks nothing."""
    for column, value in ((left, right), (right, left)):
        if isinstance(column, Opaque) and _COLUMN.search(column.name) and not column.inputs and direct(value):
            name = constant(column.args[0]) if column.args else column.name.rpartition(".")[2]
            state.observed.comparisons.append(Comparison(site, str(name), value, state.where, state.context))
            return "[*]" not in column.name
    return False


def compared_tenants(graph: CallGraph, comparison: Comparison) -> Iterator[TenantArgument]:
    """A tool's argument that says whose rows are wanted, unless it was compared with who is calling."""
    site, column, value, where, known = comparison
    for data, given in _tenants_in(value, is_column=_is_tenant(column)):
        named = min((name for _, name in dispatched_names(graph.settled(known))), default=where)
        tool = data.origin.tool or (named if is_tool_argument(data) else "")
        if tool and not shapes.is_vouched(data, graph.settled(known | given)):
            yield TenantArgument(data.site.span, tool, field_name(data), flow(data, site, "it selects the rows here"))


@remembers(1 << 6)
def _tenants_in(value: Value, *, is_column: bool) -> list[tuple[Data, Known]]:
    """The data that is named as a tenant, or that comes first after a column which is."""
    found = []
    for data, given, _ in leaves(value, skip=is_service) if any(map(is_argument, data_in(value))) else ():
        if type(data) is Const and (written := _CONDITION.search(str(data.value)[-80:])):
            is_column = _is_tenant(written[1])
        elif type(data) is Data and (name := field_name(data)) and (is_column or _is_tenant(name)):
            found.append((data, given))
            is_column = False
    return found


@cache
def _is_tenant(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return re.sub(r"_(id|name|code|slug|key|email)$", "", words) in vocabulary("tenants")


def tool_results(visit: Visit) -> Iterator[WholeResult]:
    """The queries with no limit whose rows a hand-written loop sends back as a tool's result."""
    given = named_arguments(visit.call, ["messages", "events"]) if "sends" in visit.entry else []
    for message, _ in (each for value in given for each in messages(value)):
        content = message_fields(message).get("content")
        for block, _ in [(message, None), *(messages(content) if content else ())]:
            fields = message_fields(block)
            if text(fields.get("type")).endswith("tool_result") and "content" in fields:
                yield from whole_results("", fields["content"])


def whole_results(tool: str, result: Value) -> Iterator[WholeResult]:
    """The queries with no limit whose rows are in a tool's result."""
    seen: dict[Opaque, None] = {}
    layer = [result]
    for _ in range(_MAX_WRAPPERS + 1):
        held = leaves(*layer, skip=lambda each: (isinstance(each, Seq) and each.cut) or is_service(each))
        fresh = dict.fromkeys(each for each, _, _ in held if isinstance(each, Opaque) and each not in seen)
        seen |= fresh
        layer = [wrapped for each in fresh for wrapped in each.values]
    for chain in (list(each.chain()) for each in seen):
        query = next((link for link in chain if _gives_rows(link)), None)
        if query and not any(link.name.endswith(_NARROWING) or _is_indexed(link, query) for link in chain):
            statements = [query, *chain, *(query.receiver.calls if query.receiver else ())]
            sql = [found for each in statements if each.args and "select" in (found := wording(each.args[0]).lower())]
            if "limit" not in query.kwargs and not any(_BOUNDED.search(each) for each in sql[:1] + sql[-1:]):
                yield WholeResult(query.at, tool)


def _gives_rows(link: Opaque) -> bool:
    if link.name.endswith(".execute()[*]"):
        return True
    return "rows" in (link.entry or {})


def _is_indexed(link: Opaque, query: Opaque) -> bool:
    return link.parent is query and link.name.endswith("[]") and any(constant(key) is not None for key in link.args)
