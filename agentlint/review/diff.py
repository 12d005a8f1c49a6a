"""How effective privilege changed between a git revision and the working tree."""

from collections.abc import Iterable, Iterator
from functools import partial

from agentlint.check.analysis import build_graph
from agentlint.config.files import load_config, read_file
from agentlint.config.settings import Config
from agentlint.engine.packs import load_rules
from agentlint.engine.run import run_rules
from agentlint.errors import AgentlintError
from agentlint.knowledge.masking import Masker
from agentlint.model.findings import Finding
from agentlint.model.text import Secret
from agentlint.review.agents import Cast, agent_changes
from agentlint.review.blind_spots import checkout_changes, gap_changes, suppression_changes
from agentlint.review.changes import Change, Effect, Kind
from agentlint.review.ci import ci_changes
from agentlint.review.config import config_changes
from agentlint.review.documents import Documents
from agentlint.review.paths import path_changes
from agentlint.review.scripts import script_changes
from agentlint.review.sides import Side
from agentlint.review.surface import surface_changes
from agentlint.review.switches import switch_changes
from agentlint.syntax.source import Span
from agentlint.workspace.checkout import checkout
from agentlint.workspace.files import Workspace
from agentlint.workspace.revision import Revision
from agentlint.workspace.storage import Storage
from agentlint.workspace.targets import Targets


def diff(targets: Targets, revision: str) -> list[Change]:
    """The changes that touch the targets: growth first, and with secrets masked."""
    earlier = Revision(targets.root, revision)
    changes = [_left_out(path, reason) for path, reason in earlier.missing.items()]
    new_config = load_config(targets.root, targets.paths)
    try:
        old_config = load_config(targets.root, targets.paths, partial(read_file, earlier))
    except AgentlintError as error:
        old_config = Config()
        changes.append(_left_out(new_config.path or "agentlint.toml", str(error)))
    config = _common(old_config, new_config)
    today, unseen = checkout(targets.root, earlier)
    old, new = _side(earlier, targets, config), _side(today, targets, config)
    rules = load_rules().values()
    changes += compare(old, new, run_rules(old.graph, rules), run_rules(new.graph, rules))
    changes += suppression_changes(old, new, old_config, new_config)
    changes += checkout_changes(unseen, new)
    asked = [change for change in changes if any(map(targets.covers, _files(change, new)))]
    return _masked(sorted(asked, key=_order), _masker(old, new))


def compare(old: Side, new: Side, old_findings: list[Finding], new_findings: list[Finding]) -> list[Change]:
    """Every change in privilege. Nothing counts as lost for being in a file that went dark."""
    cast, mask, gaps = Cast(old.graph, new.graph), _masker(old, new), list(gap_changes(old, new))
    documents = Documents(old, new), Documents(new, old)
    changes = [
        *agent_changes(cast),
        *ci_changes(old.graph, new.graph, cast.agents.pairs),
        *config_changes(old, new, *documents, mask),
        *surface_changes(old, new, *documents, mask),
        *script_changes(old, new),
    ]
    said = {(change.effect, change.at) for change in changes}
    changes += (change for change in switch_changes(old, new) if (change.effect, change.at) not in said)
    dark = {gap.at.path for gap in gaps}
    changes = [change for change in changes if change.effect is Effect.GREW or change.at.path not in dark] + gaps
    return list(dict.fromkeys([*changes, *path_changes(cast, old_findings, new_findings, changes)]))


def _masker(old: Side, new: Side) -> Masker:
    return Masker([*old.graph.facts(Secret), *new.graph.facts(Secret)])


def _common(old: Config, new: Config) -> Config:
    """The settings for both sides. A change to them is under review too, so it hides nothing until it is merged."""
    exclude = new.exclude
    if old.exclude != new.exclude:
        spared = [each for each in (*old.exclude, *new.exclude) if each.startswith("!")]
        exclude = (*(each for each in old.exclude if each in new.exclude), *spared)
    return Config(exclude=exclude, tools={name: held | new.tools.get(name, held) for name, held in old.tools.items()})


def _side(storage: Storage, targets: Targets, config: Config) -> Side:
    named = list(filter(storage.exists, targets.paths))
    workspace = Workspace(storage, named=named, exclude=config.exclude, tracked_only=True)
    return Side(workspace, build_graph(workspace, config))


def _left_out(path: str, reason: str) -> Change:
    return Change(Effect.NEUTRAL, Kind.UNANALYSED, path, f"is left out of the revision: {reason}", Span(path))


def _files(change: Change, new: Side) -> Iterator[str]:
    yield change.at.path
    yield from (step.at.path for step in change.flow)
    yield from (new.graph.agents[id].at.path for id in change.agents if id in new.graph.agents)


def _order(change: Change) -> tuple[object, ...]:
    return list(Effect).index(change.effect), change.subject, list(Kind).index(change.kind), change.at, change.message


def _masked(changes: Iterable[Change], mask: Masker) -> list[Change]:
    return [
        change._replace(
            subject=mask.stable(change.subject),
            message=mask.stable(change.message),
            agents=tuple(map(mask.stable, change.agents)),
            tools=tuple(map(mask.stable, change.tools)),
            flow=tuple(step._replace(label=mask.stable(step.label)) for step in change.flow),
        )
        for change in changes
    ]
