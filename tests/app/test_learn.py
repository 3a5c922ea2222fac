"""Tests of `learn` and `scan --view`, on pictures that share nothing with the twin's."""
import json
import random
import re
import shutil
from functools import cache
from itertools import zip_longest

from program import ROOT, ProgramTest
from test_scan import RGB, png

SAMPLE = ROOT / "tests/samples/view-v1"
FACES = "URFDLB"
CELL = 5


def picture_of(stickers, size, dice, hidden=(), rim=0, stripes=0):
    """Three faces in a slanting row, with no seams, in uneven light, and with glare on one side.

    A hidden place shows only `rim` rows of pixels. `stripes` spaces those of the background.
    """
    gain = [dice.uniform(0.9, 1.1) * level for level in [dice.uniform(0.6, 0.9)] * 3]
    width, height = CELL * (4 * size + 2), CELL * (size + 2)
    rows = []
    for y in range(height):
        row = bytearray(b"\0")
        for x in range(width):
            line, column = y // CELL - 1, (x - y // 2) // CELL - 1
            place = column // size * size * size + line * size + column % size
            inside = 0 <= line < size and 0 <= column < 3 * size
            rgb = (150, 140, 140) if stripes and not inside and x % stripes < 3 else (70, 60, 60)
            if inside and (place not in hidden or y % CELL < rim):
                rgb = RGB[stickers[place]]
            row += bytes(int(level * own * (1 - 0.4 * x / width) + 40 * x / width)
                         for level, own in zip(rgb, gain))
        rows.append(row)
    return png(width, height, b"".join(rows))


def turned(face, quarters=1):
    size = round(len(face) ** 0.5)
    for _ in range(quarters):
        face = "".join(face[column::size][::-1] for column in range(size))
    return face


def about_y(up, right, front, down, left, back):
    return turned(up), back, right, turned(down, 3), front, left


def about_x(up, right, front, down, left, back):
    return front, turned(right), down, turned(back, 2), turned(left, 3), turned(up, 2)


def rotated(state, axes):
    """The state after a quarter turn of the whole cube for each letter, x or y."""
    area = len(state) // 6
    faces = [state[first:first + area] for first in range(0, len(state), area)]
    for axis in axes:
        faces = (about_x if axis == "x" else about_y)(*faces)
    return "".join(faces)


WAYS_UP = [top + "y" * quarters for top in ("", "x", "xx", "xxx", "yx", "yyyx")
           for quarters in range(4)]
CENTRES = (4, 13, 22)


@cache
def states_of(size):
    """Sixteen scrambled cubes. Turning the top layer, and the whole cube, reaches every state."""
    dice, area = random.Random(size), size * size
    faces = [face * area for face in FACES]
    states = []
    for step in range(1, 16 * 150 + 1):
        up, right, front, down, left, back = faces
        depth = size * dice.randint(1, size // 2)
        top = turned(up), back[:depth] + right[depth:], right[:depth] + front[depth:], down, \
            front[:depth] + left[depth:], left[:depth] + back[depth:]
        faces = dice.choice((top, top, about_y(*faces), about_x(*faces)))
        if step % 150 == 0:
            state = "".join(faces)
            centres = state[area // 2::area] if size % 2 else FACES
            states.append(state.translate(str.maketrans(centres, FACES)))
    return states


class Learn(ProgramTest):
    # The rotation that brings the right camera's faces before the left one, if they see alike.
    opposite = None
    stripes = 0, 0
    rim = 0
    hidden_on_left = ()

    def photograph(self, folder, state, hidden=()):
        size, half = round((len(state) / 6) ** 0.5), len(state) // 2
        dice = random.Random(state)
        far = rotated(state, self.opposite)[:half] if self.opposite else state[half:]
        folder.mkdir(exist_ok=True)
        for name, stickers, stripes in zip(("left", "right"), (state[:half], far), self.stripes):
            unseen = hidden + self.hidden_on_left * (name == "left")
            picture = picture_of(stickers, size, dice, unseen, self.rim, stripes)
            (folder / f"{name}.png").write_bytes(picture)
        (folder / "expected").write_text(state)
        return folder

    def examples(self, size, hidden=(), ways=()):
        """Sets self.new to a cube that is not among the examples, and returns those.

        The first examples lie in the ways that are given.
        """
        folder = self.folder()
        *taught, self.state = states_of(size)
        for number, (state, way) in enumerate(zip_longest(taught, ways, fillvalue=""), 1):
            self.photograph(folder / f"{number:02}", rotated(state, way), hidden)
        self.new = self.photograph(self.folder() / "new", self.state, hidden)
        self.view = self.folder() / "view.json"
        return folder

    def learn(self, folder, *words):
        done = self.run_program("learn", folder, "--save", self.view, "--json", *words)
        return json.loads(done.stdout), done.stderr

    def read(self):
        return self.answer("scan", self.new, "--view", self.view)["state"]

    def test_hidden_stickers_are_named_and_inferred(self):
        seen = self.folder()
        answer, _ = self.learn(self.examples(3, hidden=(0, 4, 13, 22)), "--annotate", seen)
        self.assertEqual(answer["unseen"], "U1 U5 R5 F5 D1 D5 L5 B5".split())
        self.assertEqual((answer["size"], answer["examples"], answer["read"]), (3, 15, 15))
        self.assertEqual(self.read(), self.state)
        done = self.run_program("scan", self.new, "--view", self.view, "--json")
        self.assertTrue(json.loads(done.stdout)["rests_on_upright"])
        self.assertIn("taken to be the same way up as in the examples", done.stderr)
        self.assertEqual(sorted(path.name for path in seen.iterdir()),
                         ["left-seen.png", "right-seen.png"])

    def test_a_scan_says_whether_it_could_check_every_piece(self):
        for self.hidden_on_left, is_unchecked in ((), False), ((3, 4, 9), True):
            self.learn(self.examples(2))
            done = self.run_program("scan", self.new, "--view", self.view, "--json")
            self.assertEqual(json.loads(done.stdout)["rests_on_assembly"], is_unchecked)
            self.assertEqual("to check that no piece is twisted" in done.stderr, is_unchecked)

    def test_the_rims_of_hidden_centres_tell_all_24_ways_up(self):
        self.rim = 1
        answer, _ = self.learn(self.examples(3, CENTRES))
        self.assertEqual(answer["unseen"], "U5 R5 F5 D5 L5 B5".split())
        states = {rotated(self.state, way) for way in WAYS_UP}
        self.assertEqual(len(states), 24)
        for state in states:
            self.photograph(self.new, state, CENTRES)
            self.assertEqual(self.read(), state)

    def test_centres_on_one_axis_show_that_the_cube_is_another_way_up(self):
        self.learn(self.examples(3, CENTRES[1:]))
        self.photograph(self.new, rotated(self.state, "xx"), CENTRES[1:])
        self.assert_refused(["scan", self.new, "--view", self.view], "another way up", status=1)

    def test_a_few_examples_may_lie_another_way_up(self):
        answer, notices = self.learn(self.examples(3, ways=("xx", "y")))
        self.assertEqual((answer["seen"], answer["read"], notices), (54, 15, ""))
        answer, notices = self.learn(self.examples(3, CENTRES, ways=("xx", "y")))
        self.assertEqual((answer["examples"], self.read()), (15, self.state))
        self.assertEqual(re.findall(r"example (..) lay another way up", notices), ["01", "02"])

    def test_examples_that_lie_any_way_up_need_seen_centres(self):
        self.learn(self.examples(3, ways=WAYS_UP[3:18]))
        self.assertEqual(self.read(), self.state)
        words = ["learn", self.examples(3, CENTRES, ways=WAYS_UP[3:18]), "--save", self.view]
        self.assert_refused(words, "was not always the same way up", status=1)

    def test_swapped_pictures_are_refused_though_they_show_a_legal_cube(self):
        self.opposite, self.stripes = "xxyyy", (7, 11)
        self.learn(self.examples(2))
        self.assertEqual(self.read(), self.state)
        left, right = self.new / "left.png", self.new / "right.png"
        pictures = left.read_bytes(), right.read_bytes()
        right.write_bytes(pictures[0])
        left.write_bytes(pictures[1])
        self.assert_refused(["scan", self.new, "--view", self.view],
                            "picture left seems to be from the camera of picture right", status=1)
        for self.stripes in (0, 0), (5, 13):  # other backgrounds are no mix-up
            self.photograph(self.new, self.state)
            self.assertEqual(self.read(), self.state)

    def test_each_example_may_name_the_colours_its_own_way(self):
        folder, dice = self.examples(4), random.Random(1)
        for path in sorted(folder.glob("*/expected")):
            symbols = "".join(dice.sample(dice.choice((FACES, "123456")), 6))
            path.write_text(path.read_text().translate(str.maketrans(FACES, symbols)))
        answer, _ = self.learn(folder)
        self.assertEqual((answer["seen"], answer["left_out"]), (96, []))
        self.assertEqual(self.read(), self.state)

    def test_an_example_that_disagrees_is_named_and_one_with_other_names_is_kept(self):
        folder = self.examples(2)
        (folder / "03/expected").write_text(self.state)
        other = folder / "07/expected"
        other.write_text(other.read_text().translate(str.maketrans(FACES, "RFULBD")))
        answer, notices = self.learn(folder)
        self.assertEqual((answer["left_out"], answer["examples"]), (["03"], 14))
        self.assertIn("example 03 was left out", notices)
        self.assertEqual(self.read(), self.state)

    def test_files_as_people_keep_them(self):
        folder = self.examples(2)
        state = (folder / "02/expected").read_text()
        (folder / "02/expected").unlink()
        (folder / "02/expected.txt").write_text(f"{state.lower()}\r\n", encoding="utf-16")
        (folder / "04/left.png").rename(folder / "04/Left.JPG")
        (folder / "03/expected").rename(folder / "03/Expected.TXT")
        (folder / "seen").mkdir()
        for annotated in "01", "seen":
            shutil.copy(folder / "01/left.png", folder / annotated / "left-seen.png")
        (folder / "notes.txt").write_text("my cubes")
        (folder / "01/._left.png").write_text("macOS")
        for example in folder.glob("??"):
            (example / "desk.png").write_bytes(png(2, 1, bytes(7)))
        answer, notices = self.learn(folder)
        self.assertEqual((answer["examples"], answer["seen"]), (15, 24))
        self.assertIn("picture desk was left out", notices)
        self.assertEqual(self.read(), self.state)

    def test_bad_examples_are_named_and_the_old_view_is_kept(self):
        folder = self.examples(3)
        self.view.write_text("old")
        words = ["learn", folder, "--save", self.view]
        for path in folder.glob("*/right.png"):
            path.unlink()
        self.assert_refused(words, "of 9 a face: U 9, R 9, F 9, D 0, L 0, B 0", status=1)
        for path in folder.glob("*/expected"):
            path.write_text(self.state)
        self.assert_refused(words, "no sticker was found", status=1)
        (folder / "09/left.png").write_bytes(png(2, 2, bytes(14)))
        self.assert_refused(words, "09/left: the picture is 1.00 times as wide")
        (folder / "05/left.png").unlink()
        self.assert_refused(words, "05 has no picture named left")
        (folder / "04/expected").write_text(states_of(2)[0])
        self.assert_refused(words, "04/expected: a 3x3x3 state has 54 stickers")
        self.assert_refused(["learn", folder / "01", "--save", self.view], "has 0 examples")
        self.assert_refused(["learn", folder], "--save")
        self.assertEqual(self.view.read_text(), "old")

    def test_the_sample_of_version_1_reads_its_pictures(self):
        answer = self.answer("scan", SAMPLE, "--view", SAMPLE / "view.json")
        self.assertEqual(answer["state"], (SAMPLE / "expected").read_text())
        self.assertGreater(answer["confidence"], 0.999)
        turned_cube = SAMPLE / "slivers"  # it lies another way up than the examples did
        answer = self.answer("scan", turned_cube, "--view", turned_cube / "view.json")
        self.assertEqual(answer["state"], (turned_cube / "expected").read_text())

    def test_pictures_that_do_not_suit_the_view_are_refused(self):
        state = (SAMPLE / "expected").read_text()
        twisted = list(state)
        twisted[3], twisted[4], twisted[9] = state[4], state[9], state[3]
        folder = self.photograph(self.folder() / "cube", "".join(twisted))
        words = ["scan", folder, "--view", SAMPLE / "view.json"]
        self.assert_refused(words, "a corner is twisted", status=1)
        self.assert_refused([*words, "--puzzle=3x3x3"], "is for a 2x2x2, not a 3x3x3")
        (folder / "left.png").write_bytes(png(50, 20, bytes(151 * 20)))
        self.assert_refused(words, "too dark", status=1)
        shutil.copy(folder / "left.png", folder / "left.jpg")
        self.assert_refused(words, "has both left.jpg and left.png")
        (folder / "left.png").unlink()
        (folder / "right.png").unlink()
        self.assert_refused(words, "has no picture named right")

    def test_a_damaged_view_is_refused(self):
        text = (SAMPLE / "view.json").read_text()
        for old, new, cause in (('"version": 1', '"version": 2', "Upgrade fourfold"),
                                ("fourfold view", "other", "not a view file"),
                                ('"size": 2', '"size": 5', '"size" must be a whole number'),
                                ('"points": "', '"points": "x', "sticker U1 are damaged"),
                                ('"U1"', '"U9"', "not those of a 2x2x2"),
                                ('"scene": "', '"scene": "x', "scene is damaged"),
                                ('"slivers": {', '"slivers": {"U": "000000"', "slivers are"),
                                ('"left"', '"../left"', "no name of a file"),
                                ("}", "", "line ")):
            view = self.file(text.replace(old, new, 1).encode())
            self.assert_refused(["scan", SAMPLE, "--view", view], cause)
