// Turns the keys such as `home`, and the [pose N] sections, into a sketch's commands.
#include "common/rig/parse/sketch/routines.h"

#include "common/base/io/text.h"
#include "common/puzzle/legality.h"
#include "common/rig/keys/sketch_tables.h"
#include "common/rig/parse/entry.h"
#include "common/rig/parse/sketch/escapes.h"
#include "common/rig/parse/sketch/move_list.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PARTS_MAX = 8, ROTATIONS_MAX = 2 };

typedef struct {
    int size;
    SketchCommands *sketch;
    SketchProtocol *protocol;
} RoutineListing;

bool routines_read_pose(SketchDraft *draft, const IniEntry *entry, Error *error)
{
    char *end = NULL;
    const long number = strtol(entry->section + strlen(POSE_SECTION.name), &end, 10);
    if (*end || number < 1 || number > SKETCH_POSES_MAX)
        return FAIL(error, ERROR_INPUT, "[%s] must be one of [pose 1] to [pose %d]",
                    text_quote(entry->section).text, SKETCH_POSES_MAX);
    PoseDraft *pose = &draft->poses[number - 1];
    if (!pose->line) {
        section_clear(&POSE_SECTION, pose);
        pose->line = entry->line;
    }
    return entry_read(entry, &POSE_SECTION, pose, error);
}

// Adds a command to the end of the routine, which is the newest.
static bool add_command(const RoutineListing *listing, const char *name, const SketchText *text,
                        int ms, SketchRoutine *routine, Error *error)
{
    SketchCommands *sketch = listing->sketch;
    if (sketch->count == SKETCH_COMMANDS_MAX)
        return FAIL(error, ERROR_INPUT, "too many moves and commands: the limit is %d",
                    SKETCH_COMMANDS_MAX);
    SketchCommand *command = &sketch->at[++sketch->count];
    *command = (SketchCommand){.ms = ms};
    listing->protocol->texts[sketch->count] = *text;
    text_append(command->name, sizeof command->name, "%s", name);
    if (routine->count++)
        text_append(command->name, sizeof command->name, " (%d)", routine->count);
    else
        routine->first = sketch->count;
    return true;
}

static bool add_routine(const RoutineListing *listing, const char *name, const RoutineDraft *draft,
                        SketchRoutine *routine, Error *error)
{
    SketchText parts[PARTS_MAX];
    int count = 0;
    if (!escapes_read_list(draft->send.text, parts, PARTS_MAX, &count, error))
        return FAIL_IN(error, "line %d", draft->send.line);
    for (int i = 0; i < count; i++)
        if (!add_command(listing, name, &parts[i], draft->ms, routine, error))
            return FAIL_IN(error, "line %d", draft->send.line);
    return true;
}

// The pose's last command makes its first rotation. A command turns about only one axis, so a
// second rotation gets one of its own, for which nothing is sent.
static bool add_rotations(const RoutineListing *listing, const char *name, const char *written,
                          SketchRoutine *routine, Error *error)
{
    Turn turns[ROTATIONS_MAX];
    int count = 0;
    if (!*written || strcasecmp(written, "none") == 0)
        return true;
    if (!move_list_parse(written, listing->size, turns, ROTATIONS_MAX, &count, error))
        return false;
    if (!routine->count)
        return FAIL(error, ERROR_INPUT, "a rotation needs send, the command that makes it");
    for (int i = 0; i < count; i++) {
        if (turns[i].first > 1 || turns[i].last < listing->size)
            return FAIL(error, ERROR_INPUT,
                        "rotation is \"%s\", but must turn the whole cube, as in x or z' y2",
                        text_quote(written).text);
        if (i && !add_command(listing, name, &(SketchText){0}, 1, routine, error))
            return false;
        listing->sketch->at[listing->sketch->count].turn = turns[i];
    }
    return true;
}

// Marks the sticker with this name, or every sticker of the face with this letter.
static bool hide(const char *name, int size, bool hides[STICKERS_MAX], Error *error)
{
    bool is_known = false;
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        const StickerName own = sticker_name(size, sticker);
        const bool is_named =
            name[1] ? strcasecmp(name, own.text) == 0 : strncasecmp(name, own.text, 1) == 0;
        hides[sticker] |= is_named;
        is_known |= is_named;
    }
    return is_known ||
           FAIL(error, ERROR_INPUT, "hides has \"%s\", but must name faces, or stickers U1 to B%d",
                text_quote(name).text, size * size);
}

static bool read_hidden(char *written, int size, bool hides[STICKERS_MAX], Error *error)
{
    for (char *rest = written; rest;) {
        const char *name = strsep(&rest, " \t,");
        if (*name && strcasecmp(name, "none") != 0 && !hide(name, size, hides, error))
            return false;
    }
    return true;
}

static bool add_pose(const RoutineListing *listing, PoseDraft *draft, Error *error)
{
    SketchPose *pose = &listing->sketch->poses[listing->sketch->pose_count++];
    char name[SKETCH_NAME_MAX] = "";
    text_append(name, sizeof name, "pose %d", listing->sketch->pose_count);
    section_fill_defaults(&POSE_SECTION, draft);
    pose->takes_picture = draft->picture;
    if (!add_routine(listing, name, &draft->routine, &pose->routine, error))
        return false;
    if (!add_rotations(listing, name, draft->rotation.text, &pose->routine, error))
        return FAIL_IN(error, "line %d", draft->rotation.line);
    if (!read_hidden(draft->hides.text, listing->size, pose->hides, error))
        return FAIL_IN(error, "line %d", draft->hides.line);
    return true;
}

bool routines_complete(SketchDraft *draft, int size, SketchCommands *sketch,
                       SketchProtocol *protocol, Error *error)
{
    static const char *const names[ROUTINE_COUNT] = {"setup",   "home",        "home_empty", "grip",
                                                     "release", "before_scan", "after_scan"};
    const RoutineListing listing = {size, sketch, protocol};
    for (RoutineKind kind = 0; kind < ROUTINE_COUNT; kind++)
        if (!add_routine(&listing, names[kind], &draft->routines[kind], &sketch->routines[kind],
                         error))
            return false;
    if (sketch->routines[ROUTINE_HOME_EMPTY].count && !sketch->routines[ROUTINE_HOME].count)
        return FAIL(error, ERROR_INPUT,
                    "line %d: home_empty needs home too, the command for homing with a cube in",
                    draft->routines[ROUTINE_HOME_EMPTY].send.line);
    for (int i = 0; i < SKETCH_POSES_MAX; i++) {
        if (!draft->poses[i].line)
            continue;
        if (i > sketch->pose_count)
            return FAIL(error, ERROR_INPUT, "line %d: [pose %d] needs a [pose %d] with a key in it",
                        draft->poses[i].line, i + 1, sketch->pose_count + 1);
        if (!add_pose(&listing, &draft->poses[i], error))
            return false;
    }
    return true;
}
