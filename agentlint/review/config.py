"""How config files changed, apart from their hooks and servers."""

import posixpath
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

from agentlint.knowledge.masking import Masker
from agentlint.model.text import HiddenText
from agentlint.review.changes import Change, Effect, Kind
from agentlint.review.documents import Document, Documents
from agentlint.review.pairing import pair
from agentlint.review.sides import Side, status
from agentlint.review.values import Comparison, absent, text_of
from agentlint.syntax.source import Span

_SHOWN_OF_A_FILE = 8
"""For one that is new or gone."""


def config_changes(old: Side, new: Side, before: Documents, after: Documents, mask: Masker) -> Iterator[Change]:
    places = {each: _place(each, old, new) for each in before.changed}
    places |= {each: _place(each, new, old) for each in after.changed}

    def moved(key: Callable[[Document], Hashable]) -> Callable[[Document], Hashable]:
        return lambda each: (places[each], found) if places[each] and (found := key(each)) else None

    pairing = pair(
        before.changed,
        after.changed,
        lambda each: (each.format.name, each.home),
        moved(lambda each: (text_of(each.values), each.prompt and each.prompt.text)),
        moved(lambda each: each.subject if each.subject != each.path else each.values["name"].text),
        moved(lambda each: each.prompt and each.prompt.text.strip()),
        moved(lambda each: (text_of(each.values), posixpath.basename(each.path))),
    )
    inert = old.inert | new.inert
    gone = [(each, replace(each, values=absent(each.values), prompt=None)) for each in pairing.removed]
    fresh = [(replace(each, values=absent(each.values), prompt=None), each) for each in pairing.added]
    for was, now in (*pairing.pairs, *gone, *fresh):
        if now.path in after.unread and not now.values.value:  # It is reported as a gap.
            continue
        found = list(Comparison(now.format, was.values, now.values, mask, inert).differences())
        if not (was.values and now.values) and now.format.removable and len(found) > _SHOWN_OF_A_FILE + 1:
            rest = f"{'adds' if now.values else 'takes away'} {len(found) - _SHOWN_OF_A_FILE} more settings"
            found[_SHOWN_OF_A_FILE:] = [found[_SHOWN_OF_A_FILE]._replace(message=rest)]
        yield from (Change(effect, kind, now.subject, message, at) for effect, kind, message, at in found)
        yield from _prompt_change(was, now, new)
    yield from _hidden_text(old, new)
    yield from _unloaded(old, new)


def _place(document: Document, side: Side, other: Side) -> Hashable:
    """Equal for a document and the same one after a move. None for settings whose project did not move."""
    folder, dot, _ = f"/{document.path}".rpartition("/.")
    in_project = bool(dot) and "-plugin/" not in document.path
    if in_project and not document.format.removable and other.workspace.under(folder[1:]):
        return None
    return document.format.name, status(side.graph, document.path), in_project, in_project and not folder


def _prompt_change(was: Document, now: Document, new: Side) -> Iterator[Change]:
    """A new agent is reported as one."""
    if now.prompt and was.prompt and was.prompt.text.split() != now.prompt.text.split():
        yield Change(Effect.NEUTRAL, Kind.PROMPT, now.subject, "has another prompt", now.prompt.head)
    elif now.prompt and not was.prompt and now.path not in new.graph.agents:
        yield Change(Effect.NEUTRAL, Kind.PROMPT, now.subject, "is a new prompt", now.prompt.head)


def _hidden_text(old: Side, new: Side) -> Iterator[Change]:
    """A reviewer can read a changed prompt, but not this."""
    found = pair(
        old.graph.facts(HiddenText),
        new.graph.facts(HiddenText),
        lambda each: (each.encoding, each.characters, each.decoded),
    )
    for path, at in {each.at.path: each.at for each in found.added if new.loads(each.at.path)}.items():
        yield Change(Effect.GREW, Kind.UNANALYSED, path, "now holds text that a reviewer cannot see", at)


def _unloaded(old: Side, new: Side) -> Iterator[Change]:
    for path in new.graph.files:
        if not new.loads(path) and new.text(path) != old.text(path):
            message = f"has changed, and is not compared, since {new.graph.sources[path].why}"
            yield Change(Effect.NEUTRAL, Kind.UNANALYSED, path, message, Span(path))
