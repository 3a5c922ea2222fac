"""Draws six photos of a 3x3x3, of 48 megapixels each, with a sensor's noise, in one format.

usage: draw_large_photos.py FOLDER STATE FORMAT
It needs Debian's Python, for Pillow, and heif-enc.
"""
import struct
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageChops

RGB = {"U": (235, 235, 235), "R": (190, 25, 35), "F": (20, 160, 70), "D": (240, 215, 30),
       "L": (250, 115, 20), "B": (20, 75, 190), ".": (15, 15, 15)}
# A photo is a grid of square tiles, each of one colour. A phone's HEIC has tiles of this size.
TILE, COLUMNS, ROWS = 512, 16, 12
WIDTH, HEIGHT = 8064, 6048
# The ending, Pillow's mode and Pillow's options.
SAVED_AS = {"JPEG": ("jpg", "RGB", {"quality": 90}),
            "progressive JPEG": ("jpg", "RGB", {"progressive": True, "subsampling": 0}),
            "CMYK JPEG": ("jpg", "CMYK", {}),
            "PNG": ("png", "RGB", {"compress_level": 1}),
            "WebP": ("webp", "RGB", {"method": 0, "quality": 85}),
            "WebP with alpha": ("webp", "RGBA", {"method": 0, "quality": 85}),
            "lossless WebP": ("webp", "RGB", {"lossless": True, "method": 0, "quality": 0}),
            "BMP": ("bmp", "RGB", {})}
HEIC_CHROMA = {"HEIC": "420", "HEIC with full chroma": "444"}


def noise(width, height):
    return Image.effect_noise((width, height), 3).convert("RGB")


def encode_heic(picture, path, chroma="420"):
    source = path.with_suffix(".jpg")
    picture.save(source, quality=95)
    subprocess.run(["heif-enc", "-q", "60", "-p", "preset=ultrafast", "-p", "x265:sao=1", "-p",
                    f"chroma={chroma}", source, "-o", path], check=True, stdout=subprocess.DEVNULL)
    source.unlink()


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
    coded = folder / "tile.heic"
    plain = Image.new("RGB", (TILE, TILE), RGB[colour])
    encode_heic(ImageChops.add(plain, noise(TILE, TILE), offset=-128), coded)
    data = coded.read_bytes()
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
    coded = {colour: encode_tile(folder, colour) for colour in RGB if kind == "tiled HEIC"}
    grain = noise(WIDTH, HEIGHT)
    for face in range(6):
        tiles = tiles_of(state[9 * face:9 * face + 9])
        if kind == "tiled HEIC":
            (folder / f"IMG_{face}.heic").write_bytes(tiled_heic(tiles, coded))
            continue
        picture = Image.new("RGB", (WIDTH, HEIGHT))
        for index, tile in enumerate(tiles):
            left, top = index % COLUMNS * TILE, index // COLUMNS * TILE
            picture.paste(RGB[tile], (left, top, left + TILE, top + TILE))
        picture = ImageChops.add(picture, grain, offset=-128)
        if kind in HEIC_CHROMA:
            encode_heic(picture, folder / f"IMG_{face}.heic", HEIC_CHROMA[kind])
            continue
        ending, mode, options = SAVED_AS[kind]
        picture = picture.convert(mode)
        if mode == "RGBA":
            picture.putalpha(Image.linear_gradient("L").resize(picture.size))
        picture.save(folder / f"IMG_{face}.{ending}", **options)


main()
