import re
from collections.abc import Iterator

from agentlint.api import Agent, Capability, Confidence, Finding, Graph, Level, rule
from agentlint.model.code import FormulaCell
from agentlint.model.servers import ToolDefinition

from ._shared import distinct

_GAIN = "Text planted in a document can become a formula that runs when the file is opened."
_STARTS = "`=`, `+`, `-` or `@`"
_WRITES_SHEET = (
    r"(?i)\b(?:write|produce|create|export|save|emit|output|build)s?\b[^\n]{0,120}?\b(?:csv|xlsx|spreadsheet)\b"
)
_FILLS_CELLS = r"(?i)(?<![a-z])(?:excel|xlsx|(?:spread|work)?sheets?|workbooks?|cells?|formulas?|csv)(?![a-z])"
_ESCAPES = r"(?i)formula.injection|csv.injection|apostrophe|single.quote|neutrali[sz]e|(?:start|begin)\w* with\W+="


@rule(
    "formula-injection",
    "Untrusted text reaches a spreadsheet cell unescaped",
    level=Level.WARNING,
    owasp=("ASI05",),
    cwe=(1236,),
)
def check(graph: Graph) -> Iterator[Finding]:
    tools = graph.facts(ToolDefinition)
    sheet_tools = {each.name for each in tools if re.search(_FILLS_CELLS, f"{each.name} {each.text}")}
    for cell in distinct(
        sorted(graph.facts(FormulaCell), key=lambda each: each.temporary or each.dump), lambda each: each.at
    ):
        declared = cell.function in sheet_tools
        yield Finding(
            level=Level.NOTE if cell.temporary or cell.dump or declared else Level.WARNING,
            message=f"`{cell.function}` writes model output to a spreadsheet cell unescaped. {_GAIN}",
            at=cell.at,
            label="a cell can start with `=`",
            fix=f"Put an apostrophe before any value that starts with {_STARTS}.",
            identity=(cell.function,),
            flow=cell.flow,
            cause=f"the cells that {cell.at.path} writes",
        )
    leaves = {leaf for pipeline in graph.pipelines for leaf in pipeline.leaves}
    for agent in graph.agents.values():
        if agent.id in leaves or (_names(agent, Capability.INGEST) and agent.id not in graph.ci_runs):
            yield from _from_prompt(agent)


def _names(agent: Agent, capability: Capability) -> bool:
    return any(grant.names(capability) for grant in agent.grants)


def _from_prompt(agent: Agent) -> Iterator[Finding]:
    asking = [
        prompt for prompt in agent.prompts if _names(agent, Capability.WRITE) and re.search(_WRITES_SHEET, prompt.text)
    ]
    if asking and not any(re.search(_ESCAPES, prompt.text) for prompt in agent.prompts):
        yield Finding(
            level=Level.NOTE,
            message=f"`{agent.name}` is told to write a spreadsheet, and not to escape its cells. {_GAIN}",
            at=asking[0].at,
            label="no word about formulas",
            fix=f"Tell it to put an apostrophe before any value that starts with {_STARTS}, or write the file in code.",
            identity=(agent.name,),
            agents=(agent.id,),
            confidence=Confidence.MEDIUM,
        )
