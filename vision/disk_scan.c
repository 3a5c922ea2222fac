// Takes a folder of photos, or a file of readings, through to a cube.
#include "vision/disk_scan.h"

#include "common/base/io/file.h"
#include "common/base/memory.h"
#include "common/picture/picture_file.h"
#include "vision/photos/annotate.h"

#include <unistd.h>

typedef struct {
    Photos photos;
    Readings readings;
} DiskInput;

static bool load_photos(DiskInput *input, const char *folder, int size, Error *error)
{
    return photos_find(&input->photos, folder, error) &&
           photos_find_grids(&input->photos, size, error) &&
           photos_read(&input->photos, &input->readings, error);
}

static bool load_readings(DiskInput *input, const char *path, Error *error)
{
    if (readings_load(path, &input->readings, error))
        return annotate_paint_readings(&input->readings, &input->photos, error);
    if (picture_has_ending(path) && access(path, F_OK) == 0)
        error_record(error, ERROR_INPUT,
                     "%s: this is one picture; give the folder that has the six photos", path);
    return false;
}

// A refusal that has a guess names stickers and photos by letters, which must then be explained.
static bool resolve_unnamed(const DiskInput *input, const VisionTuning *tuning, Scan *scan,
                            Error *error)
{
    if (resolve_unnamed_cube(&input->readings, tuning, scan, error))
        return true;
    for (Face face = FACE_U; scan->cube.size && face < FACE_COUNT; face++)
        error_append(error, "%s %c is %s", face == FACE_U ? ". Here" : ",", FACE_LETTERS[face],
                     input->photos.folder.names[face]);
    return false;
}

static bool scan_input(DiskInput *input, const char *path, int size, Scan *scan, Error *error)
{
    const bool has_photos = file_is_folder(path);
    Readings *readings = &input->readings;
    if (!(has_photos ? load_photos(input, path, size, error) : load_readings(input, path, error)))
        return false;
    const int seen = readings->size;
    if (size && seen != size)
        return FAIL(error, ERROR_INPUT,
                    "%s: this is a %dx%dx%d, not a %dx%dx%d; correct --puzzle, or leave it out",
                    path, seen, seen, seen, size, size, size);
    const VisionTuning tuning = vision_tuning_default();
    const bool may_be_turned = has_photos || readings->may_be_turned;
    const bool ok = has_photos && !input->photos.folder.has_face_names
                        ? resolve_unnamed(input, &tuning, scan, error)
                    : may_be_turned ? resolve_turned_cube(readings, &tuning, scan, error)
                                    : resolve_upright_cube(readings, &tuning, scan, error);
    if (!ok && has_photos)
        photos_explain_refusal(&input->photos, error);
    return ok || FAIL_IN(error, "%s", path);
}

bool disk_scan_read_annotated(const char *path, int size, const char *folder, Scan *scan,
                              Error *error)
{
    *scan = (Scan){0};
    DiskInput *input = memory_new(1, sizeof *input, error);
    if (!input)
        return false;
    bool ok = scan_input(input, path, size, scan, error);
    Error unwritten;
    if (folder && !annotate_photos(&input->photos, scan, folder, &unwritten)) {
        if (ok)
            *error = unwritten;
        else
            error_append(error, ". Also: %s", unwritten.message);
        ok = false;
    }
    photos_release(&input->photos);
    free(input);
    return ok;
}

bool disk_scan_read(const char *path, int size, Scan *scan, Error *error)
{
    return disk_scan_read_annotated(path, size, NULL, scan, error);
}
