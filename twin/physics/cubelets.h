// A cube of small rigid cubes, each placed by a rotation matrix.
#pragma once

#include "common/puzzle/cube.h"
#include "common/puzzle/domino/domino.h"

enum { CUBELETS_MAX = 56, UNPAINTED = 0xff };

typedef struct {
    int at[3][3];
} Rotation;

typedef struct {
    Point home; // its centre before any turn
    Rotation rotation;
    uint8_t paint[FACE_COUNT]; // on its own six sides
} Cubelet;

typedef struct {
    int size;
    int count;
    Cubelet items[CUBELETS_MAX];
} Cubelets;

Cubelets cubelets_from_cube(const Cube *cube);
Cube cubelets_to_cube(const Cubelets *cubelets);
// A 3x3x3 without its middle layer. Each cubelet's outer side is painted with its piece.
Cubelets cubelets_from_domino(const Domino *domino);
Domino cubelets_look_at_domino(const Cubelets *cubelets);
// Layers are numbered from 0 at the axis's negative end. The turn is right-handed about the axis.
int cubelet_layer(const Cubelets *cubelets, const Cubelet *cubelet, Axis axis);
void cubelets_turn_layer(Cubelets *cubelets, Axis axis, int layer, int quarters);
// By how many quarters, -2 to 2, a move turns that layer of its axis.
int cubelets_layer_quarters(int size, int layer, Turn turn);
void cubelets_turn(Cubelets *cubelets, Turn turn);
Point rotation_apply(const Rotation *rotation, Point point);
