from textwrap import dedent

import pytest

HEADER = """
from anthropic import Anthropic, beta_tool
from kit import jot, peek, surf
client = Anthropic()
"""
LOOP = """
    TOOLS = [{{"name": name, "input_schema": {{}}}} for name in ("first", "second")]
    def converse(messages):
        for _ in range(5):
            reply = client.messages.create(max_tokens=9, tools=TOOLS, messages=messages)
            for block in reply.content:
                {}
"""
ONLY_BASH = (
    '[{"type": "agent_toolset_20260401", "default_config": {"enabled": False}, '
    '"configs": [{"name": "bash", "enabled": True}]}]'
)


@pytest.mark.parametrize(
    "dispatch",
    [
        'peek(block.input["a"]) if block.name == "first" else None\n'
        '                if block.name == "second": surf(block.input["a"])',
        '{"first": peek, "second": surf}[block.name](**block.input)',
    ],
)
def test_tools_are_classed_by_the_code_that_answers_them(app, dispatch):
    assert app(LOOP.format(dispatch)).tools("converse") == {"first": "read", "second": "ingest egress"}


def test_a_tool_that_nothing_answers_is_said(app):
    built = app('client.messages.create(tools=[{"name": "send_email", "input_schema": {}}])')
    assert "egress" in built.tools("app")["send_email"]
    assert built.unresolved == ['"send_email"']


def test_a_forced_tool_is_a_typed_reply(app):
    built = app("""
        tool = {"name": "record", "input_schema": {"type": "object"}}
        client.messages.create(tools=[tool], tool_choice={"type": "tool", "name": "record"})
    """)
    assert built.tools("app") == {}
    assert built.agent("app").schema is not None


@pytest.mark.parametrize(
    ("answer", "later", "tools"),
    [
        ("return block.input", "jot(found['name'], '')", {}),
        ("jot(block.input['name'], '')", "pass", {"record": "write"}),
    ],
)
def test_what_a_caller_does_with_a_typed_reply_is_not_the_tools(app, answer, later, tools):
    built = app(f"""
        def extract(thinks):
            choice = {{"type": "auto"}} if thinks else {{"type": "tool", "name": "record"}}
            tool = {{"name": "record", "input_schema": {{"type": "object"}}}}
            for block in client.messages.create(model="m", tools=[tool], tool_choice=choice).content:
                if block.name == "record":
                    {answer}
        def main(thinks):
            found = extract(thinks)
            {later}
    """)
    assert built.tools("extract") == tools


def test_a_forced_tool_whose_result_goes_back_is_a_tool(app):
    built = app("""
        def step(messages):
            tool = {"name": "record", "input_schema": {"type": "object"}}
            choice = {"type": "tool", "name": "record"}
            return client.messages.create(tools=[tool], tool_choice=choice, messages=messages)
        def main():
            messages = []
            for _ in range(3):
                for block in step(messages).content:
                    if block.name == "record":
                        done = jot(block.input["name"], "")
                        messages.append({"role": "user", "content": [{"type": "tool_result", "content": done}]})
    """)
    assert built.tools("step") == {"record": "write"}


def test_a_call_without_tools_is_no_agent(app):
    assert app("client.messages.create(messages=[])").names == []


def test_the_tool_runner_and_server_tools(app):
    built = app("""
        fetch = {"type": "web_fetch_20250910", "name": "web_fetch", "allowed_domains": ["docs.python.org"]}
        client.beta.messages.tool_runner(tools=[beta_tool(jot), fetch])
    """)
    assert built.tools("app") == {"jot": "write", "web_fetch": "ingest"}
    assert [level for level, _ in built.found("unbounded-loop")] == ["note"]


@pytest.mark.parametrize(
    "roster",
    [
        'multiagent={"type": "coordinator", "agents": [leaf.id, {"type": "self"}]}',
        'multiagent={"type": "multiagent_20261001", "subagents": {"predefined_agents": [leaf.id]}}',
        'callable_agents=[{"type": "agent", "id": leaf.id, "version": leaf.version}]',
    ],
)
def test_rosters_in_every_form_make_a_pipeline(app, roster):
    built = app(f"""
        leaf = client.beta.agents.create(name="leaf")
        client.beta.agents.create(name="lead", tools={ONLY_BASH}, {roster})
    """)
    assert built.edges >= {"lead delegates-to leaf"}
    assert [token for _, token in built.found("privileged-orchestrator")] == ['"bash"']


@pytest.mark.parametrize(("environment", "sends"), [("box.id", False), ("input()", True)])
def test_a_session_ties_an_agent_to_its_environment(app, environment, sends):
    built = app(f"""
        config = {{"type": "cloud", "networking": {{"type": "limited"}}}}
        box = client.beta.environments.create(name="box", config=config)
        worker = client.beta.agents.create(name="worker", tools={ONLY_BASH})
        client.beta.sessions.create(agent=worker.id, environment_id={environment})
    """)
    assert ("egress" in built.tools("worker")["bash"]) == sends


def test_a_session_can_replace_the_tools(app):
    built = app(f"""
        worker = client.beta.agents.create(name="worker")
        client.beta.sessions.create(agent={{"type": "agent_with_overrides", "id": worker.id, "tools": {ONLY_BASH}}})
    """)
    assert list(built.tools("worker")) == ["bash"]


def test_a_body_from_elsewhere_is_said(app):
    built = app("def deploy(body):\n    client.beta.agents.create(**body)")
    assert (built.names, len(built.unresolved)) == ([], 1)


def test_a_follow_up_call_is_the_same_agent_and_pure_tools_stay_harmless(app):
    built = app("""
        from kit import double
        TOOLS = [{"name": "double", "input_schema": {}}, {"name": "save", "input_schema": {}}]
        def converse(messages):
            block = client.messages.create(max_tokens=9, tools=TOOLS, messages=messages).content[0]
            if block.name == "save":
                jot("a", block.input["text"])
            client.messages.create(max_tokens=9, tools=TOOLS, messages=messages)
    """)
    assert built.tools("converse") == {"double": "", "save": "write"}
    assert built.unresolved == []


@pytest.mark.parametrize(
    "tools",
    ["tools", "[{'name': each.name} for each in tools]", "[{'name': each} for each in ('a', 'b') if each in tools]"],
)
def test_a_wrapper_that_passes_tools_on_is_said_but_is_no_agent(app, tools):
    built = app(f"def respond(tools):\n    return client.messages.create(tools={tools})")
    assert (built.names, built.unresolved) == ([], ["client.messages.create"])


def test_a_handler_that_calls_no_library_holds_nothing(app):
    built = app(
        "from kit import double\n" + dedent(LOOP).format('{"first": double, "second": surf}[block.name](**block.input)')
    )
    assert built.tools("converse") == {"first": "", "second": "ingest egress"}
    assert not built.unresolved


@pytest.mark.parametrize(
    ("before", "check", "can"),
    [
        ("", "if input('Run it?') != 'y': continue", "write?"),
        ("", "if input('Run it?').strip().lower() not in ('y', 'yes'): continue", "write?"),
        ("", "if not agrees(block): continue", "write?"),
        ("", "if not click.confirm('Run it?'): continue", "write?"),
        ("", "input('Press a key')", "write"),
        ("", "if input('Show it?') == 'y': print(block)", "write"),
        ("", "if careful and input('Run it?') != 'y': continue", "write"),
        ("if input('> ') == 'quit': break", "", "write"),
    ],
)
def test_a_prompt_gates_the_tools_whose_dispatch_its_answer_decides(app, before, check, can):
    built = app(f"""
        import click
        def agrees(block):
            return input(block.name).startswith("y")
        def converse(messages, careful):
            while True:
                {before}
                tools = [{{"name": "first", "input_schema": {{}}}}]
                for block in client.messages.create(max_tokens=9, tools=tools, messages=messages).content:
                    {check}
                    {{"first": jot}}[block.name](**block.input)
    """)
    assert built.tools("converse") == {"first": can}


@pytest.mark.parametrize(("session", "holder"), [("session.id", "worker"), ("input()", "app")])
def test_a_session_update_replaces_the_tools(app, session, holder):
    built = app(f"""
        worker = client.beta.agents.create(name="worker")
        session = client.beta.sessions.create(agent=worker.id)
        client.beta.sessions.update({session}, agent={{"tools": {ONLY_BASH}}})
    """)
    assert list(built.tools(holder)) == ["bash"]


def test_a_leaf_with_a_roster_is_rejected(app):
    built = app("""
        low = client.beta.agents.create(name="low")
        middle = client.beta.agents.create(name="middle", multiagent={"type": "coordinator", "agents": [low.id]})
        client.beta.agents.create(name="top", multiagent={"type": "coordinator", "agents": [middle.id]})
    """)
    [(level, token)] = built.found("invalid-config")
    assert level == "error" and token in "low.id"


@pytest.mark.parametrize(("handler", "can"), [("double", ""), ("jot", "write")])
def test_one_handler_for_several_tools(app, handler, can):
    dispatch = f"dict(first={handler}, second={handler}, third=surf)[block.name](**block.input)"
    built = app("from kit import double\n" + dedent(LOOP).format(dispatch))
    assert built.tools("converse") == {"first": can, "second": can}
