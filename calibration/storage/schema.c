// The format as tables of fields, and one walk that checks a file against them.
#include "calibration/storage/schema.h"

#include "calibration/storage/calibration_file.h"
#include "common/base/io/spelling.h"
#include "common/base/io/text.h"
#include "common/puzzle/legality.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

typedef enum { WHOLE, POSITIVE, TEXT, TEXTS, NUMBERS, OBJECT, TRUTH } Type;
// The names that a field stands for.
typedef enum { OWN_NAME, WRISTS, SLIDES, CAMERAS, FACES, STICKERS } Family;

typedef struct Field {
    const char *name; // NULL ends a table
    Type type;
    const struct Field *fields; // of an object
    bool is_needed;
    Family family;
} Field;

#define NEEDED(name, type)                                                                         \
    {                                                                                              \
        name, type, .is_needed = true                                                              \
    }
#define PART(name, ...)                                                                            \
    {                                                                                              \
        name, OBJECT, .fields = (const Field[])                                                    \
        {                                                                                          \
            __VA_ARGS__,                                                                           \
            {                                                                                      \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
#define CHANGED(name)                                                                              \
    {                                                                                              \
        name, OBJECT, .fields = CHANGE                                                             \
    }

static const Field CHANGE[] = {NEEDED("value", WHOLE), NEEDED("rig_file", WHOLE), {0}};
static const Field WRIST[] = {CHANGED("speed"),          CHANGED("acceleration"),
                              CHANGED("home_offset"),    CHANGED("dir_pin_inverted"),
                              CHANGED("steps_per_turn"), CHANGED("backlash"),
                              CHANGED("overshoot"),      {0}};
static const Field SLIDE[] = {CHANGED("speed"),
                              CHANGED("acceleration"),
                              CHANGED("home_offset"),
                              CHANGED("dir_pin_inverted"),
                              CHANGED("depth_0"),
                              CHANGED("depth_1"),
                              CHANGED("depth_2"),
                              CHANGED("depth_3"),
                              {0}};
static const Field SETUP[] = {
    NEEDED("width", WHOLE), NEEDED("height", WHOLE), NEEDED("device", TEXT), {0}};
static const Field GRIDS[] = {{"", NUMBERS, .family = FACES}, {0}};
static const Field STICKER[] = {
    PART("hidden_from", {"", WHOLE, .family = FACES}), {"colours", .type = TEXTS}, {0}};
static const Field PLACES[] = {{"", OBJECT, STICKER, .family = STICKERS}, {0}};
static const Field CAMERA[] = {
    PART("settings", CHANGED("exposure_ms"), CHANGED("settle_ms"), CHANGED("gain_hundredths"),
         CHANGED("red_gain_hundredths"), CHANGED("blue_gain_hundredths"),
         CHANGED("focus_dioptres_hundredths")),
    PART("view", {"full_view", .type = TRUTH}, {"for", OBJECT, SETUP, .is_needed = true},
         {"faces", OBJECT, GRIDS, .is_needed = true},
         {"stickers", OBJECT, PLACES, .is_needed = true}),
    {0}};
static const Field WIRES[] = {{"", TEXT, .family = WRISTS}, {"", TEXT, .family = SLIDES}, {0}};
static const Field OWNER[] = {NEEDED("name", TEXT),
                              NEEDED("file", TEXT),
                              NEEDED("ports", TEXTS),
                              NEEDED("cameras", TEXTS),
                              {"motors", OBJECT, WIRES, .is_needed = true},
                              PART("twin", NEEDED("flaws", WHOLE), NEEDED("seed", WHOLE)),
                              {0}};
static const Field FILE_FIELDS[] = {
    NEEDED("version", WHOLE),
    NEEDED("size", WHOLE),
    {"rig", OBJECT, .fields = OWNER},
    PART("motors", {"", OBJECT, WRIST, .family = WRISTS}, {"", OBJECT, SLIDE, .family = SLIDES}),
    PART("cameras", {"", OBJECT, CAMERA, .family = CAMERAS}),
    {"colour_noise", .type = POSITIVE},
    {0}};

static TextExcerpt quote(const char *name)
{
    return text_excerpt(name, strlen(name));
}

// A camera's name as the rig file's reader gives it: in lower case, with no spaces at its ends.
static TextExcerpt as_section(const char *name)
{
    TextExcerpt section = quote(name + strspn(name, " "));
    for (char *at = text_trim(section.text); *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return section;
}

// Adds the field's names to the keys of `names`, each with the value `index`. What the file says
// of its rig narrows them down, once that part has been checked.
static void list_names(const json_t *file, const Field *field, const json_t *object, json_t *index,
                       json_t *names)
{
    const json_t *owner = json_object_get(file, "rig");
    const json_t *wires = json_object_get(owner, "motors");
    const json_t *cameras = json_object_get(owner, "cameras");
    const json_int_t said = json_integer_value(json_object_get(file, "size"));
    const int size = said >= SIZE_SMALLEST && said <= SIZE_LARGEST ? (int)said : SIZE_LARGEST;
    const Family family = field->family;
    if (family == OWN_NAME)
        json_object_set(names, field->name, index);
    for (int joint = 0; (family == WRISTS || family == SLIDES) && joint < JOINT_COUNT; joint++)
        if (joint_is_slide(joint) == (family == SLIDES) &&
            (!wires || wires == object || json_object_get(wires, joint_name(joint).text)))
            json_object_set(names, joint_name(joint).text, index);
    for (size_t i = 0; family == CAMERAS && i < json_array_size(cameras); i++)
        json_object_set(names, as_section(json_string_value(json_array_get(cameras, i))).text,
                        index);
    for (void *at = json_object_iter((json_t *)object); family == CAMERAS && !owner && at;
         at = json_object_iter_next((json_t *)object, at))
        json_object_set(names, json_object_iter_key(at), index);
    for (Face face = FACE_U; family == FACES && face < FACE_COUNT; face++)
        json_object_setn(names, &FACE_LETTERS[face], 1, index);
    for (int sticker = 0; family == STICKERS && sticker < sticker_count(size); sticker++)
        json_object_set(names, sticker_name(size, sticker).text, index);
}

// Of the keys of `names`; NULL if there are none. Among equals, one that `object` lacks is
// likelier.
static const char *nearest_name(const char *typed, json_t *names, const json_t *object)
{
    const char *nearest = NULL;
    int least = INT_MAX;
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        const int cost = 2 * spelling_distance(typed, name) + !!json_object_get(object, name);
        nearest = cost < least ? name : nearest;
        least = cost < least ? cost : least;
    }
    return nearest;
}

static bool correct_name(json_t *object, const char *typed, json_t *names, Error *error)
{
    const char *name = nearest_name(typed, names, object);
    if (!name)
        return FAIL(error, ERROR_INPUT, "\"%s\" is unknown: its rig has nothing of this kind",
                    quote(typed).text);
    if (!spelling_is_same(typed, name))
        return FAIL(error, ERROR_INPUT, "\"%s\" is unknown; did you mean \"%s\"?",
                    quote(typed).text, quote(name).text);
    if (json_object_get(object, name))
        return FAIL(error, ERROR_INPUT, "\"%s\" is given twice, once as \"%s\"", quote(name).text,
                    quote(typed).text);
    json_object_set(object, name, json_object_get(object, typed));
    json_object_del(object, typed);
    return true;
}

static bool correct_names(json_t *object, json_t *names, Error *error)
{
    json_t *typed = json_copy(object);
    bool ok = typed || FAIL(error, ERROR_FAILED, "out of memory");
    for (void *at = json_object_iter(typed); ok && at; at = json_object_iter_next(typed, at))
        ok = json_object_get(names, json_object_iter_key(at)) ||
             correct_name(object, json_object_iter_key(at), names, error);
    json_decref(typed);
    return ok;
}

static bool has_type(const json_t *value, Type type)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (type == TEXTS ? !json_is_string(json_array_get(value, i))
                          : !json_is_number(json_array_get(value, i)))
            return false;
    return type == WHOLE      ? json_is_integer(value)
           : type == POSITIVE ? json_number_value(value) > 0
           : type == TEXT     ? json_is_string(value)
           : type == TRUTH    ? json_is_boolean(value)
           : type == OBJECT   ? json_is_object(value)
                              : json_is_array(value);
}

static bool check_object(const json_t *file, json_t *object, const Field *fields, Error *error);

static bool check_member(const json_t *file, const char *name, json_t *value, const Field *field,
                         Error *error)
{
    static const char *const types[] = {"a whole number",  "a number above 0",  "text in quotes",
                                        "a list of texts", "a list of numbers", "an object in { }",
                                        "true or false"};
    if (!value)
        return !field->is_needed || FAIL(error, ERROR_INPUT, "\"%s\" is missing", name);
    if (!has_type(value, field->type))
        return FAIL(error, ERROR_INPUT, "\"%s\" must be %s", quote(name).text, types[field->type]);
    return field->type != OBJECT || check_object(file, value, field->fields, error) ||
           FAIL_IN(error, "%s", quote(name).text);
}

static bool check_object(const json_t *file, json_t *object, const Field *fields, Error *error)
{
    json_t *names = json_object();
    for (const Field *field = fields; field->name; field++) {
        json_t *index = json_integer(field - fields);
        list_names(file, field, object, index, names);
        json_decref(index);
    }
    bool ok = correct_names(object, names, error);
    for (void *at = json_object_iter(names); ok && at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        ok = check_member(file, name, json_object_get(object, name),
                          &fields[json_integer_value(json_object_iter_value(at))], error);
    }
    json_decref(names);
    return ok;
}

bool schema_check(json_t *file, Error *error)
{
    if (!json_is_object(file))
        return FAIL(error, ERROR_INPUT, "a calibration is an object in { }");
    // A later version may have names that this one does not know.
    const bool is_sound = check_object(file, file, FILE_FIELDS, error);
    const json_int_t version = json_integer_value(json_object_get(file, "version"));
    if (version > CALIBRATION_FILE_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "it is of version %lld; update fourfold, which reads up to %d", version,
                    CALIBRATION_FILE_VERSION);
    if (!is_sound)
        return false;
    if (version < 1)
        return FAIL(error, ERROR_INPUT, "\"version\" must be from 1 to %d", CALIBRATION_FILE_VERSION);
    if (version == 1 && json_object_get(file, "rig"))
        return FAIL(error, ERROR_INPUT, "\"rig\" is unknown in version 1");
    return version == 1 || json_object_get(file, "rig") ||
           FAIL(error, ERROR_INPUT, "\"rig\" is missing");
}

bool schema_check_cameras(json_t *file, const Rig *rig, Error *error)
{
    json_t *cameras = json_object_get(file, "cameras");
    json_t *names = json_object();
    bool is_sound = true;
    for (int i = 0; i < rig->cameras.count; i++) {
        json_object_set_new(names, rig->cameras.at[i].name, json_true());
        is_sound &= json_object_get(cameras, rig->cameras.at[i].name) != NULL;
    }
    for (void *at = json_object_iter(cameras); at; at = json_object_iter_next(cameras, at)) {
        const char *typed = json_object_iter_key(at);
        const char *name = nearest_name(typed, names, cameras);
        is_sound &= !name || json_object_get(names, typed) || !spelling_is_same(typed, name);
    }
    // If none of the rig's is missing or repeated, any other is one that the rig no longer has.
    const bool ok =
        !cameras || is_sound || correct_names(cameras, names, error) || FAIL_IN(error, "cameras");
    json_decref(names);
    return ok;
}
