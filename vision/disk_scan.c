// Takes a folder of photos, or a file of readings, through to a cube.
#include "vision/disk_scan.h"

#include "common/base/io/file.h"
#include "common/base/memory.h"
#include "vision/photos/annotate.h"

typedef struct {
    Photos photos;
    Readings readings;
} Source;

static bool scan_source(Source *source, const char *path, int size, Scan *scan, Error *error)
{
    const bool has_photos = file_is_folder(path);
    Readings *readings = &source->readings;
    if (has_photos ? !(photos_find(&source->photos, path, error) &&
                       photos_find_grids(&source->photos, size, error) &&
                       photos_read(&source->photos, readings, error))
                   : !(readings_load(path, readings, error) &&
                       annotate_paint_readings(readings, &source->photos, error)))
        return false;
    const int seen = readings->size;
    if (size && seen != size)
        return FAIL(error, ERROR_INPUT, "%s: this is a %dx%dx%d, not a %dx%dx%d", path, seen, seen,
                    seen, size, size, size);
    const VisionTuning tuning = vision_tuning_default();
    return (has_photos ? resolve_turned_cube : resolve_upright_cube)(readings, &tuning, scan,
                                                                     error) ||
           FAIL_IN(error, "%s", path);
}

bool disk_scan_read_annotated(const char *path, int size, const char *folder, Scan *scan, Error *error)
{
    *scan = (Scan){0};
    Source *source = memory_new(1, sizeof *source, error);
    if (!source)
        return false;
    bool ok = scan_source(source, path, size, scan, error);
    Error unwritten;
    if (folder && !annotate_photos(&source->photos, scan, folder, &unwritten)) {
        if (ok)
            *error = unwritten;
        else
            error_append(error, ". Also: %s", unwritten.message);
        ok = false;
    }
    photos_release(&source->photos);
    free(source);
    return ok;
}

bool disk_scan_read(const char *path, int size, Scan *scan, Error *error)
{
    return disk_scan_read_annotated(path, size, NULL, scan, error);
}
