"""What one call of a library lets a tool do, by its entry in the knowledge files and by its arguments."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from agentlint.code.engine.choices import data_in
from agentlint.code.engine.values import Opaque, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_a, wording
from agentlint.code.taint import execution, places, shapes
from agentlint.code.taint.callgraph import Visit
from agentlint.code.taint.data import field_name
from agentlint.code.taint.sources import mode_of, named_arguments
from agentlint.knowledge.code import Entry, Language, vocabulary
from agentlint.knowledge.hosts import is_loopback, is_shared_host, needs_upload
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
_NETWORK = re.compile(r"--net(work)?[= ](host|bridge)|--share-net")
_MOUNTS = re.compile(r" (-v|--volume|--mount|--(ro-)?bind)\b")


class Effect(NamedTuple):
    call: Opaque
    capabilities: Capabilities | None
    """None when nothing is known about the call."""
    doubtful: Capabilities = NOTHING
    """What it may do, or its code may, though nothing in the call shows that it does."""
    lacks: Capabilities = NOTHING
    """What a sandbox denies the code that it runs."""
    on_host: bool = False
    """It runs the model's code outside any sandbox."""
    public: bool = False
    """It is a request to a host on the internet that is written out."""
    asked: bool = False
    """It answers a tool call, and a person who was prompted since that call decides whether it happens."""


def effect_of(visit: Visit, language: Language, parameters: tuple[str, ...] = ()) -> Effect:
    """`parameters` are those of the tool that the model fills in, when each has a name of its own."""
    call, entry = visit.call, visit.entry
    if not entry:
        return Effect(call, NOTHING if language.is_harmless(call.callee) else None)
    does, may, steered = (frozenset(map(Capability, entry.get(key, ()))) for key in ("does", "may", "steered"))
    if may or steered:
        return Effect(call, does | may | (steered if steered and data_in(*call.args) else NOTHING), doubtful=may)
    if "message" in entry:
        return _message(call, does, parameters)
    if "runs" in entry:
        return _run(visit)
    if "feeds" in entry and execution.fed_code(visit):
        return Effect(call, _EXEC, on_host=True)
    if "sandbox" in entry and does:
        return _sandboxed(call)
    if "url" in entry:
        return _request(visit, language, does, parameters)
    if "sql" in entry:
        statements = named_arguments(call, [entry["sql"]])
        return (
            _query(visit, statements[0])
            if statements
            else Effect(call, NOTHING if language.is_harmless(call.callee) else None)
        )
    if "mode" in entry:
        mode = set(mode_of(call) or "r")
        does |= (_READ if mode & set("r+") else NOTHING) | (_WRITE if mode & set("wax+") else NOTHING)
    return Effect(call, NOTHING if "file" in entry and _stays_inside(call, entry) else does)


def _stays_inside(call: Opaque, entry: Entry) -> bool:
    """Whether its file is the program's own, or it has none and gives the text back."""
    files = named_arguments(call, [entry["file"]])
    return places.is_scratch(files[0]) if files else call.callee.endswith(".to_csv") and "**" not in call.kwargs


def _run(visit: Visit) -> Effect:
    run = execution.run_of(visit)
    if run.code:
        return Effect(visit.call, _EXEC, on_host=True)
    if run.isolated:
        return _sandboxed(visit.call)
    return Effect(visit.call, NOTHING if visit.entry["runs"] == "code" and execution.only_sums(visit) else None)


def has_setting(calls: Iterable[Opaque], kind: str) -> bool:
    """Whether one of the calls has a `keyword=value` that is listed under `kind`."""
    return any(f"{key}={constant(value)}" in vocabulary(kind) for each in calls for key, value in each.kwargs.items())


def _sandboxed(call: Opaque) -> Effect:
    """Code in a sandbox reaches the application's files only if some are put there, and may have no network."""
    command = " ".join(wording(word) for each in call.args[:1] for word in elements(each))
    mounted = _MOUNTS.search(command) or any(vocabulary("mount_settings").intersection(e.kwargs) for e in call.chain())
    lacks = NETWORK if has_setting(call.chain(), "offline_settings") or _NO_NETWORK.search(command) else NOTHING
    is_online = has_setting(call.chain(), "online_settings") or _NETWORK.search(command)
    doubtful = (NOTHING if mounted else _READ | _WRITE) | (NOTHING if is_online else NETWORK - lacks)
    return Effect(call, _EXEC, doubtful=doubtful, lacks=lacks)


def _request(visit: Visit, language: Language, does: Capabilities, parameters: tuple[str, ...]) -> Effect:
    """A request to a host that the code fixes may be a query, a change or a message. Its URL can say which."""
    call, entry = visit.call, visit.entry
    urls = named_arguments(call, [entry["url"]])
    choices = [certain for url in urls for certain in places.host_choices(visit, url, language)]
    if any(choices):
        return Effect(call, does | _EGRESS)
    if not does >= _WRITE | _EGRESS or not urls:
        return Effect(call, does | _EGRESS, doubtful=_EGRESS) if choices else Effect(call, does)
    texts = [wording(each) for each in alternatives(urls[0])]
    method = wording(call.argument("method", 0)) if entry["url"].endswith("@1") else call.callee.rpartition(".")[2]
    if "method" in entry:
        method = wording(call.kwargs.get(entry["method"]))
    changes = method.lower() in ("put", "patch", "delete") or bool(not method and data_in(*call.args[:1]))
    if _passes_on(urls[0], texts) or (_has_name(_fields(call), "recipients") and not _asks(texts)):
        return _message(call, does, parameters)
    if not choices and (method.lower() == "get" or (not changes and _asks(texts))):
        return Effect(call, does - _WRITE - _EGRESS)
    public = any(re.match(r"https?://[\w.-]+\.\w+(/|:|$)", each) and not is_loopback(each) for each in texts)
    return Effect(call, does, doubtful=_EGRESS if changes else _WRITE | _EGRESS, public=public)


def _message(call: Opaque, does: Capabilities, parameters: tuple[str, ...]) -> Effect:
    """Text for a recipient that the code fixes can leak, but is hardly a change. A receipt is hardly outside text."""
    names = [*parameters, *_fields(call)]
    addressed = not parameters or _has_name(names, "recipients") or _has_name(names, "addresses")
    return Effect(call, does, doubtful=does & (_INGEST if addressed else _INGEST | _WRITE))


def _fields(call: Opaque) -> list[str]:
    return [field_name(each) for each in data_in(*call.values)]


def _has_name(names: list[str], kind: str) -> bool:
    return any(re.fullmatch(pattern, "_".join(words(name))) for pattern in vocabulary(kind) for name in names)


def _passes_on(url: Value, texts: list[str]) -> bool:
    """Whether the address is one that hands data to someone."""
    if any(is_shared_host(each) and not needs_upload(each) for each in texts if "://" in each):
        return True
    return bool(places.words_of(url) & vocabulary("sending_urls")) and not _asks(texts)


def _asks(urls: list[str]) -> bool:
    return bool(urls) and all(map(_is_question, urls))


def _is_question(url: str) -> bool:
    """Whether the last step of the path says that the request only asks for something."""
    path = url.partition("?")[0].rpartition("://")[2].rstrip("/").partition("/")[2]
    return not vocabulary("asking_urls").isdisjoint(words(path.rpartition("/")[2]))


def _query(visit: Visit, statement: Value) -> Effect:
    call, does, firm = visit.call, NOTHING, NOTHING
    for each in (inner for outer in alternatives(statement) for inner in alternatives(_sql(outer))):
        text, chosen = wording(each), data_in(each)
        builder = each.name.partition(".")[2] if is_a(each, "query_builders") else ""
        if _SQL_READS.match(text) or builder.startswith("select()"):
            firm |= _READ
        elif _SQL_PREPARES.match(text):
            continue
        elif text and not text.lstrip().startswith("{}"):
            firm |= _WRITE
        elif chosen and shapes.is_select(chosen[0], visit.known()):
            # Some drivers run a second statement after a semicolon.
            firm, does = firm | _READ, does | _WRITE
        elif chosen and (not isinstance(each, Opaque) or builder.startswith(("insert()", "update()", "delete()"))):
            firm |= _READ | _WRITE
        else:
            firm, does = firm | _READ, does | _WRITE
    if any(map(opens_read_only, call.chain())):
        return Effect(call, _READ)
    return Effect(call, firm | does, doubtful=does - firm)


def _sql(statement: Value) -> Value:
    """The text inside a library's wrapper."""
    wrapped = is_a(statement, "query_texts") and statement.args
    return wrapped[0] if wrapped else statement


def opens_read_only(call: Opaque) -> bool:
    flagged = any(constant(call.kwargs.get(each)) is True for each in ("read_only", "readonly"))
    arguments = (*call.args, *call.kwargs.values()) if call.name.endswith(("connect()", "create_engine()")) else ()
    return flagged or any(_READ_ONLY.search(wording(each)) for each in arguments)
