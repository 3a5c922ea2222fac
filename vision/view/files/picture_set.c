// Finds and reads the pictures of a folder by their names.
#include "vision/view/files/picture_set.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PIXELS_MAX = 640 * 480, DECODED_SIDE = 1280 };

static const double SHAPE_TOLERANCE = 0.01;

typedef struct {
    struct dirent **entries;
    int count;
} Listing;

// Hidden files, and the pictures that --annotate writes, are none.
static int is_picture(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return name[0] != '.' && picture_has_ending(name) && fnmatch("*-seen.png", name, 0) != 0;
}

static bool list(const char *folder, Listing *listing, Error *error)
{
    listing->count = scandir(folder, &listing->entries, is_picture, versionsort);
    return listing->count >= 0 || FAIL(error, ERROR_INPUT, "%s: %s", folder, strerror(errno));
}

static void release(Listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free((void *)listing->entries);
}

static PictureName name_of(const char *file)
{
    PictureName name = {0};
    memcpy(name.text, file, (size_t)(strrchr(file, '.') - file));
    return name;
}

bool picture_set_list(const char *folder, PictureName names[PICTURE_SET_MAX], int *count,
                      Error *error)
{
    Listing listing;
    if (!list(folder, &listing, error))
        return false;
    *count = listing.count;
    for (int i = 0; i < *count && i < PICTURE_SET_MAX; i++)
        names[i] = name_of(listing.entries[i]->d_name);
    release(&listing);
    return (*count > 0 && *count <= PICTURE_SET_MAX) ||
           FAIL(error, ERROR_INPUT, "%s has %d pictures; it needs one from each of 1 to %d cameras",
                folder, *count, PICTURE_SET_MAX);
}

static bool find(const char *folder, const PictureName *name, char path[PATH_MAX], Error *error)
{
    Listing listing;
    if (!list(folder, &listing, error))
        return false;
    const char *found = NULL;
    bool ok = true;
    for (int i = 0; ok && i < listing.count; i++) {
        const char *file = listing.entries[i]->d_name;
        if (strcasecmp(name_of(file).text, name->text) != 0)
            continue;
        ok = !found || FAIL(error, ERROR_INPUT, "%s has both %s and %s; keep one", folder,
                            text_quote(found).text, text_quote(file).text);
        found = file;
    }
    if (!found)
        ok = FAIL(error, ERROR_INPUT,
                  "%s has no picture named %s; a camera's pictures must all have the same name",
                  folder, text_quote(name->text).text);
    ok = ok && file_join_path(path, folder, found, error);
    release(&listing);
    return ok;
}

bool picture_set_read(const char *folder, const PictureName *name, Picture *picture, Error *error)
{
    char path[PATH_MAX];
    *picture = (Picture){0};
    if (!find(folder, name, path, error) || !picture_read(path, DECODED_SIDE, picture, error))
        return false;
    Picture whole = *picture;
    const double shrink = ceil(sqrt((double)whole.width * whole.height / PIXELS_MAX));
    if (shrink <= 1)
        return true;
    const bool ok = opencv_resize(&whole, (int)ceil(whole.width / shrink),
                                  (int)ceil(whole.height / shrink), picture, error);
    picture_release(&whole);
    return ok || FAIL_IN(error, "%s", path);
}

bool picture_set_check_shape(const Picture *picture, int width, int height, Error *error)
{
    const double shape = (double)picture->width / picture->height;
    const double wanted = (double)width / height;
    return fabs(shape / wanted - 1) <= SHAPE_TOLERANCE ||
           FAIL(error, ERROR_INPUT,
                "the picture is %.2f times as wide as it is high, and the camera's others %.2f "
                "times. Take it with the same camera and resolution",
                shape, wanted);
}
