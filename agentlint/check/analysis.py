"""One repository, from its files to the findings that stand."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from agentlint.config.settings import Config, Suppression
from agentlint.engine.causes import Cause, causes, grouped
from agentlint.engine.packs import select_rules
from agentlint.engine.run import run_rules
from agentlint.engine.suppressions import Suppressor
from agentlint.graph.capability import Graph
from agentlint.link.linker import link
from agentlint.model.findings import Finding
from agentlint.rule import Rule
from agentlint.workspace.files import Workspace
from agentlint.workspace.targets import Targets

Progress = Callable[[str], None]


class Analysis(NamedTuple):
    workspace: Workspace
    graph: Graph
    rules: Sequence[Rule]
    causes: list[Cause]
    findings: list[Finding]
    """Of every level and anywhere in the graph: grouped, in order, less the suppressed."""
    suppressed: list[Finding]
    suppressions: list[Suppression]
    used: set[Suppression]


def analyse(
    targets: Targets, config: Config, rules: Sequence[Rule] | None = None, progress: Progress = lambda _: None
) -> Analysis:
    return analyse_workspace(targets.open(config.exclude), config, rules, progress)


def analyse_workspace(
    workspace: Workspace, config: Config, rules: Sequence[Rule] | None = None, progress: Progress = lambda _: None
) -> Analysis:
    """`rules` defaults to all that the config does not ignore."""
    rules = select_rules(config) if rules is None else rules
    progress(f"reading agent config and code among {len(workspace.files):,} files")
    graph = build_graph(workspace, config)
    written = [*config.suppress, *(graph.facts(Suppression) if config.comments else ())]
    suppressor = Suppressor(written)
    found = causes(run_rules(graph, _announced(rules, progress)))
    standing = [rest for cause in found if (rest := suppressor.remainder(cause))]
    findings = grouped(standing, graph)
    return Analysis(workspace, graph, rules, standing, findings, suppressor.suppressed, written, suppressor.used)


def build_graph(workspace: Workspace, config: Config) -> Graph:
    return Graph(link(workspace, config), config)


def _announced(rules: Sequence[Rule], progress: Progress) -> Iterator[Rule]:
    for rule in rules:
        progress(f"checking {rule.id}")
        yield rule
