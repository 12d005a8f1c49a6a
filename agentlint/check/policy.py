"""What a check shows and fails on: the config, with the caller's flags on top. Every entry point judges by it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agentlint.check.analysis import Progress, analyse_workspace
from agentlint.check.outcome import Outcome, View
from agentlint.config.files import Read, load_config, load_named_config
from agentlint.config.parsing import typed_patterns
from agentlint.config.settings import NO_CONFIG, Config
from agentlint.engine.baseline import Baseline
from agentlint.engine.packs import select_rules
from agentlint.errors import AgentlintError
from agentlint.rule import Rule
from agentlint.workspace.files import Workspace
from agentlint.workspace.targets import Targets


class Flags(NamedTuple):
    """What the caller asked for. None leaves a setting to the config."""

    config: Path | None = None
    no_config: bool = False
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    exclude: Sequence[str] = ()
    fail_on: str | None = None
    min_severity: str | None = None
    strict: bool | None = None
    baseline: Path | None = None
    no_baseline: bool = False


class Policy(NamedTuple):
    targets: Targets
    config: Config
    rules: list[Rule]
    baseline: Baseline

    @classmethod
    def load(cls, targets: Targets, flags: Flags, read: Read | None = None) -> "Policy":
        """`read` stands in for the disk when the repository's config is read."""
        if flags.config:
            config = load_named_config(flags.config, targets.root, targets.paths)._replace(comments=not flags.no_config)
        else:
            config = NO_CONFIG if flags.no_config else load_config(targets.root, targets.paths, read)
        if flags.no_baseline or flags.baseline:
            config = config._replace(baseline=flags.baseline)
        elif config.baseline and not os.path.isfile(config.baseline):  # noqa: PTH113 - Path.is_file may raise
            raise AgentlintError(f"{config.path}: the baseline {config.baseline} is not a file; see --write-baseline")
        given: dict[str, Any] = {"fail_on": flags.fail_on, "min_severity": flags.min_severity, "strict": flags.strict}
        config = config._replace(
            exclude=config.exclude + typed_patterns(flags.exclude, targets.root),
            **{name: value for name, value in given.items() if value is not None},
        )
        rules = select_rules(config, flags.select, flags.ignore)
        return cls(targets, config, rules, Baseline.read(config.baseline) if config.baseline else Baseline())

    def view(self, workspace: Workspace | None = None, progress: Progress = lambda _: None) -> View:
        """Analyse `workspace`, by default the files on disk."""
        workspace = workspace or self.targets.open(self.config.exclude)
        return View(analyse_workspace(workspace, self.config, self.rules, progress), self.targets)

    def outcome(self, view: View) -> Outcome:
        return view.outcome(self.config.least, self.baseline)

    def fails_on_findings(self, outcome: Outcome) -> bool:
        return self.config.failing is not None and outcome.reaches(self.config.failing)

    def fails_on_gaps(self, outcome: Outcome) -> bool:
        """Whether the policy is strict, and something was not checked."""
        return self.config.strict and bool(outcome.unchecked)
