"""The report for programs."""

from collections import Counter

from agentlint import __version__
from agentlint.check.outcome import Outcome
from agentlint.engine.run import fingerprint
from agentlint.model.findings import Annotation, Finding, Level
from agentlint.reports.inert import json_text
from agentlint.reports.safe import Safe
from agentlint.syntax.source import Span

VERSION = 1


def render(outcome: Outcome) -> str:
    safe, summary = Safe(outcome), outcome.summary
    return json_text(
        {
            "version": VERSION,
            "tool": {"name": "agentlint", "version": __version__},
            "findings": [finding_entry(finding, safe) for finding in outcome.findings],
            "notices": [
                {"kind": notice.kind, "message": safe(notice.message), "location": _location(notice.at, safe)}
                for notice in outcome.notices
            ],
            "summary": {
                "files": summary.files,
                "agents": summary.agents,
                "agents_with_shell_or_all_tools": summary.unconfined,
                "shown": {str(level): sum(each.level is level for each in outcome.findings) for level in Level},
                "hidden": {str(level): summary.hidden[level] for level in Level},
                "by_rule": dict(sorted(Counter(finding.rule for finding in outcome.findings).items())),
                "not_checked": len(outcome.unchecked),
                "suppressed": summary.suppressed,
                "baselined": summary.baselined,
                "config": summary.config and safe.exact(summary.config),
            },
        }
    )


def finding_entry(finding: Finding, safe: Safe) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "level": str(finding.level),
        "confidence": finding.confidence,
        "message": safe(finding.message),
        "location": _annotation(Annotation(finding.at, finding.label), safe),
        "fix": safe(finding.fix),
        "fixable": bool(finding.edits),
        "agents": [safe.exact(agent) for agent in finding.agents],
        "assumptions": [safe(assumption) for assumption in finding.assumptions],
        "related": [_annotation(each, safe) for each in finding.related],
        "flow": [_annotation(each, safe) for each in finding.flow],
        "fingerprint": fingerprint(finding),
    }


def _annotation(annotation: Annotation, safe: Safe) -> dict[str, object]:
    return _location(annotation.at, safe) | {"label": safe(annotation.label)}


def _location(at: Span, safe: Safe) -> dict[str, object]:
    return at._replace(path=safe.exact(at.path))._asdict()
