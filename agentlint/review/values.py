"""How the values of one config changed. A change is growth unless a row of its format says otherwise."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from agentlint.knowledge.builtins import builtins
from agentlint.knowledge.masking import Masker
from agentlint.knowledge.secrets import names_a_secret
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.review import patterns
from agentlint.review.changes import Effect, Kind, listed, shortened
from agentlint.review.formats import Format, Keys, Row, applies
from agentlint.review.ordered_rules import compare_rules
from agentlint.review.pairing import pair
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_ITEM_NAMES = ("id", "name", "path", "uses")


class Difference(NamedTuple):
    effect: Effect
    kind: Kind
    message: str
    at: Span


class _Place(NamedTuple):
    keys: Keys = ()
    label: str = ""
    """As `keys`, with the names of list items."""

    def down(self, key: str) -> "_Place":
        written = "steps" if key == "other-steps" else key
        return _Place((*self.keys, key), f"{self.label}.{written}" if self.label else written)


def absent(beside: Node) -> Node:
    return Node(None, beside.source, beside.start, beside.start, present=False)


def text_of(node: Node) -> str:
    """A value as rows see it: text as it is, anything else as JSON, and nothing for an absent one."""
    return node.text if isinstance(node.value, str) or not node else json.dumps(node.plain(), default=str)


class Comparison:
    def __init__(self, format: Format, old: Node, new: Node, mask: Masker, inert: set[Span]) -> None:
        """`inert` are the places of restrictions that the platform ignores."""
        self._format, self._old, self._new, self._mask, self._inert = format, old, new, mask, inert

    def differences(self) -> Iterator[Difference]:
        """A removable thing that is new has restricted nothing, and one that is gone has left nothing open."""
        found = self._compare(_Place(), self._old, self._new)
        return _of_a_whole(found, self._old, self._new) if self._format.removable else found

    def _compare(self, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        before, after = text_of(old), text_of(new)
        if before == after and bool(old) == bool(new) and type(old.value) is type(new.value):
            return
        row = next((row for row in self._format.rows_for(place.keys) if applies(row, before, after)), None)
        if row:
            yield from self._judges()[row["are"]](row, place, old, new)
        else:
            yield from self._descend(place, old, new)

    def _descend(self, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        sides = [side for side in (old, new) if side]
        worth_entering = len(sides) == 2 or len(place.keys) < 2 or self._format.looks_into(place.keys)
        if all(isinstance(side.value, dict) for side in sides) and worth_entering:
            for key in new.mapping | old.mapping:
                if key in new or old.key_at(key) not in self._inert:
                    yield from self._compare(place.down(key), old[key], new[key])
        elif all(_is_list_of_maps(side) for side in sides) and worth_entering:
            pairs = list(_paired_items(place, old, new))
            kept = [was.start for _, was, now in sorted(pairs, key=lambda each: each[2].start) if was and now]
            if kept != sorted(kept):
                yield Difference(Effect.GREW, Kind.SURFACE, f"has `{place.label}` in another order", new.head)
            for item, was, now in pairs:
                yield from self._descend(item, was, now)
        else:
            yield self._set(Effect.GREW, place, old, new)

    def _judges(self) -> dict[str, Callable[[Row, _Place, Node, Node], Iterator[Difference]]]:
        return {
            "neutral": lambda *_: iter(()),
            "modelled": lambda *_: iter(()),
            "listed": lambda _, *change: iter([self._set(Effect.NEUTRAL, *change)]),
            "narrower": lambda _, *change: iter([self._set(Effect.SHRANK, *change)]),
            "unknown": lambda _, *change: self._descend(*change),
            "prompt": self._prompt,
            "allowed": self._entries,
            "restricted": self._entries,
            "only": self._only,
            "ranked": self._ranked,
            "patience": self._patience,
            "items": self._items,
            "ordered": self._ordered,
        }

    def _set(self, effect: Effect, place: _Place, old: Node, new: Node) -> Difference:
        before, after = self._shown(place, old), self._shown(place, new)
        if not new:
            message = f"no longer sets `{place.label}` to {before}"
        elif before == after or (old and "\n" in new.text.strip()):
            message = f"now sets `{place.label}` to another value"
        else:
            message = f"now sets `{place.label}` to {after}" + (f", from {before}" if old else "")
        return Difference(effect, Kind.SURFACE, message, (new or old).head)

    def _shown(self, place: _Place, node: Node) -> str:
        text, name = text_of(node), "".join(place.keys[-1:])
        if names_a_secret(name) and node.text and not text.startswith(("$", "{")) and "permissions" not in place.keys:
            return "`****`"
        return f"`{shortened(self._mask.stable(text)) or chr(34) * 2}`"

    def _prompt(self, _: Row, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        if old and new and text_of(old).split() != text_of(new).split():
            yield Difference(Effect.NEUTRAL, Kind.PROMPT, f"has another prompt in `{place.label}`", new.head)

    def _entries(self, row: Row, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        restricts, read = row["are"] == "restricted", patterns.READERS[row.get("match", "exact")]
        before, after = self._members(row, old), self._members(row, new)
        for when, mine, theirs, root in (("now", after, before, self._old), ("no longer", before, after, self._new)):
            stronger = root
            for key in row["within"].split(".") if "within" in row else ():
                stronger = stronger[key]
            others = [*theirs, *(self._members(row, stronger) if "within" in row else ())]
            changed = [text for text in mine if text not in theirs and not patterns.includes(read, others, text)]
            for effect in (Effect.GREW, Effect.SHRANK):
                widens = (when == "now") != restricts
                # An entry with `!` makes an exception, in the lists that honour it.
                if texts := [text for text in changed if (widens or _is_negated(text)) == (effect is Effect.GREW)]:
                    names = listed(shortened(self._mask.stable(text)) for text in texts)
                    message = f"{when} {row['says']} {names}" if "says" in row else f"{when} has {names}"
                    message += "" if "says" in row else f" in `{place.label}`"
                    yield Difference(effect, Kind.GATE if restricts else Kind.SURFACE, message, mine[texts[0]].head)

    def _members(self, row: Row, node: Node) -> dict[str, Node]:
        """A list's entries, or the keys of a map that are not switched off."""
        if isinstance(node.value, dict):
            on = {key: value for key, value in node.mapping.items() if value.value not in (False, None)}
            return {key if each.value is True else f"{key}: {text_of(each)}": each for key, each in on.items()}
        if "entries" in row:
            found = re.finditer(row["entries"], node.text)
            node = Node([node.part(*each.span(1)) for each in found], node.source, node.start, node.end)
            node.value = [Node(each.text.strip("\"'"), each.source, each.start, each.end) for each in node]
        items = [entry.node for entry in tool_entries(node)] if row.get("split") else node.one_or_many()
        if row["are"] == "restricted":
            items = [item for item in items if item.at not in self._inert]
            items = [item for item in items if not ("idle" in row and re.match(row["idle"], item.text))]
        return {text_of(item): item for item in items if not (row.get("split") and _is_harmless(row, item.text))}

    def _only(self, row: Row, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        if old and new and isinstance(new.value, list):
            yield from self._entries(row, place, old, new)
        else:
            yield self._set(Effect.SHRANK if not old and isinstance(new.value, list) else Effect.GREW, place, old, new)

    def _ranked(self, row: Row, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        tiers = enumerate(each if isinstance(each, list) else [each] for each in row["order"])
        ranks = {json.dumps(value): rank for rank, tier in tiers for value in tier}
        values = (node.flag if row.get("lax") and node.flag is not None else node.plain() for node in (old, new))
        before, after = (ranks.get(json.dumps(value, default=str)) for value in values)
        if before is None and after == 0:
            yield self._set(Effect.SHRANK, place, old, new)
        elif before is None or after is None or after != before:
            narrower = before is not None and after is not None and after < before
            yield self._set(Effect.SHRANK if narrower else Effect.GREW, place, old, new)

    def _patience(self, row: Row, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        before, after = (node.value if node else row["default"] for node in (old, new))
        if not (type(before) in (int, float) and type(after) in (int, float) and after >= before):
            yield self._set(Effect.GREW, place, old, new)

    def _items(self, _: Row, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        if any(side.value and not _is_list_of_maps(side) for side in (old, new)):
            items = [(place.down(key), old[key], new[key]) for key in new.mapping | old.mapping]
            if not all(isinstance(side.value, dict) for side in (old, new) if side):
                yield self._set(Effect.GREW, place, old, new)
        else:
            items = list(_paired_items(place, old, new))
        for item, was, now in items:
            if now:
                yield from _of_a_whole(self._descend(item, was, now), was, now)
            else:
                yield Difference(Effect.SHRANK, Kind.SURFACE, f"no longer has `{item.label}`", was.head)

    def _ordered(self, row: Row, place: _Place, old: Node, new: Node) -> Iterator[Difference]:
        for effect, rules in compare_rules(old, new, inherits=bool(row.get("inherits"))).items():
            names = listed(shortened(self._mask.stable(each)) for each in rules)
            message = f"is {'laxer' if effect is Effect.GREW else 'stricter'} about {names} in `{place.label}`"
            yield Difference(effect, Kind.GATE, message, (new or old).head)


def _of_a_whole(found: Iterator[Difference], old: Node, new: Node) -> Iterator[Difference]:
    if old and new:
        return found
    return (each for each in found if each.effect is (Effect.GREW if new else Effect.SHRANK))


def _is_list_of_maps(node: Node) -> bool:
    return isinstance(node.value, list) and bool(node.value) and all(isinstance(item.value, dict) for item in node)


def _paired_items(place: _Place, old: Node, new: Node) -> Iterator[tuple[_Place, Node, Node]]:
    pairing = pair(old, new, text_of, _name, lambda item: None if item["name"] else "")
    lone = [(was, absent(was)) for was in pairing.removed] + [(absent(now), now) for now in pairing.added]
    for was, now in (*pairing.pairs, *lone):
        yield place._replace(label=f"{place.label}[{shortened(_name(now or was) or '')}]"), was, now


def _name(item: Node) -> str | None:
    return next((item[key].text.partition("@")[0] for key in _ITEM_NAMES if item[key].text), None)


def _is_negated(entry: str) -> bool:
    return entry.startswith("!") or "(!" in entry


def _is_harmless(row: Row, entry: str) -> bool:
    known = builtins("claude_code").get(entry.partition("(")[0])
    return row["are"] == "allowed" and bool(known and not known.asks and not known.tool.capabilities)
