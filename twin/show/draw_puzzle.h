// The drawing of a puzzle, for `fourfold show`.
#pragma once

#include "twin/render/canvas.h"
#include "twin/show/show_spec.h"

// In the order in which a puzzle is built up. The value is the number of a cubelet's outer sides.
typedef enum { KIND_CORE, KIND_CENTRES, KIND_EDGES, KIND_CORNERS, KIND_COUNT } CubeletKind;

// How a puzzle stands in one picture. All zeros is a whole, square puzzle.
typedef struct {
    LayerAngles angles;
    double lift; // how far the whole puzzle is raised
    int missing_kinds; // so many kinds of cubelet, from the corners back, are left out
    double explosion; // the last kind shown is moved outwards by this share of its distance
} PuzzlePose;

// Draws a puzzle in a pose. Its core is drawn only while it is being built up.
void draw_puzzle(Canvas *canvas, const ShownPuzzle *puzzle, const PuzzlePose *pose);
