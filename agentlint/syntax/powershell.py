"""PowerShell and batch files as the same flat list of simple commands that shell scripts give.

Only what decides which programs run, and what flows between them, is kept. Names of variables are lowercased.
"""

import re

from agentlint.syntax.limits import MAX_DEPTH
from agentlint.syntax.node import Node
from agentlint.syntax.shell import MAX_SCRIPT, Command, Script, Token
from agentlint.syntax.source import LimitError

_SKIPPED = re.compile(r"(?s)(?:[ \t\r,]|`\n|<#.*?(?:#>|\Z)|#[^\n]*|\d?>&\d)*+")
_PIECE = re.compile(r"""(?s)@'\n.*?(?:\n'@|\Z)|'(?:[^']|'')*+'?|\$\{[^}]*+\}?|`.?|[^\s|;(){}"'`,$@=<>&]++|[$@=]""")
_IN_STRING = re.compile(r'(?s)(?:`.?|""|[^"`$]|\$(?!\())++')
_VARIABLE = r"\$\{?((?:env:)?\w+)\}?"
_KEYWORDS = re.compile(r"(?i)if|else(if)?|for(each)?|while|do|switch|try|catch|finally|function|param|return|call")
_METHODS = {
    r"\.Download(String|Data)\$": "Invoke-RestMethod",
    r"\.DownloadFile\$": "Start-BitsTransfer",
    r"\.Upload(String|Data|Values)\$": "Invoke-RestMethod",
    r"ScriptBlock\]::Create\$|\.InvokeScript\$": "Invoke-Expression",
    r"::ReadAll(Text|Bytes|Lines)\$": "Get-Content",
    r"::In\.ReadToEnd\$": "cat",
}
"""Methods of .NET, each with the command that does the same."""


def parse_powershell(text: Node) -> Script:
    """Raises `LimitError`."""
    if len(text.text) > MAX_SCRIPT:
        raise LimitError(text.head, f"it is longer than {MAX_SCRIPT:,} characters")
    parser = _Parser(text)
    while parser.at < len(text.text):
        parser.block(0, conditional=False)
    return Script(parser.commands, complete=True)


class _Parser:
    def __init__(self, origin: Node) -> None:
        self.origin, self.text, self.at = origin, origin.text, 0
        self.commands: list[Command] = []

    def block(self, depth: int, *, conditional: bool) -> Command | None:
        """Read statements up to and past a closing bracket, and give the last command."""
        if depth > MAX_DEPTH:
            raise LimitError(self.origin.head, f"it is nested more than {MAX_DEPTH} levels deep")
        last = feed = None
        words: list[Token] = []
        target: Token | None = None
        while True:
            self.at = _SKIPPED.match(self.text, self.at).end()  # type: ignore[union-attr]
            mark = self.text[self.at : self.at + 1]
            if mark == "=" and words and target is None and words[-1].text.startswith("$") and len(words) <= 2:
                target, words, self.at = words[-1], [], self.at + 1
            elif mark not in ("", "\n", ";", "|", ")", "}", "{") and not self.text.startswith("&&", self.at):
                words.append(self._word(depth, conditional))
            elif mark == "\n" and feed and not words:
                self.at += 1
            else:
                pair = self.text[self.at : self.at + 2] in ("&&", "||")
                self.at += 1 + pair
                command, words = self._command(words, feed, conditional), []
                feed = command if mark == "|" and not pair else None
                if command and not feed:
                    command.follows, last = last, command
                if mark == "{":
                    last = self.block(depth + 1, conditional=True) or last
                if target and not feed:
                    self._assign(target, last if command or mark == "{" else None, conditional)
                    target = None
                if mark in ("", ")", "}"):
                    return last

    def _command(self, words: list[Token], feed: Command | None, conditional: bool) -> Command | None:
        while words and _KEYWORDS.fullmatch(words[0].text):
            words = words[1:]
        if not words:
            return None
        first = words[0]
        if first.text == "&" and words[1:]:
            words = words[1:]
        elif not re.match(r"[\w.%~/\\]", self.text[first.start]):  # An expression gives its value.
            words = [first._replace(text="echo", variables=(), commands=()), *words]
        self.commands.append(command := Command(words, feed, conditional=conditional))
        return command

    def _assign(self, target: Token, value: Command | None, conditional: bool) -> None:
        self.commands.append(command := Command([], conditional=conditional))
        if value:
            value.follows = None
        given = target._replace(text="$()", variables=(), commands=(value,) if value else ())
        command.assignments.append((target.text.strip("${}").lower().removeprefix("env:"), given))

    def _word(self, depth: int, conditional: bool) -> Token:
        start, text, quoted = self.at, "", False
        inner: list[Command] = []
        while self.at < len(self.text):
            if opener := re.compile(r"\$\(" if quoted else r"[$@]?\(|@\{").match(self.text, self.at):
                self.at, before = opener.end(), len(self.commands)
                last = self.block(depth + 1, conditional=conditional)
                method = next(
                    (name for shape, name in _METHODS.items() if re.search(f"(?i){shape}$", f"{text[-80:]}$")), ""
                )
                if method:
                    arguments = [word for each in self.commands[before:][-1:] for word in each.words[1:]]
                    last = Command([Token(method, self.origin, start, self.at), *arguments], conditional=conditional)
                    self.commands.append(last)
                    text, inner = "", []
                text, inner = f"{text}$()" if last else text, [*inner, last] if last else inner
            elif self.text[self.at] == '"' and not (quoted and self.text.startswith('""', self.at)):
                quoted, self.at = not quoted, self.at + 1
            elif piece := (_IN_STRING if quoted else _PIECE).match(self.text, self.at):
                if piece[0] == "=" and text.startswith("$") and not quoted:
                    break
                text, self.at = text + (piece[0] if quoted else piece[0].strip("'")), piece.end()
            else:
                break
        if self.at == start:
            text, self.at = self.text[start], start + 1
        variables = tuple(name.lower().removeprefix("env:") for name in re.findall(_VARIABLE, text, re.IGNORECASE))
        return Token(text, self.origin, start, self.at, variables, tuple(inner))
