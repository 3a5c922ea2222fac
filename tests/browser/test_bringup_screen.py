"""Tests of the console's Bring-up screen."""
from browser import BrowserTest


class BringUp(BrowserTest):
    def test_one_motor_moves_a_picture_is_saved_and_an_unfinished_rig_is_listed(self):
        self.open_console(screen="bringup")
        self.wait_for("#found", "camera")
        self.click("[data-part=camera] button")
        self.click("#picture a")
        saved = self.downloads / "picture.jpg"
        self.until(lambda: saved.exists() and saved.read_bytes()[:2] == b"\xff\xd8")

        self.click("[data-part='wrist R'] button", "Clockwise")
        self.wait_for("#message", "The arms hold a cube")
        self.answer("jog", "--release")
        self.click("[data-part='wrist R'] button", "Clockwise")
        self.wait_for("#message", "turned 45.0° clockwise")
        self.wait_for("#homing", "a motor has been tested")
        self.click("[data-part='slide F'] button", "In")
        self.click("#message button", "There is no cube")
        self.wait_for("#message", "moved towards the cube")
        self.click("#no-cube")
        self.click("[data-part='slide F'] button", "Out")
        self.wait_for("#message", "moved away from the cube")

        self.rig.write_text(f"[board uno]\nport = {self.state}/none\nstop_pin = A0\n"
                            "buzzer_pin = D4\n[slide R]\nservo_pin = A2\n")
        self.click("#reload")
        self.wait_for("#unfinished", "it needs [wrist R]")
        self.wait_for("[data-part='slide R']", "A2 on board uno")
        self.assertFalse(self.find("#message").is_displayed())
        self.look_at("bringup")
        for control in ("#watch", "[data-part=buzzer] button"):
            self.click(control)
            self.wait_for("#message", "there is no port")
            self.click("#message-close")
        self.click("[data-part='slide R'] button", "Set")
        self.wait_for("#message", "there is no port")
