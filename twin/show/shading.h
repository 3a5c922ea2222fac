// A lit and smoothed view, and what is drawn in it.
#pragma once

#include "common/picture/picture.h"
#include "twin/physics/mechanics.h"
#include "twin/show/show.h"
#include "twin/render/canvas.h"

extern const FloatRgb STAGE_BACKGROUND, STAGE_TURNING, STAGE_SLIDING;

// It is square, and has all within `radius` of the origin in view. End it with canvas_release, also
// after a failure.
bool stage_open(Canvas *stage, int side, double radius, bool from_behind, Error *error);
void stage_draw_tile(Canvas *stage, Tile tile);
// With its edges cut off by this much. `stickers`, and each of them, may be NULL.
void stage_draw_box(Canvas *stage, const Box *box, double bevel, FloatRgb body,
                    const FloatRgb *const stickers[FACE_COUNT]);
// Shrinks the view into a picture from this column on, and clears it.
void stage_develop(Canvas *stage, Picture *picture, int left);
// `top` and `left` are inside, and `bottom` and `right` are not. It is cut to the picture.
void stage_fill(Picture *picture, int left, int top, int right, int bottom, FloatRgb paint);
bool stage_write(Picture *picture, const char *text, double x, double y, double height,
                 Error *error);

typedef enum { KIND_CORE, KIND_CENTRES, KIND_EDGES, KIND_CORNERS, KIND_COUNT } CubeletKind;

// How a puzzle's cubelets stand.
typedef struct {
    Axis axis;
    double turned[SIZE_LARGEST]; // right-handed quarters, from the axis's negative end
    double lift;
    int missing; // so many kinds, from the corners back, are not there
    double away; // how far the last kind that is there still has to come
} Posture;

// puzzle.c
void puzzle_draw(Canvas *stage, const ShownPuzzle *exhibit, const Posture *posture);
bool puzzle_has_kind(const ShownPuzzle *exhibit, CubeletKind kind);
// arms.c
void arms_draw(Canvas *stage, const Mechanics *mechanics, const bool is_moving[JOINT_COUNT]);
// timeline.c. It fills the picture from this column on; `now_ms` is negative for a still.
bool timeline_draw(Picture *picture, int left, const ShowSpec *show, double now_ms, Error *error);
int timeline_ms(const ShowSpec *show);
