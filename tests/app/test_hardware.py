"""Tests of the commands for real robots, as far as they go with none connected."""
import re

from program import ROOT, ProgramTest


class Hardware(ProgramTest):
    def setUp(self):
        self.state = str(self.folder())
        text = (ROOT / "rigs/uno.ini").read_text().replace("/dev/serial", self.state)
        text = text.replace("width = 640", f"device = file:{self.state}/none/frame.png")
        self.rig = self.file(text.encode())

    def test_nothing_moves_until_the_robot_is_homed(self):
        for command in ("run", "home"):
            self.assert_refused([command, "--rig", self.rig], "home --empty", status=1,
                                FOURFOLD_STATE=self.state)
        self.assert_refused(["home", "--rig", self.rig, "--empty"], "there is no port", status=1,
                            FOURFOLD_STATE=self.state)
        self.assert_refused(["run", "--rig", self.rig, "--seed=1"], "needs --twin",
                            FOURFOLD_STATE=self.state)
        self.assert_refused(["home", "--rig", "quad"], "has no motors")

    def test_the_doctor_says_how_to_mend_each_fault(self):
        answer = self.answer("doctor", "--rig", self.rig, status=1, FOURFOLD_STATE=self.state)
        checks = {check["check"]: check for check in answer["checks"]}
        self.assertEqual(checks["tables"]["verdict"], "ok")
        for name in ("port", "camera"):
            self.assertEqual(checks[name]["verdict"], "fault")
            self.assertTrue(checks[name]["mend"])

    def test_a_pattern_for_every_port_opens_none_and_says_what_to_write(self):
        (self.rig.parent / "printer").touch()
        self.rig.write_text(re.sub("port = .*", f"port = {self.rig.parent}/pr*",
                                   self.rig.read_text()))
        self.assert_refused(["home", "--empty", "--rig", self.rig], "no port was opened", status=1,
                            FOURFOLD_STATE=self.state)
        answer = self.answer("doctor", "--rig", self.rig, status=1, FOURFOLD_STATE=self.state)
        checks = {check["check"]: check for check in answer["checks"]}
        self.assertIn("name the board's port in the rig file", checks["port"]["mend"])
        self.assertIn("usb serial", checks)
        self.assertNotIn("firmware", checks)

    def test_a_rig_with_motors_runs_on_the_twin_too(self):
        for name in ("uno", "gpio"):
            self.assertTrue(self.answer("run", "--twin", "--rig", ROOT / f"rigs/{name}.ini",
                                        "--clock=virtual", "--seed=1", "--time=0")["solved"])
