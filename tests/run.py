"""Runs the given cmocka programs and the tests of the command line, and sums them up."""
import os
import subprocess
import sys
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def run_program(path):
    done = subprocess.run([path], capture_output=True, text=True, errors="replace")
    counts = Counter(passed=done.stdout.count("[       OK ]"),
                     skipped=done.stdout.count("[  SKIPPED ]"),
                     failed=done.stdout.count("[  FAILED  ]"))
    if done.returncode or not counts["passed"]:
        counts["failed"] = max(1, counts["failed"])
    return path, counts, done.stdout + done.stderr


def main():
    total = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for path, counts, output in pool.map(run_program, sys.argv[1:]):
            total += counts
            verdict = f"FAILED\n{output}" if counts["failed"] else f"{counts['passed']} ok"
            print(f"{path[path.index('tests/'):]}: {verdict}", flush=True)
    suite = unittest.defaultTestLoader.discover(Path(__file__).parent / "app")
    result = unittest.TextTestRunner(sys.stdout).run(suite)
    for test, reason in result.skipped:
        print(f"skipped {test.id()}: {reason}")
    failed = len(result.failures) + len(result.errors)
    total += Counter(passed=max(0, result.testsRun - failed - len(result.skipped)),
                     failed=failed, skipped=len(result.skipped))
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    sys.exit(total["failed"] > 0)


if __name__ == "__main__":
    main()
