// A calibrated camera has its patches. For any other the grids are searched for again, since a scan
// keeps only its readings.
#include "vision/robot/sampled_places.h"

#include "common/rig/cameras/visibility.h"
#include "vision/grid/face.h"
#include "vision/robot/oblique_face.h"

#include <string.h>

static void find_face_on(const Observations *observations, int camera, const Picture *picture,
                         const int *stickers, Patch *patches)
{
    const RigCamera *settings = &observations->rig->cameras.at[camera];
    const int size = observations->rig->kinematics.size;
    int as_pictured[SIZE_LARGEST * SIZE_LARGEST] = {0};
    camera_order_as_pictured(settings, size, stickers, as_pictured);
    Grid grid = observations->stacks[camera].grid;
    if (!observations->stacks[camera].has_grid &&
        !grid_find(picture, size, face_hidden(as_pictured, size), &grid, &(Error){0}))
        return;
    for (int cell = 0; cell < size * size; cell++)
        patches[camera_place_pictured(settings, size, cell)] =
            patch_from_grid(&grid, cell % size, cell / size, picture->width, picture->height);
}

static void find_oblique(const RigCamera *camera, int size, const Picture *picture,
                         const int *stickers, Patch *patches)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        const int first = (int)face * size * size;
        Grid grid;
        if (!camera_sees_face(camera, face) ||
            !oblique_face_find(camera, face, picture, stickers + first, size, &grid, &(Error){0}))
            continue;
        for (int cell = 0; cell < size * size; cell++)
            patches[first + cell] =
                patch_from_grid(&grid, cell % size, cell / size, picture->width, picture->height);
    }
}

void sampled_places_find(const Observations *observations, int camera, const Picture *picture,
                         const int *stickers, Patch patches[STICKERS_MAX])
{
    const RigCamera *settings = &observations->rig->cameras.at[camera];
    memset(patches, 0, STICKERS_MAX * sizeof *patches);
    if (settings->is_located)
        memcpy(patches, observations->calibration->cameras[camera].view.patches,
               STICKERS_MAX * sizeof *patches);
    else if (settings->other_faces)
        find_oblique(settings, observations->rig->kinematics.size, picture, stickers, patches);
    else
        find_face_on(observations, camera, picture, stickers, patches);
}
