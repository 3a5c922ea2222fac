// Works out the dead bands from the cube's limits, and takes them out of a joint's position.
#include "twin/physics/dead_bands.h"

#include <math.h>
#include <stdlib.h>

static const double PLAY_OVER_WIGGLE = 1.2;
// Motions are played in straight pieces. This covers how far those stray from a ramp, so that one
// joint may leave its band at the very instant at which another enters its own.
static const double ROUNDING = 2e-4;

TwinLimits dead_bands_claimed_limits(const Kinematics *kinematics)
{
    const double cut_degrees = kinematics->turn_tolerance_hundredths / 100.0;
    return (TwinLimits){.corner_cut_degrees = cut_degrees,
                        .reverse_cut_degrees =
                            fmin(cut_degrees, kinematics->reverse_tolerance_hundredths / 100.0),
                        .clearance_percent = kinematics->slide_tolerance_hundredths / 100.0};
}

TwinLimits dead_bands_add_play(const Kinematics *kinematics, TwinLimits limits)
{
    const double play_degrees = PLAY_OVER_WIGGLE * kinematics->wiggle_degrees;
    limits.corner_cut_degrees = fmax(limits.corner_cut_degrees, play_degrees);
    limits.reverse_cut_degrees = fmax(limits.reverse_cut_degrees, play_degrees);
    return limits;
}

static double with_rounding(double width)
{
    return width > 0 ? width + ROUNDING : 0;
}

// Returns the slide's shortest layer over the one that starts at this depth.
static double shortest_over_layer(const RigMotor *motor, int depth)
{
    if (depth >= motor->layers)
        return 1;
    return (double)wiring_least_layer(motor) / (motor->depth[depth + 1] - motor->depth[depth]);
}

DeadBands dead_bands_from_limits(const Rig *rig, TwinLimits limits)
{
    limits = dead_bands_add_play(&rig->kinematics, limits);
    DeadBands bands = {.corner_cut = with_rounding(limits.corner_cut_degrees / 90),
                       .reverse_cut = with_rounding(limits.reverse_cut_degrees / 90)};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        for (int depth = 0; depth < DEPTH_COUNT - 1; depth++)
            bands.slide[arm][depth] =
                with_rounding(limits.clearance_percent / 100 *
                              shortest_over_layer(&rig->wiring.motors[joint_of_slide(arm)], depth));
    bands.allow_overlap = bands.corner_cut + bands.reverse_cut + limits.clearance_percent > 0;
    return bands;
}

static double width_at(const DeadBands *bands, int joint, double position)
{
    if (!joint_is_slide(joint))
        return fmax(bands->corner_cut, bands->reverse_cut);
    return bands->slide[joint_arm(joint)][(int)fmax(0, fmin(DEPTH_COUNT - 2, position))];
}

double dead_bands_snap(double position, double width)
{
    const double stop = round(position);
    const double off = position - stop;
    return stop + copysign(fmax(0, fabs(off) - width) / (1 - 2 * width), off);
}

double dead_bands_remove(const DeadBands *bands, int joint, double position)
{
    if (!bands->allow_overlap)
        return position;
    return dead_bands_snap(position, width_at(bands, joint, position));
}
