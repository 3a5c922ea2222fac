// Follows a scan plan, and reads each stop's frames while the arms move on to the next.
#include "controller/look.h"

#include "common/base/memory.h"
#include "common/puzzle/target.h"
#include "vision/frame.h"

enum { SECOND_LOOKS = 2, DOUBTS_MAX = 32 };

static bool read_frame(int index, const RigState *state, const Frame *frame,
                       Observations *observations, CapturedFrames *frames, Error *error)
{
    const Rig *rig = observations->rig;
    CapturedFrame captured = {.camera = index, .exposure_start_ns = frame->exposure_start_ns};
    for (int place = 0; place < sticker_count(rig->kinematics.size); place++)
        captured.stickers[place] =
            scan_plan_sticker_seen(&rig->kinematics, &rig->cameras.at[index], state, place);
    bool ok = frame_to_picture(frame, &captured.picture, error);
    if (ok)
        ok = observations_add(observations, index, &captured.picture, captured.stickers, error);
    captured_frames_add(frames, &captured);
    if (!ok)
        return FAIL_IN(error, "[%s]", rig->cameras.at[index].name);
    return true;
}

static bool visit_stop(Controller *controller, const ScanPlan *scan_plan, int index,
                       Observations *observations, CapturedFrames *frames, Error *error)
{
    const Rig *rig = controller->parts.rig;
    if (!executor_wait_all(controller->executor, error))
        return false;
    const int64_t still_ns = clock_now_ns(controller->parts.clock);
    Frame taken_frames[RIG_CAMERAS_MAX];
    int taken = 0;
    bool ok = true;
    while (ok && taken < rig->cameras.count) {
        Camera *camera = controller->parts.cameras[taken];
        ok = camera->frame_after(camera, still_ns + rig->cameras.at[taken].settle_ms * NS_PER_MS,
                                 &taken_frames[taken], error);
        taken += ok;
    }
    controller->framed_ns = clock_real_ns();
    const ScanStop *next =
        index + 1 < scan_plan->count ? &scan_plan->stops[index + 1] : &scan_plan->end;
    if (ok)
        ok = executor_append(controller->executor, &next->approach, error);
    for (int i = 0; i < taken; i++) {
        if (ok)
            ok = read_frame(i, &scan_plan->stops[index].state, &taken_frames[i], observations,
                            frames, error);
        controller->parts.cameras[i]->give_back(controller->parts.cameras[i], &taken_frames[i]);
    }
    return ok;
}

static LookResult follow_scan_plan(Controller *controller, const ScanPlan *scan_plan,
                                   Observations *observations, CapturedFrames *frames, Scan *scan,
                                   Error *error)
{
    if (!executor_append(controller->executor, &scan_plan->stops[0].approach, error))
        return LOOK_FAILED;
    for (int i = 0; i < scan_plan->count; i++)
        if (!visit_stop(controller, scan_plan, i, observations, frames, error))
            return LOOK_FAILED;
    if (!executor_wait_all(controller->executor, error))
        return LOOK_FAILED;
    controller->state = scan_plan->end.state;
    double drift = 0;
    const bool sure = observations_resolve(observations, &controller->vision, scan, &drift, error);
    controller->drift = drift > controller->drift ? drift : controller->drift;
    return sure ? LOOK_SURE : LOOK_UNSURE;
}

// Plans the stops at which these cameras show the wanted stickers, and returns whether that plan
// can be followed. The caller releases it either way.
static bool plan_stops(const Controller *controller, const RigCameras *cameras, const bool *wanted,
                       const Observations *observations, ScanPlan *second)
{
    if (!scan_plan_make_partial(&controller->planner->routes, cameras, &controller->state, wanted,
                                false, second, &(Error){0}))
        return false;
    if (!second->count)
        return false;
    return observations_have_room(observations, second->count);
}

// A reflection stays at its place in the picture, so a calibrated camera looks for the wanted
// stickers at other places than before, if the rig can bring them there. Only a scan that is not
// sure is worth more pictures of the same places.
static bool plan_second_look(const Controller *controller, const Scan *scan, bool is_sure,
                             const Observations *observations, RigCameras *elsewhere,
                             ScanPlan *second)
{
    const bool *wanted = is_sure ? scan->weak : scan->doubtful;
    const int count = scan_count_marks(wanted);
    if (count == 0 || count > DOUBTS_MAX) // then it is not a sticker or two that was seen badly
        return false;
    for (int i = 0; i < observations->frame_count; i++)
        for (int place = 0; place < STICKERS_MAX; place++) {
            const int sticker = observations->frames[i].stickers[place];
            if (sticker >= 0 && wanted[sticker])
                elsewhere->at[observations->frame_cameras[i]].sees[place] = false;
        }
    if (plan_stops(controller, elsewhere, wanted, observations, second))
        return true;
    if (is_sure)
        return false;
    scan_plan_release(second);
    return plan_stops(controller, &controller->parts.rig->cameras, wanted, observations, second);
}

// A reading in doubt gives way to the new one: side by side, they would only contradict each other.
// A learnt view knows how far to trust each of its places, so its readings are kept, and add up.
static void forget_doubts(const Scan *scan, const ScanPlan *second, Observations *observations,
                          CapturedFrames *frames)
{
    if (observations->frame_count)
        return;
    const Rig *rig = observations->rig;
    bool replaced[STICKERS_MAX] = {0};
    for (const ScanStop *stop = second->stops; stop < second->stops + second->count; stop++)
        for (int i = 0; i < rig->cameras.count * sticker_count(rig->kinematics.size); i++) {
            const int sticker =
                scan_plan_sticker_seen(&rig->kinematics, &rig->cameras.at[i % rig->cameras.count],
                                       &stop->state, i / rig->cameras.count);
            if (sticker >= 0)
                replaced[sticker] = scan->doubtful[sticker];
        }
    observations_forget(observations, replaced);
    captured_frames_forget(frames, replaced);
}

LookResult look_at_cube(Controller *controller, const ScanPlan *scan_plan, CapturedFrames *frames,
                        Scan *scan, Error *error)
{
    Observations *observations =
        observations_new(controller->parts.rig, controller->parts.vision_calibration, error);
    if (!observations)
        return LOOK_FAILED;
    if (frames)
        frames->looks++;
    LookResult result = follow_scan_plan(controller, scan_plan, observations, frames, scan, error);
    RigCameras elsewhere = controller->parts.rig->cameras;
    bool has_plan = true;
    for (int looks = 0; has_plan && result != LOOK_FAILED && looks < SECOND_LOOKS; looks++) {
        ScanPlan second = {0};
        has_plan = plan_second_look(controller, scan, result == LOOK_SURE, observations, &elsewhere,
                                    &second);
        if (has_plan) {
            forget_doubts(scan, &second, observations, frames);
            result = follow_scan_plan(controller, &second, observations, frames, scan, error);
        }
        scan_plan_release(&second);
    }
    observations_free(controller->last_look);
    controller->last_look = observations;
    return result;
}

bool look_check_way_up(const Scan *scan, const Cube *expected, Error *error)
{
    if (!scan->rests_on_upright || !expected || target_is_reached(&scan->cube, expected))
        return true;
    const int area = scan->cube.size * scan->cube.size;
    for (Symmetry rotation = 1; rotation < ROTATION_COUNT; rotation++) {
        Cube turned = scan->cube;
        Cube other_centres = scan->cube;
        cube_rotate(&turned, rotation);
        for (int centre = area / 2; centre < FACE_COUNT * area; centre += area)
            other_centres.colour[centre] = turned.colour[centre];
        if (target_is_reached(&other_centres, expected))
            return FAIL(error, ERROR_FAILED,
                        "the cube lies another way up than in calibration, and the cameras cannot "
                        "see its centres. Load it the same way up as in calibration");
    }
    return true;
}

void look_keep_as_scan(Controller *controller)
{
    observations_free(controller->scan_look);
    controller->scan_look = controller->last_look;
    controller->last_look = NULL;
}
