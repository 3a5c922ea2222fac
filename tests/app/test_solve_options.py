"""The solver as other programs call it: targets, several solutions and streams."""
import json
import os
import subprocess
import sys

from program import ONE_MOVE, PROGRAM, ROOT, SOLVED, ProgramTest
from service import ServiceTest

SCRAMBLE = "R U2 F' L D B2 U' R2 F D' L2 B"
PATTERN = "F2 U R' D2 B L' U2 F R2 D"
ROTATIONS = [f"{first} {second}" for first in ("", "x", "x2", "x'", "z", "z'")
             for second in ("", "y", "y2", "y'")]


class CubeTest(ProgramTest):
    def state(self, puzzle, moves):
        return self.answer("show", "--puzzle", puzzle, "--scramble", moves)["state"]

    def assert_ends_at(self, puzzle, moves, target):
        ends = (self.state(puzzle, f"{moves} {rotation}") for rotation in ROTATIONS)
        self.assertTrue(any(end == target for end in ends), moves)


class TargetTest(CubeTest):
    def test_any_symbols_keep_their_colours(self):
        digits = str.maketrans("URFDLB", "402513")
        for puzzle, wide in (("2x2x2", ""), ("3x3x3", "Rw"), ("4x4x4", "Rw Uw' Fw2")):
            start = f"{wide} {SCRAMBLE}"
            target = self.state(puzzle, f"{PATTERN} {wide} x")
            answer = self.answer("solve", self.state(puzzle, start).translate(digits), "--target",
                                 target.translate(digits), "--time", "0")
            self.assert_ends_at(puzzle, f"{start} {answer['solution']}", target)

    def test_a_target_alone_starts_from_solved_and_gives_the_size(self):
        answer = self.answer("solve", "--target", self.state("3x3x3", "R U F'"))
        self.assertEqual((answer["solution"], answer["puzzle"]), ("R U F'", "3x3x3"))

    def test_a_pattern_is_a_target_by_its_name(self):
        answer = self.answer("solve", "--puzzle", "3x3x3", "--scramble", "R2 L2 U2 D2 F2",
                             "--target", "Checkerboard")
        self.assertEqual(answer["length"], 1)
        self.assert_refused(["solve", "--target", "plaid"], "superflip")
        self.assert_refused(["solve", "--puzzle", "domino", "--target", "stripes"], "no patterns")

    def test_a_batch_takes_a_target(self):
        states = self.file(self.state("3x3x3", "R U").encode(), "states.txt")
        answer = self.answer("solve", "--batch", states, "--target", "six-spots", "--time", "0")
        self.assert_ends_at("3x3x3", f"R U {answer['solution']}",
                            self.state("3x3x3", "U D' R L' F B' U D'"))

    def test_a_domino_reaches_its_target(self):
        answer = self.answer("solve", "--scramble", "R U", "--target",
                             self.state("domino", "R U F"))
        self.assertEqual(answer["solution"], "F")

    def test_a_target_that_no_moves_reach_is_refused(self):
        mirrored = SOLVED.translate(str.maketrans("RL", "LR"))
        self.assert_refused(["solve", ONE_MOVE, "--target", mirrored], "another colour scheme")
        self.assert_refused(["solve", ONE_MOVE, "--target", SOLVED[::4]], "--target: a 4x4x4")
        self.assert_refused(["solve", "--batch", "-", "--stream", "--target", "UR"], "--target")
        self.assert_refused(["run", "--twin", "--target", SOLVED[1:] + "U"], "--target")

    def test_the_robot_makes_a_target(self):
        for moves in (PATTERN, "Rw2 U Fw' D2"):
            target = self.state("4x4x4", moves)
            run = self.answer("run", "--twin", "--rig", self.quick_rig(), "--clock", "virtual",
                              "--seed", "1", "--scramble", f"Uw {SCRAMBLE}", "--target", target)
            self.assertTrue(run["confirmed"])
            self.assert_ends_at("4x4x4", f"Uw {SCRAMBLE} {run['solution']}", target)

    def test_a_sketch_announces_its_moves_to_a_target_with_mixed_centres(self):
        done = self.run_program("run", "--twin", "--rig", "revenger-sketch", "--clock", "virtual",
                                "--scramble", "U", "--target", self.state("4x4x4", "U Rw"))
        self.assertIn("first plan of 1 move.", done.stderr)


class SolutionsTest(CubeTest):
    def test_solutions_come_best_first_with_the_best_on_top(self):
        start = "R U R' U' R' F R2 U' R' U' R U R' F'"  # which has several shortest solutions
        words = ("solve", "--puzzle", "2x2x2", "--scramble", start, "--solutions", "3")
        answer = self.answer(*words, "--rig", "quad")
        moves = [each["solution"] for each in answer["solutions"]]
        times = [each["plan"]["ms"] for each in answer["solutions"]]
        self.assertEqual((len(set(moves)), moves[0]), (3, answer["solution"]))
        self.assertEqual((times, times[0]), (sorted(times), answer["plan"]["ms"]))
        for solution in moves:
            self.assert_ends_at("2x2x2", f"{start} {solution}", self.state("2x2x2", ""))
        self.assertEqual(len(self.run_program(*words).stdout.splitlines()), 3)

    def test_a_solved_cube_has_one_solution(self):
        for puzzle in ("2x2x2", "3x3x3", "4x4x4", "domino"):
            answer = self.answer("solve", "--puzzle", puzzle, "--scramble", "", "--solutions", "5")
            self.assertEqual(answer["solutions"], [{"solution": "", "length": 0}])


class StreamTest(ProgramTest):
    def test_each_line_is_answered_before_the_next_is_sent(self):
        with subprocess.Popen([PROGRAM, "solve", "--batch", "-", "--stream", "--json"],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as solver:
            def ask(text):
                solver.stdin.write(text.encode() + b"\r\n")
                solver.stdin.flush()
                return json.loads(solver.stdout.readline())

            first = ask(f"\ufeffstate\n# a comment\n\n{ONE_MOVE}")
            self.assertEqual((first["length"], first["line"]), (1, 4))
            self.assertEqual(ask("nonsense")["error"]["kind"], "input")
            self.assertEqual(ask(SOLVED[1:] + "U")["error"]["kind"], "impossible")
            self.assertIn("the limit is 65536", ask("U" * 70000)["error"]["message"])
            self.assertEqual(ask(SOLVED)["solution"], "")
            rest, messages = solver.communicate()
        self.assertEqual((rest, solver.returncode), (b"", 2))
        self.assertIn(b"3 of the 5 lines", messages)

    def test_without_json_each_state_has_a_line(self):
        done = self.run_program("solve", "--batch", self.file(f"x\n{SOLVED}".encode("utf-16")),
                                "--stream", status=2)
        self.assertRegex(done.stdout, r"\Aerror: line 1: .*\n\n\Z")
        self.run_program("solve", "--batch", "-", "--stream", stdin=SOLVED.encode())
        self.assert_refused(["solve", SOLVED, "--stream"], "--batch -")


class SocketTest(ServiceTest):
    def test_the_socket_takes_every_option(self):
        self.start_service()
        client = self.client()
        result = client.call("solve", state=SOLVED, target=ONE_MOVE, rig="quad", solutions=2)
        self.assertEqual(result["result"]["solutions"][0]["plan"]["rig"], "quad")
        self.assertEqual(result["result"]["length"], 1)
        self.assertEqual(client.call("plan", rig="quad", moves="R")["result"]["ms"], 240)
        for rig in (str(ROOT / "rigs/quad.ini"), "rig.ini", 4):
            reply = client.call("solve", state=SOLVED, rig=rig)
            self.assertIn("built-in", reply["error"]["message"])

        client.send("solve", states=[ONE_MOVE, "x", SOLVED], stream=True)
        results = [client.until(event="result")["result"] for _ in range(3)]
        self.assertEqual([each.get("length") for each in results], [1, None, 0])
        self.assertIn("1 of the 3", client.reply("solve")["error"]["message"])
        self.assertIn("line 2", client.call("solve", states=[SOLVED, "x"])["error"]["message"])
        self.assertIn("list of texts", client.call("solve", states=[1])["error"]["message"])

        state = client.call("show", puzzle="3x3x3", scramble=SCRAMBLE)["result"]["state"]
        printed = subprocess.run([sys.executable, ROOT / "examples/solve.py", "direct", state],
                                 env={**os.environ, **self.environment}, check=True,
                                 capture_output=True, text=True).stdout
        times = [int(line.split()[0]) for line in printed.splitlines()]
        self.assertEqual((min(times), times), (times[0], sorted(times)))
