"""Tests of the shipped rigs and builders' own, through whole commands."""
import re

from program import ROOT, ProgramTest
from service import ServiceTest

RIGS = "sprint solvour revenger hex duo turntable quad-servo direct revenger-sketch".split()
QUICK = ["--twin", "--clock=virtual", "--time=0"]


class Rigs(ProgramTest):
    def test_no_shipped_rig_names_a_port_that_another_device_could_have(self):
        ports = [(rig.name, port) for rig in (ROOT / "rigs").glob("*.ini")
                 for port in re.findall(r"(?m)(?:^port *=|--port) *(\S+)", rig.read_text())]
        self.assertTrue(ports)
        for rig, port in ports:
            self.assertRegex(port, r"^/dev/serial/.*YOUR_", rig)

    def test_each_shipped_rig_scans_and_solves_its_cube(self):
        for seed, rig in enumerate(RIGS):
            answer = self.answer("run", "--rig", rig, f"--seed={seed}", *QUICK)
            self.assertEqual((answer["solved"], answer["recoveries"], answer["puzzle"]),
                             (True, 0, "3x3x3" if rig in ("quad-servo", "direct") else "4x4x4"))

    def test_a_4x4x4_is_scanned_wherever_the_fingers_and_cameras_are(self):
        def camera(face, **lines):
            return f"[camera {face}]\nface = {face}\n" + "".join(
                f"finger_{arm} = {line}\n" for arm, line in lines.items())

        claws = "mechanism = claws\n"
        for case, (body, cameras) in {
            "in line": ("", camera("U", r=1, l=1, f=1, b=1)),
            "along the rim": ("", camera("U", r=2, l=0, f=2, b=3)),
            "four claws in line": (claws, camera("U", r=2, l=2, f=2, b=2)),
            "a line is never seen": ("", camera("U", r=1, l=2, f=1, b=2) + camera("F", r=0, l=0)),
            "a face is seen again": (claws + "arms = R F\nholds_alone = yes\n", camera("B", r=3) +
                                     camera("L", f=0) + camera("U", r=0, f=3) + camera("F", r=3)),
        }.items():
            rig = self.file(f"[slide]\nlayer_ms = 120\n[turn]\nquarter_ms = 250\n[rig]\n{body}"
                            f"{cameras}".encode())
            for seed in range(3):
                with self.subTest(case, seed=seed):
                    answer = self.answer("run", "--rig", rig, f"--seed={seed}", *QUICK)
                    self.assertEqual((answer["solved"], answer["recoveries"]), (True, 0))

    def test_a_2x2x2_is_calibrated_though_fingers_always_hide_one_place(self):
        steps = self.answers("calibrate", "--unattended", "--rig=quad-servo", "--puzzle=2x2x2",
                             "--twin", "--clock=virtual", FOURFOLD_STATE=str(self.folder()))
        found = {step["step"]: step.get("found") for step in steps}
        self.assertEqual(found["camera"]["camera"]["faces"]["U"]["stickers"], 3)
        self.assertTrue(found["colours"])

    def test_five_motors_do_without_the_sixth_face(self):
        for missing in "UL":
            text = (ROOT / "rigs/direct.ini").read_text()
            rig = self.file(text.replace("R L F B U D", "RLFBUD".replace(missing, "")).encode())
            answer = self.answer("run", "--rig", rig, "--seed=1", *QUICK)
            self.assertTrue(answer["solved"])
            self.assertNotIn(missing, answer["solution"])

    def test_a_rig_says_why_it_cannot_take_a_puzzle(self):
        self.assert_refused(["run", "--rig=quad-servo", "--puzzle=4x4x4", *QUICK],
                            "cannot solve a 4x4x4: nothing grips 2 layers")
        self.assert_refused(["plan", "--rig=direct", "--puzzle=2x2x2", "--moves=R"],
                            "only a 3x3x3 has fixed centres")

    def test_a_rig_that_cannot_scan_is_told_which_stickers_are_hidden_and_by_what(self):
        times = "[slide]\nlayer_ms = 90\n[turn]\nquarter_ms = 60\n"
        for text, reason in (
            (f"{times}[camera upper]\nface = UFR\nspan_percent = 48\n",
             "U8 and 88 more. [camera upper] looks at an edge or a corner, so any arm that grips"),
            (f"{times}[rig]\nmechanism = claws\narms = R F\nholds_alone = yes\n"
             "[camera]\nface = U\nfinger_r = none\nfinger_f = none\n", None),
            ("[rig]\nmechanism = direct\n[turn]\nquarter_ms = 60\n[camera]\nface = U\n",
             "R8 and 37 more. The rig cannot turn them all towards a camera"),
        ):
            rig = self.file(text.encode())
            notices = self.run_program("plan", "--rig", rig, "--moves=R").stderr
            checks = self.answer("doctor", "--rig", rig)["checks"]
            found = [f"{each['detail']}. {each['mend']}" for each in checks
                     if each["check"] == "scan"]
            if not reason:
                self.assertEqual((notices, found), ("", []))
                continue
            self.assertIn(reason, found[0])
            self.assertIn(reason, notices)
            self.assert_refused(["run", "--rig", rig, *QUICK], reason)

    def test_a_comparison_adds_up_and_says_what_faster_parts_would_buy(self):
        moves = "--moves=Rw U2 F' D L"
        quick = self.file((ROOT / "rigs/quad.ini").read_bytes().replace(b"= 90", b"= 45"))
        rows = self.answer("plan", "--compare", f"quad, {quick},revenger,turntable", moves)["rigs"]
        for row, rig in zip(rows, ("quad", quick, "revenger", "turntable"), strict=True):
            self.assertEqual(row["ms"], self.answer("plan", "--rig", rig, moves)["ms"])
            self.assertEqual(sum(row["spent_ms"].values()), row["ms"])
        self.assertEqual(rows[0]["saved_ms"]["slides"], rows[0]["ms"] - rows[1]["ms"])
        self.assertRegex(self.run_program("plan", "--compare=quad,hex", moves).stdout,
                         r"(?s)total.*\nquad +1\.\d\d .*\nhex +1\.\d\d ")
        self.assert_refused(["plan", "--compare=quad,none", moves], "no rig \"none\"")

    def test_each_mechanism_with_flaws_solves_once_calibrated(self):
        def small(name):
            return (ROOT / name).read_text().replace("= 640", "= 200").replace("= 480", "= 150")

        def grippers(size, lines):
            text = re.sub(f"depth_[{size}-3].*", "", small("rigs/uno.ini"))
            text = re.sub(r"(row|column) (\d)", lambda found: f"{found[1]} {lines[found[2]]}", text)
            return text.replace("[rig]", f"[rig]\npuzzle = {size}x{size}x{size}")

        # On the 3x3x3 every finger lies over the centres.
        for text in (grippers(3, {"1": 1, "2": 1}), grippers(2, {"1": 0, "2": 1}),
                     small("rigs/maestro.ini"), small("tests/samples/rig-v1-direct.ini"),
                     small("tests/samples/rig-v1-turntable.ini"), small("rigs/cubotino.ini")):
            rig = self.file(text.encode())
            twin = ["--twin", "--clock=virtual", "--rig", rig, "--seed=1", "--flaws=all"]
            state = {"FOURFOLD_STATE": str(self.folder())}
            self.run_program("run", *twin, "--time=0", status=1, **state)
            found = {step["step"]: step["found"]
                     for step in self.answers("calibrate", "--unattended", *twin, **state)}
            for name, motor in found["speed"].items():
                if name.startswith(("wrist", "slide")):
                    self.assertLess(motor["speed"], motor["twin_limit"], name)
            self.assertTrue(self.answer("run", *twin, "--time=0", **state)["solved"])


class Service(ServiceTest):
    def test_every_rig_is_recorded_jogged_and_homed(self):
        for self.rig in RIGS:
            with self.subTest(self.rig):
                self.start_service("--twin", "--clock=virtual", "--seed=1")
                client = self.client()
                record = self.answer("attempt", "--now", "--time=0")
                folder = self.folder()
                self.run_program("history", f"--id={record['id']}", "--evidence", folder)
                self.assertTrue(self.answer("replay", folder)["verified"])
                cubes = [client.call("jog", moves=moves)["result"]["cube"]
                         for moves in ("x x'", "R U'", "U R'")]
                self.assertEqual([cube == cubes[0] for cube in cubes], [True, False, True])
                self.assertEqual(client.call("home")["result"]["state"], "ready")
                self.end_service(self.service, self.log)
