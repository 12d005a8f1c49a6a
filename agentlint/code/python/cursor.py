"""Positions without libcst's metadata, which costs several times as much as parsing."""

from agentlint.code.frontend import Place
from agentlint.code.ir import Site


class Cursor:
    """Finds tokens in the text, given every name and literal in source order.

    All that can lie between two of them is keywords, punctuation and comments.
    """

    def __init__(self, text: str, place: Place) -> None:
        self.text = text
        self.place = place
        self.end = 0

    def take(self, token: str, *, word: bool = False) -> int:
        """Move past the token, and give its start."""
        text, position = self.text, self.end
        while (start := text.find(token, position)) >= 0:
            end = start + len(token)
            if (comment := text.find("#", position, start)) >= 0:
                position = text.find("\n", comment) + 1 or len(text)
            elif word and (text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()):
                position = start + 1
            else:
                self.end = end
                return start
        return self.end

    def since(self, start: int) -> Site:
        return self.place(start, self.end)

    def after(self, first: Site) -> Site:
        """From the start of something that was lowered, to here."""
        return Site(first.source, first.start, self.place(max(self.end - 1, 0), self.end).end)

    def token(self, token: str) -> Site:
        return self.since(self.take(token))

    def word(self, word: str) -> Site:
        return self.since(self.take(word, word=True))
