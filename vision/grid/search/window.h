// Scoring of a square window of a lattice: how much it looks like a cube's face.
#pragma once

#include "vision/grid/search/lattice.h"

typedef struct {
    Grid grid;
    double merit; // 0 if it is no credible face
    bool is_whole; // every visible sticker has a blob, and little but fingers adjoins the window
} FaceCandidate;

// Returns the merit that a face with this grid gets for each clear sticker.
double window_weight(const Picture *picture, const Grid *grid, int size);
// Returns the window's grid and merit. `hidden_cells` has a bit for each covered cell, row by row.
// To save time, a window that cannot have more merit than `to_beat` may be given 0.
FaceCandidate window_score(const Picture *picture, const Lattice *lattice, Window window,
                           unsigned hidden_cells, double to_beat);
