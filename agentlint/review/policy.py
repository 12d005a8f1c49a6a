"""How a change of settings makes `check` more lenient."""

from collections.abc import Iterator

from agentlint.config.settings import FAIL_ON, Config
from agentlint.engine.packs import load_rules
from agentlint.model.findings import Level


def weakenings(old: Config, new: Config) -> Iterator[str]:
    """A clause for each. The settings are compared with all that they extend."""
    if FAIL_ON.index(new.fail_on) > FAIL_ON.index(old.fail_on):
        yield f"weakens `fail-on` from `{old.fail_on}` to `{new.fail_on}`"
    if new.least > old.least:
        yield f"weakens `min-severity` from `{old.least!s}` to `{new.least!s}`"
    if old.strict and not new.strict:
        yield "is no longer `strict`, so what is not checked passes"
    if new.baseline and new.baseline != old.baseline:
        yield f"now accepts the findings in the baseline `{new.baseline.name}`"
    for rule in sorted(old.severity.keys() | new.severity.keys()):
        usual = load_rules()[rule].level if rule in load_rules() else Level.ERROR
        before, after = old.severity.get(rule, usual), new.severity.get(rule)
        if after is not None and after < before:
            yield f"lowers `{rule}` from `{before!s}` to `{after!s}`"
        elif after is None and before > Level.NOTE:
            yield f"no longer reports every `{rule}` finding as `{before!s}`"
