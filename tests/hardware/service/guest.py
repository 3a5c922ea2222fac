"""What the checks do to the guest."""
import ctypes
import json
import os
import re
import subprocess
import time
from pathlib import Path

PATIENCE_SECONDS = 200
PTRACE_SEIZE, PTRACE_INTERRUPT, WAIT_FOR_THREADS = 0x4206, 0x4207, 0x40000000


def run(*words, fails=False):
    """The output of a command, or its messages if it is to fail."""
    done = subprocess.run(words, text=True, capture_output=True, timeout=PATIENCE_SECONDS)
    assert bool(done.returncode) == fails, f"{words}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stderr if fails else done.stdout


def as_user(name):
    return "setpriv", f"--reuid={name}", f"--regid={name}", "--init-groups"


def fourfold(*words, user="member", fails=False):
    return run(*as_user(user), "fourfold", *words, fails=fails)


def ask(*words):
    return json.loads(fourfold(*words, "--json").splitlines()[-1])


def show(name, unit="fourfold.service"):
    return run("systemctl", "show", "--value", "--property", name, unit).strip()


def journal(*matches):
    return [json.loads(line) for line in run("journalctl", "-o", "json", *matches).splitlines()]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"never happened: {what}"
        time.sleep(0.05)


def wait_for_restart(old_pid):
    wait_until(lambda: time.sleep(1) or show("MainPID") not in ("0", old_pid)
               and show("ActiveState") == "active", "a restart")


def threads(pid):
    """The id of each thread of a process, with its name."""
    return {int(task.name): (task / "comm").read_text().strip()
            for task in Path(f"/proc/{pid}/task").iterdir()}


def hang(thread):
    """Stops one thread, as no signal can, until its process has been ended."""
    ptrace = ctypes.CDLL(None).ptrace
    assert ptrace(PTRACE_SEIZE, thread, None, None) == 0
    assert ptrace(PTRACE_INTERRUPT, thread, None, None) == 0

    def has_ended():
        changed, status = os.waitpid(thread, os.WNOHANG | WAIT_FOR_THREADS)
        return changed and not os.WIFSTOPPED(status)

    wait_until(has_ended, "the end of the hung process")


class Trace:
    """The kernel's record of writes to GPIO lines and PWM channels, from now on."""

    def __init__(self, first_gpio):
        self.first_gpio = first_gpio
        self.text = ""
        folder = Path("/sys/kernel/tracing/instances/checks")
        folder.mkdir()
        for name, value in {"trace_clock": "mono", "events/gpio/gpio_value/filter": "get == 0",
                            "events/gpio/gpio_value/enable": "1",
                            "events/pwm/pwm_apply/enable": "1"}.items():
            (folder / name).write_text(value)
        self.pipe = os.open(folder / "trace_pipe", os.O_RDONLY | os.O_NONBLOCK)

    def find(self, pattern):
        try:
            while True:
                self.text += os.read(self.pipe, 65536).decode()
        except BlockingIOError:
            assert "LOST" not in self.text
            return re.findall(r"([\d.]+): " + pattern, self.text)

    def times(self, lines, level):
        """When any of the lines was set to the level, in seconds."""
        numbers = "|".join(str(self.first_gpio + line) for line in lines)
        return [float(at) for at in self.find(rf"gpio_value: (?:{numbers}) +set {level}")]

    def servo_times(self):
        return [float(at) for at in self.find("pwm_apply:")]
