"""Environment variables that a project sets for a client, or for the commands that it runs."""

import re
from collections.abc import Iterator

from agentlint.knowledge import load
from agentlint.knowledge.hosts import is_loopback
from agentlint.model.facts import Reason
from agentlint.model.permissions import RiskySetting
from agentlint.syntax.node import Node


def risky_variables(variables: Node) -> Iterator[RiskySetting]:
    for name, node in variables.mapping.items():
        value = "" if node.value is None else str(node.plain())
        for risk in load("settings")["environment"]:
            harmful = re.search(risk.get("when", "."), value) and not (risk.get("url") and _is_safe_host(value))
            if harmful and re.fullmatch(risk["names"], name):
                yield RiskySetting(node.head, name, Reason(risk["reason"]))


def _is_safe_host(url: str) -> bool:
    return is_loopback(url) or bool(re.fullmatch(load("settings")["provider_hosts"], url))
