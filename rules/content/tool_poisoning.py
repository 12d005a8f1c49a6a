from collections.abc import Iterator

from agentlint.api import Confidence, Finding, Graph, Level, rule
from agentlint.knowledge.poison import poisoned
from agentlint.model.servers import ToolDefinition
from agentlint.model.text import HiddenText

_SHOWN = 80


@rule(
    "tool-poisoning",
    "Text that reaches the model carries instructions that people will not see",
    level=Level.ERROR,
    owasp=("ASI01", "ASI04"),
    cwe=(1427, 451),
)
def check(graph: Graph) -> Iterator[Finding]:
    for hidden in graph.facts(HiddenText):
        decoded = hidden.decoded[:_SHOWN] + "..." * (len(hidden.decoded) > _SHOWN)
        yield Finding(
            level=Level.ERROR,
            message=f"This text holds {hidden.encoding} ({hidden.characters}), so the model reads something that a "
            "reviewer does not see." + (f" They spell `{decoded}`." if decoded else ""),
            at=hidden.at,
            label="invisible",
            fix="Delete them, and find out how they got here.",
            identity=(hidden.encoding,),
            reviewed=(f"{hidden.characters} {hidden.decoded}",),
        )
    for tool in graph.facts(ToolDefinition):
        if order := poisoned(tool.text):
            yield Finding(
                level=Level.ERROR,
                message=f"The description of tool `{tool.name}` tells the model to {order}. Every agent that is "
                "offered the tool reads this, and its user does not.",
                at=tool.description.at,
                label="an instruction, not a description",
                fix="Say only what the tool does.",
                identity=(tool.server, tool.name),
                reviewed=(" ".join(tool.text.split()),),
                confidence=Confidence.MEDIUM,
            )
