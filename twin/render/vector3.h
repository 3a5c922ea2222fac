// Vectors in three dimensions. The functions are inline, since drawing calls them for each pixel.
#pragma once

#include "common/puzzle/geometry.h"

#include <math.h>

typedef struct {
    double at[3]; // by Axis
} Vector3;

// Returns a point of the puzzle's whole-number grid as a vector.
static inline Vector3 vector_from_point(Point point)
{
    return (Vector3){{point.at[0], point.at[1], point.at[2]}};
}

// Returns one + scale * other.
static inline Vector3 vector_add_scaled(Vector3 one, double scale, Vector3 other)
{
    for (int i = 0; i < 3; i++)
        one.at[i] += scale * other.at[i];
    return one;
}

// Returns scale * vector.
static inline Vector3 vector_scale(double scale, Vector3 vector)
{
    return vector_add_scaled((Vector3){0}, scale, vector);
}

// Returns the dot product.
static inline double vector_dot(Vector3 one, Vector3 other)
{
    return one.at[0] * other.at[0] + one.at[1] * other.at[1] + one.at[2] * other.at[2];
}

// Returns the cross product, one x other.
static inline Vector3 vector_cross(Vector3 one, Vector3 other)
{
    Vector3 result;
    for (int i = 0; i < 3; i++)
        result.at[i] = one.at[(i + 1) % 3] * other.at[(i + 2) % 3] -
                       one.at[(i + 2) % 3] * other.at[(i + 1) % 3];
    return result;
}

// Returns the vector of length 1 that has the same direction.
static inline Vector3 vector_normalise(Vector3 vector)
{
    return vector_scale(1 / sqrt(vector_dot(vector, vector)), vector);
}

// Returns the vector rotated about an axis, by right-handed quarter turns that need not be whole.
static inline Vector3 vector_rotate(Vector3 vector, Axis axis, double quarters)
{
    double *a = &vector.at[(axis + 1) % AXIS_COUNT];
    double *b = &vector.at[(axis + 2) % AXIS_COUNT];
    const double cosine = cos(quarters * M_PI_2);
    const double sine = sin(quarters * M_PI_2);
    const double turned_a = cosine * *a - sine * *b;
    *b = sine * *a + cosine * *b;
    *a = turned_a;
    return vector;
}
