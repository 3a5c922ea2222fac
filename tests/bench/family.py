"""Benchmarks of the solvers of the 3x3x3, the 2x2x2 and the Domino."""
import json
import os
import sys
from statistics import mean

from harness import PROGRAM, SHARED, large_tables, measure, output_of, peer_figure, report


def verified(name, *words):
    states = SHARED / f"bench/{name}.txt"
    output = output_of(PROGRAM, "solve", "--batch", states, "--json", *words)
    return json.loads(output_of(sys.executable, SHARED / "check/verify", states, stdin=output))


def family():
    with large_tables():
        output_of(PROGRAM, "tables", "build", "--size=large", "--puzzle=3x3x3")
        if os.environ.get("PEER_333"):
            report("3x3x3, the peer: moves", peer_figure("PEER_333", SHARED / "bench/333.txt"))
        report("3x3x3, large, 1 x 10 ms: moves",
               mean(verified("333", "--time=10", "--threads=1")["length"] for _ in range(3)), 19.1)
    figures = verified("222")
    report("2x2x2: moves", figures["length"])
    report("2x2x2: search ms", figures["search_ms"])
    for pictures in ([], ["--pictures"]):
        lots = output_of(PROGRAM, "scramble", "--puzzle=domino", "--count=1000", "--seed=1",
                         "--json", *pictures)
        states = "".join(json.loads(line)["state"] + "\n" for line in lots.splitlines())
        for metric in ("htm", "qtm"):
            output = output_of(PROGRAM, "solve", "--batch=-", "--json", "--metric", metric,
                               stdin=states)
            report(f"{' '.join(['domino', metric, *pictures])}: worst search ms of 1,000",
                   max(json.loads(line)["search_ms"] for line in output.splitlines()), 10)
    output, _, resident = measure(PROGRAM, "domino", "census", "--json")
    for metric, ms in json.loads(output)["census_ms"].items():
        report(f"domino census, {metric}: s", ms / 1000, 60)
    report("domino census: MB resident", resident, 300)
