"""Tests of figures by set-up, of the attempts that do not count, and of series and sweeps."""
import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from statistics import mean

from program import ROOT
from service import ServiceTest
from test_calibrate import rig_text

SAMPLES = ROOT / "tests/samples"
SCRAMBLE = "R U' F2 R' F U2 R F' U R2 F"


class SmallTwin(ServiceTest):
    def setUp(self):
        super().setUp()
        self.rig = self.quick_rig("recoveries = 0\n[history]\nframes_mb = 0")

    def twin(self, command, *words, **options):
        return self.answers(command, "--twin", "--clock=virtual", "--puzzle=2x2x2", "--seed=1",
                            "--rig", self.rig, *words, **options)

    def start_small_service(self, clock="virtual"):
        self.start_service(f"--clock={clock}", "--puzzle=2x2x2", "--seed=1")
        return self.client()


class Setups(SmallTwin):
    def test_speeds_labels_and_rig_files_are_kept_apart_but_comments_are_not(self):
        (fast,) = self.twin("attempt", "--now")
        self.rig.write_text("; tidied\n" + self.rig.read_text())
        self.twin("attempt", "--now", "--label= new\u00a0 springs\n")
        self.twin("attempt", "--now")
        self.rig.write_text(self.rig.read_text().replace("fps = 30", "fps = 20"))
        (slow,) = self.twin("attempt", "--now", "--speed=50")
        self.assertEqual([(each["name"], each["attempts"])
                          for each in self.answer("history", "--setups")["setups"]],
                         [("quad, 100% speed", 2), ("quad, 100% speed, new springs", 1),
                          ("quad (revision 2), 50% speed", 1)])
        summary = self.answer("history")
        self.assertEqual((summary["mean_ms"]["total"], summary["overall_best"]["ms"]),
                         (slow["ms"]["total"], fast["ms"]["total"]))
        self.assertEqual(self.answer("history", "--label=new springs")["setup"]["id"], 2)
        self.assertEqual(self.answer("amend", "--id=2", "--label=")["setup"], 1)
        self.assertEqual(len(self.answers("history", "--export=json", "--setup=1")), 3)
        self.assertIn("too few attempts", self.run_program("history", "--compare=1,3").stdout)
        for words, cause in [(["--setup=9"], "no set-up 9"), (["--compare=1,9"], "no set-up 9"),
                             (["--compare=1"], "needs two"), (["--compare=1,1"], "1 twice")]:
            self.assert_refused(["history", *words], cause)

    def test_a_sweep_makes_a_series_at_each_value_and_the_comparison_sees_the_difference(self):
        *records, sweep = self.twin("sweep", "--speeds=100%; 20", "--count=3")
        self.assertEqual([each["speed"] for each in records], [20] * 3 + [100] * 3)
        self.assertEqual(len({each["state"] for each in records}), 6)
        means = [mean(each["ms"]["total"] for each in part) for part in (records[:3], records[3:])]
        self.assertEqual([(each["value"], round(each["time_ms"]["value"]), each["solved"])
                          for each in sweep["points"]],
                         [(20, round(means[0]), 3), (100, round(means[1]), 3)])
        difference = self.answer("history", "--compare=1,2")["difference"]
        self.assertAlmostEqual(difference["time_ms"]["value"], means[1] - means[0], 3)
        self.assertEqual([each["clear"] for each in difference.values()], [True, False])
        self.assertRegex(self.run_program("history", "--setups").stdout,
                         r"(?s)s \|a\n.*s \|b\n.*0% +Failures")
        for words, cause in [(["--speeds=0,50"], "from 1 to 100"), (["--speeds= "], "empty"),
                             ([], "--speeds or --tolerances")]:
            self.assert_refused(["sweep", "--twin", *words], cause)
        self.assertIn("no tolerances", self.run_program(
            "sweep", "--twin", "--puzzle=2x2x2", "--tolerances=50", status=2).stderr)

    def test_a_sweep_of_tolerances_gives_the_rig_its_own_back(self):
        self.rig.write_text((ROOT / "rigs/sprint.ini").read_text()
                            + "width = 160\nheight = 120\n[attempt]\nthink_ms = 0\n")
        client = self.start_small_service()

        def moving_ms(**params):
            client.send("attempt", now=True, scramble=SCRAMBLE, **params)
            record = client.until(event="result")["result"]
            client.reply("attempt")
            return record["ms"]["move"]
        own = moving_ms()
        (point,) = client.call("sweep", tolerances="0", count=1)["result"]["points"]
        self.assertEqual((point["name"], point["solved"]), ("sprint, 100% speed, 0% tolerance", 1))
        self.assertGreater(moving_ms(tolerance=0), 1.2 * own)
        self.assertLess(moving_ms(), 1.2 * own)

    def test_an_excluded_attempt_is_in_no_figure_until_it_is_restored(self):
        client = self.start_small_service()
        client.send("attempt", count=5)
        events = [client.until(event="series") for _ in range(6)]
        client.reply("attempt")
        self.assertEqual([each["done"] for each in events], list(range(6)))
        before = self.answer("history")
        self.assertEqual(events[-1]["figures"], before)
        times = [record["ms"]["total"] for record in before["last"]]
        self.assertEqual(["single" in each["figures"]["new_best"] for each in events[2:]],
                         [times[i] < min(times[:i]) for i in range(1, 5)])
        best = f"--id={before['best']['id']}"
        self.assertFalse(self.answer("amend", best, "--exclude")["counts"])
        after = self.answer("history")
        self.assertEqual((after["attempts"], after["not_counted"], after["average_of_5"],
                          after["overall_best"]["ms"]), (4, 1, None, sorted(times)[1]))
        self.answer("amend", best, "--restore")
        self.assertEqual(self.answer("history"), before)
        self.assert_refused(["amend", "--id=6", "--exclude"], "no attempt 6")
        self.assert_refused(["amend", "--id=1"], "--exclude, --restore")

    def test_labels_and_notes_stay_text(self):
        label, note = '=1+1 "é"', "@x'); DROP TABLE attempts; --"
        self.twin("attempt", "--now", "--label", label, f"--note={note}\x1b")
        (row,) = csv.DictReader(io.StringIO(self.run_program("history", "--export=csv").stdout))
        self.assertEqual((row["label"], row["note"]), ("'" + label, "'" + note))
        self.assertEqual(self.answer("history", "--label", label)["attempts"], 1)
        self.answer("amend", "--id=1", "--label=Mar 2027", "--note=True")
        self.assertIn("""'Mar 2027","'True""", self.run_program("history", "--export=csv").stdout)
        self.assert_refused(["amend", "--id=1", "--label", "é" * 61], "the limit is 60")


class HonestBests(SmallTwin):
    def test_a_series_goes_on_after_dnfs_and_says_how_many(self):
        self.rig.write_text(rig_text())
        words = ["--twin", "--clock=virtual", "--rig", self.rig, "--flaws=mirror"]
        done = self.run_program("attempt", "--count=2", *words, status=1)
        self.assertIn("2 of the 2 attempts were DNFs", done.stderr)
        *records, sweep = self.answers("sweep", "--speeds=50,100", "--count=3", "--max-dnfs=1",
                                       *words, status=1)
        self.assertEqual((len(records), sweep["points"][0]["failure_rate"]["value"]), (1, 1))

    def test_a_cube_one_jog_from_solved_is_no_best_and_a_given_scramble_is_recorded(self):
        self.start_small_service()
        self.run_program("jog", "--moves=R")
        near = self.answer("attempt", "--now")
        self.assertEqual((near["solved"], near["unscrambled"]), (True, "it was 1 move from solved"))
        self.assert_refused(["amend", "--id=1", "--restore"], "not fully scrambled")
        self.assertEqual(self.answer("scramble", "--apply", "--scramble", SCRAMBLE)["scramble"],
                         SCRAMBLE)
        for words in ([], ["--apply", "--scramble", SCRAMBLE.replace("'", "’")]):
            record = self.answer("attempt", "--now", *words)
            self.assertEqual((record["scramble"], record["confirmed"], record["counts"]),
                             (SCRAMBLE, True, True))
        self.run_program("jog", "--moves=R U")
        self.assertEqual(self.answer("attempt", "--now", "--apply", "--scramble",
                                     SCRAMBLE)["unscrambled"], "it did not match its scramble")
        summary = self.answer("history")
        self.assertEqual((summary["attempts"], summary["not_counted"]), (2, 2))
        self.assertGreater(summary["best"]["ms"], near["ms"]["total"])
        self.assert_refused(["scramble", "--apply", "--scramble=(R U)126"], "up to 250")

    def test_a_scramble_of_the_robots_own_that_went_wrong_is_no_best(self):
        self.start_service("--clock=virtual", "--puzzle=3x3x3")
        words = ("attempt", "--now", "--self-scramble", "--seed=1")
        drawn = self.answer(*words)
        # The same scramble now leaves the cube near to solved, as one in which the arms slip can.
        self.run_program("jog", "--moves", f"R U F ({drawn['scramble']})'")
        self.assertEqual((drawn["counts"], self.answer(*words).get("unscrambled")),
                         (True, "it was solved in only 3 moves"))

    def test_a_cube_that_a_stop_left_is_no_best(self):
        for method, option, fields in [("scramble", "apply", {"event": "scramble"}),
                                       ("attempt", "now", {"event": "step", "step": "move"})]:
            client = self.start_small_service("real")
            client.send(method, scramble=SCRAMBLE, speed=1, **{option: True})
            solution = client.until(**fields).get("solution")
            client.send("stop")
            self.assertIn("error", client.reply(method))
            self.end_service(self.service, self.log)
            # A later stop would have left this cube. A new twin makes it, on the virtual clock.
            made = SCRAMBLE.split() + solution.split()[:2] if solution else SCRAMBLE.split()[:8]
            self.start_small_service()
            self.run_program("jog", "--moves", " ".join(made))
            self.assertIn("unfinished", self.answer("attempt", "--now")["unscrambled"])
            self.end_service(self.service, self.log)

    def test_an_attempt_that_never_started_is_no_dnf_even_if_the_service_is_killed(self):
        for attempts, params, event in [(0, {}, "prompt"), (1, {"now": True, "speed": 1}, "step")]:
            client = self.start_small_service("real")
            client.send("attempt", **params)
            client.until(event=event)
            self.service.kill()
            self.service.wait()
            summary = self.answer("history")
            self.assertEqual((summary["attempts"], len(summary["last"])), (attempts, attempts))

    def test_a_loop_waits_for_each_start_and_finishes_when_asked(self):
        client = self.start_small_service()
        self.assertFalse(self.answer("finish")["finishing"])
        client.send("attempt", loop=True, wait=True)
        self.assertIsNone(client.until(event="series")["count"])
        for is_last in (False, True):
            client.until(event="prompt", prompt="start")
            self.assertTrue(not is_last or self.answer("finish")["finishing"])
            self.answer("start")
        self.assertNotIn("error", client.reply("attempt"))
        self.assertEqual((self.answer("history")["solved"], self.at_rest()["state"]), (2, "ready"))


class Samples(SmallTwin):
    def sample(self, name):
        lines = (SAMPLES / f"{name}.jsonl").read_text().splitlines()
        return shutil.copy(SAMPLES / f"{name}.db", self.state / "history.db"), [
            json.loads(line) for line in lines]

    def test_the_migration_finds_set_ups_and_cubes_that_were_not_scrambled(self):
        path, released = self.sample("history-v2-mixed")
        read = self.answers("history", "--export=json")
        self.assertEqual(path.read_bytes(), (SAMPLES / "history-v2-mixed.db").read_bytes())
        for old, new in zip(released, read, strict=True):
            self.assertEqual({**new, **old}, new)
        self.assertEqual([(each["setup"], each.get("unscrambled")) for each in read], [
            (1, None), (2, None), (1, "it was 1 move from solved"), (3, None),
            (1, "an unfinished solve or scramble left it"), (1, None)])
        self.answer("amend", "--id=1", "--restore")
        with closing(sqlite3.connect(path)) as database:
            self.assertEqual(database.execute("PRAGMA user_version").fetchone(), (3,))
        self.assertEqual(self.answers("history", "--export=json"), read)

    def test_version_3_files_open_whole_and_their_set_ups_go_on(self):
        _, stored = self.sample("history-v3")
        for old, new in zip(stored, self.answers("history", "--export=json"), strict=True):
            self.assertEqual({**new, **old}, new)
        self.rig.write_text(stored[0]["configuration"])
        (record,) = self.twin("attempt", "--now", "--threads=1", "--label", stored[0]["label"])
        self.assertEqual(record["setup"], stored[0]["setup"])
