"""What an allow rule lets through, whichever client it is written for."""

from agentlint.knowledge.commands import Reach, openings
from agentlint.knowledge.mcp import class_server, is_payment, is_send
from agentlint.model.grants import Capability
from agentlint.model.permissions import Power, Preapproval
from agentlint.syntax.source import Span

_POWERS = {Reach.ANY_COMMAND: Power.ANY_COMMAND, Reach.ANY_ADDRESS: Power.ANY_ADDRESS, Reach.ESCAPE: Power.ESCAPE}


def command_preapproval(at: Span, rule: str, pattern: str) -> Preapproval | None:
    found = (each for each in openings(pattern) if each.reach in _POWERS)
    return next((Preapproval(at, rule, _POWERS[each.reach], each.where, each.admits) for each in found), None)


def mcp_preapproval(at: Span, rule: str, server: str, tool: str) -> Preapproval | None:
    if tool != "*":
        power = Power.PAYMENT if is_payment(tool) else Power.MESSAGE if is_send(server, tool) else None
        return Preapproval(at, rule, power) if power else None
    known = class_server(server)
    sends = server == "*" or (not known.assumed and {Capability.EGRESS, Capability.WRITE} <= known.capabilities)
    return Preapproval(at, rule, Power.SERVER, server) if sends else None
