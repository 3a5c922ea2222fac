"""Draws six photos of a 3x3x3, of 48 megapixels each, in one format.

usage: draw_large_photos.py FOLDER STATE FORMAT
It needs Debian's Python, for Pillow, and heif-enc.
"""
import struct
import subprocess
import sys
from pathlib import Path

from PIL import Image

RGB = {"U": (235, 235, 235), "R": (190, 25, 35), "F": (20, 160, 70), "D": (240, 215, 30),
       "L": (250, 115, 20), "B": (20, 75, 190), ".": (15, 15, 15)}
# A photo is a grid of square tiles, each of one colour. A phone's HEIC has tiles of this size.
TILE, COLUMNS, ROWS = 512, 16, 12
WIDTH, HEIGHT = 8064, 6048
SAVED_AS = {"JPEG": ("jpg", {}),
            "progressive JPEG": ("jpg", {"progressive": True, "subsampling": 0}),
            "PNG": ("png", {"compress_level": 1}),
            "WebP": ("webp", {"method": 0}),
            "BMP": ("bmp", {})}


def tiles_of(stickers):
    """Each sticker is two tiles by two, and black tiles are between them."""
    def tile(column, row):
        x, y = column - 4, row - 2
        is_sticker = all(0 <= at < 9 and at % 3 < 2 for at in (x, y))
        return stickers[y // 3 * 3 + x // 3] if is_sticker else "."
    return [tile(column, row) for row in range(ROWS) for column in range(COLUMNS)]


def box(kind, *parts, version=None, flags=0):
    body = (b"" if version is None else bytes([version, 0, 0, flags])) + b"".join(parts)
    return struct.pack(">I", 8 + len(body)) + kind + body


def find_box(data, kind):
    start = data.index(kind) - 4
    return data[start:start + int.from_bytes(data[start:start + 4], "big")]


def encode_tile(folder, colour):
    """Returns the HEVC decoder's settings, and the coded tile."""
    source, coded = folder / "tile.png", folder / "tile.heic"
    Image.new("RGB", (TILE, TILE), RGB[colour]).save(source)
    subprocess.run(["heif-enc", source, "-o", coded], check=True, stdout=subprocess.DEVNULL)
    data = coded.read_bytes()
    source.unlink()
    coded.unlink()
    return find_box(data, b"hvcC"), find_box(data, b"mdat")[8:]


def tiled_heic(tiles, coded):
    """Returns a file laid out as a phone's, which heif-enc cannot write: a grid of hidden tiles."""
    items = [struct.pack(">BBBBHH", 0, 0, ROWS - 1, COLUMNS - 1, WIDTH, HEIGHT),
             *(coded[tile][1] for tile in tiles)]
    tile_ids = range(2, len(items) + 1)
    head = box(b"ftyp", b"heic", bytes(4), b"mif1heic")
    places, offset = [], len(head) + 8
    for number, item in enumerate(items, 1):
        places.append(struct.pack(">HHHII", number, 0, 1, offset, len(item)))
        offset += len(item)
    properties = box(b"ipco", coded["."][0],
                     box(b"ispe", struct.pack(">II", TILE, TILE), version=0),
                     box(b"ispe", struct.pack(">II", WIDTH, HEIGHT), version=0),
                     box(b"irot", b"\0"))
    owners = box(b"ipma", struct.pack(">IHBBB", len(items), 1, 2, 3, 0x84),
                 *(struct.pack(">HBBB", number, 2, 0x81, 2) for number in tile_ids), version=0)
    return head + box(b"mdat", *items) + box(
        b"meta", box(b"hdlr", bytes(4), b"pict", bytes(13), version=0),
        box(b"pitm", struct.pack(">H", 1), version=0),
        box(b"iloc", struct.pack(">BBH", 0x44, 0, len(items)), *places, version=0),
        box(b"iinf", struct.pack(">H", len(items)),
            *(box(b"infe", struct.pack(">HH", number, 0), b"hvc1\0" if number > 1 else b"grid\0",
                  version=2, flags=number > 1) for number in (1, *tile_ids)), version=0),
        box(b"iref", box(b"dimg", struct.pack(f">HH{len(tiles)}H", 1, len(tiles), *tile_ids)),
            version=0),
        box(b"iprp", properties, owners), version=0)


def main():
    folder, state, kind = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
    coded = {colour: encode_tile(folder, colour) for colour in RGB if kind == "HEIC"}
    for face in range(6):
        tiles = tiles_of(state[9 * face:9 * face + 9])
        if kind == "HEIC":
            (folder / f"IMG_{face}.heic").write_bytes(tiled_heic(tiles, coded))
            continue
        picture = Image.new("RGB", (WIDTH, HEIGHT))
        for index, tile in enumerate(tiles):
            left, top = index % COLUMNS * TILE, index // COLUMNS * TILE
            picture.paste(RGB[tile], (left, top, left + TILE, top + TILE))
        ending, options = SAVED_AS[kind]
        picture.save(folder / f"IMG_{face}.{ending}", **options)


main()
