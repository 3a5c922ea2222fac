// Finds the six photos in a folder, or takes a file of readings.
#include "vision/source.h"

#include "common/base/io/file.h"
#include "common/base/memory.h"
#include "common/picture/picture_file.h"
#include "vision/face.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

enum { PHOTO_SIDE = 640 };

// FACE_COUNT unless the name is a face's letter and, perhaps, a picture's ending.
static Face face_of_name(const char *name)
{
    static const char *const endings[] = {"", ".jpg", ".jpeg", ".jfif", ".png", NULL};
    for (const char *const *ending = endings; *ending; ending++)
        if (strcasecmp(name + 1, *ending) == 0)
            return face_from_letter(toupper((unsigned char)name[0]));
    return FACE_COUNT;
}

static bool find_photos(const char *folder, char names[FACE_COUNT][NAME_MAX + 1], Error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return FAIL(error, ERROR_INPUT, "%s", strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        const Face face = face_of_name(entry->d_name);
        if (face != FACE_COUNT && names[face][0])
            ok = FAIL(error, ERROR_INPUT, "both %s and %s could be face %c; keep one", names[face],
                      entry->d_name, FACE_LETTERS[face]);
        else if (face != FACE_COUNT)
            memcpy(names[face], entry->d_name, strlen(entry->d_name) + 1);
    }
    closedir(listing);
    for (Face face = FACE_U; ok && face < FACE_COUNT; face++)
        ok = names[face][0] ||
             FAIL(error, ERROR_INPUT,
                  "no %c.jpg or %c.png; a scan needs pictures named U, R, F, D, L and B",
                  FACE_LETTERS[face], FACE_LETTERS[face]);
    return ok;
}

static bool read_photo(const char *path, Face face, Readings *readings, Error *error)
{
    const int area = readings->size * readings->size;
    int stickers[SIZE_LARGEST * SIZE_LARGEST];
    for (int place = 0; place < SIZE_LARGEST * SIZE_LARGEST; place++)
        stickers[place] = (int)face * area + place;
    Picture picture = {0};
    const bool ok = picture_read(path, PHOTO_SIDE, &picture, error) &&
                    (face_read(&picture, stickers, readings, error) || FAIL_IN(error, "%s", path));
    picture_release(&picture);
    return ok;
}

static bool read_photos(const char *folder, int size, Readings *readings, Error *error)
{
    char names[FACE_COUNT][NAME_MAX + 1] = {0};
    if (!find_photos(folder, names, error))
        return FAIL_IN(error, "%s", folder);
    readings->size = size;
    readings->frames = readings->count = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        char path[PATH_MAX];
        if (!file_join_path(path, folder, names[face], error) ||
            !read_photo(path, face, readings, error))
            return false;
    }
    return true;
}

bool source_scan(const char *path, int size, Scan *scan, Error *error)
{
    Readings *readings = memory_new(1, sizeof *readings, error);
    const VisionTuning tuning = vision_tuning_default();
    const bool ok = readings &&
                    (file_is_folder(path) ? read_photos(path, size, readings, error)
                                          : readings_load(path, readings, error)) &&
                    (resolve_cube(readings, &tuning, scan, error) || FAIL_IN(error, "%s", path));
    free(readings);
    return ok;
}
