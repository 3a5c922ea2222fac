// Finds the six photos in a folder, and the cube's size and faces in them.
#include "vision/photos/photos.h"

#include "common/base/io/file.h"
#include "common/base/workers.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"
#include "vision/grid/face.h"
#include "vision/refusal/picture_fault.h"

#include <stdatomic.h>
#include <string.h>

enum { PHOTO_SIDE = 900, THREADS_MAX = 3 };

// What the threads that look for grids share. Each takes the next photo in turn.
typedef struct {
    Photos *photos;
    atomic_int next;
    bool failed[FACE_COUNT];
    Error errors[FACE_COUNT];
} GridJob;

// Loads a photo, and shrinks it if its decoder has not.
static bool load(FacePhoto *photo, Error *error)
{
    if (!picture_read(photo->path, PHOTO_SIDE, &photo->picture, error))
        return false;
    Picture whole = photo->picture;
    const int shrink = (whole.width > whole.height ? whole.width : whole.height) / PHOTO_SIDE;
    if (shrink < 2)
        return true;
    const bool ok = opencv_resize(&whole, (whole.width + shrink - 1) / shrink,
                                  (whole.height + shrink - 1) / shrink, &photo->picture, error);
    picture_release(&whole);
    return ok || FAIL_IN(error, "%s", photo->path);
}

static bool find_grids_in(FacePhoto *photo, Error *error)
{
    if (!photo->picture.pixels && !load(photo, error))
        return false;
    return grid_find_any(&photo->picture, &photo->grids, error) ||
           FAIL_IN(error, "%s", photo->path);
}

static void find_grids_worker(void *context)
{
    GridJob *job = context;
    for (int face; (face = atomic_fetch_add(&job->next, 1)) < FACE_COUNT;) {
        FacePhoto *photo = &job->photos->of[face];
        Error *error = &job->errors[face];
        job->failed[face] = !find_grids_in(photo, error);
    }
}

bool photos_find(Photos *photos, const char *folder, Error *error)
{
    if (!photo_folder_list(folder, &photos->folder, error))
        return false;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (!file_join_path(photos->of[face].path, folder, photos->folder.names[face], error))
            return false;
    return true;
}

static int count_showing(const Photos *photos, int size)
{
    int count = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        count += grids_fit(&photos->of[face].grids, size);
    return count;
}

// Returns the size with the most merit over these photos, or 0 if none has any face.
static int likeliest_size(const FacePhoto *photos, int count)
{
    int best = 0;
    double most = 0;
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        double merit = 0;
        for (int i = 0; i < count; i++)
            merit += photos[i].grids.merit[size];
        best = merit > most ? size : best;
        most = merit > most ? merit : most;
    }
    return best;
}

bool photos_find_grids(Photos *photos, int size, Error *error)
{
    GridJob job = {.photos = photos};
    Workers workers;
    const int cores = workers_available();
    if (!workers_start(&workers, cores < THREADS_MAX ? cores : THREADS_MAX, find_grids_worker, &job,
                       error))
        return false;
    workers_join(&workers);
    const bool as_asked = size && count_showing(photos, size) == FACE_COUNT;
    photos->size = as_asked ? size : likeliest_size(photos->of, FACE_COUNT);
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (job.failed[face]) {
            *error = job.errors[face];
            return false;
        }
    return true;
}

static bool fail_for_missing_face(const Photos *photos, Error *error)
{
    const int size = photos->size;
    const bool is_known = size && count_showing(photos, size) > FACE_COUNT / 2;
    const FacePhoto *photo = photos->of;
    while (grids_fit(&photo->grids, size))
        photo++;
    const int own = likeliest_size(photo, 1);
    if (photo->grids.shows_several)
        error_record(error, ERROR_FAILED, "%s", GRID_SEVERAL_FACES);
    else if (!size && grids_fit(&photo->grids, SIZE_SMALLEST))
        error_record(error, ERROR_FAILED,
                     "no seams show on this plain face, so the cube's size is unknown; give the "
                     "puzzle, or take the photos again closer and in focus");
    else if (is_known && own > SIZE_SMALLEST && // a face of four is most often clutter
             !picture_fault_of_cube(&photo->picture))
        error_record(error, ERROR_FAILED,
                     "this shows a %dx%d face, but the other photos %dx%d ones; take it again, "
                     "with the whole face in view",
                     own, own, size, size);
    else
        error_record(error, ERROR_FAILED, "found no cube in this picture; %s",
                     picture_fault_of_missing_face(&photo->picture));
    error_add_context(error, "%s", photo->path);
    for (int others = 0; ++photo < photos->of + FACE_COUNT;)
        if (!grids_fit(&photo->grids, size))
            error_append(error, "%s %s", others++ ? "," : ". Check also:", basename(photo->path));
    return false;
}

bool photos_read(const Photos *photos, Readings *readings, Error *error)
{
    const int size = photos->size;
    if (count_showing(photos, size) < FACE_COUNT)
        return fail_for_missing_face(photos, error);
    readings->size = size;
    readings->frames = FACE_COUNT;
    readings->count = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        face_sample_photo(&photos->of[face].picture, &photos->of[face].grids.grid[size], face,
                          readings);
    return true;
}

void photos_explain_refusal(const Photos *photos, Error *error)
{
    for (const FacePhoto *photo = photos->of; photo < photos->of + FACE_COUNT; photo++) {
        const char *fault = picture_fault_of_cube(&photo->picture);
        if (fault) {
            error_add_context(error, "%s: %s. " SCAN_WAS_REFUSED, basename(photo->path), fault);
            return;
        }
    }
}

void photos_release(Photos *photos)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        picture_release(&photos->of[face].picture);
}
