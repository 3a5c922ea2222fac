"""The memory and the time of `scan` on six photos of 48 megapixels, in each format."""
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PROGRAM, measure, report

STATE = "FDBLUDFLBRLLRRUURRDBURFURDLFFFFDFDRDRULFLBLUUUBDBBLBDB"
KINDS = ("JPEG", "progressive JPEG", "CMYK JPEG", "PNG", "tiled HEIC", "HEIC",
         "HEIC with full chroma", "WebP", "WebP with alpha", "lossless WebP", "BMP")


def photos():
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["/usr/bin/python3", Path(__file__).with_name("draw_large_photos.py"),
                            folder, STATE, kind], check=True)
            output, seconds, megabytes = measure(PROGRAM, "scan", folder)
        if output.strip() != STATE:
            sys.exit(f"the large photos as {kind} were misread")
        # libwebp keeps 4 bytes for each pixel of a lossless picture, which alone is 195 MB.
        report(f"six 48-megapixel photos as {kind}: peak MB", megabytes,
               None if kind == "lossless WebP" else 200)
        report(f"six 48-megapixel photos as {kind}: s", seconds)
