"""Tests of the control socket, with clients that behave and clients that do not."""
import json
import socket
import threading

from service import ServiceTest


class Socket(ServiceTest):
    def test_bad_requests_get_an_error_and_the_connection_goes_on(self):
        self.start_service("--clock=virtual")
        client = self.client()
        for line, cause in [
            (b"status", "not JSON"), (b'{"method": "\xff"}', "not JSON"), (b"[" * 5000, "not JSON"),
            (b'{"method": "stop"}\0', "not JSON"), (b"[1]", "a request is"),
            (b'{"method": 1}', "a request is"), (b'{"method": "jog", "params": 1}', "a request is"),
            (b'{"method": "daemon"}', "no method"), (b'{"method": "scan"}', "no method"),
            (b'{"method": "run", "params": {"rig": "quad"}}', "not for the service"),
            (b'{"method": "jog", "params": {"arm": "X", "depth": 0}}', "R|L|F|B"),
            (b'{"method": "jog", "params": {"arm": "U", "depth": 0}}', "quad has no slide U"),
            (b'{"method": "jog", "params": {"grip": false}}', "give --quarters"),
            (b'{"method": "home", "params": {"fast": true}}', "no option --fast"),
        ]:
            with self.subTest(line[:60]):
                client.socket.sendall(line + b"\n")
                error = client.read()["error"]
                self.assertEqual(error["kind"], "input")
                self.assertIn(cause, error["message"])
        client.socket.sendall(b'\r\n \n{"id": [7], "method": "status"}\r\n')
        self.assertEqual(client.read()["id"], [7])
        client.socket.sendall(b" " * (128 * 1024 + 1))
        self.assertIn("the limit is 131072", client.read()["error"]["message"])

    def test_a_client_that_only_closes_its_sending_side_gets_its_reply(self):
        self.start_service("--clock=virtual")
        client = self.client()
        client.send("attempt", count=2)
        client.socket.shutdown(socket.SHUT_WR)
        messages = [json.loads(line) for line in client.lines]
        self.assertEqual(sum(message.get("event") == "result" for message in messages), 2)
        self.assertEqual(messages[-1], {"id": "attempt", "result": None})

    def test_one_client_moves_the_robot_and_any_can_start_and_watch_it(self):
        self.start_service("--clock=virtual")
        owner, other, watcher = self.client(), self.client(), self.client()
        watcher.call("subscribe")
        owner.send("attempt", load=True, countdown=2)
        owner.until(event="prompt", prompt="release")
        self.assertEqual(other.call("home")["error"]["kind"], "busy")
        for method in ("answer", "hold", "start"):
            self.assertIn("error", other.call(method))
        owner.send("answer")
        owner.until(event="prompt", prompt="grip")
        owner.send("answer")
        owner.until(event="prompt", prompt="start")
        self.assertEqual(other.call("status")["result"]["prompt"], "start")
        self.assertEqual(self.answer("history")["attempts"], 0)
        self.assertEqual(other.call("start")["result"], {"started": True})
        self.assertEqual(owner.reply("attempt"), {"id": "attempt", "result": None})
        seen = []
        while "end" not in seen:
            event = watcher.read()
            seen.append("sure" if event.get("sure") else
                        event.get("step", event.get("prompt", event["event"])))
        self.assertEqual(seen, ["begin", "series", "release", "grip", "armed", "start", "countdown",
                                "countdown", "scan", "sure", "think", "move", "confirm", "sure",
                                "result", "series", "status", "end"])
        (record,) = self.answers("history", "--export=json")
        self.assertEqual(record["groups"][0]["at"], 0)

    def test_an_armed_attempt_is_disarmed_by_a_stop_or_by_its_client_going(self):
        self.start_service("--clock=virtual")
        for end in (lambda owner: self.answer("stop"), lambda owner: owner.close()):
            owner = self.client()
            owner.send("attempt")
            owner.until(event="prompt")
            end(owner)
            self.assertEqual(self.at_rest()["state"], "ready")
            self.assertEqual(self.answer("history")["attempts"], 0)

    def test_motion_ends_safely_when_its_client_goes(self):
        self.start_service()
        self.answer("jog", "--arm=F", "--depth=0", "--speed=100")
        owner = self.client()
        owner.send("jog", arm="F", degrees=1, hold=True, speed=10)
        for _ in range(10):
            owner.send("hold")
        owner.close()
        status = self.at_rest()
        self.assertEqual(status["state"], "jogged")
        owner = self.client()
        held = owner.call("jog", arm="F", steps=1, hold=True)["result"]["arms"]["F"]["wrist_steps"]
        self.assertNotEqual(held, status["arms"]["F"]["wrist_steps"])
        self.answer("jog", "--grip")
        owner.send("jog", moves="(R U)2000", speed=100)
        owner.call("status")
        owner.close()
        self.assertIn(self.at_rest()["state"], ("jogged", "ready"))
        self.assertIn("nobody is left", self.log.read_text())

    def flood(self, client):
        try:
            while True:
                client.socket.sendall(b'{"method": "status"}\n' * 1000)
        except OSError:
            pass

    def test_stop_gets_through_floods_and_crowds_and_a_client_that_never_reads_is_dropped(self):
        self.start_service()
        owner = self.client()
        owner.send("attempt", now=True, speed=1)
        owner.until(event="step")
        floods = [threading.Thread(target=self.flood, args=[self.client()]) for _ in range(4)]
        for flood in floods:
            flood.start()
        for flood in floods:
            flood.join()
        crowd = [self.client() for _ in range(100)]
        for each in crowd:
            each.send("status")
        self.assertEqual(self.answer("stop")["stopped"], "attempt")
        self.assertIn("a client asked", owner.reply("attempt")["error"]["message"])
        self.assertEqual(len(crowd[0].lines.readlines()), 1)
        self.assertIn("needs homing", self.run_program("jog", "--grip", status=1).stderr)
        self.assertEqual(self.answer("home")["state"], "ready")
