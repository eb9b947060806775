"""A site that serves the pages a test gives it. It needs only the standard library, and runs
as a script (`site.py PORT`), so that it can also serve from a container.

    PUT /_page/NAME                   stores a page; its headers come as JSON in X-Headers
    GET /NAME, POST /NAME             serves it, after ?delay=MS if given
    GET /_hits/NAME                   how it was requested so far, as JSON
    GET /slow?delay=MS                a short text
    GET /events, GET /flood           a stream of events, or of bytes, that does not end
"""

import json
import sys
import threading
import time
import uuid
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

PAGES = {"slow": (200, {"Content-Type": "text/plain"}, b"slow answer")}
HITS = defaultdict(list)
STREAMS = {
    "events": ("text/event-stream", b"data: tick\n\n", 0.03),
    "flood": ("application/octet-stream", b"x" * 4_000_000, 0.001),
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def stream(self, kind, piece, gap):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.close_connection = True
        for _ in range(2000):
            self.wfile.write(piece)
            time.sleep(gap)

    def do_PUT(self):
        status, headers = json.loads(self.headers["X-Headers"])
        PAGES[self.path.removeprefix("/_page/")] = (status, headers, self.body())
        self.answer(200, {}, b"")

    def do_GET(self):
        url = urlsplit(self.path)
        name = url.path[1:]
        if name.startswith("_hits/"):
            return self.answer(200, {}, json.dumps(HITS[name.removeprefix("_hits/")]).encode())
        body = self.body().decode(errors="replace")
        HITS[name].append({"method": self.command, "query": url.query, "body": body})
        time.sleep(int(parse_qs(url.query).get("delay", ["0"])[0]) / 1000)
        with suppress(ConnectionError):
            if name in STREAMS:
                return self.stream(*STREAMS[name])
            self.answer(*PAGES.get(name, (404, {"Content-Type": "text/plain"}, b"Not here")))

    do_POST = do_GET


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)


class Site:
    """`origin` and `other_origin` are two host names by which the browser reaches one server."""

    def __init__(self, control, origin, other_origin):
        self.control, self.origin, self.other_origin = control, origin, other_origin
        self._open = build_opener(ProxyHandler({})).open

    def page(self, content, *, name=None, status=200, headers=None, other=False):
        name = name or uuid.uuid4().hex[:8]
        body = content if isinstance(content, bytes) else f"<!doctype html>{content}".encode()
        headers = {"Content-Type": "text/html; charset=utf-8", **(headers or {})}
        described = {"X-Headers": json.dumps([status, headers])}
        self._open(Request(f"{self.control}/_page/{name}", body, described, method="PUT")).close()
        return f"{self.other_origin if other else self.origin}/{name}"

    def hits(self, url):
        with self._open(f"{self.control}/_hits{urlsplit(url).path}") as answer:
            return json.load(answer)


if __name__ == "__main__":
    Server(("", int(sys.argv[1])), Handler).serve_forever()
else:
    import pytest

    @pytest.fixture(scope="session")
    def site():
        with Server(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            origin = f"http://127.0.0.1:{server.server_port}"
            yield Site(origin, origin, f"http://localhost:{server.server_port}")
            server.shutdown()
