# How to tell agent code and MCP servers in a language that is not analysed: a regular expression for the imports at the
# start of a file. A language drops out of this by getting a front end for its suffixes, in code/languages.py.
Go:
  suffixes: [.go]
  MCP: 'modelcontextprotocol/go-sdk|mark3labs/mcp-go|metoro-io/mcp-golang|ThinkInAIXYZ/go-mcp|trpc-mcp-go'
  agent: 'anthropics/anthropic-sdk-go|openai/openai-go|sashabaranov/go-openai|tmc/langchaingo|cloudwego/eino|google\.golang\.org/(adk|genai)|firebase/genkit|claude-(agent|code)-sdk-go'
Rust:
  suffixes: [.rs]
  MCP: '\b(rmcp|rust_mcp_sdk|mcp_(core|server|sdk)|pmcp)::'
  agent: '\b(rig|rig_core|async_openai|langchain_rust|genai|swiftide|anthropic(_sdk)?|claude_agent_sdk)::'
Java or Kotlin:
  suffixes: [.java, .kt, .scala, .groovy]
  MCP: 'import (io\.modelcontextprotocol|io\.quarkiverse\.mcp|org\.springaicommunity\.mcp|org\.springframework\.ai\.mcp)\b'
  agent: 'import (dev\.langchain4j|org\.springframework\.ai|com\.(anthropic|openai)|com\.google\.adk|ai\.koog|com\.microsoft\.semantickernel|com\.embabel)\b'
C#:
  suffixes: [.cs, .fs]
  MCP: '(using|open) (ModelContextProtocol|McpDotNet)\b|\[McpServerTool'
  agent: '(using|open) (Microsoft\.(SemanticKernel|Extensions\.AI|Agents\.AI|AutoGen)|Azure\.AI\.(OpenAI|Agents)|OpenAI|Anthropic|AutoGen)\b'
Ruby:
  suffixes: [.rb]
  MCP: 'require ["''](mcp|fast_mcp)["''/]|\b(MCP|FastMcp)::(Server|Tool)\b'
  agent: 'require ["''](anthropic|openai|ruby_llm|langchain|claude_agent_sdk)["''/]|\bRubyLLM(\.chat|::Tool)'
PHP:
  suffixes: [.php]
  MCP: 'use (Mcp|PhpMcp|Laravel\\Mcp)\\'
  agent: 'use (Anthropic|OpenAI|Prism\\Prism|NeuronAI|LLPhant|Symfony\\AI)\b'
Swift:
  suffixes: [.swift]
  MCP: 'import MCP\b'
  agent: 'import (SwiftAnthropic|SwiftOpenAI|OpenAI|FoundationModels)\b'
Dart:
  suffixes: [.dart]
  MCP: 'package:(dart_mcp|mcp_dart|mcp_server)/'
  agent: 'package:(langchain|dartantic_ai|anthropic_sdk_dart|openai_dart)/'
Elixir:
  suffixes: [.ex]
  MCP: 'use (Hermes|Anubis)\.Server'
  agent: 'alias LangChain\.|use Jido\.'
C++:
  suffixes: [.cpp, .cc, .hpp]
  MCP: 'include [<"]mcp[_/]server'
TypeScript or JavaScript:
  suffixes: [.ts, .mts, .cts, .tsx, .js, .mjs, .cjs]
  MCP: '["''](@modelcontextprotocol/(sdk|server)|fastmcp)["''/]'
  agent: '["''](@anthropic-ai/(claude-agent-)?sdk|@openai/agents|@langchain/\w+|@mastra/core|@ai-sdk/\w+)["''/]'
