"""A stand-in for an OpenAI-compatible endpoint, on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def endpoint(answer):
    """`answer(request)` gives a reply, or an HTTP status. Yields the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            given = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            message = {"role": "assistant", "content": given}
            usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
            body = {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}], "usage": usage}
            is_refused = isinstance(given, int)
            sent = json.dumps({"error": self.headers["Authorization"]} if is_refused else body).encode()
            with suppress(OSError):
                self.send_response(given if is_refused else 200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(sent)))
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                self.wfile.write(sent)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def turn_of(request):
    return sum(message["role"] == "assistant" for message in request["messages"])
