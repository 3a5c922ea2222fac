"""Tests of the console's HTTP server: who may use it, and its limits."""
import json
import re
import socket
import time
from urllib.parse import urlsplit

from program import ROOT
from service import ServiceTest
from web import Tab, ask, fetch

STATUS = {"method": "status"}


class Web(ServiceTest):
    def start_console(self, *words, address="127.0.0.1:0", settings=""):
        self.rig = self.quick_rig(f"[console]\nlisten = {address}\n{settings}")
        self.start_service(*words, FOURFOLD_CONSOLE="")
        self.shown = self.answer("status")["console"]
        self.url = f"http://127.0.0.1:{urlsplit(self.shown).port}"

    def status_of(self, path, body=None, **headers):
        with fetch(self.url, path, body, **headers) as response:
            return response.status

    def tab(self):
        tab = Tab(self.url)
        self.addCleanup(tab.close)
        return tab

    def test_every_file_of_the_page_is_served_and_none_names_another_host(self):
        self.start_console()
        self.assertIn(f"the console is at {self.url}/\n", self.log.read_text())
        page = ROOT / "app/web/page"
        for path in (each for each in page.rglob("*") if each.is_file()):
            with fetch(self.url, f"/{path.relative_to(page)}") as response:
                self.assertEqual(response.read(), path.read_bytes())
                self.assertIn("frame-ancestors 'none'", response.headers["Content-Security-Policy"])
            self.assertEqual(re.findall(r"https?://(?!www.w3.org/2000/svg)", path.read_text()), [])
        self.assertEqual([self.status_of(path) for path in ("/", "/none", "/../Makefile")],
                         [200, 404, 404])

    def test_other_origins_and_host_names_are_refused_and_move_nothing(self):
        self.start_console("--clock=virtual")
        port = urlsplit(self.url).port
        jog = {"method": "jog", "params": {"arm": "F", "depth": 0}}
        for status, headers in [
            (403, {"Origin": "http://other.invalid"}), (403, {"Origin": "null"}),
            (403, {"Origin": f"http://127.0.0.1:{port + 1}"}), (403, {"Host": "other.invalid"}),
            (403, {"Host": f"localhost.other.invalid:{port}"}), (403, {"Host": "localhost:1@x"}),
            (403, {"Host": "other.invalid", "Origin": "http://other.invalid"}), (403, {"Host": ""}),
            (403, {"Sec_Fetch_Site": "same-site"}), (415, {"Content_Type": "text/plain"}),
            (410, {"Fourfold_Session": "0" * 32}), (410, {"Fourfold_Session": ""}),
        ]:
            self.assertEqual(self.status_of("/api/call", jog, **headers), status, headers)
        self.assertEqual(self.status_of("/", Host="other.invalid"), 403)
        self.assertEqual(self.status_of("/api/events", Sec_Fetch_Site="cross-site"), 403)
        self.assertEqual(self.status_of("/api/call"), 405)
        self.assertEqual(self.at_rest()["state"], "ready")
        for host in (f"localhost:{port}", "LOCALHOST:80", "[::1]:1"):
            self.assertEqual(self.status_of("/api/call", STATUS, Host=host, Origin=f"http://{host}",
                                            Sec_Fetch_Site="same-origin"), 200)

    def test_any_other_address_or_name_needs_the_token_which_is_kept_out_of_sight(self):
        tokens = set()
        for options in ({"address": "0.0.0.0:0"}, {"settings": "names = a.invalid, robot.invalid"},
                        {"settings": "token = always"}):
            self.start_console(**options)
            token = self.shown.split("#token=")[1]
            tokens.add(token)
            for path, body in (("/api/call", STATUS), ("/api/events", None)):
                self.assertEqual([self.status_of(path, body, Authorization=given) for given in (
                    "", "Bearer ", f"Bearer {token[:-1]}", f"Bearer {token[:-1]}!",
                    f"Bearer {token}")], [401, 401, 401, 401, 200])
            self.assertEqual(self.status_of("/", Host="robot.invalid"),
                             200 if "robot" in str(options) else 403)
            self.assertNotIn(token, self.log.read_text())
            self.end_service(self.service, self.log)
        path = self.state / "console-token"
        self.assertEqual((len(tokens), path.stat().st_mode & 0o027), (1, 0))
        path.write_bytes(b"\xef\xbb\xbfmy-own-token-of-some-length \r\n")
        self.start_console(settings="token = always")
        self.assertTrue(self.shown.endswith("#token=my-own-token-of-some-length"))
        self.end_service(self.service, self.log)
        path.write_text("short")
        self.start_service(FOURFOLD_CONSOLE="0.0.0.0:0")
        self.assertNotIn("console", self.answer("status"))
        self.assertIn("there is no console: ", self.log.read_text())

    def test_a_bad_or_taken_address_is_named(self):
        self.assert_refused(["daemon", "--rig", self.file(b"[console]\nlisten = robot:80")],
                            'line 2: "robot:80" is no address')
        with socket.create_server(("127.0.0.1", 0)) as taken:
            self.start_service(FOURFOLD_CONSOLE=str(taken.getsockname()[1]))
        self.assertIn("Address already in use", self.log.read_text())
        self.assertEqual(self.at_rest()["state"], "ready")

    def test_sizes_and_sessions_are_limited_and_a_stop_still_gets_through(self):
        self.start_console()
        self.assertEqual(self.status_of("/api/call", b"", Content_Length="122881"), 413)
        self.assertEqual(self.status_of("/api/call", b"", Transfer_Encoding="chunked"), 411)
        for body in (b"", b"[1]", b'{"method": "stop"}\n{"method": "stop"}', b"[" * 9000):
            self.assertEqual(self.status_of("/api/call", body), 400)
        self.assertEqual(ask(self.url, "stop", pad="x" * 120000)["error"]["kind"], "input")
        tabs = [self.tab() for _ in range(16)]
        self.assertEqual(self.status_of("/api/events"), 503)
        tabs[0].send("jog", moves="(R U)20")
        tabs[1].call("subscribe", motion=True)
        tabs[1].until(event="motion")
        self.assertEqual(ask(self.url, "stop")["result"], {"stopped": "jog"})
        self.assertIn("stopped", tabs[0].reply("jog")["error"]["message"])
        tabs.pop().close()
        while self.status_of("/api/events") != 200:
            time.sleep(0.01)

    def test_a_tab_owns_what_it_starts_and_its_closing_ends_that(self):
        self.start_console()
        owner, other = self.tab(), self.tab()
        owner.send("attempt")
        owner.until(event="prompt")
        self.assertIn("whose request is running", other.call("answer")["error"]["message"])
        owner.close()
        self.assertEqual(self.at_rest()["state"], "ready")
        self.assertEqual(ask(self.url, "history")["result"]["attempts"], 0)
        with fetch(self.url, "/api/call", {"method": "scramble", "params": {
                "count": 2, "time": 0}}) as response:
            self.assertEqual([json.loads(line).get("event") for line in response],
                             ["result", "result", None])
