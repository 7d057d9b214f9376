"""A real Chromium, and a folder served to it on loopback."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.support.runners import FOLDER
from tests.support.sandbox import lacking, program

_AXE = FOLDER / "axe/node_modules/axe-core/axe.min.js"
_OFFLINE = ["--disable-background-networking", "--disable-quic", "--disable-component-update", "--disable-sync"]


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def tab(**options):
    """Its `elsewhere` lists the requests that would have left this machine. They are not sent."""
    from playwright.sync_api import sync_playwright

    chromium = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=_OFFLINE).new_page(**options)
        page.elsewhere = []
        page.route(
            lambda url: not url.startswith(("http://127.0.0.1:", "file:", "data:")),
            lambda route: (page.elsewhere.append(route.request.url), route.abort()),
        )
        yield page


def serious_faults(page, selector='[class*="sayso-"]'):
    """What axe-core calls serious or critical in the elements that the selector names, by default in all of ours."""
    if not _AXE.exists():
        lacking("axe-core is not installed: run .ci/runners")
    page.add_script_tag(path=_AXE)
    violations = page.evaluate("selector => axe.run(selector)", selector)["violations"]
    return [
        (violation["id"], node["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
