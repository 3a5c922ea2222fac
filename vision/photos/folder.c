// Chooses a folder's six photos among its files.
#include "vision/photos/folder.h"

#include "common/base/io/file.h"
#include "common/base/memory.h"
#include "common/picture/picture_file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { NAMES_SHOWN_MAX = 8 };

// Names of files in a folder, sorted.
typedef struct {
    const char **names;
    int count;
} FileList;

// Returns the face whose letter, perhaps with an ending, is the name; otherwise FACE_COUNT.
static Face face_of_name(const char *name)
{
    return !name[1] || strrchr(name, '.') == name + 1
               ? face_from_letter(toupper((unsigned char)name[0]))
               : FACE_COUNT;
}

// Hidden files, such as the "._" files of macOS, and the pictures that --annotate writes are no
// photos. A broken link or an empty file is one if its name says so, and gets an error later.
static bool is_photo(const char *folder, const char *name)
{
    char path[PATH_MAX];
    Error ignored;
    struct stat status;
    if (name[0] == '.' || strcmp(name + 1, "-seen.png") == 0 ||
        !file_join_path(path, folder, name, &ignored) ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return false;
    return picture_has_ending(name) || picture_has_signature(path);
}

// A JPEG or a PNG is taken before a file of another format, of which it is usually a copy. A name
// with an unknown ending, such as U.bak, comes last.
static int format_rank(const char *name)
{
    const char *ending = strrchr(name, '.');
    if (ending && !picture_has_ending(name))
        return 0;
    return !ending || strncasecmp(ending, ".j", 2) == 0 || strcasecmp(ending, ".png") == 0 ? 2 : 1;
}

// Finds the photo that is named after the face. It leaves `chosen` empty if there is none.
static bool choose_named(const FileList *photos, Face face, char *chosen, Error *error)
{
    for (int rank = 2; rank >= 0 && !*chosen; rank--)
        for (int i = 0; i < photos->count; i++) {
            const char *name = photos->names[i];
            if (face_of_name(name) != face || format_rank(name) != rank)
                continue;
            if (*chosen)
                return FAIL(error, ERROR_INPUT, "both %s and %s could be face %c; keep one", chosen,
                            name, FACE_LETTERS[face]);
            memcpy(chosen, name, strlen(name) + 1);
        }
    return true;
}

// Returns whether `copy` is named after `original`, as 1.HEIC and 1.JPG~ are after 1.JPG.
static bool is_same_shot(const char *copy, const char *original)
{
    return picture_has_ending(original) &&
           strncmp(copy, original, (size_t)(strrchr(original, '.') + 1 - original)) == 0 &&
           (!picture_has_ending(copy) ||
            strrchr(copy, '.') - copy == strrchr(original, '.') - original);
}

// Keeps one file of each shot. Sorting by name has put a shot's files next to each other.
static void drop_copies(FileList *photos)
{
    int kept = 0;
    for (int i = 0; i < photos->count; i++) {
        const char *name = photos->names[i];
        const char *last = kept ? photos->names[kept - 1] : NULL;
        if (!last || !(is_same_shot(name, last) || is_same_shot(last, name)))
            photos->names[kept++] = name;
        else if (format_rank(name) > format_rank(last))
            photos->names[kept - 1] = name;
    }
    photos->count = kept;
}

static bool fail_for_count(const FileList *photos, Error *error)
{
    error_record(error, ERROR_INPUT,
                 "a scan needs six pictures, one of each face, and this folder has %d",
                 photos->count);
    for (int i = 0; photos->count <= NAMES_SHOWN_MAX && i < photos->count; i++)
        error_append(error, "%s%s%s", i ? ", " : " (", photos->names[i],
                     i == photos->count - 1 ? ")" : "");
    error_append(error, "; %s",
                 photos->count > FACE_COUNT
                     ? "keep only six, or name six of them U, R, F, D, L and B"
                     : "they may be JPEG, PNG, HEIC, WebP or BMP files");
    return false;
}

static bool choose(FileList *photos, PhotoFolder *folder, Error *error)
{
    int named = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        if (!choose_named(photos, face, folder->names[face], error))
            return false;
        named += folder->names[face][0] != '\0';
    }
    folder->has_face_names = named == FACE_COUNT;
    if (folder->has_face_names)
        return true;
    if (photos->count > FACE_COUNT)
        drop_copies(photos);
    const bool means_names = photos->count != FACE_COUNT && named > FACE_COUNT / 2;
    for (Face face = FACE_U; means_names && face < FACE_COUNT; face++)
        if (!folder->names[face][0])
            return FAIL(error, ERROR_INPUT,
                        "no %c.jpg or %c.png; a scan needs six pictures, one of each face",
                        FACE_LETTERS[face], FACE_LETTERS[face]);
    if (photos->count != FACE_COUNT)
        return fail_for_count(photos, error);
    for (int i = 0; i < FACE_COUNT; i++)
        memcpy(folder->names[i], photos->names[i], strlen(photos->names[i]) + 1);
    return true;
}

bool photo_folder_list(const char *path, PhotoFolder *folder, Error *error)
{
    *folder = (PhotoFolder){0};
    struct dirent **files = NULL;
    const int count = scandir(path, &files, NULL, versionsort);
    if (count < 0)
        return FAIL(error, ERROR_INPUT, "%s: %s", path, strerror(errno));
    FileList photos = {(const char **)memory_new((size_t)count, sizeof *photos.names, error), 0};
    for (int i = 0; photos.names && i < count; i++)
        if (is_photo(path, files[i]->d_name))
            photos.names[photos.count++] = files[i]->d_name;
    const bool ok = photos.names && choose(&photos, folder, error);
    free((void *)photos.names);
    for (int i = 0; i < count; i++)
        free(files[i]);
    free((void *)files);
    return ok || FAIL_IN(error, "%s", path);
}
