"""A model on loopback that calls one tool and then stops, in Anthropic's API and in OpenAI's."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def anthropic(request, tool, arguments):
    names = [own["name"] for own in request.get("tools", []) if own["name"].endswith(tool)]
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if calls := names and "tool_result" not in json.dumps(request["messages"]):
        block = {"type": "tool_use", "id": "toolu_1", "name": names[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "role": "assistant", "model": request["model"], "content": []}
    end = {"stop_reason": "tool_use" if calls else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"type": "message", "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": end, "usage": usage},
        {"type": "message_stop"},
    ]


def openai(request, tool, arguments):
    offered = [
        {"name": own["name"]} | ({"namespace": group["name"]} if own is not group else {})
        for group in request.get("tools", [])
        for own in group.get("tools", [group])
        if own.get("name", "").endswith(tool)
    ]
    text = {"type": "output_text", "text": "Done."}
    item = {"type": "message", "role": "assistant", "content": [text]}
    if offered and "function_call_output" not in json.dumps(request["input"]):
        call = {"type": "function_call", "call_id": "call_1", "arguments": json.dumps(arguments)}
        item = call | offered[0]
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


class Model(ThreadingHTTPServer):
    """`heard` holds the text of each request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.call = None
        self.heard = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        api = {"/v1/messages": anthropic, "/v1/responses": openai}.get(self.path.split("?")[0])
        if not api:
            return self.send_error(404)
        self.server.heard.append(text)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in api(json.loads(text), *self.server.call):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
