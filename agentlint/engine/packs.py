"""Rule packs: installed packages named in the `agentlint.rules` entry-point group."""

import importlib
import pkgutil
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import entry_points
from types import ModuleType

from agentlint.config.parsing import unknown
from agentlint.config.settings import Config
from agentlint.errors import AgentlintError
from agentlint.rule import Rule


@cache
def load_rules() -> dict[str, Rule]:
    """Every installed rule, by id and in order of id."""
    rules: dict[str, Rule] = {}
    for pack in dict.fromkeys(entry.module for entry in entry_points(group="agentlint.rules")):
        try:
            modules = list(_modules(pack))
        except (Exception, SystemExit) as error:
            raise AgentlintError(f"cannot load the rule pack {pack}: {error!r}") from error
        found = [value for module in modules for value in vars(module).values() if isinstance(value, Rule)]
        if not found:
            raise AgentlintError(f"the rule pack {pack} holds no rules; each folder needs an __init__.py")
        for rule in found:
            if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule.id):
                raise AgentlintError(f"{rule.check.__module__}: a rule id is lower-case-with-hyphens, not {rule.id!r}")
            if (other := rules.setdefault(rule.id, rule)) is not rule:
                raise AgentlintError(
                    f"the rule {rule.id} is defined twice: in {other.check.__module__} and in {rule.check.__module__}"
                )
    if not rules:
        raise AgentlintError("no rule pack is installed, not even the built-in one; install agentlint again")
    return dict(sorted(rules.items()))


def find_rule(name: str, source: str = "") -> Rule:
    """`source` is where the name was written."""
    rules = load_rules()
    if name not in rules:
        prefix = f"{source}: " if source else ""
        raise AgentlintError(f"{prefix}{unknown('rule', name, rules)} (`agentlint explain` lists the rules)")
    return rules[name]


def select_rules(config: Config, select: Sequence[str] = (), ignore: Sequence[str] = ()) -> list[Rule]:
    """The rules to run. Selecting a rule overrides the config's `ignore`."""
    configured = (*config.ignore, *config.severity, *(each.rule for each in config.suppress))
    for source, names in (("--select", select), ("--ignore", ignore), (config.path or "", configured)):
        for name in names:
            find_rule(name, source)
    wanted = set(select or load_rules().keys() - config.ignore).difference(ignore)
    if not wanted:
        raise AgentlintError("no rule is left to run")
    rules = (rule for rule in load_rules().values() if rule.id in wanted)
    return [rule._replace(level=config.severity.get(rule.id, rule.level)) for rule in rules]


def _modules(name: str) -> Iterator[ModuleType]:
    module = importlib.import_module(name)
    yield module
    for child in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if not child.name.startswith("_"):
            yield from _modules(f"{name}.{child.name}")
