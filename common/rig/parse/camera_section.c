// Reads [camera] sections.
#include "common/rig/parse/sections.h"
#include "common/rig/cameras/visibility.h"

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
    keys_add(keys, "span_percent", &camera->span_percent, 10, 70, 0);
    const int whole_keys = keys->count;
    keys_add(keys, "gain", &camera->gain, 1, 64, RIG_AUTOMATIC);
    keys_add(keys, "red_gain", &camera->red_gain, 0, 32, RIG_AUTOMATIC);
    keys_add(keys, "blue_gain", &camera->blue_gain, 0, 32, RIG_AUTOMATIC);
    keys_add(keys, "focus_dioptres", &camera->focus_dioptres, 0, 32, RIG_AUTOMATIC);
    for (int i = whole_keys; i < keys->count; i++)
        keys->keys[i].scale = 100;
}

static bool set_finger(RigCamera *camera, FingerDraft *draft, Arm arm, const IniEntry *entry,
                       Error *error)
{
    if (draft->line[arm])
        return keys_given_twice(entry, error);
    draft->line[arm] = entry->line;
    const char *line = entry->value;
    for (const char *const *kind = (const char *const[]){"row", "column", NULL}; *kind; kind++)
        if (strncasecmp(entry->value, *kind, strlen(*kind)) == 0) {
            draft->kind[arm] = **kind;
            line += strlen(*kind);
        }
    line += strspn(line, " ");
    if (strcasecmp(entry->value, "none") == 0)
        camera->finger_line[arm] = FINGER_UNSEEN;
    else if (line[0] >= '0' && line[0] < '0' + SIZE_LARGEST && !line[1])
        camera->finger_line[arm] = line[0] - '0';
    else
        return FAIL(error, ERROR_INPUT,
                    "%s is \"%s\", but must be none, or row 0 to row %d, or a column likewise",
                    entry->key, keys_quote(entry->value).text, SIZE_LARGEST - 1);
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
        camera->other_faces |= 1U << face;
        if (face_axis(face) == AXIS_Y || camera->face == FACE_COUNT)
            camera->face = face;
    }
    camera->other_faces &= ~(1U << camera->face);
    return camera->face != FACE_COUNT;
}

bool camera_section_set(RigCameras *cameras, FingerDraft *drafts, const IniEntry *entry,
                        Error *error)
{
    const TextExcerpt name = keys_quote(entry->section);
    RigCamera *camera = cameras->at;
    while (camera < cameras->at + cameras->count && strcmp(camera->name, name.text) != 0)
        camera++;
    if (camera == cameras->at + RIG_CAMERAS_MAX)
        return FAIL(error, ERROR_INPUT, "too many cameras: the limit is %d", RIG_CAMERAS_MAX);
    Keys keys = {0};
    list_camera_keys(camera, &keys);
    if (camera == cameras->at + cameras->count) {
        *camera = (RigCamera){.face = FACE_COUNT};
        memcpy(camera->name, name.text, sizeof camera->name);
        keys_mark_unset(&keys);
        cameras->count++;
    }
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (strncmp(entry->key, "finger_", 7) == 0 && entry->key[7] == tolower(arm_letter(arm)) &&
            !entry->key[8])
            return set_finger(camera, &drafts[camera - cameras->at], arm, entry, error);
    if (strcmp(entry->key, "device") == 0)
        return keys_set_text(camera->device, entry, error);
    if (strcmp(entry->key, "format") == 0)
        return set_format(camera, entry, error);
    if (strcmp(entry->key, "face") != 0)
        return keys_set(&keys, entry,
                        " device format face finger_r finger_l finger_f finger_b finger_u finger_d",
                        error);
    if (camera->face != FACE_COUNT)
        return keys_given_twice(entry, error);
    return set_faces(camera, entry->value) || FAIL(error, ERROR_INPUT,
                                                   "face is \"%s\", but must be one face, alone or "
                                                   "with its neighbours, as in DF or DFR",
                                                   keys_quote(entry->value).text);
}

// A finger stays where it is when another cube is put in, or as near to that as it can.
static int line_for(int line, int file_size, int size)
{
    if (file_size == SIZE_4X4X4 && size == 3)
        return line < size ? line : size - 1;
    return (2 * line * (size - 1) + file_size - 1) / (2 * (file_size - 1));
}

static bool complete_finger(const Kinematics *kinematics, int file_size, RigCamera *camera,
                            const FingerDraft *draft, Arm arm, Error *error)
{
    const RigArm *own = &kinematics->arms[arm];
    const bool is_beside = own->layers && arms_are_neighbours(arm, arm_at(camera->face));
    const int letter = tolower(arm_letter(arm));
    int *line = &camera->finger_line[arm];
    if (!draft->line[arm] || *line == FINGER_UNSEEN) {
        *line = FINGER_UNSEEN;
        return draft->line[arm] || !is_beside || !own->turns || camera->other_faces ||
               FAIL(error, ERROR_INPUT,
                    "[%s] needs finger_%c: the row or column that it hides, or none", camera->name,
                    letter);
    }
    if (!is_beside)
        return FAIL(error, ERROR_INPUT,
                    "line %d: there is no finger at %c that slides over face %c", draft->line[arm],
                    arm_letter(arm), FACE_LETTERS[camera->face]);
    const char *kind = camera_finger_is_in_row(camera, arm) ? "row" : "column";
    if ((draft->kind[arm] && draft->kind[arm] != *kind) || *line >= file_size)
        return FAIL(error, ERROR_INPUT, "line %d: finger_%c must be none, or %s 0 to %s %d",
                    draft->line[arm], letter, kind, kind, file_size - 1);
    *line = line_for(*line, file_size, kinematics->size);
    return true;
}

bool camera_section_complete(const Kinematics *kinematics, int file_size, RigCamera *camera,
                             const FingerDraft *draft, Error *error)
{
    Keys keys = {0};
    list_camera_keys(camera, &keys);
    keys_fill_unset(&keys);
    if (camera->face == FACE_COUNT)
        return FAIL(error, ERROR_INPUT, "[%s] needs face = U, D or another that it sees",
                    camera->name);
    if (camera->span_percent && !camera->other_faces)
        return FAIL(error, ERROR_INPUT, "[%s] has one face, and so needs no span_percent",
                    camera->name);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!complete_finger(kinematics, file_size, camera, draft, arm, error))
            return false;
    return camera->exposure_ms * camera->fps <= 1000 ||
           FAIL(error, ERROR_INPUT, "[%s] has an exposure_ms of %d, which does not fit %d fps",
                camera->name, camera->exposure_ms, camera->fps);
}
