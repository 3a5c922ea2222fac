"""Moves and states as people paste them from other programs."""
import subprocess
import sys

from program import PROGRAM, SHARED, ProgramTest, needs_shared


class Pasted(ProgramTest):
    def test_a_label_or_a_link_chooses_the_puzzle_unless_one_is_given(self):
        for pasted, puzzle in [("3x3x3: R U'", "3x3x3"), ("2x2 scramble: R U' (2f)", "2x2x2"),
                               ("https://alg.cubing.net/?setup=R_U-", "3x3x3"),
                               ("https://alg.cubing.net/?setup=R_U-&puzzle=4x4x4", "4x4x4")]:
            with self.subTest(pasted):
                self.assertEqual(self.answer("solve", "--scramble", pasted)["puzzle"], puzzle)
                self.assertEqual(self.answer("plan", "--moves", pasted),
                                 self.answer("plan", "--moves", "R U'", "--puzzle", puzzle))
        self.assert_refused(["solve", "--puzzle=4x4x4", "--scramble", "3x3x3: R"], "for the 3x3x3")

    def test_a_dominos_colours_may_differ_only_in_case(self):
        state = self.answer("show", "--puzzle=domino", "--scramble", "R U F")["state"]
        self.assertEqual(self.answer("show", state.replace("U", "w").replace("D", "W"))["state"],
                         state)

    @needs_shared
    def test_input_that_was_once_misread(self):
        done = subprocess.run([sys.executable, SHARED / "check/inputs", PROGRAM,
                               SHARED / "faults/inputs.jsonl"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
