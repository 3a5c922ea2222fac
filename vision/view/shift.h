// Notices that a fixed camera has moved, by where the cube's edges are in its picture. A change of
// light or of cube leaves those edges in place.
#pragma once

#include "vision/view/view.h"

#include <jansson.h>

enum { LANDMARKS_MAX = 400 };

// A point at which the pictures of any cube have an edge.
typedef struct {
    PatchPoint at;
    bool is_level; // the edge runs across the picture, and not down it
} Landmark;

typedef struct {
    int count; // 0 if there are none, and then no shift is noticed
    Landmark at[LANDMARKS_MAX];
} Landmarks;

// Fills `landmarks` with the strongest edges around the view's patches in these pictures, which
// must have one size. Returns false if there is no memory.
bool shift_find_landmarks(const View *view, const Picture *pictures, int count,
                          Landmarks *landmarks, Error *error);
// Where a picture has the landmarks. At most one member is set. None is if the picture shows no
// such edges anywhere.
typedef struct {
    bool is_in_place; // they have hardly moved
    bool is_mirrored; // they are in place in the picture's mirror image
    double stickers; // how far they have moved, in widths of a sticker
} Shift;

// Returns how the cube has moved in the picture since the landmarks were found. It takes a few
// milliseconds.
Shift shift_measure(const View *view, const Landmarks *landmarks, const Picture *picture);

// Returns a new string with the landmarks, or NULL if there is no memory.
json_t *shift_landmarks_to_json(const Landmarks *landmarks);
// Fills `landmarks` from such a string, or with none if `text` is NULL. Returns false if it is
// damaged. The caller keeps `text`.
bool shift_landmarks_from_json(const json_t *text, Landmarks *landmarks, Error *error);
