"""What is known about one plugin or project folder, as plain data. Nothing here is masked or escaped yet."""

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

from agentlint.model.agents import Agent, ScopeKind
from agentlint.model.commands import Package, SurfaceKind
from agentlint.model.facts import Unresolved
from agentlint.model.findings import Finding, Level
from agentlint.model.permissions import Power
from agentlint.syntax.source import Span

SKILL_COMMAND = "skill command"


class Run(NamedTuple):
    """Something that starts or connects with no tool call."""

    kind: str
    """A `SurfaceKind`, or `SKILL_COMMAND`."""
    name: str
    """For a hook, its event."""
    matcher: str
    target: str
    """A command line or a URL."""
    remote: bool
    at: Span
    scripts: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    """What its command line and scripts may do."""
    holder: str = ""
    """The agent or skill to whose use a hook is confined."""


class Effect(IntEnum):
    """What a narrow rule lets through, the gravest first."""

    SENDS = auto()
    ANY_FILE = auto()
    OTHER = auto()
    HARMLESS = auto()
    """Its tool neither writes, sends nor runs code."""


class Approved(NamedTuple):
    """A rule that removes a permission prompt."""

    rule: str
    holder: str
    """The skill or command while which it holds; empty for always."""
    power: Power | None
    """None for a narrow rule."""
    at: Span
    effect: Effect = Effect.OTHER


@dataclass(slots=True)
class Contacts:
    """Each name with the first file that has it."""

    hosts: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    credential_files: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Profile:
    kind: ScopeKind
    name: str
    path: str
    description: str = ""
    """Its author's own words."""
    source: str = ""
    """Where a plugin is kept, when its files are not in the marketplace."""
    aliases: tuple[str, ...] = ()
    """Other marketplace entries for the same folder."""
    contents: Counter[str] = field(default_factory=Counter)
    """Agents, skills and commands."""
    runs: list[Run] = field(default_factory=list)
    on_path: list[str] = field(default_factory=list)
    """The programs in a plugin's `bin`, which joins the shell's PATH."""
    packages: list[Package] = field(default_factory=list)
    approved: list[Approved] = field(default_factory=list)
    agents: list[Agent] = field(default_factory=list)
    automatic: Contacts = field(default_factory=Contacts)
    """Named by its config, and by the code that runs by itself."""
    bundled: Contacts = field(default_factory=Contacts)
    """Named only by its other scripts, which a model may be told to run."""
    prompted: Contacts = field(default_factory=Contacts)
    """Named by its prompts."""
    prompts: dict[str, str] = field(default_factory=dict)
    """The text of its agents, skills and commands, by file."""
    bundled_scripts: list[str] = field(default_factory=list)
    bundled_signs: tuple[str, ...] = ()
    findings: list[Finding] = field(default_factory=list)
    gaps: list[Unresolved] = field(default_factory=list)

    @property
    def signs(self) -> list[str]:
        """What the code that runs by itself may do."""
        return list(dict.fromkeys(sign for run in self.runs for sign in run.signs))

    @property
    def code_elsewhere(self) -> list[str]:
        """The servers and packages whose code is not among its files."""
        servers = (run.name for run in self.runs if run.kind == SurfaceKind.SERVER and not run.scripts)
        packages = (each.name for each in self.packages if not each.owner.startswith("server"))
        return list(dict.fromkeys((*servers, *packages)))

    @property
    def gravity(self) -> tuple[int, ...]:
        """Errors count first; then code that runs by itself, with what it may do, broad approvals and warnings."""
        levels = Counter(finding.level for finding in self.findings)
        local = any(not run.remote and run.kind != SKILL_COMMAND for run in self.runs)
        broad = any(each.power for each in self.approved)
        weight = 2 * (local + broad) + len(self.signs) + bool(levels[Level.WARNING])
        return levels[Level.ERROR], weight, len(self.runs), not self.source, len(self.bundled_scripts), len(self.agents)
