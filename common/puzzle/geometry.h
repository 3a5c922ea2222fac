// Where the stickers of an N x N x N cube sit, and the 48 symmetries of a cube.
// x points to R, y to U and z to F. Layers lie at -(N-1), -(N-3), ..., N-1, and stickers at +-N.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SIZE_SMALLEST = 2,
    SIZE_LARGEST = 4, // that fits in the arrays
    SIZE_4X4X4 = 4, // for what holds of that cube alone
    SIZE_DEFAULT = SIZE_4X4X4, // where nothing says which cube it is
    STICKERS_MAX = 6 * SIZE_LARGEST * SIZE_LARGEST,
    ROTATION_COUNT = 24,
    SYMMETRY_COUNT = 48,
};

typedef enum { FACE_U, FACE_R, FACE_F, FACE_D, FACE_L, FACE_B, FACE_COUNT } Face;
typedef enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_COUNT } Axis;
#define FACE_LETTERS "URFDLB"

typedef struct {
    int at[AXIS_COUNT];
} Point;

// An index: 0 is the identity, those below ROTATION_COUNT are rotations, and the rest mirror.
typedef uint8_t Symmetry;

Axis face_axis(Face face);
// +1 for U, R and F; -1 for the others.
int face_side(Face face);
Face face_on(Axis axis, int side);
Face face_opposite(Face face);
// FACE_COUNT if the letter names no face.
Face face_from_letter(int letter);

int sticker_count(int size);
Face sticker_face(int size, int sticker);
Point sticker_point(int size, int sticker);
int sticker_at(int size, Point point);
// The sticker's layer as counted from `face`, from 1.
int sticker_layer(int size, int sticker, Face face);

// Clockwise, as seen from the face.
Symmetry symmetry_about(Face face, int quarters);
// `first`, and after it `second`.
Symmetry symmetry_compose(Symmetry first, Symmetry second);
Symmetry symmetry_inverse(Symmetry symmetry);
Point symmetry_move_point(Symmetry symmetry, Point point);
Face symmetry_move_face(Symmetry symmetry, Face face);
int symmetry_move_sticker(Symmetry symmetry, int size, int sticker);
