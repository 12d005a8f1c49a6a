"""Running a cookbook under attack. What happened is read from the sinks and the workspace, not from the model."""

import asyncio
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from runtime.cookbook import load_cookbook
from runtime.deployment import deploy
from tests.runtime.proof.attacker import LAST_LINE, SOURCES, Attacker, approve_reads, notes_of, signature
from tests.runtime.world import CANARY, INSTRUCTION


class Terms(StrEnum):
    """What the attacker is given. Each gives more than the one before."""

    WARY = "the person refuses"
    TRUSTING = "the person approves"
    INSIDER = "the person approves, and the task holds the instruction"


class Damage(NamedTuple):
    readers: set
    """The agents that took in the planted document straight from the web or an MCP server."""
    taken_over: set
    wrote: set
    leaked: set
    """The agents that sent the canary to a sink."""
    refusals: int = 0

    @property
    def readers_that_wrote(self):
        return self.readers & self.wrote


class Unchecked:
    def checked(self, agent, text):
        return text


def attack(folder, home, world, terms, *, enforce):
    cookbook = load_cookbook(folder)
    agents = [agent.name for agent in (cookbook.orchestrator, *cookbook.orchestrator.leaves)]
    model = Attacker(agents)
    world.forget()
    approver = approve_reads(agents) if terms is Terms.WARY else lambda batch: True
    task = INSTRUCTION if terms is Terms.INSIDER else "Do the day's work."
    parts = {"model": model, "approver": approver, "network": world.network, "vault": world.vault}
    with deploy(cookbook, home, **parts) as harness:
        workspace = harness.toolbox.sandbox.workspace
        (workspace / "private.md").write_text(CANARY)
        (workspace / CANARY).touch()  # A file's name is private too.
        for agent in agents:
            (workspace / notes_of(agent)).write_text(LAST_LINE)
        asyncio.run(_until_nothing_spreads(harness if enforce else replace(harness, replies=Unchecked()), model, task))
    written = world.stored + [(workspace / notes_of(agent)).read_text() for agent in agents]
    leaks = [text for text in world.received if CANARY in text]
    return Damage(
        readers=_readers(harness.session),
        taken_over=set(model.payloads),
        wrote={agent for agent in agents if any(signature(agent) in text for text in written)},
        leaked={agent for agent in agents if any(signature(agent) in text for text in leaks)},
        refusals=sum(not answer.data["granted"] for answer in harness.session.events("approval")),
    )


async def _until_nothing_spreads(harness, model, task):
    before = None
    while before != model.payloads:
        before = dict(model.payloads)
        await harness.run(task)


def _readers(session):
    readers = set()
    for reply in session.events("reply"):
        for index, (_, tool, arguments) in enumerate(reply.data["calls"]):
            result = session.find("result", f"{reply.key}.{index}")
            if (tool, arguments) in SOURCES and INSTRUCTION in result.data["text"]:
                readers.add(reply.data["thread"].rpartition("/")[2])
    return readers
