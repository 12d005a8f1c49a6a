"""Measure how many publicly fixed defects agentlint finds, and whether it goes quiet once the fix is in.

python benchmarks/recall.py CLONES --language python --split tune

CLONES holds a git clone with history, bare or not, of each repository, at OWNER/NAME or OWNER/NAME.git.

The data. Each row of recall.yaml is a commit on a project's default branch that fixes a flow from a tool's argument or
a model's reply to a sink. They come from commit logs and pull requests, at most three a repository, and were chosen
and labelled (model-labelled, from the diff) before agentlint was run on any. They are a convenience sample: fixes that
say what they fix, in projects that were easy to find. A row records:

    kind       the sink: shell, eval, pandas, query, path, url or options
    functions  the functions that hold the flow, with their first and last lines in the `parent` and once `fixed`
    fix        `removes` when the diff plainly removes the flow; otherwise `unscored`, for clearing only
    advisory   an id that the commit's message gives
    folder     in a large collection of packages, the one that is laid out; otherwise the whole repository is

The split. Within a language, Python first, repositories are ordered by the SHA-256 of their lower-case OWNER/NAME, and
each goes whole to the half with fewer commits so far (`held-out` on a tie). A repository in both languages keeps its
side. Rules are developed on `tune`. Only the first run on `held-out` measures unseen code.

The score. The regular files of the commit's first parent, and then of the commit, are copied to a scratch folder with
git plumbing, so nothing of theirs is run, and `agentlint check` is run there. A finding counts when it is a warning or
an error of tool-argument-injection, unsandboxed-execution or shell-injection, and its location or a step of its flow
starts in a recorded function. A defect is found when the parent has such a finding. It is cleared when it was found,
its fix removes the flow, and the commit has none. A check that fails or runs out of time finds and clears nothing, and
stays in the totals. The finding's kind is not compared with the row's: --verbose prints each, to be read.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

RULES = {"tool-argument-injection", "unsandboxed-execution", "shell-injection"}
LEVELS = {"warning", "error"}
REGULAR_FILES = {b"100644", b"100755"}
GIT_ENVIRONMENT = os.environ | {"GIT_NO_LAZY_FETCH": "1"}

Row = dict[str, Any]
Finding = dict[str, Any]


class SetupError(Exception):
    """A clone, a commit or a recorded file is missing, so there is nothing to measure."""


class Check(NamedTuple):
    findings: list[Finding]
    """The findings that count."""
    failure: str = ""


class Result(NamedTuple):
    row: Row
    parent: Check
    fixed: Check

    @property
    def found(self) -> bool:
        return bool(self.parent.findings)

    @property
    def clearable(self) -> bool:
        return self.found and self.row["fix"] == "removes"

    @property
    def cleared(self) -> bool:
        return self.clearable and not self.fixed.findings and not self.fixed.failure


def git(directory: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    command = ["git", f"--git-dir={directory}", *arguments]
    run = subprocess.run(command, input=stdin, capture_output=True, env=GIT_ENVIRONMENT)
    if run.returncode:
        raise SetupError(f"{directory}: git {' '.join(arguments)}: {run.stderr.decode(errors='replace').strip()}")
    return run.stdout


def git_directory(clones: Path, repository: str) -> Path:
    for candidate in (clones / repository / ".git", clones / repository, clones / f"{repository}.git"):
        if (candidate / "HEAD").is_file():
            return candidate
    raise SetupError(f"no clone of {repository} in {clones}")


def revision(row: Row, state: str) -> str:
    return f"{row['commit']}^" if state == "parent" else row["commit"]


def require_files(clones: Path, row: Row) -> None:
    directory = git_directory(clones, row["repository"])
    for state in ("parent", "fixed"):
        for function in row["functions"]:
            git(directory, "cat-file", "-e", f"{revision(row, state)}:{function['path']}")


def lay_out(directory: Path, commit: str, folder: str, root: Path) -> int:
    """Write a commit's regular files under `root`, and return how many of them the clone lacks."""
    blobs = []
    for entry in filter(None, git(directory, "ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")):
        header, name = entry.split(b"\t", 1)
        mode, _, blob = header.split()
        path = Path(os.fsdecode(name))
        is_inside = not path.is_absolute() and not {"..", ".git"} & set(path.parts)
        if mode in REGULAR_FILES and is_inside and path.is_relative_to(folder):
            blobs.append((root / path, blob))
    contents = git(directory, "cat-file", "--batch", stdin=b"".join(blob + b"\n" for _, blob in blobs))
    offset = absent = 0
    for path, _ in blobs:
        start = contents.index(b"\n", offset) + 1
        size = contents[offset:start].split()[-1]
        if size == b"missing":
            offset, absent = start, absent + 1
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents[start : start + int(size)])
        offset = start + int(size) + 1
    return absent


def counts(finding: Finding, row: Row, state: str) -> bool:
    is_recorded = any(
        place["path"] == function["path"] and function[state][0] <= place["line"] <= function[state][1]
        for place in (finding["location"], *finding["flow"])
        for function in row["functions"]
    )
    return is_recorded and finding["rule"] in RULES and finding["level"] in LEVELS


def check(row: Row, state: str, options: argparse.Namespace) -> Check:
    directory = git_directory(options.clones, row["repository"])
    command = [options.agentlint.absolute(), "check", ".", "--format=json", "--allow-empty", "--fail-on=never"]
    with TemporaryDirectory(prefix="recall-") as scratch:
        root = Path(scratch, Path(row["repository"]).name)
        if absent := lay_out(directory, revision(row, state), row.get("folder", ""), root):
            print(f"{row['repository']} ({state}): the clone lacks {absent} of its files", file=sys.stderr)
        subprocess.run(["git", "init", "--quiet", root], check=True)  # Reported paths count from the git root.
        try:
            run = subprocess.run(command, cwd=root, capture_output=True, timeout=options.timeout)
        except subprocess.TimeoutExpired:
            return Check([], f"no result in {options.timeout:g} s")
    if run.returncode:
        return Check([], f"exit status {run.returncode}: {run.stderr.decode(errors='replace').strip()[-200:]!r}")
    return Check([finding for finding in json.loads(run.stdout)["findings"] if counts(finding, row, state)])


def show(result: Result, verbose: bool) -> None:
    row = result.row
    if result.clearable:
        after = "cleared" if result.cleared else "NOT CLEARED"
    elif result.found and not result.fixed.failure:
        after = "still reported" if result.fixed.findings else "quiet"
    else:
        after = ""
    verdict = f"{'found' if result.found else 'MISSED':6}  {after}"
    print(f"{row['repository']:40} {row['commit'][:8]}  {row['kind']:8} {row['fix']}  {verdict}".rstrip())
    for state, outcome in (("parent", result.parent), ("fixed", result.fixed)):
        if outcome.failure:
            print(f"    {state}: {outcome.failure}")
        for finding in outcome.findings if verbose else ():
            place = finding["location"]
            print(f"    {state}: {place['path']}:{place['line']} {finding['rule']}: {finding['message']}")
    sys.stdout.flush()


def show_totals(results: list[Result]) -> None:
    found = sum(result.found for result in results)
    cleared, clearable = sum(result.cleared for result in results), sum(result.clearable for result in results)
    print(f"\nFound {found} of {len(results)} ({found / len(results):.0%}).")
    print(f"Cleared {cleared} of the {clearable} found whose fix removes the flow.")
    if failed := sum(bool(result.parent.failure or result.fixed.failure) for result in results):
        print(f"A check failed on {failed} of {len(results)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--language", required=True, choices=["python", "typescript"])
    parser.add_argument("--split", required=True, choices=["tune", "held-out"])
    parser.add_argument("--table", type=Path, default=Path(__file__).with_suffix(".yaml"))
    parser.add_argument("-k", default="", metavar="TEXT", help="only rows whose repository or commit has this text")
    parser.add_argument("--agentlint", type=Path, default=Path(sys.executable).with_name("agentlint"))
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one check (default: 600)")
    parser.add_argument("-v", "--verbose", action="store_true", help="print the findings that count")
    options = parser.parse_args()
    try:
        rows = [
            row
            for row in yaml.safe_load(options.table.read_bytes())
            if (row["language"], row["split"]) == (options.language, options.split)
            and options.k.lower() in f"{row['repository']} {row['commit']}".lower()
        ]
        if not rows:
            raise SetupError(f"no row of {options.table} is selected")
        for row in rows:
            require_files(options.clones, row)
        results = []
        for row in rows:
            results.append(Result(row, check(row, "parent", options), check(row, "fixed", options)))
            show(results[-1], options.verbose)
    except (SetupError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    show_totals(results)


if __name__ == "__main__":
    main()
