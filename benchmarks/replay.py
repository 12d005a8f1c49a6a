"""Replay a repository's history through `agentlint diff`, to judge its growth verdicts.

    python benchmarks/replay.py CLONE... [--commits 100] [--skip 0]

The commits are the latest that are not merges and touch a path matching `CONFIG`. Each is compared with its parent,
with no agentlint settings. The verdict and the `+` lines of each are printed, to be labelled against its patch:

- wider: a `+` line names a new or wider tool, approval, hook, server, source, trigger or secret, or a lost guard;
- code: none does, but one names an edit that changes what code run by a hook or a skill does;
- wrong: neither.

A growth verdict is right when it is "wider" or "code".
"""

import argparse
import re
import subprocess
from collections import Counter
from functools import lru_cache
from pathlib import Path

from agentlint.check.analysis import build_graph
from agentlint.config.settings import Config
from agentlint.engine.packs import load_rules
from agentlint.engine.run import run_rules
from agentlint.review.changes import Effect
from agentlint.review.diff import compare
from agentlint.review.sides import Side
from agentlint.workspace.files import Workspace
from agentlint.workspace.revision import Revision

CONFIG = re.compile(
    r"(^|/)(\.(claude|claude-plugin|codex|cursor|gemini|opencode)/|(agents|commands|skills|hooks)/|\.mcp\.json$"
    r"|opencode\.jsonc?$|(CLAUDE|AGENTS|GEMINI)\.md$|\.github/workflows/.*(claude|gemini|codex))"
)
SHOWN = 4


def commits(clone):
    command = ["git", "log", "--no-merges", "--min-parents=1", "--name-only", "--format=%x00%H %P"]
    log = subprocess.run(command, cwd=clone, check=True, capture_output=True, text=True).stdout
    for entry in log.split("\0")[1:]:
        head, *paths = entry.split("\n")
        if any(map(CONFIG.search, paths)):
            yield head.split()


@lru_cache(2)
def analysed(clone, commit):
    workspace = Workspace(Revision(clone, commit))
    graph = build_graph(workspace, Config())
    return Side(workspace, graph), run_rules(graph, load_rules().values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--skip", type=int, default=0)
    options = parser.parse_args()
    for clone in options.clones:
        verdicts = Counter()
        for commit, parent in list(commits(clone))[options.skip :][: options.commits]:
            (new, new_findings), (old, old_findings) = analysed(clone, commit), analysed(clone, parent)
            changes = compare(old, new, old_findings, new_findings)
            growth = [each for each in changes if each.effect is Effect.GREW]
            verdicts[verdict := "grew" if growth else "listed" if changes else "silent"] += 1
            print(clone.name, commit[:10], verdict, len(growth) or "", flush=True)
            for each in growth[:SHOWN]:
                print("    +", new.graph.mask(old.graph.mask(f"{each.subject}: {each.message}"))[:200])
        print(clone.name, dict(verdicts))


if __name__ == "__main__":
    main()
