// The reader of rig files. It reads every entry into a RigDraft, by the tables of keys/tables.c.
// Then it fills in what follows from the keys, and checks that they fit together.
#include "common/base/io/text.h"
#include "common/rig/keys/sketch_tables.h"
#include "common/rig/keys/tables.h"
#include "common/rig/kinds/lookup.h"
#include "common/rig/parse/arm_section.h"
#include "common/rig/parse/camera_section.h"
#include "common/rig/parse/entry.h"
#include "common/rig/parse/reach.h"
#include "common/rig/parse/sketch/sketch_section.h"
#include "common/rig/parse/sketch/sketch_wiring.h"
#include "common/rig/parse/times.h"
#include "common/rig/parse/wiring/device_section.h"
#include "common/rig/parse/wiring/ideal_motors.h"
#include "common/rig/parse/wiring/motor_section.h"
#include "common/rig/parse/wiring/motor_times.h"
#include "common/rig/parse/wiring/pins/pin_check.h"
#include "common/rig/parse/wiring/stand_ins.h"
#include "common/rig/rig.h"

#include <string.h>

// Returns whether the entry is under [WORD], where WORD is the section's name.
static bool is_under(const IniEntry *entry, const Section *section)
{
    return strcmp(entry->section, section->name) == 0;
}

// Returns whether the entry is under [WORD NAME], where WORD is the section's name.
static bool is_under_named(const IniEntry *entry, const Section *section)
{
    const size_t length = strlen(section->name);
    return strncmp(entry->section, section->name, length) == 0 && entry->section[length] == ' ';
}

static bool read_single(RigDraft *draft, const Section *section, const IniEntry *entry,
                        Error *error)
{
    if (!entry_read(entry, section, draft, error))
        return false;
    if (draft->version > RIG_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "this is a version %d rig file; update fourfold, which reads up to %d",
                    draft->version, RIG_VERSION);
    return true;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error)
{
    RigDraft *draft = context;
    Wiring *wiring = &draft->rig.wiring;
    if (sketch_section_has(entry))
        return sketch_section_read(&draft->sketch, entry, error);
    if (!entry->key) {
        device_section_note_heading(draft, entry);
        return true;
    }
    sketch_section_note_other(&draft->sketch, entry);
    for (const Section *section = SINGLE_SECTIONS; section->name; section++)
        if (is_under(entry, section))
            return read_single(draft, section, entry, error);
    if (is_under_named(entry, &ARM_SECTION))
        return arm_section_read(&draft->arms, entry, error);
    if (is_under(entry, &CAMERA_SECTION) || is_under_named(entry, &CAMERA_SECTION))
        return camera_section_read(&draft->cameras, entry, error);
    for (const DeviceKind *kind = DEVICE_KIND_ROWS; kind->name; kind++) {
        const Section section = section_of_device(kind);
        if (kind->takes_moves)
            continue;
        if (is_under(entry, &section) || (kind->has_port && is_under_named(entry, &section)))
            return device_section_read(wiring, kind, entry, error);
    }
    if (is_under_named(entry, &WRIST_SECTION))
        return motor_section_read(&draft->motors, &WRIST_SECTION, entry, error);
    if (is_under_named(entry, &SLIDE_SECTION))
        return motor_section_read(&draft->motors, &SLIDE_SECTION, entry, error);
    error_record(error, ERROR_INPUT,
                 "\"%s\" is under [%s], but the sections are [rig], [arm ARM], [slide], [turn], "
                 "[squaring], [camera], [twin], [attempt], [history], [console], [display], ",
                 text_quote(entry->key).text, text_quote(entry->section).text);
    for (const DeviceKind *kind = DEVICE_KIND_ROWS; kind->name; kind++)
        error_append(error, "[%s%s], ", kind->name,
                     kind->has_port && !kind->takes_moves ? " NAME" : "");
    error_append(error, "[move_ms], [spelling], [pose N], [wrist ARM] and [slide ARM]");
    return false;
}

static bool read_draft(RigDraft *draft, const char *text, const char *name, Error *error)
{
    memset(draft, 0, sizeof *draft);
    memcpy(draft->name.text, text_quote(name).text, sizeof draft->name.text);
    for (const Section *section = SINGLE_SECTIONS; section->name; section++)
        section_clear(section, draft);
    section_clear(&SKETCH_SECTION, &draft->sketch);
    arm_section_clear(&draft->arms);
    motor_section_clear(&draft->motors);
    if (!ini_file_parse(text, read_entry, draft, error))
        return false;
    if (!device_section_add_empty(draft, error))
        return false;
    for (const Section *section = SINGLE_SECTIONS; section->name; section++)
        section_fill_defaults(section, draft);
    return true;
}

static bool complete_arms(RigDraft *draft, int size, Error *error)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    if (draft->file_size == UNSET)
        draft->file_size = kind_at(draft->arms.mechanism)->usual_size;
    memcpy(kinematics->name, draft->name.text, sizeof kinematics->name);
    kinematics->size = size ? size : draft->file_size;
    kinematics->slides_overlap = draft->overlap;
    kinematics->has_motors = draft->rig.wiring.device_count > 0;
    if (!sketch_section_complete(draft, error))
        return false;
    return arm_section_complete(kinematics, &draft->arms, error);
}

static bool check_squaring_and_wiggle(const Kinematics *kinematics, Error *error)
{
    if (kinematics->square_every && kinematics_fixes_centres(kinematics))
        return FAIL(error, ERROR_INPUT, "[squaring] needs arms that slide");
    if (kinematics->wiggle_ms && !kinematics->wiggle_degrees)
        return FAIL(error, ERROR_INPUT, "wiggle_ms needs wiggle_degrees");
    if (kinematics->wiggle_degrees && !kinematics->wiggle_ms && !kinematics->has_motors)
        return FAIL(error, ERROR_INPUT, "wiggle_degrees needs wiggle_ms");
    return true;
}

static bool complete_wiring(RigDraft *draft, Error *error)
{
    Kinematics *kinematics = &draft->rig.kinematics;
    Wiring *wiring = &draft->rig.wiring;
    if (kinematics_has_sketch(kinematics))
        return sketch_wiring_complete(draft, error);
    if (!motor_section_complete(wiring, &draft->motors, kinematics, draft->file_size, error))
        return false;
    if (!device_section_complete(wiring, error))
        return false;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        kinematics->device_of[joint] = wiring->motors[joint].device;
    if (!pin_check_wiring(wiring, error))
        return false;
    return ideal_motors_complete(draft, error);
}

static bool complete_times(RigDraft *draft, Error *error)
{
    if (!times_complete(draft, error))
        return false;
    if (!motor_times_apply(&draft->rig.kinematics, &draft->rig.wiring, &draft->margin_lines, error))
        return false;
    ideal_motors_set_speeds(&draft->rig);
    return true;
}

bool rig_parse_adjusted(const char *text, const char *name, int size, RigAdjust *adjust,
                        void *context, Rig *rig, Error *error)
{
    RigDraft draft;
    Kinematics *kinematics = &draft.rig.kinematics;
    if (!read_draft(&draft, text, name, error))
        return false;
    if (!complete_arms(&draft, size, error))
        return false;
    if (!reach_check(kinematics, error))
        return false;
    if (!camera_section_complete(&draft.rig.cameras, &draft.cameras, kinematics, draft.file_size,
                                 error))
        return false;
    if (!check_squaring_and_wiggle(kinematics, error))
        return false;
    if (!complete_wiring(&draft, error))
        return false;
    if (adjust && !adjust(context, &draft.rig, error))
        return false;
    if (!kinematics_has_sketch(kinematics) && !complete_times(&draft, error))
        return false;
    *rig = draft.rig;
    return true;
}

bool rig_parse(const char *text, const char *name, int size, Rig *rig, Error *error)
{
    return rig_parse_adjusted(text, name, size, NULL, NULL, rig, error);
}

bool rig_parse_unfinished(const char *text, const char *name, int size, Rig *rig, Error *lack,
                          Error *error)
{
    if (rig_parse(text, name, size, rig, lack)) {
        *lack = (Error){0};
        return true;
    }
    RigDraft draft;
    if (!read_draft(&draft, text, name, error))
        return false;
    if (!complete_arms(&draft, 0, error))
        return false;
    if (kinematics_has_sketch(&draft.rig.kinematics) && !reach_check(&draft.rig.kinematics, error))
        return false;
    stand_ins_fill_cameras(&draft.cameras);
    if (!camera_section_complete(&draft.rig.cameras, &draft.cameras, &draft.rig.kinematics,
                                 draft.file_size, error))
        return false;
    if (!kinematics_has_sketch(&draft.rig.kinematics))
        stand_ins_fill_motors(&draft);
    if (!complete_wiring(&draft, error))
        return false;
    *rig = draft.rig;
    return true;
}
