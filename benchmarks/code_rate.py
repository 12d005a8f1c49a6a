"""CPU time of the code analysis for each line that it parses, by language, in one process and with no cache.

    python benchmarks/code_rate.py REPOSITORY...

The time runs from the first file that is parsed to the last fact, and leaves out the search for imports.
"""

import os
import sys
import time
from pathlib import Path

from agentlint.check.analysis import build_graph
from agentlint.code import analysis
from agentlint.config.settings import Config
from agentlint.workspace.files import Workspace


def main() -> None:
    analyse = analysis.analyse

    def timed(loader, units, paths):
        start = time.process_time()
        analyse(loader, units, paths)
        seconds = time.process_time() - start
        lines = sum(len(each.lines) for each in units._lowered)
        print(f"{root.name:45} {units.front.language:11} {lines:7,} lines {seconds:6.1f} s {lines / seconds:7,.0f}/s")

    analysis.analyse = timed
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # Workers would do some of the parsing.
    for root in map(Path, sys.argv[1:]):
        build_graph(Workspace(root), Config())


if __name__ == "__main__":
    main()
