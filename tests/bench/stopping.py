"""How long a stop takes behind crowds, and how soon jobs give way and the service ends."""
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

from harness import PROGRAM, ROOT, output_of, report, service

sys.path.insert(0, str(ROOT / "tests/app"))
from service import Client  # noqa: E402
from web import ask, fetch  # noqa: E402

LONG_JOB = {"method": "scramble", "params": {"count": 20, "time": 10000}}
CROWD = 600


def ms_of(action: Callable[[], object]) -> float:
    start = time.monotonic()
    action()
    return 1000 * (time.monotonic() - start)


def stopping() -> None:
    with service(FOURFOLD_CONSOLE="127.0.0.1:0") as (client, pid), ExitStack() as held:
        url = client.call("status")["result"]["console"]
        for _ in range(40):
            held.enter_context(fetch(url, "/api/call", LONG_JOB))
        report("stop: ms by HTTP, with 40 searches under way", ms_of(lambda: ask(url, "stop")), 100)
        report("jobs: ms for another client's history meanwhile",
               ms_of(lambda: client.call("history")), 2000)
        with ExitStack() as crowd:
            for _ in range(CROWD):
                crowd.enter_context(socket.create_connection(
                    ("127.0.0.1", urlsplit(url).port))).sendall(b"POST /api/call HTTP/1.1\r\n")
            report(f"stop: ms by HTTP, behind {CROWD} half-sent requests too",
                   ms_of(lambda: ask(url, "stop")), 200)
        for _ in range(CROWD):
            held.enter_context(closing(Client(os.environ["FOURFOLD_SOCKET"])))
        report(f"stop: ms for the whole command, behind {CROWD} idle connections too",
               ms_of(lambda: output_of(PROGRAM, "stop")), 300)
        process = os.pidfd_open(pid)
        held.callback(os.close, process)
        os.kill(pid, signal.SIGTERM)
        report("stop: ms from SIGTERM to the service's end, with all of those",
               ms_of(lambda: select.select([process], [], [], 60)), 2000)
