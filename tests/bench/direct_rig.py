"""The rig direct with its cost tables, and a peer's solutions on the same rig."""
import json
import os
import sys
from pathlib import Path
from statistics import mean

from harness import PROGRAM, ROOT, SHARED, output_of, report

STATES = SHARED / "bench/333.txt"
# The changes to the rig file, the variable that names the peer, and the most simulated ms.
VARIANTS = {
    "direct": ({}, "PEER_DIRECT", 832),
    "direct with slow half turns": ({"half_ms = 60": "half_ms = 80",
                                     "settle_ms = 5": "settle_ms = 0"}, "PEER_DIRECT_SLOW", 846),
}


def own_ms(rig):
    output = output_of(PROGRAM, "solve", "--batch", STATES, "--json", "--time=10", "--threads=2",
                       f"--rig={rig}")
    output_of(sys.executable, SHARED / "check/verify", STATES, stdin=output)
    return mean(json.loads(line)["plan"]["ms"] for line in output.splitlines())


def peer_ms(command, rig):
    """The command gets the states. For each it prints a line of solutions, with ; between them.
    A state for which it has none is left out."""
    def planned_ms(moves):
        return json.loads(output_of(PROGRAM, "plan", "--json", f"--rig={rig}", "--moves",
                                    moves))["ms"]

    lines = output_of("sh", "-c", command, stdin=STATES.read_text()).splitlines()
    if len(lines) != len(STATES.read_text().split()):
        sys.exit(f"{command} must print one line for each state")
    return mean(min(map(planned_ms, line.split(";"))) for line in lines if line)


def direct():
    folder = Path(os.environ["FOURFOLD_TABLES"])
    rig = folder / "direct.ini"
    for name, (changes, variable, most_ms) in VARIANTS.items():
        text = (ROOT / "rigs/direct.ini").read_text()
        for old, new in changes.items():
            text = text.replace(old, new)
        rig.write_text(text)
        report(f"{name}, 2 x 10 ms, no cost tables: simulated ms", own_ms(rig))
        output_of(PROGRAM, "tables", "build", f"--rig={rig}")
        ms = own_ms(rig)
        report(f"{name}, 2 x 10 ms: simulated ms", ms, most_ms)
        if os.environ.get(variable):
            peer = peer_ms(os.environ[variable], rig)
            report(f"{name}, the peer: simulated ms", peer)
            report(f"{name}: % quicker than the peer", 100 - 100 * ms / peer, least=0)
        for table in folder.glob("costs-*.table"):
            table.unlink()
