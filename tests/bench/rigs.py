"""The shipped rigs, on their twins and with the solver."""
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from harness import PROGRAM, STATES, large_tables, output_of, report

RIGS = "quad sprint solvour revenger hex duo turntable quad-servo direct".split()
THREE_CLAWS = Path(__file__).with_name("three-claws.ini")


def rigs():
    def run(rig, seed):
        return json.loads(subprocess.run(
            [PROGRAM, "run", "--twin", "--clock=virtual", "--json", "--time=0", f"--rig={rig}",
             f"--seed={seed}"], stdout=subprocess.PIPE).stdout)

    for rig in RIGS:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            answers = list(pool.map(run, [rig] * 200, range(1, 201)))
        report(f"{rig}: of 200 cubes, not solved", sum(not each["solved"] for each in answers), 0)
        report(f"{rig}: recoveries in them", sum(each["recoveries"] for each in answers))
        for split in ("scan", "total"):
            report(f"{rig}: simulated {split} s",
                   mean(each["ms"][split] for each in answers) / 1000)


@large_tables()
def gains():
    """Against the shortest solutions that the same time finds, each planned perfectly."""
    def solutions(*words):
        return [json.loads(line) for line in output_of(
            PROGRAM, "solve", "--batch", STATES, "--json", "--time=250", *words).splitlines()]

    def planned_ms(rig, answers):
        return mean(json.loads(output_of(PROGRAM, "plan", "--json", f"--rig={rig}", "--moves",
                                         each["solution"]))["ms"] for each in answers)

    output_of(PROGRAM, "tables", "build", "--size=large")
    shortest = solutions()
    for rig, least in (("turntable", 5.7), ("duo", 5.4)):
        plain = planned_ms(rig, shortest)
        chosen = mean(each["plan"]["ms"] for each in solutions(f"--rig={rig}"))
        report(f"{rig}: s planned for the shortest solutions", plain / 1000)
        report(f"{rig}: % saved by solving for the rig", 100 - 100 * chosen / plain, least=least)
    # A process for each cube, so that the planner has learnt nothing from earlier ones.
    chosen = mean(json.loads(output_of(PROGRAM, "solve", "--json", "--time=250",
                                       f"--rig={THREE_CLAWS}", state))["plan"]["ms"]
                  for state in STATES.read_text().split()[:50])
    report("three-claws: % saved by solving for the rig, from a cold start",
           100 - 100 * chosen / planned_ms(THREE_CLAWS, shortest[:50]), least=0)
