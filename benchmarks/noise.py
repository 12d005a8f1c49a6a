"""Draw warnings and errors at random from repositories, add up their labels, and count the risks that they miss.

    python benchmarks/noise.py draw REPOSITORY ... > sample.json
    python benchmarks/noise.py score labelled.json
    python benchmarks/noise.py misses RISKS.json REPOSITORY ...

To label a finding, give it the booleans `true` and `worth_acting_on`. RISKS.json is a list of risks, each with its
`repository` (OWNER/NAME, for a folder OWNER+NAME), `path`, `line` and `end_line`, and more places in `other_places`.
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


def misses(risks: list[Finding], repositories: list[Path]) -> None:
    """A risk is found when a warning or an error is at one of its places, or has one on its path."""
    reported = {each.name: findings_in(each) for each in repositories}
    total = 0
    for risk in risks:
        rules = {
            finding["rule"]
            for finding in reported[risk["repository"].replace("/", "+")]
            for at in (finding["location"], *finding["flow"])
            for place in (risk, *risk["other_places"])
            if at["path"] == place["path"] and place["line"] <= (at["line"] or 0) <= place["end_line"]
        }
        total += bool(rules)
        print(risk["repository"], f"{risk['path']}:{risk['line']}", *sorted(rules) or ["missed"])
    print(f"found {total} of {len(risks)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["draw", "score", "misses"])
    parser.add_argument("paths", nargs="+", type=Path)
    options = parser.parse_args()
    if options.command == "score":
        score([finding for path in options.paths for finding in json.loads(path.read_bytes())])
    elif options.command == "misses":
        misses(json.loads(options.paths[0].read_bytes()), options.paths[1:])
    else:
        repositories = sorted(options.paths, key=lambda path: path.name)
        json.dump(draw([finding for each in repositories for finding in findings_in(each)]), sys.stdout, indent=2)


if __name__ == "__main__":
    main()
