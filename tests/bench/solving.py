"""Benchmarks of the 4x4x4's solver, with the small tables and with the large."""
import json
import os
import sys
from math import ceil, floor, log
from pathlib import Path
from statistics import mean

from harness import (BUILD, PROGRAM, SHARED, STATES, large_tables, measure, output_of, peak_mb,
                     peer_figure, report, service)

curves = {}  # the mean length by the time, for each size of tables


def tables(size="small", most_mb=100, most_s=60, most_resident=200):
    _, seconds, resident = measure(PROGRAM, "tables", "build", "--size", size)
    files = Path(os.environ["FOURFOLD_TABLES"]).glob("*.table")
    report(f"{size} tables: MB on disk", sum(file.stat().st_size for file in files) / 1e6, most_mb)
    report(f"{size} tables: seconds to build", seconds, most_s)
    report(f"{size} tables: MB resident while building", resident, most_resident)


def solve_all(size, ms, threads, *extra, most_moves=None, most_s=None, most_resident=None):
    output, _, resident = measure(PROGRAM, "solve", "--batch", STATES, "--json", f"--time={ms}",
                                  f"--threads={threads}", *extra)
    figures = json.loads(output_of(sys.executable, SHARED / "check/verify", STATES, stdin=output))
    name = " ".join([f"{size}, {threads} x {ms} ms", *extra])
    report(f"{name}: moves", figures["length"], most_moves)
    report(f"{name}: search ms", figures["search_ms"])
    if ms >= 250:
        late = sorted(json.loads(line)["search_ms"] - ms for line in output.splitlines())
        report(f"{name}: ms past the time, at worst", late[-1], 5)
    if most_resident:
        report(f"{name}: MB resident", resident, most_resident)
    if extra:
        report(f"{name}: plan s", figures["plan_ms"] / 1000, most_s)
    elif threads == 2:
        curves.setdefault(size, {})[figures["search_ms"]] = figures["length"]


def searching(count, threads, ms):
    return map(float, output_of(BUILD / "tests/bench/searching",
                                *map(str, (count, threads, ms))).split())


def solver():
    for ms in (0, 60):
        solve_all("small", ms, 2)
    solve_all("small", 250, 2, most_moves=45.0, most_resident=200)
    solve_all("small", 250, 2, "--rig=quad")
    output_of(PROGRAM, "tables", "build", "--rig=quad")
    solve_all("small with cost tables", 250, 2, "--rig=quad")
    for table in Path(os.environ["FOURFOLD_TABLES"]).glob("costs-*.table"):
        table.unlink()


def peer_ms():
    if not os.environ.get("PEER"):
        return 350
    ms = peer_figure("PEER", STATES)
    report("the peer: mean ms", ms)
    return ms


def real_runs():
    runs = [json.loads(output_of(PROGRAM, "run", "--twin", "--json", f"--seed={seed}"))["ms"]
            for seed in range(1, 31)]
    for splits, most in (("scan", None), ("think", None), ("think move", 13.0), ("total", 15.5)):
        report(f"large, twin on the real clock: simulated {splits.replace(' ', ' + ')} s",
               mean(sum(run[split] for split in splits.split()) for run in runs) / 1000, most)


def service_memory():
    with service() as (client, pid):
        client.call("attempt", count=1)
        assert client.call("solve", scramble="R U", rig="direct")["result"]["length"] == 2
        for params in ({"puzzle": "2x2x2"}, *({"puzzle": "domino", "metric": metric, **more} for
                       metric in ("htm", "qtm") for more in ({}, {"pictures": True}))):
            assert client.call("solve", scramble="R U", **params)["result"]["length"] == 2
        report("large: MB resident in the service, with every puzzle", peak_mb(pid), 1400)


@large_tables()
def large():
    tables("large", None, 900, 1400)
    solve_all("large", round(peer_ms() / 10), 1, most_moves=44.5)
    for ms, most in ((0, None), (60, None), (250, 41.0), (2500, 40.1)):
        solve_all("large", ms, 2, most_moves=most)
    _, seconds, _ = measure(PROGRAM, "tables", "build", "--rig=direct")
    report("cost tables of direct: seconds to build", seconds, 60)
    solve_all("large", 250, 2, "--rig=quad", most_s=12.4)
    rates = [sum(pair) for pair in zip(*(
        [[*searching(8, threads, 250)][3] for threads in (1, 2)] for _ in range(8)))]
    report("large: work of two threads, in times that of one", rates[1] / rates[0], least=1.8)
    failed, mean_ms, worst_ms, _ = searching(10000, 2, 0)
    report("large: of 10,000 random cubes, not solved", failed, 0)
    report("large: mean ms to their first solution", mean_ms)
    report("large: worst ms", worst_ms, 500)
    service_memory()
    real_runs()


def draw_curves(path):
    times = [ms for curve in curves.values() for ms in curve]
    lengths = [moves for curve in curves.values() for moves in curve.values()]
    left, right = min(times) / 1.3, max(times) * 1.3
    bottom, top = floor(min(lengths)), ceil(max(lengths))

    def x(ms):
        return round(60 + 560 * log(ms / left) / log(right / left))

    def y(moves):
        return round(20 + 280 * (top - moves) / (top - bottom))

    def text(at_x, at_y, words, style='text-anchor="middle" fill="#444"'):
        return f'<text x="{at_x}" y="{at_y}" {style}>{words}</text>'

    parts = ['<rect width="640" height="350" fill="white"/>',
             text(330, 342, "Search time with two threads, in ms"), text(30, 12, "Moves")]
    for moves in range(bottom, top + 1):
        parts += [f'<path d="M60 {y(moves)}H620" stroke="#ddd"/>', text(40, y(moves) + 4, moves)]
    for ms in (tick for tick in (1, 3, 10, 30, 100, 300, 1000, 3000) if left <= tick <= right):
        parts += [f'<path d="M{x(ms)} 20V300" stroke="#ddd"/>', text(x(ms), 318, ms)]
    for (size, curve), colour in zip(curves.items(), ("#c2571a", "#1a62c2")):
        points = [(x(ms), y(moves)) for ms, moves in sorted(curve.items())]
        line = " ".join(f"{at_x},{at_y}" for at_x, at_y in points)
        parts += [f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>',
                  *(f'<circle cx="{at_x}" cy="{at_y}" r="4" fill="{colour}"/>'
                    for at_x, at_y in points),
                  text(points[-1][0] - 10, points[-1][1] - 16, f"{size} tables",
                       f'fill="{colour}"')]
    path.write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 350" '
                    'font-family="sans-serif" font-size="13">\n' + "\n".join(parts) + "\n</svg>\n")
