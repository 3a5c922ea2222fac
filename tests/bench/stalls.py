"""Rigs that are dear to plan for: how long `solve` takes, and how long their motors wait."""
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from harness import PROGRAM, SHARED, large_tables, measure, output_of, report
from plausible_rigs import RIG_COUNT, PlausibleRig

DEAREST = 2  # of the generated rigs
MOVES = {2: "R U2 F' R2 U F2 R' U' F R2", 3: "R U2 F' L D B2 U' R2 F D' L2 B U F2 R' D2 B' L' U R"}
MOVES[4] = f"Rw U2 Fw' L Uw2 B R' Fw D Rw2 F' Uw L2 Fw2 D' Rw' B2 Uw' F R2 {MOVES[3]}"


def dearest_rigs():
    """Writes the generated rigs, and returns those on which `plan` takes longest."""
    def timed(seed):
        rig = PlausibleRig(seed)
        path = Path(os.environ["FOURFOLD_STATE"]) / f"generated-{seed}.ini"
        path.write_text(rig.text())
        start = time.monotonic()
        done = subprocess.run([PROGRAM, "plan", "--rig", path, "--moves", MOVES[rig.size]],
                              capture_output=True)
        return time.monotonic() - start, path, done.returncode

    def can_scan(path):
        return subprocess.run([PROGRAM, "run", "--twin", "--clock=virtual", "--time=0", "--rig",
                               path], capture_output=True).returncode != 2

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        plans = sorted(pool.map(timed, range(RIG_COUNT)), reverse=True)
    report(f"{RIG_COUNT} generated rigs: s for the slowest `plan`", plans[0][0])
    accepted = (path for _, path, status in plans if status == 0 and can_scan(path))
    return [next(accepted) for _ in range(DEAREST)]


def waited_ms(record):
    """Adds up the time after `think` in which no joint moves or settles."""
    busy_until = record["ms"]["scan"] + record["ms"]["think"]
    waited = 0
    for group in record["groups"]:
        waited += max(0, group["at"] - busy_until)
        busy_until = max(busy_until, group["at"] + group["actual_ms"] + group["settle_ms"])
    return waited


def attempts_on_one_core(rigs):
    """Makes an attempt with each rig on the real clock, and returns their records."""
    cores = SimpleQueue()
    for core in os.sched_getaffinity(0):
        cores.put(core)

    def attempt(rig):
        core = cores.get()
        try:
            state = Path(os.environ["FOURFOLD_STATE"]) / rig.stem
            state.mkdir()
            return json.loads(output_of("env", f"FOURFOLD_STATE={state}", "taskset", "-c",
                                        str(core), PROGRAM, "attempt", "--twin", "--now",
                                        "--seed=1", "--json", "--rig", rig))
        finally:
            cores.put(core)

    with ThreadPoolExecutor(cores.qsize()) as pool:
        return list(pool.map(attempt, rigs))


@large_tables()
def stalls():
    output_of(PROGRAM, "tables", "build", "--size=large")
    slow = sorted(SHARED.glob("faults/rigs/slow-*.ini"))
    rigs = slow + dearest_rigs()
    for rig, record in zip(rigs, attempts_on_one_core(rigs)):
        report(f"{rig.stem}, one core: ms of think", record["ms"]["think"])
        report(f"{rig.stem}, one core: ms that motors waited after it", waited_ms(record), 50)
        seconds = max(measure(PROGRAM, "solve", "--threads=2", "--rig", rig, record["state"])[1]
                      for _ in range(3))
        report(f"{rig.stem}: s for the whole `solve --rig`", seconds, 2 if rig in slow else None)
