"""Tests of `calibrate`, on twins with hidden flaws."""
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from program import PROGRAM, ROOT, ProgramTest
from service import ServiceTest

FLAWS = "reversed gearing home backlash play stops stall tilt mirror light shake".split()
SMALL = "width = 200\nheight = 150\n"
FINGERS = "finger_r = row 1\nfinger_l = row 2\nfinger_f = column 1\nfinger_b = column 2\n"
BELOW = f"[camera]\nface = D\n{FINGERS}{SMALL}"
CORNERS = f"[camera low]\nface = DFR\n{FINGERS}[camera high]\nface = UBL\n"


def rig_text(motors="rigs/uno.ini", cameras=BELOW):
    text = (ROOT / motors).read_text().split("[camera]")[0]
    text = re.sub(r"(?m)^port = .*", "port = /dev/ttyACM0", text)
    return f"{text}{cameras}[attempt]\nthink_ms = 0\nrecoveries = 0\n"


class Calibrate(ProgramTest):
    def setUp(self):
        self.state = self.folder()
        self.rig = self.file(rig_text().encode(), "rig.ini")

    def run_program(self, *words, **options):
        return super().run_program(*words, FOURFOLD_STATE=str(self.state), **options)

    def twin(self, flaws="all", seed=1):
        return ["--twin", "--clock=virtual", "--rig", self.rig, "--flaws", flaws, f"--seed={seed}"]

    def calibrate(self, *words):
        return {each["step"]: each["found"]
                for each in self.answers("calibrate", "--unattended", *words)}

    def assert_solves(self, twin, count):
        records = self.answers("attempt", f"--count={count}", *twin)
        self.assertEqual([each["solved"] for each in records], [True] * count)

    def test_each_flaw_alone_spoils_an_attempt(self):
        self.assertTrue(self.answer("run", *self.twin()[:4], "--seed=1")["solved"])
        for flaw in FLAWS:
            with self.subTest(flaw):
                self.run_program("run", *self.twin(flaw), status=1)

    def test_a_twin_with_every_flaw_solves_once_calibrated(self):
        # With this seed a wrist's overshoot ends just where its sensor is.
        twin = self.twin(seed=3)
        self.run_program("run", *twin, status=1)
        found = self.calibrate(*twin)
        self.assertEqual(list(found), ["motors", "camera", "colours", "speed", "settling"])
        wrists = [f"wrist {arm}" for arm in "RLFB"]
        self.assertEqual(sum(found["motors"][name]["reversed"] for name in wrists), 1)
        self.assertEqual(sorted(found["motors"][name]["steps_per_turn"] for name in wrists),
                         [1600, 1600, 1600, 3200])
        camera = found["camera"]["camera"]
        self.assertTrue(camera["faces"]["D"]["mirrored"])
        self.assertEqual(camera["exposure_ms"] % 10, 0)
        self.assertGreater(camera["blue_gain"], camera["red_gain"])
        self.assertGreater(found["settling"]["camera"]["settle_ms"], 0)
        with open(found["colours"]["plot"], "rb") as plot:
            self.assertEqual(plot.read(4), b"\x89PNG")
        for name in wrists:
            speed, limit = (found["speed"][name][key] for key in ("speed", "twin_limit"))
            self.assertTrue(0.85 * limit <= speed < limit, (speed, limit))
        self.assert_solves(twin, 2)

    def test_stepper_slides_and_a_wrist_without_a_sensor(self):
        self.rig.write_text(rig_text("tests/samples/rig-v1-motors.ini"))
        twin = self.twin("reversed,home,backlash,stops,stall", 2)
        self.calibrate("motors", *twin)
        self.assertEqual(self.calibrate("speed", *twin)["speed"]["wrist B"]["limit"], "lost steps")
        self.assert_solves(twin, 1)

    def test_two_cameras_that_each_see_three_faces(self):
        self.rig.write_text(rig_text(cameras=CORNERS))
        twin = self.twin("mirror")
        self.assertIn("must be calibrated; run fourfold calibrate camera",
                      self.run_program("run", *twin, status=1).stderr)
        found = self.calibrate("camera", *twin)["camera"]
        self.assertEqual([set(each["faces"]) for each in found.values()], [set("DFR"), set("UBL")])
        self.assert_solves(twin, 1)

    def test_the_ceiling_is_never_passed(self):
        found = self.calibrate("speed", "--ceiling=50", *self.twin("stall"))["speed"]["wrist R"]
        self.assertEqual((found["speed"], found["limit"]), (4000, "the ceiling"))

    def test_an_interrupted_step_changes_nothing_and_a_finished_one_keeps_the_last(self):
        twin = self.twin("home")
        self.calibrate("motors", *twin)
        (path,) = self.state.glob("calibration-*")
        before = path.read_bytes()
        done = self.run_program("calibrate", "motors", *twin, stdin=b"\nmaybe\ny\n7\n", status=1)
        self.assertIn("Type y or n", done.stderr)
        with subprocess.Popen([PROGRAM, "calibrate", "motors", *twin], stdin=subprocess.PIPE,
                              stderr=subprocess.PIPE, env=self.environment()) as asking:
            while b"take it out" not in asking.stderr.readline():
                self.assertIsNone(asking.poll())
            asking.send_signal(signal.SIGINT)
            self.assertIn(b"has changed nothing", asking.stderr.read())
        self.assertEqual([each.read_bytes() for each in self.state.glob("calibration-*")], [before])
        self.calibrate("speed", *twin)
        self.assertNotEqual(path.read_bytes(), before)
        self.assertEqual(path.with_suffix(".json.previous").read_bytes(), before)

    def environment(self):
        return {**os.environ, "FOURFOLD_STATE": str(self.state)}

    def sample(self, version=2):
        name = {1: "calibration-4x4x4-twin-2047-1.json",
                2: "calibration-4x4x4-uno-twin-d05b7665.json"}
        return Path(shutil.copy(ROOT / f"tests/samples/calibration-v{version}.json",
                                self.state / name[version]))

    def test_each_version_opens_whole_however_it_was_saved(self):
        self.rig.write_text(rig_text() + "keep_learning = no\n")
        for version in (1, 2):
            self.state = self.folder()
            self.sample(version)
            clean = self.answer("run", *self.twin())
            self.assertTrue(clean["solved"])
            self.state = self.folder()
            path = self.sample(version)
            text = json.dumps(json.loads(path.read_text(), parse_int=float), indent=1)
            text = text.replace("\n", "\r\n").replace('"wrist R"', '"wrist r"')
            path.write_bytes(text.encode("utf-16"))
            self.assertEqual(self.answer("run", *self.twin()), clean)
            self.assertEqual(self.answer("run", *self.twin()), clean)

    def test_what_solves_taught_opens_whole(self):
        shutil.copy(ROOT / "tests/samples/calibration-solves-v1.json", f"{self.sample()}.solves")
        found = self.calibrate("--forget-solves", *self.twin())
        self.assertEqual(found["forget-solves"], {"forgotten": 8})

    def test_a_view_of_version_1_keeps_its_colours_and_its_crop_until_the_camera_step(self):
        self.sample(1)
        for step, is_full, examples in [("settling", False, 6), ("camera", True, 48)]:
            path = Path(self.answer("calibrate", step, "--unattended", *self.twin())["saved"])
            saved = json.loads(path.read_text())
            view = saved["cameras"]["camera"]["view"]
            self.assertEqual((view["full_view"], len(view["examples"])), (is_full, examples))
            self.assertEqual(set(saved["findings"]),
                             {"motors", "camera", "colours", "speed", "settling"})
            if not is_full:
                self.assertLess(self.answer("run", *self.twin())["drift"], 0.1)

    def test_another_rig_neither_gets_nor_replaces_a_calibration(self):
        uno, gpio = self.rig, self.file(rig_text("rigs/gpio.ini").encode(), "rig.ini")
        twin = self.twin("reversed,home")
        own = Path(self.answer("calibrate", "motors", "--unattended", *twin)["saved"])
        before = own.read_bytes()
        self.rig = gpio
        done = self.run_program("run", *self.twin("reversed,home"), status=1)
        self.assertNotIn("calibration-", done.stderr)
        self.calibrate("motors", *self.twin("reversed,home"))
        self.assert_solves(self.twin("reversed,home"), 1)
        self.assertEqual(own.read_bytes(), before)
        self.rig = uno.rename(uno.with_name("renamed.ini"))
        self.assert_solves(self.twin("reversed,home"), 1)

    def test_nothing_moves_until_the_user_says_whose_a_calibration_is(self):
        path = self.sample()
        self.assertTrue(self.answer("run", *self.twin())["solved"])
        self.rig.write_text(rig_text().replace("name = uno", "name = mine"))
        for command in ("run", "attempt"):
            done = self.run_program(command, *self.twin(), status=1)
            self.assertIn(f"fourfold calibrate --adopt {path.name}", done.stderr)
            self.assertEqual(done.stdout, "")
        saved = self.answer("calibrate", "--adopt", path.name, *self.twin())["saved"]
        self.assertIn("-mine-", saved)
        self.assertTrue(self.answer("run", *self.twin())["solved"] and path.exists())

    def test_a_later_edit_of_the_rig_file_wins(self):
        self.sample()
        self.rig.write_text(rig_text().replace("face = D", "face = D\nsettle_ms = 90"))
        done = self.run_program("run", *self.twin())
        self.assertIn("wins for [camera] settle_ms", done.stderr)

    def test_a_damaged_file_is_named_and_left_alone(self):
        path = self.sample()
        self.run_program("run", *self.twin())
        good = path.read_text()
        for text, cause in [
            (good[:900], "line"),
            (good.replace('"version": 2', '"version": 3'), "version 3"),
            (good.replace('"motors"', '"motor"'), 'did you mean "motors"?'),
            (good.replace('"backlash"', '"backlsah"'), "backlsah"),
            (re.sub(r'"value": \d+', '"value": -99999', good), "needs a value"),
            (good.replace('"points": "', '"points": "x'), "damaged"),
            (good.replace('"landmarks": "', '"landmarks": "x'), "damaged"),
        ]:
            path.write_text(text)
            for command in ("run", "calibrate"):
                done = self.run_program(command, *self.twin(), status=2)
                self.assertIn(cause, done.stderr)
                self.assertIn(path.name, done.stderr)
                self.assertNotIn("delet", done.stderr)
            self.assertEqual(path.read_text(), text)

    def test_a_scan_warns_when_the_light_has_changed(self):
        path = self.sample()
        self.assertNotIn("drifted", self.run_program("run", *self.twin()).stderr)
        saved = json.loads(path.read_text())
        gain = saved["cameras"]["camera"]["settings"]["gain_hundredths"]
        gain["value"] = gain["value"] * 7 // 10
        path.write_text(json.dumps(saved))
        self.assertIn("colours have drifted", self.run_program("run", *self.twin()).stderr)


class ThroughTheService(ServiceTest):
    def test_a_client_answers_the_prompts_and_the_next_attempt_uses_the_result(self):
        self.rig.write_text(rig_text())
        self.start_service("--twin", "--flaws=reversed,home", "--clock=virtual")
        client = self.client()
        client.send("calibrate", step="motors")
        kinds = set()
        while "event" in (message := client.read()) or message["id"] == "answer":
            if message.get("event") == "prompt":
                kinds.add(message["prompt"])
                hint = re.search(r"would say (\S+)\)", message["message"])
                value = {"yes": True, "no": False}.get(hint[1], hint[1]) if hint else 0
                client.send("answer", value=int(value) if isinstance(value, str) else value)
        self.assertNotIn("error", message)
        self.assertEqual(kinds, {"ready", "yes_or_no", "nudge"})
        self.assertTrue(self.answer("attempt", "--now", "--self-scramble")["solved"])

    def test_a_reload_gives_each_rig_its_own_calibration(self):
        self.rig.write_text(rig_text())
        self.start_service("--twin", "--flaws=home", "--clock=virtual")
        saved = self.answer("calibrate", "motors", "--unattended")["saved"]
        for motors, status in [("rigs/gpio.ini", 1), ("rigs/uno.ini", 0)]:
            self.rig.write_text(rig_text(motors))
            self.run_program("reload")
            self.run_program("home", "--empty")
            self.run_program("home", stdin=b"\n", status=status)
        self.assertTrue(self.answer("attempt", "--now", "--self-scramble")["solved"])
        self.rig.write_text(rig_text().replace("name = uno", "name = mine"))
        self.run_program("reload")
        self.assertIn("--adopt", self.run_program("home", "--empty", status=1).stderr)
        self.answer("calibrate", "--adopt", saved)
        self.run_program("home", "--empty")
        self.run_program("home", stdin=b"\n")
