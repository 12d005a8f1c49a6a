"""A profile in plain words, for the text and Markdown reports. Names are in backticks, and not yet masked."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agentlint.inspection.mentions import is_secret
from agentlint.inspection.profile import SKILL_COMMAND, Contacts, Effect, Profile, Run
from agentlint.knowledge import load
from agentlint.model.agents import Agent
from agentlint.model.commands import SurfaceKind
from agentlint.model.findings import Level
from agentlint.model.grants import Capability
from agentlint.model.wording import count, joined, listing
from agentlint.reports.inspection.summary import NETWORK_SIGN, REACHES

_ABILITIES = {
    Capability.EXEC: "run any command",
    Capability.EGRESS: "send data out",
    Capability.WRITE: "change files or systems",
    Capability.READ: "read private data",
    Capability.INGEST: "read what outsiders write",
}
_LONGEST_COMMAND = 300
_STARTS = {
    SurfaceKind.SERVER: "with each session, as server `{}`",
    SurfaceKind.MONITOR: "in the background, as monitor `{}`",
    SurfaceKind.HELPER: "when the client needs it, as helper `{}`",
}


class Item(NamedTuple):
    text: str
    commands: tuple[str, ...] = ()
    """Shown as code, a line each."""
    level: Level | None = None


class Section(NamedTuple):
    title: str
    items: list[Item]


class Wording:
    """Long lists are cut short, with a count of the rest, unless `verbose`."""

    def __init__(self, profile: Profile, *, verbose: bool) -> None:
        self._profile, self._verbose = profile, verbose

    def sections(self) -> list[Section]:
        """The first two are there even when empty, since their absence is what a reader looks for."""
        sections = [
            Section("Runs by itself", list(self._runs()) or [Item("Nothing.")]),
            Section("Pre-approved", list(self._approved()) or [Item("Nothing.")]),
            Section("Agents", self._few(self._agents(), 5)),
            Section("Other scripts", list(self._scripts())),
            Section("Hosts", list(self._hosts())),
            Section("Reads", list(self._reads())),
            Section("Findings", list(self._findings())),
            Section("Not checked", list(self._gaps())),
        ]
        if self._profile.source:
            sections = [each for each in sections if each.items != [Item("Nothing.")]]
        return [each for each in sections if each.items]

    def _names(self, names: Iterable[str], most: int) -> str:
        names = list(dict.fromkeys(names))
        return listing(names, len(names) if self._verbose or len(names) == most + 1 else most)

    def _few(self, items: Iterable[Item], most: int) -> list[Item]:
        items = list(items)
        if self._verbose or len(items) <= most + 1:
            return items
        return [*items[:most], Item(f"{len(items) - most} more (-v lists all).")]

    def _short(self, path: str) -> str:
        return path.removeprefix(f"{self._profile.path}/")

    def _runs(self) -> Iterator[Item]:
        """No hook or server is ever left out. Only the commands of skills are cut short."""
        runs = self._profile.runs
        moments = defaultdict(list)
        for run in runs:
            if run.kind != SKILL_COMMAND and not (run.remote and run.kind == SurfaceKind.SERVER):
                moments[_when(run)].append(self._action(run))
        alike = defaultdict(list)
        for when, targets in moments.items():
            alike[tuple(dict.fromkeys(targets))].append(when)
        yield from (Item(f"{_opening(', '.join(whens))}:", commands) for commands, whens in alike.items())
        if inline := sorted((run for run in runs if run.kind == SKILL_COMMAND), key=lambda run: -len(run.signs)):
            commands = tuple(dict.fromkeys(map(self._action, inline)))
            shown = commands if self._verbose else commands[:4]
            some = f", {len(commands)} commands (-v lists all)" * (shown != commands)
            yield Item(f"On the use of {self._names((run.name for run in inline), 3)}{some}:", shown)
        scripts = [self._short(path) for run in runs for path in run.scripts]
        if scripts or self._profile.signs:
            code = f"That code ({self._names(scripts, 2)})" if scripts else "That code"
            signs = self._profile.signs
            may = f"may {joined(signs)}" * bool(signs)
            offline = "shows no sign of using the network" * (NETWORK_SIGN not in signs)
            yield Item(f"{code} {', and '.join(filter(None, (may, offline)))}.")
        if servers := [run.name for run in runs if run.remote and run.kind == SurfaceKind.SERVER]:
            yield Item(f"Each session connects to the remote {_noun('server', servers)} {self._names(servers, 20)}.")
        if programs := self._profile.on_path:
            yield Item(f"Adds {self._names(programs, 8)} to the shell's PATH.")
        for pinned in (False, True):
            if names := [each.name for each in self._profile.packages if each.pinned is pinned]:
                version = "at a fixed version" if pinned else "at whatever version is newest"
                yield Item(f"Downloads and runs {self._names(names, 8)}, {version}.")

    def _action(self, run: Run) -> str:
        if run.remote:
            return f"posts the event to {run.target}"
        if run.kind == SurfaceKind.HOOK and re.fullmatch(r"a prompt|mcp__[\w-]+", run.target):
            return "asks a model" if run.target == "a prompt" else f"calls {run.target}"
        if self._verbose or len(run.target) <= _LONGEST_COMMAND:
            return f"$ {run.target}"
        words = set(re.findall(r"[\w.-]+", run.target))
        named = joined(name for name in map(posixpath.basename, run.scripts) if name in words)
        return f"{len(run.target):,} characters of code (-v shows them)" + f", which name {named}" * bool(named)

    def _approved(self) -> Iterator[Item]:
        groups = defaultdict(list)
        for each in self._profile.approved:
            if self._verbose or each.effect is not Effect.HARMLESS:
                groups[list(REACHES).index(each.power or each.effect), bool(each.holder)].append(each)
        for _, rules in sorted(groups.items()):
            power, effect = rules[0].power, rules[0].effect
            when = f"during {self._names((each.holder for each in rules), 3)}" if rules[0].holder else "always"
            names = self._names((each.rule for each in rules), 4 if power else 8)
            yield Item(
                f"{_opening(REACHES[power or effect])}, {when}: {names}.", level=Level.WARNING if power else None
            )

    def _agents(self) -> Iterator[Item]:
        alike = defaultdict(list)
        for agent in self._profile.agents:
            alike[_abilities(agent)].append(agent.name)
        for (unasked, asked), names in sorted(alike.items(), key=lambda each: _danger(*each[0]), reverse=True):
            gates = ((unasked, "unasked"), (asked, "if you approve"))
            can = "; ".join(f"{joined(_ABILITIES[each] for each in held)} {gate}" for held, gate in gates if held)
            yield Item(f"{self._names(names, 3)} can {can or 'only talk'}.")

    def _scripts(self) -> Iterator[Item]:
        if paths := self._profile.bundled_scripts:
            signs = joined(self._profile.bundled_signs)
            names = self._names(map(self._short, paths), 2)
            yield Item(f"{names}, which a model may be told to run." + f" That code may {signs}." * bool(signs))

    def _hosts(self) -> Iterator[Item]:
        automatic, bundled = self._profile.automatic.hosts, self._profile.bundled.hosts
        if automatic:
            yield Item(f"In what runs by itself: {self._names(automatic, 20)}.")
        if bundled:
            yield Item(f"In other scripts: {self._names(bundled, 8)}.")
        if prompted := self._profile.prompted.hosts:
            yield Item(f"In its prompts' download commands: {self._names(prompted, 8)}.")

    def _reads(self) -> Iterator[Item]:
        for where, contacts in (
            ("what runs by itself", self._profile.automatic),
            ("other scripts", self._profile.bundled),
            ("its prompts", self._profile.prompted),
        ):
            if named := "; ".join(self._read_by(contacts)):
                yield Item(f"In {where}: {named}.")

    def _read_by(self, contacts: Contacts) -> Iterator[str]:
        secrets = [name for name in contacts.variables if is_secret(name)]
        others = [name for name in contacts.variables if not is_secret(name)]
        if files := contacts.credential_files:
            yield f"credential {_noun('store', files)} {self._names(files, 8)}"
        if secrets:
            yield f"{_noun('secret', secrets)} {self._names(secrets, 8)}"
        if others:
            yield f"{_noun('variable', others)} {self._names(others, 3)}"

    def _findings(self) -> Iterator[Item]:
        by_rule = defaultdict(list)
        for finding in self._profile.findings:
            if self._verbose or finding.level > Level.NOTE:
                by_rule[finding.level, finding.rule].append(finding)
        for (level, rule), findings in by_rule.items():
            shown = findings if self._verbose or level is Level.ERROR else findings[:2]
            for each in shown:
                more = f" {len(findings) - len(shown)} more of these." * (each is shown[-1] and shown != findings)
                message = each.message if self._verbose else re.split(r"(?<=\.) (?=[A-Z`])", each.message)[0]
                place = f"{self._short(each.at.path)}:{each.at.line}"
                yield Item(f"{level!s} {rule}: {message} (`{place}`){more}", level=level)
        if notes := sum(finding.level is Level.NOTE for finding in self._profile.findings) * (not self._verbose):
            yield Item(f"{count(notes, 'note')} (-v lists {'it' if notes == 1 else 'them'}).")

    def _gaps(self) -> Iterator[Item]:
        profile = self._profile
        if profile.source:
            yield Item(f"Its files, which are kept at `{profile.source}`. Clone that, and inspect it.")
        gaps = (Item(f"`{self._short(gap.at.path)}:{gap.at.line}`: {gap.what}.") for gap in profile.gaps)
        yield from self._few(gaps, 3)
        if elsewhere := profile.code_elsewhere:
            yield Item(f"The code of {self._names(elsewhere, 3)}, which is not in this {profile.kind}.")


def _noun(noun: str, things: Iterable[str]) -> str:
    return noun + "s" * (len(set(things)) != 1)


def _opening(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def _when(run: Run) -> str:
    if run.kind != SurfaceKind.HOOK:
        return _STARTS[SurfaceKind(run.kind)].format(run.name)
    events = load("inspection")["events"]
    words = next((words for words, names in events.items() if run.name.lower() in map(str.lower, names)), None)
    tools = "each tool call" if run.matcher in ("", "*", ".*") else f"`{run.matcher}`"
    when = str(words).format(tools=tools) if words else f"on the event `{run.name}`"
    return when + f" during `{run.holder}`" * bool(run.holder)


def _abilities(agent: Agent) -> tuple[tuple[Capability, ...], tuple[Capability, ...]]:
    """What it can do unasked, and what else with approval. Running commands stands for all that follows from it."""
    unasked = {each for grant in agent.grants if grant.unattended for each in grant.capabilities}
    asked = {each for grant in agent.grants for each in grant.capabilities} - unasked
    first, second = (
        (Capability.EXEC,) if Capability.EXEC in held else tuple(each for each in _ABILITIES if each in held)
        for held in (unasked, asked)
    )
    return first, second


def _danger(unasked: tuple[Capability, ...], asked: tuple[Capability, ...]) -> list[bool]:
    harmful = list(_ABILITIES)[:3]
    return [each in held for held in (unasked, asked) for each in harmful]
