"""Compact views of the graph that some Python builds."""

from textwrap import dedent

from agentlint.model.facts import Unresolved
from agentlint.model.grants import in_order
from tests.support import check, graph_of, text_at

KIT = """
from pathlib import Path
from urllib.request import urlopen

def peek(name):
    return Path(name).read_text()

def jot(name, text):
    Path(name).write_text(text)

def surf(url):
    "Fetch a URL."
    return urlopen(url).read()

def double(number):
    return 2 * number
"""


class App:
    """`app.py`, beside a `kit.py` with a tool that reads, one that writes, one that browses and one that is pure."""

    def __init__(self, root, header, code, files=None, config=None):
        self.root, self.config = root, config
        self.files = {"kit.py": KIT, "app.py": dedent(header) + dedent(code), **(files or {})}
        self.graph = graph_of(root, self.files, config)

    @property
    def names(self):
        return sorted(agent.name for agent in self.graph.agents.values())

    def agent(self, name):
        [found] = [agent for agent in self.graph.agents.values() if agent.name == name]
        return found

    def tools(self, name):
        """Each tool as "read write", followed by "?" when a person is asked."""
        return {
            grant.tool: " ".join(in_order(grant.capabilities)) + ("" if grant.unattended else "?")
            for grant in self.agent(name).grants
        }

    @property
    def edges(self):
        name = self.graph.name
        return {f"{name(edge.source)} {edge.kind} {name(edge.target)}" for edge in self.graph.edges}

    @property
    def unresolved(self):
        return [text_at(self.root, each.at) for each in self.graph.facts(Unresolved)]

    def found(self, rule):
        """The level of each finding of a rule, with the text that it points at."""
        findings = check(self.root, self.files, self.config)
        return [(str(each.level), text_at(self.root, each.at)) for each in findings if each.rule == rule]
