"""Tests of `init`: the files that it writes, and answers as people type them."""
import itertools

from program import ProgramTest

BUILDS = [("grippers", "4"), ("grippers", "6"), ("grippers", "4+2"), ("claws", "2"), ("claws", "4"),
          ("turntable", "1"), ("turntable", "2"), ("direct", "5"), ("direct", "6")]
CONTROLLERS = [("uno", "no"), ("uno", "yes"), ("nano",), ("mega", "no"), ("mega", "yes"),
               ("gpio",), ("maestro",)]


class Init(ProgramTest):
    def init(self, *answers, status=0, end="\n"):
        """Gives these answers, and then only Enter."""
        self.path = self.folder() / "my robot.ini"
        typed = end.join([*answers, *[""] * 50]).encode()
        return self.run_program("init", self.path, stdin=typed, status=status)

    def rig(self):
        return self.answer("devices", "--rig", self.path)["rig"]

    def test_every_mechanism_on_every_device_gives_a_file_that_loads(self):
        unfinished = set()
        for build, controller in itertools.product(BUILDS, CONTROLLERS):
            if build[0] == "direct" and controller == ("maestro",):
                continue
            done = self.init(*build, "", *controller)
            self.assertNotIn("does not work", done.stderr, (build, controller))
            if "cannot solve yet" in done.stdout:
                self.assertIn("has no room for", done.stderr)
                unfinished.add(build)
        self.assertLessEqual(unfinished, {("grippers", "6"), ("grippers", "4+2")})

    def test_the_usual_answers_solve_a_cube_on_the_twin(self):
        for answers in (("grippers", "4", "3", "uno", "yes"), ("claws", "2", "3", "gpio"),
                        ("turntable", "1", "3", "maestro"), ("direct", "5", "3", "mega", "yes"),
                        ("sketch",)):
            with self.subTest(answers):
                self.init(*answers)
                self.run_program("run", "--twin", "--clock=virtual", "--time=0", "--scramble=R U",
                                 "--seed=1", "--rig", self.path)

    def test_every_camera_and_every_kind_of_sketch_loads(self):
        for camera, count in (("no", 0), ("below", 1), ("on top", 1), ("side", 1), ("corners", 2),
                              ("by hand", 1)):
            self.init("claws", "4", "", "maestro", "", "90", *[""] * 9, camera)
            rig = self.rig()
            self.assertEqual((len(rig["cameras"]), rig.get("unfinished")), (count, None))
        for answers, line in ((("4", "ttyUSB0", "115,200", "y", "echo"), "baud = 115200"),
                              (("2", "unix:/run/a.sock", "n", "nothing", "300 ms", "r, u, f"),
                               "F2 = 600"),
                              (("3", "", "", "", "word", "DONE", "", "U R", "all"), "word = DONE")):
            self.init("sketch", *answers)
            self.assertIn(line + "\n", self.path.read_text())
            self.assertNotIn("unfinished", self.rig())

    def test_the_word_of_a_sketch_keeps_its_marks(self):
        for typed, word in (("Done.", "Done."), (" [OK] ", "[OK]"), ('"ok."', "ok.")):
            self.init("sketch", "3", "", "", "", "word", typed)
            self.assertIn(f"word = {word}\n", self.path.read_text())
            self.assertNotIn("unfinished", self.rig())

    def test_answers_as_people_type_them_give_the_same_file(self):
        self.init("direct", "5", "3x3x3", "uno", "no", "/dev/ttyACM0", "3200", "D2 D3", "D4 D5",
                  "D6 D7", "D8 D9", "D10 D11", "A0", "no", "A1", "none")
        clean = self.path.read_text()
        done = self.init("\ufeff Driect ", "Five motors", "4x4", "3 x 3", "a Maestro", "mega",
                         "BACK", "an Arduino UNO.", "N", '"port = /dev/ttyACM0"', "3,200 steps",
                         "2,3", "2 5", "d4 / d5", "step 6 and dir\u00a07", "pin 8", "８ ９",
                         "D10, D11", "! a0", "nope", "A 1", "No camera", end="\r\n")
        self.assertEqual(self.path.read_text(), clean)
        for refusal in ("only a 3x3x3 has fixed centres", "must be steppers", "used twice",
                        "the step pin and the direction pin"):
            self.assertIn(refusal, done.stderr)
        self.assertEqual(self.rig()["motors"][4]["place"], "step D10, direction D11 on board uno")

    def test_a_motor_for_later_leaves_a_file_that_can_be_tested(self):
        done = self.init("grippers", "4", "4", "gpio", "", "", "y", "", "BCM 5, 6", *["later"] * 7)
        self.assertIn("it needs [slide R], [wrist L]", done.stdout)
        self.assertEqual([each["place"] for each in self.rig()["motors"]],
                         ["step GPIO5, direction GPIO6"])

    def test_a_shared_direction_pin_and_an_analogue_sensor_are_taken(self):
        self.init("direct", "5", "", "mega", "no", "", "", *[f"{pin} 7" for pin in range(2, 7)],
                  "none", "yes", "A0 below 100")
        self.assertEqual(self.rig()["inputs"][0]["place"], "A0 on board mega")
        self.assertNotIn("unfinished", self.rig())

    def test_no_file_is_overwritten_or_left_half_written(self):
        path = self.file(b"mine")
        link = path.with_name("link")
        link.symlink_to(path.with_name("nowhere"))
        for taken in (path, link):
            self.assert_refused(["init", taken], "never overwrites", stdin=b"\n" * 50)
        self.assert_refused(["init", path.with_name("a") / "b.ini"], "cannot write", status=1)
        for typed in (b"claws\n2\n", b"what\n" * 30, b"x" * 1000):
            self.assert_refused(["init", path.with_name("new")], "nothing was written", stdin=typed)
        self.assertEqual((path.read_bytes(), len(list(path.parent.iterdir()))), (b"mine", 2))
