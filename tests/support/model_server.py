"""A scripted chat-completions server on 127.0.0.1."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG_UP = object()


def completion(content, finish_reason="stop", prompt_tokens=None, **message):
    usage = {"usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 7}} if prompt_tokens else {}
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return Response({"choices": [choice], **usage})


def structured(value, cited=(1,), reason="Because."):
    return json.dumps({"reason": reason, "value": value, "cited": list(cited)})


def error(status, message="", headers=None, **details):
    # The SDK's own waits between retries would take seconds.
    return Response({"error": {"message": message, **details}}, status, headers or {"retry-after-ms": "1"})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        response = self.server.respond(Call(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        self._send(response)

    def do_GET(self):
        is_ollama = self.path == "/api/tags" and self.server.ollama_models
        self._send(Response({"models": self.server.ollama_models}) if is_ollama else Response(b"Not found", 404))

    def _send(self, response):
        if response is HANG_UP:
            self.close_connection = True
            return
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"content-type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """Set `script` to a reply's text, a Response, or a function from a Call to either."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = "yes"
        self.calls = []
        self.ollama_models = []
        self.most_at_once = self._at_once = 0
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = "--model", "m", "--base-url", self.url

    def respond(self, call):
        with self._lock:
            self.calls.append(call)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        response = self.script(call) if callable(self.script) else self.script
        with self._lock:
            self._at_once -= 1
        return completion(response) if isinstance(response, str) else response

    def stall(self, _):
        """A script that gives no reply while the server is up."""
        self.closing.wait()
        return HANG_UP


@contextmanager
def serving():
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
