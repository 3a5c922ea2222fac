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
