import re
from collections import defaultdict
from collections.abc import Iterator

from agentlint.api import Annotation, Confidence, Finding, Graph, Level, rule
from agentlint.knowledge.servers import words
from agentlint.model.code import Injection, Sink
from agentlint.model.facts import Reason
from agentlint.model.servers import ToolDefinition
from agentlint.model.wording import joined
from agentlint.syntax.source import Span

from .._tables import Table

_TABLE = Table(__file__)
_PROMISES = {
    Sink.QUERY: r"read[- ]only|only (\w+ )?select|select (\w+ )?only|\b(run|execute)s? an? select\b",
    Sink.PATH: r"\b(restricted|limited|confined|sandboxed) to\b"
    r"|\b(within|inside|under) the (\w+ )?(workspace|sandbox|root|vault)\b",
    Sink.URL: r"\b(only|public|allowed|trusted|approved) (\w+ )?(urls?|hosts?|domains?|sites?|web)\b",
}
"""What a description says when the tool promises less than the whole sink."""
_FETCHES = (
    r"fetch|brows|visit|navigat|scrap|crawl|download|request|http|curl|\burls?\b|\bweb|\bpages?\b|\blinks?\b|site"
)
_READS = r"\b(read|readonly|select|retriev\w+)\b"
_CHANGES = {"write", "create", "insert", "update", "delete", "drop", "alter"}
_UPLOADS = r"\b(upload|attach|send|publish)(s|es)?\b"
_SAVES = r"\b(save|out|output|dest|destination|export|download|screenshot|dump|backup)\b"
_MANAGES_FILES = (
    r"\b(write|save|create|edit|append|copy|move|rename) (to |text )?(files?|directory|folder)\b|^(copy|move|rename)$"
    r"|\bfile ?(system|write|writer|saver?|editor|manager|operations?)\b"
)
"""The name of a tool that is there to write any file."""
_GUESS = "A method on the way was found by its name. Annotating the object that it is called on would settle it."
_OPTION_LISTS = {"args", "arguments", "argv", "flags", "options", "opts", "command", "cmd", "subcommand", "params"}


@rule(
    "tool-argument-injection",
    "A tool's argument escapes into a query, a path, a URL's host or a command's options",
    level=Level.ERROR,
    owasp=("ASI02",),
    cwe=(89, 22, 918, 88, 1336, 502),
)
def check(graph: Graph) -> Iterator[Finding]:
    facts = list(graph.facts(Injection))
    described = {each.name: each.description.text for each in graph.facts(ToolDefinition)} if facts else {}
    guarded = {(each.defined.path, each.sink) for each in facts if each.guarded and each.checked}
    ways: defaultdict[tuple[str, ...], dict[Level, list[Injection]]] = defaultdict(dict)
    for each in (each for each in facts if not each.guarded):
        level = _level(each, described.get(each.tool, ""), (each.defined.path, each.sink) in guarded)
        ways[each.defined.path, each.tool, each.sink, each.argument].setdefault(level, []).append(each)
    together: defaultdict[tuple[Level, str, str, Sink, Span], list[list[Injection]]] = defaultdict(list)
    for by_level in ways.values():
        first = by_level[level := max(by_level)][0]
        together[level, first.defined.path, first.tool, first.sink, first.at].append(by_level[level])
    for (level, _, tool, *_), arguments in together.items():
        others = _other_places(arguments) if level > Level.NOTE else ()
        yield _finding(level, [each[0] for each in arguments], described.get(tool, ""), others)


def _other_places(arguments: list[list[Injection]]) -> tuple[Annotation, ...]:
    """A fix at the place that is reported leaves these open."""
    first = arguments[0][0]
    places = {each.placed: each.argument for ways in arguments for each in ways}
    return tuple(
        Annotation(at, f"`{name}` escapes here too" if name else "and here")
        for at, name in places.items()
        if not (at == first.at or at.holds(first.placed) or first.placed.holds(at))
    )


def _level(found: Injection, description: str, others_guard: bool) -> Level:
    """An error when the code shows what the tool is meant to stay within, a warning when only its words do."""
    if found.distant or not found.certain:
        return Level.NOTE
    if found.sink is Sink.OPTIONS:
        return Level.NOTE if _OPTION_LISTS.intersection(words(found.argument)[-1:]) else Level.WARNING
    if found.confined:
        return Level.WARNING if found.guessed else Level.ERROR
    if found.sink is Sink.QUERY and _CHANGES.intersection(words(found.tool)[:1]):
        return Level.NOTE
    if found.checked or re.search(_PROMISES[found.sink], description, re.IGNORECASE):
        return Level.WARNING
    if found.sink is Sink.QUERY:
        return Level.WARNING if re.search(_READS, " ".join(words(found.tool))) else Level.NOTE
    if found.sink is Sink.PATH:
        return Level.WARNING if others_guard or _side_job(found, description) else Level.NOTE
    return Level.WARNING if others_guard or not re.search(_FETCHES, _said(found, description)) else Level.NOTE


def _said(found: Injection, description: str) -> str:
    return " ".join([*words(found.tool), description.strip().partition("\n")[0].lower()])


def _side_job(found: Injection, description: str) -> str:
    """`output` or `upload`, when a whole path only says where the tool's result goes or which file it sends away."""
    name = " ".join(words(found.tool))
    if found.sink is not Sink.PATH or found.confined or re.search(_MANAGES_FILES, name):
        return ""
    if found.writes:
        return "output" if re.search(_SAVES, " ".join([name, *words(found.argument)])) else ""
    return "upload" if re.search(_UPLOADS, _said(found, description)) or found.argument == "attachments" else ""


def _finding(level: Level, group: list[Injection], description: str, others: tuple[Annotation, ...]) -> Finding:
    first = group[0]
    tool = f"Tool `{first.tool}`" if first.is_named else f"`{first.tool}`"
    whole = "its arguments" if first.is_named else "a tool call's arguments"
    arguments = joined([f"`{each.argument}`" for each in group if each.argument] or [whole])
    is_statement = first.sink is Sink.QUERY and not first.confined and level > Level.NOTE
    side_job = _side_job(first, description) if level > Level.NOTE and not first.checked else ""
    reason = Reason(f"injection.{'statement' if is_statement else side_job or first.sink}")
    said = _TABLE.word(reason, tool=tool, arguments=arguments, callee=first.callee)
    message = said.message + " Its check does not rule that out." * (first.checked and not is_statement)
    if not first.certain:
        message = f"{said.message.partition('. ')[0]}, unless a library that it passes through makes it safe."
    elif first.distant:
        message = f"{said.message.partition('. ')[0]}, if the long way there through shared helpers can be taken."
    elif level is Level.NOTE:
        message = f"{tool} {said.extra['job']}. That is its declared job."
    places = sorted({first.at, *(each.at for each in others)})
    is_doubtful = first.distant or not first.certain
    return Finding(
        level=level,
        message=message,
        at=first.at,
        label=said.extra["label"],
        fix=said.extra.get(f"fix.{first.language}", said.fix),
        identity=(first.tool, first.sink, first.argument),
        related=others,
        flow=first.flow,
        cause=f"{level} {first.sink} from {first.flow[-2].at} at {places}" if first.flow[1:] else "",
        confidence=Confidence.LOW if is_doubtful else Confidence.MEDIUM if first.guessed else Confidence.HIGH,
        assumptions=(_GUESS,) * first.guessed,
    )
