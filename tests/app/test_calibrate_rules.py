"""Tests that `calibrate` keeps each rig's rules. The twins jam if it does not."""
import re

from program import ROOT, ProgramTest

FLAWS = "reversed,home,backlash,play,stops"
SLIP = "[twin]\nslip_degrees = 6\njam_degrees = 5\n"
SQUARING = "[squaring]\nevery_turns = 1\n" + SLIP
STEPPER_WRISTS = "enable_pin = !A0\nsteps_per_turn = 1600\nspeed = 8000\nacceleration = 400000\n"
SERVO_WRISTS = "pulse_0 = 1400\npulse_90 = 1900\nspeed = 3000\n"


def with_motors(name, wrists, slides, more="", wrist_keys=STEPPER_WRISTS):
    """Returns a shipped rig with its wrists on two boards, servo slides, and small pictures."""
    text = re.sub(r"(?m)^(width|height|wiggle_ms|settle_ms) = .*\n", "",
                  (ROOT / f"rigs/{name}.ini").read_text())
    text = re.sub(r"(?m)^\[camera.*\]\n", r"\g<0>width = 240\nheight = 180\n", text)
    for board in range(4 if len(slides) > 4 else 3):
        text += f"[board b{board}]\nport = /dev/ttyACM{board}\nid = {board + 1}\n"
    text += f"[wrist all]\n{wrist_keys}"
    for index, arm in enumerate(wrists):
        pin = 2 + index // 2 * 3
        text += f"[wrist {arm}]\non = b{index % 2}\n"
        text += (f"servo_pin = D{pin}\n" if wrist_keys == SERVO_WRISTS else
                 f"step_pin = D{pin}\ndir_pin = D{pin + 1}\nhome_pin = !D{pin + 2}\n")
    if slides:
        text += "[slide all]\nspeed = 3300\n"
        text += "".join(f"depth_{depth} = {1000 + 300 * depth}\n" for depth in range(4))
    for index, arm in enumerate(slides):
        text += f"[slide {arm}]\non = b{2 + index // 4}\nservo_pin = D{2 + index}\n"
    return text + more + "[attempt]\nthink_ms = 0\nrecoveries = 0\n"


def wiggling_rig(more="", wrist_keys=STEPPER_WRISTS):
    """Returns a rig whose twin jams after five turns without a wiggle."""
    slip = "[twin]\nslip_degrees = 2\njam_degrees = 9\n"
    text = with_motors("solvour", "RLFB", "RLFB", more + slip, wrist_keys)
    return text.replace("wiggle_degrees = 5", "wiggle_degrees = 10")


class Rules(ProgramTest):
    def calibrates_and_solves(self, text, steps=("motors", "speed"), flaws=FLAWS):
        state = str(self.folder())
        twin = ["--twin", "--clock=virtual", "--rig", self.file(text.encode(), "rig.ini"),
                "--flaws", flaws]
        for step in steps:
            self.run_program("calibrate", step, "--unattended", *twin, FOURFOLD_STATE=state)
        self.run_program("run", *twin, FOURFOLD_STATE=state)

    def test_holders_square_the_cube_and_forks_never_meet(self):
        self.calibrates_and_solves(with_motors("revenger", "RLFB", "RLFBUD"),
                                   ("motors", "speed", "settling"))

    def test_grippers_square_the_cube_without_holders(self):
        self.calibrates_and_solves(with_motors("hex", "RLFBUD", "RLFBUD", SQUARING))

    def test_fingers_wiggle_and_slides_take_turns(self):
        self.calibrates_and_solves(wiggling_rig(), flaws="stops")

    def test_servo_claws_keep_their_range_and_square_between_timed_turns(self):
        self.calibrates_and_solves(
            with_motors("quad-servo", "RLFB", "RLFB", SQUARING, SERVO_WRISTS), flaws="stops")

    def test_fingers_wiggle_between_the_timed_turns_of_a_servo(self):
        more = "[rig]\npuzzle = 3x3x3\n[arm all]\nmost_degrees = 90\n"
        rig = wiggling_rig(more, SERVO_WRISTS).replace("depth_3 = 1900\n", "")
        rig = rig.replace("layers_4_quarter_ms = 120\n", "").replace("row 2", "row 1")
        rig = rig.replace("column 2", "column 1")
        self.calibrates_and_solves(rig, flaws="stops")

    def test_a_turntable_squares_with_its_cover(self):
        self.calibrates_and_solves(
            with_motors("turntable", "D", "UF", SQUARING, SERVO_WRISTS))
