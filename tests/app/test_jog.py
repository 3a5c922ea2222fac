"""Tests of `jog`, on the twin."""
import os
import pty
import subprocess

from program import PROGRAM, ROOT, SOLVED, needs_shared, shared_models
from service import ServiceTest

TWIN = ["jog", "--twin", "--clock=virtual"]


class Jog(ServiceTest):
    def jog(self, *words, **options):
        return self.answer("jog", *words, **options)

    def refused(self, cause, *words):
        before = self.answer("status")
        self.assert_refused(["jog", *words], cause, status=1)
        self.assertEqual(self.answer("status"), before)

    def test_the_interlock_says_why_and_force_overrides_it(self):
        self.start_service("--clock=virtual")
        self.refused("arm R would turn while arm F is not clear", "--arm=r", "--quarters=1")
        self.jog("--arm=F", "--depth=0")
        self.refused("no pair of arms would hold", "--arm=R", "--depth=0")
        self.refused("pass the end of its slide", "--arm=F", "--nudge=-1")
        self.jog("--arm=B", "--depth=0")
        self.assertIsNone(self.jog("--arm=L", "--nudge=-3")["arms"]["L"]["depth"])
        self.refused("arm L is between layers", "--arm=R", "--steps=1")
        self.jog("--arm=L", "--depth=1")
        self.refused("a layer is loose", "--arm=R", "--degrees=5")
        self.jog("--arm=R", "--depth=3")
        self.assertEqual(self.jog("--arm=L", "--degrees=-81")["arms"]["L"]["wrist_steps"], -720)
        self.refused("arm L is out of square", "--arm=F", "--depth=1")
        gripped = self.jog("--grip")
        self.assertEqual((gripped["state"], gripped["cube"]),
                         ("ready", self.answer(*TWIN, "--moves", "L'")["cube"]))
        self.assertIn("jammed", self.run_program("jog", "--arm=R", "--steps=9", "--force",
                                                 status=1).stderr)
        self.assert_refused(["home"], "take the cube out", status=1)
        self.assertEqual(self.answer("home", "--empty")["state"], "open")
        self.assert_refused(["run"], "the arms are open", status=1)
        self.assertEqual(self.jog("--load", stdin=b"\n")["state"], "ready")
        self.assertEqual(self.jog("--release")["state"], "open")

    def test_force_does_not_send_a_shared_servo_two_ways(self):
        self.rig = str(ROOT / "rigs/cubotino.ini")
        self.start_service("--twin", "--clock=virtual")
        self.jog("--arm=U", "--depth=2")
        self.refused("shares its servo with slide U", "--arm=F", "--depth=1", "--force")
        self.jog("--arm=U", "--depth=0")
        self.refused("would move slide F", "--arm=U", "--nudge=-5", "--force")
        self.assertEqual(self.jog("--arm=F", "--depth=1")["arms"]["F"]["depth"], 1)

    def test_bad_requests_name_the_cause(self):
        for words, cause in [(["--depth=1"], "--arm"), (["--arm=R", "--steps=0"], "one step"),
                             (["--arm=R", "--steps=3201"], "one full turn"),
                             (["--grip", "--release"], "only one of"),
                             (["--moves=R", "--force"], "--force goes with"),
                             (["--grip", "--single-step"], "goes with --moves"),
                             (["--moves=Q"], "--moves"), (["--grip", "--speed=0"], "1 to 100")]:
            with self.subTest(words):
                self.assert_refused(TWIN + words, cause)

    @needs_shared
    def test_moves_leave_the_cube_lying_as_they_say(self):
        cube, _ = shared_models()
        for moves in ("R", "L", "x", "y' D2", "Bw 2L z2 3Uw' F"):
            self.assertEqual(self.answer(*TWIN, "--moves", moves)["cube"],
                             cube.apply(SOLVED, moves), moves)

    def test_single_stepping_waits_for_each_answer(self):
        words = [*TWIN, "--moves=R", "--single-step"]
        self.assertIn("Step 3 of 3", self.run_program(*words, stdin=b"\n" * 3).stderr)
        self.assertIn("no answer", self.run_program(*words, stdin=b"\n" * 2, status=1).stderr)

    def test_keys_from_a_pipe_go_one_by_one_up_to_a_refusal(self):
        answers = self.answers(*TWIN, stdin=b"f0b0\x1b[3~r]\x1b[C>+g", status=1)
        self.assertEqual([answer["arms"]["R"]["wrist_steps"] for answer in answers],
                         [0, 0, 800, 818, 819])

    def test_on_a_terminal_a_refusal_is_shown_and_the_mode_is_restored(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        before = pty.tcgetattr(theirs)
        with subprocess.Popen([PROGRAM, *TWIN], stdin=theirs, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True) as keys:
            while keys.stderr.readline() not in ("Arm R\n", ""):
                pass
            os.write(ours, b"]")
            self.assertIn("is not clear", keys.stderr.readline())
            os.write(ours, b"f0")
            self.assertIn("F 0.0 deg, depth 0", keys.stdout.readline())
            os.write(ours, b"q")
        self.assertEqual((keys.returncode, pty.tcgetattr(theirs)), (0, before))
