"""Tests of `scan`, on photos and readings of every size."""
import json
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

from program import PROGRAM, SHARED, ProgramTest, needs_shared

RGB = {"U": [235, 235, 235], "R": [190, 25, 35], "F": [20, 160, 70], "D": [240, 215, 30],
       "L": [250, 115, 20], "B": [20, 75, 190]}
SCRAMBLED = "FDBLUDFLBRLLRRUURRDBURFURDLFFFFDFDRDRULFLBLUUUBDBBLBDB"
AVIF = Path(__file__).parents[1] / "common/picture/plain.avif"
TURNED_ONCE = "UUUUBBRRRRFFDDDDFFLLLLBB"


def png(width, height, rows=b""):
    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows))
            + chunk(b"IEND", b""))


def picture_of(stickers):
    size = round(len(stickers) ** 0.5)
    side = 20 * (size + 2)

    def pixel(x, y):
        inside = all(20 <= at < side - 20 and 2 <= at % 20 < 18 for at in (x, y))
        return bytes(RGB[stickers[(y // 20 - 1) * size + x // 20 - 1]] if inside else [15] * 3)
    return png(side, side, b"".join(b"\0" + b"".join(pixel(x, y) for x in range(side))
                                    for y in range(side)))


class Photos(ProgramTest):
    def photos(self, state):
        folder = self.folder()
        area = len(state) // 6
        for i, face in enumerate("URFDLB"):
            (folder / f"{face}.png").write_bytes(picture_of(state[area * i:area * (i + 1)]))
        return folder

    def test_the_size_and_the_turns_are_reported(self):
        folder = self.photos(SCRAMBLED)
        (folder / "F.png").write_bytes(picture_of(SCRAMBLED[18:27][::-1]))
        done = self.run_program("scan", folder, "--json")
        answer = json.loads(done.stdout)
        self.assertEqual((answer["state"], answer["size"], answer["turns"]),
                         (SCRAMBLED, 3, [0, 0, 2, 0, 0, 0]))
        self.assertIn("F by 180", done.stderr)
        self.assert_refused(["scan", folder, "--puzzle", "2x2"], "a 3x3x3, not a 2x2x2")
        self.assert_refused(["scan", folder, "--puzzle", "5x5x5"], "must be 2x2x2, 3x3x3 or")
        self.assert_refused(["run", "--twin", "--photos", folder, "--puzzle=4x4x4"],
                            "a 3x3x3, not a 4x4x4")
        answer = self.answer("run", "--twin", "--photos", folder, "--clock=virtual", "--time=1")
        self.assertEqual((answer["state"], answer["solved"]), (SCRAMBLED, True))

    def test_a_cube_that_rests_on_upright_photos_says_so(self):
        done = self.run_program("scan", self.photos(TURNED_ONCE))
        self.assertEqual(done.stdout, TURNED_ONCE + "\n")
        self.assertIn("taken to be upright", done.stderr)

    def test_a_cube_that_rests_on_the_order_of_the_photos_says_so(self):
        self.assertIn("not mirrored", self.run_program("scan", self.photos(TURNED_ONCE)).stderr)
        self.assertNotIn("not mirrored", self.run_program("scan", self.photos(SCRAMBLED)).stderr)

    def test_a_mistake_is_named_with_the_next_step(self):
        swapped = SCRAMBLED[9:18] + SCRAMBLED[:9] + SCRAMBLED[18:]
        twisted = list(SCRAMBLED)
        twisted[8], twisted[9], twisted[20] = SCRAMBLED[20], SCRAMBLED[8], SCRAMBLED[9]
        for state, words in ((swapped, "faces U and R are swapped. Swap them back"),
                             (twisted, "a corner is twisted. Twist any one corner anticlockwise")):
            readings = self.file(json.dumps({"rgb": [RGB[face] for face in state]}).encode())
            for source in (self.photos(state), readings):
                self.assert_refused(["scan", source], words, status=1)

    def test_photos_with_a_cameras_names_are_put_together(self):
        folder = self.photos(SCRAMBLED)
        (folder / "F.png").write_bytes(picture_of(SCRAMBLED[18:27][::-1]))
        names = [f"IMG_{number}.PNG" for number in (8, 9, 13, 10, 12, 11)]
        for face, name in zip("URFDLB", names):
            (folder / f"{face}.png").rename(folder / name)
        for other in ("._IMG_8.PNG", "IMG_8.MOV", "U-seen.png"):
            (folder / other).write_bytes(b"")
        done = self.run_program("scan", folder, "--json")
        answer = json.loads(done.stdout)
        self.assertEqual((answer["state"], answer["files"], answer["turns"]),
                         (SCRAMBLED, names, [0, 0, 2, 0, 0, 0]))
        self.assertIn("U IMG_8.PNG, R IMG_9.PNG, F IMG_13.PNG", done.stderr)
        (folder / "IMG_14.jpg").write_bytes(b"")
        self.assert_refused(["scan", folder], "and this folder has 7 (IMG_8.PNG, IMG_9.PNG, IMG_10")

    def test_photos_are_told_by_their_contents_and_copies_count_once(self):
        folder = self.photos(SCRAMBLED)
        names = ["1 caf\u00e9.png", "2", "3.download", "4.v2.JPG", "5.jpeg", "6.png"]
        for face, name in zip("URFDLB", names):
            (folder / f"{face}.png").rename(folder / name)
        for copy in ("1 caf\u00e9.HEIC", "4.v2.webp", "5.jpeg_original", "6.bmp"):
            (folder / copy).write_bytes(png(1, 1, bytes(4)))
        (folder / "film.MOV").write_bytes(b"\0\0\0\x14ftypqt  \0\0\0\0qt  ")
        (folder / "old.jpg").mkdir()
        os.mkfifo(folder / "pipe.jpg")
        answer = self.answer("scan", folder)
        self.assertEqual((answer["state"], answer["files"]), (SCRAMBLED, names))

    def test_unseen_stickers_are_inferred_only_where_one_cube_fits(self):
        def readings(state, unseen):
            return self.file(json.dumps({"rgb": [None if sticker in unseen else RGB[face] for
                                                 sticker, face in enumerate(state)]}).encode())
        some = {4, 13, 0, 10, 35, 52}
        self.assertEqual(self.answer("scan", readings(SCRAMBLED, some))["state"],
                         SCRAMBLED)
        three_edges = {7, 19, 32, 16, 50, 39}
        self.assert_refused(["scan", readings("".join(face * 9 for face in "URFDLB"), three_edges)],
                            "Give readings for the unseen stickers U8 R8 F2 D6 L4 B6", status=1)

    def test_an_unseen_centre_does_not_put_the_white_centres_in_doubt(self):
        state = "".join(face * 4 + (face + centre * 2 + face) * 2 + face * 4
                        for face, centre in zip("URFDLB", "RFULBD"))
        rgb = [[255, 255, 255] if face == "U" else RGB[face] for face in state]
        rgb[5] = None  # a red centre, though glare could have turned another red one white
        self.assertEqual(self.answer("scan", self.file(json.dumps({"rgb": rgb}).encode()))["state"],
                         state)

    def test_the_trackers_json_may_have_turned_faces(self):
        faces = dict(zip("URFDLB", (SCRAMBLED[at:at + 9] for at in range(0, 54, 9))))
        faces["D"] = faces["D"][::-1]
        stickers = "".join(faces[face] for face in "ULFRBD")
        numbered = {number: RGB[face] for number, face in enumerate(stickers, 1)}
        answer = self.answer("scan", self.file(json.dumps(numbered).encode()))
        self.assertEqual((answer["state"], answer["turns"]), (SCRAMBLED, [0, 0, 0, 2, 0, 0]))

    def test_a_bad_picture_is_named(self):
        folder = self.photos(SCRAMBLED)
        self.assert_refused(["scan", folder / "D.png"], "one picture; give the folder")
        whole = (folder / "D.png").read_bytes()
        for content, cause, status in [(whole[:len(whole) // 2], "cannot read this PNG", 2),
                                       (b"", "the file is empty; copy the file again", 2),
                                       (AVIF.read_bytes(), "cannot read this kind of HEIF", 2),
                                       (png(30000, 30000), "too large", 2),
                                       (png(1, 1, bytes(4)), "found no cube", 1),
                                       (png(5000, 1, bytes(15001)), "found no cube", 1),
                                       (png(90, 90, bytes(90 * 271)), "found no cube", 1)]:
            (folder / "D.png").write_bytes(content)
            self.assert_refused(["scan", folder], f"{folder}/D.png: {cause}", status=status)

    def test_annotations_are_written_however_the_scan_ends(self):
        names = {f"{face}-seen.png" for face in "URFDLB"}
        readings = self.file(json.dumps({"rgb": [RGB[face] for face in TURNED_ONCE]}).encode())
        cubeless = self.photos(SCRAMBLED)
        (cubeless / "U.png").write_bytes(png(1, 1, bytes(4)))
        for source, status in ((readings, 0), (cubeless, 1)):
            seen = self.folder() / "new/folder"
            self.run_program("scan", source, "--annotate", seen, status=status)
            self.assertEqual({path.name for path in seen.iterdir()}, names)
        self.assert_refused(["scan", readings, "--annotate", readings / "x"], str(readings),
                            status=1)

    def test_a_grid_that_is_half_clutter_gives_no_turned_2x2x2(self):
        done = subprocess.run([Path(PROGRAM).parent / "tests/bench/scanning", "drawn", "1599", "1"],
                              capture_output=True, text=True, check=True)
        self.assertEqual(done.stdout.split()[2], "0", done.stderr)


@needs_shared
class RealScans(ProgramTest):
    def test_the_smaller_cubes(self):
        for size, count in (("2x2x2", 12), ("3x3x3", 28)):
            done = subprocess.run([sys.executable, SHARED / "check/scans", PROGRAM, size],
                                  capture_output=True, text=True)
            self.assertEqual(done.stdout, f'{{"right": {count}}}\n')

    def test_a_stickerless_cube_behind_fingers(self):
        folder = SHARED / "scans/more-photos/3x3x3-dennischang"
        self.assertEqual(self.answer("scan", folder)["state"],
                         (folder / "expected").read_text().strip())

    def test_a_corner_cameras_frames_are_no_photos_of_faces(self):
        folder = self.folder()
        for face, frame in zip("URFDLB", sorted(SHARED.glob("scans/fixed/squidcuber/*/*.png"))):
            (folder / f"{face}.png").symlink_to(frame)
        self.assertRegex(self.run_program("scan", folder, status=1).stderr,
                         "shows several faces.*R.png, F.png, D.png, L.png, B.png")

    def test_distortions_never_give_a_wrong_cube(self):
        cases = [(folder, folder / "expected", 1)
                 for folder in sorted(SHARED.glob("scans/photos/*"))[::2]]
        cases += [(path, path.with_suffix(".expected"), 2)
                  for path in sorted(SHARED.glob("scans/readings/*.json"))]
        read = 0
        for seed, (source, expected, count) in enumerate(cases):
            done = subprocess.run([Path(PROGRAM).parent / "tests/bench/scanning", "distorted",
                                   str(2 * seed), str(count), source, expected.read_text().strip()],
                                  capture_output=True, text=True, check=True)
            right, _, wrong = map(int, done.stdout.split()[:3])
            self.assertEqual(wrong, 0, f"{source}: {done.stderr}")
            read += right
        self.assertGreater(read, 0.85 * sum(count for *_, count in cases))
