"""Running rules over the graph."""

import traceback
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256

from agentlint.errors import AgentlintError
from agentlint.graph.capability import Graph
from agentlint.model.files import LoadStatus
from agentlint.model.findings import Finding, Level
from agentlint.rule import Rule
from agentlint.syntax.source import Span

_LONGEST_CAUSE = 300


def run_rules(graph: Graph, rules: Iterable[Rule]) -> list[Finding]:
    """Findings of every level, not yet grouped: in order, without duplicates, each with an identity of its own."""
    stable = cache(graph.mask.stable)
    findings = [_masked(_by_status(_capped(each), graph), stable) for rule in rules for each in _run(rule, graph)]
    distinct = sorted(_distinct(findings), key=position)
    return _numbered([each._replace(subjects=each.subjects or graph.subjects.of(each)) for each in distinct])


def position(finding: Finding) -> tuple[object, ...]:
    """The order of every report."""
    return finding.at, finding.rule, finding.identity, finding.message


def fingerprint(finding: Finding) -> str:
    """Survives moved lines and reformatting."""
    name = "\0".join((finding.rule, finding.at.path, *finding.identity))
    return sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _run(rule: Rule, graph: Graph) -> list[Finding]:
    try:
        levels = graph.config.severity
        return [each._replace(rule=rule.id, level=levels.get(rule.id, each.level)) for each in rule.check(graph)]
    except (Exception, SystemExit) as error:
        cause = graph.mask(repr(error))[:_LONGEST_CAUSE]
        raise AgentlintError(
            f"internal failure: the rule {rule.id} crashed{_whereabouts(error)}: {cause}. "
            f"Run with --ignore {rule.id} to check the rest."
        ) from error


def _capped(finding: Finding) -> Finding:
    """A finding that rests on a guess is never an error."""
    return finding._replace(level=min(finding.level, Level.WARNING)) if finding.assumptions else finding


def _by_status(finding: Finding, graph: Graph) -> Finding:
    """In a file that nothing loads, a finding is a note that says why."""
    file = graph.sources.get(finding.at.path)
    if not file or file.status is not LoadStatus.UNREFERENCED or finding.level is Level.NOTE or finding.even_unloaded:
        return finding
    return finding._replace(level=Level.NOTE, message=f"{finding.message} This is only a note, since {file.why}.")


def _masked(finding: Finding, mask: Callable[[str], str]) -> Finding:
    """A fingerprint is published, so a secret that went into it could be guessed."""
    identity = tuple(map(mask, finding.identity))
    if identity == finding.identity:
        return finding
    secrets = tuple(each for each, masked in zip(finding.identity, identity, strict=True) if each != masked)
    former = finding.former_identity or finding.identity
    return finding._replace(identity=identity, former_identity=former, reviewed=finding.reviewed or secrets)


def _whereabouts(error: BaseException) -> str:
    """The file that the innermost frames were looking at, going by their variables."""
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        for value in frame.f_locals.values():
            if isinstance(at := getattr(value, "at", value), Span):
                return f", probably on {at.path}"
    return ""


def _distinct(findings: list[Finding]) -> list[Finding]:
    """A file reached through a link or from two scopes is judged twice. The gravest verdict stands for both."""
    kept: list[Finding] = []
    index: dict[object, int] = {}
    for finding in sorted(findings, key=lambda each: (-each.level, position(each))):
        keys = [(finding.rule, finding.at, finding.setting, name) for name in (finding.identity, finding.message)]
        first = next((index[key] for key in keys if key in index), None)
        if first is None:
            index.update(dict.fromkeys(keys, len(kept)))
            kept.append(finding)
        else:
            kept[first] = kept[first]._replace(agents=tuple(dict.fromkeys(kept[first].agents + finding.agents)))
    return kept


def _numbered(findings: list[Finding]) -> list[Finding]:
    """A second finding with the first one's identity must not pass for it in a baseline."""
    seen: Counter[object] = Counter()

    def numbered(finding: Finding, identity: tuple[str, ...], era: str = "") -> tuple[str, ...]:
        seen[key := (era, finding.rule, finding.at.path, identity)] += 1
        return (*identity, f"#{seen[key]}") if seen[key] > 1 else identity

    def former(finding: Finding) -> tuple[str, ...]:
        identity = finding.former_identity
        return identity if finding.shares_former or not identity else numbered(finding, identity, "former")

    return [
        each._replace(
            identity=numbered(each, each.identity),
            former_identity=former(each),
        )
        for each in findings
    ]
