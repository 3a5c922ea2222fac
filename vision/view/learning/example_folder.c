// Loads the examples, and gives their colours common names.
#include "vision/view/learning/example_folder.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/picture/opencv.h"
#include "common/puzzle/text/state.h"
#include "vision/view/locate.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { SCHEMES_TRIED = 8 };

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "__MACOSX") != 0;
}

static bool has_file_like(const char *folder, const char *pattern, char name[NAME_MAX + 1])
{
    DIR *files = opendir(folder);
    const struct dirent *entry = NULL;
    while (files && (entry = readdir(files)) && fnmatch(pattern, entry->d_name, FNM_CASEFOLD) != 0)
        continue;
    if (entry)
        memcpy(name, entry->d_name, strlen(entry->d_name) + 1);
    if (files)
        closedir(files);
    return entry != NULL;
}

// Notepad adds an ending to the name.
static bool has_state(const char *folder, char name[NAME_MAX + 1])
{
    return has_file_like(folder, "expected", name) || has_file_like(folder, "expected.txt", name);
}

// A folder that --annotate has made among the examples is none of them.
static bool is_example(const char *path)
{
    char name[NAME_MAX + 1];
    return file_is_folder(path) &&
           (has_state(path, name) || !has_file_like(path, "*-seen.png", name));
}

static bool list_examples(const char *folder, ExampleFolder *examples, Error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return FAIL(error, ERROR_INPUT, "%s: %s", folder, strerror(errno));
    int folders = 0;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        const char *name = entries[i]->d_name;
        if (file_join_path(path, folder, name, error) && is_example(path) &&
            ++folders <= EXAMPLE_FOLDERS_MAX)
            memcpy(examples->names[examples->count++], name, strlen(name) + 1);
        free(entries[i]);
    }
    free((void *)entries);
    return (folders >= VIEW_LOCATE_LEAST && folders <= EXAMPLE_FOLDERS_MAX) ||
           FAIL(error, ERROR_INPUT,
                "%s has %d examples, and learning takes %d to %d; 15 or more are best. An example "
                "is a folder with a scrambled cube's pictures, and its state in the file expected",
                folder, folders, VIEW_LOCATE_LEAST, EXAMPLE_FOLDERS_MAX);
}

static bool read_state(const char *folder, int size, Cube *cube, ColourNames *names, Error *error)
{
    char name[NAME_MAX + 1];
    char path[PATH_MAX];
    if (!file_join_path(path, folder, has_state(folder, name) ? name : "expected", error))
        return false;
    char *text = file_read_text(path, STATE_BYTES_MAX, error);
    const bool ok = text && (state_parse_named(text, size, NULL, cube, names, error) ||
                             FAIL_IN(error, "%s", path));
    free(text);
    return ok;
}

// If the cube is written in the same six symbols as the first, numbers its colours as that one's.
static void follow_symbols(Cube *cube, const ColourNames *names, const ColourNames *first)
{
    uint8_t renamed[COLOUR_COUNT] = {0};
    unsigned used = 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (uint8_t other = 0; other < COLOUR_COUNT; other++)
            if (strcmp(names->name[colour], first->name[other]) == 0) {
                renamed[colour] = other;
                used |= 1U << other;
            }
    if (used == (1U << COLOUR_COUNT) - 1)
        cube_recolour(cube, renamed);
}

Cube example_renamed(const Cube *cube, Symmetry rotation)
{
    uint8_t renamed[COLOUR_COUNT];
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        renamed[face] = (uint8_t)symmetry_move_face(rotation, face);
    Cube result = *cube;
    cube_recolour(&result, renamed);
    return result;
}

Cube example_named_by_face(Cube cube)
{
    legality_name_colours_by_face(&cube, &(Error){0});
    return cube;
}

static bool has_usual_scheme(const Cube *cube)
{
    const Cube by_face = example_named_by_face(*cube);
    for (int rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        const Cube renamed = example_renamed(&by_face, (Symmetry)rotation);
        if (memcmp(renamed.colour, cube->colour, (size_t)sticker_count(cube->size)) == 0)
            return true;
    }
    return false;
}

// Returns how many of the cubes a renaming brings to the usual scheme.
static int count_in_scheme(const ExampleFolder *examples, const uint8_t renamed[COLOUR_COUNT])
{
    int count = 0;
    for (int i = 0; i < examples->count; i++) {
        Cube cube = examples->cubes[i];
        cube_recolour(&cube, renamed);
        count += has_usual_scheme(&cube);
    }
    return count;
}

// Renames all cubes in the one way that brings most to the usual scheme, and then the others each
// on its own.
static void bring_to_usual_scheme(ExampleFolder *examples)
{
    uint8_t best[COLOUR_COUNT] = {0, 1, 2, 3, 4, 5};
    int most = count_in_scheme(examples, best);
    for (int i = 0; i < SCHEMES_TRIED && i < examples->count; i++) {
        const Cube by_face = example_named_by_face(examples->cubes[i]);
        uint8_t renamed[COLOUR_COUNT] = {0};
        for (int sticker = 0; sticker < sticker_count(by_face.size); sticker++)
            renamed[examples->cubes[i].colour[sticker]] = by_face.colour[sticker];
        const int count = count_in_scheme(examples, renamed);
        if (count > most) {
            most = count;
            memcpy(best, renamed, sizeof best);
        }
    }
    for (Cube *cube = examples->cubes; cube < examples->cubes + examples->count; cube++) {
        cube_recolour(cube, best);
        *cube = has_usual_scheme(cube) ? *cube : example_named_by_face(*cube);
    }
}

static bool read_states(const char *folder, ExampleFolder *examples, Error *error)
{
    ColourNames first = {0};
    for (int i = 0; i < examples->count; i++) {
        char path[PATH_MAX];
        ColourNames names;
        if (!file_join_path(path, folder, examples->names[i], error) ||
            !read_state(path, examples->cubes->size, &examples->cubes[i], &names, error))
            return false;
        first = i ? first : names;
        follow_symbols(&examples->cubes[i], &names, &first);
    }
    bring_to_usual_scheme(examples);
    return true;
}

// Reads a picture, and brings it to the size of its camera's first.
static bool read_picture(const char *folder, const PictureName *name, const Picture *first,
                         Picture *picture, Error *error)
{
    if (!picture_set_read(folder, name, picture, error))
        return false;
    if (picture->width == first->width && picture->height == first->height)
        return true;
    if (!picture_set_check_shape(picture, first->width, first->height, error))
        return FAIL_IN(error, "%s/%s", folder, name->text);
    Picture own = *picture;
    *picture = (Picture){0};
    const bool ok = opencv_resize(&own, first->width, first->height, picture, error);
    picture_release(&own);
    return ok;
}

static bool read_pictures(const char *folder, ExampleFolder *examples, Error *error)
{
    char path[PATH_MAX];
    int cameras = 0;
    if (!file_join_path(path, folder, examples->names[0], error) ||
        !picture_set_list(path, examples->camera_names, &cameras, error))
        return false;
    examples->cameras = cameras;
    if (examples->count * cameras > EXAMPLE_PICTURES_MAX)
        return FAIL(error, ERROR_INPUT,
                    "%s has %d pictures, and the limit is %d; use fewer examples", folder,
                    examples->count * cameras, EXAMPLE_PICTURES_MAX);
    for (int i = 0; i < examples->count; i++)
        for (int camera = 0; camera < cameras; camera++)
            if (!file_join_path(path, folder, examples->names[i], error) ||
                !read_picture(path, &examples->camera_names[camera], examples->pictures[camera],
                              &examples->pictures[camera][i], error))
                return false;
    return true;
}

bool example_folder_load(const char *folder, ExampleFolder *examples, Error *error)
{
    return list_examples(folder, examples, error) && read_states(folder, examples, error) &&
           read_pictures(folder, examples, error);
}

void example_folder_remove(ExampleFolder *examples, int index)
{
    const size_t later = (size_t)(--examples->count - index);
    memmove(&examples->names[index], &examples->names[index + 1], later * sizeof *examples->names);
    memmove(&examples->cubes[index], &examples->cubes[index + 1], later * sizeof(Cube));
    for (int camera = 0; camera < examples->cameras; camera++) {
        Picture *picture = &examples->pictures[camera][index];
        picture_release(picture);
        memmove(picture, picture + 1, later * sizeof *picture);
    }
}

void example_folder_release(ExampleFolder *examples)
{
    while (examples->count)
        example_folder_remove(examples, examples->count - 1);
}
