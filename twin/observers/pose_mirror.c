// A group is shown when it is submitted, and taken back if a stop cuts it short.
#include "twin/observers/pose_mirror.h"

#include "app/display/keyframe_json.h"

#include <math.h>
#include <string.h>

static double units_at(const Wiring *wiring, int joint, int32_t steps)
{
    const RigMotor *motor = &wiring->motors[joint];
    return joint_is_slide(joint) ? fmin(motor->layers, fmax(0, wiring_depth_at(motor, steps)))
                                 : 4.0 * steps / motor->steps_per_turn;
}

static void publish_still(Shadow *shadow)
{
    host_set_pose(shadow->host,
                  keyframe_of_group(&shadow->mechanics, shadow->knows_cube, NULL, 0, 0));
}

static void on_submit(void *context, const DriverGroup *group)
{
    Shadow *shadow = context;
    Mechanics *mechanics = &shadow->mechanics;
    if (shadow->unfinished < DRIVER_QUEUE)
        shadow->before[shadow->unfinished++] = *mechanics;
    JointMotion strokes[JOINT_COUNT];
    int64_t end_ns = 0;
    for (int i = 0; i < group->count; i++) {
        const DriverMove *move = &group->moves[i];
        strokes[i] =
            (JointMotion){move->joint, mechanics->joint[move->joint],
                     units_at(&shadow->rig->wiring, move->joint, move->target_steps),
                     (int)(move->delay_ns / NS_PER_MS), (int)(move->duration_ns / NS_PER_MS)};
        end_ns = move->delay_ns + move->duration_ns > end_ns ? move->delay_ns + move->duration_ns
                                                             : end_ns;
    }
    if (group->hand_holds) {
        mechanics_move_in_hand(mechanics, mechanics->joint);
        shadow->knows_cube = false;
    }
    host_set_pose(shadow->host,
                  keyframe_of_group(mechanics, shadow->knows_cube, strokes, group->count,
                                    (int)((end_ns + group->settle_ns) / NS_PER_MS)));
}

static void on_end(void *context)
{
    Shadow *shadow = context;
    if (shadow->unfinished)
        memmove(shadow->before, shadow->before + 1,
                (size_t)--shadow->unfinished * sizeof(Mechanics));
}

static void on_place(void *context, const int32_t steps[JOINT_COUNT])
{
    Shadow *shadow = context;
    double joint[JOINT_COUNT] = {0};
    EACH_JOINT (i, &shadow->rig->kinematics)
        joint[i] = units_at(&shadow->rig->wiring, i, steps[i]);
    mechanics_set_positions(&shadow->mechanics, joint);
}

void shadow_attach(Shadow *shadow, Host *host, const Rig *rig)
{
    const Cube cube = cube_solved(rig->kinematics.size);
    *shadow = (Shadow){.host = host, .rig = rig, .mechanics = mechanics_from_cube(rig, &cube)};
    host->supervisor.witness = (Witness){on_submit, on_end, on_place, shadow};
}

void shadow_detach(Shadow *shadow)
{
    if (shadow->host)
        shadow->host->supervisor.witness.context = NULL;
    shadow->host = NULL;
}

void shadow_paint(Shadow *shadow, const Cube *cube)
{
    if (!shadow->host)
        return;
    if ((shadow->knows_cube = cube))
        shadow->mechanics.cubelets = cubelets_from_cube(cube);
    publish_still(shadow);
}

// The way from a model to these steps, in which a wrist's count may have dropped whole turns.
static int list_strokes(const Rig *rig, const Mechanics *from, const int32_t *steps,
                        JointMotion *strokes)
{
    int count = 0;
    EACH_JOINT (joint, &rig->kinematics) {
        const double by = units_at(&rig->wiring, joint, steps[joint]) - from->joint[joint];
        if (fabs(remainder(by, 4)) > 1e-3 || (joint_is_slide(joint) && fabs(by) > 1e-3))
            strokes[count++] = (JointMotion){
                joint, from->joint[joint],
                from->joint[joint] + (joint_is_slide(joint) ? by : remainder(by, 4)), 0, 1};
    }
    return count;
}

void shadow_settle(Shadow *shadow, const int32_t steps[JOINT_COUNT])
{
    if (!shadow->host)
        return;
    // Of the models that it may have stopped near, the one from which fewest joints have moved.
    JointMotion strokes[JOINT_COUNT];
    const Mechanics *nearest = &shadow->mechanics;
    for (int i = 0; i < shadow->unfinished; i++)
        if (list_strokes(shadow->rig, &shadow->before[i], steps, strokes) <
            list_strokes(shadow->rig, nearest, steps, strokes))
            nearest = &shadow->before[i];
    Mechanics mechanics = *nearest;
    layer_motion_of_group(&mechanics, strokes, list_strokes(shadow->rig, nearest, steps, strokes));
    shadow->mechanics = mechanics;
    shadow->unfinished = 0;
    on_place(shadow, steps);
    publish_still(shadow);
}
