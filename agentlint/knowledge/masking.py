"""Keeping credentials out of output. More is masked than is reported: hiding a harmless word costs little."""

import json
import re
from collections.abc import Iterable

from agentlint.knowledge.secrets import (
    REFERENCE,
    VALUE,
    find_secrets,
    is_variable,
    looks_random,
    names_a_secret,
    passwords_in,
)
from agentlint.model.text import Secret

_PASSED_VALUE = rf"(?<![\w-])(--[\w-]++|\w++(?==))([= ]'?)(?!-)({VALUE}++)"
_NAMED_PASSWORD = (
    r"(?i)(?:passw(?:or)?d|passphrase|_pwd|_pass)"
    r"""(?:\\?["']?[ \t]?[:=]\s{0,40}\\?["']([^"'\n\\]++)(?=\\?["'])|=([^\s"'`;|&,()\\=]++)(?!\()"""
    r"""|(?<=--password)(?:["'],\s{0,40}| )["']?(?!-)([^\s"'`;|&\\]++))"""
)
_WORD = r"""[^\s"'`,:=\[\]{}]+"""
_LEADS = frozenset({"value", "default", "Bearer", "Basic", "|", ">", "|-", ">-", "-"})
"""What may stand between a secret's name and its value."""


class Masker:
    """Replaces known secrets, and any text shaped like a credential, with as many asterisks."""

    def __init__(self, secrets: Iterable[Secret] = ()) -> None:
        lines = {line.strip() for secret in secrets for line in f"{secret.value}\n{secret.written}".split("\n")}
        spellings = {each for line in lines if len(line) >= 4 for each in (line, json.dumps(line)[1:-1])}
        self._known = sorted(spellings, key=lambda each: (-len(each), each))

    def __call__(self, text: str) -> str:
        named = (each.span(each.lastindex or 0) for each in re.finditer(_NAMED_PASSWORD, text))
        found = [each[:2] for each in (*find_secrets(text), *passwords_in(text))]
        text = _starred(text, found + [(start, end) for start, end in named if not is_variable(text[start:end])])
        for secret in self._known:
            text = text.replace(secret, "*" * len(secret))
        return text

    def stable(self, text: str) -> str:
        """For what is stored or compared: not even a length shows, nor a value that might be a weak secret."""
        masked = re.sub(_PASSED_VALUE, _mask_if_named, self(text))
        return text if masked == text else re.sub(r"\*{4,}", "****", masked)

    def unparsed(self, text: str) -> str:
        """For a file that does not parse: also any generated word, and the one after a key that names a secret."""
        spans, is_value = [], False
        for word in re.finditer(_WORD, text):
            if is_value and word[0] in _LEADS:
                continue
            if (is_value and not word[0].startswith("$")) or (len(word[0]) >= 12 and looks_random(word[0])):
                spans.append(word.span())
            is_key = text.startswith((":", "=", '"', "'"), word.end()) or word[0].isupper() or word[0].startswith("--")
            is_value = is_key and len(word[0]) <= 80 and names_a_secret(word[0])
        return _starred(self(text), spans)


def _starred(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            pieces += [text[position:start], re.sub(r"[^\n]", "*", text[max(start, position) : end])]
            position = end
    return "".join(pieces) + text[position:]


def _mask_if_named(match: re.Match[str]) -> str:
    return f"{match[1]}{match[2]}****" if names_a_secret(match[1]) and not re.match(REFERENCE, match[3]) else match[0]
