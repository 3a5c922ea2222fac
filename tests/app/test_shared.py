"""Tests of the program against the independent checkers and the real scans in ../shared."""
import subprocess
import sys

from program import PROGRAM, SHARED, ProgramTest, needs_shared, shared_models


@needs_shared
class Shared(ProgramTest):
    def check(self, name, *words, stdin=""):
        done = subprocess.run([sys.executable, SHARED / "check" / name, *words], input=stdin,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_inputs_as_people_type_them(self):
        self.check("inputs", PROGRAM)

    def test_real_photos_and_readings(self):
        self.assertIn('"right": 12', self.check("scans", PROGRAM, "4x4x4"))

    def test_real_frames_of_fixed_cameras_are_read_by_a_view_that_never_saw_them(self):
        folder = self.folder()
        examples = sorted((SHARED / "scans/fixed/squidcuber").iterdir())
        for example in examples[3:]:
            (folder / example.name).symlink_to(example)
        answer = self.answer("learn", folder, "--save", folder / "view.json")
        self.assertEqual(answer["unseen"], [face + "5" for face in "URFDLB"])
        for example in examples[:3]:
            self.assertEqual(self.answer("scan", example, "--view", folder / "view.json")["state"],
                             (example / "expected").read_text().strip())

    def test_real_mistakes_are_refused_and_named(self):
        for name, words in (("all-mirrored", "all six are mirrored"),
                            ("one-mirrored", "is mirrored"),
                            ("twisted-corner-1", "a corner is twisted"),
                            ("twisted-corner-2", "a corner is twisted")):
            self.assert_refused(["scan", SHARED / "faults/photos" / name], words, status=1)

    def test_solutions_and_their_plans(self):
        lines = (SHARED / "bench/444.txt").read_bytes().splitlines(keepends=True)
        states = self.file(b"".join(lines[:12]))
        done = self.run_program("solve", "--batch", states, "--json", "--rig=quad", "--time=0")
        self.check("verify", states, stdin=done.stdout)

    def test_no_plan_is_slower_than_the_best_known(self):
        cube, quad = shared_models()
        states = (SHARED / "bench/444.txt").read_text().split()
        rows = (SHARED / "bench/444-peer.tsv").read_text().splitlines()[1:]
        for state, row in zip(states, rows, strict=True):
            _, known_ms, moves = row.split("\t")
            plan = self.answer("plan", "--rig", "quad", "--moves", moves)
            end, ms = quad.replay(state, plan["actions"])
            self.assertTrue(cube.is_solved(end))
            self.assertEqual(ms, plan["ms"])
            self.assertLessEqual(ms, int(known_ms))

    def test_an_attempt_on_the_real_clock_keeps_the_rules_of_sprint(self):
        cube, sprint = shared_models("sprint")
        answer = self.answer("run", "--twin", "--rig=sprint", "--time=20", "--scramble", "R U2 Fw'")
        end, ms = sprint.replay(answer["state"], answer["actions"])
        self.assertTrue(answer["solved"] and cube.is_solved(end))
        self.assertEqual(ms, answer["ms"]["total"])

    def test_attempts_keep_the_rules_of_the_rig(self):
        cube, quad = shared_models()
        photos = SHARED / "scans/photos/4x4x4-tracker-random-01"
        for words in (["--clock=virtual", "--seed=1"], ["--clock=virtual", "--photos", photos],
                      ["--scramble", "R U2 Fw'"]):
            answer = self.answer("run", "--twin", "--time=20", *words)
            end, ms = quad.replay(answer["state"], answer["actions"])
            self.assertTrue(answer["solved"] and cube.is_solved(end))
            self.assertEqual(ms, answer["ms"]["total"])
            if photos in words:
                pairs = set(zip(answer["state"], (photos / "expected").read_text()))
                self.assertEqual(len(pairs), 6)
