"""Tests that a stop gets through, and is answered while whatever is in its way still waits."""
import json
import select
import socket
import threading
from urllib.parse import urlsplit

from service import PATIENCE_S, WAITING_SOLVE, ServiceTest
from web import Tab, ask, fetch

STOPPED = {"stopped": "jog"}
HEAD = b"POST /api/call HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
UNFINISHED = (b"", b"POST /api/c", HEAD, HEAD + b'Content-Length: 99\r\n\r\n{"method"')


def line(method, **params):
    return json.dumps({"id": method, "method": method, "params": params}).encode() + b"\n"


def has_news(connection):
    """Whether it has been answered or closed."""
    watcher = select.poll()
    watcher.register(connection, select.POLLIN)
    return bool(watcher.poll(0))


class StopTest(ServiceTest):
    def start_moving(self):
        self.start_service(FOURFOLD_CONSOLE="127.0.0.1:0")
        self.owner = self.client()
        self.url = self.owner.call("status")["result"]["console"]
        self.owner.call("subscribe", motion=True)
        self.owner.send("jog", moves="(R U)50", speed=5)
        while not self.owner.until(event="motion")["ms"]:
            pass

    def assert_halted(self):
        self.assertIn("stopped: a client", self.owner.reply("jog")["error"]["message"])
        self.assertEqual(self.at_rest()["state"], "stopped")


class Console(StopTest):
    def connect(self, sent, source="127.0.0.1"):
        connection = socket.create_connection(("127.0.0.1", urlsplit(self.url).port), PATIENCE_S,
                                              (source, 0))
        self.addCleanup(connection.close)
        connection.sendall(sent)
        return connection

    def crowd(self, count, source="127.0.0.1"):
        return [self.connect(UNFINISHED[i % len(UNFINISHED)], source) for i in range(count)]

    def test_a_stop_arrives_with_every_place_for_a_call_taken(self):
        self.withhold_tables("2x2x2")
        self.start_moving()
        for _ in range(40):
            call = fetch(self.url, "/api/call", {"method": "solve", "params": WAITING_SOLVE})
            self.addCleanup(call.close)
        with fetch(self.url, "/api/call", {"method": "status"}) as refused:
            self.assertEqual(refused.status, 503)
        with fetch(self.url, "/api/call", {"id": 7, "method": "stop"}) as stop:
            self.assertEqual((stop.status, json.load(stop)), (200, {"id": 7, "result": STOPPED}))
        self.assert_halted()
        self.assertEqual(ask(self.url, "status")["error"]["kind"], "busy")

    def test_a_stop_arrives_behind_idle_and_half_sent_requests(self):
        self.start_moving()
        crowd = self.crowd(180)
        self.assertEqual(ask(self.url, "stop")["result"], STOPPED)
        self.assertEqual(sum(map(has_news, crowd)), 0)
        self.assert_halted()

    def test_a_stop_arrives_behind_more_than_there_is_room_for_which_push_out_only_their_own(self):
        self.start_moving()
        tab = Tab(self.url)
        self.addCleanup(tab.close)
        neighbour = self.connect(HEAD, source="127.0.0.2")
        crowd = self.crowd(600)
        self.assertEqual(ask(self.url, "stop")["result"], STOPPED)
        self.assertEqual([has_news(each) for each in (neighbour, crowd[0], crowd[-1])],
                         [False, True, False])
        self.assert_halted()
        self.assertEqual(tab.call("status")["result"]["state"], "stopped")

    def test_a_stop_arrives_behind_crowds_from_several_addresses(self):
        self.start_moving()
        crowds = [self.crowd(150, f"127.0.0.{last}") for last in (2, 3, 4)]
        self.assertEqual(ask(self.url, "stop")["result"], STOPPED)
        self.assertEqual([sum(map(has_news, crowd)) for crowd in crowds], [150, 45, 0])
        self.assert_halted()

    def test_a_stop_goes_ahead_of_its_own_session_and_after_that_has_ended(self):
        self.start_moving()
        tab = Tab(self.url)
        self.addCleanup(tab.close)
        bodies = [line("status", pad="x" * 100000)] * 5 + [line("home"), line("stop")]
        head = HEAD + b"Fourfold-Session: %s\r\n" % tab.session.encode()
        self.connect(b"".join(head + b"Content-Length: %d\r\n\r\n" % len(body) + body
                              for body in bodies))
        replies = [tab.read() for _ in bodies]
        self.assertLess(replies.index({"id": "stop", "result": STOPPED}), len(bodies) - 2)
        self.assertIn("a stop came before its turn", replies[-1]["error"]["message"])
        self.assert_halted()
        self.owner.call("home")
        self.owner.send("attempt")
        self.owner.until(event="prompt")
        with fetch(self.url, "/api/call", {"method": "stop"}, Fourfold_Session="0" * 32) as stop:
            self.assertEqual(json.load(stop), {"result": {"stopped": "attempt"}})


class Socket(StopTest):
    def test_a_stop_arrives_with_every_place_taken_and_hundreds_of_silent_connections(self):
        self.withhold_tables("2x2x2")
        self.start_moving()
        waiter = self.client()
        waiter.send("solve", **WAITING_SOLVE)
        waiter.until(event="notice")
        clients = []
        for _ in range(62):
            clients.append(self.client())
            clients[-1].call("status")
        silent = [self.client() for _ in range(500)]
        for each in silent[-200::2]:
            each.socket.sendall(b'{"method": "sta')
        self.assertEqual(self.answer("stop"), STOPPED)
        self.assertFalse(any(has_news(each.socket) for each in clients[1:] + silent[-200:]))
        self.assertTrue(has_news(silent[0].socket))
        self.assert_halted()
        self.assertEqual(waiter.call("cancel")["result"], {"cancelled": 1})

    def test_a_stop_goes_ahead_of_its_clients_own_lines_which_then_move_nothing(self):
        self.start_moving()
        client = self.client()
        client.socket.sendall(line("pose") * 300 + line("home") + line("start") + line("stop"))
        replies = [client.read() for _ in range(303)]
        self.assertLess(replies.index({"id": "stop", "result": STOPPED}), 300)
        for reply in replies[-2:]:
            self.assertIn("a stop came before its turn", reply["error"]["message"])
        self.assert_halted()
        self.assertEqual(client.call("home")["result"]["state"], "ready")

    def test_a_stop_counts_from_a_client_that_leaves_before_its_turn(self):
        self.start_moving()
        client = self.client()
        client.socket.sendall(line("status") * 1000 + line("stop"))
        client.close()
        self.assert_halted()

    def test_a_bad_stop_overtakes_nothing(self):
        self.start_service("--clock=virtual")
        client = self.client()
        client.socket.sendall(line("pose") * 50 + line("home") + line("stop", fast=True))
        self.assertEqual(client.reply("stop")["error"]["kind"], "input")
        self.assertEqual(client.reply("home")["result"]["state"], "ready")

    def test_the_command_tries_again_if_it_is_dropped_to_make_room(self):
        def serve():
            listener.accept()[0].close()
            with listener.accept()[0] as connection, connection.makefile() as lines:
                request = json.loads(lines.readline())
                connection.sendall(json.dumps({"id": request["id"], "result": STOPPED}).encode()
                                   + b"\n")

        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(self.environment["FOURFOLD_SOCKET"])
            listener.listen()
            threading.Thread(target=serve, daemon=True).start()
            self.assertEqual(self.answer("stop"), STOPPED)
