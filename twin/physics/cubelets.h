// The twin's model of a puzzle: small rigid cubes, each placed by a rotation matrix.
//
// It shares no move logic with the sticker model in common/puzzle/, so each checks the other.
// Layers are numbered from 0 at an axis's negative end.
#pragma once

#include "common/puzzle/cube.h"
#include "common/puzzle/domino/domino.h"

enum { CUBELETS_MAX = 56, UNPAINTED = 0xff };

typedef struct {
    int at[3][3]; // by row and column
} RotationMatrix;

typedef struct {
    Point home; // its centre before any turn
    RotationMatrix rotation; // about the puzzle's centre, from its home to where it is
    uint8_t paint[FACE_COUNT]; // the colour on each of its own six sides, or UNPAINTED
} Cubelet;

typedef struct {
    int size; // of the puzzle, in layers
    int count;
    Cubelet items[CUBELETS_MAX];
} Cubelets;

// How far each layer of each axis is from where its cubelets say, in right-handed quarter turns.
typedef struct {
    double quarters[AXIS_COUNT][SIZE_LARGEST];
} LayerAngles;

// Returns cubelets that are all at home, and painted with a cube's stickers.
Cubelets cubelets_from_cube(const Cube *cube);
// Returns the stickers that the cubelets now show.
Cube cubelets_to_cube(const Cubelets *cubelets);
// Returns a Domino as a 3x3x3 without its middle layer. A cubelet's index is its piece's number,
// and its outer side is painted with that number too.
Cubelets cubelets_from_domino(const Domino *domino);
// Returns where a point that moves with a cubelet now is, given where it was at home.
Point cubelet_move_point(const Cubelet *cubelet, Point at_home);
// Returns the layer of an axis that a cubelet is now in.
int cubelet_layer(const Cubelets *cubelets, const Cubelet *cubelet, Axis axis);
// Turns one layer by right-handed quarter turns about the axis.
void cubelets_turn_layer(Cubelets *cubelets, Axis axis, int layer, int quarters);
// Returns the right-handed quarter turns, -2 to 2, by which a move turns a layer of its own axis.
int cubelets_layer_quarters(int size, int layer, Turn turn);
// Makes a move.
void cubelets_turn(Cubelets *cubelets, Turn turn);
