// A small 3D renderer: flat tiles, drawn in perspective on a canvas with a depth buffer.
//
// The puzzle's centre is the origin, and a layer is two units thick.
#pragma once

#include "common/base/error.h"
#include "twin/render/vector3.h"

typedef struct {
    float at[3]; // red, green and blue, 0 to 255
} FloatRgb;

// The parallelogram centre +- across +- along. It is visible only from the side to which the cross
// product across x along points.
typedef struct {
    Vector3 centre, across, along;
    FloatRgb body;
    const FloatRgb *sticker; // the colour of a rounded square on the body, or NULL
    bool is_round; // only the ellipse within the parallelogram is drawn
} Tile;

typedef struct {
    Vector3 centre;
    Vector3 half[AXIS_COUNT]; // from the centre to three of its sides, as a right-handed set
} Box;

// A pinhole camera.
typedef struct {
    Vector3 eye;
    Vector3 right, down, forward; // of unit length
    double focal_pixels;
} Viewpoint;

typedef struct {
    int width, height;
    Viewpoint view;
    FloatRgb *pixels; // row by row
    float *inverse_depth; // for each pixel; 0 where nothing is drawn
} Canvas;

// Returns a box rotated about an axis through the origin, by right-handed quarter turns.
Box box_rotate(Box box, Axis axis, double quarters);
// Returns one side of a box as a tile that faces outwards.
Tile box_side(const Box *box, Face side, FloatRgb body);
// Returns the view from `eye` towards the origin, with `down` pointing down in the picture as
// nearly as it can.
Viewpoint viewpoint_look_at_origin(Vector3 eye, Vector3 down, double focal_pixels);

// Allocates a canvas, whose view the caller then sets. Returns false if memory is short. The caller
// ends it with canvas_release, also after a failure.
bool canvas_create(Canvas *canvas, int width, int height, Error *error);
// Frees what a canvas holds, but not the struct itself.
void canvas_release(Canvas *canvas);
// Fills a canvas with a colour that lies behind everything.
void canvas_clear(Canvas *canvas, FloatRgb background);
// Draws a tile, wherever it is nearer than what the canvas already shows.
void canvas_draw(Canvas *canvas, const Tile *tile);
