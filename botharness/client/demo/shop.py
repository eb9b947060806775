"""The practice site: a stationery shop on a loopback port, with one pretend customer."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

USER, PASSWORD = "guest", "practice"
THANKS = "Thank you for your order"
LONGEST_FORM = 10_000
#: Each has a picture of its number in shop.html.
GOODS = {"Dot-grid notebook": 14, "Brass pencil": 9, "Midnight ink": 11, "Letter set": 16}

_FRAME = Path(__file__).with_name("shop.html").read_text(encoding="utf-8")


@dataclass
class Visit:
    basket: list[str] = field(default_factory=list)
    signed_in: bool = False
    mistaken: bool = False
    note: str = ""


def _shelf(visit: Visit) -> str:
    goods = "".join(
        f'<li><svg class="g{n}" aria-hidden="true" viewBox="0 0 200 200"><use href="#g{n}"/></svg>'
        f'<h2>{name}</h2><p>€{price}</p><button name="add" value="{name}" aria-label="Add {name}">'
        f"{'In your basket ✓' if name in visit.basket else 'Add to basket'}</button></li>"
        for n, (name, price) in enumerate(GOODS.items())
    )
    return (
        '<h1>Good things to write with</h1><p class="lead">Small batches, made to last.</p>'
        f'<form method="post" action="/"><ul class="goods">{goods}</ul></form>'
    )


def _checkout(visit: Visit) -> str:
    if not visit.signed_in:
        hint = "That did not match. " if visit.mistaken else ""
        return (
            '<form class="card" method="post" action="/order"><h1>Sign in to check out</h1>'
            f"<p>{hint}Try <b>{USER}</b> and <b>{PASSWORD}</b>.</p>"
            '<label>User name<input name="user" autocomplete="off" autofocus></label>'
            '<label>Password<input name="password" type="password"></label>'
            "<button>Sign in</button></form>"
        )
    rows = "".join(f"<li>{name} <b>€{GOODS[name]}</b></li>" for name in visit.basket)
    return (
        f'<form class="card" method="post" action="/thanks"><h1>Your order</h1><ul>{rows}</ul>'
        '<label>Note for the courier<input name="note" autocomplete="off"></label>'
        "<button>Place order</button></form>"
    )


def _thanks(visit: Visit) -> str:
    if not visit.signed_in:
        return _checkout(visit)
    note = f"<p>Your note: {escape(visit.note)}</p>" if visit.note else ""
    return f'<div class="card"><h1>{THANKS}</h1>{note}<p>Nothing will be sent or paid.</p></div>'


_PAGES = {"/": _shelf, "/checkout": _checkout, "/order": _checkout, "/thanks": _thanks}


class Handler(BaseHTTPRequestHandler):
    def __init__(self, visit: Visit, *arguments: Any) -> None:
        self.visit = visit
        super().__init__(*arguments)

    def log_message(self, format: str, *arguments: Any) -> None:
        pass

    def do_GET(self) -> None:
        if self.path not in _PAGES:
            return self.send_error(404)
        page = _FRAME.replace("{count}", str(len(self.visit.basket)))
        self._answer(200, "Content-Type", "text/html; charset=utf-8")
        self.wfile.write(page.replace("{main}", _PAGES[self.path](self.visit)).encode())

    def do_POST(self) -> None:
        size = min(int(self.headers.get("Content-Length", 0)), LONGEST_FORM)
        form, visit = dict(parse_qsl(self.rfile.read(size).decode(errors="replace"))), self.visit
        if form.get("add") in GOODS and form["add"] not in visit.basket:
            visit.basket.append(form["add"])
        if self.path == "/order":
            given = form.get("user", "").strip().lower(), form.get("password", "").strip()
            visit.signed_in = given == (USER, PASSWORD)
            visit.mistaken = not visit.signed_in
        visit.note = form.get("note", visit.note)
        after = "/checkout" if self.path == "/order" and visit.mistaken else self.path
        self._answer(303, "Location", after if after in _PAGES else "/")

    def _answer(self, status: int, header: str, value: str) -> None:
        self.send_response(status)
        self.send_header(header, value)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()


@contextmanager
def serving() -> Iterator[str]:
    """Gives the shop's address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, Visit()))

    def serve() -> None:
        with server:
            server.serve_forever()

    threading.Thread(target=serve, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/"
    finally:
        # It waits for the server's thread, and the caller may be on the Host's loop.
        threading.Thread(target=server.shutdown, daemon=True).start()
