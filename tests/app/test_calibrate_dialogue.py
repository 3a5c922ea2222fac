"""Tests of the questions of `calibrate motors`: their words, repeating and going back."""
import random
import re

from program import ROOT
from service import ServiceTest
from test_calibrate import rig_text

FLAWED = ["--twin", "--flaws=reversed,home,backlash,play,stops", "--clock=virtual"]


def operators_answer(prompt):
    hint = re.search(r"would say (\S+)\)", prompt["message"])
    return {"yes": True, "no": False}.get(hint[1]) if prompt["prompt"] == "yes_or_no" else int(
        hint[1] if hint else 0)


class Dialogue(ServiceTest):
    def test_the_terminal_names_the_motor_its_progress_and_its_unit(self):
        typed = "\nAgain\ny\n+3 steps\nB\nr\n"
        said = self.run_program("calibrate", "motors", "--twin", "--flaws=home", "--clock=virtual",
                                "--rig", ROOT / "rigs/uno.ini", stdin=typed.encode(),
                                status=1).stderr
        motor = ("[1 of 13] Watch wrist R (the gripper on the right: step D2, direction D5 on "
                 "board uno): ")
        questions = [line.removeprefix(motor)[:8] for line in said.splitlines() if "Watch" in line]
        self.assertEqual(questions, ["did it j"] * 2 + ["nudge it"] * 2 + ["did it j"] * 2)
        self.assertEqual(said.count("Moving wrist R a little"), 4)
        self.assertIn("One degree is about 4.4 steps, and + is clockwise", said)
        self.assertIn("Enter if it is right. r repeats the move. b goes back.", said)

    def converse(self, seed):
        """Answers as the simulated operator would, but often repeats or goes back. Returns each
        prompt with its answer, and what was found."""
        chance, talk, found = random.Random(seed), [], None
        client = self.client()
        client.send("calibrate", step="motors")
        while "event" in (message := client.read()) or message["id"] == "answer":
            found = message["result"]["found"] if message.get("event") == "result" else found
            if message.get("event") != "prompt":
                continue
            is_new = all(message.get("index") != before.get("index") for before, _ in talk)
            answer = operators_answer(message)
            if message["can_go_back"] and (is_new or chance.random() < 0.02):
                answer = "back"
            elif message["can_repeat"] and chance.random() < 0.1:
                answer = "repeat"
            talk.append((message, answer))
            client.send("answer", value=answer)
        self.assertNotIn("error", message)
        return talk, found

    def test_a_twin_is_calibrated_however_often_a_person_goes_back(self):
        for seed, text in enumerate((rig_text("tests/samples/rig-v1-motors.ini"),
                                     (ROOT / "tests/samples/rig-v1-shared-servo.ini").read_text())):
            self.setUp()
            self.rig.write_text(text)
            self.start_service(*FLAWED)
            talk, found = self.converse(seed)
            numbered = [(prompt, answer) for prompt, answer in talk if "index" in prompt]
            moves = {(answer if isinstance(answer, str) else "on", after["index"] - prompt["index"])
                     for (prompt, answer), (after, _) in zip(numbered, numbered[1:])}
            self.assertEqual(moves - {("back", 0)},
                             {("on", 0), ("on", 1), ("repeat", 0), ("back", -1)})
            self.assertEqual(numbered[-1][0]["index"], numbered[-1][0]["count"])
            for prompt, _ in numbered:
                if "motor" in prompt:
                    self.assertEqual(prompt["unit"], found[prompt["motor"]]["unit"])
            self.answer("jog", "--moves", "R U F' D2 L")  # a flaw that is left would jam the cube
