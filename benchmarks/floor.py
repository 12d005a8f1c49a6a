"""`agentlint` with the body of each function interpreted once, and its first result given to every later call.

Its findings are wrong. Its time is what parsing and one pass cost, which no choice of summaries can go below.
"""

from agentlint.cli import run
from agentlint.code import ir
from agentlint.code.engine.state import Arguments
from agentlint.code.engine.summaries import Summaries
from agentlint.code.engine.values import Function, Unknown, Value

_results: dict[ir.Function, Value] = {}
_call = Summaries.call


def call_once(self: Summaries, function: Function, arguments: Arguments) -> Value:
    if function.code not in _results:
        _results[function.code] = Unknown(arguments.site, "?")
        _results[function.code] = _call(self, function, arguments)
    return _results[function.code]


if __name__ == "__main__":
    Summaries.call = call_once  # type: ignore[method-assign]
    run()
