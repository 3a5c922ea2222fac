"""Tests what fourfold flash does before it uploads. `make test-firmware` tests the upload."""
import os

from program import ROOT, ProgramTest

SOLVOUR = ["--rig", ROOT / "rigs/solvour-boards.ini"]


class Flash(ProgramTest):
    def images(self, content=b"code fourfold id:\x01\x02 more code"):
        return str(self.file(content, "atmega328p.bin").parent)

    def port(self):
        master, slave = os.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, slave)
        return os.ttyname(slave)

    def test_a_request_that_names_no_single_board_is_refused(self):
        for words, cause in [
                ([], "give your rig file with --rig, or the board's port with --port"),
                (["--port=x", "--id=256"], "--id"),
                (["--port=x", "--model=due"], "nano-old"),
                (["--port=x", "first"], "needs --rig"),
                (["--rig=quad"], "has no [board]"),
                ([*SOLVOUR, "--id=3"], "leave --model and --id out"),
                ([*SOLVOUR, "third"], "it has [board first] [board second]"),
                ([*SOLVOUR, "--port=x"], "name the board that is on that port")]:
            with self.subTest(words):
                self.assert_refused(["flash", *words], cause)

    def test_a_list_of_ports_is_never_guessed_from(self):
        folder = self.folder()
        (folder / "tty0").touch()
        rig = self.file(SOLVOUR[1].read_bytes().replace(b"/dev/serial/by-path/YOUR_SECOND_PORT",
                                                        b"%s/tty{0,1}" % bytes(folder)))
        self.assert_refused(["flash", "--rig", rig, "Second"], "add --port")

    def test_a_missing_stale_or_foreign_image_is_refused(self):
        for images, cause in [(str(self.folder()), "run make firmware"),
                              (self.images(b"fourfold id:\x01\x01"), "firmware version 1"),
                              (self.images(b"fourfold id:\x01"), "not fourfold's firmware"),
                              (self.images(b"fourfold id:\x01\x02" + bytes(32256)), "32256")]:
            self.assert_refused(["flash", "--port", self.port()], cause, status=1,
                                FOURFOLD_FIRMWARE=images)

    def test_a_bad_port_or_no_avrdude_names_the_next_step(self):
        images = self.images()
        self.assert_refused(["flash", "--port", self.folder() / "gone"], "check the cable",
                            status=1, FOURFOLD_FIRMWARE=images)
        self.assert_refused(["flash", "--port", self.file(b"notes")], "is not a serial port",
                            FOURFOLD_FIRMWARE=images)
        self.assert_refused(["flash", "--port", self.port()], "sudo apt install avrdude", status=1,
                            FOURFOLD_FIRMWARE=images, PATH=str(self.folder()))
