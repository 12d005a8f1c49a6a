"""Tool loops on the function-calling APIs, and the smaller frameworks."""

import pytest

from tests.adapters.support import App

HEADER = """
import json
import kit

def declare(name):
    return {"name": name, "parameters": {"type": "object", "properties": {}}}

FUNCTIONS = [declare("peek"), declare("surf")]
TOOLS = [{"type": "function", "function": each} for each in FUNCTIONS]
ANSWERS = {"peek": kit.peek, "surf": kit.surf}
"""
LOOPS = {
    "chat completions": """
        import openai
        def desk(messages):
            request = dict(model="m", messages=messages, tools=TOOLS)
            for call in openai.AzureOpenAI().chat.completions.create(**request).choices[0].message.tool_calls:
                ANSWERS[call.function.name](**json.loads(call.function.arguments))""",
    "raw response": """
        import openai
        def desk(messages):
            raw = openai.OpenAI().chat.completions.with_raw_response.create(model="m", messages=messages, tools=TOOLS)
            for call in raw.parse().choices[0].message.tool_calls:
                getattr(kit, call.function.name)(**json.loads(call.function.arguments))""",
    "responses": """
        import openai
        def desk(text):
            tools = [{"type": "function", **each} for each in FUNCTIONS]
            for item in openai.OpenAI().responses.create(model="m", input=text, tools=tools).output:
                ANSWERS.get(item.name)(**json.loads(item.arguments))""",
    "old client": """
        import openai
        async def desk(messages):
            reply = await openai.ChatCompletion.acreate(model="m", messages=messages, functions=FUNCTIONS)
            call = reply["choices"][0]["message"]["function_call"]
            ANSWERS[call["name"]](**json.loads(call["arguments"]))""",
    "litellm": """
        from litellm import acompletion
        async def desk(messages):
            for call in (await acompletion("m", messages=messages, tools=TOOLS)).choices[0].message.tool_calls:
                ANSWERS[call.function.name](**json.loads(call.function.arguments))""",
    "gemini declarations": """
        from google import genai
        from google.genai import types
        def desk(text):
            config = types.GenerateContentConfig(tools=[types.Tool(function_declarations=FUNCTIONS)])
            for call in genai.Client().models.generate_content(model="m", contents=text, config=config).function_calls:
                ANSWERS[call.name](**call.args)""",
    "gemini functions": """
        from google import genai
        def desk(text):
            genai.Client().chats.create(model="m", config={"tools": [kit.peek, kit.surf]}).send_message(text)""",
    "old gemini": """
        import google.generativeai as genai
        def desk():
            return genai.GenerativeModel("m", tools=[kit.peek, kit.surf])""",
    "smolagents": """
        from smolagents import CodeAgent, Tool, tool
        class Surf(Tool):
            name = "surf"
            def forward(self, url): return kit.surf(url)
        desk = CodeAgent([tool(kit.peek), Surf()], None)""",
    "autogen": """
        from autogen_agentchat.agents import AssistantAgent
        from autogen_core.tools import FunctionTool
        AssistantAgent("desk", None, tools=[kit.peek, FunctionTool(kit.surf, description="Surf.")])""",
    "ag2": """
        import autogen
        agent = autogen.ConversableAgent("desk")
        agent.register_for_llm(description="Peek.")(kit.peek)
        autogen.register_function(kit.surf, caller=agent, executor=agent, description="Surf.")""",
    "llamaindex": """
        from llama_index.core.agent import ReActAgent
        from llama_index.core.tools import FunctionTool
        desk = ReActAgent.from_tools([FunctionTool.from_defaults(kit.peek), kit.surf])""",
    "strands": """
        from strands import Agent, tool
        desk = Agent(tools=[tool(kit.peek), kit.surf])""",
    "agno": """
        from agno.agent import Agent
        Agent(name="desk", tools=[kit.peek, kit.surf])""",
}


@pytest.mark.parametrize("name", LOOPS)
def test_the_agent_holds_its_tools(tmp_path, name):
    assert App(tmp_path, HEADER, LOOPS[name]).tools("desk") == {"peek": "read", "surf": "ingest egress"}


def test_hosted_tools(tmp_path):
    code = """
        import openai
        def desk(text):
            openai.OpenAI().responses.create(model="m", input=text, tools=[{"type": "web_search_preview"}])"""
    assert App(tmp_path, HEADER, code).tools("desk") == {"web_search_preview": "ingest"}


def test_a_streamed_tool_call_is_followed(tmp_path):
    code = """
        import os, openai
        def desk(messages):
            text = ""
            for chunk in openai.OpenAI().chat.completions.create(messages=messages, tools=TOOLS, stream=True):
                text += chunk.choices[0].delta.tool_calls[0].function.arguments
            open(os.path.join("/srv", json.loads(text)["name"]))"""
    assert App(tmp_path, HEADER, code).found("tool-argument-injection") == [("error", "open")]


def test_a_code_agent_reaches_the_host_through_its_imports(tmp_path):
    code = """
        from smolagents import CodeAgent
        clerk = CodeAgent([], None, name="clerk", additional_authorized_imports=["os"])
        boss = CodeAgent([], None, managed_agents=[clerk], additional_authorized_imports=["os"], executor_type="e2b")"""
    app = App(tmp_path, HEADER, code)
    assert (list(app.tools("clerk")), app.tools("boss")) == (["python_interpreter"], {})
    assert app.edges == {"boss delegates-to clerk"}


def test_an_autogen_chat_links_its_members(tmp_path):
    code = """
        import autogen
        coder = autogen.AssistantAgent("coder")
        proxy = autogen.UserProxyAgent("proxy", human_input_mode="NEVER", code_execution_config={"use_docker": False})
        proxy.initiate_chat(coder, message="Go.")"""
    app = App(tmp_path, HEADER, code)
    assert [(each.tool, each.unattended) for each in app.agent("proxy").grants] == [("code_executor", True)]
    assert {edge.split()[0] for edge in app.edges} == {"coder", "proxy"}


def test_llamaindex_handoffs(tmp_path):
    code = """
        from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
        AgentWorkflow([FunctionAgent(name="a", can_handoff_to=["b"]), FunctionAgent(name="b", can_handoff_to=[]),
                       FunctionAgent(name="c")])"""
    assert {edge[0] + edge[-1] for edge in App(tmp_path, HEADER, code).edges} == {"ab", "ca", "cb"}
