// Reads and writes the view file. docs/reference/view-file.md describes it.
#include "vision/view/files/view_file.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "vision/view/view_json.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE_MAX = 1 << 20 };

static const char FORMAT[] = "fourfold view";

static bool read_whole_number(const json_t *object, const char *key, int least, int most,
                              int *number, Error *error)
{
    const double value = json_number_value(json_object_get(object, key));
    if (value < least || value > most || value != floor(value))
        return FAIL(error, ERROR_INPUT, "\"%s\" must be a whole number from %d to %d", key, least,
                    most);
    *number = (int)value;
    return true;
}

static bool scene_from_json(const json_t *text, ViewScene *scene, Error *error)
{
    if (json_string_length(text) != SCENE_MARKS ||
        strspn(json_string_value(text), SCENE_SYMBOLS) != SCENE_MARKS)
        return FAIL(error, ERROR_INPUT, "its scene is damaged");
    memcpy(scene->marks, json_string_value(text), sizeof scene->marks);
    return true;
}

static bool slivers_from_json(const json_t *object, int size, Slivers *slivers, Error *error)
{
    *slivers = (Slivers){0};
    size_t found = 0;
    for (Face face = FACE_U; size % 2 && face < FACE_COUNT; face++)
        found += view_points_from_json(json_object_getn(object, &FACE_LETTERS[face], 1),
                                       &slivers->of_face[face]);
    return (json_is_object(object) && found == json_object_size(object)) ||
           FAIL(error, ERROR_INPUT, "its slivers are damaged");
}

static bool camera_from_json(const char *name, const json_t *object, int size, LearntCamera *camera,
                             Error *error)
{
    if (!*name || strlen(name) > NAME_MAX || strchr(name, '/'))
        return FAIL(error, ERROR_INPUT, "that is no name of a file");
    memcpy(camera->name.text, name, strlen(name) + 1);
    View *view = &camera->view;
    return read_whole_number(object, "width", 1, SIDE_MAX, &camera->width, error) &&
           read_whole_number(object, "height", 1, SIDE_MAX, &camera->height, error) &&
           view_patches_from_json(json_object_get(object, "stickers"), size, view, error) &&
           shift_landmarks_from_json(json_object_get(object, "landmarks"), &camera->landmarks,
                                     error) &&
           scene_from_json(json_object_get(object, "scene"), &camera->scene, error) &&
           slivers_from_json(json_object_get(object, "slivers"), size, &camera->slivers, error) &&
           view_examples_from_json(json_object_get(object, "examples"), view, VIEW_EXAMPLES_MAX,
                                   camera->examples, &camera->example_count, error) &&
           view_fit(view, camera->examples, camera->example_count, error) &&
           (view_has_colours(view) ||
            FAIL(error, ERROR_INPUT, "the examples do not show all six colours"));
}

static bool cameras_from_json(const json_t *root, ViewFile *file, Error *error)
{
    json_t *pictures = json_object_get(root, "pictures");
    if (!read_whole_number(root, "size", SIZE_SMALLEST, SIZE_LARGEST, &file->size, error))
        return false;
    if (!json_object_size(pictures) || json_object_size(pictures) > PICTURE_SET_MAX)
        return FAIL(error, ERROR_INPUT, "\"pictures\" must name 1 to %d pictures", PICTURE_SET_MAX);
    file->count = 0;
    for (void *at = json_object_iter(pictures); at; at = json_object_iter_next(pictures, at))
        if (!camera_from_json(json_object_iter_key(at), json_object_iter_value(at), file->size,
                              &file->cameras[file->count++], error))
            return FAIL_IN(error, "picture %s", text_quote(json_object_iter_key(at)).text);
    return true;
}

static bool file_from_json(const json_t *root, ViewFile *file, Error *error)
{
    const char *format = json_string_value(json_object_get(root, "format"));
    int version = 0;
    if (!format || strcmp(format, FORMAT) != 0)
        return FAIL(error, ERROR_INPUT, "this is not a view file");
    if (!read_whole_number(root, "version", 1, INT_MAX, &version, error))
        return false;
    if (version > VIEW_FILE_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "this view file has version %d, and this fourfold reads up to %d. Upgrade "
                    "fourfold",
                    version, VIEW_FILE_VERSION);
    return cameras_from_json(root, file, error);
}

bool view_file_parse(const char *text, ViewFile *file, Error *error)
{
    json_error_t fault;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    const bool ok = root ? file_from_json(root, file, error)
                         : FAIL(error, ERROR_INPUT, "line %d: %s", fault.line, fault.text);
    json_decref(root);
    if (!ok)
        error_append(error, ". `fourfold learn` makes a new view file");
    return ok;
}

bool view_file_load(const char *path, ViewFile *file, Error *error)
{
    char *text = file_read_text(path, VIEW_FILE_BYTES_MAX, error);
    const bool ok = text && (view_file_parse(text, file, error) || FAIL_IN(error, "%s", path));
    free(text);
    return ok;
}

static json_t *slivers_to_json(const Slivers *slivers)
{
    json_t *object = json_object();
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (slivers->of_face[face].count &&
            json_object_setn_new(object, &FACE_LETTERS[face], 1,
                                 view_points_to_json(&slivers->of_face[face]))) {
            json_decref(object);
            return NULL;
        }
    return object;
}

static json_t *camera_to_json(const LearntCamera *camera)
{
    return json_pack(
        "{si si so so so ss so}", "width", camera->width, "height", camera->height, "stickers",
        view_patches_to_json(&camera->view), "slivers", slivers_to_json(&camera->slivers),
        "landmarks", shift_landmarks_to_json(&camera->landmarks), "scene", camera->scene.marks,
        "examples", view_examples_to_json(&camera->view, camera->examples, camera->example_count));
}

bool view_file_save(const ViewFile *file, const char *path, Error *error)
{
    json_t *pictures = json_object();
    for (const LearntCamera *camera = file->cameras; camera < file->cameras + file->count; camera++)
        if (json_object_set_new(pictures, camera->name.text, camera_to_json(camera))) {
            json_decref(pictures);
            return FAIL(error, ERROR_INPUT, "the picture's name %s is not UTF-8; rename it",
                        text_quote(camera->name.text).text);
        }
    json_t *root = json_pack("{ss si si so}", "format", FORMAT, "version", VIEW_FILE_VERSION,
                             "size", file->size, "pictures", pictures);
    char *text = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(4));
    const bool ok =
        text ? file_replace(path, (FilePart[]){{text, strlen(text)}, {"\n", 1}}, 2, error)
             : FAIL(error, ERROR_FAILED, "out of memory");
    free(text);
    json_decref(root);
    return ok;
}

void view_file_sample(const ViewFile *file, const Picture *pictures, ViewFrame *frames)
{
    for (int i = 0; i < file->count; i++) {
        const ViewSample sample = view_sample(&file->cameras[i].view, &pictures[i]);
        frames[i] = view_frame(&file->cameras[i].view, &sample);
    }
}
