"""A property test: every plausible rig file is refused as it is read, with a reason that names what
to change, or solves on its twin, with evidence that replays.

`make test` tries a sample. `make test-rigs` sets FOURFOLD_THOROUGH, and tries all 300.
FOURFOLD_FIRST_RIG gives other seeds.
"""
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

from plausible_rigs import RIG_COUNT, PlausibleRig
from program import PROGRAM, ProgramTest

IS_THOROUGH = "FOURFOLD_THOROUGH" in os.environ
FIRST = int(os.environ.get("FOURFOLD_FIRST_RIG", 0))
SEEDS = range(FIRST, FIRST + (RIG_COUNT if IS_THOROUGH else 18))
TWIN = ["--twin", "--clock=virtual"]
# A section in brackets, or a key, which has an underscore.
NAMES_A_SETTING = r"\[[a-z]+[ \]]|[a-z]_[a-z*]"


class PlausibleRigs(ProgramTest):
    def assert_refused_with_remedy(self, words):
        # Without tables, only a refusal that comes before any search has this status.
        done = self.run_program(*words, status=2, FOURFOLD_TABLES="/dev/null/x")
        self.assertRegex(done.stderr.split("rig.ini")[-1], NAMES_A_SETTING)

    def solves(self, seed):
        """Returns False if the rig is refused as it should be."""
        rig = self.file(PlausibleRig(seed).text().encode(), "rig.ini")
        state = {"FOURFOLD_STATE": str(rig.parent)}
        # A few rigs also search while they turn, which plans again from the middle of a solution.
        words = ["attempt", *TWIN, "--now", "--rig", rig, f"--seed={seed}",
                 f"--time={int(seed % 25 == 7)}"]
        done = subprocess.run([PROGRAM, *words], capture_output=True, text=True, timeout=280,
                              env={**os.environ, **state})
        if done.returncode == 2:
            self.assert_refused_with_remedy(words)
            return False
        self.assertEqual(done.returncode, 0, done.stderr)
        evidence = self.folder()
        self.run_program("history", "--id=1", "--evidence", evidence, **state)
        record = json.loads((evidence / "attempt.json").read_text())
        self.assertEqual((record["solved"], record["recoveries"]), (True, 0))
        self.assertTrue(self.answer("replay", evidence)["verified"])
        return True

    def test_each_is_refused_with_a_remedy_or_solves_and_replays(self):
        with ThreadPoolExecutor(os.cpu_count() if IS_THOROUGH else 1) as pool:
            outcomes = {seed: pool.submit(self.solves, seed) for seed in SEEDS}
        solved = 0
        for seed, outcome in outcomes.items():
            with self.subTest(f"python3 tests/app/plausible_rigs.py {seed}"):
                solved += outcome.result()
        self.assertGreater(solved, 0.75 * len(SEEDS), "too many are refused")
