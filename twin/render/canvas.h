// Draws flat tiles in perspective, with a depth buffer.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/geometry.h"

typedef struct {
    double at[3];
} Vector3;

typedef struct {
    float at[3]; // red, green and blue, 0 to 255
} FloatRgb;

// The parallelogram centre +- across +- along. It is seen from the side that across x along points
// to.
typedef struct {
    Vector3 centre, across, along;
    FloatRgb body;
    const FloatRgb *sticker; // a rounded square on the body, or NULL
    bool is_round; // only the ellipse within it is drawn
} Tile;

typedef struct {
    Vector3 centre;
    Vector3 half[AXIS_COUNT]; // right-handed
} Box;

typedef struct {
    Vector3 eye;
    Vector3 right, down, forward; // of unit length
    double focal_pixels;
} Viewpoint;

typedef struct {
    int width, height;
    Viewpoint view;
    FloatRgb *paint;
    float *nearness; // 1 / depth; 0 where nothing is drawn
} Canvas;

Vector3 vector_from_point(Point point);
// one + scale * other
Vector3 vector_add_scaled(Vector3 one, double scale, Vector3 other);
Vector3 vector_scale(double scale, Vector3 vector);
double vector_dot(Vector3 one, Vector3 other);
Vector3 vector_cross(Vector3 one, Vector3 other);
Vector3 vector_normalise(Vector3 vector);
// Right-handed.
Vector3 vector_rotate(Vector3 vector, Axis axis, double quarters);
Box box_rotate(Box box, Axis axis, double quarters);
Tile box_side(const Box *box, Face side, FloatRgb body);
// Looks at the origin, with `down` pointing down in the picture as nearly as it can.
Viewpoint viewpoint_look_at_origin(Vector3 eye, Vector3 down, double focal_pixels);

// End it with canvas_release, also after a failure.
bool canvas_create(Canvas *canvas, int width, int height, Error *error);
void canvas_release(Canvas *canvas);
void canvas_clear(Canvas *canvas, FloatRgb background);
void canvas_draw(Canvas *canvas, const Tile *tile);
