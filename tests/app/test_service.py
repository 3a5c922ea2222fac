"""Tests of the service's life: starting, reloading, the watchdog, and commands that use it."""
import ctypes
import os
import signal
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

from program import PROGRAM, ROOT, SOLVED
from service import ServiceTest

PTRACE_DETACH, PTRACE_SEIZE, PTRACE_INTERRUPT, ANY_THREAD = 17, 0x4206, 0x4207, 0x40000000
ACTIVATE = """import os, socket, sys
listener = socket.socket(socket.AF_UNIX)
listener.bind(sys.argv[1])
listener.listen()
os.dup2(listener.fileno(), 3)
os.set_inheritable(3, True)
os.execve(sys.argv[2], sys.argv[2:],
          {**os.environ, "LISTEN_FDS": "1", "LISTEN_PID": str(os.getpid())})"""


class Service(ServiceTest):
    def test_the_service_says_that_it_is_a_twin_and_commands_share_its_robot(self):
        said = self.start_service("--clock=virtual")
        self.assertIn("STATUS=Simulated twin of rig quad: ready", said)
        self.assertIn("simulated", self.log.read_text())
        mode = os.stat(self.environment["FOURFOLD_SOCKET"]).st_mode
        self.assertEqual(stat.S_IMODE(mode), 0o660)
        self.assertIn("Simulated twin", self.run_program("status").stdout)
        jogged = self.answer("jog", "--moves", "R U Fw")["cube"]
        self.assertEqual(self.answer("jog", "--twin", "--grip")["cube"], SOLVED)
        answer = self.answer("run", "--rig", self.rig)
        self.assertEqual((answer["state"], answer["length"]), (jogged, 3))
        scrambled = self.answer("scramble", "--apply")
        self.assertEqual(len(scrambled["state"]), 96)
        self.assertTrue(self.answer("attempt", "--now")["solved"])
        self.assertEqual(self.answer("history", FOURFOLD_STATE=str(self.folder()))["attempts"], 1)
        self.assertEqual(
            self.answer("history", "--own", FOURFOLD_STATE=str(self.folder()))["attempts"], 0)
        self.assert_refused(["run", "--photos", "."], "six pictures")  # the command reads them
        self.assertIn("not for the service", str(self.client().call("run", photos=".")["error"]))
        self.assert_refused(["start"], "no attempt is armed", status=1)
        self.assert_refused(["daemon"], "another service", status=1)

    def test_without_the_service_commands_say_so(self):
        for command in ("status", "stop", "start", "reload"):
            self.assert_refused([command], "the service is not running", status=1)
        for command in ("attempt", "home", "run"):
            self.assert_refused([command], "the service is not running")
        self.assert_refused(["daemon", "--rig", self.file(b"[turn]\nquater_ms = 1")], "line 2")
        self.assertFalse(self.answer("disable")["disabled"])

    def test_the_service_takes_a_socket_that_is_passed_to_it(self):
        path = str(self.folder() / "passed")
        self.start_service(launcher=[sys.executable, "-c", ACTIVATE, path])
        self.assertTrue(self.answer("status", FOURFOLD_SOCKET=path)["service"])
        self.assertFalse(os.path.exists(self.environment["FOURFOLD_SOCKET"]))

    def test_a_bad_reload_keeps_the_old_configuration(self):
        self.rig.write_text(self.rig.read_text().replace("_ms = 90", "_ms = 9"))
        self.start_service()
        good = self.rig.read_text()
        self.answer("jog", "--arm=F", "--depth=0")
        self.assertFalse(self.answer("reload")["changed"])
        unplugged = (ROOT / "rigs/uno.ini").read_text().replace("/dev/serial", str(self.state))
        for text, cause, status in ((good + "thought = 1", "thought", 2),
                                    (unplugged, "there is no port", 1)):
            self.rig.write_text(text)
            done = self.run_program("reload", status=status)
            self.assertRegex(done.stderr, f"{cause}.*the old configuration stays")
            self.assertEqual(self.answer("status")["arms"]["F"]["depth"], 0)
            self.assertEqual(self.answer("jog", "--grip")["state"], "ready")
            self.answer("jog", "--arm=F", "--depth=0")
        self.rig.write_text(good.replace("name = quad", "name = second"))
        client = self.client()
        client.send("attempt")
        client.until(event="prompt")
        self.run_program("reload", status=1)
        watcher = self.client()
        watcher.call("subscribe")
        self.service.send_signal(signal.SIGHUP)
        self.assertEqual(self.answer("status")["rig"], "quad")
        client.send("stop")
        watcher.until(event="end", method="reload")
        self.assertEqual(self.answer("status")["rig"], "second")

    def test_a_real_rig_that_is_unplugged_is_reported_and_guarded(self):
        text = (ROOT / "rigs/uno.ini").read_text().replace("/dev/serial", str(self.state))
        self.rig.write_text(text.replace("width = 640", f"device = file:{self.state}/frame.png"))
        self.start_service()
        self.assertIn("there is no port", self.log.read_text())
        status = self.answer("status")
        self.assertEqual((status["simulated"], status["state"]), (False, "unknown"))
        self.assert_refused(["attempt", "--now"], "home --empty", status=1)
        self.assert_refused(["home", "--empty"], "there is no port", status=1)
        self.assert_refused(["home", "--rig", ROOT / "rigs/uno.ini"], "the service has the robot",
                            status=1)
        self.assert_refused(["disable"], "another fourfold", status=1)

    def test_sigterm_stops_a_motion_and_ctrl_c_reaches_the_service(self):
        self.start_service()
        watcher = self.client()
        watcher.call("subscribe")
        with subprocess.Popen([PROGRAM, "attempt", "--now", "--speed=20"], stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True,
                              env={**os.environ, **self.environment}) as command:
            watcher.until(event="step")
            command.send_signal(signal.SIGINT)
            self.assertIn("DNF", command.communicate()[0])
        self.assertEqual(self.at_rest()["state"], "stopped")
        self.answer("home")
        client = self.client()
        client.send("attempt", now=True, speed=20)
        client.until(event="step")
        self.service.terminate()
        self.assertIn("SIGTERM", client.reply("attempt")["error"]["message"])
        self.assertEqual(self.service.wait(), 0)
        self.assertIn("SIGTERM", self.answer("history", "--id=2")["reason"])

    def feedings(self, seconds):
        count = 0
        deadline = time.monotonic() + seconds
        self.notices.settimeout(0.05)
        while time.monotonic() < deadline:
            try:
                count += self.notices.recv(4096) == b"WATCHDOG=1"
            except socket.timeout:
                pass
        return count

    def test_the_watchdog_is_not_fed_when_the_control_thread_hangs(self):
        self.start_service(WATCHDOG_USEC="200000")
        self.assertGreater(self.feedings(1), 0)
        (thread,) = [int(task.name) for task in Path(f"/proc/{self.service.pid}/task").iterdir()
                     if (task / "comm").read_text() == "control\n"]
        ptrace = ctypes.CDLL(None).ptrace
        if ptrace(PTRACE_SEIZE, thread, None, None):
            self.assertNotIn("FOURFOLD_NO_SKIP", os.environ)
            self.skipTest("this user may not trace a thread")
        try:
            ptrace(PTRACE_INTERRUPT, thread, None, None)
            os.waitpid(thread, ANY_THREAD)
            self.feedings(3)
            self.assertEqual(self.feedings(1), 0)
        finally:
            ptrace(PTRACE_DETACH, thread, None, None)
        self.assertGreater(self.feedings(1), 0)
        self.notices.close()
        self.assertIn("has hung", self.log.read_text())
