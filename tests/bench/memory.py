"""The service's memory with the small tables, which a Pi Zero 2 W must have room for."""
import os
import shutil
from pathlib import Path

from harness import ROOT, peak_mb, report, service

LIMIT_MB = 250


def memory():
    """One service builds every small table itself, and does all that a user can ask of it."""
    folder = Path(os.environ["FOURFOLD_STATE"]) / "memory"
    folder.mkdir()
    rig = folder / "rig.ini"
    rig.write_text((ROOT / "rigs/quad.ini").read_text() + "width = 640\nheight = 480\n")
    with service("--rig", rig, FOURFOLD_TABLES=str(folder), FOURFOLD_STATE=str(folder),
                 FOURFOLD_CONSOLE="127.0.0.1:0") as (client, pid):
        client.socket.settimeout(None)

        def call(method, **params):
            reply = client.call(method, **params)
            assert "error" not in reply, reply

        def work():
            call("attempt", count=1, threads=4)
            call("preview")
            call("verify", id=1)
            call("solve", scramble="R Uw F2 Dw' L B Rw2 U", time=3000, threads=4)

        call("status")
        report("memory: peak MB of the service, while it builds its tables", peak_mb(pid), LIMIT_MB)
        work()
        report("memory: after an attempt, its check and a solve", peak_mb(pid), LIMIT_MB)
        call("solve", puzzle="2x2x2", scramble="R U")
        for pictures in (False, True):
            for metric in ("htm", "qtm"):
                call("solve", puzzle="domino", scramble="U", pictures=pictures, metric=metric)
        work()
        report("memory: after building the other puzzles' tables, and all again", peak_mb(pid),
               LIMIT_MB)
    shutil.rmtree(folder)
