"""Tests of robots with no fixed camera, which are told or shown their cube."""
import csv
import json
import re
import subprocess

from program import ONE_MOVE, PROGRAM, ROOT
from service import ServiceTest
from test_replay import SAMPLES, ReplayTest
from test_scan import picture_of

QUICK = ("--twin", "--clock=virtual", "--time=0", "--seed=1")
BY_HAND = "[camera]\nface = hand\nwidth = 160\nheight = 120\n"


def without_camera(name):
    return re.sub(r"^\[camera.*?(?=^\[|\Z)", "", (ROOT / f"rigs/{name}.ini").read_text(),
                  flags=re.M | re.S)


class Unconfirmed(ServiceTest, ReplayTest):
    def rig_file(self, name, more=""):
        return self.file((without_camera(name) + more).encode(), "rig.ini")

    def assert_solved_unseen(self, answer):
        self.assertEqual((answer["solved"], answer["confirmed"]), (True, False))
        area = len(answer["end_state"]) // 6
        self.assertRegex(answer["end_state"], rf"^(?:(.)\1{{{area - 1}}}){{6}}$")
        self.assertEqual(answer["ms"]["scan"], 0)

    def photos(self, scramble):
        """Returns a folder with pictures of a 2x2x2's faces, and that cube's state."""
        state = self.answer("run", *QUICK, "--puzzle=2x2x2", "--scramble", scramble, "--rig",
                            self.rig_file("quad"))["state"]
        folder = self.folder()
        for index, face in enumerate("URFDLB"):
            stickers = state[4 * index:4 * index + 4]
            (folder / f"{face}.png").write_bytes(picture_of(stickers))
        return folder, state

    def test_run_takes_a_state_a_scramble_or_photos(self):
        rig = self.rig_file("quad")
        folder, state = self.photos("R U F' R2 U")
        for words, loaded in [([ONE_MOVE], ONE_MOVE), (["--scramble=Rw"], None),
                              (["--photos", folder], state)]:
            with self.subTest(words):
                done = self.run_program("run", *QUICK, "--rig", rig, "--json", *words)
                answer = json.loads(done.stdout)
                self.assert_solved_unseen(answer)
                self.assertGreater(answer["length"], 0)
                self.assertEqual(answer["state"], loaded or answer["state"])
                self.assertIn("face U on top, and its face F towards the robot's gripper F",
                              done.stderr)

    def test_a_scan_by_a_fixed_camera_is_confirmed(self):
        self.assertTrue(self.answer("run", *QUICK, "--rig", self.rig, ONE_MOVE)["confirmed"])

    def test_a_real_robot_says_how_to_give_the_cube(self):
        rig = self.rig_file("uno")
        self.assert_refused(["run", "--rig", rig], "give its state or photos of it")
        self.assert_refused(["attempt", "--rig", rig], "face = hand")
        self.assert_refused(["attempt", "--rig", rig, "--count=2", "--load"], "one attempt at a")
        self.assert_refused(["attempt", "--rig", rig, "--count=2", ONE_MOVE], "leave out --count")
        self.assert_refused(["run", "--rig", rig, ONE_MOVE], "home --empty", status=1)

    def test_a_camera_by_hand_is_the_only_one_and_sees_no_finger(self):
        for more, cause in [(BY_HAND + "[camera b]\nface = DFR\n", "must be the only camera"),
                            (BY_HAND + "finger_r = row 1\n", "sees no finger_r")]:
            self.assert_refused(["plan", "--moves=R", "--rig", self.rig_file("quad", more)], cause)

    def test_faces_are_shown_by_hand_on_the_command_line(self):
        words = [PROGRAM, "run", *QUICK, "--json", "--puzzle=3x3x3", "--rig",
                 self.rig_file("quad", BY_HAND)]
        done = subprocess.run(words, input="\n" * 8, capture_output=True, text=True, timeout=280)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assert_solved_unseen(json.loads(done.stdout))
        self.assertRegex(done.stderr, "(?s)arms will open.*Face 1 of 6.*Face 6 of 6.*"
                         "the top face that you showed on top.*they will close")

    def test_the_service_takes_a_cube_and_faces_shown_by_hand(self):
        self.rig = self.rig_file("direct", BY_HAND + "[attempt]\nthink_ms = 0\n")
        self.start_service("--clock=virtual", "--seed=1")
        client = self.client()
        self.assertEqual(client.call("status")["result"]["camera"], "hand")
        self.assert_solved_unseen(client.call("run", scramble="R U")["result"])
        client.send("attempt", now=True)
        prompts = []
        while (event := client.read()).get("event") != "result":
            self.assertNotIn("error", event)
            if event.get("event") == "prompt":
                prompts.append(event["prompt"])
                client.send("answer", value=0)
        self.assertEqual(prompts, ["release"] + ["ready"] * 6 + ["grip"])
        self.assertEqual((event["result"]["kind"], event["result"]["confirmed"]),
                         ("simulated-unconfirmed", False))

    def test_photos_are_read_by_the_command_when_the_service_has_the_robot(self):
        folder, state = self.photos("R U F")
        self.rig = self.rig_file("quad", "[attempt]\nthink_ms = 0\n")
        self.start_service("--clock=virtual")
        answer = self.answer("run", "--photos", folder)
        self.assert_solved_unseen(answer)
        self.assertEqual(answer["state"], state)

    def test_an_unconfirmed_attempt_is_marked_everywhere_and_is_never_a_best(self):
        seen = self.answer("attempt", *QUICK, "--now", "--puzzle=2x2x2", "--rig", self.rig)
        told = self.answer("attempt", *QUICK, "--now", "--puzzle=2x2x2", "--rig", self.rig,
                           "--scramble=R")
        self.assertLess(told["ms"]["total"], seen["ms"]["total"])
        self.assertEqual(self.answer("history", "--kind=simulated")["best"]["id"], seen["id"])
        self.answers("attempt", *QUICK, "--count=5", "--puzzle=2x2x2", "--rig",
                     self.rig_file("quad"))
        summary = self.answer("history")
        self.assertEqual((summary["kind"], summary["solved"]), ("simulated-unconfirmed", 5))
        self.assertEqual((summary["best"], summary["average_of_5"]["best"]), (None, None))
        self.assertIn("never a record", self.run_program("history").stdout)
        marks = [True] + [False] * 6
        self.assertEqual([each["confirmed"] for each in self.answers("history", "--export=json")],
                         marks)
        rows = csv.DictReader(self.run_program("history", "--export=csv").stdout.splitlines())
        self.assertEqual([json.loads(row["confirmed"]) for row in rows], marks)

    def test_a_robot_that_scrambles_its_own_cube_solves_it_unseen(self):
        for name, puzzle in [("direct", "3x3x3"), ("turntable", "2x2x2"), ("quad", "2x2x2")]:
            with self.subTest(name):
                self.rig = self.rig_file(name, "[attempt]\nthink_ms = 0\n")
                self.start_service("--clock=virtual", "--puzzle", puzzle)
                client = self.client()
                self.assertNotIn("error", client.call("attempt", count=2, seed=1))
                cube = client.call("home")["result"]["cube"]
                self.assertRegex(cube, rf"^(?:(.)\1{{{len(cube) // 6 - 1}}}){{6}}$")
                self.end_service(self.service, self.log)

    def test_replay_checks_the_moves_and_says_that_it_is_unconfirmed(self):
        (folder,) = self.series(without_camera("quad"), "--clock=virtual", "--now",
                                "--puzzle=2x2x2")
        for each in (folder, SAMPLES / "evidence-v2"):
            answer = self.answer("replay", each)
            self.assertEqual((answer["verified"], answer["confirmed"]), (True, False))
            self.assertEqual([check["check"] for check in answer["checks"]],
                             ["record", "actions", "time", "solution", "finish"])
        self.assertIn("it is no record", self.run_program("replay", folder).stdout)
        for changes, check, reason in [
            ({"kind": "simulated", "confirmed": True}, "frames", "no frames"),
            ({"confirmed": True}, "record", "has confirmed false"),
            ({"solution": "R"}, "solution", "does not solve"),
            ({"ms": {"scan": 0, "think": 0, "move": 9, "total": 9}}, "time", "the total is 9"),
            ({"solved": False, "reason": "stopped"}, "finish", "DNF"),
        ]:
            with self.subTest(changes):
                self.assert_fails(self.edited(folder, lambda record: record.update(changes)),
                                  check, reason)
