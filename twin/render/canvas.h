// Draws flat tiles in perspective, with a depth buffer.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/geometry.h"

typedef struct {
    double at[3];
} Vector;

typedef struct {
    float at[3]; // red, green and blue, 0 to 255
} FloatRgb;

// The parallelogram centre +- across +- along. It is seen from the side that across x along points
// to.
typedef struct {
    Vector centre, across, along;
    FloatRgb body;
    const FloatRgb *sticker; // a rounded square on the body, or NULL
    bool is_round; // only the ellipse within it is drawn
} Tile;

typedef struct {
    Vector centre;
    Vector half[AXIS_COUNT]; // right-handed
} Box;

typedef struct {
    Vector eye;
    Vector right, down, forward; // of unit length
    double focal_pixels;
} Viewpoint;

typedef struct {
    int width, height;
    Viewpoint view;
    FloatRgb *paint;
    float *nearness; // 1 / depth; 0 where nothing is drawn
} Canvas;

Vector vector_from_point(Point point);
// one + scale * other
Vector vector_add_scaled(Vector one, double scale, Vector other);
Vector vector_scale(double scale, Vector vector);
double vector_dot(Vector one, Vector other);
Vector vector_cross(Vector one, Vector other);
Vector vector_normalise(Vector vector);
// Right-handed.
Vector vector_rotate(Vector vector, Axis axis, double quarters);
Box box_rotate(Box box, Axis axis, double quarters);
Tile box_side(const Box *box, Face side, FloatRgb body);
// Looks at the origin, with `down` pointing down in the picture as nearly as it can.
Viewpoint viewpoint_look_at_origin(Vector eye, Vector down, double focal_pixels);

// End it with canvas_release, also after a failure.
bool canvas_create(Canvas *canvas, int width, int height, Error *error);
void canvas_release(Canvas *canvas);
void canvas_clear(Canvas *canvas, FloatRgb background);
void canvas_draw(Canvas *canvas, const Tile *tile);
