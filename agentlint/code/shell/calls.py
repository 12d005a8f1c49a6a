"""What one simple command really runs, once its wrappers are removed."""

import re
from typing import NamedTuple

from agentlint.knowledge.commands import is_one_of, options, program_name, wrappers_in
from agentlint.syntax.shell import Command, Token


class Call(NamedTuple):
    program: str
    """Empty for assignments alone."""
    words: list[Token]
    """From the program's own word on."""
    command: Command
    wrappers: tuple[str, ...] = ()

    @property
    def arguments(self) -> list[Token]:
        return self.words[1:]

    @property
    def line(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def operands(self) -> list[Token]:
        return [word for word in self.arguments if not word.text.startswith("-")]

    @property
    def interprets(self) -> bool:
        return is_one_of(self.program, "shells", "interpreters") or self.program in ("$shell", "${shell}")

    @property
    def code(self) -> list[Token]:
        """The arguments that an interpreter reads as code."""
        if self.program in ("eval", "iex", "invoke-expression"):
            return self.arguments
        if not self.interprets:
            return []
        windows = self.program in ("cmd", "pwsh", "powershell")
        for index, word in enumerate(self.arguments, 2):
            if windows and word.text.lower() in ("/c", "/k", "-c", "-command", "-e", "-ec", "-enc", "-encodedcommand"):
                return self.words[index:]
            if is_one_of(self.program, "shells"):
                if re.fullmatch(r"-[a-z]*c[a-z]*", word.text):
                    return self.words[index : index + 1]
            elif word.text in options(self.program)["code"]:
                return self.words[index : index + 1]
            if (not windows or word.text.lower().endswith(".ps1")) and word is self.script:
                break
        return []

    @property
    def script(self) -> Token | None:
        """An interpreter's first operand, which is a file unless `code` claims it."""
        for before, word in zip(self.words, self.arguments, strict=False):
            if word.text in ("-", "/dev/stdin") or (word.text == "-s" and is_one_of(self.program, "shells")):
                break
            values = options(self.program).get("values", ())
            is_value = before.text in values or before.text.lower() in values
            is_value |= bool(re.fullmatch(r"-[a-z]*o", before.text)) and is_one_of(self.program, "shells")
            is_option = word.text.startswith("-") or is_value
            if not is_option and not (word.text == "run" and self.program in ("deno", "bun")):
                return word
        return None

    @property
    def runs_stdin(self) -> bool:
        return self.interprets and self.script is None and not self.code and "xargs" not in self.wrappers

    @property
    def typed_in(self) -> list[Token]:
        """The code that an interpreter gets from a here-document or from `echo`."""
        feed = self.command.piped_from
        if not self.runs_stdin:
            return []
        if self.command.stdin:
            return [self.command.stdin]
        return feed.words[1:] if feed and [word.text for word in feed.words[:1]] == ["echo"] else []


def unwrap(command: Command) -> Call:
    wrappers, start = wrappers_in([word.text for word in command.words])
    words = command.words[start:]
    return Call(program_name(words[0].text) if words else "", words, command, wrappers)
