// The state of the twin's mechanics: where the joints are, and what has become of the cube.
#pragma once

#include "common/rig/rig.h"
#include "twin/physics/cubelets.h"
#include "twin/physics/dead_bands.h"

#include <math.h>

// Positions that differ by less than this count as equal.
static const double MECHANICS_EPSILON = 1e-6;

// The turn that the layers are making, or have made since their slip was last added up.
typedef struct {
    double layer_quarters[SIZE_LARGEST]; // how far each layer has turned
    double twist_quarters; // the furthest that two neighbouring layers have been apart
    Axis axis;
    int8_t direction[SIZE_LARGEST]; // of each layer: 1, -1, or 0 if it has kept still
} LayerTurn;

typedef struct {
    const Kinematics *kinematics;
    const TwinSettings *settings; // how the layers slip, or NULL if they do not
    DeadBands bands;
    double joint[JOINT_COUNT]; // in quarter turns for a wrist, and in layers for a slide
    double effective[JOINT_COUNT]; // the same without the dead bands: what acts on the cube
    double finger_lead[ARM_COUNT]; // how far fingers with play are past their wrist's `joint`
    // How far each layer is from square, in right-handed quarter turns about `axis`. The layers
    // count from the axis's negative end. Whole quarters are in the cubelets instead.
    double off_square[SIZE_LARGEST];
    Axis axis;
    Cubelets cubelets;
    int command; // that a sketch is carrying out, or last has
    int slip_hundredths; // of a degree, by which the layers have crept out of line
    bool in_hand; // a person has the cube, where no arm can harm it, until the arms hold it
    bool is_out_of_view; // that person has also taken it out of the cameras' view
    bool has_flipped; // the flipper has tipped the cube over, and has not yet come back
    bool has_slid; // since the slides last rested
    unsigned clockwise_arms; // as bits: the faces of direct drive that last left square clockwise
    // What slip.c has seen of the motion:
    LayerTurn turn;
    unsigned centred_arms, wiggling_arms; // as bits
} Mechanics;

// Returns whether every layer of the cube is at a whole quarter turn.
static inline bool mechanics_is_square(const Mechanics *mechanics)
{
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        if (fabs(mechanics->off_square[layer]) > MECHANICS_EPSILON)
            return false;
    return true;
}

// Returns whether a position is a whole number of quarter turns or layers.
static inline bool mechanics_is_whole(double position)
{
    return fabs(position - round(position)) < MECHANICS_EPSILON;
}
