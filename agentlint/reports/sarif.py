"""SARIF 2.1.0, as GitHub code scanning reads it."""

import gzip
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import attrs
import sarif_om as om

from agentlint import __version__
from agentlint.check.outcome import Outcome
from agentlint.engine.run import fingerprint, position
from agentlint.model.findings import Annotation, Finding, Level
from agentlint.model.wording import count
from agentlint.reports import wording
from agentlint.reports.inert import json_text
from agentlint.reports.pages import page
from agentlint.reports.safe import Safe
from agentlint.rule import Rule
from agentlint.syntax.source import Span

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SECURITY_SEVERITY = {Level.ERROR: "8.0", Level.WARNING: "5.0", Level.NOTE: "2.0"}
_LINKS = 5

# GitHub rejects a file over the first two, and drops what is over the others.
MAX_GZIPPED_BYTES = 10_000_000
MAX_RESULTS = 25_000
MAX_RESULTS_KEPT = 5_000
_MAX_RELATED = 99
_MAX_FLOW = 1000
_MAX_TAGS = 10
_MAX_DESCRIPTION = 1024


def render(outcome: Outcome) -> str:
    """Past GitHub's limits the gravest findings are kept, and a notification says how many are not."""
    safe = Safe(outcome)
    gravest = sorted(outcome.findings, key=lambda finding: -finding.level)
    room = min(max(len(gravest), len(outcome.notices)), MAX_RESULTS)
    while True:
        text = json_text(_plain(_log(outcome, sorted(gravest[:room], key=position), room, safe)))
        if len(text) <= MAX_GZIPPED_BYTES or len(gzip.compress(text.encode(), 1)) <= MAX_GZIPPED_BYTES or not room:
            return text
        room //= 2


def _log(outcome: Outcome, findings: list[Finding], room: int, safe: Safe) -> om.SarifLog:
    rules = outcome.analysis.rules
    indexes = {rule.id: index for index, rule in enumerate(rules)}
    notifications = [
        om.Notification(
            descriptor=om.ReportingDescriptorReference(id=notice.kind),
            level="note" if notice.detail else "warning",
            message=om.Message(text=_literal(safe(notice.message))),
            locations=[_location(notice.at, safe)],
        )
        for notice in outcome.notices[:room]
    ]
    remarks = [wording.verdict(outcome)] * outcome.empty
    for total, noun in ((len(outcome.findings), "finding"), (len(outcome.notices), "notice")):
        if total > room:
            remarks.append(f"Left out to fit GitHub's limits: {count(total - room, noun)}. Use --format json.")
    if len(findings) > MAX_RESULTS_KEPT:
        kept = f"GitHub keeps only the top {MAX_RESULTS_KEPT:,} of these {len(findings):,} results, by severity"
        remarks.append(f"{kept}. Use --format json to see them all, or a baseline to have fewer.")
    notifications += [om.Notification(level="warning", message=om.Message(text=remark)) for remark in remarks]
    driver = om.ToolComponent(
        name="agentlint", version=__version__, semantic_version=__version__, rules=[_rule(rule) for rule in rules]
    )
    run = om.Run(
        tool=om.Tool(driver=driver),
        column_kind="unicodeCodePoints",
        invocations=[om.Invocation(execution_successful=True, tool_execution_notifications=notifications)],
        results=[_result(finding, indexes[finding.rule], safe) for finding in findings],
    )
    return om.SarifLog(schema_uri=_SCHEMA, version="2.1.0", runs=[run])


def _rule(rule: Rule) -> om.ReportingDescriptor:
    text = page(rule)
    prose = (block for block in text.split("\n\n") if not block.startswith("#"))
    opening = " ".join(next(prose, rule.summary).split())
    tags = [f"external/cwe/cwe-{each:03}" for each in rule.cwe] + [f"external/owasp/{each}" for each in rule.owasp]
    properties: dict[str, object] = {
        "tags": ["security" if tags else "correctness", *tags][:_MAX_TAGS],
        "problem.severity": "recommendation" if rule.level is Level.NOTE else str(rule.level),
    }
    if tags:
        properties["security-severity"] = _SECURITY_SEVERITY[rule.level]
    return om.ReportingDescriptor(
        id=rule.id,
        name=rule.id.title().replace("-", "")[:255],
        short_description=om.MultiformatMessageString(text=rule.summary[:_MAX_DESCRIPTION]),
        full_description=om.MultiformatMessageString(text=opening[:_MAX_DESCRIPTION]),
        help=om.MultiformatMessageString(text=text, markdown=text),
        default_configuration=om.ReportingConfiguration(level=str(rule.level)),
        properties=properties,
    )


def _result(finding: Finding, rule_index: int, safe: Safe) -> om.Result:
    related = list(enumerate(dict.fromkeys(finding.related), 1))[:_MAX_RELATED]
    lines = [_literal(safe(sentence)) for sentence in wording.sentences(finding)]
    if related:
        # GitHub shows a related location only where the message links to it.
        links = [f"[{_escaped(safe(each.label)) or 'here'}]({number})" for number, each in related[:_LINKS]]
        lines.append(f"See: {'; '.join(links)}")
    steps = [om.ThreadFlowLocation(location=_location(each.at, safe, each.label)) for each in _ends(finding.flow)]
    return om.Result(
        rule_id=finding.rule,
        rule_index=rule_index,
        level=str(finding.level),
        message=om.Message(text="\n".join(lines)),
        locations=[_location(finding.at, safe, finding.label)],
        related_locations=[_location(each.at, safe, each.label, number) for number, each in related] or None,
        code_flows=[om.CodeFlow(thread_flows=[om.ThreadFlow(locations=steps)])] if steps else None,
        partial_fingerprints={"primaryLocationLineHash": fingerprint(finding)},
        properties={"confidence": finding.confidence},
    )


def _ends(flow: Sequence[Annotation]) -> Sequence[Annotation]:
    return flow if len(flow) <= _MAX_FLOW else [*flow[: _MAX_FLOW // 2], *flow[-_MAX_FLOW // 2 :]]


def _location(at: Span, safe: Safe, label: str = "", number: int = -1) -> om.Location:
    region = om.Region(start_line=at.line, start_column=at.column, end_line=at.end_line, end_column=at.end_column)
    return om.Location(
        id=number,
        physical_location=om.PhysicalLocation(
            artifact_location=om.ArtifactLocation(uri=safe.uri(at.path)), region=region
        ),
        message=om.Message(text=_literal(safe(label))) if label else None,
    )


def _literal(text: str) -> str:
    """SARIF reads `[text](target)` as a link and `{0}` as a placeholder. Text with neither is left as it is."""
    return _escaped(text) if "](" in text or re.search(r"\{\d+\}", text) else text


def _escaped(text: str) -> str:
    return re.sub(r"[][\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")


def _plain(value: Any) -> Any:
    """sarif-om's objects as JSON values, less their defaults. A level is always stated: viewers differ on it."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if fields := _fields(value.__class__):
        held = vars(value)
        return {key: _plain(held[name]) for name, key, default in fields if held[name] != default or key == "level"}
    return value


@cache
def _fields(kind: type) -> list[tuple[str, str, object]]:
    fields = attrs.fields(kind) if attrs.has(kind) else ()
    return [(field.name, field.metadata["schema_property_name"], _default(field.default)) for field in fields]


def _default(default: Any) -> object:
    return default.factory() if hasattr(default, "factory") else default
