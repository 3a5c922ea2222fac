"""Tests of timed attempts, their history, its exports and the evidence."""
import csv
import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

from program import ROOT, SOLVED, ProgramTest, needs_shared, shared_models

SAMPLES = ROOT / "tests/samples"


class History(ProgramTest):
    def setUp(self):
        self.state = self.folder()

    def run_program(self, *words, **options):
        return super().run_program(*words, FOURFOLD_STATE=str(self.state), **options)

    def attempts(self, *words, rig=None, **options):
        return self.answers("attempt", "--twin", "--clock=virtual", "--seed=1",
                            "--rig", rig or self.quick_rig(), *words, **options)

    def test_what_is_printed_is_what_is_stored_and_speed_stretches_the_motion(self):
        self.assertEqual(self.answer("history")["attempts"], 0)
        self.assertEqual(list(self.state.iterdir()), [])
        printed = self.attempts(stdin=b"\n") + self.attempts("--now", "--speed=50")
        stored = self.answers("history", "--export=json")
        for one, other in zip(printed, stored, strict=True):
            self.assertEqual({**other, **one, "frame_bytes": 0}, {**other, "frame_bytes": 0})
            self.assertGreater(other["frame_bytes"], 0)
            self.assertIn("width = 160", other["configuration"])
            self.assertEqual(sum(one["ms"].values()), 2 * one["ms"]["total"])
            for group in other["groups"]:
                self.assertEqual(group["planned_ms"], group["actual_ms"])
        self.assertEqual(stored[1]["ms"]["move"], 2 * stored[0]["ms"]["move"])
        summary = self.answer("history", "--setup=1")
        self.assertEqual(summary["best"], {"id": 1, "ms": stored[0]["ms"]["total"]})
        self.assertEqual(self.answer("history", "--kind=real")["attempts"], 0)
        self.assertIn("no answer", self.run_program("attempt", "--twin", status=1).stderr)
        self.assertEqual(self.answer("history", "--all-setups")["attempts"], 2)

    def test_a_series_scrambles_by_itself_and_old_frames_are_pruned(self):
        records = self.attempts("--count=12", rig=self.quick_rig("[history]\nframes_mb = 1"))
        self.assertEqual(len({record["state"] for record in records if record["solved"]}), 12)
        kept = [record["frame_bytes"] for record in self.answers("history", "--export=json")]
        self.assertTrue(kept[0] == 0 and kept[-1] > 0 and 700000 < sum(kept) <= 1000000, kept)
        self.assertIsInstance(self.answer("history")["average_of_12"]["current"], int)
        self.assertEqual([record["id"] for record in self.answer("history", "--last=2")["last"]],
                         [11, 12])

    def test_text_stays_text_in_sql_and_in_a_spreadsheet(self):
        names = ['=cmd|"/c calc"!A1', "-2+3", "007", "MAR1", "Bob', 1) DROP TABLE attempts, é"]
        for name in names:
            rig = self.quick_rig()
            rig.write_text(rig.read_text().replace("name = quad", f"name = {name}"))
            self.attempts("--now", rig=rig)
        self.assertEqual([record["rig"] for record in self.answers("history", "--export=json")],
                         names)
        rows = list(csv.DictReader(io.StringIO(self.run_program("history", "--export=csv").stdout)))
        self.assertEqual([row["rig"] for row in rows],
                         ["'" + name for name in names[:-1]] + names[-1:])
        self.assertEqual(int(rows[0]["total_ms"]), self.answer("history", "--id=1")["ms"]["total"])
        self.assertEqual(self.run_program("history", "--export=csv", "--kind=real").stdout.strip(),
                         ",".join(rows[0]))

    def test_evidence_goes_to_a_new_folder_and_replays_offline(self):
        self.attempts("--count=1")
        folder = self.folder() / "new folder"
        self.run_program("history", "--id=1", "--evidence", folder)
        self.assert_refused(["history", "--id=1", "--evidence", folder], "not a new or empty")
        self.assert_refused(["history", "--id=2"], "no attempt 2")
        self.assertTrue(self.answer("replay", folder, FOURFOLD_TABLES="/dev/null/x")["verified"])
        self.assert_refused(["replay", self.state], "attempt.json")

    def test_an_archive_replays_and_cannot_write_outside_its_folder(self):
        self.attempts("--count=1", "--puzzle=2x2x2")
        folder, temporary = self.folder(), self.folder()
        archive, other = folder / "record.ZIP", folder / "other"
        self.run_program("history", "--id=1", "--evidence", archive)
        self.assert_refused(["history", "--id=1", "--evidence", archive], "exists already")
        self.assertTrue(self.answer("replay", archive, TMPDIR=str(temporary))["verified"])
        with zipfile.ZipFile(archive) as packed:
            files = {name.removeprefix("attempt-1/"): packed.read(name)
                     for name in packed.namelist()}

        def repacked(prefix, more):
            with zipfile.ZipFile(other, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
                for name, content in [*more, *((prefix + name, files[name]) for name in files)]:
                    packed.writestr(name, content)
            return ["replay", other]
        for prefix in ("Rekord für Zoë/", "../", f"{folder}/"):
            words = repacked(prefix, [("__MACOSX/._rig.ini", "x"), ("../notes.txt", "x")])
            self.assertTrue(self.answer(*words, TMPDIR=str(temporary))["verified"])
        link = zipfile.ZipInfo("frame-999.jpg")
        link.external_attr = 0o120777 << 16
        for more, cause in [((link, str(archive)), "not a plain file"),
                            (("old/rig.ini", "x"), "rig.ini twice"),
                            (("frame-999.jpg", bytes(33 << 20)), "32 MiB for a file")]:
            self.assert_refused(repacked("", [more]), cause, TMPDIR=str(temporary))
        whole = archive.read_bytes()
        for content, cause in [(whole[:len(whole) // 2], "whole ZIP file"),
                               (whole.replace(b"start_depth", b"start_depty", 1), "rig.ini: ")]:
            other.write_bytes(content)
            self.assert_refused(["replay", other], cause, TMPDIR=str(temporary))
        self.assertEqual((list(temporary.iterdir()), len(list(folder.iterdir()))), ([], 2))

    def test_replay_says_that_a_cube_was_not_scrambled_even_if_its_record_does_not(self):
        self.attempts("--now", "--puzzle=2x2x2", "--scramble=R U", "--apply")
        folder = self.folder()
        self.run_program("history", "--id=1", "--evidence", folder)
        record = json.loads((folder / "attempt.json").read_text())
        del record["unscrambled"]
        (folder / "attempt.json").write_text(json.dumps(record))
        self.assertIn("it was 2 moves from solved", self.run_program("replay", folder).stdout)

    def test_version_2_files_open_whole(self):
        path = shutil.copy(SAMPLES / "history-v2.db", self.state / "history.db")
        before = self.answers("history", "--export=json")
        released = map(json.loads, (SAMPLES / "history-v2.jsonl").read_text().splitlines())
        self.assertEqual(before, [
            {**each, "confirmed": each["solved"], "counts": True, "setup": each["id"]}
            for each in released])
        self.assertEqual(path.read_bytes(), (SAMPLES / "history-v2.db").read_bytes())
        self.attempts("--now")
        self.assertEqual(self.answers("history", "--export=json", "--file", path)[:-1], before)

    def test_each_puzzle_has_its_own_figures_and_evidence(self):
        for puzzle in ("2x2x2", "3x3x3", "3x3x3"):
            (record,) = self.attempts("--now", "--puzzle", puzzle)
            self.assertEqual((record["puzzle"], record["solved"]), (puzzle, True))
        for words, puzzle, count in [([], "3x3x3", 2), (["--puzzle=2x2x2"], "2x2x2", 1),
                                     (["--puzzle=4x4x4"], "4x4x4", 0)]:
            answer = self.answer("history", *words)
            self.assertEqual((answer["puzzle"], answer["attempts"]), (puzzle, count))
        self.run_program("history", "--id=1", "--evidence", self.state / "out")
        self.assertTrue(self.answer("replay", self.state / "out")["verified"])

    def test_a_file_that_is_not_ours_to_change_is_left_alone(self):
        path = self.state / "history.db"
        for script, cause in [("CREATE TABLE other (a)", "not a history"),
                              ("PRAGMA application_id = 879128428; PRAGMA user_version = 1",
                               "version 1 history, from before"),
                              ("PRAGMA user_version = 4", "version 4 history; update")]:
            with closing(sqlite3.connect(path)) as database:
                database.executescript(script)
            before = path.read_bytes()
            self.assert_refused(["history"], cause)
            self.assertIn(cause, self.run_program("attempt", "--twin", status=2).stderr)
            self.assertEqual(path.read_bytes(), before)
        self.assert_refused(["history", "--file", self.file(b"id,time\n" * 99)], "not a database")
        self.assert_refused(["history", "--file", "none.db"], "No such file")

    @needs_shared
    def test_a_scramble_makes_its_state_and_only_a_seed_repeats(self):
        cube, _ = shared_models()
        words = ["scramble", "--count=8", "--time=0"]
        seeded = self.answers(*words, "--seed=1")
        self.assertEqual(seeded, self.answers(*words, "--seed=1"))
        fresh = self.answers(*words) + self.answers(*words)
        self.assertEqual(len({answer["state"] for answer in seeded + fresh}), 24)
        for answer in seeded + fresh:
            self.assertEqual(cube.apply(SOLVED, answer["scramble"]), answer["state"])

    def test_bench_times_every_stage(self):
        answer = self.answer("bench", "--count=1", "--time=10", "--rig", self.quick_rig())
        for name in ("reading_ms", "first_solution_ms", "nodes_per_second", "plan_ms", "length"):
            self.assertGreater(answer[name], 0)
        self.assertGreater(answer["gpio_lateness"]["most_us"], 0)
