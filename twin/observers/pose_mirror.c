// Plays a driver's batches on the twin's physics. A batch is shown when it is submitted, and taken
// back if a stop cuts it short. Keyframes follow each other, so one loses the time that it
// overlaps.
#include "twin/observers/pose_mirror.h"

#include "common/base/clock.h"

#include <math.h>
#include <string.h>

static const double SAME_UNITS = 1e-3; // of quarter turns or layers: too little to count

// Returns a joint's position in quarter turns or layers.
static double units_at(const Wiring *wiring, int joint, int32_t steps)
{
    const RigMotor *motor = &wiring->motors[joint];
    return joint_is_slide(joint) ? fmin(motor->layers, fmax(0, wiring_depth_at(motor, steps)))
                                 : 4.0 * steps / motor->steps_per_turn;
}

static Keyframe still_of(PoseMirror *mirror)
{
    return keyframe_play_group(&mirror->mechanics, mirror->knows_cube, NULL, 0, 0);
}

void pose_mirror_init(PoseMirror *mirror, const Rig *rig)
{
    const Cube cube = cube_solved(rig->kinematics.size);
    *mirror = (PoseMirror){.rig = rig, .mechanics = mechanics_from_cube(rig, &cube)};
}

Keyframe pose_mirror_submit(PoseMirror *mirror, const Batch *batch)
{
    Mechanics *mechanics = &mirror->mechanics;
    const int64_t overlap_ns = mirror->unfinished ? mirror->settled_ns - batch_start_ns(batch) : 0;
    const int64_t settled_ns = batch_end_ns(batch) + batch->settle_ns;
    if (!mirror->unfinished || settled_ns > mirror->settled_ns)
        mirror->settled_ns = settled_ns;
    if (mirror->unfinished < DRIVER_QUEUE)
        mirror->before[mirror->unfinished++] = *mechanics;
    JointMotion motions[JOINT_COUNT];
    for (int i = 0; i < batch->count; i++) {
        const Segment *move = &batch->segments[i];
        motions[i] =
            (JointMotion){.joint = move->joint,
                          .from = mechanics->joint[move->joint],
                          .to = units_at(&mirror->rig->wiring, move->joint, move->target_steps),
                          .start_ms = (int)((move->start_ns - batch_start_ns(batch)) / NS_PER_MS),
                          .ms = (int)(move->duration_ns / NS_PER_MS),
                          .command = move->command};
    }
    if (batch->hand_holds) {
        mechanics_move_in_hand(mechanics, mechanics->joint);
        mirror->knows_cube = false;
    }
    Keyframe keyframe =
        keyframe_play_group(mechanics, mirror->knows_cube, motions, batch->count,
                            (int)((batch_motion_ns(batch) + batch->settle_ns) / NS_PER_MS));
    keyframe_cut_start(&keyframe, (int)(overlap_ns / NS_PER_MS));
    return keyframe;
}

void pose_mirror_end_group(PoseMirror *mirror)
{
    if (!mirror->unfinished)
        return;
    mirror->unfinished--;
    memmove(mirror->before, mirror->before + 1, (size_t)mirror->unfinished * sizeof(Mechanics));
}

void pose_mirror_set_positions(PoseMirror *mirror, const int32_t steps[JOINT_COUNT])
{
    double positions[JOINT_COUNT] = {0};
    EACH_JOINT (joint, &mirror->rig->kinematics)
        positions[joint] = units_at(&mirror->rig->wiring, joint, steps[joint]);
    mechanics_set_positions(&mirror->mechanics, positions);
}

Keyframe pose_mirror_set_cube(PoseMirror *mirror, const Cube *cube)
{
    mirror->knows_cube = cube != NULL;
    if (cube)
        mirror->mechanics.cubelets = cubelets_from_cube(cube);
    return still_of(mirror);
}

// Lists the way from a model to these steps, in which a wrist's count may have dropped whole turns.
// Returns how many joints must move.
static int list_motions(const Rig *rig, const Mechanics *from, const int32_t *steps,
                        JointMotion *motions)
{
    int count = 0;
    EACH_JOINT (joint, &rig->kinematics) {
        const double at = from->joint[joint];
        const double difference = units_at(&rig->wiring, joint, steps[joint]) - at;
        const double by = joint_is_slide(joint) ? difference : remainder(difference, 4);
        if (fabs(by) > SAME_UNITS)
            motions[count++] = (JointMotion){.joint = joint, .from = at, .to = at + by, .ms = 1};
    }
    return count;
}

// Returns how unlike these steps a model is: by how many joints differ, and then by how far.
static double difference_from(const Rig *rig, const Mechanics *model, const int32_t *steps)
{
    enum { FURTHEST = JOINT_COUNT * SIZE_LARGEST };
    JointMotion motions[JOINT_COUNT];
    const int count = list_motions(rig, model, steps, motions);
    double difference = count;
    for (int i = 0; i < count; i++)
        difference += fabs(motions[i].to - motions[i].from) / FURTHEST;
    return difference;
}

// Returns the model after so many of the unfinished batches.
static const Mechanics *model_after(const PoseMirror *mirror, int batches)
{
    return batches < mirror->unfinished ? &mirror->before[batches] : &mirror->mechanics;
}

// Returns whether the first so many unfinished batches take each joint to or past these steps.
static bool is_reached_by(const PoseMirror *mirror, int batches, const int32_t *steps)
{
    EACH_JOINT (joint, &mirror->rig->kinematics) {
        double least = INFINITY;
        double most = -INFINITY;
        for (int i = 0; i <= batches; i++) {
            least = fmin(least, model_after(mirror, i)->joint[joint]);
            most = fmax(most, model_after(mirror, i)->joint[joint]);
        }
        const double off = units_at(&mirror->rig->wiring, joint, steps[joint]) - (least + most) / 2;
        if (fabs(joint_is_slide(joint) ? off : remainder(off, 4)) > (most - least) / 2 + SAME_UNITS)
            return false;
    }
    return true;
}

// Returns the model that the robot has stopped nearest to. Batches are sent well before they are
// due, and a later one may pass the same positions with another cube. So as few as possible are
// taken to have begun.
static const Mechanics *nearest_model(const PoseMirror *mirror, const int32_t *steps)
{
    const Mechanics *nearest = model_after(mirror, 0);
    for (int i = 0; i < mirror->unfinished && !is_reached_by(mirror, i, steps); i++) {
        const Mechanics *next = model_after(mirror, i + 1);
        if (difference_from(mirror->rig, next, steps) <
            difference_from(mirror->rig, nearest, steps))
            nearest = next;
    }
    return nearest;
}

Keyframe pose_mirror_come_to_rest(PoseMirror *mirror, const int32_t steps[JOINT_COUNT])
{
    JointMotion motions[JOINT_COUNT];
    const Mechanics *nearest = nearest_model(mirror, steps);
    Mechanics mechanics = *nearest;
    layer_motion_of_group(&mechanics, motions, list_motions(mirror->rig, nearest, steps, motions));
    mirror->mechanics = mechanics;
    mirror->unfinished = 0;
    pose_mirror_set_positions(mirror, steps);
    return still_of(mirror);
}
