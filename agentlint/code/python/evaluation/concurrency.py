"""Tasks, threads and pools. Work that is scheduled is run at once."""

from agentlint.code.python import ir
from agentlint.code.python.choices import data_in
from agentlint.code.python.evaluation import containers
from agentlint.code.python.machine import Arguments, Machine
from agentlint.code.python.values import Function, Opaque, Seq, Value, constant
from agentlint.model.code import FragileGather


def schedule(m: Machine, owner: Opaque, method: str, arguments: Arguments) -> Value | None:
    """A method of an executor, an event loop, a task group or an exit stack."""
    site, args = arguments.site, arguments.args
    at = next((index for index, each in enumerate(args[:2]) if isinstance(each, Function)), None)
    if method in ("submit", "run_in_executor", "start_soon") and at is not None:
        return m.call(args[at], Arguments(site, args[at + 1 :], arguments.kwargs))
    if method == "map" and len(args) > 1 and at == 0:
        _note_fragile(m, site, results := mapped(m, site, args[0], args[-1]))
        return results
    if method in ("create_task", "run_until_complete", "enter_context", "enter_async_context") and args:
        if owner.name == "asyncio.TaskGroup()":
            _note_fragile(m, owner.site, args[0])
        return args[0]
    return None


def mapped(m: Machine, site: ir.Site, function: Value, values: Value) -> Value:
    items, exact = containers.items_of(m, values, site)
    return Seq(site, [m.call(function, Arguments(site, [each])) for each in items], exact=exact)


def gather(m: Machine, arguments: Arguments, first: Value) -> Value:
    results = Seq(arguments.site, list(arguments.args), exact=not arguments.spread)
    tolerant = "return_exceptions" in arguments.kwargs and constant(arguments.kwargs["return_exceptions"]) is not False
    if not tolerant and (len(arguments.args) > 1 or arguments.spread):
        _note_fragile(m, arguments.site, results)
    return results


def _note_fragile(m: Machine, site: ir.Site, results: Value) -> None:
    """Report results of model calls that do not catch their own failures."""
    if any(each.origin.call and each.origin.shelter <= m.shelter for each in data_in(results)):
        m.trace.report(FragileGather(site.span, m.where))
