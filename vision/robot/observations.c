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

static bool find_and_read(Observations *observations, const RigCamera *camera,
                          const Picture *picture, const int *stickers, Error *error)
{
    // Turning the grid instead of the picture gives the same.
    const int size = observations->rig->kinematics.size;
    int as_pictured[SIZE_LARGEST * SIZE_LARGEST] = {0};
    for (int cell = 0; cell < size * size; cell++)
        as_pictured[cell] = stickers[camera_place_pictured(camera, size, cell)];
    if (is_much_hidden(&observations->rig->kinematics, camera))
        return picture_stack_add(&observations->stacks[camera - observations->rig->cameras.at],
                                 picture, as_pictured, size, error);
    return face_read(picture, as_pictured, &observations->readings, error);
}

// Whether the camera sees some sticker of this face of the rig's frame.
static bool shows_face(const RigCamera *camera, Face face, size_t area, const int *stickers)
{
    for (size_t place = face * area; place < (face + 1) * area; place++)
        if (stickers[place] >= 0 && camera_sees_face(camera, face))
            return true;
    return false;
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
    Readings *readings = &observations->readings;
    const size_t area = (size_t)readings->size * (size_t)readings->size;
    bool ok = true;
    for (Face face = FACE_U; ok && face < FACE_COUNT; face++) {
        if (!shows_face(settings, face, area, stickers))
            continue;
        if (settings->other_faces)
            ok =
                oblique_face_read(settings, face, picture, stickers + face * area, readings, error);
        else
            ok = find_and_read(observations, settings, picture, stickers, error);
    }
    return ok;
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

static bool has_moved(ViewFault fault)
{
    return fault.moved_stickers > 0 || fault.text == FAULT_LOST;
}

// A camera that has moved comes before any other fault.
static CameraFinding find_fault(const Observations *observations)
{
    CameraFinding finding = {0};
    for (int i = 0; i < observations->rig->cameras.count; i++) {
        const Picture *picture = &observations->first_pictures[i];
        if (!picture->pixels)
            continue;
        const CalibratedCamera *camera = &observations->calibration->cameras[i];
        const ViewFault fault = view_fault(&camera->view, &camera->landmarks, picture);
        if (has_moved(fault) ? !has_moved(finding.fault) : fault.text && !finding.name)
            finding = (CameraFinding){observations->rig->cameras.at[i].name, fault};
    }
    return finding;
}

static bool fail_moved(CameraFinding finding, Error *error)
{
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
    return !has_moved(finding.fault) || fail_moved(finding, error);
}

// Corner cameras that are all mirrored show a legal cube, with its colours in mirror image. The
// views would have learnt a cube that really has such colours.
static bool resolve_unaided(const Observations *observations, const VisionTuning *tuning,
                            Scan *scan, Error *error)
{
    if (!resolve_cube(&observations->readings, tuning, scan, error))
        return false;
    const RigCameras *cameras = &observations->rig->cameras;
    bool may_be_mirrored = scan->has_mirrored_colours;
    for (const RigCamera *camera = cameras->at; camera < cameras->at + cameras->count; camera++)
        may_be_mirrored &=
            camera->other_faces && (!camera->is_located || observations->calibration->has_colours);
    if (!may_be_mirrored)
        return true;
    error_record(error, ERROR_FAILED,
                 "the cube's colours come out in mirror image, as if every picture were mirrored");
    return FAIL_SUGGESTING(error, "turn the cameras' mirroring off, or", "calibrate camera");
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
    *scan = (Scan){.cube = scan->cube, .confidence = second.confidence};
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
    const CameraFinding finding =
        outcome.verdict == VIEW_SURE ? (CameraFinding){0} : find_fault(observations);
    if (has_moved(finding.fault) || finding.fault.text == FAULT_MIRRORED) {
        *scan = (Scan){.cube = scan->cube}; // no second look would help
        if (has_moved(finding.fault))
            return fail_moved(finding, error);
        return FAIL(error, ERROR_FAILED, "[%s]: %s", finding.name, FAULT_MIRRORED);
    }
    *drift = outcome.drift;
    if (outcome.verdict == VIEW_SURE)
        return true;
    if (outcome.verdict == VIEW_UNSURE && settle_doubt(observations, tuning, scan))
        return true;
    if (outcome.verdict == VIEW_UNFAMILIAR && resolve_unaided(observations, tuning, scan, error))
        return true;
    if (finding.name)
        error_add_context(error, "[%s]: %s. " SCAN_WAS_REFUSED, finding.name, finding.fault.text);
    return false;
}
