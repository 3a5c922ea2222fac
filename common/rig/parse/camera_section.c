// Reads [camera] sections, and checks each camera against the arms that it sees.
#include "common/rig/parse/camera_section.h"

#include "common/base/io/text.h"
#include "common/rig/cameras/visibility.h"
#include "common/rig/keys/tables.h"
#include "common/rig/parse/entry.h"

#include <ctype.h>
#include <string.h>

bool camera_section_read(CamerasDraft *drafts, const IniEntry *entry, Error *error)
{
    const TextExcerpt name = text_quote(entry->section);
    int index = 0;
    while (index < drafts->count && strcmp(drafts->at[index].camera.name, name.text) != 0)
        index++;
    if (index == RIG_CAMERAS_MAX)
        return FAIL(error, ERROR_INPUT, "too many cameras: the limit is %d", RIG_CAMERAS_MAX);
    CameraDraft *draft = &drafts->at[index];
    if (index == drafts->count) {
        memcpy(draft->camera.name, name.text, sizeof draft->camera.name);
        section_clear(&CAMERA_SECTION, draft);
        drafts->count++;
    }
    return entry_read(entry, &CAMERA_SECTION, draft, error);
}

// Returns the row or column of a cube of `size` that is nearest to the finger, which stays where it
// is when another cube is put in.
static int rescale_line(int line, int file_size, int size)
{
    if (file_size == SIZE_4X4X4 && size == 3)
        return line < size ? line : size - 1;
    return (2 * line * (size - 1) + file_size - 1) / (2 * (file_size - 1));
}

static bool complete_finger(CameraDraft *draft, Arm arm, const Kinematics *kinematics,
                            int file_size, Error *error)
{
    RigCamera *camera = &draft->camera;
    const FingerDraft *finger = &draft->fingers[arm];
    const RigArm *own = &kinematics->arms[arm];
    const bool is_beside =
        !draft->faces.is_by_hand && own->layers && arms_are_neighbours(arm, arm_at(camera->face));
    const bool is_needed = is_beside && own->turns && !camera->other_faces;
    const int letter = tolower(arm_letter(arm));
    if (!finger->line && is_needed)
        return FAIL(error, ERROR_INPUT,
                    "[%s] needs finger_%c: the row or column that it hides, or none", camera->name,
                    letter);
    if (!finger->line || finger->index == FINGER_UNSEEN) {
        camera->finger_line[arm] = FINGER_UNSEEN;
        return true;
    }
    if (draft->faces.is_by_hand)
        return FAIL(error, ERROR_INPUT, "line %d: a camera with face = hand sees no finger_%c",
                    finger->line, letter);
    if (!is_beside)
        return FAIL(error, ERROR_INPUT,
                    "line %d: there is no finger at %c that slides over face %c", finger->line,
                    arm_letter(arm), FACE_LETTERS[camera->face]);
    const char *kind = camera_finger_is_in_row(camera, arm) ? "row" : "column";
    if ((finger->kind && finger->kind != *kind) || finger->index >= file_size)
        return FAIL(error, ERROR_INPUT, "line %d: finger_%c must be none, or %s 0 to %s %d",
                    finger->line, letter, kind, kind, file_size - 1);
    camera->finger_line[arm] = rescale_line(finger->index, file_size, kinematics->size);
    return true;
}

static bool complete_camera(CameraDraft *draft, const Kinematics *kinematics, int file_size,
                            Error *error)
{
    RigCamera *camera = &draft->camera;
    section_fill_defaults(&CAMERA_SECTION, draft);
    if (!draft->faces.all)
        return FAIL(error, ERROR_INPUT,
                    "[%s] needs face = U, D or another that it sees, or face = hand", camera->name);
    camera->face = draft->faces.main;
    camera->other_faces = draft->faces.all & ~(1U << camera->face);
    if (camera->span_percent && !camera->other_faces)
        return FAIL(error, ERROR_INPUT, "[%s] has one face, and so needs no span_percent",
                    camera->name);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!complete_finger(draft, arm, kinematics, file_size, error))
            return false;
    if (camera->exposure_ms * camera->fps > 1000)
        return FAIL(error, ERROR_INPUT, "[%s] has an exposure_ms of %d, which does not fit %d fps",
                    camera->name, camera->exposure_ms, camera->fps);
    return true;
}

bool camera_section_complete(RigCameras *cameras, CamerasDraft *drafts,
                             const Kinematics *kinematics, int file_size, Error *error)
{
    for (int i = 0; i < drafts->count; i++) {
        if (!complete_camera(&drafts->at[i], kinematics, file_size, error))
            return false;
        if (drafts->at[i].faces.is_by_hand && drafts->count > 1)
            return FAIL(error, ERROR_INPUT,
                        "[%s] has face = hand, and so must be the only camera; remove the others",
                        drafts->at[i].camera.name);
        cameras->at[i] = drafts->at[i].camera;
        cameras->is_by_hand = drafts->at[i].faces.is_by_hand;
    }
    cameras->count = drafts->count - cameras->is_by_hand;
    return true;
}
