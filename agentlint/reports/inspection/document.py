"""Profiles for programs. The shape is public: docs/inspect.md describes it."""

from collections.abc import Sequence

from agentlint.graph.capability import Graph
from agentlint.inspection.profile import Profile
from agentlint.reports.graph.document import agent_entry, location, masked
from agentlint.reports.inert import json_text
from agentlint.reports.inspection.summary import headline
from agentlint.reports.json import finding_entry
from agentlint.reports.safe import Safe

VERSION = 1


def as_json(profiles: Sequence[Profile], graph: Graph, safe: Safe) -> str:
    entries = [
        masked(_profile(each), graph) | {"findings": [finding_entry(finding, safe) for finding in each.findings]}
        for each in profiles
    ]
    return json_text({"version": VERSION, "profiles": entries})


def _profile(profile: Profile) -> dict[str, object]:
    places = {"automatic": profile.automatic, "scripts": profile.bundled, "prompts": profile.prompted}
    return {
        "kind": profile.kind,
        "name": profile.name,
        "path": profile.path,
        "description": profile.description,
        "source": profile.source or None,
        "aliases": list(profile.aliases),
        "summary": headline(profile),
        "contents": dict(profile.contents),
        "runs": [
            {
                "kind": run.kind,
                "name": run.name,
                "matcher": run.matcher,
                "holder": run.holder or None,
                "target": run.target,
                "remote": run.remote,
                "scripts": list(run.scripts),
                "signs": list(run.signs),
                "location": location(run.at),
            }
            for run in profile.runs
        ],
        "packages": [{"kind": each.kind, "name": each.name, "pinned": each.pinned} for each in profile.packages],
        "preapproved": [
            {"rule": each.rule, "holder": each.holder or None, "power": each.power, "location": location(each.at)}
            for each in profile.approved
        ],
        "agents": list(map(agent_entry, profile.agents)),
        **{
            field: [
                {"name": name, "path": path, "in": where}
                for where, contacts in places.items()
                for name, path in getattr(contacts, field).items()
            ]
            for field in ("hosts", "variables", "credential_files")
        },
        "on_path": profile.on_path,
        "other_scripts": profile.bundled_scripts,
        "code_elsewhere": profile.code_elsewhere,
        "not_checked": [{"what": gap.what, "location": location(gap.at)} for gap in profile.gaps],
    }
