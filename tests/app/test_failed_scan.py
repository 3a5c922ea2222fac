"""Tests that a robot's scan can be looked into afterwards: the frames that `run` keeps, and `scan`
and `replay --annotate` on those and on evidence."""
import json
import shutil

from program import ROOT, ProgramTest

SAMPLES = ROOT / "tests/samples"


def pattern(state):
    """The state, with its colours numbered in the order in which they come."""
    order = list(dict.fromkeys(state))
    return [order.index(symbol) for symbol in state]


class KeptFrames(ProgramTest):
    def setUp(self):
        self.state = self.folder()
        self.kept = self.state / "last-twin-run"

    def run_twin(self, more="", status=0, state=None):
        """Runs a twin with two small corner cameras, which take one frame each for a look."""
        rig = (ROOT / "rigs/direct.ini").read_text().replace("480", "240").replace("360", "180")
        return self.run_program("run", "--twin", "--clock=virtual", "--seed=1", "--time=0",
                                "--json", "--rig", self.file(f"{rig}{more}".encode(), "rig.ini"),
                                status=status, FOURFOLD_STATE=str(state or self.state))

    def pictures(self, folder):
        return sorted(path.name for path in folder.glob("frame-*"))

    def test_a_solve_is_kept_and_reads_as_it_did(self):
        done = self.run_twin()
        self.assertNotIn("--annotate", done.stderr)
        scan = self.answer("scan", self.kept)
        self.assertEqual((pattern(scan["state"]), scan["look"]),
                         (pattern(json.loads(done.stdout)["state"]), 1))
        confirmed = self.answer("scan", self.kept, "--look=2")["state"]
        self.assertEqual(pattern(confirmed), sorted(pattern(confirmed)))
        self.assert_refused(("scan", self.kept, "--look=3"), "its last is look 2")
        self.assert_refused(("scan", self.kept, "--puzzle=2x2x2"), "this is a 3x3x3")
        self.assert_refused(("replay", self.kept), "--annotate")

    def test_a_refusal_says_where_its_frames_are_and_they_are_refused_alike(self):
        self.run_twin()
        self.assertEqual(len(self.pictures(self.kept)), 4)
        done = self.run_twin("[twin]\ncamera_fault = covered\n", status=1)
        self.assertIn(f"fourfold scan {self.kept} --annotate", done.stderr)
        self.assertIn("covered", json.loads(done.stdout)["reason"])
        self.assertEqual(self.pictures(self.kept), ["frame-001.jpg"])  # none of the run before
        for command, status in ("scan", 1), ("replay", 0):
            seen = self.folder()
            done = self.run_program(command, self.kept, "--annotate", seen, status=status)
            self.assertEqual(self.pictures(seen), ["frame-001-seen.png"])
            self.assertIn("covered" if status else "wrote 1 annotated frame", done.stderr)

    def test_the_sample_of_version_2_with_what_solves_taught_is_verified(self):
        sample = SAMPLES / "evidence-v2-learnt"
        replayed = self.answer("replay", sample)
        self.assertEqual((replayed["verified"], replayed["rests_on_upright"]), (True, True))
        self.assertEqual(self.answer("scan", sample)["state"],
                         json.loads((sample / "attempt.json").read_text())["state"])

    def test_frames_that_cannot_be_kept_hide_no_result(self):
        self.assertNotIn("not kept", self.run_twin(state="/dev/null/state").stderr)
        said = self.run_twin("[twin]\ncamera_fault = dark\n", 1, "/dev/null/state").stderr
        self.assertIn("frames were not kept", said)
        self.assertIn("too dark", said)

    def test_no_frames_are_kept_if_the_rig_says_so(self):
        self.run_twin("[twin]\ncamera_fault = dark\n[history]\nframes_mb = 0\n", status=1)
        self.assertFalse(self.kept.exists())


class Evidence(ProgramTest):
    def test_scan_reads_the_state_of_released_evidence(self):
        for name in "evidence-v1", "evidence-v1-calibrated":
            record = json.loads((SAMPLES / name / "attempt.json").read_text())
            self.assertEqual(pattern(self.answer("scan", SAMPLES / name)["state"]),
                             pattern(record["state"]))

    def test_replay_annotates_every_frame_also_when_a_check_fails(self):
        copy = shutil.copytree(SAMPLES / "evidence-v1-later", self.folder() / "copy")
        record = json.loads((copy / "attempt.json").read_text())
        record["frames"] = record["frames"][:2]
        record["frame_bytes"] = sum((copy / each["file"]).stat().st_size
                                    for each in record["frames"])
        (copy / "attempt.json").write_text(json.dumps(record))
        seen = self.folder()
        self.assertFalse(self.answer("replay", copy, "--annotate", seen, status=1)["verified"])
        self.assertEqual(len(list(seen.glob("frame-00[12]-seen.png"))), 2)

    def test_what_has_no_looks_is_refused(self):
        self.assert_refused(("scan", SAMPLES / "evidence-v2"), "this evidence has no frames")
        self.assert_refused(("scan", self.folder(), "--look=1"), "--look is only for evidence")
