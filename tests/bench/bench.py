"""Measures the figures in docs/performance.md.

usage: bench.py BUILD [PART...]
Run it on an idle machine. It exits 1 if a figure has regressed past its limit.
"""
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import mean, median

from direct_rig import direct
from family import family
from hardness import hardness
from harness import (BUILD, PROGRAM, ROOT, SHARED, measure, missed, output_of, realistic_rig,
                     report, service)
from large_photos import photos
from learning import learning
from memory import memory
from rigs import gains, rigs
from sketch_rig import sketch
from solving import curves, draw_curves, large, solver, tables
from sprint_rig import sprint
from stalls import stalls
from stopping import stopping
from viewers import console


def planner():
    rows = [line.split("\t") for line in (SHARED / "bench/444-peer.tsv").read_text().splitlines()]
    output = output_of(BUILD / "tests/bench/planning",
                       stdin="".join(row[2] + "\n" for row in rows[1:]))
    plans = [[float(word) for word in line.split()] for line in output.splitlines()]
    slower = sum(plan[0] > int(row[1]) for plan, row in zip(plans, rows[1:], strict=True))
    report("planner: plans slower than the best known", slower, 0)
    report("planner: mean ms to plan", mean(plan[1] for plan in plans))
    report("planner: worst ms to plan", max(plan[1] for plan in plans), 2)


def scan_trials(name, runs, most_wrong=None, most_refused=None, program="scanning"):
    """Runs a program of tests/bench with each list of words. Returns the means of the numbers that
    follow its counts."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outputs = pool.map(lambda words: output_of(BUILD / "tests/bench" / program,
                                                   *map(str, words)), runs)
        right, refused, wrong, *times = zip(*(map(float, text.split()) for text in outputs))
    count = int(sum(right + refused + wrong))
    report(f"{name}: of {count}, wrong", sum(wrong), most_wrong)
    report(f"{name}: % refused", 100 * sum(refused) / count, most_refused)
    return [mean(column) for column in times]


def upright_turns(folder):
    path = folder / "rotations"
    return "".join(path.read_text().split()) if path.exists() else "000000"


def scans():
    done = subprocess.run([sys.executable, SHARED / "check/scans", PROGRAM],
                          stdout=subprocess.PIPE, text=True)
    report("scans: of 52, not right",
           52 - json.loads(done.stdout.splitlines()[-1]).get("right", 0), 0)
    done = subprocess.run([sys.executable, SHARED / "check/mistakes", PROGRAM],
                          stdout=subprocess.PIPE, text=True)
    mistakes = json.loads(done.stdout.splitlines()[-1])
    report(f"real sets with a mistake: of {mistakes['tried']}, wrong", mistakes["wrong"], 0)
    folders = sorted((SHARED / "scans/photos").iterdir())
    report("scans: ms for six 1080p photos, in the slowest set",
           max(mean(json.loads(output_of(PROGRAM, "scan", folder, "--json"))["scan_ms"]
                    for _ in range(5)) for folder in folders if "tracker" in folder.name), 300)
    runs = {folder: ["distorted", 100 * i, 20, folder, (folder / "expected").read_text().strip()]
            for i, folder in enumerate(folders)}
    scan_trials("distorted photos, upright",
                [[*words, upright_turns(folder)] for folder, words in runs.items()], 0)
    scan_trials("distorted photos, turned", list(runs.values()), 0)
    scan_trials("distorted readings", [
        ["distorted", 100 * i, 100, path, path.with_suffix(".expected").read_text().strip()]
        for i, path in enumerate(sorted(SHARED.glob("scans/readings/*.json")))], 0)


def vision():
    frame_ms, resolve_ms = scan_trials(
        "twin scans", [["twin", first, 1000] for first in range(0, 10000, 1000)], 0, 0.5)
    report("twin scans: CPU ms to read the last frame", frame_ms)
    report("twin scans: CPU ms from the readings to the state", resolve_ms, 5)
    scan_trials("drawn photos", [["drawn", first, 500] for first in (1000, 1500)], 0)
    _, resolve_ms = scan_trials("unnamed photos",
                                [["unnamed", first, 300] for first in (0, 300)], 0)
    report("unnamed photos: CPU ms from the readings to the state", resolve_ms)
    scan_trials("unnamed photos with a mistake",
                [["unnamed-mistakes", first, 150] for first in (0, 150)], 0)
    scan_trials("harsh readings", [["readings", first, 5000] for first in (10000, 15000)], 0)
    scan_trials("readings whose orange is nearly red",
                [["alike", first, 1000] for first in (10000, 11000)], 0)
    scan_trials("harsh readings with unseen stickers",
                [["unseen", first, 1000] for first in (10000, 11000)], 0)


def angles():
    """One drawn photo each of cubes of every size and body, from three ranges of angles."""
    for angle, count, most_missed, most_false in (
            ("front", 2000, 2, 1), ("between", 1000, None, 3), ("aside", 3000, None, 0.3)):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            outputs = pool.map(lambda first: output_of(BUILD / "tests/bench/angles", angle,
                                                       str(first), "250"),
                               range(100000, 100000 + count, 250))
            right, several, none, false = (100 * sum(column) / count for column in
                                           zip(*(map(int, text.split()) for text in outputs)))
        name = f"angles, {angle}: of {count}, %"
        report(f"{name} with a false face", false, most_false)
        report(f"{name} read as their nearest face", right, 0.3 if angle == "aside" else None)
        report(f"{name} refused", several + none, most_missed)
        report(f"{name} refused as several faces", several)


def hard_twin():
    """Stickerless 4x4x4s in realistic pictures. Each seed is another room, camera and cube, which
    is calibrated once. SCANS in the environment is the count over both rigs."""
    twins = 10
    count = max(1, int(os.environ.get("SCANS", 10000)) // (2 * twins))
    for name in ("revenger", "quad"):
        rig = realistic_rig(name, os.environ["FOURFOLD_STATE"])
        frames_ms, resolve_ms, blamed = scan_trials(
            f"hard twin, {name}", [[rig, seed, count] for seed in range(1, twins + 1)], 0, 1,
            program="calibrated")
        report(f"hard twin, {name}: CPU ms from the last frame to the state",
               frames_ms + resolve_ms, 5)
        report(f"hard twin, {name}: knocks reported, though there were none", twins * blamed, 0)


def attempts():
    sys.path.insert(0, str(SHARED / "check"))
    import cube
    import quad

    def attempt(seed):
        done = subprocess.run([PROGRAM, "run", "--twin", "--clock=virtual", "--json",
                               f"--seed={seed}"], stdout=subprocess.PIPE)
        answer = json.loads(done.stdout)
        end, ms = quad.replay(answer["state"], answer["actions"])
        answer["solved"] &= cube.is_solved(end) and ms == answer["ms"]["total"]
        return answer

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        answers = list(pool.map(attempt, range(1, 501)))
    report("twin: of 500 attempts, not solved by the rules",
           sum(not answer["solved"] for answer in answers), 0)
    for split in ("scan", "think", "move", "total"):
        report(f"twin: simulated {split} s", mean(a["ms"][split] for a in answers) / 1000)


def calibration():
    """Ten twins with every flaw, and ten attempts on each."""
    def twin(seed):
        words = ["--twin", "--rig", ROOT / "rigs/uno.ini", "--flaws=all", f"--seed={seed}",
                 "--clock=virtual", "--json"]

        def lines(*command):
            done = subprocess.run([PROGRAM, *command, *words], capture_output=True, text=True)
            return [json.loads(line) for line in done.stdout.splitlines()]

        before = any(answer["solved"] for answer in lines("run"))
        steps = {step["step"]: step["found"] for step in lines("calibrate", "--unattended")}
        shares = {name: motor["speed"] / motor["twin_limit"]
                  for name, motor in steps["speed"].items() if name.startswith(("wrist", "slide"))}
        return before, shares, lines("attempt", "--count=10", "--time=0")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        before, shares, records = zip(*pool.map(twin, range(1, 11)))
    report("calibration: of 10 flawed twins, solved before", sum(before), 0)
    report("calibration: of 100 attempts after, not solved",
           100 - sum(record["solved"] for series in records for record in series), 0)
    report("calibration: recoveries in them",
           sum(record.get("recoveries", 0) for series in records for record in series))
    for kind, name, most in (("wrist", "a stepper's limit", 15), ("slide", "a servo's", None)):
        report(f"calibration: % under {name}, at most", 100 - 100 * min(
            share for each in shares for motor, share in each.items() if kind in motor), most)

    words = ["--twin", "--rig", ROOT / "rigs/uno.ini", "--flaws=all", "--seed=1", "--clock=virtual"]
    with service(*words) as (client, _):
        client.call("home", empty=True)
        client.call("home")
        client.send("attempt", count=20, time=0)
        delays = [client.until(event="step", step="think")["read_ms"] for _ in range(20)]
        client.reply("attempt")
    report("calibration: mean ms from the last frame to the state", mean(delays))
    report("calibration: worst ms", max(delays), 5)


def lateness():
    late = json.loads(output_of(PROGRAM, "bench", "--count=40", "--json"))["gpio_lateness"]
    name = "GPIO thread" + ("" if late["realtime"] else " (no real-time rights)")
    for what, key in (("half its deadlines", "half"), ("99.9% of them", "most"),
                      ("the worst", "worst")):
        report(f"{name}: {what} late by us, at most", late[f"{key}_us"])


def boards():
    """`revenger` on three simulated boards, against its plans."""
    lines = subprocess.run([(BUILD / "tests/bench/boards").resolve()], cwd=ROOT, check=True,
                           stdout=subprocess.PIPE, text=True).stdout.splitlines()
    for name, line in zip(("three boards", "three boards, overlap"), lines, strict=True):
        beyond, whole, confirmation_ms = map(float, line.split())
        report(f"{name}: simulated % over plan, but confirmations", beyond, 2)
        report(f"{name}: simulated % over plan, in all", whole)
        report(f"{name}: simulated ms for a confirmation", confirmation_ms, 40)


def start():
    """The reply comes after the signal's time was taken, so the sum is an upper bound."""
    delays = []
    with service() as (client, _):
        for _ in range(20):
            client.call("jog", moves="R", speed=100)
            client.send("attempt")
            client.until(event="prompt")
            sent = time.monotonic()
            client.call("start")
            round_trip_ms = 1000 * (time.monotonic() - sent)
            record = client.until(event="result")["result"]
            client.reply("attempt")
            delays.append(round_trip_ms + record["groups"][0]["at"])
    report("start: mean ms from the command to the first action", mean(delays))
    report("start: worst ms", max(delays), 5)


def history():
    path = Path(os.environ["FOURFOLD_STATE"]) / "large.db"
    shutil.copy(ROOT / "tests/samples/history-v2.db", path)
    with closing(sqlite3.connect(path)) as database, database:
        for table in ("attempts", "details"):
            row = database.execute(f"SELECT * FROM {table} WHERE id = 3").fetchone()
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})",
                                 ((number, *row[1:]) for number in range(4, 100003)))
        database.execute("UPDATE attempts SET total_ms = 14000 + id * 7919 % 3000")
    measure(PROGRAM, "amend", "--file", path, "--id=1", "--restore")  # which migrates the file
    runs = [measure(PROGRAM, "history", "--file", path, "--json") for _ in range(10)]
    assert json.loads(runs[0][0])["attempts"] == 100000
    report("history: ms for the whole command, 100,000 attempts",
           1000 * median(seconds for _, seconds, _ in runs), 100)
    path.unlink()


def main():
    need_shared = (solver, large, sprint, sketch, direct, family, planner, stalls, gains, scans,
                   attempts, learning, hardness)
    parts = {part.__name__: part for part in
             (*need_shared, rigs, vision, angles, hard_twin, calibration, boards, lateness, start,
              history, console, stopping, memory, photos)}
    if unknown := set(sys.argv[2:]) - set(parts):
        sys.exit(f"no part {unknown.pop()}; there are {', '.join(parts)}")
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        os.environ.update(FOURFOLD_TABLES=folder, FOURFOLD_STATE=folder, FOURFOLD_CONSOLE="off",
                          FOURFOLD_SOCKET=f"{os.path.relpath(folder)}/socket")
        tables()
        for name in sys.argv[2:] or parts:
            if SHARED.is_dir() or parts[name] not in need_shared:
                parts[name]()
            else:
                print(f"{name}: skipped; it needs the states and checkers in ../shared")
    if curves:
        draw_curves(BUILD / "length-against-time.svg")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
