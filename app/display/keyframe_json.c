// Everything that moves is a track: from, to, when it starts, and how long it takes.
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

static json_t *joint_track(const Mechanics *mechanics, int joint, const JointMotion *strokes, int count)
{
    for (const JointMotion *stroke = strokes; stroke < strokes + count; stroke++)
        if (stroke->joint == joint)
            return track_of(stroke->from, stroke->to, stroke->start_ms, stroke->ms);
    return track_of(mechanics->joint[joint], mechanics->joint[joint], 0, 0);
}

json_t *keyframe_of_group(Mechanics *mechanics, bool knows_cube, const JointMotion *strokes, int count,
                          int ms)
{
    const Kinematics *kinematics = mechanics->kinematics;
    const Cube cube = cubelets_to_cube(&mechanics->cubelets);
    json_t *arms = json_object();
    EACH_ARM (arm, kinematics)
        json_object_set_new(
            arms, (char[]){arm_letter(arm), 0},
            json_pack("{ss si so so}", "part", part_name(kinematics->arms[arm].part), "layers",
                      kinematics->arms[arm].layers, "wrist",
                      joint_track(mechanics, joint_of_wrist(arm), strokes, count), "slide",
                      joint_track(mechanics, joint_of_slide(arm), strokes, count)));
    const LayerMotion layers = layer_motion_of_group(mechanics, strokes, count);
    json_t *keyframe = keyframe_of(knows_cube ? record_state(&cube) : NULL, cube.size, &layers, ms);
    json_object_set_new(keyframe, "arms", arms);
    return keyframe;
}

json_t *keyframe_of_turn(json_t *state, int size, Turn turn, int ms)
{
    LayerMotion layers = {.axis = face_axis(turn.face), .ms = ms};
    for (int layer = 0; layer < size; layer++)
        layers.to[layer] = cubelets_layer_quarters(size, layer, turn);
    return keyframe_of(state, size, &layers, ms);
}
