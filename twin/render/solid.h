// Boxes and cylinders, and where a ray meets them.
#pragma once

#include "twin/render/canvas.h"

typedef struct {
    Box box;
    bool is_round; // only the cylinder within the box is solid
    Axis axis; // of that cylinder, among the box's own axes
} Solid;

// A solid, prepared for many rays.
typedef struct {
    Solid solid;
    Vector3 to_local[AXIS_COUNT]; // takes a vector to coordinates in which the box spans -1 to 1
} RayTarget;

typedef struct {
    Vector3 origin, direction;
} Ray;

typedef struct {
    Vector3 local; // the place, in coordinates in which the solid's box spans -1 to 1
    Face side; // the nearest of the box's own sides
    Vector3 normal; // of unit length
} SurfacePoint;

// Returns a solid, prepared for rays.
RayTarget solid_prepare(Solid solid);
// Returns how many times its direction a ray goes before it enters a solid. Returns INFINITY if it
// misses, or starts inside.
double solid_distance(const RayTarget *target, const Ray *ray);
// Describes a point that lies on a solid's surface.
SurfacePoint solid_surface_at(const RayTarget *target, Vector3 point);
