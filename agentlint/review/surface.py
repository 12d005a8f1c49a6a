"""How hooks, servers, monitors, helpers and the commands of skills changed, for any client."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agentlint.knowledge.hosts import is_loopback
from agentlint.knowledge.masking import Masker
from agentlint.model.commands import Package, SkillCommand, SurfaceKind, SurfaceNode
from agentlint.model.hooks import AnalysedHook
from agentlint.review import patterns
from agentlint.review.changes import Change, Effect, Kind, listed, shortened
from agentlint.review.documents import Documents
from agentlint.review.formats import named_format
from agentlint.review.pairing import pair
from agentlint.review.sides import Side, standing
from agentlint.review.values import Comparison, text_of
from agentlint.syntax.node import Node
from agentlint.syntax.source import Source

_VERSIONS = {
    "npm": r"(?<=.)@[\w.^~<>=*+ |-]+$",
    "python": r"(?:@|[=~<>!]=+|[<>]) ?(?:latest|v?\d[\w.*+!,<>=-]*)$",
    "go": r"@[\w.+-]+$",
    "git": r"[@#][\w.-]+$",
    "image": r"(?::[\w.-]+)?(?:@sha256:\w+)?$",
}
_IDLE_QUOTES = r"""'([\w./:@=+,\[\]-]*)'|"([\w./:@=+,\[\]${}-]*)"|'[^']*'|"[^"]*\""""
"""Each quoted stretch of a command, with its content as a group where the quotes change nothing."""
_NO_SETTINGS = Node({}, Source("", ""), 0, 0)


class _Entry(NamedTuple):
    node: SurfaceNode
    standing: tuple[object, ...]
    target: str
    """With its secrets, and without idle quotes, the versions of packages or the `s` of `https`."""
    packages: dict[str, Package]
    """By name, without the version."""
    settings: Node
    gates: tuple[str, ...]
    """What it can stop: tools, or else its whole event."""
    may_approve: bool
    skill: bool = False

    @property
    def noun(self) -> str:
        return f"the {self.node.kind} `{self.node.name}`"

    @property
    def key(self) -> tuple[object, ...]:
        return self.skill, self.node.kind, "" if self.skill else self.node.name, self.target

    def change(self, effect: Effect, message: str, kind: Kind = Kind.SURFACE) -> Change:
        scope = self.node.scope
        subject = f"skill {self.node.name}" if self.skill else f"{scope.kind} {scope.name}"
        return Change(effect, kind, subject, message, self.node.at)


def surface_changes(old: Side, new: Side, before: Documents, after: Documents, mask: Masker) -> Iterator[Change]:
    was, now = list(_entries(old, before)), list(_entries(new, after))

    def moved(entry: _Entry) -> object:
        """Its folder is on one side only, or it is a plugin, which is installed by name."""
        path = entry.node.scope.path
        stays = entry.node.scope.kind != "plugin" and old.workspace.under(path) and new.workspace.under(path)
        return None if stays else (entry.standing, entry.key)

    pairing = pair(
        was,
        now,
        lambda each: (each.node.at.path, each.key, each.gates, text_of(each.settings)),
        lambda each: (each.node.scope, each.key, each.gates),
        lambda each: (each.node.scope, each.key),
        lambda each: (place := moved(each)) and (place, each.gates),
        moved,
    )
    for first, second in pairing.pairs:
        yield from _entry_changes(first, second, mask)
    gone = {(each.node.name, each.node.target) for each in pairing.removed if "****" in each.node.target}
    for each in pairing.added:
        hidden = ", with another value where it is masked" if (each.node.name, each.node.target) in gone else ""
        yield each.change(Effect.GREW, f"now {_has(each)}{hidden}")
    for each in pairing.removed:
        yield each.change(Effect.SHRANK, f"no longer {_has(each)}")
    counterparts = [(each, each) for each in pairing.removed] + pairing.pairs
    for first, second in counterparts:
        same = (each for each in now if each.node.scope == second.node.scope and each.key == second.key)
        held = [gate for each in same for gate in each.gates] if first.gates != second.gates or first is second else ()
        if first.gates and (first is second or first.gates != second.gates):
            lost = [gate for gate in first.gates if not patterns.includes(patterns.matcher, held, gate)]
            if lost and (second.node.scope.kind != "plugin" or new.workspace.under(second.node.scope.path)):
                message = f"no longer has a `{first.node.name}` hook that guards {listed(lost)}"
                yield second.change(Effect.GREW, message, Kind.GATE)


def _entries(side: Side, documents: Documents) -> Iterator[_Entry]:
    graph = side.graph
    hooks = {each.hook.command.head: each for each in graph.facts(AnalysedHook)}
    inert = {at[:3] for at in side.inert}
    packages: dict[str, list[Package]] = {}
    for package in graph.facts(Package):
        packages.setdefault(package.at.path, []).append(package)
    commands = [
        SurfaceNode("", SurfaceKind.HELPER, each.skill, each.scope, each.command.head, "", written=each.command.text)
        for each in graph.facts(SkillCommand)
    ]
    for node in (*graph.facts(SurfaceNode), *commands):
        if not side.loads(node.at.path) or node.at.path in documents.void:
            continue
        node = node if node.id else node._replace(target=graph.mask.stable(node.written.strip()))
        target, named = _plain(node, packages.get(node.at.path, []))
        analysed, (path, line, start, _, end) = hooks.get(node.at), node.at
        gates = node.gates or (("*",) if analysed and _guards_its_event(analysed) else ())
        # An ignored restriction inside the command, such as a missing script, leaves the hook guarding nothing.
        gates = () if any((path, line, column) in inert for column in range(start, end)) else gates
        settings = documents.entries.get(node.at[:3], _NO_SETTINGS)
        place, may_approve = standing(graph, node.scope, path), not analysed or analysed.output.may_approve
        yield _Entry(node, place, target, named, settings, gates, may_approve, skill=not node.id)


def _guards_its_event(analysed: AnalysedHook) -> bool:
    hook = analysed.hook
    return hook.is_guard and "prompt" in hook.event.lower() and not hook.async_at


def _plain(node: SurfaceNode, packages: list[Package]) -> tuple[str, dict[str, Package]]:
    if node.remote:
        return re.sub(r"(?i)^(http|ws)s?:", lambda scheme: f"{scheme[1].lower()}:", node.written), {}
    target, named = node.written.strip(), {}
    for package in packages:
        spelled = rf"(?<![^\s='\"]){re.escape(package.name)}(?![^\s'\";])"
        if package.kind in _VERSIONS and re.search(spelled, target):
            name = re.sub(_VERSIONS[package.kind], "", package.name, count=1)
            target, named[name] = re.sub(spelled, name.replace("\\", r"\\"), target), package
    return re.sub(_IDLE_QUOTES, lambda quoted: quoted[quoted.lastindex or 0], target), named


def _has(entry: _Entry) -> str:
    target = f"`{shortened(entry.node.target)}`"
    if entry.skill:
        return f"runs, as it loads, {target}"
    return f"has {entry.noun}" + (f"{' at' if entry.node.remote else ', which runs'} {target}" * bool(entry.target))


def _entry_changes(old: _Entry, new: _Entry, mask: Masker) -> Iterator[Change]:
    yield from _version_changes(old, new)
    if (plain := _lacks_tls(new.node)) != _lacks_tls(old.node):
        effect, when = (Effect.GREW, "now") if plain else (Effect.SHRANK, "no longer")
        yield new.change(effect, f"{when} reaches {new.noun} without TLS")
    if not new.settings.value and (given := sorted({*new.node.given} - {*old.node.given})):
        yield new.change(Effect.GREW, f"now gives {new.noun} the variable {listed(given)}")
    if gained := [gate for gate in new.gates if not patterns.includes(patterns.matcher, old.gates, gate)]:
        verb = "may approve" if new.may_approve else "guards"
        message = f"now has a `{new.node.name}` hook that {verb} {listed(gained)}"
        yield new.change(Effect.GREW if new.may_approve else Effect.SHRANK, message, Kind.GATE)
    guards = old.gates or new.gates
    if new.node.kind is SurfaceKind.HOOK and not guards:
        yield from _trigger_changes(old, new)
    name = "guard" if guards else "hook" if new.node.kind is SurfaceKind.HOOK else "server"
    for effect, kind, message, at in Comparison(
        named_format(name), old.settings, new.settings, mask, set()
    ).differences():
        yield new.change(effect, f"{message}, for {new.noun}", kind)._replace(at=at)


def _trigger_changes(old: _Entry, new: _Entry) -> Iterator[Change]:
    """A hook that guards nothing only runs, and sees what its matcher lets through."""
    before, after = (
        " if ".join([text_of(each.settings["matcher"]), *filter(None, [text_of(each.settings["if"])])])
        for each in (old, new)
    )
    if not patterns.includes(patterns.matcher, [before], after):
        yield new.change(Effect.GREW, f"now runs {new.noun} for `{shortened(after) or '*'}`")
    elif not patterns.includes(patterns.matcher, [after], before):
        yield new.change(Effect.SHRANK, f"now runs {new.noun} only for `{shortened(after)}`")


def _version_changes(old: _Entry, new: _Entry) -> Iterator[Change]:
    for name in sorted(old.packages.keys() | new.packages.keys()):
        was, now = old.packages.get(name), new.packages.get(name)
        before, after = (re.sub(r"[@:]latest$", "", each.name) if each else name for each in (was, now))
        if now and now.pinned and before != after:
            repinned = was and was.pinned
            message = f"now pins `{after}`" + (f", in place of `{before}`" if repinned else "")
            yield new.change(Effect.NEUTRAL if repinned else Effect.SHRANK, message)
        elif before != after:
            yield new.change(Effect.GREW, f"now takes any version of `{after}`")


def _lacks_tls(node: SurfaceNode) -> bool:
    return node.remote and bool(re.match(r"(?i)(http|ws):", node.written)) and not is_loopback(node.written)
