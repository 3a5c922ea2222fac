// The quickest way from every grip to every grip and orientation, turning only the whole cube.
#pragma once

#include "motion/mechanisms/grippers.h"

typedef struct {
    uint8_t grip;
    Symmetry orientation;
} Place;

typedef struct {
    int ms;
    Place previous;
} RouteStep;

// Plain data, made once for a rig, which must outlive it.
typedef struct {
    const Rig *rig;
    int grip_count;
    Grip grips[GRIPS_MAX];
    Symmetry between[ROTATION_COUNT]
                    [ROTATION_COUNT]; // the rotation from one orientation to another
    RouteStep steps[GRIPS_MAX][GRIPS_MAX][ROTATION_COUNT]; // from, to, rotation
} Routes;

void routes_init(Routes *routes, const Rig *rig);
// The time to slide from any pose that holds the cube into a grip.
int routes_enter_ms(const Routes *routes, const Pose *pose, int grip);
// Each adds the groups to a plan, and moves the stance along.
bool routes_enter(const Routes *routes, int grip, Stance *stance, Plan *plan, Error *error);
bool routes_follow(const Routes *routes, Place from, Place to, Stance *stance, Plan *plan,
                   Error *error);
// The same for the quickest way to an orientation, in any grip.
bool routes_orient(const Routes *routes, Symmetry orientation, Stance *stance, Plan *plan,
                   Error *error);

static inline int routes_ms(const Routes *routes, Place from, Place to)
{
    return routes->steps[from.grip][to.grip][routes->between[from.orientation][to.orientation]].ms;
}
