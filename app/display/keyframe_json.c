// Writes keyframes as JSON. Everything that moves is a track: from, to, its start, and its time.
#include "app/display/keyframe_json.h"

#include "controller/history/record.h"

#include <math.h>

static json_t *track_of(double from, double to, int start_ms, int ms)
{
    return json_pack("[ffii]", round(1000 * from) / 1000, round(1000 * to) / 1000, start_ms, ms);
}

static json_t *keyframe_of(json_t *state, int size, const LayerMotion *layers, int ms)
{
    json_t *tracks = json_array();
    for (int layer = 0; layer < size; layer++)
        json_array_append_new(
            tracks, track_of(layers->from[layer], layers->to[layer], layers->start_ms, layers->ms));
    return json_pack("{so? si so si}", "state", state, "axis", (int)layers->axis, "layers", tracks,
                     "ms", ms);
}

static json_t *joint_track(const Keyframe *keyframe, int joint)
{
    const JointMotion *motion = &keyframe->joints[joint];
    return track_of(motion->from, motion->to, motion->start_ms, motion->ms);
}

static json_t *keyframe_arm(const Keyframe *keyframe, Arm arm)
{
    static const char *const shapes[] = {
        [SHAPE_FORK] = "fork", [SHAPE_WIDE_FORK] = "fork", [SHAPE_DISH] = "dish",
        [SHAPE_RING] = "ring", [SHAPE_LEVER] = "lever",    [SHAPE_SHAFT] = "shaft"};
    const RigArm *own = &keyframe->kinematics->arms[arm];
    return json_pack("{ss ss si so so}", "part", own->part.name, "shape", shapes[own->part.shape],
                     "layers", own->layers, "wrist", joint_track(keyframe, joint_of_wrist(arm)),
                     "slide", joint_track(keyframe, joint_of_slide(arm)));
}

json_t *keyframe_json_of_group(const Keyframe *keyframe)
{
    json_t *arms = json_object();
    EACH_ARM (arm, keyframe->kinematics)
        json_object_set_new(arms, (char[]){arm_letter(arm), 0}, keyframe_arm(keyframe, arm));
    json_t *json = keyframe_of(keyframe->knows_cube ? record_state(&keyframe->cube) : NULL,
                               keyframe->cube.size, &keyframe->layers, keyframe->ms);
    json_object_set_new(json, "arms", arms);
    return json;
}

json_t *keyframe_json_of_turn(json_t *state, int size, Turn turn, int ms)
{
    LayerMotion layers = {.axis = face_axis(turn.face), .ms = ms};
    for (int layer = 0; layer < size; layer++)
        layers.to[layer] = cubelets_layer_quarters(size, layer, turn);
    return keyframe_of(state, size, &layers, ms);
}
