// Collects the readings of a robot's pictures, and resolves them. The grid is searched for in each
// picture, unless calibration says where it is.
#include "vision/robot/observations.h"

#include "common/base/memory.h"
#include "common/rig/cameras/visibility.h"
#include "vision/grid/face.h"
#include "vision/refusal/picture_fault.h"
#include "vision/robot/oblique_face.h"

enum { FACES_IN_VIEW_MAX = 3 };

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
    for (int camera = 0; observations && camera < RIG_CAMERAS_MAX; camera++)
        picture_stack_release(&observations->stacks[camera]);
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
    const Symmetry upright = symmetry_about(camera->face, camera->rotation);
    int as_pictured[SIZE_LARGEST * SIZE_LARGEST];
    for (int place = 0; place < size * size; place++)
        as_pictured[place] =
            stickers[symmetry_move_sticker(upright, size, (int)camera->face * size * size + place)];
    if (is_much_hidden(&observations->rig->kinematics, camera))
        return picture_stack_add(&observations->stacks[camera - observations->rig->cameras.at],
                                 picture, as_pictured, size, error);
    return face_read(picture, as_pictured, &observations->readings, error);
}

// Whether the camera sees some sticker of this face of the rig's frame.
static bool shows_face(const RigCamera *camera, Face face, size_t area, const int *stickers)
{
    for (size_t place = face * area; place < (face + 1) * area; place++)
        if (stickers[place] >= 0 &&
            (camera->is_located ? camera->sees[place] : camera_sees_face(camera, face)))
            return true;
    return false;
}

// Samples a face where calibration found its grid.
static bool read_calibrated(Observations *observations, int camera, Face face,
                            const Picture *picture, const int *face_stickers, Error *error)
{
    Readings *readings = &observations->readings;
    if (readings->frames == READINGS_FRAMES_MAX)
        return FAIL(error, ERROR_FAILED, "too many frames: the limit is %d", READINGS_FRAMES_MAX);
    observations->sources[readings->frames] = (FrameSource){(uint8_t)camera, (uint8_t)face};
    face_sample(picture, &observations->calibration->cameras[camera].grids[face], face_stickers,
                readings);
    return true;
}

bool observations_add(Observations *observations, int camera, const Picture *picture,
                      const int *stickers, Error *error)
{
    const RigCamera *settings = &observations->rig->cameras.at[camera];
    Readings *readings = &observations->readings;
    const size_t area = (size_t)readings->size * (size_t)readings->size;
    const char *fault = settings->is_located ? picture_fault(picture) : NULL;
    if (fault)
        observations->faults[camera] = fault;
    bool ok = true;
    for (Face face = FACE_U; ok && face < FACE_COUNT; face++) {
        const int *face_stickers = stickers + face * area;
        if (!shows_face(settings, face, area, stickers))
            continue;
        if (settings->is_located)
            ok = read_calibrated(observations, camera, face, picture, face_stickers, error);
        else if (settings->other_faces)
            ok = oblique_face_read(settings, face, picture, face_stickers, readings, error);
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
}

bool observations_have_room(const Observations *observations, int stops)
{
    return observations->readings.frames +
               stops * observations->rig->cameras.count * FACES_IN_VIEW_MAX <=
           READINGS_FRAMES_MAX;
}

static bool resolve(Observations *observations, const VisionTuning *tuning, Scan *scan,
                    double *drift, Error *error)
{
    *drift = 0;
    *scan = (Scan){0};
    for (int camera = 0; camera < observations->rig->cameras.count; camera++)
        if (!picture_stack_read(&observations->stacks[camera], &observations->readings, error))
            return FAIL_IN(error, "[%s]", observations->rig->cameras.at[camera].name);
    const CalibratedResult result =
        observations->calibration && observations->calibration->has_colours
            ? calibrated_colours_resolve(&observations->readings, observations->sources,
                                         observations->calibration, scan, drift, error)
            : CALIBRATED_UNSURE;
    if (result != CALIBRATED_UNSURE)
        return result == CALIBRATED_SURE;
    return resolve_cube(&observations->readings, tuning, scan, error);
}

bool observations_resolve(Observations *observations, const VisionTuning *tuning, Scan *scan,
                          double *drift, Error *error)
{
    if (resolve(observations, tuning, scan, drift, error))
        return true;
    const RigCameras *cameras = &observations->rig->cameras;
    for (int camera = 0; camera < cameras->count; camera++)
        if (observations->faults[camera])
            return FAIL_IN(error, "[%s]: %s. The scan was refused", cameras->at[camera].name,
                           observations->faults[camera]);
    return false;
}
