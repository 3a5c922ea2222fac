// Collects the readings of a robot's pictures, and resolves them. The grid is searched for in each
// picture, unless calibration says where it is.
#include "vision/robot/observations.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "common/rig/cameras/visibility.h"
#include "vision/grid/face.h"
#include "vision/refusal/picture_fault.h"
#include "vision/refusal/view_fault.h"
#include "vision/robot/oblique_face.h"

#include <string.h>

enum { FACES_IN_VIEW_MAX = 3 };

_Static_assert((int)VIEW_FRAMES_MAX >= (int)READINGS_FRAMES_MAX,
               "a picture that is kept adds a frame to the readings, which run out of room first");

Observations *observations_new(const Rig *rig, const VisionCalibration *calibration, Error *error)
{
    Observations *observations = memory_new(1, sizeof *observations, error);
    if (observations) {
        observations->rig = rig;
        observations->calibration = calibration;
        observations->readings.size = rig->kinematics.size;
    }
    return observations;
}

void observations_free(Observations *observations)
{
    for (int camera = 0; observations && camera < RIG_CAMERAS_MAX; camera++) {
        picture_stack_release(&observations->stacks[camera]);
        picture_release(&observations->first_pictures[camera]);
    }
    free(observations);
}

// Returns whether fingers hide too much for one picture to show its grid. On a small cube they
// cover half of a face. On a large one, two that are in line cut it apart, and one along its rim
// leaves the grid free to slip by a row.
static bool is_much_hidden(const Kinematics *kinematics, const RigCamera *camera)
{
    bool is_hidden = false;
    EACH_ARM (arm, kinematics) {
        const int line = camera->finger_line[arm];
        is_hidden |= line != FINGER_UNSEEN && (kinematics->size < SIZE_4X4X4 ||
                                               line == camera->finger_line[arm_opposite(arm)] ||
                                               line == 0 || line == kinematics->size - 1);
    }
    return is_hidden;
}

static const int *of_face(const int *stickers, Face face, int size)
{
    return stickers + face * (size_t)size * (size_t)size;
}

static bool shows_face(Face face, int size, const int *stickers)
{
    return face_hidden(of_face(stickers, face, size), size) != (1U << size * size) - 1;
}

static bool read_face_on(Observations *observations, int camera, const Picture *picture,
                         const int *stickers, Error *error)
{
    const Rig *rig = observations->rig;
    const RigCamera *settings = &rig->cameras.at[camera];
    const int size = rig->kinematics.size;
    if (!shows_face(settings->face, size, stickers))
        return true;
    // Turning the grid instead of the picture gives the same.
    int as_pictured[SIZE_LARGEST * SIZE_LARGEST] = {0};
    camera_order_as_pictured(settings, size, stickers, as_pictured);
    if (is_much_hidden(&rig->kinematics, settings))
        return picture_stack_add(&observations->stacks[camera], picture, as_pictured, size, error);
    return face_read(picture, as_pictured, &observations->readings, error);
}

static bool read_oblique(const RigCamera *camera, const Picture *picture, const int *stickers,
                         Readings *readings, Error *error)
{
    const int size = readings->size;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (camera_sees_face(camera, face) && shows_face(face, size, stickers) &&
            !oblique_face_read(camera, face, picture, of_face(stickers, face, size), readings,
                               error))
            return false;
    return true;
}

// Adds each face of a view's frame to the readings, as a frame of its own.
static bool add_readings(const ViewFrame *frame, Readings *readings, Error *error)
{
    const int area = readings->size * readings->size;
    int face = -1;
    for (int place = 0; place < sticker_count(readings->size); place++) {
        if (frame->stickers[place] < 0)
            continue;
        if (place / area != face && readings->frames == READINGS_FRAMES_MAX)
            return FAIL(error, ERROR_FAILED, "too many frames: the limit is %d",
                        READINGS_FRAMES_MAX);
        readings->frames += place / area != face;
        face = place / area;
        const uint8_t *rgb = frame->sample.rgb[place];
        readings->items[readings->count++] = (Reading){.sticker = (uint8_t)frame->stickers[place],
                                                       .frame = (uint8_t)(readings->frames - 1),
                                                       .place = (uint8_t)(place % area),
                                                       .rgb = {rgb[0], rgb[1], rgb[2]}};
    }
    return true;
}

// Samples the stickers where calibration found them.
static bool read_calibrated(Observations *observations, int camera, const Picture *picture,
                            const int *stickers, Error *error)
{
    const View *view = &observations->calibration->cameras[camera].view;
    ViewFrame frame = {.view = view, .sample = view_sample(view, picture)};
    for (int place = 0; place < STICKERS_MAX; place++)
        frame.stickers[place] = view_sees(view, place) ? stickers[place] : -1;
    const int before = observations->readings.frames;
    if (!add_readings(&frame, &observations->readings, error))
        return false;
    if (observations->readings.frames == before)
        return true;
    observations->frame_cameras[observations->frame_count] = (uint8_t)camera;
    observations->frames[observations->frame_count++] = frame;
    Picture *first = &observations->first_pictures[camera];
    return first->pixels || opencv_resize(picture, picture->width, picture->height, first, error);
}

bool observations_add(Observations *observations, int camera, const Picture *picture,
                      const int *stickers, Error *error)
{
    const RigCamera *settings = &observations->rig->cameras.at[camera];
    if (settings->is_located)
        return read_calibrated(observations, camera, picture, stickers, error);
    if (settings->other_faces)
        return read_oblique(settings, picture, stickers, &observations->readings, error);
    return read_face_on(observations, camera, picture, stickers, error);
}

void observations_forget(Observations *observations, const bool *stickers)
{
    Readings *readings = &observations->readings;
    int kept = 0;
    for (int i = 0; i < readings->count; i++)
        if (!stickers[readings->items[i].sticker])
            readings->items[kept++] = readings->items[i];
    readings->count = kept;
    for (int i = 0; i < observations->frame_count * STICKERS_MAX; i++) {
        int *sticker = &observations->frames[i / STICKERS_MAX].stickers[i % STICKERS_MAX];
        if (*sticker >= 0 && stickers[*sticker])
            *sticker = -1;
    }
}

bool observations_have_room(const Observations *observations, int stops)
{
    return observations->readings.frames +
               stops * observations->rig->cameras.count * FACES_IN_VIEW_MAX <=
           READINGS_FRAMES_MAX;
}

// The plainest fault in the pictures of a look's calibrated cameras.
typedef struct {
    const char *name; // of the camera; NULL if none has a fault
    ViewFault fault;
} CameraFinding;

// Returns whether the view's patches no longer lie on their stickers.
static bool is_misplaced(ViewFault fault)
{
    return fault.moved_stickers > 0 || fault.text == FAULT_LOST || fault.text == FAULT_MIRRORED;
}

// Misplaced patches come before any other fault.
static CameraFinding find_fault(const Observations *observations)
{
    CameraFinding finding = {0};
    for (int i = 0; i < observations->rig->cameras.count; i++) {
        const Picture *picture = &observations->first_pictures[i];
        if (!picture->pixels)
            continue;
        const CalibratedCamera *camera = &observations->calibration->cameras[i];
        const ViewFault fault = view_fault(&camera->view, &camera->landmarks, picture);
        if (is_misplaced(fault) ? !is_misplaced(finding.fault) : fault.text && !finding.name)
            finding = (CameraFinding){observations->rig->cameras.at[i].name, fault};
    }
    return finding;
}

static bool fail_misplaced(CameraFinding finding, Error *error)
{
    if (finding.fault.text == FAULT_MIRRORED)
        return FAIL(error, ERROR_FAILED, "[%s]: %s", finding.name, FAULT_MIRRORED);
    error_record(error, ERROR_FAILED, "[%s] has moved since it was calibrated", finding.name);
    if (finding.fault.moved_stickers > 0)
        error_append(error, ": the cube is about %.1f stickers from its place in the picture",
                     finding.fault.moved_stickers);
    else
        error_append(error, ", or there is no cube: the stickers are not where they were learnt");
    return FAIL_SUGGESTING(error, "fix the camera firmly", "calibrate camera");
}

bool observations_check_cameras(const Observations *observations, Error *error)
{
    const CameraFinding finding = find_fault(observations);
    return !is_misplaced(finding.fault) || fail_misplaced(finding, error);
}

bool observations_may_be_mirrored(const RigCameras *cameras, const Scan *scan)
{
    for (int i = 0; i < cameras->count; i++)
        if (!cameras->at[i].other_faces)
            return false;
    return scan->has_mirrored_colours;
}

// If the cube really had mirrored colours, the views would have learnt them.
static bool resolve_unaided(const Observations *observations, const VisionTuning *tuning,
                            Scan *scan, Error *error)
{
    if (!resolve_cube(&observations->readings, tuning, scan, error))
        return false;
    const bool has_learnt = observations->frame_count && observations->calibration->has_colours;
    if (!has_learnt || !observations_may_be_mirrored(&observations->rig->cameras, scan))
        return true;
    error_record(error, ERROR_FAILED,
                 "the cube's colours come out in mirror image, as if every picture were mirrored");
    return FAIL_SUGGESTING(error, "check the cameras' mirroring", "calibrate camera");
}

// Where the learnt colours leave a doubt, the full colour model may settle it, but not overrule
// them.
static bool settle_doubt(const Observations *observations, const VisionTuning *tuning, Scan *scan)
{
    Scan second;
    if (!resolve_cube(&observations->readings, tuning, &second, &(Error){0}))
        return false;
    if (!cube_equals_up_to_colours(&second.cube, &scan->cube))
        return false;
    Scan settled = {.cube = scan->cube, .confidence = second.confidence};
    memcpy(settled.weak, scan->doubtful, sizeof settled.weak);
    *scan = settled;
    return true;
}

bool observations_resolve(Observations *observations, const VisionTuning *tuning, Scan *scan,
                          double *drift, Error *error)
{
    *drift = 0;
    *scan = (Scan){0};
    for (int camera = 0; camera < observations->rig->cameras.count; camera++)
        if (!picture_stack_read(&observations->stacks[camera], &observations->readings, error))
            return FAIL_IN(error, "[%s]", observations->rig->cameras.at[camera].name);
    ViewOutcome outcome = {.verdict = VIEW_UNFAMILIAR};
    if (observations->frame_count && observations->calibration->has_colours)
        outcome = view_read(observations->frames, observations->frame_count, scan, error);
    *drift = outcome.drift;
    if (outcome.verdict == VIEW_SURE)
        return true;
    const CameraFinding finding = find_fault(observations);
    if (is_misplaced(finding.fault)) { // neither the readings nor a second look are of use
        *drift = 0;
        *scan = (Scan){.cube = scan->cube};
        return fail_misplaced(finding, error);
    }
    if (outcome.verdict == VIEW_UNSURE && settle_doubt(observations, tuning, scan))
        return true;
    const Scan by_view = *scan;
    if (outcome.verdict == VIEW_UNFAMILIAR && resolve_unaided(observations, tuning, scan, error))
        return true;
    // The full colour model knows no reflections, and may doubt too much for a second look.
    const int doubts = scan_count_marks(by_view.doubtful);
    if (doubts > 0 && doubts < scan_count_marks(scan->doubtful))
        *scan = by_view;
    if (finding.name)
        error_add_context(error, "[%s]: %s. " SCAN_WAS_REFUSED, finding.name, finding.fault.text);
    return false;
}
