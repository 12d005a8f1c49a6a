"""Python that speaks the parts of MCP which have been removed, without an SDK."""

import re
from contextlib import suppress

from agentlint.loader import Loader
from agentlint.model.servers import LegacyMcp
from agentlint.syntax.source import ReadError

_FEATURES = {
    "initialize": r"""(?m)^[^#\n]{0,200}?\bmethod["']?\]?\)? ?(?::|==?) ?(["']initialize["'])""",
    "session": r"""(?mi)^[^#\n]{0,200}?(["']mcp-session-id["'])""",
}
_TEST = r"(^|/)(tests?/|test_[^/]*$|[^/]*_test\.py$)"


def parse(context: Loader) -> None:
    for path in context.workspace.ending(".py"):
        data = context.peek(path)
        speaks_mcp = b"protocolVersion" in data or b"ession-Id" in data or b"mcp-session-id" in data
        if speaks_mcp and not re.search(_TEST, path):
            with suppress(ReadError):  # The Python parser reports a file that it needs and cannot read.
                source = context.workspace.read(path)
                for feature, pattern in _FEATURES.items():
                    if match := re.search(pattern, source.text):
                        context.model.add(LegacyMcp(source.span(*match.span(1)), "this code", feature))
                        context.model.recognise(source.path, context.model.files.get(source.path, "MCP source file"))
