"""Time whole `agentlint check` processes: on given repositories beside another linter, or else on generated ones.

python benchmarks/check.py [--agnix PROGRAM | --bandit PROGRAM] [--runs N] [--floor] [REPOSITORY ...]

A cold run starts with an empty cache, and fills it. A warm run follows it, with no file changed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

Files = Iterator[tuple[str, str]]
AGENTLINT = [str(Path(sys.executable).with_name("agentlint")), "check", "."]
FLOOR = [sys.executable, "-P", str(Path(__file__).with_name("floor.py")), "check", "."]
SIZES = (1_000, 10_000)
TOOLS = ("Read, Grep", "Read, Edit, Bash", "Read, Write, WebFetch", "WebFetch")


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    """With those of its workers."""
    megabytes: float


def subagent(index: int, tools: str) -> tuple[str, str]:
    return (
        f".claude/agents/a{index}.md",
        f"---\nname: a{index}\ndescription: Agent {index}.\ntools: {tools}\n---\nGo.\n",
    )


def separate(size: int) -> Files:
    """No edges."""
    return (subagent(index, TOOLS[index % 4]) for index in range(size))


def dense(size: int) -> Files:
    """Every agent can call every other, and names ten of them."""
    for index in range(size):
        named = ", ".join(f"a{(index * 7 + step) % size}" for step in range(1, 11))
        yield subagent(index, f"{TOOLS[index % 4]}, Agent({named})")


def pipelines(size: int) -> Files:
    """Orchestrators with nine leaves each, every pipeline with a leak."""
    for index in range(size):
        folder, place = divmod(index, 10)
        tool = ("read", "web_fetch", "write")[place] if place < 3 else "grep"
        roster = ", ".join(f"{{manifest: a{leaf}.yaml}}" for leaf in range(1, 10) if not place)
        toolset = f"{{type: agent_toolset_20260401, default_config: {{enabled: false}}, configs: [{{name: {tool}}}]}}"
        text = f"name: a{index}\nmodel: claude-opus-4-7\ntools: [{toolset}]\ncallable_agents: [{roster}]\n"
        yield f"p{folder}/a{place}.yaml", text


def run_once(command: list[str], folder: Path, home: str) -> Run:
    start = time.perf_counter()
    quiet, places = subprocess.DEVNULL, {"HOME": home, "XDG_CACHE_HOME": f"{home}/.cache"}
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet, env=os.environ | places)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command[0]} exited with {process.returncode} in {folder}")
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(jobs: list[tuple[list[str], Path]], runs: int) -> list[Run]:
    """The median of each job, taken in turns. Each round has a home folder of its own, and so an empty cache."""
    rounds = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as home:
            rounds.append([run_once(command, folder, home) for command, folder in jobs])
    return [Run(*map(statistics.median, zip(*samples, strict=True))) for samples in zip(*rounds, strict=True)]


def generated(shape: Callable[[int], Files], runs: int) -> list[Run]:
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            for name, text in shape(size):
                path = Path(scratch, str(size), name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, "utf-8")
        return measure([([*AGENTLINT, "--no-cache"], Path(scratch, str(size))) for size in SIZES], runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="*", type=Path)
    parser.add_argument("--agnix", metavar="PROGRAM", help="time this agnix on the given repositories too")
    parser.add_argument("--bandit", metavar="PROGRAM", help="or this Bandit")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--floor", action="store_true", help="time floor.py in the place of agentlint")
    options = parser.parse_args()
    own = FLOOR if options.floor else AGENTLINT
    peers = [[options.agnix, "."]] if options.agnix else [[options.bandit, "-q", "-r", "."]] if options.bandit else []
    for folder in options.repositories:
        cold, warm, *peer = measure([(command, folder) for command in (own, own, *peers)], options.runs)
        print(f"{folder.name}: {cold.megabytes:.0f} MB")
        for clock, name in enumerate(("wall", "CPU")):
            ratios = (f"ratios {cold[clock] / each[clock]:.1f} and {warm[clock] / each[clock]:.2f}" for each in peer)
            beside = "".join(f"; peer {each[clock]:.2f} s; {text}" for each, text in zip(peer, ratios, strict=True))
            print(f"  {name}: cold {cold[clock]:.2f} s, warm {warm[clock]:.2f} s{beside}", flush=True)
    for shape in () if options.repositories else (separate, dense, pipelines):
        small, large = generated(shape, options.runs)
        print(
            f"{shape.__name__}: {SIZES[0]:,} agents {small.seconds:.2f} s; {SIZES[1]:,} agents {large.seconds:.2f} s, "
            f"{large.megabytes:.0f} MB; ratio {large.seconds / small.seconds:.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
