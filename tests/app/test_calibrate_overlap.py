"""Tests of `calibrate overlap`, on twins whose true limits it is not told."""
import json
import re
from pathlib import Path

from program import ROOT, ProgramTest
from service import ServiceTest
from test_calibrate import rig_text

CEILINGS = ["--turn-ceiling=20", "--slide-ceiling=25"]
LIMITS = "[twin]\ncorner_cut_degrees = 3\nclearance_percent = 4\n"
OVERSTATED = "[turn]\ntolerance_degrees = 25\n[slide]\ntolerance_percent = 30\n"


def tight_rig(name, limits=LIMITS):
    """Returns a shipped rig with small pictures, whose twin has these limits."""
    text = re.sub(r"(?m)^(width|height) = .*\n", "", (ROOT / f"rigs/{name}.ini").read_text())
    text = re.sub(r"(?m)^\[camera.*\]\n", r"\g<0>width = 240\nheight = 180\n", text)
    return f"{text}{limits}[attempt]\nthink_ms = 0\nrecoveries = 0\n"


def value_of(found):
    return found.get("degrees", found.get("percent"))


class Overlap(ProgramTest):
    def setUp(self):
        self.state = self.folder()
        self.rig = self.file(rig_text().encode(), "rig.ini")

    def run_program(self, *words, **options):
        return super().run_program(*words, FOURFOLD_STATE=str(self.state), **options)

    def twin(self, seed=1, flaws="tight"):
        return ["--twin", "--clock=virtual", "--rig", self.rig, f"--seed={seed}",
                *([f"--flaws={flaws}"] if flaws else [])]

    def calibrate(self, *words):
        return self.answer("calibrate", "overlap", "--unattended", *words)

    def assert_just_under_the_limits(self, found, names):
        self.assertEqual(list(found), names)
        for each in found.values():
            self.assertEqual(each["limit"], "a fault", found)
            self.assertTrue(0.7 * each["twin_limit"] <= value_of(each) < each["twin_limit"], found)

    def move_ms(self, twin):
        return self.answer("run", *twin)["ms"]["move"]

    def test_the_result_is_just_under_the_true_limits_and_attempts_then_succeed(self):
        twin = self.twin(seed=2)
        before = self.move_ms(twin)
        found = self.calibrate(*CEILINGS, *twin)["found"]
        self.assert_just_under_the_limits(found, ["turn", "slide"])
        self.assertLess(self.move_ms(twin), before)

    def test_direct_drive_gets_a_tolerance_for_each_way_of_cutting(self):
        limits = "[twin]\ncorner_cut_degrees = 15\nreverse_cut_degrees = 6\n"
        self.rig.write_text(tight_rig("direct", limits))
        found = self.calibrate(*CEILINGS, *self.twin(flaws=None))["found"]
        self.assert_just_under_the_limits(found, ["reverse", "turn"])
        done = self.run_program("calibrate", "overlap", CEILINGS[1], *self.twin(flaws=None),
                                status=1)
        self.assertIn("has no slides", done.stderr)

    def test_a_rig_file_that_overstates_is_mended_until_that_is_forgotten(self):
        self.rig.write_text(rig_text() + OVERSTATED)
        self.assertIn("jammed", self.run_program("run", *self.twin(), status=1).stderr)
        self.answer("calibrate", "camera", "--unattended", *self.twin())
        path = Path(self.calibrate("--turn-ceiling=1", "--slide-ceiling=0", *self.twin())["saved"])
        saved = json.loads(path.read_text())
        self.assertEqual(saved.pop("tolerances"), {
            "turn": {"tolerance_degrees_hundredths": {"value": 100, "rig_file": 2500}},
            "slide": {"tolerance_percent_hundredths": {"value": 0, "rig_file": 3000}}})
        self.answer("calibrate", "settling", "--unattended", *self.twin())
        self.run_program("run", *self.twin())
        self.calibrate("--forget", *self.twin())
        after = json.loads(path.read_text())
        self.assertEqual(set(saved.pop("findings")) ^ set(after.pop("findings")),
                         {"overlap", "settling"})
        self.assertEqual(after, saved)
        self.run_program("run", *self.twin(), status=1)

    def test_a_later_edit_of_the_rig_file_wins(self):
        self.calibrate("--turn-ceiling=1", *self.twin())
        self.rig.write_text(rig_text() + OVERSTATED)
        self.assertIn("wins for [turn] tolerance_degrees;",
                      self.run_program("run", *self.twin(), status=1).stderr)

    def test_no_trial_is_past_the_ceiling(self):
        done = self.run_program("calibrate", "overlap", "--unattended", "--turn-ceiling=2",
                                "--slide-ceiling=1", *self.twin())
        tried = re.findall(r"Trying a (\w+) tolerance of (\S+)", done.stderr)
        self.assertEqual([max(float(value) for name, value in tried if name == kind)
                          for kind in ("turn", "slide")], [2, 1])
        self.assertIn("degrees 2.00, limit the ceiling", done.stdout)

    def test_it_needs_a_ceiling_and_a_person(self):
        for words, cause in [(["overlap"], "--turn-ceiling DEGREES"),
                             (["overlap", "--turn-ceiling=31"], "30"),
                             (["overlap", "--forget", *CEILINGS], "takes no ceiling"),
                             (["speed", *CEILINGS], "go with calibrate overlap"),
                             (CEILINGS, "go with calibrate overlap")]:
            self.assert_refused(["calibrate", *words, *self.twin()], cause)
        self.rig.write_text(rig_text().replace("/dev/ttyACM0", str(self.state / "no-board")))
        done = self.run_program("calibrate", "overlap", "--unattended", *CEILINGS, "--rig",
                                self.rig, status=1)
        self.assertIn("needs someone by the stop switch", done.stderr)

    def test_it_ends_with_nothing_saved_unless_the_person_agrees_to_go_on(self):
        for answers, cause in [(b"n\n", "someone must stay"), (b"y\nn\n", "another cause")]:
            done = self.run_program("calibrate", "overlap", *CEILINGS, *self.twin(), stdin=answers,
                                    status=1)
            self.assertIn(cause, done.stderr)
            self.assertEqual("Fault: jammed" in done.stderr, answers.startswith(b"y"))
            self.assertEqual(list(self.state.glob("calibration-*")), [])

    def test_a_fault_that_overlap_has_not_caused_ends_it(self):
        done = self.run_program("calibrate", "overlap", "--unattended", *CEILINGS,
                                *self.twin(flaws="stall"), status=1)
        self.assertNotIn("Trying", done.stderr)
        self.assertEqual(list(self.state.glob("calibration-*")), [])


class ThroughTheService(ServiceTest):
    def start(self, *words):
        self.rig.write_text(tight_rig("quad"))
        self.start_service("--seed=1", *words)
        client = self.client()
        client.send("calibrate", step="overlap", **{"turn-ceiling": 10})
        return client

    def test_a_client_guides_the_recovery_and_the_next_attempt_solves(self):
        client = self.start("--clock=virtual")
        prompts = []
        while "event" in (message := client.read()) or message["id"] == "answer":
            if message.get("event") == "prompt":
                prompts.append(message["prompt"])
                client.send("answer", value=True if prompts[-1] == "yes_or_no" else 0)
        self.assertNotIn("error", message)
        self.assertEqual(prompts, ["yes_or_no", "yes_or_no", "ready", "ready"])
        self.assertTrue(self.answer("attempt", "--now", "--self-scramble")["solved"])

    def test_a_stop_is_not_taken_for_a_fault(self):
        client = self.start()
        client.until(event="prompt")
        client.send("answer", value=True)
        while "before any tolerance" not in client.until(event="doing")["message"]:
            pass
        self.run_program("stop")
        self.assertRegex(client.reply("calibrate")["error"]["message"],
                         "^stopped: .*has changed nothing")
        self.assertIn("home --empty", self.run_program("run", status=1).stderr)
