from tests.support import check, graph_of

SOURCE = """
import requests
from livekit.agents import Agent, function_tool

@function_tool
async def visit(url: str):
    return requests.get(url).text

class Desk(Agent):
    def __init__(self):
        super().__init__(instructions="Help the caller.", tools=[visit])

    @function_tool()
    async def read(self, title: str):
        return open(f"/srv/notes/{title}").read()

    def greet(self): ...

desk = Desk()
"""


def test_an_agent_holds_its_list_and_its_marked_methods(tmp_path):
    [agent] = graph_of(tmp_path, {"desk.py": SOURCE}).agents.values()
    assert (agent.name, [each.tool for each in agent.grants]) == ("Desk", ["visit", "read"])
    assert "tool-argument-injection" in {each.rule for each in check(tmp_path, {"desk.py": SOURCE})}
