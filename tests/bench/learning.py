"""The time of `learn`, and how well its views read pictures that they never saw."""
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import BUILD, PROGRAM, SHARED, measure, output_of, realistic_rig, report

TAUGHT, READ, SEEDS = 20, 25, 4


def read_twin(rig, seed, folder, outcomes, swapped):
    """Learns a realistic twin, and returns the seconds that it took.

    It counts how other cubes are read, as they are and with their two pictures swapped.
    """
    rig_file, examples, view = realistic_rig(rig, folder), folder / "examples", folder / "view.json"
    output_of(BUILD / "tests/bench/frames", rig_file, str(seed), str(TAUGHT + READ), examples)
    others = [path.rename(folder / path.name) for path in sorted(examples.iterdir())[TAUGHT:]]
    _, seconds, _ = measure(PROGRAM, "learn", examples, "--save", view)
    for other in others:
        done = subprocess.run([PROGRAM, "scan", other, "--view", view], capture_output=True,
                              text=True)
        outcomes["refused" if done.returncode else
                 "right" if done.stdout == (other / "expected").read_text() else "wrong"] += 1
        one, two = other.glob("*.png")
        pictures = one.read_bytes(), two.read_bytes()
        two.write_bytes(pictures[0])
        one.write_bytes(pictures[1])
        done = subprocess.run([PROGRAM, "scan", other, "--view", view], capture_output=True,
                              text=True)
        swapped["named" if "seems to be from the camera of" in done.stderr else "missed"] += 1
    return seconds


def learning():
    for rig in ("direct", "revenger"):
        outcomes, swapped, seconds = Counter(), Counter(), []
        for seed in range(101, 101 + SEEDS):
            with tempfile.TemporaryDirectory() as folder:
                seconds.append(read_twin(rig, seed, Path(folder), outcomes, swapped))
        report(f"learn, {rig}: s for {TAUGHT} examples of two cameras, at most", max(seconds), 20)
        report(f"learn, {rig}: of {outcomes.total()} scans, wrong", outcomes["wrong"], 0)
        report(f"learn, {rig}: % refused", 100 * outcomes["refused"] / outcomes.total())
        report(f"learn, {rig}: swapped pictures not refused as such", swapped["missed"], 0)
    with tempfile.TemporaryDirectory() as folder:
        _, seconds, megabytes = measure(PROGRAM, "learn", SHARED / "scans/fixed/squidcuber",
                                        "--save", Path(folder, "view.json"))
    report("learn: s for 20 real frames", seconds, 20)
    report("learn: peak MB", megabytes)
    done = subprocess.run([sys.executable, SHARED / "check/cameras", PROGRAM],
                          stdout=subprocess.PIPE, text=True)
    fixed = Counter(json.loads(done.stdout)["fixed"])
    report(f"learn: of {fixed.total()} real frames, right", fixed["right"], least=18)
    report("learn: real frames, wrong", fixed["wrong"], 0)
