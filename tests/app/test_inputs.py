"""Tests of moves and states as people paste them from other programs."""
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
                self.assertEqual(self.answer("show", "--scramble", pasted),
                                 self.answer("show", "--scramble", "R U'", "--puzzle", puzzle))
                self.assertEqual(self.answer("plan", "--moves", pasted),
                                 self.answer("plan", "--moves", "R U'", "--puzzle", puzzle))
        self.assert_refused(["solve", "--puzzle=4x4x4", "--scramble", "3x3x3: R"], "for the 3x3x3")

    def test_a_dominos_colours_may_differ_only_in_case(self):
        state = self.answer("show", "--puzzle=domino", "--scramble", "R U F")["state"]
        self.assertEqual(self.answer("show", state.replace("U", "w").replace("D", "W"))["state"],
                         state)

    def test_a_batch_may_be_a_spreadsheet_but_no_state_is_passed_over(self):
        one, two = (self.answer("show", "--puzzle=2", "--scramble", moves)["state"]
                    for moves in ("R", "U F"))

        def batch(text):
            return ["solve", "--batch", self.file(text.encode())]

        clean = self.run_program(*batch(f"{one}\n{two}\n")).stdout
        for text in [f"sep=;\nMy cubes, spring 2025\n\nid;state\n1;{one}\n2;{two}\n",
                     f'state,note\n"{",".join(one)}",easy\n{two},"a, b"\n',
                     f"```\n{one} # easy\n# {one}\nsecond\t{two}\n```\n"]:
            with self.subTest(text):
                self.assertEqual(self.run_program(*batch(text)).stdout, clean)
        for text, cause in [(f"{one[1:]}\n{two}", "line 1"),
                            (f"My cubes\n{two}", "put # before it"),
                            (f"id,state\n1,lost\n2,{two}", "line 2"),
                            (f"1,{one[:-1]}U", "impossible"),
                            (f"{one}\nstate\n{two}", "line 2"),
                            (f"{one},{two}", "2 states")]:
            with self.subTest(text):
                self.assert_refused(batch(text), cause)

    def test_an_empty_rig_file_is_called_empty(self):
        self.assert_refused(["plan", "--moves=R", "--rig", self.file(b"; my rig\n")], "it is empty")

    @needs_shared
    def test_input_that_was_once_misread(self):
        done = subprocess.run([sys.executable, SHARED / "check/inputs", PROGRAM,
                               SHARED / "faults/inputs.jsonl"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
