// Makes keyframes from the twin's physics.
#include "twin/observers/keyframe.h"

Keyframe keyframe_play_group(Mechanics *mechanics, bool knows_cube, const JointMotion *motions,
                             int count, int ms)
{
    Keyframe keyframe = {.kinematics = mechanics->kinematics,
                         .knows_cube = knows_cube,
                         .cube = cubelets_to_cube(&mechanics->cubelets),
                         .ms = ms};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        keyframe.joints[joint] = (JointMotion){
            .joint = joint, .from = mechanics->joint[joint], .to = mechanics->joint[joint]};
    for (int i = count - 1; i >= 0; i--) // so that a joint's first motion counts
        keyframe.joints[motions[i].joint] = motions[i];
    keyframe.layers = layer_motion_of_group(mechanics, motions, count);
    return keyframe;
}

static void cut_track(int *start_ms, int *duration_ms, int ms)
{
    const int end_ms = *start_ms + *duration_ms - ms;
    *start_ms = *start_ms > ms ? *start_ms - ms : 0;
    *duration_ms = end_ms > *start_ms ? end_ms - *start_ms : 0;
}

void keyframe_cut_start(Keyframe *keyframe, int ms)
{
    if (ms <= 0)
        return;
    for (JointMotion *joint = keyframe->joints; joint < keyframe->joints + JOINT_COUNT; joint++)
        cut_track(&joint->start_ms, &joint->ms, ms);
    cut_track(&keyframe->layers.start_ms, &keyframe->layers.ms, ms);
    keyframe->ms = keyframe->ms > ms ? keyframe->ms - ms : 1; // with no time it would be a still
}
