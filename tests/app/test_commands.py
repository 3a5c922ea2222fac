"""Tests of what `solve`, `explain`, `scan` and `run` print."""
import json
import os
from pathlib import Path

from program import ONE_MOVE, SOLVED, ProgramTest

RGB = {"U": [220, 225, 230], "R": [170, 30, 40], "F": [30, 150, 80],
       "D": [225, 200, 40], "L": [235, 110, 30], "B": [25, 70, 170]}


class Solve(ProgramTest):
    def test_a_state_may_be_quoted_unquoted_or_piped(self):
        rows = [ONE_MOVE[i:i + 4] for i in range(0, 96, 4)]
        self.assertEqual(self.run_program("solve", ONE_MOVE).stdout, "Rw\n")
        self.assertEqual(self.run_program("solve", *rows).stdout, "Rw\n")
        self.assertEqual(self.run_program("solve", "-", stdin="\n".join(rows).encode()).stdout,
                         "Rw\n")

    def test_with_a_rig_the_answer_has_its_plan(self):
        answer = self.answer("solve", "--scramble", "U R U' R'", "--rig", "quad")
        self.assertEqual((answer["solution"], answer["length"]), ("R U R' U'", 4))
        self.assertEqual(answer["plan"], self.answer("plan", "--moves", "R U R' U'"))
        self.assertEqual((answer["plan"]["rig"], answer["plan"]["ms"]), ("quad", 1230))

    def test_a_batch_as_people_save_it(self):
        text = f'# two cubes\r\n"{ONE_MOVE}",,\r\n\r\n,,\r\n {SOLVED.lower()} '
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            answers = self.answers("solve", "--batch", self.file(text.encode(encoding)))
            self.assertEqual([answer["solution"] for answer in answers], ["Rw", ""])

    def test_a_bad_batch_is_refused_before_any_search(self):
        path = self.file(f"{SOLVED}\n\n{SOLVED[1:]}\n".encode(), "cubes.txt")
        self.assert_refused(["solve", "--batch", path], "cubes.txt: line 3: a 4x4x4 state has 96")
        self.assert_refused(["solve", "--batch", "-"], "no state")
        self.assert_refused(["solve", "--batch", "/dev/zero"], "the limit is")

    def test_a_damaged_table_is_rebuilt_on_the_way(self):
        folder = self.folder()
        for table in Path(os.environ["FOURFOLD_TABLES"]).glob("*.table"):
            (folder / table.name).symlink_to(table)
        (folder / "faces.table").unlink()
        (folder / "faces.table").write_bytes(b"fourfold")
        done = self.run_program("solve", ONE_MOVE, FOURFOLD_TABLES=str(folder))
        self.assertEqual(done.stdout, "Rw\n")
        self.assertRegex(done.stderr, r"faces.table is truncated(.|\n)*\[#+\] 100%")
        self.assertEqual(self.answer("tables", "build", FOURFOLD_TABLES=str(folder))["built"], 0)
        self.assert_refused(["tables", "build"], "cannot make", status=1)

    def test_a_rigs_tables_are_those_of_its_puzzle(self):
        self.assert_refused(["tables", "build", "--rig=nonesuch"], "nonesuch")
        self.assert_refused(["tables", "build", "--rig=direct", "--puzzle=domino"], "--puzzle must")
        answer = self.answer("tables", "build", "--rig=quad", "--puzzle=2x2x2")
        self.assertEqual(answer["tables"], 1)


class Explain(ProgramTest):
    def test_phases_join_up_to_the_solution(self):
        answer = self.answer("explain", "--scramble", "Rw U2 F' Lw D B2 Uw' R Fw L2 Dw", "--time=0")
        self.assertEqual([phase["reached"] for phase in answer["phases"]], [True] * 6)
        joined = " ".join(phase["moves"] for phase in answer["phases"])
        self.assertEqual(joined.split(), answer["solution"].split())

    def test_the_cube_is_drawn_after_each_phase_in_colour_when_asked(self):
        words = ["explain", "--scramble", "Rw", "--moves", "Rw'"]  # solved by phase 1
        plain = self.run_program(*words, FORCE_COLOR="").stdout
        self.assertEqual(plain.count("L L L L   F F F F   R R R R   B B B B"), 5 * 4)
        self.assertNotIn("\033", plain)
        coloured = self.run_program(*words, FORCE_COLOR="1", NO_COLOR="").stdout
        self.assertIn("\033[48;5;208", coloured)


class Scan(ProgramTest):
    def test_readings_give_a_state(self):
        text = json.dumps({"size": 4, "rgb": [RGB[face] for face in ONE_MOVE]}, indent=1)
        answer = self.answer("scan", self.file(text.encode("utf-8-sig")))
        self.assertEqual(answer["state"], ONE_MOVE)
        self.assertGreater(answer["confidence"], 0.99)

    def test_an_unsure_scan_is_a_failure_not_bad_input(self):
        grey = self.file(json.dumps({"size": 4, "rgb": [[99] * 3] * 96}).encode())
        self.assert_refused(["scan", grey], "stickers in doubt: U1", status=1)

    def test_a_folder_needs_six_pictures(self):
        folder = self.folder()
        for face in "urfdl":
            (folder / f"{face}.JPG").write_bytes(b"not a picture")
        self.assert_refused(["scan", folder], "no B.jpg or B.png")
        for name in ("B.png", "U.HEIC", "u.webp"):  # the JPEG is taken before those two
            (folder / name).write_bytes(b"")
        self.assert_refused(["scan", folder], "u.JPG: not a JPEG, PNG, HEIC")
        (folder / "B.jpeg").write_bytes(b"")
        self.assert_refused(["scan", folder], "could be face B")


class Run(ProgramTest):
    def test_a_seed_repeats_on_the_virtual_clock(self):
        words = ["run", "--twin", "--clock", "virtual", "--time", "60", "--seed"]
        first = self.answer(*words, "5")
        self.assertTrue(first["solved"])
        self.assertEqual(first, self.answer(*words, "5"))
        self.assertNotEqual(first["state"], self.answer(*words, "6")["state"])
        ms = first["ms"]
        self.assertEqual(ms["total"], ms["scan"] + ms["think"] + ms["move"])

    def test_on_the_real_clock(self):
        answer = self.answer("run", "--twin", "--scramble", "Rw'", "--seed", "1")
        self.assertEqual((answer["solved"], answer["state"], answer["solution"]),
                         (True, ONE_MOVE, "Rw"))

    def test_people_see_the_cube_and_simulated_splits(self):
        done = self.run_program("run", "--twin", "--clock=virtual", "--scramble", "R")
        self.assertRegex(done.stdout, r"Solved. Simulated times:\n  scan .*\n  think .*\n  move ")

    def test_a_rig_without_a_camera_plans_and_runs(self):
        rig = self.file(b"[slide]\nlayer_ms=10\n[turn]\nquarter_ms=7\n", b"caf\xe9.ini".decode(
            errors="surrogateescape"))
        self.assertEqual(self.answer("plan", "--rig", rig, "--moves", "R")["ms"], 27)
        self.assertFalse(self.answer("run", "--twin", "--rig", rig, "--scramble=R")["confirmed"])
