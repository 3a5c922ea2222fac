"""Makes rig files such as builders might write, from a seed. Print one with
python3 tests/app/plausible_rigs.py SEED"""
import random
import sys

RIG_COUNT = 300  # in the property test, from seed 0
AXES = ("RL", "FB", "UD")
# By the face that a camera sees: the arms beside it whose fingers lie in a row.
ROW_ARMS = {"U": "RL", "D": "RL", "F": "RL", "B": "RL", "R": "FB", "L": "FB"}
RANGES = ((0, 90), (-90, 0), (-90, 90), (-90, 90), (0, 180), (-90, 180), (0, 270))


def opposite(arm):
    (axis,) = (axis for axis in AXES if arm in axis)
    return axis.replace(arm, "")


class PlausibleRig:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.sections = {}
        self.mechanism = ("grippers", "claws", "turntable", "grippers", "claws", "direct")[seed % 6]
        self.size = 3 if self.mechanism == "direct" else self.random.choice((2, 3, 3, 4, 4))
        self.wrists = ""
        self.layers = {}  # of each arm that slides
        self.is_limited = False
        self.set("rig", version=1, mechanism=self.mechanism, puzzle="x".join(3 * str(self.size)))
        getattr(self, f"add_{self.mechanism}")()
        self.has_motors = self.chance(0.35)
        self.add_motors() if self.has_motors else self.add_times()
        self.add_habits()
        self.has_tolerances = self.chance(0.5)
        if self.has_tolerances:
            self.add_tolerances()
        self.add_cameras()
        self.add_rarities()

    def text(self):
        return "".join(f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())
                       for name, keys in self.sections.items())

    def set(self, section, **keys):
        self.sections.setdefault(section, {}).update(keys)

    def chance(self, share):
        return self.random.random() < share

    def add_ranges(self, share):
        self.is_limited = self.chance(share)
        if not self.is_limited:
            return
        is_alike = self.chance(0.8)
        span = self.random.choice(RANGES)
        for arm in self.wrists:
            least, most = span if is_alike else self.random.choice(RANGES)
            self.set(f"arm {arm}", least_degrees=least, most_degrees=most)

    def add_grippers(self):
        self.wrists = self.random.choice(("RLFB", "RLFB", "RLFB", "RLUD", "RLFBUD"))
        self.layers = dict.fromkeys(self.wrists, self.size - 1)
        self.set("rig", arms=" ".join(self.wrists))
        if self.wrists == "RLFB" and self.chance(0.3):
            self.layers.update(U=1, D=1)
            self.set("rig", holders="U D")
            self.set("arm U", start_depth=1)
            self.set("arm D", start_depth=1)
            self.set("arm all", start_depth=0, clash=self.random.choice(("never", "always")))
        else:
            self.set("rig", start_depth=self.random.randint(1, 2))
            self.set("arm all", clash=self.random.choice(("never", "never", "sideways")))
        self.add_ranges(0.45)

    def add_claws(self):
        self.wrists = self.random.choice(("RF", "DB", "RLF", "RLD", "RLFB", "RLFB", "RLFBUD"))
        self.layers = dict.fromkeys(self.wrists, self.size // 2)
        is_alone = len(self.wrists) < 4 or self.chance(0.3)
        self.set("rig", arms=" ".join(self.wrists), holds_alone="yes" if is_alone else "no")
        if self.chance(0.2):
            self.set("arm all", clash="never")
        self.add_ranges(0.65)

    def add_turntable(self):
        flipper = self.random.choice("RLFB")
        self.wrists = "D"
        self.layers = {"U": self.size - 1, flipper: 1}
        self.set("rig", flipper=flipper)
        if self.chance(0.3):
            self.set("arm D", layers=self.size // 2)
        self.add_ranges(0.6)

    def add_direct(self):
        self.wrists = "RLFBUD".replace(self.random.choice(("", "", "U", "L")), "")
        self.set("rig", arms=" ".join(self.wrists))

    def add_times(self):
        quarter_ms = self.random.randint(30, 400)
        self.set("turn", quarter_ms=quarter_ms, settle_ms=self.random.choice((0, 5, 20)))
        if self.chance(0.5):
            self.set("turn", half_ms=self.random.randint(quarter_ms * 3 // 2, 2 * quarter_ms))
        if not self.layers:
            return
        self.set("slide", layer_ms=self.random.randint(50, 250),
                 settle_ms=self.random.choice((0, 5, 20)),
                 handover_margin_ms=self.random.choice((0, 0, 10, 30)))
        if self.chance(0.25):
            self.set(f"arm {self.random.choice(list(self.layers))}",
                     layer_ms=self.random.randint(50, 250))

    def add_habits(self):
        if not self.layers:
            return
        if self.chance(0.3):
            self.set("slide", overlap="no")
        if self.mechanism != "turntable" and self.chance(0.2):
            self.set("slide", wiggle_degrees=self.random.randint(2, 6))
            if not self.has_motors:
                self.set("slide", wiggle_ms=self.random.randint(20, 60))
        if self.chance(0.3):
            turns = self.random.choice((1, 1, 2, 3, 5, 10, 20))
            self.set("squaring", every_turns=turns, pause_ms=self.random.choice((0, 20, 50)))
            if turns <= 5:  # so that the twin jams if a squaring is left out
                self.set("twin", slip_degrees=2, jam_degrees=2 * turns - 1)

    def add_tolerances(self):
        if self.chance(0.85):
            self.set("turn", tolerance_degrees=self.random.randint(1, 15))
        if self.layers:
            self.set("slide", tolerance_percent=self.random.randint(1, 20))

    def add_rarities(self):
        if self.mechanism == "direct" and self.has_tolerances and self.chance(0.6):
            self.set("turn", reverse_tolerance_degrees=self.random.randint(0, 10))
        if self.has_motors:
            return
        if self.mechanism == "turntable" and self.chance(0.25):
            self.set("rig", flipper_on_cover="yes")
        if self.has_tolerances and self.chance(0.25):
            self.set("turn", quarter_steps=self.random.choice((50, 200, 400)),
                     acceleration=self.random.randint(30, 300) * 1000)

    def add_motors(self):
        """Steppers go on GPIO or on boards, and servos on a Maestro or on those boards."""
        on_boards = self.chance(0.5) or len(self.wrists) + len(self.layers) > 8
        has_servo_wrists = self.is_limited and self.chance(0.6)
        has_servo_slides = self.chance(0.5)
        self.free_pins = {}
        self.motors_on = {}
        wrist = self.servo_wrist() if has_servo_wrists else self.stepper_wrist()
        for arm in self.wrists:
            self.add_motor(f"wrist {arm}", wrist, has_servo_wrists, on_boards)
        first, pitch = (1000, self.random.randint(200, 350)) if has_servo_slides else (
            0, self.random.randint(60, 400))
        slide = {"speed": self.random.randint(1500, 5000)}
        if not has_servo_slides:
            slide["acceleration"] = self.random.randint(30, 200) * 1000
        for arm, layers in self.layers.items():
            depths = {f"depth_{depth}": first + depth * pitch for depth in range(layers + 1)}
            self.add_motor(f"slide {arm}", {**slide, **depths}, has_servo_slides, on_boards)

    def servo_wrist(self):
        return {"pulse_0": 1500, "pulse_90": 1500 + self.random.choice((-300, 300)),
                "speed": self.random.randint(1000, 4000)}

    def stepper_wrist(self):
        steps = self.random.choice((200, 400, 800, 1600))
        keys = {"steps_per_turn": steps, "speed": steps * self.random.randint(2, 8),
                "acceleration": steps * self.random.randint(50, 250)}
        if self.chance(0.25):
            keys["backlash"] = steps // 100
        if self.chance(0.15):
            keys["overshoot"] = steps // 100
        return keys

    def add_motor(self, section, keys, is_servo, on_boards):
        if on_boards:
            number = self.motors_on.get(is_servo, 0) // 4 + 1
            self.motors_on[is_servo] = self.motors_on.get(is_servo, 0) + 1
            device = f"uno{number}"
            self.set(f"board {device}", port=f"/dev/null/{device}", id=number)
            pins = [f"D{pin}" for pin in range(3, 14)] + [f"A{pin}" for pin in range(6)]
        elif is_servo:
            device = "maestro"
            self.set(device, port="/dev/null/maestro")
            pins = range(12)
        else:
            device = "gpio"
            self.set(device, idle_ms=30000)
            pins = [f"GPIO{pin}" for pin in range(3, 28)]
        free = self.free_pins.setdefault(device, iter(pins))
        names = ("servo_pin",) if is_servo else ("step_pin", "dir_pin")
        self.set(section, on=device, **keys, **{name: next(free) for name in names})
        if not is_servo:
            self.set(section, enable_pin="!D2" if on_boards else "!GPIO2")

    def add_cameras(self):
        lets_go = self.mechanism == "direct" or "holders" in self.sections["rig"]
        if self.chance(0.85 if lets_go else 0.04):
            for name, faces in (("upper", "UFR"), ("lower", "DLB")):
                self.set(f"camera {name}", face=faces, span_percent=48, width=480, height=360)
            return
        free = [face for face in "URFDLB" if face not in self.wrists and face not in self.layers]
        if self.mechanism == "turntable":
            free = ["U"]
        faces = free if free and self.chance(0.95) else list("URFDLB")
        for face in self.random.sample(faces, 2 if len(faces) > 1 and self.chance(0.2) else 1):
            self.add_face_camera(face)

    def add_face_camera(self, face):
        section = f"camera {face}"
        self.set(section, face=face, width=200, height=150, fps=self.random.choice((30, 30, 60)),
                 rotation=self.random.choice((0, 0, 1, 2, 3)))
        for arm in self.wrists:
            if arm not in self.layers or arm in (face, opposite(face)):
                continue
            # Most fingers lie near the middle of the face.
            middle = self.random.choice(((self.size - 1) // 2, self.size // 2))
            line = middle if self.chance(0.85) else self.random.randrange(self.size)
            kind = "row" if arm in ROW_ARMS[face] else "column"
            finger = "none" if self.chance(0.15) else f"{kind} {line}"
            self.set(section, **{f"finger_{arm.lower()}": finger})


if __name__ == "__main__":
    print(PlausibleRig(int(sys.argv[1])).text(), end="")
