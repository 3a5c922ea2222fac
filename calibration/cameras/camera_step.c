// The camera step: exposure, where the stickers are, and what the fingers hide.
#include "calibration/cameras/exposure.h"
#include "calibration/cameras/locate.h"
#include "calibration/sequence/change_detector.h"
#include "calibration/steps.h"
#include "common/base/memory.h"
#include "controller/robot/homing/homing.h"
#include "motion/plan/scan_plan.h"
#include "vision/refusal/picture_fault.h"

#include <math.h>
#include <string.h>

enum { FIRST_TURNS = 12, TURNS_A_STATE = 4, HIDING_STATES = 3 };

static const double LEAST_CHANGE = 0.4; // of a sticker's spread, when a finger comes over it

typedef struct {
    KnownPictures known;
    LocatedStickers located;
    float bare[STICKERS_MAX][3]; // in this arrangement
    bool hidden[ARM_COUNT][DEPTH_COUNT][STICKERS_MAX]; // with no more of the others in than must be
} CameraFindings;

typedef struct {
    CalibrationSequence sequence;
    CalibratedRig *calibrated;
    Pose grips[LOCATE_GRIPS];
    CameraFindings views[RIG_CAMERAS_MAX];
} CameraSurvey;

static bool take_known_picture(CameraSurvey *survey, int camera, int grip, int state)
{
    CalibrationSequence *sequence = &survey->sequence;
    KnownPictures *known = &survey->views[camera].known;
    Picture *picture = &known->pictures[grip][state];
    const Picture *first = &known->pictures[0][0];
    known->cubes[state] = sequence_cube(sequence);
    if (!change_detector_take_picture(&sequence->controller->parts, camera,
                                      sequence_still_ns(sequence, camera), LOCATE_SIDE, picture,
                                      &known->scale, NULL, sequence->error))
        return false;
    if (picture->stride != first->stride || picture->height != first->height)
        return FAIL(sequence->error, ERROR_FAILED, "the camera's pictures changed their size");
    return true;
}

static bool take_known_pictures(CameraSurvey *survey)
{
    for (int state = 0; state < LOCATE_STATES; state++) {
        if (!sequence_shuffle(&survey->sequence, TURNS_A_STATE))
            return false;
        for (int grip = 0; grip < LOCATE_GRIPS; grip++) {
            if (!sequence_grip(&survey->sequence, &survey->grips[grip]))
                return false;
            for (int camera = 0; camera < survey->calibrated->rig.cameras.count; camera++)
                if (!take_known_picture(survey, camera, grip, state))
                    return false;
        }
    }
    return true;
}

// `bare_grip` is the open grip that the arms are in, or -1 to look for what `arm` hides at `depth`.
static bool read_stickers(CameraSurvey *survey, int bare_grip, Arm arm, int depth)
{
    const CalibrationSequence *sequence = &survey->sequence;
    const Rig *rig = &survey->calibrated->rig;
    for (int camera = 0; camera < rig->cameras.count; camera++) {
        CameraFindings *view = &survey->views[camera];
        Picture picture;
        double scale = 1;
        if (!change_detector_take_picture(&sequence->controller->parts, camera,
                                          sequence_still_ns(sequence, camera), LOCATE_SIDE,
                                          &picture, &scale, NULL, sequence->error))
            return false;
        for (int sticker = 0; sticker < sticker_count(rig->kinematics.size); sticker++) {
            float rgb[3];
            if (view->located.spread[sticker] <= 0)
                continue;
            vision_calibration_sample(&survey->calibrated->vision_calibration.cameras[camera],
                                      rig->kinematics.size, sticker, &picture, scale, rgb);
            if (bare_grip < 0)
                view->hidden[arm][depth][sticker] |= rgb_distance(rgb, view->bare[sticker]) >
                                                     LEAST_CHANGE * view->located.spread[sticker];
            else if (view->located.seen[bare_grip][sticker])
                memcpy(view->bare[sticker], rgb, sizeof rgb);
        }
        picture_release(&picture);
    }
    return true;
}

// Looks for what an arm hides at a depth, with no more of the others in than the cube needs.
static bool try_depth(CameraSurvey *survey, Arm arm, int depth)
{
    const Kinematics *kinematics = &survey->calibrated->rig.kinematics;
    Pose pose = {0};
    pose.at[joint_of_slide(arm)] = depth;
    if (!mechanism_holds(kinematics, &pose))
        pose.at[joint_of_slide(arm_opposite(arm))] = kinematics_hold_depth(kinematics, arm);
    if (!mechanism_holds(kinematics, &pose))
        return true;
    if (kinematics->arms[arm].part.tips_cube)
        return true;
    if (!sequence_grip(&survey->sequence, &pose))
        return false;
    return read_stickers(survey, -1, arm, depth);
}

// Tries every depth in several arrangements, since a finger may look like the sticker under it.
static bool try_depths(CameraSurvey *survey)
{
    const Kinematics *kinematics = &survey->calibrated->rig.kinematics;
    for (int state = 0; state < HIDING_STATES; state++) {
        if (!sequence_shuffle(&survey->sequence, TURNS_A_STATE))
            return false;
        for (int grip = 0; grip < LOCATE_GRIPS; grip++) {
            if (!sequence_grip(&survey->sequence, &survey->grips[grip]))
                return false;
            if (!read_stickers(survey, grip, ARM_R, 0))
                return false;
        }
        EACH_ARM (arm, kinematics)
            for (int depth = 1; depth <= kinematics->arms[arm].layers; depth++)
                if (!try_depth(survey, arm, depth))
                    return false;
    }
    return true;
}

// A sticker that a grip hid, with no arm to account for it, is put down to all the arms of that
// grip.
static void account_for(const Pose *grip, uint8_t from[ARM_COUNT])
{
    bool accounted = false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        accounted |= from[arm] && from[arm] <= pose_depth(grip, arm);
    for (Arm arm = ARM_R; !accounted && arm < ARM_COUNT; arm++)
        from[arm] = pose_depth(grip, arm) ? (uint8_t)pose_depth(grip, arm) : from[arm];
}

// A flipper is not tried, since it moves the cube. It may hide anything.
static void conclude(const CameraSurvey *survey, const CameraFindings *view, RigCamera *camera)
{
    const Rig *rig = &survey->calibrated->rig;
    const int area = rig->kinematics.size * rig->kinematics.size;
    camera->is_located = true;
    memset(camera->hidden_from, 0, sizeof camera->hidden_from);
    for (int sticker = 0; sticker < sticker_count(rig->kinematics.size); sticker++) {
        uint8_t *from = camera->hidden_from[sticker];
        // A centre that never moves shows no change, but lies where the others put it.
        const bool is_fixed =
            kinematics_fixes_centres(&rig->kinematics) && sticker % area == area / 2;
        camera->sees[sticker] =
            is_fixed ? view->located.has_face[sticker / area] : view->located.spread[sticker] > 0;
        if (!camera->sees[sticker])
            continue;
        EACH_ARM (arm, &rig->kinematics)
            for (int depth = rig->kinematics.arms[arm].layers; depth > 0; depth--)
                if (view->hidden[arm][depth][sticker] || rig->kinematics.arms[arm].part.tips_cube)
                    from[arm] = (uint8_t)depth;
        for (int grip = 0; grip < LOCATE_GRIPS; grip++)
            if (!view->located.seen[grip][sticker])
                account_for(&survey->grips[grip], from);
    }
}

static bool describe(const RigCamera *camera, const CalibratedCamera *calibrated, int size,
                     json_t *report, Error *error)
{
    int counts[FACE_COUNT] = {0};
    int hidden = 0;
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        counts[sticker_face(size, sticker)] += camera->sees[sticker];
        hidden += memcmp(camera->hidden_from[sticker], (uint8_t[ARM_COUNT]){0}, ARM_COUNT) != 0;
    }
    json_t *faces = json_object();
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const Grid *grid = &calibrated->grids[face];
        if (!counts[face])
            continue;
        const double middle = (size - 1) / 2.0;
        const Point2 at = grid_project(grid, middle, middle);
        const Point2 right = grid_project(grid, middle + 1, middle);
        const Point2 down = grid_project(grid, middle, middle + 1);
        json_object_setn_new(
            faces, &FACE_LETTERS[face], 1,
            json_pack("{si si sb}", "stickers", counts[face], "turned_degrees",
                      (int)lround(atan2(at.x - down.x, down.y - at.y) * 180 / M_PI), "mirrored",
                      (right.x - at.x) * (down.y - at.y) < (right.y - at.y) * (down.x - at.x)));
    }
    json_object_update_new(report, json_pack("{so si}", "faces", faces, "behind_fingers", hidden));
    if (json_object_size(faces))
        return true;
    return FAIL(error, ERROR_FAILED,
                "no sticker was found in the pictures of [%s]. Check that the cube was solved and "
                "is in view, and that the arms turn the right way",
                camera->name);
}

static bool survey_all(CameraSurvey *survey, json_t *report)
{
    CalibrationSequence *sequence = &survey->sequence;
    CalibratedRig *calibrated = survey->calibrated;
    Rig *rig = &calibrated->rig;
    calibrated->vision_calibration.has_colours = false;
    for (int grip = 0; grip < LOCATE_GRIPS; grip++)
        survey->grips[grip] = sequence_open_grip(sequence, grip);
    if (!sequence_shuffle(sequence, FIRST_TURNS))
        return false;
    for (int i = 0; i < rig->cameras.count; i++) {
        json_object_set_new(report, rig->cameras.at[i].name, json_object());
        if (!exposure_calibrate(sequence, i, json_object_get(report, rig->cameras.at[i].name)))
            return false;
    }
    calibrator_tell(sequence->calibrator, "Turning the cube to find its stickers");
    if (!take_known_pictures(survey))
        return false;
    for (int i = 0; i < rig->cameras.count; i++)
        locate_stickers(&survey->views[i].known, &calibrated->vision_calibration.cameras[i],
                        &survey->views[i].located);
    if (!try_depths(survey))
        return false;
    if (!sequence_end(sequence))
        return false;
    for (int i = 0; i < rig->cameras.count; i++) {
        conclude(survey, &survey->views[i], &rig->cameras.at[i]);
        if (!describe(&rig->cameras.at[i], &calibrated->vision_calibration.cameras[i],
                      rig->kinematics.size, json_object_get(report, rig->cameras.at[i].name),
                      sequence->error)) {
            const char *fault = picture_fault(&survey->views[i].known.pictures[0][0]);
            return fault && FAIL(sequence->error, ERROR_FAILED, "no sticker was found by [%s]: %s",
                                 rig->cameras.at[i].name, fault);
        }
    }
    // What was found must be enough to scan a whole cube.
    const Controller *controller = sequence->controller;
    ScanPlan scan_plan = {0};
    const bool can_scan = scan_plan_make(&controller->planner->routes, &rig->cameras,
                                         &controller->state, &scan_plan, sequence->error);
    scan_plan_release(&scan_plan);
    return can_scan;
}

// With nobody to ask, a cube that the arms hold is taken to be solved.
static bool get_solved_cube(const Calibrator *calibrator, Error *error)
{
    RobotMotion *motion = calibrator->motion;
    int32_t steps[JOINT_COUNT];
    if (!motion_positions(motion, steps, error))
        return false;
    if (motion_is_open_at(motion, steps))
        return calibrator_ask(calibrator, ASK_HOLD, -1, 0, NULL, error);
    if (!calibrator_can_ask(calibrator->options))
        return true;
    int is_solved = 0;
    if (!calibrator_ask(calibrator, ASK_SOLVED, -1, 0, &is_solved, error))
        return false;
    if (is_solved)
        return true;
    if (!calibrator_ask(calibrator, ASK_TAKE_OUT, -1, 0, NULL, error))
        return false;
    if (!homing_release_cube(&calibrator->calibrated->rig, motion_driver(motion), steps, error))
        return false;
    return calibrator_ask(calibrator, ASK_HOLD, -1, 0, NULL, error);
}

static void free_survey(CameraSurvey *survey)
{
    for (int camera = 0; camera < RIG_CAMERAS_MAX; camera++)
        for (int grip = 0; grip < LOCATE_GRIPS; grip++)
            for (int state = 0; state < LOCATE_STATES; state++)
                picture_release(&survey->views[camera].known.pictures[grip][state]);
    free(survey);
}

bool camera_step_run(const Calibrator *calibrator, json_t *report, Error *error)
{
    CalibrationSequence sequence;
    if (!get_solved_cube(calibrator, error))
        return false;
    if (!sequence_begin(&sequence, calibrator, calibrator->options->speed_percent, error))
        return false;
    CameraSurvey *survey = memory_new(1, sizeof *survey, error);
    if (!survey)
        return false;
    survey->sequence = sequence;
    survey->calibrated = calibrator->calibrated;
    const bool ok = survey_all(survey, report);
    free_survey(survey);
    return ok;
}
