"""Draw warnings and errors at random from repositories, and add up their labels.

    python benchmarks/noise.py draw REPOSITORY ... > sample.json
    python benchmarks/noise.py score labelled.json

To label a finding, give it the booleans `true` and `worth_acting_on`.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from agentlint.engine.packs import load_rules

AGENTLINT = str(Path(sys.executable).with_name("agentlint"))
CHECK = [AGENTLINT, "check", ".", "--format=json", "--no-config", "--allow-empty", "--fail-on=never"]
SEED = 3
SIZE = 100
MOST = {"rule": 10, "repository": 10}

Finding = dict[str, Any]


def findings_in(repository: Path) -> list[Finding]:
    run = subprocess.run(CHECK, cwd=repository, stdout=subprocess.PIPE, check=False)
    found = [] if run.returncode else json.loads(run.stdout)["findings"]
    print(f"{'failed' if run.returncode else len(found):>6} {repository.name}", file=sys.stderr)
    return [{"repository": repository.name} | finding for finding in found]


def draw(findings: list[Finding]) -> list[Finding]:
    taken: Counter[tuple[str, str]] = Counter()
    shuffled, sample = list(findings), []
    random.Random(SEED).shuffle(shuffled)
    for finding in shuffled:
        if all(taken[key, finding[key]] < most for key, most in MOST.items()):
            taken.update((key, finding[key]) for key in MOST)
            sample.append(finding)
    return sample[:SIZE]


def score(labelled: list[Finding]) -> None:
    """Print a Markdown table of the totals, by rule family and by rule."""
    groups = defaultdict(list)
    for finding in labelled:
        family = load_rules()[finding["rule"]].check.__module__.split(".")[1]
        for key in ((), (family,), (family, finding["rule"])):
            groups[key].append(finding)
    print("| Family | Rule | Drawn | True | Worth acting on |\n|---|---|---|---|---|")
    for key, group in sorted(groups.items()):
        true, worth = (sum(each[label] for each in group) for label in ("true", "worth_acting_on"))
        print("|", " | ".join(map(str, (*(*key, "all", "all")[:2], len(group), true, worth))), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["draw", "score"])
    parser.add_argument("paths", nargs="+", type=Path)
    options = parser.parse_args()
    if options.command == "score":
        score([finding for path in options.paths for finding in json.loads(path.read_bytes())])
    else:
        repositories = sorted(options.paths, key=lambda path: path.name)
        json.dump(draw([finding for each in repositories for finding in findings_in(each)]), sys.stdout, indent=2)


if __name__ == "__main__":
    main()
