"""Runs real-time tests on a computer that may freeze, as a virtual machine does when its host is
busy. A long freeze rightly stops the robot, and any may upset a test's own timing. So a failure
says nothing if a freeze was measured during it."""
import contextlib
import multiprocessing
import os
import time
import unittest

FREEZE_S = 0.04
TRIES = 4


def watch(cpu, longest):
    os.sched_setaffinity(0, {cpu})
    with contextlib.suppress(PermissionError):
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(99))
    while True:
        before = time.monotonic()
        time.sleep(0.005)
        longest.value = max(longest.value, time.monotonic() - before)


def run_watched(test):
    """Returns the test's result, and the longest time for which any processor stood still."""
    longest = {cpu: multiprocessing.RawValue("d") for cpu in os.sched_getaffinity(0)}
    watchers = [multiprocessing.Process(target=watch, args=item, daemon=True)
                for item in longest.items()]
    for watcher in watchers:
        watcher.start()
    result = unittest.TextTestRunner(warnings="ignore").run(test)
    for watcher in watchers:
        watcher.kill()
    return result, max(each.value for each in longest.values())


def passes(case, name):
    for _ in range(TRIES):
        result, frozen_s = run_watched(case(name))
        if result.wasSuccessful() or frozen_s < FREEZE_S:
            break
        print(f"{name}: the computer froze for {1000 * frozen_s:.0f} ms during that try")
    return result.wasSuccessful()


def run_cases(*cases):
    """Returns whether every test of these unittest classes passed."""
    return all([passes(case, name)
                for case in cases for name in unittest.TestLoader().getTestCaseNames(case)])
