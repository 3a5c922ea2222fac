"""Support for tests: runs the program as a user would."""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
PROGRAM = str(ROOT / os.environ.get("FOURFOLD", "build/fourfold"))
SOLVED = "".join(face * 16 for face in "URFDLB")
ONE_MOVE = ("UUBBUUBBUUBBUUBBRRRRRRRRRRRRRRRRFFUUFFUUFFUUFFUU"
            "DDFFDDFFDDFFDDFFLLLLLLLLLLLLLLLLDDBBDDBBDDBBDDBB")

# No test may reach a service or a history that the user has installed.
os.environ.update(FOURFOLD_SOCKET="/dev/null/socket", FOURFOLD_STATE="/dev/null/state",
                  FOURFOLD_CONSOLE="off")

# CI has the shared material, so there its absence is a failure.
needs_shared = unittest.skipUnless((SHARED / "check").is_dir() or "FOURFOLD_NO_SKIP" in os.environ,
                                   "it needs the checkers and scans in ../shared")


def shared_models(rig="quad"):
    sys.path.insert(0, str(SHARED / "check"))
    return import_module("cube"), import_module(rig)


class ProgramTest(unittest.TestCase):
    def run_program(self, *words, status=0, stdin=b"", **environment):
        done = subprocess.run([PROGRAM, *words], input=stdin, capture_output=True, timeout=280,
                              env={**os.environ, **environment})
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def answers(self, *words, **options):
        return [json.loads(line)
                for line in self.run_program(*words, "--json", **options).stdout.splitlines()]

    def answer(self, *words, **options):
        (only,) = self.answers(*words, **options)
        return only

    def assert_refused(self, words, cause, status=2, **options):
        # Bad input must be refused before any table is read, let alone built.
        done = self.run_program(*words, status=status, FOURFOLD_TABLES="/dev/null/x", **options)
        self.assertIn(cause, done.stderr)
        self.assertNotIn("Building", done.stderr)
        self.assertEqual(done.stdout, "")

    def folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def quick_rig(self, more=""):
        """quad with a small camera and little thought, so that an attempt takes a moment."""
        text = (ROOT / "rigs/quad.ini").read_text() + "width = 160\nheight = 120\n"
        return self.file(f"{text}[attempt]\nthink_ms = 0\n{more}".encode(), "rig.ini")

    def file(self, content, name="file"):
        path = self.folder() / name
        path.write_bytes(content)
        return path
