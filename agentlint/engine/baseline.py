"""Findings that a team has agreed to live with for now."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from agentlint.engine.run import fingerprint
from agentlint.errors import AgentlintError
from agentlint.knowledge.masking import Masker
from agentlint.knowledge.secrets import is_unguessable
from agentlint.model.findings import Finding, Level

VERSION = 1
LEVELS = {str(level): level for level in Level}
_METHOD = re.compile(r"(?<![^`])__a?(init|post_init|call|enter|iter|getitem|bool|len)__(?![^`])")
_BRACKETED = {"iter": "iterate", "getitem": "get_item", "bool": "truth", "len": "length"}


class Entry(NamedTuple):
    path: str
    rule: str
    about: tuple[str, ...]
    """The finding's identity, with secrets masked."""
    level: str
    fingerprint: str
    reviewed: tuple[str, ...] = ()
    """A digest of each value that was accepted. An entry from a release that kept none accepts any."""

    @classmethod
    def of(cls, finding: Finding, mask: Masker) -> "Entry":
        path, about = mask.stable(finding.at.path), tuple(map(mask.stable, finding.identity))
        digests = sorted({_digest(f"{finding.rule}\0{path}", value, mask) for value in finding.reviewed})
        return cls(path, finding.rule, about, str(finding.level), fingerprint(finding), tuple(digests))

    @property
    def subject(self) -> tuple[str, ...]:
        """Equal for the findings that only their order tells apart."""
        return self.rule, self.path, *(each for each in self.about if not re.fullmatch(r"#\d+", each))

    def has_values_of(self, other: "Entry") -> bool:
        return not self.reviewed or set(other.reviewed) <= set(self.reviewed)

    def accepts(self, other: "Entry") -> bool:
        return self.has_values_of(other) and LEVELS[other.level] <= LEVELS[self.level]

    def includes(self, other: "Entry") -> bool:
        return set(other.about) < set(self.about) and self.accepts(other)


class _Pairing(NamedTuple):
    pairs: list[tuple[Entry, Entry]]
    """Each entry, with its finding as an entry."""
    stale: list[Entry]
    new: list[Entry]


def _digest(salt: str, value: str, mask: Masker) -> str:
    """A secret that might be weak adds only one byte, which is too little to confirm a guess."""

    def hashed(text: str) -> str:
        return sha256(f"{salt}\0{text}".encode("utf-8", "surrogatepass")).hexdigest()

    public = mask.stable(value)
    if public == value or (not public.strip("* \n") and is_unguessable(value)):
        return hashed(value)[:32]
    return hashed(public)[:30] + hashed(value)[:2]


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
        written = [each._asdict() for each in self.entries]
        for fields in (fields for fields in written if not fields["reviewed"]):
            del fields["reviewed"]
        return json.dumps({"version": VERSION, "findings": written}, indent=2) + "\n"

    def upgraded(self, findings: Iterable[Finding], mask: Masker) -> "Baseline":
        """The baseline with each entry that an earlier release wrote for some of these findings in today's form."""
        renamed = defaultdict(list)
        for finding in findings if self.entries else ():
            for former in _former_identities(finding):
                renamed[fingerprint(finding._replace(identity=former))].append(finding)
        entries = []
        for entry in self.entries:
            successors = [] if entry.reviewed else renamed[entry.fingerprint]
            entries += [Entry.of(each, mask)._replace(level=entry.level) for each in successors] or [entry]
        return Baseline(entries)

    def known(self, findings: Iterable[Finding], mask: Masker) -> set[str]:
        """The fingerprints of the findings that are accepted. One that has become graver is not.

        An entry whose finding is gone stands for one that is about fewer things, so dropping a tool is never new.
        """
        pairs, stale, new = self._paired(findings, mask)
        known = {current.fingerprint for entry, current in pairs if entry.accepts(current)}
        spare = defaultdict(list)
        for entry in stale:
            spare[entry.rule, entry.path, entry.about[:1]].append(entry)
        for current in new:
            candidates = spare[current.rule, current.path, current.about[:1]]
            if wider := next((entry for entry in candidates if entry.includes(current)), None):
                candidates.remove(wider)
                known.add(current.fingerprint)
        return known

    def stale(self, findings: Iterable[Finding], mask: Masker) -> list[Entry]:
        return self._paired(findings, mask).stale

    def _paired(self, findings: Iterable[Finding], mask: Masker) -> _Pairing:
        current = {fingerprint(each): Entry.of(each, mask) for each in findings} if self.entries else {}
        alike = defaultdict(list)
        for each in current.values():
            alike[each.subject, each.reviewed].append(each)
        pairs, stale = [], []
        for entry in sorted(self.entries, key=lambda each: not each.reviewed):
            same = (each for each in alike[entry.subject, entry.reviewed] if each.fingerprint in current)
            found = (next(same, None) if entry.reviewed else None) or current.get(entry.fingerprint)
            if found and entry.has_values_of(found):
                pairs.append((entry, current.pop(found.fingerprint)))
            else:
                stale.append(entry)
        return _Pairing(pairs, stale, list(current.values()))


def _former_identities(finding: Finding) -> set[tuple[str, ...]]:
    bracketed = {_with_bracketed_methods(each) for each in (finding.identity, finding.former_identity)}
    return {finding.former_identity, *(bracketed - {finding.identity})} - {()}


def _with_bracketed_methods(identity: tuple[str, ...]) -> tuple[str, ...]:
    """Some baselines have `<call>` for Python's `__call__`, and so on."""
    return tuple(_METHOD.sub(lambda found: f"<{_BRACKETED.get(found[1], found[1])}>", each) for each in identity)


def _entry(fields: Any) -> Entry:
    entry = Entry(**fields)
    texts = [entry.path, entry.rule, entry.fingerprint, *entry.about, *entry.reviewed]
    if entry.level not in LEVELS or not all(isinstance(text, str) for text in texts):
        raise TypeError(fields)
    return entry._replace(about=tuple(entry.about), reviewed=tuple(entry.reviewed))
