"""`--fix`: the edits that findings carry, tried in memory before any file is touched."""

import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp
from typing import NamedTuple

from agentlint.check.analysis import Analysis, build_graph
from agentlint.engine.packs import load_rules
from agentlint.engine.run import fingerprint, run_rules
from agentlint.errors import AgentlintError
from agentlint.model.findings import Edit, Finding
from agentlint.review.changes import Effect
from agentlint.review.diff import compare
from agentlint.review.patches import edited, patches
from agentlint.review.sides import Side
from agentlint.syntax.source import ReadError

_MAX_ROUNDS = 10


class Rewrite(NamedTuple):
    path: str
    old: bytes
    new: bytes
    patch: str | None
    """None when it would show a secret."""


class FixPlan(NamedTuple):
    root: Path
    rewrites: list[Rewrite]
    fixed: list[Finding]
    skipped: list[tuple[Finding, str]]
    """Findings whose edits were refused, each with the reason."""

    @property
    def withheld(self) -> list[str]:
        """Files that `apply` changes and `patch` leaves out, because the lines at the change hold a secret."""
        return [rewrite.path for rewrite in self.rewrites if rewrite.patch is None]

    def patch(self) -> bytes:
        return "".join(rewrite.patch or "" for rewrite in self.rewrites).encode()

    def apply(self) -> None:
        """Every file is written beside its original before any is replaced."""
        drafts: dict[Path, Path] = {}
        target = self.root
        try:
            for rewrite in self.rewrites:
                target = self.root / rewrite.path
                if target.resolve() != target or target.read_bytes() != rewrite.old:
                    raise AgentlintError(f"{rewrite.path} changed while it was being checked; nothing was fixed")
                handle, name = mkstemp(dir=target.parent, prefix=".agentlint-")
                drafts[target] = Path(name)
                _fill(handle, drafts[target], rewrite.new, like=target)
            for target, draft in drafts.items():
                draft.replace(target)
        except OSError as error:
            raise AgentlintError(f"cannot write {target}: {error.strerror}") from None
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)


def plan_fixes(analysis: Analysis, findings: Sequence[Finding]) -> FixPlan:
    """Fix `findings`, and whatever those fixes uncover in the same files, so that a second run has nothing to do."""
    trial = _Trial(analysis)
    wanted = {fingerprint(finding) for finding in findings}
    left_alone = {fingerprint(each) for each in (*analysis.findings, *analysis.suppressed)} - wanted
    pending = [finding for finding in findings if finding.edits]
    for _ in range(_MAX_ROUNDS):
        if not pending:
            break
        trial.attempt(_disjoint(pending))
        done = left_alone | {fingerprint(finding) for finding, _ in trial.skipped}
        pending = [
            finding
            for finding in trial.findings
            if finding.edits
            and fingerprint(finding) not in done
            and (fingerprint(finding) in wanted or finding.at.path in trial.contents)
        ]
    trial.skipped += [(finding, "it waits on other fixes; run --fix again") for finding in pending]
    mask = analysis.graph.mask
    rewrites = []
    for path, new in sorted(trial.contents.items()):
        old = analysis.workspace.read_bytes(path)
        rewrites.append(Rewrite(path, old, new, next((p for p in patches(path, old, new) if mask(p) == p), None)))
    return FixPlan(analysis.workspace.root, rewrites, trial.fixed, trial.skipped)


class _Trial:
    """The repository with the fixes accepted so far."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._side = Side(analysis.workspace, analysis.graph)
        self._found = run_rules(analysis.graph, load_rules().values())
        """By every rule, as `diff` runs them."""
        self.contents: dict[str, bytes] = {}
        self.findings = analysis.findings
        self.fixed: list[Finding] = []
        self.skipped: list[tuple[Finding, str]] = []

    def attempt(self, findings: list[Finding]) -> None:
        """Accept the fixes together, or else halve them until the one at fault is alone."""
        reason = self._accept(findings)
        if reason and len(findings) == 1:
            self.skipped.append((findings[0], reason))
        elif reason:
            later = findings[len(findings) // 2 :]
            before = dict(self.contents)
            self.attempt(findings[: len(findings) // 2])
            # Places in a file that has just changed are stale. The next round finds them afresh.
            fresh = [f for f in later if all(self.contents.get(e.at.path) == before.get(e.at.path) for e in f.edits)]
            if fresh:
                self.attempt(fresh)

    def _accept(self, findings: list[Finding]) -> str | None:
        """Why the fixes are refused, if they are."""
        by_file: defaultdict[str, list[Edit]] = defaultdict(list)
        for edit in (edit for finding in findings for edit in finding.edits):
            by_file[edit.at.path].append(edit)
        try:
            changed = {path: edited(self._side.workspace.read_bytes(path), edits) for path, edits in by_file.items()}
        except ReadError as error:
            return error.reason
        workspace = self._analysis.workspace.changed(self.contents | changed)
        side = Side(workspace, build_graph(workspace, self._analysis.graph.config))
        found = run_rules(side.graph, load_rules().values())
        for change in compare(self._side, side, self._found, found):
            # The diff cannot tell what a change to a hook's code or to an unknown key does, and calls it growth.
            is_guard_repair = change.at.path in by_file and all(edit.only_refuses for edit in by_file[change.at.path])
            if change.effect is Effect.GREW and not is_guard_repair:
                return f"it could widen privilege: `{change.subject}` {change.message}"
        remaining = run_rules(side.graph, self._analysis.rules)
        if {_occurrence(each) for each in findings} & {_occurrence(each) for each in remaining}:
            return "the edit does not remove the finding"
        self._side, self._found, self.findings = side, found, remaining
        self.contents |= changed
        self.fixed += findings
        return None


def _occurrence(finding: Finding) -> tuple[object, ...]:
    return fingerprint(finding), finding.at.line


def _disjoint(findings: list[Finding]) -> list[Finding]:
    """Of two fixes that touch the same text, the second waits for the next round."""
    taken: defaultdict[str, list[Edit]] = defaultdict(list)
    chosen = []
    for finding in findings:
        others = ((edit, other) for edit in finding.edits for other in taken[edit.at.path] if other != edit)
        if not any(one.at[1:3] <= other.at[3:] and other.at[1:3] <= one.at[3:] for one, other in others):
            chosen.append(finding)
            for edit in finding.edits:
                taken[edit.at.path].append(edit)
    return chosen


def _fill(handle: int, draft: Path, data: bytes, *, like: Path) -> None:
    with os.fdopen(handle, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(handle)
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(draft, like.stat().st_uid, like.stat().st_gid)
    shutil.copymode(like, draft)
