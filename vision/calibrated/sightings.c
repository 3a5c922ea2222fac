// Finds the grid in each picture, unless calibration says where it is.
#include "vision/calibrated/sightings.h"

#include "common/base/memory.h"
#include "vision/calibrated/known_colours.h"
#include "vision/face.h"

enum { FACES_IN_VIEW_MAX = 3 };

Sightings *sightings_new(const Rig *rig, const Optics *optics, Error *error)
{
    Sightings *sightings = memory_new(1, sizeof *sightings, error);
    if (sightings) {
        sightings->rig = rig;
        sightings->optics = optics;
        sightings->readings.size = rig->size;
    }
    return sightings;
}

static bool find_and_read(Sightings *sightings, const RigCamera *camera, const Picture *picture,
                          const int *stickers, Error *error)
{
    // Turning the grid instead of the picture gives the same.
    const int size = sightings->rig->size;
    const Symmetry upright = symmetry_about(camera->face, camera->rotation);
    int as_pictured[SIZE_LARGEST * SIZE_LARGEST];
    for (int place = 0; place < size * size; place++)
        as_pictured[place] =
            stickers[symmetry_move_sticker(upright, size, (int)camera->face * size * size + place)];
    return face_read(picture, as_pictured, &sightings->readings, error);
}

bool sightings_add(Sightings *sightings, int camera, const Picture *picture, const int *stickers,
                   Error *error)
{
    const RigCamera *settings = &sightings->rig->cameras[camera];
    Readings *readings = &sightings->readings;
    const size_t area = (size_t)readings->size * (size_t)readings->size;
    if (!settings->is_located)
        return find_and_read(sightings, settings, picture, stickers, error);
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        bool shows = false;
        for (size_t place = face * area; place < (face + 1) * area; place++)
            shows |= settings->sees[place] && stickers[place] >= 0;
        if (!shows)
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

void sightings_forget(Sightings *sightings, const bool *stickers)
{
    Readings *readings = &sightings->readings;
    int kept = 0;
    for (int i = 0; i < readings->count; i++)
        if (!stickers[readings->items[i].sticker])
            readings->items[kept++] = readings->items[i];
    readings->count = kept;
}

bool sightings_have_room(const Sightings *sightings, int stops)
{
    return sightings->readings.frames + stops * sightings->rig->camera_count * FACES_IN_VIEW_MAX <=
           READINGS_FRAMES_MAX;
}

bool sightings_resolve(const Sightings *sightings, const VisionTuning *tuning, Scan *scan,
                       double *drift, Error *error)
{
    *drift = 0;
    return (sightings->optics && sightings->optics->has_colours &&
            known_colours_resolve(sightings, scan, drift)) ||
           resolve_cube(&sightings->readings, tuning, scan, error);
}
