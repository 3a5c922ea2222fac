// Where the light in a realistic picture comes from: a lamp and daylight, and the walls and windows
// that the cube's glossy faces reflect.
#pragma once

#include "common/base/maths/random.h"
#include "twin/camera/realistic/surface.h"
#include "twin/render/canvas.h"

static const double MIRRORED_SHARE = 0.12; // of a lit thing's brightness, in the cube's gloss

// What a glossy surface mirrors.
typedef struct {
    Material material;
    double brightness; // as a share of a white sticker's
} Reflection;

// A bright rectangle far away, with a bar across it.
typedef struct {
    Vector3 direction; // to its middle, of unit length
    // The dot product of each with a direction goes from -1 to 1 over the window.
    Vector3 across, along;
    Reflection reflection;
} RoomWindow;

typedef struct {
    Vector3 lamp; // its place
    Vector3 lamp_direction; // from the cube, of unit length
    double lamp_share[FACE_COUNT], daylight_share[FACE_COUNT]; // that falls on each face
    double sheen[FACE_COUNT]; // the brightness of the wall that each face reflects
    RoomWindow windows[WINDOW_COUNT];
} Room;

// Returns a random room, in which a camera at `eye` sees windows reflected in each face of a cube.
Room room_choose(Vector3 eye, int size, Random *random);
// Returns the share of the lamp's light that falls on a point with this normal, if nothing is in
// the way.
double room_lamp_at(const Room *room, Vector3 point, Vector3 normal);
// Returns the share of the daylight that falls on a point with this normal.
double room_daylight_at(const Room *room, Vector3 normal);
// Returns what a glossy point of a face reflects from a direction of unit length.
Reflection room_reflection(const Room *room, Face face, Vector3 direction);
