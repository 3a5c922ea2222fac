// The camera step: exposure, where the stickers are, and what the fingers hide.
#include "calibration/cameras/exposure.h"
#include "calibration/cameras/locate.h"
#include "calibration/sequence/change_detector.h"
#include "common/base/memory.h"
#include "controller/robot/homing/homing.h"
#include "motion/plan/scan_plan.h"

#include <math.h>
#include <string.h>

enum { FIRST_TURNS = 12, TURNS_A_STATE = 4, HIDING_STATES = 3 };

static const double LEAST_CHANGE = 0.4; // of a sticker's spread, when a finger comes over it

typedef struct {
    Portraits portraits;
    Located located;
    float bare[STICKERS_MAX][3]; // in this arrangement
    bool hidden[ARM_COUNT][DEPTH_COUNT][STICKERS_MAX]; // with no more of the others in than must be
} View;

typedef struct {
    Parade parade;
    CalibratedRig *fitted;
    Pose grips[LOCATE_GRIPS];
    View views[RIG_CAMERAS_MAX];
} Survey;

static bool take_portraits(Survey *survey)
{
    Parade *parade = &survey->parade;
    bool ok = true;
    for (int i = 0; ok && i < LOCATE_STATES * LOCATE_GRIPS; i++) {
        const int state = i / LOCATE_GRIPS;
        const int grip = i % LOCATE_GRIPS;
        ok = (grip || parade_shuffle(parade, TURNS_A_STATE)) &&
             parade_grip(parade, &survey->grips[grip]);
        for (int camera = 0; ok && camera < survey->fitted->rig.cameras.count; camera++) {
            Portraits *portraits = &survey->views[camera].portraits;
            portraits->cubes[state] = parade_cube(parade);
            ok =
                watch_picture(parade->controller, camera, parade_still_ns(parade, camera), LOCATE_SIDE,
                              &portraits->pictures[grip][state], &portraits->scale, NULL,
                              parade->error) &&
                (portraits->pictures[grip][state].stride == portraits->pictures[0][0].stride &&
                         portraits->pictures[grip][state].height == portraits->pictures[0][0].height
                     ? true
                     : FAIL(parade->error, ERROR_FAILED,
                            "the camera's pictures changed their size"));
        }
    }
    return ok;
}

// `bare_grip` is the open grip that the arms are in, or -1 to look for what `arm` hides at `depth`.
static bool read_stickers(Survey *survey, int bare_grip, Arm arm, int depth)
{
    const Parade *parade = &survey->parade;
    const Rig *rig = &survey->fitted->rig;
    for (int camera = 0; camera < rig->cameras.count; camera++) {
        View *view = &survey->views[camera];
        Picture picture;
        double scale = 1;
        if (!watch_picture(parade->controller, camera, parade_still_ns(parade, camera), LOCATE_SIDE,
                           &picture, &scale, NULL, parade->error))
            return false;
        for (int sticker = 0; sticker < sticker_count(rig->kinematics.size); sticker++) {
            float rgb[3];
            if (view->located.spread[sticker] <= 0)
                continue;
            vision_calibration_sample(&survey->fitted->optics.cameras[camera], rig->kinematics.size, sticker,
                          &picture, scale, rgb);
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

// Several arrangements, since a finger may look like the sticker under it.
static bool try_depths(Survey *survey)
{
    Parade *parade = &survey->parade;
    const Rig *rig = &survey->fitted->rig;
    bool ok = true;
    for (int state = 0; ok && state < HIDING_STATES; state++) {
        ok = parade_shuffle(parade, TURNS_A_STATE);
        for (int grip = 0; ok && grip < LOCATE_GRIPS; grip++)
            ok = parade_grip(parade, &survey->grips[grip]) && read_stickers(survey, grip, ARM_R, 0);
        EACH_ARM (arm, &rig->kinematics)
            for (int depth = 1; ok && depth <= rig->kinematics.arms[arm].layers; depth++) {
                Pose pose = {0};
                pose.at[joint_of_slide(arm)] = depth;
                if (!mechanism_holds(&rig->kinematics, &pose))
                    pose.at[joint_of_slide(arm_opposite(arm))] =
                        kinematics_hold_depth(&rig->kinematics, arm);
                ok = !mechanism_holds(&rig->kinematics, &pose) ||
                     rig->kinematics.arms[arm].part == PART_FLIPPER ||
                     (parade_grip(parade, &pose) && read_stickers(survey, -1, arm, depth));
            }
    }
    return ok;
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
static void conclude(const Survey *survey, const View *view, RigCamera *camera)
{
    const Rig *rig = &survey->fitted->rig;
    const int area = rig->kinematics.size * rig->kinematics.size;
    camera->is_located = true;
    memset(camera->hidden_from, 0, sizeof camera->hidden_from);
    for (int sticker = 0; sticker < sticker_count(rig->kinematics.size); sticker++) {
        uint8_t *from = camera->hidden_from[sticker];
        // A centre that never moves shows no change, but lies where the others put it.
        const bool is_fixed =
            rig->kinematics.mechanism == MECHANISM_DIRECT && sticker % area == area / 2;
        camera->sees[sticker] =
            is_fixed ? view->located.has_face[sticker / area] : view->located.spread[sticker] > 0;
        if (!camera->sees[sticker])
            continue;
        EACH_ARM (arm, &rig->kinematics)
            for (int depth = rig->kinematics.arms[arm].layers; depth > 0; depth--)
                if (view->hidden[arm][depth][sticker] ||
                    rig->kinematics.arms[arm].part == PART_FLIPPER)
                    from[arm] = (uint8_t)depth;
        for (int grip = 0; grip < LOCATE_GRIPS; grip++)
            if (!view->located.seen[grip][sticker])
                account_for(&survey->grips[grip], from);
    }
}

static bool describe(const RigCamera *camera, const CalibratedCamera *optics, int size, json_t *report,
                     Error *error)
{
    int counts[FACE_COUNT] = {0};
    int hidden = 0;
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        counts[sticker_face(size, sticker)] += camera->sees[sticker];
        hidden += memcmp(camera->hidden_from[sticker], (uint8_t[ARM_COUNT]){0}, ARM_COUNT) != 0;
    }
    json_t *faces = json_object();
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const Grid *grid = &optics->grids[face];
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
    return json_object_size(faces) ||
           FAIL(error, ERROR_FAILED,
                "no sticker was found in the pictures of [%s]. Check that the cube was solved and "
                "is in view, and that the arms turn the right way",
                camera->name);
}

static bool survey_all(Survey *survey, json_t *report)
{
    Parade *parade = &survey->parade;
    CalibratedRig *fitted = survey->fitted;
    Rig *rig = &fitted->rig;
    fitted->optics.has_colours = false;
    for (int grip = 0; grip < LOCATE_GRIPS; grip++)
        survey->grips[grip] = parade_open_grip(parade, grip);
    bool ok = parade_shuffle(parade, FIRST_TURNS);
    for (int i = 0; ok && i < rig->cameras.count; i++) {
        json_object_set_new(report, rig->cameras.at[i].name, json_object());
        ok = exposure_calibrate(parade, i, json_object_get(report, rig->cameras.at[i].name));
    }
    if (ok)
        calibrator_tell(parade->calibrator, "Turning the cube to find its stickers");
    ok = ok && take_portraits(survey);
    for (int i = 0; ok && i < rig->cameras.count; i++)
        locate_stickers(&survey->views[i].portraits, &fitted->optics.cameras[i],
                        &survey->views[i].located);
    ok = ok && try_depths(survey) && parade_end(parade);
    for (int i = 0; ok && i < rig->cameras.count; i++) {
        conclude(survey, &survey->views[i], &rig->cameras.at[i]);
        ok = describe(&rig->cameras.at[i], &fitted->optics.cameras[i], rig->kinematics.size,
                      json_object_get(report, rig->cameras.at[i].name), parade->error);
    }
    ScanPlan tour = {0};
    ok = ok && scan_plan_make(&parade->controller->planner->routes, &parade->controller->parts.rig->cameras,
                         &parade->controller->stance, &tour, parade->error);
    scan_plan_release(&tour);
    return ok;
}

static bool get_solved_cube(const Calibrator *calibrator, Error *error)
{
    Station *station = calibrator->station;
    int32_t steps[JOINT_COUNT];
    if (!station_positions(station, steps, error))
        return false;
    const bool is_open = station_pose_at(station, steps) == LATCH_OPEN;
    int is_solved = !is_open;
    if (is_solved && calibrator->ask &&
        !calibrator_ask(calibrator, ASK_SOLVED, -1, 0, &is_solved, error))
        return false;
    return is_solved ||
           ((is_open || (calibrator_ask(calibrator, ASK_TAKE_OUT, -1, 0, NULL, error) &&
                         homing_release_cube(station->rig, station->driver, steps, error))) &&
            calibrator_ask(calibrator, ASK_HOLD, -1, 0, NULL, error));
}

bool calibrate_camera(const Calibrator *calibrator, json_t *report, Error *error)
{
    Station *station = calibrator->station;
    Survey *survey = memory_new(1, sizeof *survey, error);
    bool ok = survey && latch_check_homed(&station->latch, error) &&
              station_connect_cameras(station, error) && station_begin(station, error);
    if (ok) {
        survey->fitted = calibrator->fitted;
        ok = station_end(station,
                         get_solved_cube(calibrator, error) &&
                             parade_begin(&survey->parade, calibrator, error) &&
                             survey_all(survey, report),
                         error);
        controller_free(survey->parade.controller);
    }
    for (int i = 0; survey && i < RIG_CAMERAS_MAX * LOCATE_GRIPS * LOCATE_STATES; i++)
        picture_release(&survey->views[i % RIG_CAMERAS_MAX]
                             .portraits.pictures[i / RIG_CAMERAS_MAX % LOCATE_GRIPS]
                                                [i / RIG_CAMERAS_MAX / LOCATE_GRIPS]);
    free(survey);
    return ok;
}
