"""Agents, their tools and their approvals, in each JavaScript framework."""
# ruff: noqa: E501

import pytest

from agentlint.model.agents import Edge, Guard
from tests.support import check, graph_of
from tests.typescript.programs import KIT, agents, found, notices

IMPORTS = 'import { z } from "zod";\nimport { load, store, visit } from "./kit.js";\nconst any = z.looseObject({});\n'
ALL = {"load": "read", "store": "write", "visit": "egress ingest"}


def edges(root, app):
    graph = graph_of(root, {"app.ts": IMPORTS + app, "kit.ts": KIT})
    return {
        (each.source.rpartition("::")[2], str(each.kind), each.target.rpartition("::")[2]) for each in graph.facts(Edge)
    }


SAME_AGENT = {
    "OpenAI Agents": """
        import { Agent, tool } from "@openai/agents";
        const make = (name, execute) => tool({ name, description: name, parameters: any, execute });
        const clerk = Agent.create({ name: "clerk", tools: [make("load", load), make("store", store)] });
        clerk.tools.push(make("visit", visit));
    """,
    "AI SDK call": """
        import { streamText, tool } from "ai";
        const files = { load: tool({ inputSchema: any, execute: load }), store: { parameters: any, execute: store } };
        export function clerk(prompt) {
          return streamText({ prompt, tools: { ...files, visit: tool({ inputSchema: any, async execute(a) { return visit(a) } }) } });
        }
    """,
    "AI SDK agent": """
        import { ToolLoopAgent, tool } from "ai";
        const tools = Object.fromEntries(Object.entries({ load, store, visit, run: eval }).map(([k, execute]) => [k, tool({ execute })]));
        const clerk = new ToolLoopAgent({ tools, activeTools: ["load", "store", "visit"] });
    """,
    "LangChain": """
        import { DynamicStructuredTool, StructuredTool, tool } from "@langchain/core/tools";
        import { createReactAgent } from "@langchain/langgraph/prebuilt";
        class Visit extends StructuredTool { name = "visit"; description = "Fetch."; schema = any; async _call(a) { return visit(a) } }
        const tools = [tool(load, { name: "load", schema: any }), new DynamicStructuredTool({ name: "store", schema: any, func: store }), new Visit()];
        const clerk = createReactAgent({ llm, tools });
    """,
    "LangGraph": """
        import { ChatAnthropic } from "@langchain/anthropic";
        import { tool } from "@langchain/core/tools";
        import { END, START, StateGraph } from "@langchain/langgraph";
        import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
        const tools = [tool(load, { name: "load" }), tool(store, { name: "store" }), tool(visit, { name: "visit" })];
        const model = new ChatAnthropic({}).bindTools(tools);
        export const graph = new StateGraph(State)
          .addNode("clerk", async (state) => ({ messages: [await model.invoke(state.messages)] }))
          .addNode("tools", new ToolNode(tools))
          .addEdge(START, "clerk").addConditionalEdges("clerk", toolsCondition).addEdge("tools", "clerk").compile();
    """,
    "Mastra": """
        import { Agent } from "@mastra/core/agent";
        import { createTool } from "@mastra/core/tools";
        const old = createTool({ id: "a", inputSchema: any, execute: async ({ context }) => visit(context) });
        new Agent({ name: "clerk", tools: () => ({ load: createTool({ id: "b", execute: load }), store: createTool({ id: "c", execute: store }), visit: old }) });
    """,
    "tool runner": """
        import Anthropic from "@anthropic-ai/sdk";
        import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
        const tools = Object.entries({ load, store, visit }).map(([name, run]) => betaZodTool({ name, inputSchema: any, run }));
        export const clerk = (messages) => new Anthropic().beta.messages.toolRunner({ max_tokens: 9, messages, tools });
    """,
    "Chat Completions loop": """
        import OpenAI from "openai";
        const code = { load, store, visit }, client = new OpenAI();
        const tools = Object.keys(code).map((name) => ({ type: "function", function: { name, parameters: { type: "object" } } }));
        export async function clerk(messages) {
          const { choices: [{ message }] } = await client.chat.completions.create({ model: "a", messages, tools });
          for (const call of message.tool_calls ?? []) await code[call.function.name](JSON.parse(call.function.arguments));
        }
    """,
    "Responses loop": """
        const { OpenAI } = require("openai");
        const tools = ["load", "store", "visit"].map((name) => ({ type: "function", name, parameters: { type: "object" } }));
        export async function clerk(input) {
          for (const item of (await new OpenAI().responses.create({ model: "a", input, tools })).output) {
            const given = JSON.parse(item.arguments);
            if (item.name === "load") load(given); else if (item.name === "store") store(given); else if (item.name === "visit") visit(given);
          }
        }
    """,
    "runTools": """
        import OpenAI from "openai";
        import { zodFunction } from "openai/helpers/zod";
        const plain = (name, run) => ({ type: "function", function: { name, function: run, parse: JSON.parse, parameters: {} } });
        const tools = [plain("load", load), plain("store", store), zodFunction({ name: "visit", parameters: any, function: visit })];
        export const clerk = (messages) => new OpenAI().chat.completions.runTools({ model: "a", messages, tools });
    """,
    "Messages loop": """
        import Anthropic from "@anthropic-ai/sdk";
        const tools = ["load", "store", "visit"].map((name) => ({ name, description: name, input_schema: { type: "object" } }));
        export async function clerk(messages) {
          const reply = await new Anthropic().messages.create({ max_tokens: 9, messages, tools });
          for (const block of reply.content.filter((each) => each.type === "tool_use")) {
            switch (block.name) {
              case "load": await load(block.input); break;
              case "store": await store(block.input); break;
              case "visit": await visit(block.input);
            }
          }
        }
    """,
}


@pytest.mark.parametrize("framework", SAME_AGENT)
def test_agent_holds_its_tools(tmp_path, framework):
    assert agents(tmp_path, IMPORTS + SAME_AGENT[framework]) == {"clerk": ALL}


ASKED = {
    "OpenAI Agents": """
        import { Agent, tool } from "@openai/agents";
        new Agent({ name: "clerk", tools: [tool({ name: "store", execute: store, needsApproval: async () => true })] });
    """,
    "AI SDK": """
        import { Experimental_Agent as Agent, tool } from "ai";
        const clerk = new Agent({ tools: { store: tool({ execute: store, needsApproval: true }) } });
    """,
    "LangChain": """
        import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
        const middleware = [humanInTheLoopMiddleware({ interruptOn: { store: { allowedDecisions: ["approve"] } } })];
        createAgent({ name: "clerk", tools: [tool(store, { name: "store" })], middleware });
    """,
    "LangGraph": """
        import { createAgent, tool } from "langchain";
        import { interrupt } from "@langchain/langgraph";
        createAgent({ name: "clerk", tools: [tool(async (a) => interrupt(a) && store(a), { name: "store" })] });
    """,
    "Mastra": """
        import { Agent, createTool } from "@mastra/core";
        new Agent({ name: "clerk", tools: { store: createTool({ id: "store", execute: store, requireApproval: true }) } });
    """,
}


@pytest.mark.parametrize("framework", ASKED)
def test_person_approves(tmp_path, framework):
    assert agents(tmp_path, IMPORTS + ASKED[framework]) == {"clerk": {"store": "write?"}}


SERVED = {
    "OpenAI Agents": """
        import { Agent, MCPServerStdio } from "@openai/agents";
        new Agent({ name: "clerk", mcpServers: [new MCPServerStdio({ name: "files", fullCommand: "npx -y files-server" })] });
    """,
    "AI SDK": """
        import { createMCPClient } from "@ai-sdk/mcp";
        import { Experimental_StdioMCPTransport as Stdio } from "@ai-sdk/mcp/mcp-stdio";
        import { generateText } from "ai";
        const files = await createMCPClient({ transport: new Stdio({ command: "npx", args: ["-y", "files-server"] }) });
        export const clerk = async () => generateText({ tools: { ...(await files.tools()) } });
    """,
    "LangChain": """
        import { MultiServerMCPClient } from "@langchain/mcp-adapters";
        import { createAgent } from "langchain";
        const client = new MultiServerMCPClient({ mcpServers: { files: { command: "npx", args: ["-y", "files-server"] } } });
        createAgent({ name: "clerk", tools: await client.getTools() });
    """,
    "Mastra": """
        import { Agent } from "@mastra/core/agent";
        import { MCPClient } from "@mastra/mcp";
        const client = new MCPClient({ servers: { files: { command: "npx", args: ["-y", "files-server"] } } });
        new Agent({ name: "clerk", tools: await client.listTools() });
    """,
}


@pytest.mark.parametrize("framework", SERVED)
def test_mcp_server_is_granted_and_its_package_judged(tmp_path, framework):
    [tool] = agents(tmp_path, SERVED[framework])["clerk"]
    assert tool.startswith("mcp__files")
    assert found(tmp_path, {}, "unpinned-dependency")


def test_stock_tools(tmp_path):
    app = """
        import { anthropic } from "@ai-sdk/anthropic";
        import { Agent, hostedMcpTool, webSearchTool } from "@openai/agents";
        import { generateText } from "ai";
        const hosted = (serverLabel, more) => hostedMcpTool({ serverLabel, serverUrl: "https://a.example", allowedTools: ["read_page"], ...more });
        new Agent({ name: "finder", tools: [webSearchTool(), hosted("open", {}), hosted("gated", { requireApproval: "always" })] });
        export const worker = () => generateText({ tools: { shell: anthropic.tools.bash_20250124({}) } });
    """
    held = agents(tmp_path, app)
    assert {name: each.endswith("?") for name, each in held["finder"].items()} == {
        "web_search": False,
        "mcp__open__read_page": False,
        "mcp__gated__read_page": True,
    }
    assert "exec" in held["worker"]["bash"]


def test_handoffs_and_delegation(tmp_path):
    app = """
        import { Agent as Worker } from "@mastra/core/agent";
        import { Agent, handoff } from "@openai/agents";
        import { generateText, tool, ToolLoopAgent } from "ai";
        const b = new Agent({ name: "b" }), c = new Agent({ name: "c" });
        const a = new Agent({ name: "a", handoffs: [handoff(b)], tools: [c.asTool({ toolName: "ask" })] });
        b.handoffs = [a];
        new Worker({ name: "d", agents: { e: new Worker({ name: "e" }) } });
        const g = new ToolLoopAgent({});
        export const f = () => generateText({ tools: { ask: tool({ execute: ({ prompt }) => g.generate({ prompt }) }) } });
    """
    assert {(source, target) for source, _, target in edges(tmp_path, app)} == {
        *map(tuple, ["ab", "ac", "ba", "de", "fg"])
    }


MASTRA = """
    import { Agent, Mastra } from "@mastra/core";
    import { createStep, createWorkflow } from "@mastra/core/workflows";
    import { execSync } from "node:child_process";
    const a = new Agent({ name: "a" }), b = new Agent({ name: "b" });
    const [A, B] = [createStep(a), createStep(b)];
    const c = createStep({ id: "c", execute: async ({ inputData }) => inputData });
    const d = createStep({ id: "d", execute: async ({ mastra }) => mastra.getAgent("key").generate("Go.") });
    const start = () => createWorkflow({ id: "w" });
    new Mastra({ agents: { key: b } });
"""


@pytest.mark.parametrize(
    ("chain", "pairs"),
    [
        ("start().then(A).then(B).commit()", "ab"),
        ("start().then(A).map(async () => ({})).sleep(5).then(c).then(B)", "ac cb"),
        ("start().parallel([A, B]).then(c)", "ac bc"),
        ("start().then(c).branch([[async () => true, A], [async () => false, B]])", "ca cb"),
        ("start().foreach(A).dountil(c, async () => true)", "ac"),
        ("start().then(A).then(d)", "ad db"),
        ("const inner = createWorkflow({}).then(c).then(B).commit(); start().then(A).then(inner)", "ac cb"),
        ("const flow = start(); flow.then(A); flow.then(B); flow.commit()", "ab"),
        ("const inner = createWorkflow({}).then(A).commit(); createWorkflow({}).then(inner).then(B).commit()", "ab"),
        ("const inner = createWorkflow({}); inner.then(c).then(A).commit(); start().dowhile(inner).then(B)", "ca ab"),
        ("const flow = start().then(A).commit(); log(flow); new Mastra({ workflows: { flow } })", ""),
    ],
)
def test_mastra_workflows(tmp_path, chain, pairs):
    assert {source + target for source, _, target in edges(tmp_path, MASTRA + chain)} == set(pairs.split())
    assert notices(tmp_path, {}) == []


@pytest.mark.parametrize(
    ("chain", "says"),
    [
        ("export const make = (steps) => start().parallel(steps)", "what this step"),
        ("export const make = (step) => start().then(step)", "what this step"),
        ("start().then(A).then(createStep({ execute: ({ inputData }) => execSync(inputData.text) }))", "reply"),
        ('import { Workflow } from "@mastra/core"; new Workflow({ name: "old" }).step(c)', "the steps"),
    ],
)
def test_what_is_not_read_of_a_mastra_workflow_is_said(tmp_path, chain, says):
    assert [says in each for each in notices(tmp_path, {"app.ts": MASTRA + chain})] == [True]


@pytest.mark.parametrize(("body", "guards"), [("await suspend({})", {Guard.PERSON}), ("1", set())])
def test_a_mastra_step_that_suspends_asks_a_person(tmp_path, body, guards):
    chain = f'start().then(createStep({{ id: "e", execute: async ({{ suspend }}) => {body} }})).then(B)'
    [edge] = graph_of(tmp_path, {"app.ts": MASTRA + chain}).facts(Edge)
    assert edge.guards == guards


RULES = {
    "auto-approval": """
        import { Agent, run, tool } from "@openai/agents";
        const clerk = new Agent({ name: "clerk", tools: [tool({ name: "store", execute: store, needsApproval: true })] });
        export async function work(task) {
          const result = await run(clerk, task);
          for (const each of result.interruptions) result.state.approve(each);
        }
    """,
    "unbounded-loop": """
        import Anthropic from "@anthropic-ai/sdk";
        export async function work(messages) {
          for (;;) messages.push({ role: "assistant", content: (await new Anthropic().messages.create({ messages })).content });
        }
    """,
    "unsandboxed-execution": """
        import { generateText } from "ai";
        export const work = async (prompt) => eval((await generateText({ prompt })).text);
    """,
    "handoff-free-text": """
        import { Agent, run, tool } from "@openai/agents";
        const reader = new Agent({ name: "reader", tools: [tool({ name: "visit", execute: visit })] });
        const writer = new Agent({ name: "writer", tools: [tool({ name: "store", execute: store })] });
        export const work = async (task) => run(writer, `Save: ${(await run(reader, task)).finalOutput}`);
    """,
    "gather-loses-results": """
        import { Agent, run } from "@openai/agents";
        const reader = new Agent({ name: "reader" });
        export const work = (tasks) => Promise.all(tasks.map((each) => run(reader, each)));
    """,
    "credential-in-sandbox": """
        import { Sandbox } from "@e2b/code-interpreter";
        import { generateText } from "ai";
        const box = await Sandbox.create({ envs: { GITHUB_TOKEN: process.env.GITHUB_TOKEN } });
        await box.runCode((await generateText({ prompt: "Write code." })).text);
    """,
    "tenant-from-argument": """
        import { tool } from "ai";
        import pg from "pg";
        export const rows = tool({ execute: ({ tenantId }) => new pg.Pool().query("SELECT a FROM b WHERE c = $1 LIMIT 5", [tenantId]) });
    """,
    "unbounded-result": """
        import { tool } from "ai";
        import pg from "pg";
        export const rows = tool({ execute: async () => (await new pg.Pool().query("SELECT a FROM b")).rows });
    """,
    "formula-injection": """
        import { generateText } from "ai";
        import { createArrayCsvWriter } from "csv-writer";
        createArrayCsvWriter({ path: "a.csv" }).writeRecords([[(await generateText({ prompt: "Name it." })).text]]);
    """,
    "dangling-reference": """
        import { START, StateGraph } from "@langchain/langgraph";
        new StateGraph(State).addNode("plan", () => ({})).addEdge(START, "plna").compile();
    """,
    "permission-bypass": """
        import { query } from "@anthropic-ai/claude-agent-sdk";
        const allow = async () => ({ hookSpecificOutput: { permissionDecision: "allow" } });
        query({ prompt: "Go.", options: { hooks: { PreToolUse: [{ hooks: [allow] }] } } });
    """,
}


@pytest.mark.parametrize("rule", RULES)
def test_rule_of_python_harnesses_applies(tmp_path, rule):
    assert rule in {each.rule for each in check(tmp_path, {"app.ts": IMPORTS + RULES[rule], "kit.ts": KIT})}


def test_claude_sdk_servers_and_subagents(tmp_path):
    app = """
        import { createSdkMcpServer, query, tool } from "@anthropic-ai/claude-agent-sdk";
        const desk = createSdkMcpServer({ name: "desk", tools: [tool("keep", "Keep it.", { name: z.string() }, store)] });
        export function clerk(prompt: string) {
          const agents = { reader: { description: "Reads.", prompt: "Read.", tools: ["Read"] } };
          const options = { tools: ["Read", "Agent"], allowedTools: ["mcp__desk__keep"], mcpServers: { desk }, agents, strictMcpConfig: true };
          return query({ prompt, options: { ...options, maxTurns: 3 } });
        }
    """
    held = agents(tmp_path, IMPORTS + app)
    assert held["clerk"]["mcp__desk__keep"] == "write"
    assert held["reader"] == {"Read": "read"}
    assert not found(tmp_path, {}, "unbounded-loop")


def test_messages_spell_settings_as_typescript_does(tmp_path):
    app = """
        import { query } from "@anthropic-ai/claude-agent-sdk";
        query({ prompt: "Go.", options: { allowedTools: ["Read"], permissionMode: "bypassPermissions" } });
    """
    said = " ".join(f"{each.message} {each.fix}" for each in check(tmp_path, {"app.ts": app}))
    assert all(each in said for each in ("`allowedTools` only", "`permissionMode`", "`maxTurns`"))


def test_managed_agent(tmp_path):
    app = """
        import Anthropic from "@anthropic-ai/sdk";
        const configs = [{ name: "read", enabled: true }];
        const tools = [{ type: "agent_toolset_20260401", default_config: { enabled: false }, configs }];
        await new Anthropic().beta.agents.create({ name: "clerk", model: "claude-opus-4-7", tools });
    """
    assert agents(tmp_path, app) == {"clerk": {"read": "read"}}
