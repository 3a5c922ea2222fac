// Between the steps that a flawed twin is told to make and where its fingers go.
#pragma once

#include "common/base/maths/random.h"
#include "motion/drivers/driver.h"
#include "twin/flaws.h"

// Lengths are in true steps unless they say otherwise.
typedef struct {
    bool is_servo, has_sensor;
    bool wants_inverted; // the direction pin that makes it go the right way
    int layers; // of a slide
    double quarter, stops[DEPTH_COUNT];
    double sensor; // a wrist's middle, or a slide's edge
    double zero; // where a servo wrist would be with a pulse of 0
    double backlash, play;
    double stall_speed, stall_acceleration;

    double told; // the last of the steps that it was told
    double kept; // the share of this move's steps that it really makes
    double shaft;
    double fingers, layer; // in quarter turns or in layers
} Gear;

typedef struct {
    Gear gears[JOINT_COUNT];
    int64_t now_ns;
} Gearing;

// A stepper that turns a cube stalls at this share of its speed and acceleration.
static const double GEARING_LOADED = 0.85;

Gearing gearing_built(const Rig *drawn, unsigned flaws, Random *random);
// Takes a new count of steps. `by_hand`: someone has also zeroed the steppers with no sensor.
void gearing_place(Gearing *gearing, const int32_t steps[JOINT_COUNT], bool by_hand);
// Decides whether the move stalls.
void gearing_begin(Gearing *gearing, const Wiring *wiring, const DriverGroup *group,
                   const DriverMove *move, int32_t from, bool has_cube);
// Gives the joints as the cube feels them: it forgives a little.
void gearing_follow(Gearing *gearing, const Rig *rig, const double steps[JOINT_COUNT],
                    int64_t now_ns, bool has_cube, double joint[JOINT_COUNT]);
bool gearing_senses_home(const Gearing *gearing, int joint);
