"""Build the sample agents with the real frameworks, and compare them with agentlint's graph.

python benchmarks/frameworks/compare.py openai langchain adk pydantic_ai mcp crewai
"""

import importlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import built

from agentlint.check.analysis import build_graph
from agentlint.config.settings import Config
from agentlint.graph.capability import Graph
from agentlint.model.servers import ToolDefinition
from agentlint.workspace.files import Workspace

SAMPLES = Path(__file__).resolve().parents[2] / "testdata/samples/frameworks"
OFFLINE = {
    "ANTHROPIC_API_KEY": "unused",
    "OPENAI_API_KEY": "unused",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "true",
    "OPENAI_AGENTS_DISABLE_TRACING": "true",
    "OTEL_SDK_DISABLED": "true",
}


def extracted(graph: Graph, path: str) -> Iterator[built.Fact]:
    for agent in graph.agents.values():
        if agent.at.path == path:
            yield agent.name, "is", "agent"
            yield from (built.holds(agent.name, grant.tool, not grant.unattended) for grant in agent.grants)
    for edge in graph.edges:
        if edge.source.startswith(f"{path}::"):
            yield graph.name(edge.source), edge.kind.value, graph.name(edge.target)
    for tool in graph.facts(ToolDefinition):
        if tool.server and tool.at.path == path:
            yield tool.server, "offers", tool.name


def main(frameworks: list[str]) -> int:
    os.environ.update(OFFLINE)
    sys.path.insert(0, str(SAMPLES))
    graph = build_graph(Workspace(SAMPLES), Config())
    disagreements = 0
    for framework in frameworks:
        real = set(getattr(built, framework)(importlib.import_module(f"with_{framework}")))
        ours = set(extracted(graph, f"with_{framework}.py"))
        print(f"{framework}: {len(real & ours)} of {len(real | ours)} facts agree")
        for fact in sorted(real ^ ours):
            print("  only in", "the framework:" if fact in real else "agentlint:", *fact)
        disagreements += len(real ^ ours)
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
