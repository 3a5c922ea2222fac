"""Runs programs, and holds figures against their targets."""
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/app"))
from service import Client  # noqa: E402

SHARED = ROOT.parent / "shared"
STATES = SHARED / "bench/444.txt"
BUILD = Path(sys.argv[1])
PROGRAM = str(BUILD / "fourfold")
missed = []


def report(what, value, most=None, least=None):
    target = (f"at most {most}" if most is not None else
              f"at least {least}" if least is not None else "")
    if (most is not None and value > most) or (least is not None and value < least):
        missed.append(what)
        target += ": MISSED"
    print(f"{what:<66}{value:>10.2f}  {target}", flush=True)


def output_of(*words, stdin=None):
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def realistic_rig(name, folder):
    """Copies a rig file into the folder, with realistic pictures. Returns the copy's path."""
    text = (ROOT / f"rigs/{name}.ini").read_text()
    text += "" if "[twin]\n" in text else "[twin]\n"
    path = Path(folder, f"{name}.ini")
    path.write_text(text.replace("[twin]\n", "[twin]\npictures = realistic\n"))
    return path


def measure(*words):
    """Returns the output, the seconds and the peak resident megabytes."""
    start = time.monotonic()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{words} failed")
    return output, time.monotonic() - start, usage.ru_maxrss * 1024 / 1e6


def peak_mb(pid):
    """Returns the most resident megabytes that a running process has had."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


@contextmanager
def service(*words, **environment):
    with subprocess.Popen([PROGRAM, "daemon", *words], stderr=subprocess.DEVNULL,
                          env={**os.environ, **environment}) as daemon:
        try:
            while not os.path.exists(os.environ["FOURFOLD_SOCKET"]) and daemon.poll() is None:
                time.sleep(0.05)
            with closing(Client(os.environ["FOURFOLD_SOCKET"])) as client:
                yield client, daemon.pid
        finally:
            daemon.terminate()


@contextmanager
def large_tables():
    """A folder for them, apart from the small ones."""
    small = Path(os.environ["FOURFOLD_TABLES"])
    os.environ["FOURFOLD_TABLES"] = str(small / "large")
    yield
    shutil.rmtree(small / "large")
    os.environ["FOURFOLD_TABLES"] = str(small)


def peer_figure(variable, states):
    """The variable is a command. It gets the states, and the last number that it prints counts."""
    with states.open() as stream:
        output = subprocess.run(os.environ[variable], shell=True, stdin=stream, check=True,
                                stdout=subprocess.PIPE, text=True).stdout
    return float(re.findall(r"\d+\.?\d*", output)[-1])
