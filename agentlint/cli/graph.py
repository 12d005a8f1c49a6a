"""`agentlint graph`."""

from pathlib import Path

import click

from agentlint.check.analysis import analyse_workspace
from agentlint.cli._options import (
    NOTHING_RECOGNISED,
    cache_option,
    format_option,
    output_option,
    path_argument,
    user_option,
)
from agentlint.cli._output import columns, emit, progress, say
from agentlint.config.files import load_config
from agentlint.reports.graph.document import describe
from agentlint.reports.graph.mermaid import as_mermaid
from agentlint.reports.graph.table import as_table
from agentlint.reports.inert import json_text
from agentlint.workspace.machine import Machine, machine_targets
from agentlint.workspace.targets import Targets


@click.command()
@path_argument
@format_option("table", "json", "mermaid", "html", help="html is one interactive page that needs no network.")
@output_option
@user_option
@cache_option
def command(path: Path, form: str, output: Path | None, user: bool) -> None:
    """Show what each agent can do, and how agents are connected."""
    targets = machine_targets([path]) if user else Targets.find([path])
    config = load_config(targets.root, targets.paths)
    with progress() as step:
        workspace = Machine(targets, config.exclude) if user else targets.open(config.exclude)
        analysis = analyse_workspace(workspace, config, None if form == "html" else (), step)

    def covers(path: str) -> bool:
        return targets.covers(path) or workspace.is_outside(path)

    document = describe(analysis.graph, covers)
    if form == "html":
        from agentlint.reports.graph.html import as_html

        shown = {node["id"] for node in (*document["agents"], *document["nodes"])}
        findings = [each for each in analysis.findings if covers(each.at.path) or shown & set(each.subjects)]
        emit(as_html(document, analysis.graph, findings, path.resolve().name).encode(), output)
    elif form == "mermaid":
        emit(as_mermaid(document).encode(), output)
    else:
        emit(json_text(document) if form == "json" else as_table(document, columns(output)), output)
    if not any(map(covers, analysis.graph.files)):
        say("No agent config or agent code was recognised.")
        raise SystemExit(NOTHING_RECOGNISED)
