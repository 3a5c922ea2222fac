// Finds the grid in each picture, unless calibration says where it is.
#include "vision/robot/observations.h"

#include "common/base/memory.h"
#include "common/rig/cameras/visibility.h"
#include "vision/calibrated/corner.h"
#include "vision/calibrated/known_colours.h"
#include "vision/face.h"

enum { FACES_IN_VIEW_MAX = 3 };

Observations *observations_new(const Rig *rig, const VisionCalibration *optics, Error *error)
{
    Observations *sightings = memory_new(1, sizeof *sightings, error);
    if (sightings) {
        sightings->rig = rig;
        sightings->optics = optics;
        sightings->readings.size = rig->kinematics.size;
    }
    return sightings;
}

void observations_free(Observations *sightings)
{
    for (int camera = 0; sightings && camera < RIG_CAMERAS_MAX; camera++)
        stack_release(&sightings->stacks[camera]);
    free(sightings);
}

// On a small cube, fingers cover half of a face. On a large one, two that are in line cut it apart,
// and one along its rim leaves the grid free to slip by a row.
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

static bool find_and_read(Observations *sightings, const RigCamera *camera, const Picture *picture,
                          const int *stickers, Error *error)
{
    // Turning the grid instead of the picture gives the same.
    const int size = sightings->rig->kinematics.size;
    const Symmetry upright = symmetry_about(camera->face, camera->rotation);
    int as_pictured[SIZE_LARGEST * SIZE_LARGEST];
    for (int place = 0; place < size * size; place++)
        as_pictured[place] =
            stickers[symmetry_move_sticker(upright, size, (int)camera->face * size * size + place)];
    if (is_much_hidden(&sightings->rig->kinematics, camera))
        return stack_add(&sightings->stacks[camera - sightings->rig->cameras.at], picture,
                         as_pictured, size, error);
    return face_read(picture, as_pictured, &sightings->readings, error);
}

bool observations_add(Observations *sightings, int camera, const Picture *picture, const int *stickers,
                   Error *error)
{
    const RigCamera *settings = &sightings->rig->cameras.at[camera];
    Readings *readings = &sightings->readings;
    const size_t area = (size_t)readings->size * (size_t)readings->size;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        bool shows = false;
        for (size_t place = face * area; place < (face + 1) * area; place++)
            shows |=
                stickers[place] >= 0 &&
                (settings->is_located ? settings->sees[place] : camera_sees_face(settings, face));
        if (shows && !settings->is_located &&
            !(settings->other_faces
                  ? corner_read(settings, face, picture, stickers + face * area, readings, error)
                  : find_and_read(sightings, settings, picture, stickers, error)))
            return false;
        if (!shows || !settings->is_located)
            continue;
        if (readings->frames == READINGS_FRAMES_MAX)
            return FAIL(error, ERROR_FAILED, "too many frames: the limit is %d",
                        READINGS_FRAMES_MAX);
        sightings->camera[readings->frames] = (uint8_t)camera;
        sightings->face[readings->frames] = (uint8_t)face;
        face_sample(picture, &sightings->optics->cameras[camera].grids[face],
                    stickers + face * area, readings);
    }
    return true;
}

void observations_forget(Observations *sightings, const bool *stickers)
{
    Readings *readings = &sightings->readings;
    int kept = 0;
    for (int i = 0; i < readings->count; i++)
        if (!stickers[readings->items[i].sticker])
            readings->items[kept++] = readings->items[i];
    readings->count = kept;
}

bool observations_have_room(const Observations *sightings, int stops)
{
    return sightings->readings.frames + stops * sightings->rig->cameras.count * FACES_IN_VIEW_MAX <=
           READINGS_FRAMES_MAX;
}

bool observations_resolve(Observations *sightings, const VisionTuning *tuning, Scan *scan, double *drift,
                       Error *error)
{
    *drift = 0;
    *scan = (Scan){0};
    for (int camera = 0; camera < sightings->rig->cameras.count; camera++)
        if (!stack_read(&sightings->stacks[camera], &sightings->readings, error))
            return FAIL_IN(error, "[%s]", sightings->rig->cameras.at[camera].name);
    const KnownResult known = sightings->optics && sightings->optics->has_colours
                                  ? known_colours_resolve(sightings, scan, drift, error)
                                  : KNOWN_UNSURE;
    if (known != KNOWN_UNSURE)
        return known == KNOWN_SURE;
    return resolve_cube(&sightings->readings, tuning, scan, error);
}
