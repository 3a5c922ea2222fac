"""Tests of the console's History screen: its figures, one attempt's panel, and set-ups."""
from browser import PHONE, BrowserTest

HOSTILE = '<img src=x onerror="alert(1)"> & \'é\''


def seconds(ms):
    return f"{ms // 10 / 100:.2f}"


class HistoryScreen(BrowserTest):
    def open_history(self, **options):
        self.open_console("--clock=virtual", "--puzzle=2x2x2", screen="history", **options)

    def attempts(self, count, *words):
        return self.answers("attempt", f"--count={count}", "--seed=1", *words)

    def show(self, number):
        self.click(f"[aria-label='Show attempt {number}']")
        self.wait_for("#detail-title", f"Attempt {number} · ")

    def download(self, button, name):
        path = self.downloads / name
        path.unlink(missing_ok=True)
        self.click(button)
        self.until(lambda: path.exists() and path.stat().st_size
                   and not list(self.downloads.glob("*.crdownload")))
        return path

    def test_times_and_an_attempt_with_its_replay_and_its_evidence(self):
        self.rig.write_text(self.rig.read_text().replace("160", "640").replace("120", "480"))
        self.open_history()
        self.wait_for("#times-chart", "No attempt")
        record = self.attempts(1)[0]
        self.wait_for("#detail-title", "Attempt 1 · ")
        self.assertEqual(self.find("#detail-scramble").text, record["scramble"])
        self.assertEqual(self.find("#detail-solution").text, record["solution"])
        self.assertEqual([each.text for each in self.all("#detail-splits dd")],
                         [f"{record['ms'][split] / 1000:.3f}"
                          for split in ("scan", "think", "move", "total")])
        self.assertEqual(len(self.all("#timeline rect")),
                         sum(2 + len(group["actions"]) for group in record["groups"]))
        evidence = self.folder()
        self.run_program("history", "--id=1", "--evidence", evidence)
        frames = len(list(evidence.glob("frame-*.jpg")))
        self.assertGreaterEqual(frames, 6)
        self.until(lambda: len(self.all("#frames img")) == frames)
        start = self.picture_of("#replay-view")
        self.click("#replay")
        self.until(lambda: float(self.find("#replay-shown").text) > 1)
        self.assertNotEqual(self.picture_of("#replay-view"), start)
        self.click("#verify")
        self.wait_for("#checks", "✓ Confirmation")
        archive = self.download("#download-evidence", "fourfold-attempt-1.zip")
        self.assertGreater(archive.stat().st_size, 450000, "it must come in several pages")
        self.assertTrue(self.answer("replay", archive)["verified"])

    def test_selectors_choose_the_figures_and_the_exports_also_after_a_reload(self):
        self.open_history()
        self.attempts(13)
        self.attempts(4, "--speed=20", "--label", HOSTILE)
        self.wait_for("#figures", "4/4")
        self.wait_for("#setups", HOSTILE)
        self.wait_for("#comparison", "Set-up 2 is slower.")
        self.wait_for("#comparison", "This could be chance.")
        self.choose("#history-setup", "1: quad, 100% speed")
        self.wait_for("#figures", "13/13")
        self.reload()
        summary = self.answer("history", "--setup=1")
        for ms in (summary["best"]["ms"], summary["average_of_12"]["current"]):
            self.wait_for("#figures", seconds(ms))
        self.assertEqual(len(self.all("#times-chart circle")), 13)
        self.assertEqual([path.get_attribute("d").count(",")
                          for path in self.all("#times-chart path")], [9, 2])
        self.wait_for("#shares", f"sliding {seconds(summary['mean_ms']['sliding'])} s")
        self.wait_for("#frames img")
        self.look_at("history")
        for kind, name in (("csv", "fourfold-attempts.csv"), ("json", "fourfold-attempts.jsonl")):
            self.assertEqual(self.download(f"#export-{kind}", name).read_bytes().decode(),
                             self.run_program("history", "--setup=1", "--export", kind).stdout)
        self.choose("#kind", "real")
        self.wait_for("#times-chart", "No attempt")
        for rows in (0, 17):
            exported = self.download("#export-csv", "fourfold-attempts.csv").read_text()
            self.assertEqual(len(exported.splitlines()), 1 + rows)
            self.click("#export-whole")

        self.choose("#kind", "simulated")
        self.wait_for("#figures", "4/4")
        self.resize(PHONE)
        self.choose("#history-setup", "1: quad, 100% speed")
        self.show(12)
        self.assertTrue(self.is_in_sight(self.find("#detail-title")))
        self.assertTrue(self.is_in_sight(self.find("#detail-solution")))
        self.click("#back-to-list")
        self.assertTrue(self.is_in_sight(self.find("[aria-label='Show attempt 12']")))
        self.reload()
        self.wait_for("#detail-title", "Attempt 12 · ")
        self.until(lambda: self.is_in_sight(self.find("#detail-title")))

    def test_no_late_answer_shows_under_another_attempt(self):
        self.open_history(linked=True)
        records = self.attempts(2)
        self.show(2)
        with self.link.slow('"verify"') as was_asked:
            self.click("#verify")
            self.until(was_asked)
            self.show(1)
        with self.link.slow('"params":{"id":2') as was_asked:
            self.click("[aria-label='Show attempt 2']")
            self.until(was_asked)
            for selector in ("#detail-solution", "#frames", "#verify"):
                self.assertFalse(self.find(selector).is_displayed())
            self.show(1)
        frames = len(self.client().call("frames", id=1)["result"]["frames"])
        self.until(lambda: len(self.all("#frames img")) == frames)
        self.assertEqual(self.all("#checks li"), [])
        self.assertEqual(self.find("#detail-solution").text, records[0]["solution"])

    def test_an_amendment_shows_in_every_tab_and_after_a_cut(self):
        self.open_history(linked=True)
        first, second = sorted(self.attempts(2), key=lambda record: record["ms"]["total"])
        self.answers("attempt", "--now", "--scramble=R", "--apply")
        self.wait_for("#detail-note", "not fully scrambled: it was 1 move from solved")
        self.assertFalse(self.find("#exclude").is_displayed())
        self.show(first["id"])
        with self.second_tab("history"):
            self.show(first["id"])
            self.type("#attempt-note", HOSTILE)
            self.click("#attempt-texts button")
            self.wait_for("#attempts", HOSTILE[:8])
            self.click("#exclude", "Exclude")
            self.wait_for("#exclude", "Restore")
        self.wait_for("#detail-note", "excluded")
        self.wait_for("#uncounted", "2 more attempts do not count")
        self.assertEqual(self.all("#figures dd")[1].text, seconds(second["ms"]["total"]))
        self.assertEqual(self.find("#attempt-note").get_property("value"), HOSTILE)
        self.look_at("history-amended")
        with self.link_cut():
            self.answer("amend", f"--id={first['id']}", "--restore")
        self.wait_for("#exclude", "Exclude")
        self.wait_for("#figures", "2/2")

    def test_a_sweep_is_started_on_the_page_and_plotted(self):
        self.open_history()
        self.type("#sweep-values", "100, fast")
        self.click("#sweep")
        self.wait_for("#banners", "whole numbers from 1 to 100")
        self.type("#sweep-values", "100% 10% 30%")
        self.type("#sweep-count", "2")
        self.click("#sweep")
        self.until(lambda: [row.text.count("2/2") for row in self.all("#setups tr")] == [1] * 3)
        self.reload()
        self.until(lambda: len(self.all("#setups-chart circle")) == 3)
        heights = [float(dot.get_attribute("cy")) for dot in self.all("#setups-chart circle")]
        self.assertEqual(heights, sorted(heights))
        self.assertEqual([each.text for each in self.all("#setups-chart .name")],
                         ["1: 10% speed", "2: 30% speed", "3: 100% speed"])
        self.assertEqual(len(self.all("#setups-chart .sweep")), 1)
        self.choose("#compare-first", "1: quad, 10% speed")
        saved = self.answer("history", "--compare=1,3")["difference"]["time_ms"]["value"]
        self.wait_for("#comparison", f"the first: −{seconds(-saved)} s")
        self.look_at("history-sweep")
