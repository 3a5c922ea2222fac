"""Tests of what the service tells displays, and of the questions that it answers meanwhile."""
import base64
import json

from program import ROOT, SOLVED
from service import ServiceTest
from test_scan import RGB, SCRAMBLED


def after(keyframe, show):
    """The state that a keyframe's layers leave, by way of the show command."""
    size = len(keyframe["layers"])
    moves = [f"{layer + 1}{'LDB'[keyframe['axis']]}" for layer, track in
             enumerate(keyframe["layers"]) for _ in range(round(track[1]) % 4)]
    assert len(keyframe["state"]) == 6 * size * size
    return show(state=keyframe["state"], moves=" ".join(moves))["state"]


class Displays(ServiceTest):
    def result(self, client, method, **params):
        reply = client.call(method, **params)
        self.assertNotIn("error", reply)
        return reply["result"]

    def check_film(self, keyframes, client):
        """Each must begin where the one before has ended. Gives the last state."""
        def show(**params):
            return self.result(client, "show", **params)

        for one, following in zip(keyframes, keyframes[1:]):
            self.assertEqual(after(one, show), following["state"])
        return after(keyframes[-1], show)

    def test_keyframes_follow_the_twins_cube_live_and_from_the_history(self):
        for self.rig in (self.rig, "turntable", "direct"):
            self.start_service("--clock=virtual", "--seed=1")
            viewer, asker, plain = self.client(), self.client(), self.client()
            viewer.call("subscribe", motion=True)
            plain.call("subscribe")
            asker.send("attempt", now=True, time=0)
            loaded = viewer.until(event="armed")["state"]
            live = []
            while (event := viewer.read())["event"] != "end":
                live += [event] * (event["event"] == "motion")
            record = asker.until(event="result")["result"]
            self.assertEqual(live[0]["state"], loaded)
            self.assertEqual(self.check_film(live, asker), self.result(asker, "pose")["state"])
            film = self.result(asker, "film", id=record["id"])["keyframes"]
            end = self.check_film(film, asker)
            self.assertTrue(self.result(asker, "show", state=end)["solved"])
            self.assertAlmostEqual(sum(each["ms"] for each in film), record["ms"]["total"], delta=1)
            while (event := plain.read()["event"]) != "end":
                self.assertNotEqual(event, "motion")
            self.end_service(self.service, self.log)

    def test_after_a_stop_the_pose_is_where_the_arms_really_are(self):
        self.start_service()
        client = self.client()
        for arm in "FB":
            client.call("jog", arm=arm, depth=0, speed=100)
        client.call("subscribe", motion=True)
        client.send("jog", arm="R", quarters=2, speed=1)
        client.until(event="motion")
        self.run_program("stop")
        degrees = self.at_rest()["arms"]["R"]["degrees"]
        pose = self.result(client, "pose")
        self.assertTrue(0 < degrees < 45)
        self.assertAlmostEqual(pose["arms"]["R"]["wrist"][1], degrees / 90, delta=0.001)
        self.assertEqual([round(-90 * track[1] / degrees) for track in pose["layers"]],
                         [0, 0, 1, 1])

    def test_questions_are_answered_while_the_robot_is_busy_and_open_no_path(self):
        self.start_service()
        owner, client = self.client(), self.client()
        owner.send("attempt")
        owner.until(event="prompt")
        self.assertEqual(self.result(client, "solve", scramble="R U", puzzle="2x2x2")["length"], 2)
        steps = self.result(client, "steps", moves="Rw x U2")
        self.assertEqual(steps["keyframes"][0]["state"], SOLVED)
        self.assertEqual(self.check_film(steps["keyframes"], client),
                         self.answer("show", "--moves=Rw x U2")["state"])
        preview = self.result(client, "preview")
        self.assertEqual((base64.b64decode(preview["jpeg"], validate=True)[-2:], preview["width"]),
                         (b"\xff\xd9", 160))
        for method, params, cause in [
            ("solve", {"batch": "x"}, "not for the service"), ("show", {"png": "x"}, "not for"),
            ("show", {"gif": "x"}, "not for"), ("plan", {"compare": "x"}, "not for"),
            ("history", {"file": "x"}, "not for"), ("history", {"evidence": "x"}, "not for"),
            ("replay", {}, "no method"), ("solve", {"time": 10001}, "up to 10000"),
            ("steps", {"moves": "(R U)501"}, "the limit is 1000"),
            ("film", {"id": 9}, "no attempt"),
            ("read-face", {"picture": "<>", "puzzle": "3"}, "not in base 64"),
            ("read-face", {"picture": "AAAA", "puzzle": "3"}, "JPEG"),
            ("read-cube", {"rgb": [[1, 2, 3]]}, "has 1 readings"),
            ("read-cube", {"rgb": 1}, "list"),
            ("preview", {"camera": 1}, "no such camera"),
        ]:
            self.assertIn(cause, client.call(method, **params)["error"]["message"])

    def test_read_cube_puts_faces_in_any_order_together(self):
        self.start_service()
        client = self.client()
        faces = [SCRAMBLED[at:at + 9] for at in range(0, 54, 9)]
        faces[2] = faces[2][::-1]
        rgb = [RGB[sticker] for face in (0, 1, 4, 5, 2, 3) for sticker in faces[face]]
        cube = self.result(client, "read-cube", rgb=rgb, any_order=True)
        self.assertEqual((cube["state"], cube["photos"], cube["turns"]),
                         (SCRAMBLED, [0, 1, 4, 5, 2, 3], [0, 0, 2, 0, 0, 0]))
        self.assertIn("error", client.call("read-cube", rgb=rgb))

    def test_patterns_are_listed_and_a_faulty_state_comes_back_with_its_stickers(self):
        self.start_service()
        client = self.client()
        patterns = self.result(client, "patterns", puzzle="2x2x2")["patterns"]
        self.assertEqual(patterns[1], {"name": "stripes", "moves": "R2 F2 R2",
                                       "state": "UUUURLRLBFBFDDDDLRLRFBFB"})
        self.assertIn("six-spots: U D'", self.run_program("patterns").stdout)
        faulty = SOLVED[:52] + "L" + SOLVED[53:]
        reply = client.call("steps", state=faulty.lower(), moves="")
        self.assertEqual((reply["result"], reply["error"]["stickers"]),
                         ({"state": faulty}, [52, 78]))
        self.assertIn("yellow has 15, orange has 17", reply["error"]["message"])

    def test_a_grid_is_saved_only_if_it_can_be_one(self):
        self.start_service("--clock=virtual")
        client = self.client()
        good = [[40, 20], [120, 22], [118, 100], [42, 98]]
        for faces, cause in [({}, "face D needs"), ({"D": good[:3]}, "each [x, y]"),
                             ({"D": [good[i] for i in (0, 2, 1, 3)]}, "do not cross")]:
            self.assertIn(cause, client.call("grid", faces=faces)["error"]["message"])
            self.assertFalse(self.result(client, "preview")["located"])
        self.result(client, "grid", faces={"D": good}, force=True)
        preview = self.result(client, "preview")
        self.assertEqual([[round(each) for each in corner] for corner in preview["faces"]["D"]],
                         good)
        self.assertTrue(preview["located"])

    def test_a_scan_can_be_corrected_in_a_run_and_never_in_an_attempt(self):
        # The camera clips so much that the scrambled cube is unsure, but the solved one is not.
        text = (ROOT / "rigs/quad.ini").read_text() + "width = 160\nheight = 120\ngain = 7\n"
        words = ["--twin", "--clock=virtual", "--seed=1", "--time=0", "--rig",
                 self.file(text.encode())]
        truth = json.loads(self.run_program("run", *words, "--json", status=1).stdout)["state"]
        done = self.run_program("run", *words, "--review", "--json",
                                stdin=f"{truth[1:]}\n{truth}\n".encode())
        self.assertIn("95", done.stderr)
        self.assertTrue(json.loads(done.stdout)["solved"])
        self.assert_refused(["attempt", "--twin", "--review"], "no option --review")

    def test_a_stop_in_a_review_is_not_taken_for_a_failed_scan(self):
        self.start_service("--clock=virtual", "--seed=1")
        client = self.client()
        client.send("run", review=True)
        client.until(event="prompt")
        self.client().call("stop")
        events = []
        while "event" in (message := client.read()):
            events.append(message["event"])
        self.assertIn("stopped", message["error"]["message"])
        self.assertNotIn("notice", events)
