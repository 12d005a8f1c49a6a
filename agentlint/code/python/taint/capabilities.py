"""What one call of a library lets a tool do, by its entry in the knowledge files and by its arguments."""

import re
import sys

from agentlint.code.python.choices import data_in
from agentlint.code.python.machine import Machine
from agentlint.code.python.taint import hazards, places, shapes
from agentlint.code.python.taint.data import field_name
from agentlint.code.python.taint.sends import named_arguments
from agentlint.code.python.trace import Effect
from agentlint.code.python.values import Opaque, Value, alternatives, constant, elements, wording
from agentlint.knowledge.hosts import is_loopback, is_shared_host, needs_upload
from agentlint.knowledge.python import Entry, entries, vocabulary
from agentlint.knowledge.servers import words
from agentlint.model.grants import NETWORK, NOTHING, Capabilities, Capability

_INGEST, _READ, _WRITE, _EGRESS, _EXEC = (frozenset({each}) for each in Capability)
_SQL_START = r"(?is)(?:\s|\(|--[^\n]*|/\*.*?\*/)*+"
_SQL_CHANGES = r"\b(insert\s+into|update\s+\S+\s+set|delete\s+from)\b"
_SQL_READS = re.compile(_SQL_START + rf"(select|pragma|show|describe|explain|with(?!.*{_SQL_CHANGES}))\b")
_SQL_PREPARES = re.compile(
    _SQL_START + r"(begin|commit|rollback|set|use|install|load|create\s+[\w ]+?\s+if\s+not\s+exists)\b"
)
_READ_ONLY = re.compile(r"mode=ro\b|read_only=(on|true)", re.IGNORECASE)
_NO_NETWORK = re.compile(r"--net(work)?[= ]none|--unshare-(net|all)")
_MOUNTS = re.compile(r" (-v|--volume|--mount|--(ro-)?bind)\b")


def effect_of(m: Machine, call: Opaque, entry: Entry) -> Effect:
    does, may, steered = (frozenset(map(Capability, entry.get(key, ()))) for key in ("does", "may", "steered"))
    if may or steered:
        return Effect(call, does | may | (steered if steered and data_in(*call.args) else NOTHING), doubtful=may)
    if "message" in entry:
        return _message(m, call, does)
    if "runs" in entry:
        return _run(m, call, entry["runs"])
    if "sandbox" in entry and does:
        return _sandboxed(call)
    if "url" in entry:
        return _request(m, call, entry, does)
    if "sql" in entry and (statements := named_arguments(call, [entry["sql"]])):
        return _query(m, call, statements[0])
    if "mode" in entry:
        mode = set(mode_of(call) or "r")
        does |= (_READ if mode & set("r+") else NOTHING) | (_WRITE if mode & set("wax+") else NOTHING)
    if "file" in entry and _stays_inside(call, entry):
        return Effect(call, NOTHING)
    return Effect(call, does if entry and "sql" not in entry else _by_default(call))


def mode_of(call: Opaque) -> str:
    """The mode in which the call opens a file, if it does and says so."""
    modes = [entry["mode"] for entry in entries(call.callee) if "mode" in entry] if call.name.endswith("()") else []
    return "".join(wording(each) or "r+" for each in named_arguments(call, modes[:1]))


def _stays_inside(call: Opaque, entry: Entry) -> bool:
    """Whether its file is the program's own, or it has none and gives the text back."""
    files = named_arguments(call, [entry["file"]])
    return places.is_scratch(files[0]) if files else call.callee.endswith(".to_csv") and "**" not in call.kwargs


def _by_default(call: Opaque) -> Capabilities | None:
    root = call.name.partition(".")[0]
    harmless = root in sys.stdlib_module_names or root in vocabulary("harmless")
    return NOTHING if harmless or call.callee.rpartition(".")[2] in vocabulary("plain_methods") else None


def _run(m: Machine, call: Opaque, style: str) -> Effect:
    where = hazards.observe_run(m, call, style)
    if where is hazards.Runs.ON_THE_HOST:
        return Effect(call, _EXEC, on_host=True)
    if where is hazards.Runs.ISOLATED:
        return _sandboxed(call)
    return Effect(call, NOTHING if style == "code" and hazards.only_sums(m, call) else None)


def _sandboxed(call: Opaque) -> Effect:
    """Code in a sandbox reaches the application's files only if some are put there."""
    settings = {key: constant(value) for link in call.chain() for key, value in link.kwargs.items()}
    command = " ".join(wording(word) for each in call.args[:1] for word in elements(each))
    closed = vocabulary("offline_settings").intersection(f"{key}={value}" for key, value in settings.items())
    mounted = _MOUNTS.search(command) or vocabulary("mount_settings").intersection(settings)
    offline = bool(closed or _NO_NETWORK.search(command))
    return Effect(call, _EXEC, doubtful=NOTHING if mounted else _READ | _WRITE, lacks=NETWORK if offline else NOTHING)


def _request(m: Machine, call: Opaque, entry: Entry, does: Capabilities) -> Effect:
    """A request to a host that the code fixes may be a query, a change or a message. Its URL can say which."""
    urls = named_arguments(call, [entry["url"]])
    choices = [certain for url in urls for certain in places.host_choices(m, url)]
    if any(choices):
        return Effect(call, does | _EGRESS)
    if not does >= _WRITE | _EGRESS or not urls:
        return Effect(call, does | _EGRESS, doubtful=_EGRESS) if choices else Effect(call, does)
    texts = [wording(each) for each in alternatives(urls[0])]
    method = wording(call.argument("method", 0)) if entry["url"].endswith("@1") else call.callee.rpartition(".")[2]
    changes = method.lower() in ("put", "patch", "delete") or bool(not method and data_in(*call.args[:1]))
    if _passes_on(urls[0], texts) or (_has_name(_fields(call), "recipients") and not _asks(texts)):
        return _message(m, call, does)
    if not choices and (method.lower() == "get" or (not changes and _asks(texts))):
        return Effect(call, does - _WRITE - _EGRESS)
    public = any(re.match(r"https?://[\w.-]+\.\w+(/|:|$)", each) and not is_loopback(each) for each in texts)
    return Effect(call, does, doubtful=_EGRESS if changes else _WRITE | _EGRESS, public=public)


def _message(m: Machine, call: Opaque, does: Capabilities) -> Effect:
    """Text for a recipient that the code fixes can leak, but is hardly a change. A receipt is hardly outside text."""
    names = [*m.trace.parameters, *_fields(call)]
    addressed = not m.trace.parameters or _has_name(names, "recipients") or _has_name(names, "addresses")
    return Effect(call, does, doubtful=does & (_INGEST if addressed else _INGEST | _WRITE))


def _fields(call: Opaque) -> list[str]:
    return [field_name(each) for each in data_in(*call.args, *call.kwargs.values())]


def _has_name(names: list[str], kind: str) -> bool:
    return any(re.fullmatch(pattern, "_".join(words(name))) for pattern in vocabulary(kind) for name in names)


def _passes_on(url: Value, texts: list[str]) -> bool:
    """Whether the address is one that hands data to someone."""
    if any(is_shared_host(each) and not needs_upload(each) for each in texts if "://" in each):
        return True
    return bool(places.spelled_words(url) & vocabulary("sending_urls")) and not _asks(texts)


def _asks(urls: list[str]) -> bool:
    return bool(urls) and all(map(_is_question, urls))


def _is_question(url: str) -> bool:
    """Whether the last step of the path says that the request only asks for something."""
    path = url.partition("?")[0].rpartition("://")[2].rstrip("/").partition("/")[2]
    return not vocabulary("asking_urls").isdisjoint(words(path.rpartition("/")[2]))


def _query(m: Machine, call: Opaque, statement: Value) -> Effect:
    does, firm = NOTHING, NOTHING
    for each in (inner for outer in alternatives(statement) for inner in alternatives(_sql(outer))):
        text, chosen = wording(each), data_in(each)
        builder = each.name.removeprefix("sqlalchemy.").removeprefix("sqlmodel.") if isinstance(each, Opaque) else ""
        if _SQL_READS.match(text) or builder.startswith("select()"):
            firm |= _READ
        elif _SQL_PREPARES.match(text):
            continue
        elif text and not text.lstrip().startswith("{}"):
            firm |= _WRITE
        elif chosen and shapes.is_select(chosen[0], m.known):
            # Some drivers run a second statement after a semicolon.
            firm, does = firm | _READ, does | _WRITE
        elif chosen and (not isinstance(each, Opaque) or builder.startswith(("insert()", "update()", "delete()"))):
            firm |= _READ | _WRITE
        else:
            firm, does = firm | _READ, does | _WRITE
    if any(map(_opens_read_only, call.chain())):
        return Effect(call, _READ)
    return Effect(call, firm | does, doubtful=does - firm)


def _sql(statement: Value) -> Value:
    """The text inside a wrapper such as SQLAlchemy's."""
    wrapped = isinstance(statement, Opaque) and statement.name.endswith((".text()", ".SQL()")) and statement.args
    return wrapped[0] if wrapped else statement


def _opens_read_only(call: Opaque) -> bool:
    flagged = any(constant(call.kwargs.get(each)) is True for each in ("read_only", "readonly"))
    arguments = (*call.args, *call.kwargs.values()) if call.name.endswith(("connect()", "create_engine()")) else ()
    return flagged or any(_READ_ONLY.search(wording(each)) for each in arguments)
