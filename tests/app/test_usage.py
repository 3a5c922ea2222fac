"""Tests of the help, the options and the exit statuses."""
import re
import subprocess

from program import ONE_MOVE, PROGRAM, ROOT, ProgramTest


class Usage(ProgramTest):
    def test_every_command_has_help_with_examples_and_a_page_with_its_options(self):
        overview = self.run_program("--help").stdout
        listed = overview.split("Commands:\n")[1].split("\n\n")[0]
        commands = re.findall(r"^  (\w+(?: \w+)?)  ", listed, re.M)
        self.assertLessEqual({"run", "solve", "explain", "plan", "scan", "tables build"},
                             set(commands))
        manual = (ROOT / "docs/reference/commands.md").read_text()
        for command in commands:
            text = self.run_program(*command.split(), "--help").stdout
            self.assertIn(f"fourfold {command}", text.split("Examples:")[1])
            self.assertEqual(text, self.run_program("help", *command.split()).stdout)
            self.assertIn(f"## {command}\n", manual)
            for option in re.findall(r"^  (--[\w-]+)", text, re.M):
                self.assertIn(f"`{option}", manual)

    def test_bad_usage_names_the_cause(self):
        for words, cause in [
            ([], "name a command"),
            (["slove"], 'no command "slove"'),
            (["tables"], "tables build"),
            (["solve"], "give a STATE, --scramble or --batch"),
            (["solve", "--scramble", "R", "U"], "in quotes"),
            (["solve", "R U R' U'"], "--scramble"),
            (["solve", "--scramble"], "--scramble needs a value"),
            (["solve", "--tim", "5"], "no option --tim"),
            (["solve", ONE_MOVE, "--time", "fast"], 'from 0 to 3600000, not "fast"'),
            (["solve", ONE_MOVE, "--time", "-1"], "--time"),
            (["solve", ONE_MOVE, "--time", "9" * 30], "--time"),
            (["solve", ONE_MOVE, "--time=1", "--time=2"], "twice"),
            (["solve", ONE_MOVE, "--threads", "0"], "from 1 to 64"),
            (["solve", ONE_MOVE, "--lowercase", "big"], "wide|slice|face"),
            (["solve", ONE_MOVE, "--puzzle", "5x5x5"], "4x4x4"),
            (["solve", ONE_MOVE, "--rig", "none.ini"], "none.ini: No such file"),
            (["solve", ONE_MOVE[1:] + "U"], "impossible cube"),
            (["plan"], "--moves"),
            (["plan", "R"], "unexpected"),
            (["scan"], "folder"),
            (["run"], "--twin"),
            (["run", "--twin=yes"], "takes no value"),
            (["run", "--twin", "--scramble", "R", "--photos", "."], "only one of"),
        ]:
            with self.subTest(words):
                self.assert_refused(words, cause)

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([PROGRAM, "plan", "--moves", "R"], stdout=full,
                                  stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write", done.stderr)
