"""Findings that a team has agreed to live with for now."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from agentlint.engine.run import fingerprint
from agentlint.errors import AgentlintError
from agentlint.knowledge.secrets import Masker
from agentlint.model.findings import Finding, Level

VERSION = 1
LEVELS = {str(level): level for level in Level}


class Entry(NamedTuple):
    path: str
    rule: str
    about: tuple[str, ...]
    """The finding's identity, with secrets masked."""
    level: str
    fingerprint: str

    @classmethod
    def of(cls, finding: Finding, mask: Masker) -> "Entry":
        about = tuple(map(mask.stable, finding.identity))
        return cls(mask.stable(finding.at.path), finding.rule, about, str(finding.level), fingerprint(finding))

    def includes(self, other: "Entry") -> bool:
        return set(other.about) < set(self.about) and LEVELS[other.level] <= LEVELS[self.level]


class Baseline:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = sorted(set(entries))

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        try:
            return cls.parse(path.read_bytes(), str(path))
        except OSError as error:
            raise AgentlintError(f"cannot read the baseline {path}: {error.strerror}") from None

    @classmethod
    def parse(cls, data: bytes, path: str) -> "Baseline":
        try:
            document = json.loads(data)
            version, listed = document["version"], document["findings"]
            if version != VERSION:
                raise AgentlintError(f"{path} is a version {version!r} baseline; this reads version {VERSION}")
            return cls(map(_entry, listed))
        except (ValueError, RecursionError) as error:
            raise AgentlintError(f"{path} is not a baseline: invalid JSON: {error}") from None
        except (LookupError, TypeError):
            raise AgentlintError(f"{path} is not a baseline that --write-baseline wrote") from None

    def dumps(self) -> str:
        return json.dumps({"version": VERSION, "findings": [each._asdict() for each in self.entries]}, indent=2) + "\n"

    def upgraded(self, findings: Iterable[Finding], mask: Masker) -> "Baseline":
        """The baseline with each entry that an earlier release wrote for one of these findings in today's form."""
        renamed = {fingerprint(f._replace(identity=f.former_identity)): f for f in findings if f.former_identity}
        return Baseline(
            Entry.of(renamed[each.fingerprint], mask)._replace(level=each.level)
            if each.fingerprint in renamed
            else each
            for each in self.entries
        )

    def known(self, findings: Iterable[Finding], mask: Masker) -> set[str]:
        """The fingerprints of the findings that are accepted. One that has become graver is not.

        An entry whose finding is gone stands for one that is about fewer things, so dropping a tool is never new.
        """
        current = {fingerprint(finding): finding for finding in findings} if self.entries else {}
        known = set()
        spare = defaultdict(list)
        for entry in self.entries:
            if entry.fingerprint not in current:
                spare[entry.rule, entry.path, entry.about[:1]].append(entry)
            elif current.pop(entry.fingerprint).level <= LEVELS[entry.level]:
                known.add(entry.fingerprint)
        for finding in current.values() if spare else ():
            new = Entry.of(finding, mask)
            candidates = spare[new.rule, new.path, new.about[:1]]
            if wider := next((entry for entry in candidates if entry.includes(new)), None):
                candidates.remove(wider)
                known.add(new.fingerprint)
        return known


def _entry(fields: Any) -> Entry:
    entry = Entry(**fields)
    texts = [entry.path, entry.rule, entry.fingerprint, *entry.about]
    if entry.level not in LEVELS or not all(isinstance(text, str) for text in texts):
        raise TypeError(fields)
    return entry._replace(about=tuple(entry.about))
