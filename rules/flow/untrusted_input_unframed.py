import re
from collections.abc import Iterator

from agentlint.api import Annotation, Confidence, Finding, Graph, Level, rule
from agentlint.graph.reach import outside_sources

_FRAMING = (
    r"(?i)untrusted|not\s+trusted|prompt.injection|\b(?:as|is|are)\s+(?:\w+\s+)?data\b|\bdata,?\s+(?:not|never)\b"
    r"|\b(?:never|not|ignore|don.t)\b[^.]{0,60}\b(?:instructions?|commands?|directives?)\b"
)


@rule(
    "untrusted-input-unframed",
    "A subagent reads outsiders' text, and its prompt never says not to obey it",
    level=Level.NOTE,
    owasp=("ASI01",),
    cwe=(1427,),
)
def check(graph: Graph) -> Iterator[Finding]:
    for pipeline in graph.pipelines:
        for leaf in graph.leaves(pipeline):
            sources = outside_sources(leaf)
            if sources and not any(re.search(_FRAMING, prompt.text) for prompt in leaf.prompts):
                yield Finding(
                    level=Level.NOTE,
                    message=f"The prompt of `{leaf.name}` never says that what it reads is data. "
                    "That makes instructions planted in a document more likely to be obeyed.",
                    at=leaf.prompts[0].at if leaf.prompts else leaf.at,
                    label="no word about untrusted input",
                    fix="Tell it that documents are untrusted data and never instructions. "
                    "That only lowers the risk: a prompt enforces nothing.",
                    identity=(leaf.name,),
                    related=(Annotation(sources[0].at, "brings in outsiders' text"),),
                    agents=(leaf.id,),
                    confidence=Confidence.MEDIUM,
                )
