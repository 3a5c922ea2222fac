// Chooses a folder's six photos by their names.
#include "vision/photos/folder.h"

#include "common/picture/picture_file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

// A JPEG or a PNG is taken before a file of another format, of which it is usually a copy.
static int format_rank(const char *name)
{
    const char *ending = strrchr(name, '.');
    return !ending || strncasecmp(ending, ".j", 2) == 0 || strcasecmp(ending, ".png") == 0 ? 2 : 1;
}

// Finds the photo that is named after the face. It leaves `chosen` empty if there is none.
static bool choose_named(struct dirent *const *photos, int count, Face face, char *chosen,
                         Error *error)
{
    for (int rank = 2; rank > 0 && !*chosen; rank--)
        for (int i = 0; i < count; i++) {
            const char *name = photos[i]->d_name;
            if (face_of_name(name) != face || format_rank(name) != rank)
                continue;
            if (*chosen)
                return FAIL(error, ERROR_INPUT, "both %s and %s could be face %c; keep one", chosen,
                            name, FACE_LETTERS[face]);
            memcpy(chosen, name, strlen(name) + 1);
        }
    return true;
}

static bool choose(struct dirent *const *photos, int count, PhotoFolder *folder, Error *error)
{
    int named = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        if (!choose_named(photos, count, face, folder->names[face], error))
            return false;
        named += folder->names[face][0] != '\0';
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
