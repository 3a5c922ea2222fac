// Where the stickers of an N x N x N cube sit, and the 48 symmetries of a cube.
// x points to R, y to U and z to F. Layers lie at -(N-1), -(N-3), ..., N-1, and stickers at +-N.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SIZE_SMALLEST = 2,
    SIZE_LARGEST = 4, // the largest that the arrays have room for
    SIZE_4X4X4 = 4, // for code that is about that cube alone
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

// Returns the axis that goes through the face.
Axis face_axis(Face face);
// Returns +1 for U, R and F, and -1 for the other faces.
int face_side(Face face);
// Returns the face at the positive or the negative end of the axis, by the sign of `side`.
Face face_on(Axis axis, int side);
// Returns the face on the other side of the cube.
Face face_opposite(Face face);
// Returns the face of an upper-case letter, or FACE_COUNT if it names none.
Face face_from_letter(int letter);

// Returns how many stickers a cube of that size has.
int sticker_count(int size);
// Returns the face that the sticker is on.
Face sticker_face(int size, int sticker);
// Returns the middle of the sticker.
Point sticker_point(int size, int sticker);
// Returns the sticker whose middle is at the point.
int sticker_at(int size, Point point);
// Returns the sticker's layer, counted from `face` and from 1.
int sticker_layer(int size, int sticker, Face face);

// Returns the rotation by clockwise quarter turns, as seen from the face.
Symmetry symmetry_about(Face face, int quarters);
// Returns the symmetry that does `first`, and after it `second`.
Symmetry symmetry_compose(Symmetry first, Symmetry second);
// Returns the symmetry that undoes this one.
Symmetry symmetry_inverse(Symmetry symmetry);
// Returns where the symmetry takes the point.
Point symmetry_move_point(Symmetry symmetry, Point point);
// Returns where the symmetry takes the face.
Face symmetry_move_face(Symmetry symmetry, Face face);
// Returns where the symmetry takes the sticker.
int symmetry_move_sticker(Symmetry symmetry, int size, int sticker);
