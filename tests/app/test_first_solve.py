"""Follows the guide to the first solve, and checks that the program prints what the guide shows.

The robot is a flawed twin of the rig that the guide describes. The steps that need a board are left
out.
"""
import os
import re
import subprocess

from program import PROGRAM, ROOT
from service import ServiceTest

GUIDE = (ROOT / "docs/guides/first-solve.md").read_text()


def shown_for(command):
    """Returns the lines that the guide shows under a command."""
    block = re.search(rf"^\$ fourfold {command}\n(.*?)^(?:\$ |```)", GUIDE, re.M | re.S)
    return block[1].splitlines()


class FirstSolve(ServiceTest):
    def follow(self, command, *more, typed="", leaves_out=()):
        said = subprocess.run([PROGRAM, *command.split(), *more], input=typed, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=self.state,
                              env={**os.environ, **self.environment}, timeout=280)
        self.assertEqual(said.returncode, 0, said.stdout)
        lines = (line.rstrip().replace(" of the simulated twin", "")
                 for line in said.stdout.splitlines())
        for shown in shown_for(command):
            if shown in ("", "...") or shown.startswith(leaves_out):
                continue
            pattern = re.escape(shown).replace(r"\.\.\.", ".*").replace(r"\[1\]", r"\[\w+\]")
            self.assertTrue(any(re.fullmatch(pattern, line) for line in lines),
                            f"the guide has: {shown}\n{said.stdout}")

    def test_the_program_prints_what_the_guide_shows(self):
        self.follow("devices")
        answers = re.findall(r"[?r] \[\w+\] ?(.*)", "\n".join(shown_for("init")))
        self.follow("init", typed="\n".join(answers) + "\n")
        self.rig.write_text((ROOT / "rigs/quad.ini").read_text())
        self.start_service("--clock=virtual")
        self.follow("status", leaves_out="The console")
        self.end_service(self.service, self.log)

        self.rig = self.state / "my-robot.ini"
        self.start_service("--twin", "--clock=virtual", "--flaws=home")
        self.follow("motor wrist R --empty")
        self.follow("servo slide R --pulse 1200 --empty")
        self.follow("picture")
        # A small camera and no thinking keep the rest quick.
        self.rig.write_text(self.rig.read_text().replace("640", "200").replace("480", "150")
                            + "[attempt]\nthink_ms = 0\n")
        self.follow("reload")
        self.follow("calibrate", "--unattended", leaves_out=("Hold the cube", "[1 of"))
        self.follow("attempt --load --speed 25", typed="\n\n\n")
