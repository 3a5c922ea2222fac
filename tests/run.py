"""Runs the given cmocka programs and Python test modules, and sums them up."""
import io
import os
import subprocess
import sys
import unittest
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def run_program(path):
    done = subprocess.run([path], capture_output=True, text=True, errors="replace")
    counts = Counter(passed=done.stdout.count("[       OK ]"),
                     skipped=done.stdout.count("[  SKIPPED ]"),
                     failed=done.stdout.count("[  FAILED  ]"))
    if done.returncode or not counts["passed"]:
        counts["failed"] = max(1, counts["failed"])
    return counts, done.stdout + done.stderr if counts["failed"] else ""


def run_module(path):
    suite = unittest.TestLoader().discover(Path(path).parent, Path(path).name)
    output = io.StringIO()
    result = unittest.TextTestRunner(output).run(suite)
    failed = len(result.failures) + len(result.errors)
    skips = "".join(f"skipped {test.id()}: {reason}\n" for test, reason in result.skipped)
    return (Counter(passed=max(0, result.testsRun - failed - len(result.skipped)), failed=failed,
                    skipped=len(result.skipped)), output.getvalue() if failed else skips)


def run(path):
    """Returns the counts, the output worth showing, and the seconds of processor time."""
    before = sum(os.times()[:4])
    counts, output = (run_module if path.endswith(".py") else run_program)(path)
    return counts, output, sum(os.times()[:4]) - before


def main():
    paths = sys.argv[1:]
    total = Counter()
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for path, (counts, output, cpu_s) in zip(paths, pool.map(run, paths)):
            total += counts
            verdict = "FAILED" if counts["failed"] else f"{counts['passed']} ok"
            name = path[path.index("tests/"):]
            print(f"{name}: {verdict} ({cpu_s:.0f} s of CPU)\n{output}", end="", flush=True)
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    sys.exit(total["failed"] > 0)


if __name__ == "__main__":
    main()
