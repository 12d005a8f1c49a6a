"""Count how many of a repository's agents and tools agentlint finds.

python benchmarks/frameworks/recall.py REPOSITORY [FOLDER]

An agent is a line on which a text search finds a constructor. A tool is an entry of an agent's row in the graph.
It is resolved when nothing about it had to be assumed.
"""

import re
import sys
from pathlib import Path

from agentlint.check.analysis import build_graph
from agentlint.config.settings import Config
from agentlint.workspace.files import Workspace

CONSTRUCTOR = re.compile(
    r"^(?!\s*(?:#|class ))(?:.*[^\w`])?(?:Llm|Sandbox|Realtime|Sequential|Parallel|Loop)?Agent(?:\[.*\])?\(",
    re.MULTILINE,
)


def measure(root: Path, folder: str = "") -> None:
    others = [f"/{each.name}" for each in root.iterdir() if folder and each.name != folder]
    repository = Workspace(root, exclude=others)
    graph = build_graph(repository, Config())
    places: dict[str, set[int]] = {}
    for node in [*graph.agents.values(), *graph.steps.values()]:
        places.setdefault(node.at.path, set()).add(node.at.line)
    searched, missed = 0, []
    for path in repository.ending(".py"):
        text = repository.read(path).text
        starts = [text.count("\n", 0, match.end()) + 1 for match in CONSTRUCTOR.finditer(text)]
        searched += len(starts)
        for start, end in zip(starts, [*starts[1:], sys.maxsize], strict=False):
            # An agent is placed at its name, which may be a few lines into the call.
            if not any(start <= line < end for line in places.get(path, ())):
                missed.append(f"{path}:{start}")
    grants = [grant for agent in graph.agents.values() for grant in agent.grants]
    assumed = [grant for grant in grants if grant.assumed]
    print(f"agents: {searched - len(missed)} of {searched}")
    print(f"tools: {len(grants) - len(assumed)} of {len(grants)}")
    for place in missed:
        print("  not found:", place)
    for grant in assumed:
        print(f"  assumed: {grant.at}: {grant.assumed}")


if __name__ == "__main__":
    measure(Path(sys.argv[1]).resolve(), *sys.argv[2:])
