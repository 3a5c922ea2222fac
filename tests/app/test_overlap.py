"""Tests of the commands on rigs whose moves overlap."""
import random

from program import ROOT, SHARED, ProgramTest, needs_shared, shared_models

SPRINT = (ROOT / "rigs/sprint.ini").read_text()
MOVES = "Rw U2 F' D Bw2 L R' Uw"


class Overlap(ProgramTest):
    def without_tolerances(self):
        return self.file("".join(line for line in SPRINT.splitlines(keepends=True)
                                 if not line.startswith("tolerance")).encode())

    def test_actions_say_how_long_they_take(self):
        plan = self.answer("plan", "--rig=quad", "--moves", "R")
        self.assertEqual([action["ms"] for action in plan["actions"]], [90, 90, 180, 180, 60])

    def test_a_turn_starts_while_the_slides_still_brake(self):
        # The slides enter their tolerance 16.3 ms early, and the wrist leaves its own after 15.1.
        for rig, turn_at in (("sprint", 112 - 31), (self.without_tolerances(), 112)):
            plan = self.answer("plan", "--rig", rig, "--moves", "Rw")
            self.assertEqual([(action["at"], action["ms"]) for action in plan["actions"]],
                             [(0, 112), (0, 112), (turn_at, 76)])
            self.assertEqual(plan["ms"], turn_at + 76)

    def test_the_comparison_adds_up_to_the_overlapped_time(self):
        row, = self.answer("plan", "--compare=sprint", "--moves", MOVES)["rigs"]
        self.assertEqual(row["ms"], self.answer("plan", "--rig=sprint", "--moves", MOVES)["ms"])
        self.assertEqual(sum(row["spent_ms"].values()), row["ms"])
        self.assertEqual(row["saved_ms"]["waits"], 0)
        for part, old, new in (("slides", "60000", "240000"), ("wrists", "35000", "140000")):
            faster = self.file(SPRINT.replace(old, new).encode())
            self.assertEqual(row["ms"] - row["saved_ms"][part],
                             self.answer("plan", "--rig", faster, "--moves", MOVES)["ms"])

    def test_an_overlapped_plan_plays_as_an_animation(self):
        answer = self.answer("show", "--rig=sprint", "--moves", MOVES, "--height=64", "--speed=400",
                             "--gif", self.file(b""))
        self.assertGreater(answer["frames"], 1)

    @needs_shared
    def test_plans_keep_the_rules_of_sprint(self):
        cube, sprint = shared_models("sprint")
        states = (SHARED / "bench/444.txt").read_text().split()
        rows = (SHARED / "bench/444-peer.tsv").read_text().splitlines()[1:]
        for state, row in random.Random(1).sample(list(zip(states, rows, strict=True)), 40):
            plan = self.answer("plan", "--rig=sprint", "--moves", row.split("\t")[2])
            end, ms = sprint.replay(state, plan["actions"])
            self.assertTrue(cube.is_solved(end))
            self.assertEqual(ms, plan["ms"])

    @needs_shared
    def test_no_action_of_sprint_could_end_its_plan_sooner(self):
        """Wherever the plan is cut, what follows breaks a rule if it starts 1 ms earlier."""
        cube, sprint = shared_models("sprint")
        state = (SHARED / "bench/444.txt").read_text().split()[0]
        actions = self.answer("plan", "--rig=sprint", "--moves", MOVES)["actions"]
        for cut in {action["at"] for action in actions if "turn" in action}:
            for first in (cut, cut + 1):
                sooner = [{**each, "at": each["at"] - (each["at"] >= first)} for each in actions]
                if sooner != actions:
                    self.assertRaises(sprint.Broken, sprint.replay, state, sooner)

    @needs_shared
    def test_attempts_keep_the_rules_of_sprint_and_never_wait_between_moves(self):
        cube, sprint = shared_models("sprint")
        for seed in (1, 2):
            answer = self.answer("run", "--twin", "--rig=sprint", "--clock=virtual", "--time=20",
                                 f"--seed={seed}")
            end, ms = sprint.replay(answer["state"], answer["actions"])
            self.assertTrue(answer["solved"] and cube.is_solved(end))
            self.assertEqual(ms, answer["ms"]["total"])
            solving = [each for each in answer["actions"] if each["at"] >= answer["ms"]["scan"]]
            for index, action in enumerate(solving[1:], 1):
                self.assertLess(action["at"],
                                max(each["at"] + each["ms"] for each in solving[:index]))

    @needs_shared
    def test_rigs_whose_pairs_slide_in_sequence_solve_at_any_speed(self):
        for rig in sorted((SHARED / "faults/rigs").glob("refused-*.ini")):
            for speed in (100, 37):
                answer = self.answer("run", "--twin", "--rig", rig, "--clock=virtual", "--time=0",
                                     "--seed=1", f"--speed={speed}")
                self.assertTrue(answer["solved"])
