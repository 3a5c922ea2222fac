"""Tests of what the cameras learn, keep and give back, on the service's own twin."""
import json

from program import ROOT
from service import ServiceTest

RIG = ((ROOT / "rigs/quad.ini").read_text()
       + "width = 160\nheight = 120\n[attempt]\nthink_ms = 0\nrecoveries = 0\n")


class CalibratedTwin(ServiceTest):
    # The camera step runs once, and every test starts from its file.
    name = text = None

    def setUp(self):
        super().setUp()
        self.rig.write_text(RIG)
        if self.name:
            self.path = self.state / self.name
            self.path.write_text(self.text)
        self.start_service("--clock=virtual")
        if not self.name:
            self.calibrate("camera")
            CalibratedTwin.name, CalibratedTwin.text = self.path.name, self.path.read_text()

    def calibrate(self, *words):
        answer = self.answer("calibrate", "--unattended", *words)
        self.path = self.state / answer["saved"]
        return answer["found"]

    def saved(self):
        return json.loads(self.path.read_text())

    def restart(self, more=""):
        self.end_service(self.service, self.log)
        self.rig.write_text(RIG + more)
        self.start_service("--clock=virtual")

    def solve(self, **options):
        return self.run_program("run", "--json", "--scramble=R Uw2", **options)

    def learnt_frames(self):
        solves = self.path.with_suffix(".json.solves")
        cameras = json.loads(solves.read_text())["cameras"] if solves.exists() else {}
        return sum(len(camera["examples"]) for camera in cameras.values())

    def test_calibrating_the_camera_again_loses_neither_the_colours_nor_the_settling_time(self):
        self.assertIsNone(self.client().call("colour-plot")["result"])
        first = self.calibrate("colours")
        saved = self.saved()
        saved["cameras"]["camera"]["settings"]["settle_ms"] = {"value": 70, "rig_file": 0}
        self.path.write_text(json.dumps(saved))
        self.restart()
        plot = self.client().call("colour-plot")["result"]
        self.solve()
        done = self.run_program("calibrate", "camera", "--unattended")
        self.assertIn("frames of solves had taught", done.stderr)
        self.assertEqual(self.saved()["cameras"]["camera"]["settings"]["settle_ms"]["value"], 70)
        colours = self.saved()["findings"]["colours"]["found"]
        self.assertEqual(colours["verdict"], "good")
        self.assertNotEqual(colours["separation"], first["separation"])
        self.assertNotIn(self.client().call("colour-plot")["result"], [None, plot])
        self.assertIn("drift", json.loads(self.solve().stdout))

    def test_solves_teach_the_cameras_unless_told_not_to_and_a_knock_is_named(self):
        calibration = self.path.read_bytes()
        self.solve()
        first = self.learnt_frames()
        self.assertGreater(first, 0)
        self.restart()
        self.assertLess(json.loads(self.solve().stdout)["drift"], 0.1)
        self.assertEqual(self.learnt_frames(), 2 * first)
        self.assertEqual(self.path.read_bytes(), calibration)

        self.restart("keep_learning = no\n")
        self.solve()
        self.assertEqual(self.calibrate("--forget-solves"), {"forgotten": 2 * first})
        self.assertEqual(self.learnt_frames(), 0)

        self.path.with_suffix(".json.solves").write_text("{")
        self.restart("[twin]\ncamera_fault = moved\n")
        self.assertIn("start again to learn", self.log.read_text())
        said = self.solve(status=1).stderr
        self.assertIn("[camera] has moved", said)
        self.assertIn("fourfold calibrate camera", said)
        self.assertNotIn("light", said)

        for fault in "covered", "mirrored":  # neither may pass for a knock
            self.restart(f"[twin]\ncamera_fault = {fault}\n")
            said = json.loads(self.solve(status=1).stdout)["reason"]
            self.assertEqual((fault in said, "moved" in said), (True, False), said)
        kept = self.state / "last-twin-run"
        self.assertIn("mirrored", self.run_program("scan", kept, status=1).stderr)

    def test_a_grid_must_lie_on_the_cube_and_can_be_taken_back(self):
        client = self.client()

        def corners():
            return client.call("preview")["result"]["faces"]["D"]

        def drag(by, **more):
            return client.call("grid", faces={"D": [[x + by, y] for x, y in found]}, **more)

        found, view = corners(), self.saved()["cameras"]
        background = {"D": [[2, 2], [22, 2], [22, 22], [2, 22]]}
        half_a_sticker = (max(x for x, _ in found) - min(x for x, _ in found)) / 8
        for refused in (client.call("grid", faces=background), drag(half_a_sticker),
                        drag(2 * half_a_sticker)):
            self.assertIn("does not lie on a cube's stickers", refused["error"]["message"])
        self.assertEqual(corners(), found)
        self.assertNotIn("error", drag(1))
        self.assertAlmostEqual(corners()[0][0], found[0][0] + 1, places=1)
        self.assertIn("drift", json.loads(self.solve().stdout))
        self.assertNotIn("error", client.call("grid", faces=background, force=True))
        self.assertEqual(self.calibrate("--undo"), {"undone": "grid"})
        self.assertEqual((corners(), self.saved()["cameras"]), (found, view))
