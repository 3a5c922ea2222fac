// Fingers carry the layers that they reach, and collide with those that are in their way.
#include "twin/mechanics.h"

#include <math.h>
#include <string.h>

static const double PLAY = 1e-6;

static char letter_of(Arm arm)
{
    return FACE_LETTERS[arm_face(arm)];
}

static bool is_whole(double value)
{
    return fabs(value - round(value)) < PLAY;
}

Mechanics mechanics_loaded_with(const Cube *cube, int depth)
{
    Mechanics mechanics = {.cubelets = cubelets_painted_as(cube)};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        mechanics.joint[joint_of_slide(arm)] = depth;
    return mechanics;
}

bool mechanics_is_square(const Mechanics *mechanics)
{
    for (int layer = 0; layer < mechanics->cubelets.size; layer++)
        if (fabs(mechanics->off_square[layer]) > PLAY)
            return false;
    return true;
}

// The farthest that a finger is in during a move.
static double reach_of(const Mechanics *mechanics, const double *joint, Arm arm)
{
    return fmax(mechanics->joint[joint_of_slide(arm)], joint[joint_of_slide(arm)]);
}

static bool slides(const Mechanics *mechanics, const double *joint, Arm arm)
{
    return fabs(joint[joint_of_slide(arm)] - mechanics->joint[joint_of_slide(arm)]) > 0;
}

static bool is_held(const double *joint)
{
    bool held = false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        held |= joint[joint_of_slide(arm)] > 1 - PLAY &&
                joint[joint_of_slide(arm_opposite(arm))] > 1 - PLAY;
    return held;
}

static bool check_slides(const Mechanics *mechanics, const double *joint, Error *error)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const double depth = joint[joint_of_slide(arm)];
        if (depth < -PLAY || depth > mechanics->cubelets.size - 1 + PLAY)
            return FAIL(error, ERROR_FAILED, "jammed: arm %c ran into the end of its slide",
                        letter_of(arm));
        if (slides(mechanics, joint, arm) &&
            !(mechanics_is_square(mechanics) && is_whole(joint[joint_of_wrist(arm)])))
            return FAIL(error, ERROR_FAILED, "jammed: arm %c slid while out of square",
                        letter_of(arm));
    }
    return is_held(joint) || FAIL(error, ERROR_FAILED, "the cube was dropped");
}

// Adds what a turning arm does to each layer of its axis.
static bool carry_layers(const Mechanics *mechanics, const double *joint, Arm arm, double *turned,
                         Error *error)
{
    const int size = mechanics->cubelets.size;
    const Arm opposite = arm_opposite(arm);
    for (Arm other = ARM_R; other < ARM_COUNT; other++) {
        if (other != arm && other != opposite && reach_of(mechanics, joint, other) > PLAY)
            return FAIL(error, ERROR_FAILED, "jammed: arm %c turned into arm %c", letter_of(arm),
                        letter_of(other));
        if (slides(mechanics, joint, other) || !is_whole(joint[joint_of_slide(other)]))
            return FAIL(error, ERROR_FAILED, "jammed: arm %c turned with arm %c between layers",
                        letter_of(arm), letter_of(other));
    }
    const int depth = (int)lround(joint[joint_of_slide(arm)]);
    const int gripped = depth + (int)lround(joint[joint_of_slide(opposite)]);
    const double amount = joint[joint_of_wrist(arm)] - mechanics->joint[joint_of_wrist(arm)];
    const double opposite_amount =
        joint[joint_of_wrist(opposite)] - mechanics->joint[joint_of_wrist(opposite)];
    if (gripped < size)
        return FAIL(error, ERROR_FAILED, "jammed: arm %c dragged a loose layer", letter_of(arm));
    if (gripped > size && fabs(amount + opposite_amount) > PLAY)
        return FAIL(error, ERROR_FAILED, "jammed: arms %c and %c fought over a layer",
                    letter_of(arm), letter_of(opposite));
    const int side = face_side(arm_face(arm));
    for (int layer = 0; layer < depth; layer++)
        turned[side > 0 ? size - 1 - layer : layer] = -side * amount;
    return true;
}

void mechanics_move_in_hand(Mechanics *mechanics, const double joint[JOINT_COUNT])
{
    mechanics->in_hand = true;
    memset(mechanics->off_square, 0, sizeof mechanics->off_square);
    memcpy(mechanics->joint, joint, sizeof mechanics->joint);
}

bool mechanics_move(Mechanics *mechanics, const double joint[JOINT_COUNT], Error *error)
{
    if (mechanics->in_hand && !is_held(joint)) {
        mechanics_move_in_hand(mechanics, joint);
        return true;
    }
    mechanics->in_hand = mechanics->is_away = false;
    double turned[SIZE_LARGEST] = {0};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        if (fabs(joint[joint_of_wrist(arm)] - mechanics->joint[joint_of_wrist(arm)]) > 0 &&
            reach_of(mechanics, joint, arm) > PLAY) {
            if (!carry_layers(mechanics, joint, arm, turned, error))
                return false;
            mechanics->axis = face_axis(arm_face(arm));
        }
    }
    if (!check_slides(mechanics, joint, error))
        return false;
    memcpy(mechanics->joint, joint, sizeof mechanics->joint);
    for (int layer = 0; layer < mechanics->cubelets.size; layer++) {
        double *angle = &mechanics->off_square[layer];
        *angle += turned[layer];
        const int quarters = (int)lround(*angle);
        if (quarters)
            cubelets_turn_layer(&mechanics->cubelets, mechanics->axis, layer, quarters);
        *angle = is_whole(*angle) && turned[layer] == 0 ? 0 : *angle - quarters;
    }
    return true;
}
