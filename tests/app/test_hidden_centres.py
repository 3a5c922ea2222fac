"""Tests of a calibrated robot whose cameras cannot see a 3x3x3's centres: what it says of the way
up, and that its evidence has all that the scan used."""
import ctypes
import json

from program import ROOT
from service import ServiceTest

RIG = ((ROOT / "rigs/direct.ini").read_text().replace("480", "160").replace("360", "120")
       + "[attempt]\nthink_ms = 0\nrecoveries = 0\n")
SCRAMBLE = "R U F' D2 L B"


def hide_centres(view):
    """Makes the view one that was learnt behind hubs."""
    kept = [not name.endswith("5") for name in view["patches"]] + [True]
    view["patches"] = {name: patch for name, patch in view["patches"].items() if name[1] != "5"}
    view["examples"] = [" ".join(word for word, is_kept in zip(example.split(), kept) if is_kept)
                        for example in view["examples"]]


def in_other_light(example):
    """The example with its red, green and blue passed round."""
    *readings, centres = example.split()
    return " ".join([word[0] + word[3:] + word[1:3] for word in readings] + [centres])


def checksum(examples):
    text = json.dumps(examples, separators=(",", ":")).encode()
    digest = ctypes.CDLL("libxxhash.so.0").XXH32(text, ctypes.c_size_t(len(text)), 0)
    return f"{digest & 0xffffffff:08x}"


class HiddenCentres(ServiceTest):
    # The camera step runs once, and every test starts from its file.
    name = text = None

    def setUp(self):
        super().setUp()
        self.rig.write_text(RIG)
        if not self.name:
            self.start_service("--clock=virtual")
            path = self.state / self.answer("calibrate", "camera", "--unattended")["saved"]
            HiddenCentres.name, HiddenCentres.text = path.name, path.read_text()
            self.end_service(self.service, self.log)
        self.saved = json.loads(self.text)
        self.views = {name: camera["view"] for name, camera in self.saved["cameras"].items()}
        for view in self.views.values():
            hide_centres(view)
        self.solves = self.state / f"{self.name}.solves"

    def start(self):
        (self.state / self.name).write_text(json.dumps(self.saved))
        self.start_service("--clock=virtual")

    def evidence_of_attempt(self):
        (record,) = self.answers("attempt", "--now")
        folder = self.folder() / "evidence"
        self.answer("history", "--id", str(record["id"]), "--evidence", folder)
        return record, folder

    def edit(self, folder, change):
        record = json.loads((folder / "attempt.json").read_text())
        change(record)
        (folder / "attempt.json").write_text(json.dumps(record))

    def test_a_solve_says_what_it_assumed_and_so_do_the_history_and_replay(self):
        self.start()
        done = self.run_program("run", "--json", f"--scramble={SCRAMBLE}")
        self.assertIn("taken to be the same way up", done.stderr)
        record, folder = self.evidence_of_attempt()
        replayed = self.answer("replay", folder)
        self.assertTrue(replayed["verified"])
        for result in json.loads(done.stdout), record, replayed:
            self.assertEqual((result["confirmed"], result["rests_on_upright"]), (False, True))
        self.assertIn("centres are hidden", self.run_program("scan", folder).stderr)
        for camera in json.loads(self.solves.read_text())["cameras"].values():
            self.assertEqual([example[-6:] for example in camera["examples"]], ["------"] * 2)
        self.edit(folder, lambda each: each.update(confirmed=True, rests_on_upright=False))
        self.assertIn("does not show the centres",
                      self.run_program("replay", folder, status=1).stderr)

    def test_evidence_is_read_in_a_light_that_only_solves_have_taught(self):
        solves = {"version": 1, "cameras": {}}
        for name, view in self.views.items():
            today = view["examples"]
            view["examples"] = [in_other_light(example) for example in today[:4]]
            solves["cameras"][name] = {"taught": checksum(view["examples"]), "examples": today,
                                       "landmarks": view["landmarks"]}
        self.solves.write_text(json.dumps(solves))
        self.start()
        record, folder = self.evidence_of_attempt()
        written = json.loads((folder / "attempt.json").read_text())
        self.assertEqual((written["evidence_version"], written["solves"]), (2, solves))
        self.assertTrue(self.answer("replay", folder)["verified"])
        self.assertEqual(self.answer("scan", folder)["state"], record["state"])
        self.run_program("run", f"--scramble={SCRAMBLE}")
        self.answer("scan", self.state / "last-twin-run")

        self.edit(folder, lambda each: each["solves"]["cameras"][name].update(examples=["?"]))
        self.assert_refused(("replay", folder), f"its solves: {name}: example 1 is damaged")
        self.edit(folder, lambda each: each.pop("solves"))
        self.run_program("replay", folder, status=1)
        self.run_program("scan", folder, status=1)
