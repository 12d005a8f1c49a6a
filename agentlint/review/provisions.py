"""How privilege that belongs to no one agent changed: settings, skills, hooks, servers and networks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from agentlint.engine.packs import find_rule
from agentlint.graph.capability import Graph
from agentlint.knowledge import load
from agentlint.knowledge.builtins import builtins
from agentlint.knowledge.hosts import is_loopback
from agentlint.knowledge.secrets import Masker
from agentlint.model.agents import Scope
from agentlint.model.commands import Download, Package, SkillCommand, SurfaceNode
from agentlint.model.components import Component, ComponentKind, Marketplace, Root
from agentlint.model.environments import Environment
from agentlint.model.permissions import Bypass, RiskySetting
from agentlint.platforms.claude_code.entries import tool_entries
from agentlint.review.changes import Change, Effect, Kind, listed
from agentlint.review.grants import matches_any
from agentlint.review.pairing import pair
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_VERSION = r"(?<=[\w\]])(?:@|==)(?:v?\d[\w.+-]*|latest)$"
_IDLE_QUOTES = r"""'([\w./:@=+,\[\]-]*)'|"([\w./:@=+,\[\]${}-]*)"|'[^']*'|"[^"]*\""""
"""Each quoted stretch of a command, with its content as a group where the quotes change nothing."""
_LONGEST_TARGET = 200


class _Home(NamedTuple):
    """Where a provision applies."""

    kind: str
    name: str
    path: str


class _Provision(NamedTuple):
    """One thing that config allows or restricts. Of one topic, a higher rank includes a lower one."""

    home: _Home
    at: Span
    says: str
    """Completes "now ..." and "no longer ...", followed by `value`."""
    value: str = ""
    topic: str = ""
    rank: int = 0
    restricts: bool = False
    exact: str | None = None
    """What identifies `value`, when it is not a pattern."""

    @property
    def subject(self) -> tuple[str, bool]:
        return self.topic or self.says, self.restricts

    @property
    def key(self) -> tuple[object, ...]:
        return self.subject, self.rank, _normal(self.value) if self.exact is None else self.exact

    def includes(self, other: "_Provision") -> bool:
        if self.subject != other.subject or self.rank < other.rank:
            return False
        if self.exact is not None:
            return self.exact == other.exact
        mine = _normal(self.value)
        return matches_any(_normal(other.value), {mine, mine.removesuffix(")"), f"{mine}(*", f"{mine}__*"})


def provision_changes(old: Graph, new: Graph) -> Iterator[Change]:
    kept = _package_names(old) & _package_names(new)  # A new package is reported as a new command or source.
    before, after = ([*_provisions(graph), *_unpinned(graph, kept)] for graph in (old, new))
    lasting = _homes(old) & _homes(new)
    pairing = pair(
        before,
        after,
        lambda each: (each.home, each.key),
        lambda each: None if each.home in lasting else (each.home.kind, each.home.name, each.key),
        lambda each: None if each.home in lasting else (each.home.kind, each.key),
    )
    moved = {was.home: now.home for was, now in pairing.pairs}
    groups: defaultdict[tuple[Effect, _Home, str], list[_Provision]] = defaultdict(list)
    for when, changed, others in (("now", pairing.added, before), ("no longer", pairing.removed, after)):
        by_home = defaultdict(list)
        for other in others:
            by_home[moved.get(other.home, other.home)].append(other)
        for each in changed:
            comes_with_skill = each.restricts and each.home.kind == "skill" and each.home not in lasting
            if not comes_with_skill and not any(o.includes(each) for o in by_home[moved.get(each.home, each.home)]):
                effect = Effect.GREW if (when == "now") != each.restricts else Effect.SHRANK
                groups[effect, each.home, f"{when} {each.says}"].append(each)
    for (effect, home, says), members in groups.items():
        message = f"{says} {listed(each.value for each in members if each.value)}".strip()
        subject = home.name if home.kind == "file" else f"{home.kind} {home.name}"
        yield Change(effect, Kind.GATE if members[0].restricts else Kind.SURFACE, subject, message, members[0].at)


def _normal(rule: str) -> str:
    """One spelling for `Bash(x:*)` and `Bash(x *)`, and for `Bash(*)` and `Bash`."""
    return re.sub(r"\*+", "*", re.sub(r":\*\)$", " *)", rule.strip())).removesuffix("(*)")


def _scope_home(scope: Scope) -> _Home:
    return _Home(scope.kind, scope.name, scope.path)


def _skill_home(skill: Component) -> _Home:
    return _Home("skill", skill.name, skill.scope.path)


def _file_home(at: Span) -> _Home:
    return _Home("file", at.path, at.path)


def _homes(graph: Graph) -> set[_Home]:
    homes = {_scope_home(root.scope) for root in graph.facts(Root)} | set(map(_skill_home, graph.facts(Component)))
    return homes | {_file_home(Span(path)) for path in graph.files}


def _provisions(graph: Graph) -> Iterator[_Provision]:
    ignored = {finding.at for finding in find_rule("ineffective-restriction").check(graph)}
    risky = {setting.at for setting in graph.facts(RiskySetting)}
    projects = (root for root in graph.facts(Root) if root.sets_permissions)
    settings = [each for root in projects for each in _settings(root, risky, graph.mask)]
    yield from (each for each in settings if not (each.restricts and each.at in ignored))
    for component in graph.facts(Component):
        if component.kind is not ComponentKind.AGENT:
            yield from _skill(component)
    yield from (_skill_command(each, graph.mask) for each in graph.facts(SkillCommand))
    packages = {package.name for package in graph.facts(Package)}
    inert = {(at.path, at.line, at.column) for at in ignored}
    for node in graph.facts(SurfaceNode):
        yield from _surface(node, packages, inert)
    for marketplace in graph.facts(Marketplace):
        yield from _listings(marketplace)
    for environment in graph.facts(Environment):
        hosts = [("*", environment.at)] if environment.hosts is None else environment.hosts
        yield from (_Provision(_file_home(at), at, "lets its sandbox reach", name) for name, at in hosts)
    reported = {each.at for each in settings}
    yield from (each for each in _switches(graph) if each.at not in reported)


def _settings(root: Root, risky: set[Span], mask: Masker) -> Iterator[_Provision]:
    """Of a `risky` variable the value counts too: one gateway is not another."""
    home = _scope_home(root.scope)
    for settings in root.settings:
        for name, value in settings["env"].mapping.items():
            if value.head in risky:
                text = mask.stable(f"{name}={value.plain()}")
                yield _Provision(home, value.head, "sets", _shortened(text), exact=text)
        for known in load("privileged_settings"):
            node = reduce(Node.__getitem__, known["key"].split("."), settings)
            if "when" in known:
                values = [("", node)] if node.value == known["when"] else []
            else:
                values = [(item.text, item) for item in node if item.text]
                values += [(name, item) for name, item in node.mapping.items() if item.value]
            traits = {trait: known[trait] for trait in ("topic", "rank", "restricts") if trait in known}
            yield from (_Provision(home, item.at, known["says"], v, **traits) for v, item in values)


def _skill(skill: Component) -> Iterator[_Provision]:
    fields, home = skill.markdown.fields, _skill_home(skill)
    user_only = bool(fields["disable-model-invocation"].flag)
    says = "pre-approves, when the user starts it," if user_only else "pre-approves"
    for tool, _, rule in tool_entries(fields["allowed-tools"]):
        known = builtins("claude_code").get(tool)
        if not known or known.asks or known.tool.capabilities:
            yield _Provision(home, rule.at, says, rule.text, "pre-approval", rank=int(not user_only))
    for _, _, rule in tool_entries(fields["disallowed-tools"]):
        yield _Provision(home, rule.at, "disallows", rule.text, restricts=True)


def _skill_command(run: SkillCommand, mask: Masker) -> _Provision:
    home, text = _Home("skill", run.skill, run.scope.path), mask.stable(run.command.text.strip())
    return _Provision(home, run.command.head, "runs, as it loads,", _shortened(text), exact=_unquoted(text))


def _surface(node: SurfaceNode, packages: set[str], inert: set[tuple[str, int, int]]) -> Iterator[_Provision]:
    """Another version of one of the `packages`, other quoting and a new secret are not new privilege.

    `inert` holds where each ignored restriction starts. One inside a hook's command, such as a script that is missing,
    leaves the hook guarding nothing.
    """
    home, target = _scope_home(node.scope), re.sub(r"\*{4,}", "****", node.target)
    if node.remote:
        plain = re.sub(r"(?i)^(http|ws)s?:", lambda scheme: f"{scheme[1].lower()}:", target)
    else:
        words = re.split(r"(\s+)", _unquoted(target))
        plain = "".join(_unversioned(word) if {word, word.partition("=")[2]} & packages else word for word in words)
    says = f"has the {node.kind} `{node.name}`" + ((" at" if node.remote else ", which runs") if target else "")
    yield _Provision(home, node.at, says, _shortened(target), exact=plain)
    if node.remote and re.match(r"(?i)(http|ws):", target) and not is_loopback(target):
        yield _Provision(home, node.at, f"reaches the {node.kind} `{node.name}` without TLS", topic=plain)
    for name in node.given:
        yield _Provision(home, node.at, f"gives the {node.kind} `{node.name}` the variable", name, exact=name)
    path, line, start, _, end = node.at
    if node.gates and not any((path, line, column) in inert for column in range(start, end)):
        for tool in node.gates:
            yield _Provision(home, node.at, f"has a `{node.name}` hook that guards", tool, plain, restricts=True)


def _unquoted(command: str) -> str:
    return re.sub(_IDLE_QUOTES, lambda quoted: quoted[quoted.lastindex or 0], command)


def _unversioned(package: str) -> str:
    return re.sub(_VERSION, "", package)


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TARGET else f"{line[:_LONGEST_TARGET]}..."


def _listings(marketplace: Marketplace) -> Iterator[_Provision]:
    for entry in marketplace.remote:
        source = entry["source"]
        if (place := source["repo"] or source["url"] or source["package"]).text:
            yield _Provision(_file_home(place.at), place.at, "offers a plugin from", place.text, exact=place.text)


def _switches(graph: Graph) -> Iterator[_Provision]:
    for bypass in graph.facts(Bypass):
        yield _Provision(
            _file_home(bypass.at), bypass.at, f"lets {bypass.owner} skip permission checks", exact=str(bypass.reason)
        )
    for setting in graph.facts(RiskySetting):
        yield _Provision(_file_home(setting.at), setting.at, "sets", setting.key, exact=setting.key)
    for download in graph.facts(Download):
        yield _Provision(_file_home(download.at), download.at, "runs code fetched with", download.fetcher)


def _package_names(graph: Graph) -> set[str]:
    return {_unversioned(package.name) for package in graph.facts(Package)}


def _unpinned(graph: Graph, names: set[str]) -> Iterator[_Provision]:
    for package in graph.facts(Package):
        if not package.pinned and (name := _unversioned(package.name)) in names:
            yield _Provision(_file_home(package.at), package.at, "takes any version of", name, exact=name)
