// Where the light in a realistic picture comes from: a lamp, daylight, and windows that the cube's
// glossy faces reflect.
#pragma once

#include "common/base/maths/random.h"
#include "twin/render/canvas.h"

enum { WINDOWS_PER_FACE = 2, WINDOWS_MAX = 3 * WINDOWS_PER_FACE };

// A bright rectangle far away, with a bar across it.
typedef struct {
    Vector3 direction; // to its middle, of unit length
    // The dot product of each with a direction goes from -1 to 1 over the window.
    Vector3 across, along;
    double brightness; // of its reflection, as a share of a white sticker's
} RoomWindow;

typedef struct {
    Vector3 lamp; // its place
    double lamp_share[FACE_COUNT], daylight_share[FACE_COUNT]; // that falls on each face
    double sheen; // the brightness of the walls' reflection, as for a window
    int window_count;
    RoomWindow windows[WINDOWS_MAX];
} Room;

// Returns a random room, in which a camera at `eye` sees windows reflected in each face of a cube.
Room room_choose(Vector3 eye, int size, Random *random);
// Returns the share of the lamp's light that falls on a point with this normal, if nothing is in
// the way.
double room_lamp_at(const Room *room, Vector3 point, Vector3 normal);
// Returns the share of the daylight that falls on a point with this normal.
double room_daylight_at(const Room *room, Vector3 normal);
// Returns the brightness of what a glossy surface reflects from a direction of unit length, as a
// share of a white sticker's.
double room_reflection(const Room *room, Vector3 direction);
