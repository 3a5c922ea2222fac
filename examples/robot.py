#!/usr/bin/env python3
"""A robot that is driven from Python, such as one made of LEGO. Put your own code in turn and stop.

usage: robot.py SOCKET
In the rig file, write port = unix:SOCKET. rigs/five-motor-sketch.ini suits this program.
"""
import socketserver
import sys
from pathlib import Path

FACES = "RLFBD"
QUARTERS = {"": 1, "2": 2, "'": -1}


def turn(face: str, quarters: int) -> None:
    """Turns a face clockwise by so many quarters, and returns when it is at rest."""
    print("turn", face, quarters, flush=True)


def stop() -> None:
    """Switches the motors off. It is called once the turn that is under way has ended."""
    print("stop", flush=True)


class Conversation(socketserver.StreamRequestHandler):
    """One connection from fourfold, which sends a move on each line."""

    def handle(self) -> None:
        self.say("ready")
        for line in self.rfile:
            command = line.decode(errors="replace").strip()
            if command == "!":
                stop()
            elif command and command[0] in FACES and command[1:] in QUARTERS:
                turn(command[0], QUARTERS[command[1:]])
                self.say("ok")
            else:
                self.say("unknown move")  # anything but "ok" makes fourfold stop

    def say(self, text: str) -> None:
        try:
            self.wfile.write(f"{text}\n".encode())
        except OSError:
            pass  # fourfold has gone, but its stop may still be waiting to be read


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    path = Path(sys.argv[1])
    if path.is_socket():
        path.unlink()
    with socketserver.UnixStreamServer(str(path), Conversation) as server:
        print("listening on", path, flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
