// Chooses a folder's six photos by their names.
#include "vision/photos/folder.h"

#include "common/picture/picture_file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Returns the face whose letter, perhaps with an ending, is the name; otherwise FACE_COUNT.
static Face face_of_name(const char *name)
{
    return !name[1] || strrchr(name, '.') == name + 1
               ? face_from_letter(toupper((unsigned char)name[0]))
               : FACE_COUNT;
}

// Hidden files, such as the "._" files of macOS, and the pictures that --annotate writes are none.
static int is_photo(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return name[0] != '.' && strcmp(name + 1, "-seen.png") != 0 &&
           (picture_has_ending(name) || (!name[1] && face_of_name(name) != FACE_COUNT));
}

static bool choose(struct dirent *const *photos, int count, PhotoFolder *folder, Error *error)
{
    int named = 0;
    for (int i = 0; i < count; i++) {
        const char *name = photos[i]->d_name;
        const Face face = face_of_name(name);
        if (face == FACE_COUNT)
            continue;
        if (folder->names[face][0])
            return FAIL(error, ERROR_INPUT, "both %s and %s could be face %c; keep one",
                        folder->names[face], name, FACE_LETTERS[face]);
        memcpy(folder->names[face], name, strlen(name) + 1);
        named++;
    }
    folder->has_face_names = named == FACE_COUNT;
    if (folder->has_face_names)
        return true;
    const bool means_names = count != FACE_COUNT && named > FACE_COUNT / 2;
    for (Face face = FACE_U; means_names && face < FACE_COUNT; face++)
        if (!folder->names[face][0])
            return FAIL(error, ERROR_INPUT,
                        "no %c.jpg or %c.png; a scan needs six pictures, one of each face",
                        FACE_LETTERS[face], FACE_LETTERS[face]);
    if (count != FACE_COUNT)
        return FAIL(error, ERROR_INPUT,
                    "a scan needs six pictures, one of each face, and this folder has %d; %s",
                    count,
                    count > FACE_COUNT ? "keep only six, or name six of them U, R, F, D, L and B"
                                       : "they may be JPEG, PNG, HEIC, WebP or BMP files");
    for (int i = 0; i < FACE_COUNT; i++)
        memcpy(folder->names[i], photos[i]->d_name, strlen(photos[i]->d_name) + 1);
    return true;
}

bool photo_folder_list(const char *path, PhotoFolder *folder, Error *error)
{
    *folder = (PhotoFolder){0};
    struct dirent **photos = NULL;
    const int count = scandir(path, &photos, is_photo, versionsort);
    if (count < 0)
        return FAIL(error, ERROR_INPUT, "%s: %s", path, strerror(errno));
    const bool ok = choose(photos, count, folder, error);
    for (int i = 0; i < count; i++)
        free(photos[i]);
    free((void *)photos);
    return ok || FAIL_IN(error, "%s", path);
}
