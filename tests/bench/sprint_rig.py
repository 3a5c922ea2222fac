"""The rig sprint, whose moves overlap: its plans, and whole attempts on the real clock."""
import json
import sys
from statistics import mean

from harness import PROGRAM, large_tables, output_of, report
from program import shared_models
from solving import solve_all

ATTEMPTS = 30


def checked_attempt(seed):
    """Returns the splits of an attempt, once the independent model has replayed its actions."""
    cube, model = shared_models("sprint")
    answer = json.loads(output_of(PROGRAM, "run", "--twin", "--rig=sprint", "--json",
                                  "--threads=2", f"--seed={seed}"))
    end, ms = model.replay(answer["state"], answer["actions"])
    if not cube.is_solved(end):
        sys.exit(f"sprint, seed {seed}: the actions do not solve the cube")
    if ms != answer["ms"]["total"]:
        sys.exit(f"sprint, seed {seed}: the actions take {ms} ms, not {answer['ms']['total']}")
    return answer["ms"]


@large_tables()
def sprint():
    output_of(PROGRAM, "tables", "build", "--size=large")
    solve_all("large", 250, 2, "--rig=sprint", most_s=6.1)
    runs = [checked_attempt(seed) for seed in range(1, ATTEMPTS + 1)]
    for split, most in (("scan", None), ("think", None), ("move", None), ("total", 7.8)):
        report(f"sprint, twin on the real clock: simulated {split} s",
               mean(run[split] for run in runs) / 1000, most)
