// Scoring of a square window of a lattice: how much it looks like a cube's face.
#pragma once

#include "vision/grid/candidate.h"
#include "vision/grid/search/lattice.h"

// Returns the window's grid and merit. `hidden_cells` has a bit for each covered cell, row by row.
// To save time, a window that cannot have more merit than `to_beat` may be given 0.
FaceCandidate window_score(const Picture *picture, const Lattice *lattice, Window window,
                           unsigned hidden_cells, double to_beat);
