"""The check of includes."""
import subprocess
import sys

from program import ROOT, ProgramTest


class Layout(ProgramTest):
    def passes(self, name, line):
        path = self.folder() / name
        path.parent.mkdir(parents=True)
        path.write_text(f"#include {line}\n")
        root = path.parents[name.count("/")]
        return not subprocess.run([sys.executable, ROOT / "scripts/check-includes", root],
                                  capture_output=True).returncode

    def test_only_what_the_layout_allows_passes(self):
        self.assertTrue(self.passes("controller/a.c", '"common/base/error.h"'))
        self.assertTrue(self.passes("twin/a.c", '"motion/drivers/driver.h"'))
        self.assertFalse(self.passes("twin/a.c", '"motion/plan/planner.h"'))
        self.assertFalse(self.passes("solver/a.c", '"common/rig/rig.h"'))
        self.assertFalse(self.passes("solver/a.c", '"solver/../twin/twin.h"'))
        self.assertFalse(self.passes("extras/a.c", "<stdio.h>"))
