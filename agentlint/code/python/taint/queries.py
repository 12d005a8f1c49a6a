"""What a tool asks of a database: whose rows, and how many."""

import re

from agentlint.code.python import ir
from agentlint.code.python.choices import data_in, leaves
from agentlint.code.python.conditions import Is, Known, entails, mentioned
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint import shapes
from agentlint.code.python.taint.data import PARSED, STRUCTURED, direct, field_name, flow
from agentlint.code.python.values import Const, Data, Map, Opaque, Seq, Value, constant, wording
from agentlint.knowledge.python import entries, vocabulary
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


def dispatched_names(known: Known) -> list[Is]:
    """The facts that say which tool a reply asks for."""
    return [fact for fact in known if isinstance(fact, Is) and _is_tool_name(fact.subject)]


def possible_names(known: Known) -> list[Is]:
    """The same, when the reply is known to ask for one of several tools."""
    names = dispatched_names(frozenset(mentioned(known)))
    return names if names and entails(known, names.__contains__) else []


def _is_tool_name(subject: object) -> bool:
    return isinstance(subject, tuple) and subject[-1] == "name" and not {STRUCTURED, PARSED} & {*subject}


def observe_query(m: Machine, call: Opaque) -> None:
    if not call.inputs or not _FILTERS.search(call.name.rpartition(".")[2]):
        return
    if call.args and _ONLY_INSERTS.match(wording(call.args[0])):
        return
    names = map(field_name, data_in(*call.args, *call.kwargs.values()))
    if any("repo" in name for name in names) or any(_REPOSITORIES.search(wording(each)) for each in call.args):
        return  # The owner of a repository is an address, not a tenant.
    for keyword, value in (*(("", each) for each in call.args), *call.kwargs.items()):
        for column, part in value.entries.items() if isinstance(value, Map) else [(keyword, value)]:
            _observe_filter(m, call.site, str(column), part)


def observe_comparison(m: Machine, site: ir.Site, left: Value, right: Value) -> bool:
    """Whether model output is compared with a column or a row's field, which filters rows and checks nothing."""
    for column, value in ((left, right), (right, left)):
        if isinstance(column, Opaque) and _COLUMN.search(column.name) and not column.inputs and direct(value):
            name = constant(column.args[0]) if column.args else column.name.rpartition(".")[2]
            _observe_filter(m, site, str(name), value)
            return "[*]" not in column.name
    return False


def _observe_filter(m: Machine, site: ir.Site, column: str, value: Value) -> None:
    """Report a tool's argument that says whose rows are wanted, unless it was compared with who is calling."""
    for data, given, _ in leaves(value):
        if isinstance(data, Const) and (written := _CONDITION.search(str(data.value)[-80:])):
            column = written[1]
        if not isinstance(data, Data) or not (_is_tenant(name := field_name(data)) or (name and _is_tenant(column))):
            continue
        named = sorted(str(fact.value) for fact in dispatched_names(m.known))
        tool = data.origin.tool or (next(iter(named), m.where) if "input" in data.path else "")
        if tool and not shapes.is_vouched(data, m.known | given):
            m.trace.report(TenantArgument(data.site.span, tool, name, flow(data, site, "it selects the rows here")))
        column = ""


def _is_tenant(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return re.sub(r"_(id|name|code|slug|key|email)$", "", words) in vocabulary("tenants")


def observe_result(m: Machine, tool: str, result: Value, depth: int = 0) -> None:
    for leaf in leaves(result, skip=lambda each: isinstance(each, Seq) and each.cut):
        chain = list(leaf.value.chain()) if isinstance(leaf.value, Opaque) else []
        for wrapped in (*chain[0].args, *chain[0].kwargs.values()) if chain and depth < _MAX_WRAPPERS else ():
            observe_result(m, tool, wrapped, depth + 1)
        query = next((link for link in chain if _gives_rows(link)), None)
        if query and not any(link.name.endswith(_NARROWING) or _is_indexed(link, query) for link in chain):
            statements = [query, *chain, *(query.receiver.calls if query.receiver else ())]
            sql = [text for each in statements if each.args and "select" in (text := wording(each.args[0]).lower())]
            if "limit" not in query.kwargs and not any(_BOUNDED.search(text) for text in sql[:1] + sql[-1:]):
                m.trace.report(WholeResult(query.at, tool))


def _gives_rows(link: Opaque) -> bool:
    if link.name.endswith(".execute()[*]"):
        return True
    return link.name.endswith("()") and any(entry.get("rows") for entry in entries(link.callee))


def _is_indexed(link: Opaque, query: Opaque) -> bool:
    return link.parent is query and link.name.endswith("[]") and any(constant(key) is not None for key in link.args)
