"""Tests of the smaller cubes, the Domino and `show`, as their users call them."""
import re
import struct
import zlib

from program import SHARED, ProgramTest, needs_shared, shared_models

SOLVED_DOMINO = "U1 U2 U3 U4 U5 U6 U7 U8 U9 D3 D2 D1 D6 D5 D4 D9 D8 D7"


def pixels_of(path):
    """The rows of an RGB PNG, as triples."""
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    raw = zlib.decompress(b"".join(
        data[found.end():found.end() + struct.unpack(">I", found[1])[0]]
        for found in re.finditer(b"(....)IDAT", data, re.S)))
    rows = [bytearray(3 * width)]
    for start in range(0, len(raw), 1 + 3 * width):
        row, above = bytearray(raw[start + 1:start + 1 + 3 * width]), rows[-1]
        for i in range(len(row)):
            near = (row[i - 3] if i > 2 else 0, above[i], above[i - 3] if i > 2 else 0)
            paeth = min(near, key=lambda level: abs(near[0] + near[1] - near[2] - level))
            row[i] = (row[i] + (0, *near[:2], (near[0] + near[1]) // 2, paeth)[raw[start]]) % 256
        rows.append(row)
    assert len(rows) == height + 1
    return [list(zip(row[::3], row[1::3], row[2::3])) for row in rows[1:]]


class Puzzles(ProgramTest):
    @needs_shared
    def test_a_state_gives_its_size_and_is_solved_planned_and_run(self):
        cube, _ = shared_models()
        for name in ("222", "333"):
            state = (SHARED / f"bench/{name}.txt").read_text().split()[0]
            answer = self.answer("solve", state, "--time=5", "--rig=quad")
            self.assertEqual(answer["puzzle"], "x".join(name))
            self.assertTrue(cube.is_solved(cube.apply(state, answer["solution"])))
            answer = self.answer("run", state, "--twin", "--clock=virtual", "--time=5")
            self.assertEqual((answer["state"], answer["solved"]), (state, True))
            self.assertTrue(cube.is_solved(answer["end_state"]))

    def test_slices_of_a_3x3x3_are_moves(self):
        for moves, same in [("M", "L' R x'"), ("E", "U D' y'"), ("S", "F' B z"), ("r", "L x")]:
            self.assertEqual(*(self.answer("show", "--puzzle=3x3x3", "--scramble", text)["state"]
                               for text in (moves, same)))

    def test_a_domino_is_solved_from_its_pieces_in_either_numbering(self):
        for bottom in ("--bottom=mirror", "--bottom=same"):
            for words in ([bottom], [bottom, "--pictures"]):
                made = self.answer("scramble", "--puzzle=domino", "--seed=1", *words)
                self.assertEqual(self.answer("show", "--puzzle=domino", "--scramble",
                                             made["scramble"], *words)["solved"], False)
                for command in (["solve"], ["solve", "--metric=qtm"], ["domino", "tutor"],
                                ["domino", "tutor", "--method=2"]):
                    moves = self.answer(*command, made["state"], bottom)["solution"]
                    self.assertTrue(
                        self.answer("show", made["state"], bottom, "--moves", moves)["solved"])

    @needs_shared
    def test_the_dominos_census_is_the_articles(self):
        text = (SHARED / "reference/domino.txt").read_text().replace(",", "")
        census = self.answer("domino", "census")
        rows = re.findall(r"^(\d+)\t(\d*)\t(\d+)$", text, re.M)
        self.assertEqual(census["htm"], [int(row[1]) for row in rows if row[1]])
        self.assertEqual(census["qtm"], [int(row[2]) for row in rows])
        table = [line.split("\t")[2:21] for line in text.splitlines() if re.match(r"\t\d+\t", line)]
        self.assertEqual([list(column) for column in zip(*census["htm_by_qtm"])],
                         [[int(cell or 0) for cell in row] for row in table])

    def test_an_impossible_position_is_refused_alike_on_every_puzzle(self):
        states = [SOLVED_DOMINO.replace("U1", "U3")]
        for size in (2, 3, 4):
            stickers = [face for face in "URFDLB" for _ in range(size * size)]
            corner = (size * size - 1, size * size, 2 * size * size + size - 1)
            for place, face in zip(corner, "RFU"):
                stickers[place] = face
            states.append("".join(stickers))
        for state in states:
            for command in ("solve", "show"):
                self.assert_refused([command, state], "fourfold: impossible ")

    def test_options_of_another_puzzle_are_refused(self):
        for words, cause in [
            (["solve", "--scramble=R", "--metric=qtm"], "--metric is for --puzzle domino"),
            (["solve", SOLVED_DOMINO, "--rig=quad"], "--rig is for cubes"),
            (["run", "--twin", "--puzzle=domino"], "2x2x2, 3x3x3 or 4x4x4 here"),
            (["explain", "--puzzle=3x3x3", "--scramble=R"], "those of the 4x4x4"),
            (["census", "--puzzle=3x3x3"], "small enough"),
            (["solve", "U" * 54, "--puzzle=2x2x2"], "54"),
        ]:
            self.assert_refused(words, cause)


class Show(ProgramTest):
    def test_moves_are_described_and_their_inverse_undoes_them(self):
        answer = self.answer("show", "--puzzle=3x3x3", "--moves", "R U R' U'")
        self.assertEqual((answer["inverse"], answer["order"]), ("U R U' R'", 6))
        self.assertIn({"kind": "edges", "places": ["UB", "FR", "UR"], "degrees": 0},
                      answer["cycles"])
        for puzzle, moves in [("4x4x4", "Rw x 2U' F2 z"), ("2x2x2", "R y U"), ("domino", "r U' F")]:
            answer = self.answer("show", "--puzzle", puzzle, "--scramble", moves)
            undone = self.answer("show", answer["state"], "--moves", answer["inverse"])
            self.assertEqual(undone["state"], answer["start"])

    def test_the_net_is_in_colour_when_asked(self):
        for puzzle in ("2x2x2", "3x3x3", "4x4x4", "domino"):
            for colour in ("", "1"):
                text = self.run_program("show", "--puzzle", puzzle, FORCE_COLOR=colour).stdout
                self.assertEqual("\033[48;5" in text, bool(colour))

    def test_a_picture_has_the_colours_that_the_moves_leave(self):
        path = self.folder() / "cube.png"

        def hues(*words):
            self.run_program("show", "--puzzle=3x3x3", "--png", path, "--height=96", *words)
            rows = pixels_of(path)
            return ["".join(name for name, level in zip("rgb", rows[y][x]) if level > 110)
                    for x, y in ((48, 26), (35, 53), (69, 51))]

        self.assertEqual(hues(), ["rgb", "g", "r"])
        self.assertEqual(hues("--moves=x"), ["g", "rg", "r"])
        self.assertEqual(hues("--moves=y"), ["rgb", "r", "b"])

    def test_every_puzzle_and_every_kind_of_rig_makes_a_film(self):
        path = self.folder() / "film.gif"
        cases = [(["--puzzle", puzzle, *more], 1) for puzzle in ("2", "3", "4", "domino")
                 for more in ([], ["--build-up"])]
        cases += [(["--rig", rig], 2) for rig in ("quad", "revenger", "duo", "turntable", "direct")]
        for words, panels in cases:
            answer = self.answer("show", "--moves=R x U'", "--gif", path, "--height=64",
                                 "--speed=200", *words)
            data = path.read_bytes()
            self.assertEqual(data[:10], b"GIF89a" + struct.pack("<HH", 64 * panels, 64))
            self.assertEqual(len(re.findall(b"\x21\xf9\x04...\xff\0,", data, re.S)),
                             answer["frames"])
            self.assertGreater(answer["frames"], 2)

    def test_bad_requests_write_nothing(self):
        folder = self.folder()
        for words, cause, status in [
            (["--moves=(R U)400", "--gif", folder / "long.gif"], "the limit is 6000", 2),
            (["--build-up"], "give --png FILE or --gif FILE", 2),
            (["--rig=quad", "--puzzle=domino", "--png", folder / "a.png"], "for cubes", 2),
            (["--png", folder / "none/a.png"], "none/a.png", 1),
            (["--gif", folder / "none/a.gif"], "none/a.gif", 1),
        ]:
            self.assert_refused(["show", *words], cause, status)
        self.assertEqual(list(folder.iterdir()), [])
