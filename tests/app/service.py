"""Support for tests: a service of their own, a stand-in for systemd, and raw clients."""
import fcntl
import json
import os
import select
import socket
import subprocess
import time

from program import PROGRAM, ROOT, ProgramTest

PATIENCE_S = 120
# A solve that waits for as long as the table 2x2x2 is withheld.
WAITING_SOLVE = {"puzzle": "2x2x2", "scramble": "R U"}


class Client:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(PATIENCE_S)
        self.socket.connect(path)
        self.lines = self.socket.makefile("rb")

    def close(self):
        self.lines.close()
        self.socket.close()

    def send(self, method, **params):
        line = json.dumps({"id": method, "method": method, "params": params})
        self.socket.sendall(line.encode() + b"\n")

    def read(self):
        return json.loads(self.lines.readline())

    def until(self, **fields):
        while not fields.items() <= (message := self.read()).items():
            if "event" not in message and "error" in message and "event" in fields:
                raise AssertionError(message)
        return message

    def reply(self, method):
        while "event" in (message := self.until(id=method)):
            pass
        return message

    def call(self, method, **params):
        self.send(method, **params)
        return self.reply(method)


class ServiceTest(ProgramTest):
    def setUp(self):
        self.state = self.folder()
        self.environment = {"FOURFOLD_STATE": str(self.state),
                            "FOURFOLD_SOCKET": str(self.folder() / "socket")}
        self.rig = self.quick_rig()

    def start_service(self, *words, launcher=(), **environment):
        self.notices = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.addCleanup(self.notices.close)
        self.notices.bind(str(self.folder() / "notify"))
        self.notices.settimeout(PATIENCE_S)
        self.log = self.folder() / "log"
        with self.log.open("w") as log:
            self.service = subprocess.Popen(
                [*launcher, PROGRAM, "daemon", "--rig", self.rig, *words], stderr=log,
                env={**os.environ, **self.environment, **environment,
                     "NOTIFY_SOCKET": self.notices.getsockname()})
        self.addCleanup(self.end_service, self.service, self.log)
        said = []
        while "READY=1" not in said:
            self.assertIsNone(self.service.poll(), self.log.read_text())
            if select.select([self.notices], [], [], 0.1)[0]:
                said += self.notices.recv(4096).decode().split("\n")
        if "WATCHDOG_USEC" not in environment:
            self.notices.close()
        return said

    def end_service(self, service, log):
        if service.poll() is None:
            service.terminate()
            self.assertEqual(service.wait(PATIENCE_S), 0, log.read_text())

    def client(self):
        client = Client(self.environment["FOURFOLD_SOCKET"])
        self.addCleanup(client.close)
        return client

    def run_program(self, *words, **options):
        return super().run_program(*words, **{**self.environment, **options})

    def withhold_tables(self, *names):
        """Acts as another process that is building these tables. Work that needs one waits, at no
        cost, until the returned lock is closed."""
        self.tables = self.folder()
        for table in (ROOT / "build/tables").glob("*.table"):
            if table.stem not in names:
                (self.tables / table.name).symlink_to(table)
        self.environment["FOURFOLD_TABLES"] = str(self.tables)
        lock = (self.tables / "lock").open("w")
        self.addCleanup(lock.close)
        fcntl.flock(lock, fcntl.LOCK_EX)
        return lock

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def at_rest(self):
        client = self.client()
        deadline = time.monotonic() + PATIENCE_S
        while (status := client.call("status")["result"])["busy"]:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
        return status
