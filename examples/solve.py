#!/usr/bin/env python3
"""Asks the fourfold service for the three quickest solutions of a cube on a rig.

usage: solve.py RIG STATE
RIG is a built-in rig, such as quad. The service must be running.
"""
import json
import os
import socket
import sys
from typing import Any

SOCKET = os.environ.get("FOURFOLD_SOCKET", "/run/fourfold.sock")


def call(method: str, **params: object) -> Any:
    """Sends one request, and returns its result."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(SOCKET)
        connection.sendall(json.dumps({"method": method, "params": params}).encode() + b"\n")
        for line in connection.makefile("rb"):
            message = json.loads(line)
            if "event" in message:
                continue  # such as progress, while a table is built
            if "error" in message:
                sys.exit(message["error"]["message"])
            return message["result"]
    sys.exit("the service closed the connection")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    answer = call("solve", rig=sys.argv[1], state=sys.argv[2], solutions=3, time=100)
    for each in answer["solutions"]:
        print(f"{each['plan']['ms']} ms: {each['solution']}")


if __name__ == "__main__":
    main()
