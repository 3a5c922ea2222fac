// Reads [camera] sections.
#include "common/rig/parse/sections.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static void list_camera_keys(RigCamera *camera, Keys *keys)
{
    keys_add(keys, "width", &camera->width, 160, 4096, 320);
    keys_add(keys, "height", &camera->height, 120, 4096, 240);
    keys_add(keys, "rotation", &camera->rotation, 0, 3, 0);
    keys_add(keys, "fps", &camera->fps, 1, 1000, 30);
    keys_add(keys, "exposure_ms", &camera->exposure_ms, 1, 1000, 8);
    keys_add(keys, "settle_ms", &camera->settle_ms, 0, TIME_MS_MAX, 0);
    const int whole_keys = keys->count;
    keys_add(keys, "gain", &camera->gain, 1, 64, RIG_AUTOMATIC);
    keys_add(keys, "red_gain", &camera->red_gain, 0, 32, RIG_AUTOMATIC);
    keys_add(keys, "blue_gain", &camera->blue_gain, 0, 32, RIG_AUTOMATIC);
    keys_add(keys, "focus_dioptres", &camera->focus_dioptres, 0, 32, RIG_AUTOMATIC);
    for (int i = whole_keys; i < keys->count; i++)
        keys->keys[i].scale = 100;
}

static bool set_finger(RigCamera *camera, Arm arm, const IniEntry *entry, Error *error)
{
    if (camera->finger_line[arm] != UNSET)
        return keys_given_twice(entry, error);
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
                    entry->key, keys_quote(entry->value).text, kind, kind, SIZE_LARGEST - 1);
    return true;
}

static bool set_format(RigCamera *camera, const IniEntry *entry, Error *error)
{
    if (*camera->format)
        return keys_given_twice(entry, error);
    for (const char *const *name = (const char *const[]){"nv12", "yuyv", "rgb", "mjpeg", NULL};
         *name; name++)
        if (strcasecmp(entry->value, *name) == 0)
            text_append(camera->format, sizeof camera->format, "%s", *name);
    return *camera->format ||
           FAIL(error, ERROR_INPUT, "format is \"%s\", but must be nv12, yuyv, rgb or mjpeg",
                keys_quote(entry->value).text);
}

static bool set_faces(RigCamera *camera, const char *letters)
{
    unsigned axes = 0;
    for (const char *at = letters; *at; at++) {
        const Face face = face_from_letter(toupper((unsigned char)*at));
        if (*at == ' ' || *at == ',')
            continue;
        if (face == FACE_COUNT || axes >> face_axis(face) & 1)
            return false;
        axes |= 1U << face_axis(face);
        if (face_axis(face) == AXIS_Y)
            camera->face = face;
        else
            camera->other_faces |= 1U << face;
    }
    return camera->face != FACE_COUNT;
}

bool camera_section_set(Rig *rig, const IniEntry *entry, Error *error)
{
    const Excerpt name = keys_quote(entry->section);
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
        keys_mark_unset(&keys);
        rig->camera_count++;
    }
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (strncmp(entry->key, "finger_", 7) == 0 &&
            entry->key[7] == tolower(FACE_LETTERS[arm_face(arm)]) && !entry->key[8])
            return set_finger(camera, arm, entry, error);
    if (strcmp(entry->key, "device") == 0)
        return keys_set_text(camera->device, entry, error);
    if (strcmp(entry->key, "format") == 0)
        return set_format(camera, entry, error);
    if (strcmp(entry->key, "face") != 0)
        return keys_set(&keys, entry, " device format face finger_r finger_l finger_f finger_b",
                        error);
    if (camera->face != FACE_COUNT)
        return keys_given_twice(entry, error);
    return set_faces(camera, entry->value) ||
           FAIL(error, ERROR_INPUT,
                "face is \"%s\", but must be U or D, alone or with its neighbours, as in DF or DFR",
                keys_quote(entry->value).text);
}

bool camera_section_complete(RigCamera *camera, Error *error)
{
    Keys keys = {0};
    list_camera_keys(camera, &keys);
    keys_fill_unset(&keys);
    if (camera->face == FACE_COUNT)
        return FAIL(error, ERROR_INPUT, "[%s] needs face = U or face = D", camera->name);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (camera->finger_line[arm] == UNSET && camera->other_faces)
            camera->finger_line[arm] = FINGER_UNSEEN; // only calibration can say
        else if (camera->finger_line[arm] == UNSET)
            return FAIL(error, ERROR_INPUT,
                        "[%s] needs finger_%c: the row or column that it hides, or none",
                        camera->name, tolower(FACE_LETTERS[arm_face(arm)]));
    return camera->exposure_ms * camera->fps <= 1000 ||
           FAIL(error, ERROR_INPUT, "[%s] has an exposure_ms of %d, which does not fit %d fps",
                camera->name, camera->exposure_ms, camera->fps);
}
