"""The checks of includes and of style."""
import re
import shutil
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

    def test_only_the_timeline_gives_a_driver_motion(self):
        sources = [path for path in ROOT.glob("*/**/*.c")
                   if path.relative_to(ROOT).parts[0] not in ("build", "tests")]
        self.assertEqual({path.name for path in sources
                          if re.search(r"(\.|->)submit\(", path.read_text())},
                         {"timeline.c", "supervisor.c"})  # which only passes its calls on

    def faults(self, script, **files):
        root = self.folder()
        (root / "solver").mkdir()
        for name, text in files.items():
            (root / "solver" / name.replace("_", ".")).write_text(text)
        done = subprocess.run([sys.executable, ROOT / "scripts" / script, root],
                              capture_output=True, text=True)
        return done.stdout if done.returncode else ""

    def test_modules_that_include_or_call_each_other_are_named(self):
        self.assertEqual(self.faults("check-includes", a_c='#include "solver/b.h"', b_h=""), "")
        self.assertRegex(self.faults("check-includes", a_c='#include "solver/b.h"', a_h="",
                                     b_c='#include "solver/a.h"', b_h=""), "solver/. -> solver/.")
        self.assertRegex(self.faults("check-includes", all_h="void one(void);\nvoid two(void);\n",
                                     a_c="void one(void)\n{\n    two();\n}\n",
                                     b_c="void two(void)\n{\n    one();\n}\n"),
                         "solver/. -> solver/.")

    def test_missing_comments_and_shared_type_names_are_named(self):
        header = "// A.\ntypedef struct {\n} One;\n// Runs.\nvoid run(void);\n"
        self.assertEqual(self.faults("check-style", a_h=header), "")
        self.assertIn("does not open with", self.faults("check-style", a_c="int a;\n"))
        self.assertIn("end has no comment",
                      self.faults("check-style", a_h=header + "void end(void);\n"))
        self.assertIn("the type One",
                      self.faults("check-style", a_h=header, b_c="// B.\ntypedef int One;\n"))

    def test_a_kind_of_mechanism_is_named_only_in_its_own_files(self):
        def passes(name, line):
            root = self.folder()
            shutil.copytree(ROOT / "common/rig/kinds", root / "common/rig/kinds")
            (root / name).parent.mkdir(parents=True)
            (root / name).write_text(line)
            done = subprocess.run([sys.executable, ROOT / "scripts/check-kinds", root],
                                  capture_output=True, text=True)
            self.assertEqual(bool(done.returncode), f"{name}:1:" in done.stdout)
            return not done.returncode

        self.assertTrue(passes("motion/a.c", "if (arm->part.tips_cube) // not MECHANISM_CLAWS"))
        self.assertTrue(passes("twin/kinds/a.c", "const MechanismPhysics PHYSICS_OF_CLAWS;"))
        for line in ["kind == &MECHANISM_CLAWS", "rig->kinematics.mechanism == 3",
                     "switch (kinematics->mechanism)", '!strcmp(arm->part.name, "flipper")']:
            self.assertFalse(passes("motion/a.c", line), line)
        self.assertFalse(passes("app/a.js", 'arm.part === "tray"'))
