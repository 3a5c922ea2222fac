"""Tests of robots that keep their own sketch, on a Unix socket and on the twin."""
import json
import os
import signal
import socket
import subprocess
import sys
import threading

from program import PROGRAM, ROOT, needs_shared, shared_models
from service import PATIENCE_S, ServiceTest

FIVE = (ROOT / "rigs/five-motor-sketch.ini").read_text()
MOVES = FIVE[FIVE.index("[move_ms]"):]
HEAD = "[rig]\npuzzle = 3x3x3\nmechanism = sketch\n"
CAMERA = "[camera]\nface = U\nwidth = 160\nheight = 120\n"
SCRAMBLE = "U R2 F' U2 L D' B U'"
QUICK = ("--twin", "--clock=virtual", "--time=0", "--seed=1")


class Sketch:
    """A program that listens on a socket, and answers each line as `answer` says."""

    def __init__(self, path, answer):
        self.lines, self.connections, self.answer = [], 0, answer
        self.idle = threading.Event()
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(path))
        self.listener.listen()
        self.thread = threading.Thread(target=self.serve)
        self.thread.start()

    def serve(self):
        while True:
            try:
                connection = self.listener.accept()[0]
            except OSError:
                return
            self.idle.clear()
            self.connections += 1
            with connection, connection.makefile("rb") as lines:
                try:
                    for line in lines:
                        self.lines.append(line.decode().strip())
                        connection.sendall(self.answer(self.lines))
                except ConnectionError:
                    pass
            self.idle.set()

    def heard(self):
        """Returns the lines since the last call, once fourfold has hung up."""
        assert self.idle.wait(PATIENCE_S)
        self.idle.clear()
        lines, self.lines = self.lines, []
        return lines

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.thread.join()
        self.listener.close()


def say_ok(lines):
    return b"" if lines[-1] == "STOP" else b"ok\n"


class Sketches(ServiceTest):
    def connect(self, keys="", answer=say_ok, moves=MOVES):
        path = self.folder() / "robot"
        self.sketch = Sketch(path, answer)
        self.addCleanup(self.sketch.close)
        self.rig = self.file(f"{HEAD}{moves}[sketch]\nport = unix:{path}\n{keys}".encode(), "r.ini")

    def robot(self, *words, **options):
        return self.answer(*words, "--rig", self.rig, **options)

    def state_after(self, moves, state=None):
        return self.answer("show", "--puzzle=3x3x3", "--moves", moves, *([state] if state else []))

    def assert_solves(self, moves, state):
        self.assertTrue(self.state_after(moves, state)["solved"])

    def test_a_typed_state_is_solved_with_no_homing_and_the_solution_is_what_is_sent(self):
        self.connect("stop = STOP\n")
        state = self.state_after(SCRAMBLE)["state"]
        answer = self.robot("run", state, "--time=0")
        self.assertEqual((answer["solved"], answer["confirmed"]), (True, False))
        self.assertEqual(self.sketch.heard(), answer["solution"].split())
        self.assertNotIn("U", answer["solution"])
        self.assert_solves(answer["solution"], state)

    def test_the_whole_solution_goes_in_one_line_and_its_evidence_replays(self):
        self.connect("send = all\nseparator = ,\n")
        record = self.robot("attempt", "--scramble", SCRAMBLE, "--now", "--time=0")
        self.assertEqual(self.sketch.heard(), [record["solution"].replace(" ", ",")])
        self.assert_replays(record)

    def assert_replays(self, record):
        folder = self.folder() / "evidence"
        self.run_program("history", "--id", str(record["id"]), "--evidence", folder)
        self.assertTrue(self.answer("replay", folder)["verified"])
        saved = json.loads((folder / "attempt.json").read_text())
        action = saved["groups"][-1]["actions"][0]
        action["command"] = "R" if action["command"] != "R" else "L"
        (folder / "attempt.json").write_text(json.dumps(saved))
        self.assertIn('"actions"', self.run_program("replay", folder, status=1).stderr)

    def test_the_example_program_turns_what_the_solution_says(self):
        path = self.folder() / "robot"
        rig = self.file(FIVE.replace("/dev/serial/by-id/YOUR_BOARD", f"unix:{path}").encode(),
                        "five.ini")
        with subprocess.Popen([sys.executable, "-B", ROOT / "examples/robot.py", path],
                              stdout=subprocess.PIPE, text=True) as example:
            try:
                example.stdout.readline()
                answer = self.answer("run", "--rig", rig, "--scramble", SCRAMBLE, "--time=0")
            finally:
                example.terminate()
            turns = [line.split() for line in example.stdout]
        endings = {"1": "", "2": "2", "-1": "'"}
        made = " ".join(face + endings[quarters] for _, face, quarters in turns)
        self.assertEqual(made, answer["solution"])
        self.assert_solves(made, answer["state"])

    def test_a_silent_or_garbled_sketch_ends_the_attempt_and_the_next_may_begin(self):
        replies = [b"ok\n", b"\xfe\xfd\n", b"", b"", b"", b"ok\n"]
        self.connect("stop = STOP\ntimeout_ms = 1000\n", lambda _: replies.pop(0))
        record = self.robot("attempt", "--scramble", SCRAMBLE, "--now", "--time=0", status=1)
        self.assertRegex(record["reason"], r'sketch: it printed "\\xfe\\xfd" instead of "ok"')
        first, _, stop = self.sketch.heard()
        self.assertEqual((record["solution"], stop), (first, "STOP"))
        self.assert_refused(["jog", "--rig", self.rig, "--moves=R L", "--speed=100"],
                            'it did not answer "R" within 1.2 s', status=1)
        self.assertEqual(self.sketch.heard(), ["R", "STOP"])
        self.assertEqual(self.robot("jog", "--arm=D", "--quarters=-1", "--speed=100")["state"],
                         "ready")
        self.assertEqual(self.sketch.heard(), ["D'"])

    def test_an_interrupt_sends_the_stop_and_nothing_further(self):
        self.connect("stop = STOP\ntimeout_ms = 100000\n", lambda lines: b"")
        words = [PROGRAM, "run", "--rig", self.rig, "--scramble", SCRAMBLE, "--time=0"]
        with subprocess.Popen(words, env={**os.environ, **self.environment},
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            self.wait_until(lambda: self.sketch.lines)
            run.send_signal(signal.SIGINT)
        self.assertNotEqual(run.returncode, 0)
        self.assertEqual(self.sketch.heard()[1:], ["STOP"])

    def test_homing_gripping_and_letting_go_send_the_named_commands(self):
        self.connect("setup = S\nhome = H1 | H2\nhome_empty = E\ngrip = G\nrelease = O\n")
        jog = ("jog", "--moves=R", "--speed=100")
        self.assert_refused([*jog, "--rig", self.rig], "needs homing", status=1)
        for words, state, lines in [(["home"], "ready", "S H1 H2 G"), (jog, "ready", "S R"),
                                    (["jog", "--release"], "open", "S O"),
                                    (["jog", "--grip"], "ready", "S G"),
                                    (["home", "--empty"], "open", "S E")]:
            self.assertEqual(self.robot(*words)["state"], state)
            self.assertEqual(self.sketch.heard(), lines.split())
        self.assert_refused([*jog, "--rig", self.rig], "the arms are open", status=1)

    def test_a_sketch_that_resets_is_homed_again_whenever_its_port_is_opened(self):
        self.connect("reset = yes\nreset_ms = 0\nhome = H\n")
        self.robot("home")
        self.assertEqual(self.sketch.heard(), ["H"])
        self.robot("jog", "--moves=R", "--speed=100")
        self.assertEqual(self.sketch.heard(), ["H", "R"])
        self.assertEqual(self.answer("disable"), {"disabled": False, "sketch": True})
        self.assertEqual(self.sketch.connections, 2)

    def test_a_sketch_that_resets_is_not_homed_as_empty_while_a_cube_is_held_in_it(self):
        self.connect("reset = yes\nreset_ms = 0\nhome = H\nhome_empty = E\ngrip = G\nrelease = O\n")
        for words in (["home"], ["jog", "--grip"]):
            self.robot("home", "--empty")
            self.assertEqual(self.sketch.heard(), ["E"])
            self.assertEqual(self.robot(*words)["state"], "ready")
            self.assertEqual(self.sketch.heard(), ["H", "G"])

    def test_no_move_follows_a_release_until_the_whole_grip_is_answered(self):
        failing = ["O", "G1", "G2"]
        self.connect("grip = G1 | G2\nrelease = O\n",
                     lambda lines: b"jammed\n" if lines[-1] in failing else b"ok\n")
        jog = ["jog", "--moves=R", "--speed=100", "--rig", self.rig]
        for option in ("--release", "--grip", "--grip"):
            self.assert_refused(["jog", option, "--rig", self.rig], "jammed", status=1)
            self.assertEqual(self.sketch.heard()[-1], failing.pop(0))
            self.assert_refused(jog, "the arms are open", status=1)
        self.robot("home")
        self.assertEqual(self.answer(*jog)["state"], "ready")

    def test_a_crash_after_a_release_leaves_the_arms_open(self):
        self.connect("grip = G\nrelease = O\ntimeout_ms = 100000\n",
                     lambda lines: b"" if lines[-1] == "O" else b"ok\n")
        with subprocess.Popen([PROGRAM, "jog", "--release", "--rig", self.rig],
                              env={**os.environ, **self.environment},
                              stderr=subprocess.DEVNULL) as jog:
            self.wait_until(lambda: self.sketch.lines)
            jog.kill()
        self.assert_refused(["jog", "--moves=R", "--rig", self.rig], "the arms are open", status=1)
        self.assertEqual(self.robot("home")["state"], "ready")

    def test_a_stop_while_a_cube_is_loaded_leaves_the_arms_open(self):
        self.connect("grip = G\nrelease = O\n")
        self.start_service()
        client = self.client()
        client.call("jog", release=True)
        client.send("jog", load=True)
        client.until(event="prompt")
        self.client().call("stop")
        self.assertIn("stopped", client.reply("jog")["error"]["message"])
        self.assertIn("the arms are open", client.call("jog", moves="R")["error"]["message"])
        self.assertEqual(client.call("home")["result"]["state"], "ready")

    def test_messages_claim_no_board_and_no_grip_that_a_sketch_lacks(self):
        self.connect()
        self.assertEqual(self.run_program("home", "--rig", self.rig).stdout,
                         "Ready. The sketch has no home or grip command.\n")
        gone = self.file(f"{HEAD}{MOVES}[sketch]\nport = {self.folder()}/no\n".encode())
        said = self.run_program("jog", "--moves=R", "--rig", gone, status=1).stderr
        self.assertIn("sketch: there is no port", said)
        self.assertNotIn("board sketch", said)

    def test_what_a_sketch_cannot_do_is_refused_with_the_reason(self):
        self.connect()
        for words, cause in [(["jog", "--arm=R", "--degrees=5"], "only whole moves"),
                             (["motor", "wrist R"], "drives its own motors"),
                             (["inputs"], "a sketch's pins are its own"),
                             (["jog", "--grip"], "add grip to [sketch]"),
                             (["jog", "--moves=R", "--puzzle=4x4x4"], "cannot turn a 4x4x4")]:
            self.assert_refused([*words, "--rig", self.rig], cause)
        overlap = self.run_program("calibrate", "overlap", "--turn-ceiling=5",
                                   "--rig=revenger-sketch", status=1)
        self.assertIn("the sketch drives its own motors", overlap.stderr)
        self.assertEqual(self.sketch.connections, 0)
        gone = self.file(f"{HEAD}{MOVES}[sketch]\nport = unix:{self.folder()}/no\n".encode())
        self.assert_refused(["jog", "--moves=R", "--rig", gone], "start the program", status=1)

    def test_the_service_stops_a_sketch_and_opens_it_anew(self):
        self.connect("stop = STOP\ntimeout_ms = 100000\n",
                     lambda lines: b"" if lines[-1] in ("L", "STOP") else b"ok\n")
        self.start_service()
        client = self.client()
        client.send("jog", moves="R L F", speed=100)
        self.wait_until(lambda: self.sketch.lines == ["R", "L"])
        self.client().call("stop")
        self.assertIn("stopped", client.reply("jog")["error"]["message"])
        status = client.call("jog", moves="B", speed=100)["result"]
        self.assertTrue(status["arms"]["B"]["whole_moves"])
        self.assertEqual((self.sketch.lines, self.sketch.connections), (["R", "L", "STOP", "B"], 2))

    def test_the_console_is_shown_the_layers_that_each_move_turns(self):
        self.connect(moves=MOVES + "M = 50\n")
        self.start_service()
        client = self.client()
        client.send("attempt", scramble="R L' F", now=True, time=0)
        record = client.until(event="result")["result"]
        client.reply("attempt")
        self.assertIn("M", record["solution"])
        keyframes = client.call("film", id=record["id"])["result"]["keyframes"][1:]
        state = record["state"]
        for move, keyframe in zip(record["solution"].split(), keyframes, strict=True):
            self.assertEqual(keyframe["state"], state)
            self.assertEqual(bool(keyframe["layers"][1][1]), move[0] == "M")
            state = client.call("show", state=state, moves=move)["result"]["state"]

    def test_the_twin_scans_by_the_listed_poses_and_the_evidence_replays(self):
        poses = "".join(f"[pose {number}]\nsend = P\nsend_ms = 50\n{keys}\n" for number, keys in
                        enumerate(["hides = U1", "rotation = x", "rotation = x", "rotation = x",
                                   "rotation = x z", "rotation = z2", "rotation = z", "picture = no"
                                   "\nrotation = y"], 1))
        self.rig = self.file(f"{HEAD}{MOVES}[sketch]\nbefore_scan = A\nafter_scan = Z\n"
                             f"{CAMERA}{poses}".encode(), "poses.ini")
        record = self.robot("attempt", *QUICK, "--now")
        commands = [group["actions"][0]["command"] for group in record["groups"]]
        self.assertEqual(commands[:3], ["before_scan", "pose 1", "pose 2"])
        self.assertEqual(commands[9:11], ["pose 8", "after_scan"])
        self.assertTrue(record["confirmed"])
        self.assert_solves(record["solution"], record["state"])
        self.assert_replays(record)
        blind = self.file(f"{HEAD}{MOVES}{CAMERA}[pose 1]\nhides = U1 U2\n".encode())
        self.assertIn("only 7 of the 54",
                      self.run_program("run", *QUICK, "--rig", blind, status=2).stderr)

    def test_with_no_poses_the_twin_scans_by_the_listed_rotations(self):
        self.rig = self.file(f"{HEAD}{CAMERA}[move_ms]\nD = 50\ny = 40\nx = 60\nx' = none\n"
                             .encode(), "turntable.ini")
        answer = self.robot("run", *QUICK)
        self.assertTrue(answer["confirmed"])
        commands = [action["command"] for action in answer["actions"]]
        self.assertEqual(commands, answer["solution"].split())
        self.assertLessEqual(set(answer["solution"].split()), {"D", "D'", "y", "y'", "x"})
        self.assert_solves(answer["solution"], answer["state"])

    def test_the_cameras_are_calibrated_with_only_the_moves_that_a_sketch_has(self):
        moves = "".join(f"{move} = 5\n" for move in "R L F B D Rw Fw Dw".split())
        text = (ROOT / "rigs/revenger-sketch.ini").read_text()
        self.rig = self.file(f"[rig]\nmechanism = sketch\n[move_ms]\n{moves}"
                             f"{text[text.index('[camera'):]}".encode())
        step = self.robot("calibrate", "camera", "--unattended", *QUICK[:2], "--seed=1")
        self.assertEqual([len(camera["faces"]) for camera in step["found"].values()], [3, 3])

    @needs_shared
    def test_the_revengers_solutions_and_times_agree_with_an_independent_model(self):
        cube, sketch = shared_models("sketch")
        state = (ROOT.parent / "shared/bench/444.txt").read_text().split()[0]
        answer = self.answer("solve", state, "--rig=revenger-sketch", "--time=0")
        self.assertTrue(cube.is_solved(cube.apply(state, answer["solution"])))
        self.assertEqual(answer["plan"]["ms"], sketch.sequence_ms(answer["solution"]))
        self.assertEqual(answer["length"], cube.length(answer["solution"], 4))
