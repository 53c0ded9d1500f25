import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from studies import exported


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            served.keys.append(self.headers["authorization"])
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": served.reply}}]}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.keys = []
        served.options = "--question", "MI-6MOS", "--model", "m", "--base-url", f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever).start()
        yield served
        served.shutdown()


def test_a_failed_answer_is_asked_again(study, cli, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    server.reply = "Perhaps"
    assert "3 failed" in cli("run", study, *server.options, exits=3).stderr
    server.reply = "yes"
    cli("run", study, *server.options)
    assert [row["basis"] for row in exported(cli, "m").values()] == ["model", "model", "model", "silence"]
    assert set(server.keys) == {"Bearer none"}


def test_a_run_refuses_another_method(study, cli, server):
    assert "made with rules" in cli("run", study, "--name", "pilot", *server.options, exits=1).stderr
