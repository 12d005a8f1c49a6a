"""What a change puts out of agentlint's sight, or tells it to overlook."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from agentlint.config.settings import Config, Suppression
from agentlint.engine.baseline import Baseline, Entry
from agentlint.errors import AgentlintError
from agentlint.link.instructions import unread_config
from agentlint.model.facts import Unreadable, Unresolved
from agentlint.model.grants import in_order
from agentlint.model.wording import count
from agentlint.review.changes import Change, Effect, Kind, listed
from agentlint.review.pairing import pair
from agentlint.review.policy import weakenings
from agentlint.review.sides import Side
from agentlint.syntax.source import ReadError, Span, resolve_path
from agentlint.workspace.checkout import Absent
from agentlint.workspace.files import Workspace
from agentlint.workspace.skipped import may_be_loaded

_PROSE = (".md", ".mdc", ".txt", "rules", "hints")
_LONGEST = 1_000


class _Gap(NamedTuple):
    at: Span
    why: str
    content: str
    """Changes when what cannot be analysed does."""


def gap_changes(old: Side, new: Side) -> Iterator[Change]:
    """Anything can hide in what cannot be analysed, so more of it counts as growth."""
    pairing = pair(
        _gaps(old),
        _gaps(new),
        lambda gap: (gap.at.path, gap.content),
        lambda gap: gap.content or None,
    )
    for gap in (gap for gap in pairing.added if new.loads(gap.at.path)):
        yield Change(Effect.GREW, Kind.UNANALYSED, gap.at.path, f"may hide growth: {gap.why}", gap.at)


def _gaps(side: Side) -> Iterator[_Gap]:
    for unreadable in side.graph.facts(Unreadable):
        yield _Gap(unreadable.at, f"it cannot be read: {unreadable.error}", _digest(side, unreadable.at.path))
    others = {path: client for path, _, client in unread_config(side.workspace)}
    for path in (path for path in others if not path.endswith(_PROSE)):
        yield _Gap(Span(path), f"it is config for {others[path]}, which is not read", _digest(side, path))
    for at, what, detail in side.graph.facts(Unresolved):
        if not detail and at.path not in others:
            text = side.graph.text_at(at)
            files = "".join(_digest(side, path) for path in _named(side, at.path, f"{text} {what}"))
            yield _Gap(at, f"not checked: {what}", "".join(filter(str.isalnum, text)) + files)


def _named(side: Side, origin: str, text: str) -> list[str]:
    """The files, other than agent code, that something unread names: a compiled hook, a bundle, a file of tasks."""
    folders = ("", posixpath.dirname(origin), posixpath.dirname(posixpath.dirname(origin)))
    names = (name.lstrip("/") for name in re.findall(r"(?<=[`\"'}])[\w./-]+(?=[`\"'])", text[:_LONGEST]))
    paths = {resolve_path(folder, name) for name in names for folder in folders}
    return sorted(path for path in paths if path and path in side.workspace and path not in side.graph.files)


def _digest(side: Side, path: str) -> str:
    try:
        return sha256(b" ".join(side.workspace.read_bytes(path).removeprefix(b"\xef\xbb\xbf").split())).hexdigest()
    except ReadError:
        return ""


def checkout_changes(absent: Absent, new: Side) -> Iterator[Change]:
    """A submodule that moved counts as growth where config leads into it."""
    if absent.sparse:
        message = f"leaves out {count(len(absent.sparse), 'file')}, whose working copies could not be compared; "
        at = Span(absent.sparse[0])
        yield Change(Effect.NEUTRAL, Kind.UNANALYSED, "the sparse checkout", f"{message}`HEAD` stands in for them", at)
    config = [new.text(path) or "" for path in new.graph.files]
    for path in absent.submodules:
        loaded = may_be_loaded(path) or any(path in text for text in config)
        message = "is a submodule at another commit, and could not be compared: it is not checked out"
        yield Change(Effect.GREW if loaded else Effect.NEUTRAL, Kind.UNANALYSED, path, message, Span(path))


def suppression_changes(old: Side, new: Side, old_config: Config, new_config: Config) -> Iterator[Change]:
    def moved(each: Suppression) -> bool:
        return each.inline and not (each.path in old.workspace and each.path in new.workspace)

    pairing = pair(
        [*old_config.suppress, *old.graph.facts(Suppression)],
        [*new_config.suppress, *new.graph.facts(Suppression)],
        lambda each: (each.rule, each.path),
        lambda each: (each.rule, each.reason) if moved(each) else None,
    )
    for each in pairing.added:
        yield _notice(each.at, f"now {_suppresses(each)}: {each.reason or 'no reason is given'}")
    for each in pairing.removed:
        if not moved(each):
            yield _notice(each.at, f"no longer {_suppresses(each)}")
    at = Span(new_config.path or old_config.path or "")
    yield from (_notice(at, message) for message in _config_changes(old_config, new_config))
    yield from _baseline_changes(old.workspace, new.workspace)


def _suppresses(suppression: Suppression) -> str:
    return f"suppresses `{suppression.rule}`" + ("" if suppression.inline else f" in `{suppression.path}`")


def _baseline_changes(old: Workspace, new: Workspace) -> Iterator[Change]:
    accepted = {entry for _, entries in _baselines(old) for entry in entries}
    for path, entries in _baselines(new):
        added = [entry for entry in entries if entry not in accepted]
        for rule in sorted({entry.rule for entry in added}):
            files = listed(entry.path for entry in added if entry.rule == rule)
            yield _notice(Span(path), f"now accepts `{rule}` in {files}")


def _baselines(workspace: Workspace) -> Iterator[tuple[str, list[Entry]]]:
    """A baseline is named only on the command line of `check`, so here it is known by its content."""
    for path in workspace.files:
        if path.endswith(".json") or "baseline" in path:
            with suppress(ReadError, AgentlintError):
                if b'"fingerprint"' in (data := workspace.read_bytes(path)):
                    yield path, Baseline.parse(data, path).entries


def _config_changes(old: Config, new: Config) -> Iterator[str]:
    yield from weakenings(old, new)
    lists = (
        ("excludes", old.exclude, new.exclude),
        ("ignores", old.ignore, new.ignore),
        ("allows the servers", _servers(old), _servers(new)),
    )
    for verb, before, after in lists:
        if added := [each for each in after if each not in before]:
            yield f"now {verb} {listed(added)}"
    for tool in sorted(old.tools.keys() | new.tools.keys()):
        if tool not in new.tools:
            yield f"no longer classes `{tool}`"
        elif old.tools.get(tool) != new.tools[tool]:
            yield f"now classes `{tool}` as {listed(in_order(new.tools[tool])) or 'harmless'}"


def _servers(config: Config) -> tuple[str, ...]:
    return ("*",) if config.allowed_mcp_servers is None else config.allowed_mcp_servers


def _notice(at: Span, message: str) -> Change:
    return Change(Effect.NEUTRAL, Kind.SUPPRESSION, at.path, message, at)
