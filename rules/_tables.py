"""Tables that word and grade platform behaviours.

A rule's table is every `RULE*.yaml` beside its module, usually one file a platform, and every `_*.yaml` there. Each row
has the key of a `Reason`, and these fields:

- `message` and `fix`: templates for `str.format`, with the reason's names. A tuple is written as a list in prose, or in
  full with `{names:all}`. A nested reason gives its own row's fields, as in `{why.message}`.
- `level`, where it is not the rule's usual one.
- `was`: the `message` that a release wrote into baselines. Add it when you reword such a message.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import yaml

from agentlint.api import Level
from agentlint.model.facts import Reason
from agentlint.model.wording import listing


class Wording(NamedTuple):
    message: str
    fix: str
    level: Level | None
    was: str
    extra: dict[str, str]
    """The row's other fields."""


class Table:
    def __init__(self, module: str) -> None:
        """`module` is the rule's `__file__`."""
        self._module = Path(module)

    @cached_property
    def rows(self) -> dict[str, dict[str, str]]:
        files = (*self._module.parent.glob("_*.yaml"), *self._module.parent.glob(f"{self._module.stem}*.yaml"))
        return {key: row for file in files for key, row in yaml.load(file.read_bytes(), yaml.CSafeLoader).items()}

    def word(self, reason: Reason, **names: str) -> Wording:
        """The reason's row, filled in with its own names and with `names`."""
        row = dict(self.rows[reason.key])
        level, was = row.pop("level", None), row.pop("was", row["message"])
        now: dict[str, object] = dict(names)
        then = dict(now)
        for name, value in reason.names:
            if isinstance(value, Reason):
                now[name] = inner = self.word(value, **names)
                then[name] = inner._replace(message=inner.was)
            else:
                now[name] = then[name] = _Names(value) if isinstance(value, tuple) else value
        fields = {field: template.format_map(now) for field, template in row.items()}
        message, fix = fields.pop("message"), fields.pop("fix", "")
        return Wording(message, fix, Level[level.upper()] if level else None, was.format_map(then), fields)


def identity(reason: Reason) -> Iterator[str]:
    """The reason's key and names, for a finding's identity."""
    yield reason.key
    for _, value in reason.names:
        yield from identity(value) if isinstance(value, Reason) else value if isinstance(value, tuple) else [value]


class _Names(tuple[str, ...]):
    def __format__(self, spec: str) -> str:
        return ", ".join(f"`{name}`" for name in self) if spec == "all" else listing(self)
