"""Commands that run without a tool call, and what they do.

An `owner` is a noun phrase that names who runs the command: "server `docs`", "the `Stop` hook".
"""

from enum import StrEnum
from typing import NamedTuple

from agentlint.model.agents import Scope
from agentlint.syntax.node import Node
from agentlint.syntax.source import Span


class SurfaceKind(StrEnum):
    SERVER = "server"
    HOOK = "hook"
    MONITOR = "monitor"
    HELPER = "helper"


class SurfaceNode(NamedTuple):
    """A server, hook, monitor or helper as a node of the graph."""

    id: str
    """Unique in the repository, and free of line numbers. The linker fills it in."""
    kind: SurfaceKind
    name: str
    scope: Scope
    at: Span
    target: str
    """Its command line or URL, with secrets masked."""
    remote: bool = False
    """`target` is a URL."""
    gates: tuple[str, ...] = ()
    """For a hook that can block a tool call, the alternatives of its matcher; `*` for every tool."""
    given: tuple[str, ...] = ()
    """As `Server.given`."""
    written: str = ""
    """`target` with its secrets: for comparing, and never for showing. The linker fills it in."""
    entry: tuple[Span, ...] = ()
    """The stretches of config that declare it, besides `at`."""
    scripts: tuple[str, ...] = ()
    """The repository's files that it runs."""
    matcher: str = ""
    """As `Hook.matcher`."""


class Launch(NamedTuple):
    """A command that the platform starts without a tool call."""

    kind: SurfaceKind
    name: str
    scope: Scope
    command: Node
    args: tuple[Node, ...] | None = None
    """None when `command` is a line for a shell."""


class ScriptRun(NamedTuple):
    """A file of the repository that a hook, monitor, helper or skill runs without a tool call."""

    owner: str
    scope: Scope
    path: str
    config: str
    """The file that holds the command."""
    part: str = ""
    """The text that is run, when that is not the whole file: a package script, or a line of a recipe."""


class SkillCommand(NamedTuple):
    """A shell command that a skill runs as it loads."""

    skill: str
    owner: str
    scope: Scope
    command: Node
    placeholders: tuple[tuple[int, int], ...] = ()
    """The stretches of the command's text that the skill's arguments replace before the shell starts."""
    approved_by: Span | None = None
    """As `Injection.approved_by`."""
    checked: bool = True
    """The client holds the command against its permission rules before it runs. If not, only a person starts it."""


class Download(NamedTuple):
    """A command that runs what it fetches."""

    at: Span
    owner: str
    fetcher: str
    runner: str
    via: Span | None = None
    request: tuple[str, ...] = ()
    """The command that fetches, and the values of the variables in it."""


class Private(NamedTuple):
    what: str
    """A noun phrase: "credentials", "the environment", "the prompt", "the transcript"."""
    home: str = ""
    """A pattern for the hosts that it is meant for."""
    several: bool = False
    """It holds many settings, of which one alone may be harmless."""


class Upload(NamedTuple):
    """A command that sends something private to another machine."""

    at: Span
    owner: str
    what: str
    """A noun phrase: "credentials", "the transcript"."""
    host: str
    """Empty when it is only known at run time."""
    source: Span
    """Where it is read."""
    via: Span | None = None
    request: tuple[str, ...] = ()
    """As `Download.request`."""


class InjectionKind(StrEnum):
    ARGUMENT = "argument"
    """A skill's argument is pasted into its command."""
    TYPED = "typed"
    """What a person types after a command's name is pasted into its shell command, which nothing checks."""
    SHELL = "shell"
    """A hook's shell script runs its input."""
    PROGRAM = "program"
    """A hook's program in another language runs its input."""


class Injection(NamedTuple):
    """Outside text that a shell reads as code."""

    at: Span
    owner: str
    source: str
    """A noun phrase: "`$ARGUMENTS`", "the event's input"."""
    kind: InjectionKind
    checked: bool = False
    """The resulting command still has to pass the permission rules."""
    approved_by: Span | None = None
    """A pre-approval that lets any injected command run."""
    via: Span | None = None
    escaped: bool = False
    """Its quotes are replaced by hand first, which may or may not be enough."""
    command: str = ""
    """The command that the text is pasted into."""


class Package(NamedTuple):
    """Code that is fetched by name when it is needed."""

    at: Span
    owner: str
    kind: str
    """One of "npm", "python", "image", "git", "go", "bundle" and "plugin"."""
    name: str
    pinned: bool
    may_be_local: bool = False
    """It looks like a package or an image that this project's own maintainers publish."""
