"""Tests of the commands that try a robot's wiring, alone and through the service."""
import struct
import zlib

from program import ROOT
from service import ServiceTest

FLAWED_UNO = ["--twin", "--flaws=home", "--clock=virtual", "--rig", ROOT / "rigs/uno.ini"]


def flat_png(level):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I",
                                                                        zlib.crc32(kind + data))
    rows = (b"\0" + bytes([level]) * 3 * 160) * 120
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 160, 120, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


class BringUp(ServiceTest):
    def one_motor(self):
        return (f"[board uno]\nport = {self.state}/none\nstop_pin = A0\nbuzzer_pin = D4\n"
                "[wrist R]\nstep_pin = D2\ndir_pin = D5\nenable_pin = !D8\nhome_pin = !D9\n")

    def test_a_file_with_one_motor_is_listed_and_whole_commands_say_what_it_lacks(self):
        self.rig.write_text(self.one_motor())
        rig = self.answer("devices", "--rig", self.rig)["rig"]
        self.assertEqual([(each["name"], each["place"]) for part in ("motors", "inputs", "outputs")
                          for each in rig[part]],
                         [("wrist R", "step D2, direction D5 on board uno"),
                          ("emergency stop", "A0 on board uno"),
                          ("home sensor of wrist R", "D9 on board uno"),
                          ("buzzer", "D4 on board uno")])
        for words in (["home", "--empty"], ["jog", "--grip"], ["run"], ["run", "--twin"],
                      ["calibrate"], ["plan", "--moves=R"]):
            self.assert_refused([*words, "--rig", self.rig], "it needs [slide R], [wrist L], ")
        for words in (["motor", "wrist", "r", "--empty"], ["motor", "R", "--empty"], ["inputs"],
                      ["output", "Buzzer"]):
            self.assert_refused([*words, "--rig", self.rig], "there is no port", status=1)
        self.assert_refused(["disable"], "there is no port", status=1)
        for words, cause in ((["motor", "wrist L"], 'no motor "wrist L"; it has wrist R'),
                             (["motor", "R", "--steps=26"], "by 1 to 25 steps"),
                             (["servo", "R"], "run fourfold motor wrist R"),
                             (["output", "lamp"], "it has buzzer")):
            self.assert_refused([*words, "--rig", self.rig], cause)
        self.rig.write_text(self.one_motor().replace("D5", "D2"))
        self.assert_refused(["devices", "--rig", self.rig], "used twice")

    def test_the_computer_is_listed_without_a_rig(self):
        answer = self.answer("devices")
        self.assertEqual({each["kind"] for each in answer["found"]},
                         {"port", "gpio", "pwm", "camera", "screen"})
        self.assertNotIn("rig", answer)

    def test_a_motor_and_a_servo_move_on_a_twin_that_was_never_homed(self):
        self.assertIn("turned 22.5 degrees anticlockwise",
                      self.run_program("motor", "wrist", "F", "--steps=-100", "--empty",
                                       *FLAWED_UNO).stdout)
        self.assert_refused(["servo", "slide-R", *FLAWED_UNO],
                            "take any cube out and give --empty", status=1)
        self.assertEqual(self.answer("servo", "r slide", "--pulse=1200", "--empty",
                                     *FLAWED_UNO)["pulse"], 1200)

    def test_jog_before_homing_points_to_the_test_of_one_motor(self):
        self.rig.write_text((ROOT / "rigs/uno.ini").read_text().replace("/dev/serial",
                                                                        str(self.state)))
        self.assert_refused(["jog", "--arm=R", "--steps=5", "--rig", self.rig],
                            "fourfold motor wrist R", status=1)

    def test_the_service_takes_an_unfinished_rig_and_the_finished_one_later(self):
        finished = self.rig.read_text()
        self.rig.write_text(self.one_motor())
        self.start_service()
        client = self.client()
        self.assertIn("[slide R]", client.call("status")["result"]["unfinished"])
        self.assertEqual(len(client.call("devices")["result"]["rig"]["motors"]), 1)
        self.assertIn("there is no port",
                      client.call("motor", name="wrist R", empty=True)["error"]["message"])
        self.assertIn("not finished", client.call("attempt", now=True)["error"]["message"])
        self.assertIn("not for the service",
                      client.call("picture", file="a.jpg")["error"]["message"])
        checks = {each["check"]: each for each in self.answer("doctor", status=1)["checks"]}
        self.assertEqual([checks[name]["verdict"] for name in ("rig file", "port", "robot")],
                         ["warning", "fault", "skipped"])
        self.rig.write_text(finished)
        self.assertTrue(self.answer("reload")["changed"])
        self.assertNotIn("unfinished", self.answer("status"))

        for name, start in (("seen.JPG", b"\xff\xd8"), ("seen.png", b"\x89PNG")):
            answer = self.answer("picture", self.state / name)
            self.assertEqual((answer["width"], answer["simulated"], answer.get("advice")),
                             (160, True, None))
            self.assertTrue((self.state / name).read_bytes().startswith(start))
        self.assert_refused(["picture", self.rig], "must end in .jpg or .png")
        self.assertEqual(self.rig.read_text(), finished)

    def test_a_stop_ends_a_test_on_the_service(self):
        self.rig.write_text((ROOT / "rigs/uno.ini").read_text().replace("speed = 3300",
                                                                        "speed = 100"))
        self.start_service("--twin", "--flaws=home")
        client = self.client()
        client.send("servo", name="slide R", pulse=2000, empty=True)  # it would take 75 s
        client.until(event="status")
        self.assertEqual(self.answer("stop")["stopped"], "servo")
        self.assertIn("stopped: a client", client.reply("servo")["error"]["message"])
        self.assertEqual(self.at_rest()["reason"], "a motor has been tested")

    def test_photos_that_show_nothing_are_refused_for_their_own_fault(self):
        for level, words in ((8, "nearly black"), (250, "nearly white"), (120, "is blank")):
            photos = self.folder()
            for face in "URFDLB":
                (photos / f"{face}.png").write_bytes(flat_png(level))
            message = self.run_program("scan", photos, status=1).stderr
            self.assertIn(words, message)
            self.assertNotIn("squarely", message)
