// Reads a rig file into a draft, key by key, then fills in what follows from it.
#include "common/rig/rig.h"

#include "common/base/io/ini_file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { UNSET = -2, TIME_MS_MAX = 10000, STEPS_PER_QUARTER = 800, STEPS_PER_LAYER = 400 };

typedef struct {
    Rig *rig;
    bool named;
    int version;
    int layer_ms;
    int turn_ms[3]; // for any number of layers, by quarters
} Draft;

typedef struct {
    const char *name;
    int *value;
    int least, most;
    int fallback;
} Key;

typedef struct {
    int count;
    Key keys[24];
    char names[24][24]; // for those that are made up
} Keys;

static void add_key(Keys *keys, Key key)
{
    text_append(keys->names[keys->count], sizeof keys->names[0], "%s", key.name);
    keys->keys[keys->count++] = key;
}

static void list_rig_keys(Draft *draft, Keys *keys)
{
    add_key(keys, (Key){"version", &draft->version, 1, INT32_MAX, RIG_VERSION});
    add_key(keys, (Key){"start_depth", &draft->rig->start_depth, 1, DEPTH_COUNT - 1, 2});
}

static void list_slide_keys(Draft *draft, Keys *keys)
{
    Rig *rig = draft->rig;
    add_key(keys, (Key){"layer_ms", &draft->layer_ms, 1, TIME_MS_MAX, UNSET});
    add_key(keys, (Key){"settle_ms", &rig->slide_settle_ms, 0, TIME_MS_MAX, 0});
    add_key(keys, (Key){"handover_margin_ms", &rig->handover_margin_ms, 0, TIME_MS_MAX, 0});
    for (int from = 0; from < DEPTH_COUNT; from++)
        for (int to = 0; to < DEPTH_COUNT; to++) {
            char name[24];
            snprintf(name, sizeof name, "from_%d_to_%d_ms", from, to);
            if (from != to)
                add_key(keys, (Key){name, &rig->slide_ms[from][to], 1, TIME_MS_MAX, UNSET});
        }
}

static void list_turn_keys(Draft *draft, Keys *keys)
{
    add_key(keys, (Key){"quarter_ms", &draft->turn_ms[1], 1, TIME_MS_MAX, UNSET});
    add_key(keys, (Key){"half_ms", &draft->turn_ms[2], 1, TIME_MS_MAX, UNSET});
    add_key(keys, (Key){"settle_ms", &draft->rig->turn_settle_ms, 0, TIME_MS_MAX, 0});
    for (int layers = 1; layers <= SIZE_LARGEST; layers++)
        for (int quarters = 1; quarters <= 2; quarters++) {
            char name[24];
            snprintf(name, sizeof name, "layers_%d_%s_ms", layers,
                     quarters == 1 ? "quarter" : "half");
            add_key(keys,
                    (Key){name, &draft->rig->turn_ms[layers][quarters], 1, TIME_MS_MAX, UNSET});
        }
}

static void list_camera_keys(RigCamera *camera, Keys *keys)
{
    add_key(keys, (Key){"width", &camera->width, 160, 4096, 320});
    add_key(keys, (Key){"height", &camera->height, 120, 4096, 240});
    add_key(keys, (Key){"rotation", &camera->rotation, 0, 3, 0});
    add_key(keys, (Key){"fps", &camera->fps, 1, 1000, 30});
    add_key(keys, (Key){"exposure_ms", &camera->exposure_ms, 1, 1000, 8});
    add_key(keys, (Key){"settle_ms", &camera->settle_ms, 0, TIME_MS_MAX, 0});
}

static void mark_unset(const Keys *keys)
{
    for (int i = 0; i < keys->count; i++)
        *keys->keys[i].value = UNSET;
}

static void fill_unset(const Keys *keys)
{
    for (int i = 0; i < keys->count; i++)
        if (*keys->keys[i].value == UNSET)
            *keys->keys[i].value = keys->keys[i].fallback;
}

static const struct {
    const char *name;
    void (*list_keys)(Draft *draft, Keys *keys);
} SECTIONS[] = {{"rig", list_rig_keys}, {"slide", list_slide_keys}, {"turn", list_turn_keys}};

static Excerpt quote(const char *text)
{
    return text_excerpt(text, strlen(text));
}

static bool given_twice(const IniEntry *entry, Error *error)
{
    return FAIL(error, ERROR_INPUT, "%s is given twice in [%s]", entry->key,
                quote(entry->section).text);
}

static bool set_number(const Keys *keys, const IniEntry *entry, const char *other_keys,
                       Error *error)
{
    int i = 0;
    while (i < keys->count && strcmp(keys->names[i], entry->key) != 0)
        i++;
    if (i == keys->count) {
        error_record(error, ERROR_INPUT, "[%s] has no key \"%s\"; it has%s",
                     quote(entry->section).text, quote(entry->key).text, other_keys);
        for (i = 0; i < keys->count; i++)
            error_append(error, " %s", keys->names[i]);
        return false;
    }
    const Key *key = &keys->keys[i];
    if (*key->value != UNSET)
        return given_twice(entry, error);
    const bool is_time = strstr(entry->key, "_ms");
    char digits[INI_FILE_LINE_MAX + 1] = "";
    const int length = (int)strlen(entry->value);
    const bool has_unit = is_time && length > 2 && strcasecmp(entry->value + length - 2, "ms") == 0;
    text_append(digits, sizeof digits, "%.*s", length - 2 * has_unit, entry->value);
    double number = 0;
    if (!text_to_number(text_trim(digits), &number) || number < key->least || number > key->most ||
        (!is_time && number != floor(number)))
        return FAIL(error, ERROR_INPUT,
                    "%s is \"%s\", but must be a %snumber from %d to %d, with no thousands mark",
                    entry->key, quote(entry->value).text, is_time ? "" : "whole ", key->least,
                    key->most);
    *key->value = (int)ceil(number); // a longer time is the safe side
    return true;
}

static bool set_finger(RigCamera *camera, Arm arm, const IniEntry *entry, Error *error)
{
    if (camera->finger_line[arm] != UNSET)
        return given_twice(entry, error);
    const char *kind = face_axis(arm_face(arm)) == AXIS_X ? "row" : "column";
    const char *line =
        entry->value + (strncasecmp(entry->value, kind, strlen(kind)) == 0 ? strlen(kind) : 0);
    line += strspn(line, " ");
    if (strcasecmp(entry->value, "none") == 0)
        camera->finger_line[arm] = FINGER_UNSEEN;
    else if (line[0] >= '0' && line[0] < '0' + SIZE_LARGEST && !line[1])
        camera->finger_line[arm] = line[0] - '0';
    else
        return FAIL(error, ERROR_INPUT, "%s is \"%s\", but must be none, or %s 0 to %s %d",
                    entry->key, quote(entry->value).text, kind, kind, SIZE_LARGEST - 1);
    return true;
}

static bool set_camera(Rig *rig, const IniEntry *entry, Error *error)
{
    const Excerpt name = quote(entry->section);
    RigCamera *camera = rig->cameras;
    while (camera < rig->cameras + rig->camera_count && strcmp(camera->name, name.text) != 0)
        camera++;
    if (camera == rig->cameras + RIG_CAMERAS_MAX)
        return FAIL(error, ERROR_INPUT, "too many cameras: the limit is %d", RIG_CAMERAS_MAX);
    Keys keys = {0};
    list_camera_keys(camera, &keys);
    if (camera == rig->cameras + rig->camera_count) {
        *camera = (RigCamera){.face = FACE_COUNT, .finger_line = {UNSET, UNSET, UNSET, UNSET}};
        memcpy(camera->name, name.text, sizeof camera->name);
        mark_unset(&keys);
        rig->camera_count++;
    }
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (strncmp(entry->key, "finger_", 7) == 0 &&
            entry->key[7] == tolower(FACE_LETTERS[arm_face(arm)]) && !entry->key[8])
            return set_finger(camera, arm, entry, error);
    if (strcmp(entry->key, "face") != 0)
        return set_number(&keys, entry, " face finger_r finger_l finger_f finger_b", error);
    if (camera->face != FACE_COUNT)
        return given_twice(entry, error);
    camera->face = face_from_letter(toupper((unsigned char)entry->value[0]));
    return ((camera->face == FACE_U || camera->face == FACE_D) && !entry->value[1]) ||
           FAIL(error, ERROR_INPUT, "face is \"%s\", but must be U or D: arms cover the others",
                quote(entry->value).text);
}

static bool take_entry(void *context, const IniEntry *entry, Error *error)
{
    Draft *draft = context;
    if (strcmp(entry->section, "camera") == 0 || strncmp(entry->section, "camera ", 7) == 0)
        return set_camera(draft->rig, entry, error);
    const bool in_rig = strcmp(entry->section, "rig") == 0;
    if (in_rig && strcmp(entry->key, "name") == 0) {
        if (draft->named)
            return given_twice(entry, error);
        draft->named = true;
        if (*entry->value)
            memcpy(draft->rig->name, quote(entry->value).text, RIG_NAME_MAX);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (strcmp(entry->section, SECTIONS[i].name) != 0)
            continue;
        Keys keys = {0};
        SECTIONS[i].list_keys(draft, &keys);
        return set_number(&keys, entry, in_rig ? " name" : "", error) &&
               (draft->version <= RIG_VERSION ||
                FAIL(error, ERROR_INPUT,
                     "this is a version %d rig file; update fourfold, which reads up to %d",
                     draft->version, RIG_VERSION));
    }
    return FAIL(error, ERROR_INPUT,
                "\"%s\" is under [%s], but the sections are [rig], [slide], [turn] and [camera]",
                quote(entry->key).text, quote(entry->section).text);
}

static bool complete_slides(const Draft *draft, Error *error)
{
    Rig *rig = draft->rig;
    for (int from = 0; from < DEPTH_COUNT; from++)
        for (int to = from + 1; to < DEPTH_COUNT; to++) {
            int *inward = &rig->slide_ms[from][to];
            int *outward = &rig->slide_ms[to][from];
            if (*inward == UNSET && *outward == UNSET && draft->layer_ms == UNSET)
                return FAIL(error, ERROR_INPUT, "[slide] needs layer_ms or from_%d_to_%d_ms", from,
                            to);
            if (*inward == UNSET)
                *inward = *outward != UNSET ? *outward : (to - from) * draft->layer_ms;
            if (*outward == UNSET)
                *outward = *inward;
        }
    return true;
}

static bool complete_turns(const Draft *draft, Error *error)
{
    for (int layers = 1; layers <= SIZE_LARGEST; layers++) {
        int *ms = draft->rig->turn_ms[layers];
        // A general half_ms says nothing of layers that were given a quarter of their own.
        const bool own_quarter = ms[1] != UNSET;
        if (!own_quarter)
            ms[1] = draft->turn_ms[1];
        if (ms[1] == UNSET)
            return FAIL(error, ERROR_INPUT, "[turn] needs quarter_ms or layers_%d_quarter_ms",
                        layers);
        if (ms[2] == UNSET)
            ms[2] = own_quarter || draft->turn_ms[2] == UNSET ? 2 * ms[1] : draft->turn_ms[2];
        if (ms[2] < ms[1] || ms[2] > 2 * ms[1])
            return FAIL(error, ERROR_INPUT,
                        "[turn] gives %d layers %d ms for a quarter, so a half must take %d to %d "
                        "ms, not %d",
                        layers, ms[1], ms[1], 2 * ms[1], ms[2]);
    }
    return true;
}

static bool complete_camera(RigCamera *camera, Error *error)
{
    Keys keys = {0};
    list_camera_keys(camera, &keys);
    fill_unset(&keys);
    if (camera->face == FACE_COUNT)
        return FAIL(error, ERROR_INPUT, "[%s] needs face = U or face = D", camera->name);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (camera->finger_line[arm] == UNSET)
            return FAIL(error, ERROR_INPUT,
                        "[%s] needs finger_%c: the row or column that it hides, or none",
                        camera->name, tolower(FACE_LETTERS[arm_face(arm)]));
    return camera->exposure_ms * camera->fps <= 1000 ||
           FAIL(error, ERROR_INPUT, "[%s] has an exposure_ms of %d, which does not fit %d fps",
                camera->name, camera->exposure_ms, camera->fps);
}

bool rig_parse(const char *text, const char *name, Rig *rig, Error *error)
{
    *rig = (Rig){.size = SIZE_LARGEST};
    memcpy(rig->name, quote(name).text, sizeof rig->name);
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        rig->steps_per_unit[joint] = joint_is_slide(joint) ? STEPS_PER_LAYER : STEPS_PER_QUARTER;
    Draft draft = {.rig = rig};
    Keys keys[COUNT_OF(SECTIONS)] = {0};
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        SECTIONS[i].list_keys(&draft, &keys[i]);
        mark_unset(&keys[i]);
    }
    if (!ini_file_parse(text, take_entry, &draft, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        fill_unset(&keys[i]);
    for (int i = 0; i < rig->camera_count; i++)
        if (!complete_camera(&rig->cameras[i], error))
            return false;
    return complete_slides(&draft, error) && complete_turns(&draft, error);
}
