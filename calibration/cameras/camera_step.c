// The camera step: exposure, where the stickers are, how their colours look, and what the fingers
// hide.
#include "calibration/cameras/exposure/exposure.h"
#include "calibration/cameras/outline.h"
#include "calibration/sequence/change_detector.h"
#include "calibration/steps.h"
#include "common/base/memory.h"
#include "controller/robot/homing/homing.h"
#include "motion/plan/scan_plan.h"
#include "vision/refusal/picture_fault.h"
#include "vision/view/locate.h"
#include "vision/view/read.h"

#include <math.h>
#include <string.h>

enum { FIRST_TURNS = 12, TURNS_A_STATE = 4, STATES = 24, HIDING_STATES = 3, GRIPS = 2 };
enum { PICTURE_SIDE = 320 };

_Static_assert(GRIPS *STATES <= TAUGHT_EXAMPLES_MAX, "a camera keeps every picture of the step");

typedef struct {
    Cube cubes[GRIPS][STATES]; // as they lay in the rig
    Picture pictures[GRIPS][STATES];
    bool shown[GRIPS][STICKERS_MAX];
    bool hidden[ARM_COUNT][DEPTH_COUNT][STICKERS_MAX]; // with no more of the others in than must be
} CameraFindings;

typedef struct {
    CalibrationSequence sequence;
    CalibratedRig *calibrated;
    Pose grips[GRIPS];
    CameraFindings views[RIG_CAMERAS_MAX];
    View in_grip[GRIPS]; // of the camera that is being located
} CameraSurvey;

static bool take_picture(const CalibrationSequence *sequence, int camera, Picture *picture)
{
    return change_detector_take_picture(&sequence->controller->parts, camera,
                                        sequence_still_ns(sequence, camera), PICTURE_SIDE, picture,
                                        NULL, sequence->error);
}

static bool take_known_pictures(CameraSurvey *survey)
{
    CalibrationSequence *sequence = &survey->sequence;
    for (int state = 0; state < STATES; state++) {
        if (!sequence_shuffle(sequence, TURNS_A_STATE))
            return false;
        for (int grip = 0; grip < GRIPS; grip++) {
            if (!sequence_grip(sequence, &survey->grips[grip]))
                return false;
            for (int camera = 0; camera < survey->calibrated->rig.cameras.count; camera++) {
                survey->views[camera].cubes[grip][state] = sequence_cube(sequence);
                if (!take_picture(sequence, camera, &survey->views[camera].pictures[grip][state]))
                    return false;
            }
        }
    }
    return true;
}

static void teach_known_pictures(const CameraFindings *findings, CalibratedCamera *camera)
{
    calibrated_camera_forget(camera);
    for (int grip = 0; grip < GRIPS; grip++)
        for (int state = 0; state < STATES; state++) {
            ViewExample example = view_example(&camera->view, &findings->pictures[grip][state],
                                               &findings->cubes[grip][state]);
            for (int place = 0; place < STICKERS_MAX; place++)
                if (view_sees(&camera->view, place) && !findings->shown[grip][place])
                    example.colours[place] = VIEW_HIDDEN;
            calibrated_camera_teach(camera, &example);
        }
}

// Each place's patch is taken from the grip that shows more of it. The other grip counts as showing
// the place only if it shows nearly as much.
static bool locate(CameraSurvey *survey, int index, Error *error)
{
    static const double LEAST_SHOWN = 0.7;
    CameraFindings *findings = &survey->views[index];
    CalibratedCamera *camera = &survey->calibrated->vision_calibration.cameras[index];
    const RigCamera *settings = &survey->calibrated->rig.cameras.at[index];
    for (int grip = 0; grip < GRIPS; grip++)
        if (!view_locate(findings->pictures[grip], findings->cubes[grip], STATES,
                         &survey->in_grip[grip], error))
            return FAIL_IN(error, "[%s]", settings->name);
    camera->view = survey->in_grip[0];
    for (int place = 0; place < STICKERS_MAX; place++) {
        Patch *patch = &camera->view.patches[place];
        if (survey->in_grip[1].patches[place].area > patch->area)
            *patch = survey->in_grip[1].patches[place];
        for (int grip = 0; grip < GRIPS; grip++)
            findings->shown[grip][place] =
                survey->in_grip[grip].patches[place].area > LEAST_SHOWN * patch->area;
    }
    teach_known_pictures(findings, camera);
    outline_fit(camera, settings->width, settings->height);
    return shift_find_landmarks(&camera->view, findings->pictures[0], STATES, &camera->landmarks,
                                error);
}

static bool refuse_blind_camera(const CameraSurvey *survey, int index, Error *error)
{
    const char *name = survey->calibrated->rig.cameras.at[index].name;
    const char *fault = picture_fault(&survey->views[index].pictures[0][0]);
    if (fault)
        return FAIL(error, ERROR_FAILED, "no sticker was found by [%s]: %s", name, fault);
    return FAIL(error, ERROR_FAILED,
                "no sticker was found in the pictures of [%s]. Check that the cube was solved and "
                "is in view, and that the arms turn the right way",
                name);
}

static bool learn_views(CameraSurvey *survey, Error *error)
{
    VisionCalibration *vision = &survey->calibrated->vision_calibration;
    const int cameras = survey->calibrated->rig.cameras.count;
    for (int i = 0; i < cameras; i++)
        if (!locate(survey, i, error))
            return false;
    return vision_calibration_fit(vision, cameras, error);
}

// Notes the places that do not show their colour, now that the arm is at this depth.
static bool find_hidden(CameraSurvey *survey, Arm arm, int depth)
{
    const Cube cube = sequence_cube(&survey->sequence);
    for (int camera = 0; camera < survey->calibrated->rig.cameras.count; camera++) {
        const View *view = &survey->calibrated->vision_calibration.cameras[camera].view;
        Picture picture;
        if (!take_picture(&survey->sequence, camera, &picture))
            return false;
        const ViewExample example = view_example(view, &picture, &cube);
        picture_release(&picture);
        bool matches[STICKERS_MAX];
        view_match(view, &example, matches);
        for (int place = 0; place < sticker_count(cube.size); place++)
            survey->views[camera].hidden[arm][depth][place] |= !matches[place];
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
    return find_hidden(survey, arm, depth);
}

// Tries every depth in several arrangements, since a finger may look like the sticker under it.
static bool try_depths(CameraSurvey *survey)
{
    const Kinematics *kinematics = &survey->calibrated->rig.kinematics;
    for (int state = 0; state < HIDING_STATES; state++) {
        if (!sequence_shuffle(&survey->sequence, TURNS_A_STATE))
            return false;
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

static int stickers_seen(const View *view, Face face)
{
    const int area = view->size * view->size;
    int count = 0;
    for (int place = (int)face * area; place < ((int)face + 1) * area; place++)
        count += view_sees(view, place);
    return count;
}

// A flipper is not tried, since it moves the cube. It may hide anything.
static void conclude(const CameraSurvey *survey, int index)
{
    const Kinematics *kinematics = &survey->calibrated->rig.kinematics;
    const CameraFindings *findings = &survey->views[index];
    const View *view = &survey->calibrated->vision_calibration.cameras[index].view;
    RigCamera *camera = &survey->calibrated->rig.cameras.at[index];
    const int area = kinematics->size * kinematics->size;
    camera->is_located = true;
    memset(camera->hidden_from, 0, sizeof camera->hidden_from);
    for (int place = 0; place < sticker_count(kinematics->size); place++) {
        uint8_t *from = camera->hidden_from[place];
        // No turn brings a fixed centre into view, so no scan must wait for one that a hub hides.
        const bool is_fixed = kinematics_fixes_centres(kinematics) && place % area == area / 2;
        camera->sees[place] =
            is_fixed ? stickers_seen(view, (Face)(place / area)) > 0 : view_sees(view, place);
        if (!view_sees(view, place))
            continue;
        EACH_ARM (arm, kinematics)
            for (int depth = kinematics->arms[arm].layers; depth > 0; depth--)
                if (findings->hidden[arm][depth][place] || kinematics->arms[arm].part.tips_cube)
                    from[arm] = (uint8_t)depth;
        for (int grip = 0; grip < GRIPS; grip++)
            if (!findings->shown[grip][place])
                account_for(&survey->grips[grip], from);
    }
}

static json_t *describe_face(const CalibratedCamera *calibrated, Face face)
{
    json_t *report = json_pack("{si}", "stickers", stickers_seen(&calibrated->view, face));
    if (!calibrated->has_grid[face])
        return report;
    const Grid *grid = &calibrated->grids[face];
    const double middle = (calibrated->view.size - 1) / 2.0;
    const Point2 at = grid_project(grid, middle, middle);
    const Point2 right = grid_project(grid, middle + 1, middle);
    const Point2 down = grid_project(grid, middle, middle + 1);
    json_object_update_new(
        report, json_pack("{si sb}", "turned_degrees",
                          (int)lround(atan2(at.x - down.x, down.y - at.y) * 180 / M_PI), "mirrored",
                          (right.x - at.x) * (down.y - at.y) < (right.y - at.y) * (down.x - at.x)));
    return report;
}

static void describe(const RigCamera *camera, const CalibratedCamera *calibrated, json_t *report)
{
    int hidden = 0;
    for (int place = 0; place < STICKERS_MAX; place++)
        hidden += memcmp(camera->hidden_from[place], (uint8_t[ARM_COUNT]){0}, ARM_COUNT) != 0;
    json_t *faces = json_object();
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (stickers_seen(&calibrated->view, face))
            json_object_setn_new(faces, &FACE_LETTERS[face], 1, describe_face(calibrated, face));
    json_object_update_new(report, json_pack("{so si}", "faces", faces, "behind_fingers", hidden));
}

// What was found must be enough to scan a whole cube.
static bool check_scan(const Controller *controller, Error *error)
{
    ScanPlan scan_plan = {0};
    const bool can_scan =
        scan_plan_make(&controller->planner->routes, &controller->parts.rig->cameras,
                       &controller->state, &scan_plan, error);
    scan_plan_release(&scan_plan);
    return can_scan;
}

static bool survey_all(CameraSurvey *survey, json_t *report, Error *error)
{
    CalibrationSequence *sequence = &survey->sequence;
    VisionCalibration *vision = &survey->calibrated->vision_calibration;
    RigCameras *cameras = &survey->calibrated->rig.cameras;
    for (int grip = 0; grip < GRIPS; grip++)
        survey->grips[grip] = sequence_open_grip(sequence, grip);
    if (!sequence_shuffle(sequence, FIRST_TURNS))
        return false;
    for (int i = 0; i < cameras->count; i++) {
        json_object_set_new(report, cameras->at[i].name, json_object());
        if (!exposure_calibrate(sequence, i, json_object_get(report, cameras->at[i].name)))
            return false;
    }
    calibrator_tell(sequence->calibrator, "Turning the cube to find its stickers and colours");
    if (!take_known_pictures(survey))
        return false;
    if (!learn_views(survey, error))
        return false;
    if (vision->has_colours && !try_depths(survey))
        return false;
    if (!sequence_end(sequence))
        return false;
    for (int i = 0; i < cameras->count; i++) {
        if (!view_has_colours(&vision->cameras[i].view))
            return refuse_blind_camera(survey, i, error);
        conclude(survey, i);
        describe(&cameras->at[i], &vision->cameras[i],
                 json_object_get(report, cameras->at[i].name));
    }
    if (!vision_calibration_use_usual_names(vision, cameras->count, error))
        return false;
    return check_scan(sequence->controller, error);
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
        for (int grip = 0; grip < GRIPS; grip++)
            for (int state = 0; state < STATES; state++)
                picture_release(&survey->views[camera].pictures[grip][state]);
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
    const bool ok = survey_all(survey, report, error);
    free_survey(survey);
    return ok;
}
