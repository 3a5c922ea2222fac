"""Tests of background jobs: they are cancelled, end with their clients, and hold up no one."""
import os
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

from program import PROGRAM
from service import PATIENCE_S, WAITING_SOLVE, ServiceTest
from web import Tab, fetch

# 200 s of searching, which is more than a test's patience.
LONG_SCRAMBLE = {"count": 20, "time": 10000}
LEFT_BEHIND = "ending without waiting"


class JobsTest(ServiceTest):
    def job_threads(self):
        names = []
        for task in Path(f"/proc/{self.service.pid}/task").iterdir():
            with suppress(OSError):
                names.append((task / "comm").read_text())
        return names.count("job\n")

    def assert_cancelled(self, reply, reason):
        self.assertEqual(reply["error"], {"kind": "cancelled", "message": f"cancelled: {reason}"})


class Jobs(JobsTest):
    def test_a_client_cancels_one_of_its_jobs_or_all_and_no_others(self):
        self.withhold_tables("2x2x2")
        self.start_service()
        client, other = self.client(), self.client()
        other.send("solve", **WAITING_SOLVE)
        other.until(event="notice")
        client.send("scramble", **LONG_SCRAMBLE)
        client.send("solve", **WAITING_SOLVE)
        client.send("plan", moves="R")
        client.send("history")
        client.send("cancel", id="plan")
        self.assert_cancelled(client.reply("plan"), "its client asked for it")
        self.assertEqual(client.reply("cancel")["result"], {"cancelled": 1})
        client.send("cancel", id="scramble")
        self.assert_cancelled(client.reply("scramble"), "its client asked for it")
        self.assertEqual(client.reply("cancel")["result"], {"cancelled": 1})
        self.assertEqual(client.call("cancel", all=True)["error"]["kind"], "input")
        self.assertEqual(client.call("cancel")["result"], {"cancelled": 2})
        # A client's next job starts only when the last one's thread has ended.
        self.assertEqual(client.call("plan", moves="R")["result"]["ms"], 240)
        self.assertEqual(client.call("cancel")["result"], {"cancelled": 0})
        self.assertEqual(other.call("cancel")["result"], {"cancelled": 1})

    def test_running_and_queued_jobs_end_with_a_connection_a_tab_or_a_call(self):
        self.start_service(FOURFOLD_CONSOLE="127.0.0.1:0")
        url = self.answer("status")["console"]

        def queue(client):
            for _ in range(5):
                client.send("scramble", **LONG_SCRAMBLE)
            client.call("status")
            return client

        for begin in (lambda: queue(self.client()), lambda: queue(Tab(url)), lambda: fetch(
                url, "/api/call", {"method": "scramble", "params": LONG_SCRAMBLE})):
            with closing(begin()):
                self.wait_until(self.job_threads)
            self.wait_until(lambda: not self.job_threads())

    def test_a_table_is_built_no_further_when_its_client_has_gone(self):
        self.withhold_tables("pictures-htm").close()
        self.start_service()
        client = self.client()
        client.send("solve", puzzle="domino", pictures=True, scramble="R U")
        client.until(event="progress")
        client.close()
        self.wait_until(lambda: not self.job_threads())
        self.assertEqual(list(self.tables.glob("pictures-htm*")), [])

    def test_clients_with_long_jobs_and_full_queues_hold_up_no_other(self):
        self.withhold_tables("2x2x2")
        self.start_service()
        busy = [self.client() for _ in range(6)]
        busy[0].send("scramble", **LONG_SCRAMBLE)
        for client in busy:
            for _ in range(34):
                client.send("solve", **WAITING_SOLVE)
            self.assertEqual(client.reply("solve")["error"]["kind"], "busy")
        other = self.client()
        self.assertEqual(other.call("history")["result"]["attempts"], 0)
        self.assertEqual(other.call("solve", scramble="Rw U F")["result"]["length"], 3)
        self.assertEqual(busy[0].call("cancel", id="scramble")["result"], {"cancelled": 1})
        self.assertEqual(busy[1].call("cancel")["result"], {"cancelled": 33})

    def test_a_stop_or_ctrl_c_ends_a_robot_command_that_waits_for_tables(self):
        self.withhold_tables("2x2x2")
        self.start_service()
        client = self.client()
        client.send("run", puzzle="2x2x2")
        client.until(event="notice")
        self.assertEqual(self.answer("stop"), {"stopped": "run"})
        self.assertEqual(client.reply("run")["error"]["message"], "stopped: a client asked for it")
        with subprocess.Popen([PROGRAM, "attempt", "--twin", "--puzzle=2x2x2"], text=True,
                              stderr=subprocess.PIPE,
                              env={**os.environ, **self.environment}) as alone:
            self.addCleanup(alone.kill)
            self.assertTrue(any("waiting for another" in said for said in alone.stderr))
            alone.send_signal(signal.SIGINT)
            self.assertIn("SIGINT", alone.communicate(timeout=PATIENCE_S)[1])


class Sigterm(JobsTest):
    def test_sigterm_cancels_every_job(self):
        self.withhold_tables("2x2x2")
        self.start_service()
        searcher, waiter = self.client(), self.client()
        searcher.send("scramble", **LONG_SCRAMBLE)
        searcher.send("history")
        searcher.call("status")
        waiter.send("solve", **WAITING_SOLVE)
        waiter.until(event="notice")
        self.service.terminate()
        for client, method in ((searcher, "scramble"), (searcher, "history"), (waiter, "solve")):
            self.assert_cancelled(client.reply(method), "the program got SIGTERM")
        self.assertEqual(self.service.wait(PATIENCE_S), 0)

    def test_sigterm_ends_a_service_that_is_still_starting(self):
        self.withhold_tables("centres")
        with subprocess.Popen([PROGRAM, "daemon"], text=True, stderr=subprocess.PIPE,
                              env={**os.environ, **self.environment}) as service:
            self.addCleanup(service.kill)
            self.assertTrue(any("waiting for another" in said for said in service.stderr))
            service.terminate()
            self.assertEqual(service.wait(PATIENCE_S), 0)

    def test_sigterm_does_not_wait_for_a_thread_that_is_stuck_in_the_kernel(self):
        self.start_service()
        self.rig.unlink()
        os.mkfifo(self.rig)
        self.client().send("reload")
        with self.rig.open("w"):  # returns once the control thread has opened it to read
            self.service.terminate()
            self.assertEqual(self.service.wait(PATIENCE_S), 0)
        self.assertIn(LEFT_BEHIND, self.log.read_text())

    def test_sigterm_waits_for_an_attempt_to_be_saved(self):
        self.start_service()
        client = self.client()
        path = client.call("status")["result"]["history"]
        client.send("attempt", now=True, speed=5)
        client.until(event="step")
        with closing(sqlite3.connect(path, isolation_level=None)) as slow_disk:
            slow_disk.execute("BEGIN IMMEDIATE")
            self.service.terminate()
            self.assertRaises(subprocess.TimeoutExpired, self.service.wait, 2.5)
        self.assertEqual(self.service.wait(PATIENCE_S), 0)
        self.assertIn("SIGTERM", self.answer("history", "--id=1")["reason"])
