// A calibration file's format as tables of fields, and one recursive function that checks a file
// against them.
#include "calibration/storage/schema.h"

#include "calibration/storage/calibrated_keys.h"
#include "common/base/io/spelling.h"
#include "common/base/io/text.h"
#include "common/puzzle/legality.h"
#include "common/rig/keys/tables.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

typedef enum { WHOLE, POSITIVE, TEXT, TEXTS, NUMBERS, OBJECT, BOOLEAN } JsonType;

// The names that one row of a table stands for.
typedef enum {
    OWN_NAME,
    WRISTS,
    SLIDES,
    CAMERAS,
    FACES,
    STICKERS,
    CALIBRATED_KEYS, // of the row's `section`
} NameSet;

typedef struct SchemaField {
    const char *name; // NULL ends a table
    JsonType type;
    const struct SchemaField *fields; // of an object; NULL if its reader checks them
    bool is_needed;
    NameSet names;
    const Section *section;
} SchemaField;

static const SchemaField CHANGE[] = {
    {"value", WHOLE, .is_needed = true},
    {"rig_file", WHOLE, .is_needed = true},
    {0},
};
static const SchemaField WRIST_CHANGES[] = {
    {"", OBJECT, CHANGE, .names = CALIBRATED_KEYS, .section = &WRIST_SECTION},
    {0},
};
static const SchemaField SLIDE_CHANGES[] = {
    {"", OBJECT, CHANGE, .names = CALIBRATED_KEYS, .section = &SLIDE_SECTION},
    {0},
};
static const SchemaField CAMERA_CHANGES[] = {
    {"", OBJECT, CHANGE, .names = CALIBRATED_KEYS, .section = &CAMERA_SECTION},
    {0},
};
static const SchemaField TURN_CHANGES[] = {
    {"", OBJECT, CHANGE, .names = CALIBRATED_KEYS, .section = &TURN_SECTION},
    {0},
};
static const SchemaField SLIDE_TIME_CHANGES[] = {
    {"", OBJECT, CHANGE, .names = CALIBRATED_KEYS, .section = &SLIDE_TIME_SECTION},
    {0},
};
static const SchemaField TOLERANCES[] = {
    {"turn", OBJECT, .fields = TURN_CHANGES},
    {"slide", OBJECT, .fields = SLIDE_TIME_CHANGES},
    {0},
};
static const SchemaField EACH_MOTOR[] = {
    {"", OBJECT, WRIST_CHANGES, .names = WRISTS},
    {"", OBJECT, SLIDE_CHANGES, .names = SLIDES},
    {0},
};

static const SchemaField CAMERA_SETUP[] = {
    {"width", WHOLE, .is_needed = true},
    {"height", WHOLE, .is_needed = true},
    {"device", TEXT, .is_needed = true},
    {0},
};
static const SchemaField EACH_GRID[] = {{"", NUMBERS, .names = FACES}, {0}};
static const SchemaField EACH_DEPTH[] = {{"", WHOLE, .names = FACES}, {0}};
static const SchemaField STICKER[] = {
    {"hidden_from", OBJECT, .fields = EACH_DEPTH},
    {"colours", .type = TEXTS},
    {0},
};
static const SchemaField EACH_STICKER[] = {{"", OBJECT, STICKER, .names = STICKERS}, {0}};
static const SchemaField VIEW[] = {
    {"full_view", .type = BOOLEAN},
    {"for", OBJECT, CAMERA_SETUP, .is_needed = true},
    {"faces", OBJECT, EACH_GRID, .is_needed = true},
    {"stickers", OBJECT, EACH_STICKER, .is_needed = true},
    {"patches", .type = OBJECT},
    {"landmarks", .type = TEXT},
    {"examples", .type = TEXTS},
    {0},
};
static const SchemaField CAMERA[] = {
    {"settings", OBJECT, .fields = CAMERA_CHANGES},
    {"view", OBJECT, .fields = VIEW},
    {0},
};
static const SchemaField EACH_CAMERA[] = {{"", OBJECT, CAMERA, .names = CAMERAS}, {0}};

static const SchemaField EACH_WIRING[] = {
    {"", TEXT, .names = WRISTS},
    {"", TEXT, .names = SLIDES},
    {0},
};
static const SchemaField TWIN[] = {
    {"flaws", WHOLE, .is_needed = true},
    {"seed", WHOLE, .is_needed = true},
    {0},
};
static const SchemaField RIG_IDENTITY[] = {
    {"name", TEXT, .is_needed = true},
    {"file", TEXT, .is_needed = true},
    {"ports", TEXTS, .is_needed = true},
    {"cameras", TEXTS, .is_needed = true},
    {"motors", OBJECT, EACH_WIRING, .is_needed = true},
    {"twin", OBJECT, .fields = TWIN},
    {0},
};

static const SchemaField FINDING[] = {
    {"at", .type = TEXT},
    {"found", OBJECT, .is_needed = true},
    {0},
};
static const SchemaField EACH_FINDING[] = {
    {"motors", OBJECT, .fields = FINDING},
    {"camera", OBJECT, .fields = FINDING},
    {"colours", OBJECT, .fields = FINDING},
    {"speed", OBJECT, .fields = FINDING},
    {"settling", OBJECT, .fields = FINDING},
    {"overlap", OBJECT, .fields = FINDING},
    {0},
};

static const SchemaField FILE_FIELDS[] = {
    {"version", WHOLE, .is_needed = true},
    {"size", WHOLE, .is_needed = true},
    {"rig", OBJECT, .fields = RIG_IDENTITY},
    {"motors", OBJECT, .fields = EACH_MOTOR},
    {"cameras", OBJECT, .fields = EACH_CAMERA},
    {"colour_noise", .type = POSITIVE},
    {"tolerances", OBJECT, .fields = TOLERANCES},
    {"findings", OBJECT, .fields = EACH_FINDING},
    {"last_change", .type = TEXT},
    {0},
};

// Returns a camera's name as the rig file's reader gives it: in lower case, with no spaces at its
// ends.
static TextExcerpt as_section(const char *name)
{
    TextExcerpt section = text_quote(name + strspn(name, " "));
    for (char *at = text_trim(section.text); *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return section;
}

// Adds the joints of one kind. If the file lists its rig's motors, only those are added.
static void add_joint_names(const json_t *file, bool slides, const json_t *object, json_t *index,
                            json_t *names)
{
    const json_t *listed = json_object_get(json_object_get(file, "rig"), "motors");
    const bool takes_any = !listed || listed == object;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (joint_is_slide(joint) == slides &&
            (takes_any || json_object_get(listed, joint_name(joint).text)))
            json_object_set(names, joint_name(joint).text, index);
}

// Adds the cameras that the file lists for its rig. A file that names no rig may have any.
static void add_camera_names(const json_t *file, json_t *object, json_t *index, json_t *names)
{
    const json_t *identity = json_object_get(file, "rig");
    const json_t *listed = json_object_get(identity, "cameras");
    for (size_t i = 0; i < json_array_size(listed); i++)
        json_object_set(names, as_section(json_string_value(json_array_get(listed, i))).text,
                        index);
    if (identity)
        return;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        json_object_set(names, json_object_iter_key(at), index);
}

static void add_sticker_names(const json_t *file, json_t *index, json_t *names)
{
    const json_int_t given = json_integer_value(json_object_get(file, "size"));
    const int size = given >= SIZE_SMALLEST && given <= SIZE_LARGEST ? (int)given : SIZE_LARGEST;
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        json_object_set(names, sticker_name(size, sticker).text, index);
}

static void add_key_names(const Section *section, json_t *index, json_t *names)
{
    const CalibratedKeys keys = calibrated_keys_of_section(section);
    for (int i = 0; i < keys.count; i++)
        json_object_set(names, keys.at[i].name, index);
}

// Adds the names that the field stands for in `object` to the keys of `names`, each with the value
// `index`. Some depend on the file's "rig", which is checked before the fields that need it.
static void list_names(const json_t *file, const SchemaField *field, json_t *object, json_t *index,
                       json_t *names)
{
    switch (field->names) {
    case OWN_NAME:
        json_object_set(names, field->name, index);
        break;
    case WRISTS:
    case SLIDES:
        add_joint_names(file, field->names == SLIDES, object, index, names);
        break;
    case CAMERAS:
        add_camera_names(file, object, index, names);
        break;
    case FACES:
        for (Face face = FACE_U; face < FACE_COUNT; face++)
            json_object_setn(names, &FACE_LETTERS[face], 1, index);
        break;
    case STICKERS:
        add_sticker_names(file, index, names);
        break;
    case CALIBRATED_KEYS:
        add_key_names(field->section, index, names);
        break;
    }
}

// Returns the key of `names` that is spelt most like `typed`, or NULL if there is none. Among
// equals it prefers one that `object` lacks.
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
                    text_quote(typed).text);
    if (!spelling_is_same(typed, name))
        return FAIL(error, ERROR_INPUT, "\"%s\" is unknown; did you mean \"%s\"?",
                    text_quote(typed).text, text_quote(name).text);
    if (json_object_get(object, name))
        return FAIL(error, ERROR_INPUT, "\"%s\" is given twice, once as \"%s\"",
                    text_quote(name).text, text_quote(typed).text);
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

static bool has_type(const json_t *value, JsonType type)
{
    switch (type) {
    case WHOLE:
        return json_is_integer(value);
    case POSITIVE:
        return json_number_value(value) > 0;
    case TEXT:
        return json_is_string(value);
    case BOOLEAN:
        return json_is_boolean(value);
    case OBJECT:
        return json_is_object(value);
    case TEXTS:
    case NUMBERS:
        break;
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        if (type == TEXTS ? !json_is_string(item) : !json_is_number(item))
            return false;
    }
    return json_is_array(value);
}

static bool check_object(const json_t *file, json_t *object, const SchemaField *fields,
                         Error *error);

static bool check_member(const json_t *file, const char *name, json_t *value,
                         const SchemaField *field, Error *error)
{
    static const char *const types[] = {"a whole number",  "a number above 0",  "text in quotes",
                                        "a list of texts", "a list of numbers", "an object in { }",
                                        "true or false"};
    if (!value)
        return !field->is_needed || FAIL(error, ERROR_INPUT, "\"%s\" is missing", name);
    if (!has_type(value, field->type))
        return FAIL(error, ERROR_INPUT, "\"%s\" must be %s", text_quote(name).text,
                    types[field->type]);
    if (field->fields && !check_object(file, value, field->fields, error))
        return FAIL_IN(error, "%s", text_quote(name).text);
    return true;
}

static bool check_object(const json_t *file, json_t *object, const SchemaField *fields,
                         Error *error)
{
    json_t *names = json_object();
    for (const SchemaField *field = fields; field->name; field++) {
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
    // A later version may have unknown names, so its number is reported before any other fault.
    const bool is_sound = check_object(file, file, FILE_FIELDS, error);
    const json_int_t version = json_integer_value(json_object_get(file, "version"));
    if (version > CALIBRATION_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "it is of version %lld; update fourfold, which reads up to %d", version,
                    CALIBRATION_VERSION);
    if (!is_sound)
        return false;
    if (version < 1)
        return FAIL(error, ERROR_INPUT, "\"version\" must be from 1 to %d", CALIBRATION_VERSION);
    if (version == 1 && json_object_get(file, "rig"))
        return FAIL(error, ERROR_INPUT, "\"rig\" is unknown in version 1");
    if (version > 1 && !json_object_get(file, "rig"))
        return FAIL(error, ERROR_INPUT, "\"rig\" is missing");
    return true;
}

bool schema_check_cameras(json_t *file, const RigCameras *cameras, Error *error)
{
    json_t *saved = json_object_get(file, "cameras");
    if (!saved)
        return true;
    json_t *names = json_object();
    bool needs_correcting = false;
    for (int i = 0; i < cameras->count; i++) {
        json_object_set_new(names, cameras->at[i].name, json_true());
        needs_correcting |= !json_object_get(saved, cameras->at[i].name);
    }
    for (void *at = json_object_iter(saved); at; at = json_object_iter_next(saved, at)) {
        const char *typed = json_object_iter_key(at);
        const char *name = nearest_name(typed, names, saved);
        needs_correcting |= name && !json_object_get(names, typed) && spelling_is_same(typed, name);
    }
    // If none of the rig's cameras is missing or repeated, any other is one that it no longer has.
    const bool ok = !needs_correcting || correct_names(saved, names, error);
    json_decref(names);
    return ok || FAIL_IN(error, "cameras");
}
