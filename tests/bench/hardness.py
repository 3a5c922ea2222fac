"""Whether the twin's realistic pictures are as hard to read as a real robot's frames.

The measure is a plain classifier's share of misread stickers. It reads a sticker as the colour of
the nearest other reading at the same place, after both are divided by their brightness.
"""
import re
import tempfile
from math import dist
from pathlib import Path
from statistics import mean

from harness import BUILD, SHARED, output_of, realistic_rig, report

FRAMES, SEEDS = 20, 10  # SquidCuber has 20 frames


def without_brightness(reading):
    rgb = bytes.fromhex(reading)
    return [level / (sum(rgb) + 1) for level in rgb]


def percent_misread(examples):
    """Slivers of hidden stickers are left out, since they would make any picture seem hard."""
    places = [line.split() for line in
              output_of(BUILD / "tests/bench/readings", examples).splitlines()]
    least_area = mean(float(area) for area, *_ in places) / 10
    misread = []
    for area, *words in places:
        if float(area) < least_area:
            continue
        readings = [(word[0], without_brightness(word[1:])) for word in words]
        for i, (colour, own) in enumerate(readings):
            nearest, _ = min(readings[:i] + readings[i + 1:], key=lambda other: dist(own, other[1]))
            misread.append(nearest != colour)
    return 100 * mean(misread)


def percent_misread_on_twin(name, seed):
    """The fingers are taken out of the picture, as they are in turn during a scan."""
    with tempfile.TemporaryDirectory() as folder:
        rig, examples = realistic_rig(name, folder), Path(folder, "examples")
        rig.write_text(re.sub(r"^(finger_\w) = .*", r"\1 = none", rig.read_text(), flags=re.M))
        output_of(BUILD / "tests/bench/frames", rig, str(seed), str(FRAMES), examples)
        return percent_misread(examples)


def hardness():
    real = round(percent_misread(SHARED / "scans/fixed/squidcuber"), 2)
    report("hardness, real frames: % misread by nearest neighbour", real)
    for name in ("direct", "revenger", "quad"):
        drawn = [percent_misread_on_twin(name, seed) for seed in range(1, SEEDS + 1)]
        report(f"hardness, {name}: the same, mean of {SEEDS} twins", mean(drawn), least=real)
        report(f"hardness, {name}: the same, on the easiest twin", min(drawn))
