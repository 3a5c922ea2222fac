"""Tests of the snapshot, of commands that outlast their client, and of remedies."""
from program import SOLVED
from service import ServiceTest


class Snapshots(ServiceTest):
    def setUp(self):
        super().setUp()
        self.watch_service("--clock=virtual")

    def watch_service(self, *words):
        self.start_service("--seed=1", "--puzzle=2x2x2", *words)
        self.watcher = self.client()
        self.watcher.call("subscribe", snapshots=True)

    def snapshot(self):
        return self.client().call("snapshot")["result"]

    def await_snapshot(self, condition):
        while not condition(snapshot := self.watcher.until(event="snapshot")):
            pass
        return snapshot

    def owner_of(self, method, grace=60, **params):
        """Returns a client whose command has come to its first question."""
        owner = self.client()
        owner.call("subscribe", grace=grace)
        owner.send(method, **params)
        owner.until(event="prompt")
        return owner

    def leave(self, owner):
        owner.close()
        return self.await_snapshot(lambda each: (each["command"] or {}).get("owner") == "away")

    def test_it_follows_an_attempt_and_keeps_the_result_until_the_cube_changes(self):
        owner = self.owner_of("attempt")
        armed = self.snapshot()
        self.assertEqual((armed["command"]["method"], armed["prompt"]["prompt"],
                          armed["attempt"]["phase"], armed["result"]),
                         ("attempt", "start", "armed", None))
        owner.call("start")
        record = owner.until(event="result")["result"]
        confirming = self.await_snapshot(
            lambda each: (each["attempt"] or {}).get("phase") == "confirm")
        self.assertEqual({**confirming["attempt"]["ms"], "total": confirming["attempt"]["at_ms"]},
                         record["ms"])
        self.assertIsNone(confirming["prompt"])
        self.at_rest()
        owner.call("jog", moves="R")
        ended = self.snapshot()
        self.assertEqual((ended["result"]["ms"], ended["attempt"]["cube"]["state"],
                          ended["command"], ended["ended"]["method"]),
                         (record["ms"], record["state"], None, "jog"))
        owner.call("jog", grip=True, puzzle="3x3x3")
        self.assertEqual([self.snapshot()[name] for name in ("attempt", "result")], [None, None])

    def test_a_question_waits_for_a_client_that_resumes(self):
        prompt = self.leave(self.owner_of("run", review=True))["prompt"]
        serial, state = prompt["serial"], prompt["state"]
        successor = self.client()
        self.assertIn("error", successor.call("answer", value=""))
        successor.send("resume")
        self.assertEqual(successor.call("answer", value="", serial=serial - 1)["error"]["kind"],
                         "cancelled")
        successor.send("answer", value=state.lstrip(state[0])[0] + state[1:], serial=serial)
        self.assertIn(0, successor.until(event="prompt")["stickers"])
        successor.send("answer", value="")
        self.assertTrue(successor.reply("resume")["result"]["solved"])
        self.assertIn("error", successor.call("resume"))

    def test_a_question_outlasts_an_amended_record(self):
        self.watcher.call("attempt", now=True)
        self.owner_of("attempt")
        self.assertNotIn("error", self.watcher.call("amend", id=1, note="later"))
        self.assertEqual(self.snapshot()["prompt"]["prompt"], "start")

    def test_only_an_owner_with_a_grace_period_can_be_replaced(self):
        first = self.owner_of("jog", load=True)
        second = self.client()
        second.send("resume")
        self.assertEqual(first.reply("jog")["error"]["kind"], "cancelled")
        self.assertIn("no command can be resumed", first.call("resume")["error"]["message"])
        second.close()
        self.assertEqual(self.at_rest()["state"], "ready")
        for grace in (-1, 601, "long"):
            self.assertEqual(first.call("subscribe", grace=grace)["error"]["kind"], "input")

    def test_a_series_starts_nothing_while_its_client_is_away(self):
        owner = self.client()
        owner.call("subscribe", grace=60)
        owner.send("attempt", loop=True, pause=0)
        owner.until(event="armed")
        self.leave(owner)
        self.wait_until(lambda: self.snapshot()["prompt"])
        paused = self.snapshot()
        self.assertIn("The robot has paused", paused["prompt"]["message"])
        successor = self.client()
        successor.send("resume")
        self.assertEqual(successor.call("snapshot")["result"]["prompt"], paused["prompt"])
        successor.call("answer")
        successor.until(event="result")
        successor.send("finish")
        self.assertNotIn("error", successor.reply("resume"))
        self.assertGreater(self.snapshot()["ended"]["series"]["done"], paused["series"]["done"])

    def test_a_start_signal_lets_a_series_without_its_client_go_only_so_far(self):
        self.end_service(self.service, self.log)
        self.watch_service()
        self.leave(self.owner_of("attempt", loop=True, wait=True, pause=3600))
        self.watcher.call("start")
        self.await_snapshot(lambda each: (each["prompt"] or {}).get("paused"))

    def test_a_command_ends_when_its_grace_period_is_over(self):
        self.owner_of("attempt", grace=1).close()
        self.assertEqual(self.at_rest()["state"], "ready")
        snapshot = self.snapshot()
        self.assertIn("nobody is left", snapshot["ended"]["error"]["message"])
        self.assertEqual((snapshot["attempt"], snapshot["prompt"]), (None, None))

    def test_an_error_has_its_remedy_and_its_stickers_as_data(self):
        client = self.client()
        error = client.call("jog", moves="r")["error"]
        self.assertEqual(error["remedy"]["options"], {"lowercase": ["wide", "slice", "face"]})
        self.assertNotIn("--lowercase", error["cause"])
        self.assertTrue(error["message"].endswith("give --lowercase wide|slice|face"))
        error = client.call("jog", arm="R", degrees=45)["error"]
        self.assertEqual(error["remedy"], {"advice": "to move anyway,", "options": {"force": True}})
        client.call("jog", release=True)
        client.call("motor", name="wrist R")
        error = client.call("attempt")["error"]
        self.assertEqual(error["remedy"], {"advice": "take the cube out", "command": "home",
                                           "options": {"empty": True, "puzzle": ["2x2x2"]}})
        self.assertEqual(error["message"], error["cause"] + "; take the cube out and run fourfold "
                                                            "home --empty --puzzle 2x2x2")
        self.assertIn(0, client.call("solve", state="R" + SOLVED[1:])["error"]["stickers"])
