// The application's listener to the robot, and its observer of the driver.
#include "app/core/robot_events.h"

#include "app/core/private.h"
#include "app/core/reply.h"
#include "app/display/keyframe_json.h"
#include "common/puzzle/text/names.h"

static void publish_keyframe(App *app, Keyframe keyframe)
{
    app_set_pose(app, keyframe_json_of_group(&keyframe));
}

static void on_submit(void *context, const Batch *batch)
{
    App *app = context;
    publish_keyframe(app, pose_mirror_submit(&app->mirror, batch));
}

static void on_end(void *context)
{
    App *app = context;
    pose_mirror_end_group(&app->mirror);
}

static void on_set_positions(void *context, const int32_t steps[JOINT_COUNT])
{
    App *app = context;
    pose_mirror_set_positions(&app->mirror, steps);
}

DriverObserver robot_events_start_mirror(App *app, const Rig *rig)
{
    if (!app_is_service(app))
        return (DriverObserver){0};
    pose_mirror_init(&app->mirror, rig);
    return (DriverObserver){.on_submit = on_submit,
                            .on_end = on_end,
                            .on_set_positions = on_set_positions,
                            .context = app};
}

void robot_events_show_cube(App *app, const Cube *cube)
{
    if (app_is_service(app))
        publish_keyframe(app, pose_mirror_set_cube(&app->mirror, cube));
}

static void mirror_latch(App *app, const Latch *latch)
{
    // Nobody knows how far a real sketch got after a stop.
    const bool is_cut_short = latch->floor != LATCH_UNKNOWN && *latch->reason && !app->setup->twin;
    if (latch->state != LATCH_UNKNOWN)
        publish_keyframe(app, pose_mirror_come_to_rest(&app->mirror, latch->steps));
    if (latch->state == LATCH_UNKNOWN || latch->state == LATCH_OPEN || is_cut_short) {
        robot_events_show_cube(app, NULL);
    } else if (app->setup->twin) {
        const Cube cube = twin_cube(app->setup->twin);
        robot_events_show_cube(app, &cube);
    }
}

static json_t *arm_json(const Rig *rig, const int32_t *steps, Arm arm)
{
    const RigArm *own = &rig->kinematics.arms[arm];
    const int wrist = joint_of_wrist(arm);
    const int slide = joint_of_slide(arm);
    json_t *item = json_pack("{ss}", "part", own->part.name);
    if (kinematics_has_sketch(&rig->kinematics))
        json_object_set_new(item, "whole_moves", json_true());
    if (own->turns)
        json_object_update_new(
            item, json_pack("{sf si}", "degrees",
                            360.0 * steps[wrist] / rig->wiring.motors[wrist].steps_per_turn,
                            "wrist_steps", steps[wrist]));
    int depth = own->layers;
    while (depth >= 0 && steps[slide] != rig->wiring.motors[slide].depth[depth])
        depth--;
    if (own->layers)
        json_object_update_new(item, json_pack("{so si si}", "depth",
                                               depth < 0 ? json_null() : json_integer(depth),
                                               "slide_steps", steps[slide], "layers", own->layers));
    return item;
}

static json_t *arms_json(const Rig *rig, const int32_t *steps)
{
    json_t *arms = json_object();
    EACH_ARM (arm, &rig->kinematics)
        json_object_set_new(arms, (char[]){arm_letter(arm), 0}, arm_json(rig, steps, arm));
    return arms;
}

static const char *camera_word(const RigCameras *cameras)
{
    if (cameras->is_by_hand)
        return "hand";
    return cameras->count ? "fixed" : "none";
}

static void on_latch(void *context, const Latch *latch)
{
    App *app = context;
    const Rig *rig = &rig_calibration_rig(app->setup->calibration)->rig;
    const char *rig_path = rig_calibration_rig_path(app->setup->calibration);
    const Error *lack = rig_calibration_lack(app->setup->calibration);
    if (app_is_service(app) && !lack)
        mirror_latch(app, latch);
    app_set_status(app,
                   json_pack("{ss ss ss so* so* sb ss so* so*}", "rig", rig->kinematics.name,
                             "camera", camera_word(&rig->cameras), "puzzle",
                             puzzle_name((Puzzle)rig->kinematics.size), "rig_file",
                             rig_path ? record_text(rig_path) : NULL, "unfinished",
                             lack ? record_text(lack->message) : NULL, "simulated",
                             app->setup->twin != NULL, "state", latch_state_name(latch->state),
                             "reason", *latch->reason ? record_text(latch->reason) : NULL, "arms",
                             latch->state == LATCH_UNKNOWN ? NULL : arms_json(rig, latch->steps)));
}

static void on_prompt(void *app, const PromptText *text, bool button_answers)
{
    json_t *event = json_pack("{ss ss* ss sb}", "event", "prompt", "message", text->message,
                              "prompt", events_prompt_name(text->prompt), "button", button_answers);
    json_object_update_new(event, json_pack("{ss* ss* sb sb}", "motor", text->motor, "unit",
                                            text->unit, "can_repeat", text->can_repeat,
                                            "can_go_back", text->can_go_back));
    if (text->is_pause)
        json_object_set_new(event, "paused", json_true());
    if (text->count)
        json_object_update_new(event,
                               json_pack("{si si}", "index", text->index, "count", text->count));
    if (text->scan)
        json_object_update_new(event, reply_scan(text->scan));
    if (text->refusal) {
        json_t *refusal = reply_error(text->refusal);
        json_object_set(event, "stickers", json_object_get(refusal, "stickers"));
        json_decref(refusal);
    }
    app_emit(app, event);
}

static void on_cameras(void *context, Camera *const *cameras)
{
    App *app = context;
    RigCalibration *calibration = app->setup->calibration;
    previews_set_cameras(&app->previews, rig_calibration_rig(calibration), cameras,
                         rig_calibration_plot_path(calibration).text);
}

static void on_notice(void *app, const char *message)
{
    app_notice(app, message);
}

RobotListener robot_events_listener(App *app)
{
    return (RobotListener){.on_latch = on_latch,
                           .on_prompt = on_prompt,
                           .on_cameras = on_cameras,
                           .on_notice = on_notice,
                           .context = app};
}
