"""Text from a linted repository in Markdown, where it must not become markup."""

import re

from agentlint.reports.inert import clipped, visible


def prose(message: str) -> str:
    """Names stay code. A name can hold backticks of its own, so the rest is not trusted either."""
    parts = re.split(r"(?<![^\s(])`([^`]+)`(?![^\s,.:;)'])", visible(clipped(message)))
    return "".join(code(part) if index % 2 else _plain(part) for index, part in enumerate(parts))


def _plain(text: str) -> str:
    """Any word that could be markup, a link, a mention or an emoji becomes code, where GitHub leaves it alone."""
    harmless = re.compile(r"\(?[^\W_]*(?:['-][^\W_]+)*\)?[,.:;]?").fullmatch
    return re.sub(r"\S+", lambda word: word[0] if harmless(word[0]) else f" {code(word[0])} ", text)


def code(text: str) -> str:
    text = visible(clipped(text)) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
