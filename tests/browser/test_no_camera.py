"""Tests of the console with a robot that has no fixed camera."""
from browser import BrowserTest
from test_scan import SCRAMBLED, picture_of
from test_unconfirmed import BY_HAND, without_camera


class NoCamera(BrowserTest):
    def test_a_cube_is_typed_photographed_or_shown_by_hand(self):
        text = without_camera("direct") + BY_HAND + "[attempt]\nthink_ms = 0\n"
        self.rig = self.file(text.encode(), "rig.ini")
        self.open_console("--clock=virtual", "--seed=1")
        self.click("#given summary")
        self.choose("#given-form", "a scramble")
        self.type("#given-text", "R U")
        self.click("#attempt")
        self.wait_for("#scan-note", "face U on top")
        self.look_at("no-camera")
        self.click("#prompt button", "Start")
        self.wait_for("#outcome", "Unconfirmed · 2 moves")
        self.assertEqual(self.find("#given-text").get_attribute("value"), "")

        folder = self.folder()
        for index, face in enumerate("URFDLB"):
            (folder / f"{face}.png").write_bytes(picture_of(SCRAMBLED[9 * index:9 * index + 9]))
        self.find("#given-photos-U input").send_keys("\n".join(map(str, folder.iterdir())))
        self.until(lambda: self.find("#given-text").get_attribute("value") == SCRAMBLED)

        self.click("#given summary")
        self.click("#attempt")
        self.click("#prompt button", "Open the arms")
        for face in range(1, 7):
            self.wait_for("#prompt", f"Face {face} of 6")
            self.click("#prompt button", "Done")
        self.wait_for("#scan-note", "the top face that you showed")
        self.click("#prompt button", "Close the arms")
        self.click("#prompt button", "Start")
        self.wait_for("#outcome", "Unconfirmed")
        self.go_to("history")
        self.wait_for("#detail-title", "Attempt 2")
        self.wait_for("#detail-title", "simulated-unconfirmed")
        self.wait_for("#frames", "No camera saw this attempt")
