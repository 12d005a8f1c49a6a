"""Sorts all that an analysis found into a profile for each plugin and each project folder."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator

from agentlint.check.outcome import NoticeKind, Outcome
from agentlint.engine.causes import Cause, grouped
from agentlint.inspection.approvals import approvals
from agentlint.inspection.profile import SKILL_COMMAND, Profile, Run
from agentlint.inspection.scripts import add_contacts
from agentlint.model.agents import Scope, ScopeKind
from agentlint.model.commands import Package, ScriptRun, SkillCommand, SurfaceKind, SurfaceNode
from agentlint.model.components import Component, ComponentKind, Marketplace, Root
from agentlint.model.facts import Unresolved
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span

_SOURCE_KEYS = ("repo", "url", "package", "command")
_PIN_KEYS = ("sha", "sha256", "version", "ref")
_PIN_LENGTH = 12


def profiles(outcome: Outcome, covers: Callable[[str], bool]) -> list[Profile]:
    """Of the plugins and project folders with a file that `covers` accepts, the gravest first."""
    found = _Collector(outcome).collect()
    wanted = [profile for profile, files in found.items() if any(map(covers, files))]
    return sorted(sorted(wanted, key=lambda each: each.name), key=lambda each: each.gravity, reverse=True)


class _Collector:
    def __init__(self, outcome: Outcome) -> None:
        self._analysis, self._graph, self._notices = outcome.analysis, outcome.analysis.graph, outcome.notices
        self._subjects = outcome.analysis.graph.subjects
        self._profiles: dict[tuple[str, ...], Profile] = {}
        self._remote: defaultdict[str, list[tuple[Span, Profile]]] = defaultdict(list)
        self._files: defaultdict[Profile, set[str]] = defaultdict(set)

    def collect(self) -> dict[Profile, set[str]]:
        """Each profile with the files that it was made from."""
        graph = self._graph
        for root in graph.facts(Root):
            self._describe(root)
        for entry in (entry for marketplace in graph.facts(Marketplace) for entry in marketplace.remote):
            self._add_remote(entry)
        components = {each.markdown.body.source.path: each for each in graph.facts(Component)}
        for path, component in components.items():
            profile = self._of(Span(path), component.scope)
            profile.contents[component.kind] += 1
            profile.prompts[path] = component.markdown.body.text
        for agent in graph.agents.values():
            if agent.at.path not in components or components[agent.at.path].kind is ComponentKind.AGENT:
                self._of(agent.at, agent.scope).agents.append(agent)
        for scope, run in self._runs():
            holder = components[run.at.path].name if run.at.path in components and run.kind == SurfaceKind.HOOK else ""
            self._of(run.at, scope).runs.append(run._replace(holder=holder))
        for package in graph.facts(Package):
            if package.kind != "plugin":
                self._of(package.at).packages.append(package)
        for scope, approved in dict.fromkeys(approvals(graph)):
            self._of(approved.at, scope).approved.append(approved)
        for notice in self._notices:
            if notice.kind is NoticeKind.NOT_ANALYSED:
                self._of(notice.at).gaps.append(Unresolved(notice.at, notice.message))
        self._add_findings()
        add_contacts(self._analysis, list(self._files))
        return self._files

    def _of(self, at: Span, scope: Scope | None = None) -> Profile:
        """The profile that a declaration belongs to. Without its scope, its file decides."""
        entries = (each for entry, each in self._remote.get(at.path, ()) if entry.holds(at))
        profile = next(entries, None) or self._profile(scope or self._subjects.scope(at.path))
        self._files[profile].add(at.path)
        return profile

    def _profile(self, scope: Scope | None) -> Profile:
        """The clients of one project folder share a profile. A program or pipeline goes with the folder around it."""
        if scope and scope.kind not in (ScopeKind.PLUGIN, ScopeKind.PROJECT):
            scope = self._subjects.scope(f"{posixpath.dirname(scope.path)}/")
        if scope and scope.kind is ScopeKind.PLUGIN:
            return self._profiles.setdefault(scope, Profile(*scope))
        folder = scope.path if scope else ""
        name = folder or self._analysis.workspace.root.name
        return self._profiles.setdefault((folder,), Profile(ScopeKind.PROJECT, name, folder))

    def _describe(self, root: Root) -> None:
        profile = self._profile(root.scope)
        self._files[profile].update(each.source.path for each in (*root.manifests, *root.settings))
        profile.description = next(filter(None, (each["description"].text for each in root.manifests)), "")
        if profile.kind is ScopeKind.PLUGIN:
            folder = posixpath.join(profile.path, "bin")
            places = map(posixpath.split, self._analysis.workspace.under(folder))
            profile.on_path = [name for parent, name in places if parent == folder]
        names = dict.fromkeys(each["name"].text for each in root.manifests)
        profile.aliases = tuple(name for name in names if name and name != profile.name)

    def _add_remote(self, entry: Node) -> None:
        source, path = entry["source"], entry.source.path
        place = next(filter(None, (source[key].text for key in _SOURCE_KEYS)), "an unknown place")
        pin = next(filter(None, (source[key].text[:_PIN_LENGTH] for key in _PIN_KEYS)), "")
        where = place + f", folder {source['path'].text}" * bool(source["path"].text) + f", at {pin}" * bool(pin)
        profile = Profile(ScopeKind.PLUGIN, entry["name"].text, path, entry["description"].text, where)
        self._remote[path].append((entry.at, profile))
        self._files[profile].add(path)

    def _runs(self) -> Iterator[tuple[Scope, Run]]:
        for node in self._graph.facts(SurfaceNode):
            # A server with an empty address is a placeholder, which connects to nothing.
            if node.target or node.kind is not SurfaceKind.SERVER:
                run = Run(node.kind, node.name, node.matcher, node.target, node.remote, node.at, node.scripts)
                yield node.scope, run
        scripts = defaultdict(list)
        for each in self._graph.facts(ScriptRun):
            scripts[each.owner, each.scope].append(each.path)
        for skill in self._graph.facts(SkillCommand):
            command, own = skill.command, tuple(dict.fromkeys(scripts[skill.owner, skill.scope]))
            yield skill.scope, Run(SKILL_COMMAND, skill.skill, "", command.text.strip(), False, command.head, own)

    def _add_findings(self) -> None:
        """Each profile's are grouped apart, so that a fault which two plugins share shows in both."""
        causes: defaultdict[Profile, list[Cause]] = defaultdict(list)
        for cause in self._analysis.causes:
            finding = cause.finding(self._graph)
            scopes = dict.fromkeys(map(self._subjects.scope_of, finding.subjects)) or [None]
            for profile in dict.fromkeys(self._of(finding.at, scope) for scope in scopes):
                causes[profile].append(cause)
        for profile, own in causes.items():
            profile.findings = sorted(grouped(own, self._graph), key=lambda finding: -finding.level)
