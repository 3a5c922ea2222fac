// Ray casting by the slab method: a ray is inside a solid while it is between each pair of sides.
#include "twin/render/solid.h"

// The stretch of a ray that may be inside a solid. It is empty if `enter` is not before `leave`.
typedef struct {
    double enter, leave;
} RaySpan;

RayTarget solid_prepare(Solid solid)
{
    RayTarget target = {.solid = solid};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const Vector3 half = solid.box.half[axis];
        target.to_local[axis] = vector_scale(1 / vector_dot(half, half), half);
    }
    return target;
}

static RaySpan narrowed(RaySpan span, double middle, double half_length)
{
    const double enter = middle - half_length;
    const double leave = middle + half_length;
    return (RaySpan){enter > span.enter ? enter : span.enter,
                     leave < span.leave ? leave : span.leave};
}

static RaySpan within_cylinder(RaySpan span, Axis axis, Vector3 origin, Vector3 direction)
{
    origin.at[axis] = direction.at[axis] = 0;
    const double speed_squared = vector_dot(direction, direction) + 1e-18;
    const double middle = -vector_dot(origin, direction) / speed_squared;
    const double half_squared = middle * middle + (1 - vector_dot(origin, origin)) / speed_squared;
    return half_squared > 0 ? narrowed(span, middle, sqrt(half_squared)) : (RaySpan){0};
}

double solid_distance(const RayTarget *target, const Ray *ray)
{
    const Vector3 offset = vector_add_scaled(ray->origin, -1, target->solid.box.centre);
    RaySpan span = {-INFINITY, INFINITY};
    Vector3 origin;
    Vector3 direction;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        origin.at[axis] = vector_dot(offset, target->to_local[axis]);
        direction.at[axis] = vector_dot(ray->direction, target->to_local[axis]);
        const double pace = fabs(direction.at[axis]) > 1e-9 ? 1 / direction.at[axis] : 1e9;
        span = narrowed(span, -origin.at[axis] * pace, fabs(pace));
        if (span.enter >= span.leave || span.leave <= 0)
            return INFINITY;
    }
    if (target->solid.is_round)
        span = within_cylinder(span, target->solid.axis, origin, direction);
    return span.enter > 0 && span.enter < span.leave ? span.enter : INFINITY;
}

SurfacePoint solid_surface_at(const RayTarget *target, Vector3 point)
{
    const Solid *solid = &target->solid;
    const Vector3 offset = vector_add_scaled(point, -1, solid->box.centre);
    SurfacePoint surface = {0};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        surface.local.at[axis] = vector_dot(offset, target->to_local[axis]);
    double most = -INFINITY;
    for (Face side = FACE_U; side < FACE_COUNT; side++) {
        const double outwards = face_side(side) * surface.local.at[face_axis(side)];
        if (outwards > most) {
            most = outwards;
            surface.side = side;
        }
    }
    const bool is_on_curve = solid->is_round && fabs(surface.local.at[solid->axis]) < 1 - 1e-6;
    surface.normal =
        vector_normalise(is_on_curve ? vector_add_scaled(offset, -surface.local.at[solid->axis],
                                                         solid->box.half[solid->axis])
                                     : vector_scale(face_side(surface.side),
                                                    solid->box.half[face_axis(surface.side)]));
    return surface;
}
