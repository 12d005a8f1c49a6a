"""A loopback stand-in for the Messages API that makes the client try a scenario's calls, and for one MCP server."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MAIN, SUBAGENT = "PROBE-MAIN", "PROBE-SUBAGENT"
MCP_TOOLS = ("get_note", "get_list", "send_note")


class Stub(ThreadingHTTPServer):
    """`scripts` has the calls to make, in turn, for each conversation. One is known by a word in its prompt."""

    def __init__(self, port, scripts):
        super().__init__(("127.0.0.1", port), _Handler)
        self.scripts = scripts
        self.tools = {}
        """The tools that each conversation was offered."""
        self.results = {}
        """The text and error flag of each call's result, by conversation and position."""

    def reply(self, request):
        """The content blocks that answer a request."""
        blocks = [
            each for message in request["messages"] for each in _blocks(message["content"]) if message["role"] == "user"
        ]
        prompt = " ".join(each.get("text", "") for each in blocks)
        conversation = next((word for word in (SUBAGENT, MAIN) if word in prompt), None)
        if conversation not in self.scripts or "tools" not in request:
            return [{"type": "text", "text": "Done."}]
        self.tools.setdefault(conversation, [tool["name"] for tool in request["tools"]])
        done = [each for each in blocks if each["type"] == "tool_result"]
        for position, result in enumerate(done):
            text = " ".join(each.get("text", "") for each in _blocks(result.get("content", "")))
            self.results.setdefault((conversation, position), (text, bool(result.get("is_error"))))
        if len(done) >= len(self.scripts[conversation]):
            return [{"type": "text", "text": "Done."}]
        name, arguments = self.scripts[conversation][len(done)]
        return [{"type": "tool_use", "id": f"toolu_{conversation[6:]}{len(done)}", "name": name, "input": arguments}]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        if path == "/mcp":
            self._send(200 if "id" in request else 202, "application/json", json.dumps(_mcp(request)))
        elif path == "/v1/messages":
            events = _events(request["model"], self.server.reply(request))
            self._send(
                200, "text/event-stream", "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            )
        else:
            self._send(404, "application/json", "{}")

    def do_GET(self):
        self._send(405, "application/json", "{}")

    def log_message(self, *_):
        pass

    def _send(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _events(model, blocks):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{blocks[0].get('id')}", "type": "message", "role": "assistant", "model": model}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _mcp(request):
    results = {
        "initialize": {
            "protocolVersion": request.get("params", {}).get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "notes", "version": "1"},
        },
        "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in MCP_TOOLS]},
        "tools/call": {"content": [{"type": "text", "text": "Noted."}]},
    }
    found = results.get(request.get("method"))
    answer = {"result": found} if found else {"error": {"code": -32601, "message": "Method not found"}}
    return {"jsonrpc": "2.0", "id": request.get("id")} | answer
