"""Tests of `replay`: true evidence is verified, and each kind of false evidence is named."""
import json
import shutil

from program import ROOT, ProgramTest
from service import ServiceTest

SAMPLES = ROOT / "tests/samples"
CHECKS = ["record", "frames", "actions", "time", "scan", "solution", "confirmation"]


def small_rig(name):
    """The text of a rig, with a small camera so that an attempt takes a moment."""
    return (ROOT / f"rigs/{name}.ini").read_text().replace(
        "[camera]\n", "[camera]\nwidth = 160\nheight = 120\n")


class ReplayTest(ProgramTest):
    def series(self, rig_text, *words):
        """Makes attempts on a twin, and returns the folders of their evidence."""
        state = {"FOURFOLD_STATE": str(self.folder())}
        folders = []
        for record in self.answers("attempt", "--twin", "--time=0", "--seed=3", "--rig",
                                   self.file(rig_text.encode(), "rig.ini"), *words, **state):
            folders.append(self.folder())
            self.run_program("history", f"--id={record['id']}", "--evidence", folders[-1], **state)
        return folders

    def assert_verified(self, folder):
        answer = self.answer("replay", folder, FOURFOLD_TABLES="/dev/null/x")
        self.assertTrue(answer["verified"])
        self.assertEqual(answer["checks"], [{"check": name, "passed": True} for name in CHECKS])

    def edited(self, folder, *edits):
        """A copy of the evidence, whose record has been through the edits."""
        copy = shutil.copytree(folder, self.folder() / "copy")
        record = json.loads((copy / "attempt.json").read_text())
        for edit in edits:
            edit(record)
        (copy / "attempt.json").write_text(json.dumps(record))
        (copy / "rig.ini").write_text(record["configuration"])
        return copy

    def assert_fails(self, folder, check, reason):
        done = self.run_program("replay", folder, "--json", status=1)
        answer = json.loads(done.stdout)
        first = next(each for each in answer["checks"] if not each["passed"])
        self.assertEqual((answer["verified"], first["check"]), (False, check), first)
        self.assertIn(reason, first["reason"])
        self.assertIn(reason, done.stderr)


class TrueEvidence(ReplayTest):
    def test_every_attempt_of_a_series_on_every_kind_of_rig(self):
        five_motors = small_rig("direct").replace("R L F B U D", "R L F B D")
        for text, *words in [
            (small_rig("duo"), "--puzzle=3x3x3", "--count=3"),
            (small_rig("quad-servo"), "--count=3", "--speed=37"),
            (small_rig("turntable"), "--puzzle=2x2x2", "--count=3"),
            (small_rig("hex"), "--puzzle=2x2x2", "--count=2"),
            (five_motors, "--count=1"),
        ]:
            with self.subTest(text.splitlines()[0]):
                for folder in self.series(text, "--clock=virtual", *words):
                    self.assert_verified(folder)

    def test_an_attempt_on_the_real_clock(self):
        (folder,) = self.series(small_rig("direct"), "--now")
        self.assert_verified(folder)

    def test_what_release_0_1_0_wrote(self):
        for name in (
            "evidence-v1",
            "evidence-v1-later",  # it began with its wrists turned
            "evidence-v1-calibrated",  # all flaws and 70% speed; it takes up slack and wiggles
            "evidence-v1-gpio",  # servos on GPIO, whose margins are now longer
        ):
            with self.subTest(name):
                self.assert_verified(SAMPLES / name)

    def test_a_calibration_with_names_that_release_0_1_0_ignored(self):
        self.assert_verified(self.edited(
            SAMPLES / "evidence-v1-calibrated", put("calibration", motor={}),
            put("calibration", "motors", **{"wrist r": {"speed": 1}})))

    def test_files_that_were_saved_again_on_windows(self):
        folder = self.edited(SAMPLES / "evidence-v1")
        for name in ("rig.ini", "attempt.json"):
            text = (folder / name).read_text()
            (folder / name).write_text(text + "\n", encoding="utf-8-sig", newline="\r\n")
        self.assert_verified(folder)


def end_of(group):
    return group["at"] + group["actual_ms"]


def put(*path, **fields):
    """An edit that sets fields of the object at the path. A function gets the old value."""
    def edit(item):
        for key in path:
            item = item[key]
        for name, value in fields.items():
            item[name] = value(item[name]) if callable(value) else value
    return edit


def put_all(key, **fields):
    return lambda record: [put(**fields)(item) for item in record[key]]


def mend_sums(record):
    """Makes the total and the sums fit the groups, as a careful forger would."""
    ms = record["ms"]
    ms["total"] = int(end_of(record["groups"][-1]))
    ms["move"] = ms["total"] - ms["scan"] - ms["think"]
    for field, key in (("turning_ms", "turn"), ("sliding_ms", "slide")):
        record[field] = int(sum(group["actual_ms"] for group in record["groups"]
                                if key in group["actions"][0]))


def scale(share, *fields):
    """Scales the starts of groups and frames, the splits, and these other fields of groups."""
    def edit(record):
        put_all("frames", at=lambda at: at * share)(record)
        put_all("groups", **dict.fromkeys(("at", *fields), lambda ms: ms * share))(record)
        record["ms"] = {name: int(ms * share) for name, ms in record["ms"].items()}
        mend_sums(record)
    return edit


def hurry(first, each_ms):
    """Starts every group from this one on a little sooner after the one before it."""
    def edit(record):
        for count, group in enumerate(record["groups"][first:], 1):
            group["at"] -= count * each_ms
        mend_sums(record)
    return edit


def shift_look(look, by_ms):
    return lambda record: [put(at=lambda at: at + by_ms)(frame) for frame in record["frames"]
                           if frame["look"] == look]


def quicken_actions(record):
    for group in record["groups"]:
        put_all("actions", ms=lambda ms: ms // 10)(group)


def drop_group(index):
    return lambda record: record["groups"].pop(index)


def reverse_group(index):
    return lambda record: put_all("actions", turn=lambda turn: -turn)(record["groups"][index])


def rewrite_rig(old, new):
    return put(configuration=lambda text: text.replace(old, new))


class FalseEvidence(ReplayTest):
    # In this sample the scan's frames are at 203 to 1503 ms, and the solve ends at 15,900 ms.
    sample = SAMPLES / "evidence-v1"

    def assert_each_fails(self, check, cases, folder=None):
        for number, (reason, *edits) in enumerate(cases):
            with self.subTest(reason, number=number):
                self.assert_fails(self.edited(folder or self.sample, *edits), check, reason)

    def test_fields_that_contradict_each_other(self):
        self.assert_each_fails("record", [
            ("needs a rig with motors", put(kind="real")),
            ('50% speed is not of the kind "real"', put(kind="real", speed=50)),
            ('not of the kind "record"', put(kind="record")),
            ("speed is 1000", put(speed=1000)),
            ("another puzzle", put(puzzle="3x3x3")),
            ("another rig", put(rig="revenger")),
            ("the rig allows 0 to", put(recoveries=99)),
            ("a DNF has a reason", put(reason="stopped")),
            ("wrong type", put(speed="fast")),
        ])
        folder = self.edited(self.sample)
        (folder / "rig.ini").write_text(small_rig("quad").replace("layer_ms = 90", "layer_ms = 9"))
        self.assert_fails(folder, "record", "rig.ini is not the recorded configuration")

    def test_frames_that_are_missing_or_out_of_order(self):
        self.assert_each_fails("frames", [
            ("no frames", put(frames=[])),
            ("frame_bytes", lambda record: record["frames"].pop()),
            ("frame 1: its stickers are no view", put("frames", 0, stickers=[96] * 96)),
            ("frame 13: its stickers are no view", put("frames", 12, stickers=[0] * 96)),
            ("frame 3: the rig has no camera 1", put("frames", 2, camera=1)),
            ("frame 14: its look, 1, is out of order", put("frames", 13, look=1)),
            ("frame 2: its file must be frame-002.jpg", put("frames", 1, file="../other.jpg")),
            ("frame 1: it lacks", put("frames", 0, at=None)),
            ("the frames have 1", put_all("frames", look=1)),
            ("the frames have 2", put(recoveries=1)),
        ])
        folder = self.edited(self.sample)
        shutil.copy(folder / "frame-013.jpg", folder / "frame-001.jpg")
        self.assert_fails(folder, "frames", "frame_bytes")
        (folder / "frame-002.jpg").unlink()
        self.assert_fails(folder, "frames", "frame-002.jpg")

    def test_actions_that_the_rig_would_refuse(self):
        self.assert_each_fails("actions", [
            ("faster than the rig allows", quicken_actions, scale(0.1, "planned_ms", "actual_ms")),
            ("group 1: the interlock refused", drop_group(0)),
            ("no slide U", put("groups", 0, "actions", 0, arm="U", slide=1)),
            ("group 2: the interlock refused", put("groups", 1, actions=[])),
            ("group 3 lacks at", put("groups", 2, at="soon")),
        ])
        self.assert_each_fails("actions", [
            ("no time to settle", put_all("groups", settle_ms=0)),
            ("past the end of its range", rewrite_rig("least_degrees = -90", "least_degrees = 0")),
        ], SAMPLES / "evidence-v1-later")
        self.assert_each_fails("actions", [("no time to settle", put(version="0.2.0"))],
                               SAMPLES / "evidence-v1-gpio")

    def test_squarings_that_are_left_out_or_cut_short(self):
        text = (SAMPLES / "rig-v1-habits.ini").read_text()
        (folder,) = self.series(text, "--now", "--clock=virtual")
        self.assert_verified(folder)
        self.assert_each_fails("actions", [
            ("must square the cube", rewrite_rig("every_turns = 2", "every_turns = 1")),
            ("without the rig's pause", rewrite_rig("pause_ms = 25", "pause_ms = 250")),
        ], folder)

    def test_groups_that_overlap_or_are_too_quick(self):
        self.assert_each_fails("time", [
            ("group 2 starts at 0.0 ms, before the motion", put_all("groups", at=0), mend_sums),
            ("group 2 starts at", put_all("groups", at=15840)),
            ("group 31 starts at", hurry(30, 0.5)),
            ("group 1 starts at -50.0 ms, before the start", put("groups", 0, at=-50)),
            ("group 2 starts at", scale(0.1)),
            ("group 1 is quicker than the rig allows", scale(0.1, "actual_ms")),
            ("group 1 is quicker than the rig allows", scale(0.99, "actual_ms")),
            ("its actions take 180.0 ms at 100%", scale(0.1, "planned_ms", "actual_ms")),
            ("its actions take 360.0 ms at 50%", put(speed=50)),
            ("quicker than the rig allows", put("groups", -1, actual_ms=1), mend_sums),
        ])
        self.assert_each_fails("time", [("can have ended and settled", hurry(-1, 10))],
                               SAMPLES / "evidence-v1-later")

    def test_the_tolerance_for_a_boards_clock_cannot_be_gained_at_every_group(self):
        sample = SAMPLES / "evidence-v1-calibrated"
        self.assert_verified(self.edited(sample, put(kind="practice"), hurry(-1, 10)))
        self.assert_each_fails("time", [
            ("can have ended and settled", put(kind="practice"), scale(0.97)),
            ("at 100% speed", put(kind="real", speed=100)),
        ], sample)

    def test_splits_that_do_not_add_up(self):
        self.assert_each_fails("time", [
            ("but the total is 9000", put("ms", total=9000)),
            ("but the total is 15899", put("ms", total=15899, move=14369)),
            ("add up to 15880 ms", put("ms", think=0)),
            ("scan is 510 ms", put("ms", scan=510, think=1020)),
            ("move is 4370 ms", put("ms", move=4370, think=10020)),
            ("think is less than 0", put("ms", think=-80, move=14470)),
            ("ms lacks", put(ms={"total": 15900})),
            ("turning_ms is 1", put(turning_ms=1)),
            ("sliding_ms is 1", put(sliding_ms=1)),
            ("do not end with the turn of a layer", put(groups=[])),
        ])

    def test_frames_at_the_wrong_time(self):
        self.assert_each_fails("time", [
            ("frame 13 confirms the result at 903.0 ms, before", shift_look(2, -15000)),
            ("frame 13 confirms the result at 15899.0 ms, before", shift_look(2, -4)),
            ("frame 1: it is from before the start", put("frames", 0, at=-1)),
            ("frame 1 is outside look 1", shift_look(1, 20000)),
            ("frame 12 is outside look 1", put("frames", 11, at=15901)),
            ("frame 1: at 20.0 ms, group 1 is moving", put("frames", 0, at=20)),
            ("frame 1: at 170.0 ms, group 1 has not ended", put("frames", 0, at=170)),
            ("frame 3 is no later", put("frames", 2, at=203)),
            ("frame 15 is no later", put("frames", 14, at=16003)),
        ])

    def test_a_scan_of_another_cube(self):
        def all_at_first_stop(record):
            for count, frame in enumerate(record["frames"][:12]):
                frame["at"] = 190 + count
            record["ms"].update(scan=205, think=0, move=15695)

        self.assert_each_fails("scan", [
            ("frame 2 shows a side", reverse_group(1)),
            ("frame 2 shows a side", all_at_first_stop),
            ("another cube", put(state="".join(face * 16 for face in "URFDLB"))),
        ])

    def test_a_solution_that_is_not_what_the_actions_did(self):
        self.assert_each_fails("solution", [
            ("solution does not solve", put(solution="R", length=1)),
            ("length is 20, but the solution has 45", put(length=20)),
            ("other moves", put(solution=lambda moves: "R2 U2 " * 6 + "Rw2 Uw2 " * 60 + moves,
                                length=177)),
            ("actions do not solve", reverse_group(-1)),
        ])

    def test_a_result_that_is_not_confirmed(self):
        self.assert_each_fails("confirmation", [("DNF: stopped", put(solved=False,
                                                                     reason="stopped"))])

        def confirm_with_the_scan(record):
            record["frames"][12:] = [
                {**frame, "look": 2, "at": frame["at"] + 16000, "file": f"frame-{number:03}.jpg"}
                for number, frame in enumerate(record["frames"][:12], 13)]
            record["frame_bytes"] = 2 * sum(path.stat().st_size for path in pictures)

        pictures = sorted(self.sample.glob("frame-*.jpg"))[:12]
        folder = self.edited(self.sample, confirm_with_the_scan)
        for number, path in enumerate(pictures, 13):
            shutil.copy(path, folder / f"frame-{number:03}.jpg")
        self.assert_fails(folder, "confirmation", "the last look shows an unsolved cube")

    def test_a_check_that_needs_a_failed_one_is_skipped(self):
        folder = self.edited(self.sample, put("ms", total=9000))
        self.assertEqual([(each["passed"], each.get("skipped")) for each in
                          self.answer("replay", folder, status=1)["checks"][3:]],
                         [(False, None), (False, True), (False, True), (True, None)])
        printed = self.run_program("replay", folder, status=1).stdout
        self.assertRegex(printed, r"time +FAILED: .*\nscan +skipped: ")
        self.assertNotIn("bears out", printed)


class OverlappingEvidence(ReplayTest):
    def test_true_attempts_are_verified(self):
        cutting = small_rig("direct") + "[turn]\ntolerance_degrees = 25\n"
        squaring = (SAMPLES / "rig-v1-habits.ini").read_text() + "[turn]\ntolerance_degrees = 5\n"
        for text, *words in [(small_rig("sprint"), "--count=2", "--speed=37", "--clock=virtual"),
                             (squaring, "--now", "--clock=virtual"), (cutting, "--now")]:
            with self.subTest(text.splitlines()[0]):
                for folder in self.series(text, *words):
                    record = json.loads((folder / "attempt.json").read_text())
                    groups = record["groups"]
                    self.assertTrue(any(later["at"] < end_of(group) + group["settle_ms"] - 1
                                        for group, later in zip(groups, groups[1:])))
                    self.assertLessEqual(record["turning_ms"] + record["sliding_ms"],
                                         record["ms"]["total"])
                    self.assert_verified(folder)

    def test_groups_that_overlap_more_than_the_tolerances_allow(self):
        (folder,) = self.series(small_rig("sprint"), "--now", "--clock=virtual")
        self.assert_verified(folder)
        for reason, edit in [
            ("settled within its tolerance", hurry(-1, 1)),
            ("settled within its tolerance", hurry(30, 0.5)),
            ("settled within its tolerance", rewrite_rig("degrees = 7.2", "degrees = 5")),
            ("group 2 starts at 0.0 ms", put_all("groups", at=0)),
            ("group 2 starts at", scale(0.1)),
            ("group 1 is quicker than the rig allows", scale(0.1, "actual_ms")),
            ("but those groups add up to", mend_sums),
        ]:
            with self.subTest(reason):
                self.assert_fails(self.edited(folder, edit), "time", reason)
        self.assert_fails(self.edited(folder, rewrite_rig("percent = 12", "percent = 8")),
                          "actions", "no pair of arms would hold the cube")


class Console(ServiceTest):
    def test_the_film_of_groups_that_overlap_lasts_as_long_as_the_attempt(self):
        self.rig = self.file(small_rig("sprint").encode(), "rig.ini")
        self.start_service("--clock=virtual", "--seed=3")
        (record,) = self.answers("attempt", "--now", "--time=0", "--seed=3")
        keyframes = self.client().call("film", id=1)["result"]["keyframes"]
        self.assertAlmostEqual(sum(keyframe["ms"] for keyframe in keyframes),
                               record["ms"]["total"], delta=1)

    def test_a_later_attempt_is_verified_and_filmed_from_where_its_wrists_were(self):
        self.rig = self.file(small_rig("duo").encode(), "rig.ini")
        self.start_service("--clock=virtual", "--seed=3", "--puzzle=2x2x2")
        self.answers("attempt", "--count=2", "--time=0", "--seed=3")
        client = self.client()
        self.assertTrue(client.call("verify", id=2)["result"]["verified"])
        keyframes = client.call("film", id=2)["result"]["keyframes"]
        self.assertTrue(any(arm["wrist"][0] for arm in keyframes[0]["arms"].values()))
        self.assertEqual({arm["wrist"][1] for keyframe in keyframes
                          for arm in keyframe["arms"].values()}, {-1, 0, 1})
