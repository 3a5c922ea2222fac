// Reads a rig file into a draft, key by key, then fills in what follows from it.
#include "common/base/io/address.h"
#include "common/base/memory.h"
#include "common/puzzle/text/names.h"
#include "common/rig/parse/sections.h"

#include <string.h>

enum {
    STEPS_PER_QUARTER = 800,
    STEPS_PER_LAYER = 400,
    WIGGLE_DEGREES_MAX = 10,
    SQUARE_EVERY_MAX = 20
};

typedef struct {
    Rig *rig;
    bool named;
    int version;
    int layer_ms;
    int turn_ms[3]; // for any number of layers, by quarters
    int overlap;
    BodyDraft body;
    FingerDraft fingers[RIG_CAMERAS_MAX];
    WiringDraft wiring;
    MarginLines margin_lines;
} Draft;

static void list_rig_keys(Draft *draft, Keys *keys)
{
    keys_add(keys, "version", &draft->version, 1, INT32_MAX, RIG_VERSION);
    BodyDraft *body = &draft->body;
    keys_add(keys, "start_depth", &body->start_depth, 1, DEPTH_COUNT - 1, UNSET);
    keys_add_choice(keys, "mechanism", &body->mechanism, "grippers|claws|turntable|direct", 0);
    keys_add_arms(keys, "arms", &body->arms);
    keys_add_arms(keys, "holders", &body->holders);
    keys_add_arms(keys, "flipper", &body->flipper);
    keys_add(keys, "hold_depth", &draft->rig->kinematics.hold_depth, 1, DEPTH_COUNT - 1, 1);
    keys_add_choice(keys, "holds_alone", &body->holds_alone, "no|yes", false);
    keys_add_choice(keys, "flipper_on_cover", &body->flipper_on_cover, "no|yes", false);
}

static void list_slide_keys(Draft *draft, Keys *keys)
{
    Rig *rig = draft->rig;
    keys_add(keys, "layer_ms", &draft->layer_ms, 1, TIME_MS_MAX, UNSET);
    keys_add(keys, "settle_ms", &rig->kinematics.slide_settle_ms, 0, TIME_MS_MAX, UNSET);
    keys_add(keys, "handover_margin_ms", &rig->kinematics.handover_margin_ms, 0, TIME_MS_MAX,
             UNSET);
    keys_add_choice(keys, "overlap", &draft->overlap, "no|yes", true);
    keys_add(keys, "wiggle_degrees", &rig->kinematics.wiggle_degrees, 0, WIGGLE_DEGREES_MAX, 0);
    keys_add(keys, "wiggle_ms", &rig->kinematics.wiggle_ms, 2, TIME_MS_MAX, 0);
    for (int from = 0; from < DEPTH_COUNT; from++)
        for (int to = 0; to < DEPTH_COUNT; to++) {
            char name[24] = "";
            text_append(name, sizeof name, "from_%d_to_%d_ms", from, to);
            if (from != to)
                keys_add(keys, name, &rig->kinematics.slide_ms[from][to], 1, TIME_MS_MAX, UNSET);
        }
}

static void list_turn_keys(Draft *draft, Keys *keys)
{
    keys_add(keys, "quarter_ms", &draft->turn_ms[1], 1, TIME_MS_MAX, UNSET);
    keys_add(keys, "half_ms", &draft->turn_ms[2], 1, TIME_MS_MAX, UNSET);
    keys_add(keys, "settle_ms", &draft->rig->kinematics.turn_settle_ms, 0, TIME_MS_MAX, UNSET);
    for (int layers = 1; layers <= SIZE_LARGEST; layers++)
        for (int quarters = 1; quarters <= 2; quarters++) {
            char name[24] = "";
            text_append(name, sizeof name, "layers_%d_%s_ms", layers,
                        quarters == 1 ? "quarter" : "half");
            keys_add(keys, name, &draft->rig->kinematics.turn_ms[layers][quarters], 1, TIME_MS_MAX,
                     UNSET);
        }
}

static void list_squaring_keys(Draft *draft, Keys *keys)
{
    keys_add(keys, "every_turns", &draft->rig->kinematics.square_every, 1, SQUARE_EVERY_MAX, 0);
    keys_add(keys, "pause_ms", &draft->rig->kinematics.square_ms, 0, TIME_MS_MAX, 0);
}

static void list_twin_keys(Draft *draft, Keys *keys)
{
    keys_add(keys, "slip_degrees", &draft->rig->twin.slip_hundredths, 0, 45, 0);
    keys_add(keys, "jam_degrees", &draft->rig->twin.jam_hundredths, 0, 45, 1000);
    keys->keys[0].scale = keys->keys[1].scale = 100;
}

static void list_attempt_keys(Draft *draft, Keys *keys)
{
    keys_add(keys, "think_ms", &draft->rig->attempt.think_ms, 0, TIME_MS_MAX, RIG_AUTOMATIC);
    keys_add(keys, "countdown_s", &draft->rig->attempt.countdown_s, 0, COUNTDOWN_S_MAX, 0);
    keys_add(keys, "recoveries", &draft->rig->attempt.recoveries, 0, 5, 2);
}

static void list_history_keys(Draft *draft, Keys *keys)
{
    keys_add(keys, "frames_mb", &draft->rig->attempt.frames_mb, 0, 1000000, 500);
}

static void list_console_keys(Draft *draft, Keys *keys)
{
    keys_add_choice(keys, "token", &draft->rig->console.always_token, "remote|always", false);
}

static const struct {
    const char *name;
    void (*list_keys)(Draft *draft, Keys *keys);
} SECTIONS[] = {{"rig", list_rig_keys},         {"slide", list_slide_keys},
                {"turn", list_turn_keys},       {"squaring", list_squaring_keys},
                {"twin", list_twin_keys},       {"attempt", list_attempt_keys},
                {"history", list_history_keys}, {"console", list_console_keys}};

static bool set_name(Draft *draft, const IniEntry *entry, Error *error)
{
    if (draft->named)
        return keys_given_twice(entry, error);
    draft->named = true;
    if (*entry->value)
        memcpy(draft->rig->kinematics.name, keys_quote(entry->as_typed).text, RIG_NAME_MAX);
    return true;
}

static bool set_puzzle(BodyDraft *body, const IniEntry *entry, Error *error)
{
    if (body->puzzle_size)
        return keys_given_twice(entry, error);
    body->puzzle_size = (int)puzzle_from_name(entry->value);
    return body->puzzle_size >= SIZE_SMALLEST ||
           FAIL(error, ERROR_INPUT, "puzzle is \"%s\", but must be 2x2x2, 3x3x3 or 4x4x4",
                keys_quote(entry->value).text);
}

// For faults that show only once the whole file is read.
static void note_line(Draft *draft, const IniEntry *entry)
{
    MarginLines *lines = &draft->margin_lines;
    if (strcmp(entry->key, "handover_margin_ms") == 0)
        lines->handover = entry->line;
    if (strcmp(entry->key, "settle_ms") == 0)
        *(strcmp(entry->section, "turn") == 0 ? &lines->turn_settle : &lines->slide_settle) =
            entry->line;
    for (const char *const *key = (const char *const[]){"arms", "holders", "flipper", "holds_alone",
                                                        "flipper_on_cover", NULL};
         *key; key++)
        draft->body.line = strcmp(entry->key, *key) == 0 ? entry->line : draft->body.line;
}

static bool take_entry(void *context, const IniEntry *entry, Error *error)
{
    Draft *draft = context;
    if (strcmp(entry->section, "camera") == 0 || strncmp(entry->section, "camera ", 7) == 0)
        return camera_section_set(&draft->rig->cameras, draft->fingers, entry, error);
    if (strncmp(entry->section, "arm ", 4) == 0)
        return arm_section_set(&draft->body, entry, error);
    if (wiring_has_section(entry->section))
        return wiring_set(&draft->rig->wiring, &draft->wiring, entry, error);
    note_line(draft, entry);
    const bool in_rig = strcmp(entry->section, "rig") == 0;
    if (in_rig && strcmp(entry->key, "name") == 0)
        return set_name(draft, entry, error);
    if (in_rig && strcmp(entry->key, "puzzle") == 0)
        return set_puzzle(&draft->body, entry, error);
    const bool in_console = strcmp(entry->section, "console") == 0;
    if (in_console && strcmp(entry->key, "listen") == 0)
        return keys_set_text(draft->rig->console.listen, entry, error) &&
               address_parse(entry->value, &(Address){0}, error);
    if (in_console && strcmp(entry->key, "names") == 0)
        return keys_set_text(draft->rig->console.names, entry, error);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (strcmp(entry->section, SECTIONS[i].name) != 0)
            continue;
        Keys keys = {0};
        SECTIONS[i].list_keys(draft, &keys);
        return keys_set(&keys, entry,
                        in_rig       ? " name puzzle"
                        : in_console ? " listen names"
                                     : "",
                        error) &&
               (draft->version <= RIG_VERSION ||
                FAIL(error, ERROR_INPUT,
                     "this is a version %d rig file; update fourfold, which reads up to %d",
                     draft->version, RIG_VERSION));
    }
    return FAIL(error, ERROR_INPUT,
                "\"%s\" is under [%s], but the sections are [rig], [arm ARM], [slide], [turn], "
                "[squaring], [camera], [twin], [attempt], [history], [console], [gpio], [board "
                "NAME], [maestro NAME], "
                "[wrist ARM] and [slide ARM]",
                keys_quote(entry->key).text, keys_quote(entry->section).text);
}

static bool complete_slides(const Draft *draft, Error *error)
{
    Rig *rig = draft->rig;
    int deepest = 0;
    EACH_ARM (arm, &rig->kinematics)
        if (!rig->kinematics.arms[arm].layer_ms && rig->kinematics.arms[arm].layers > deepest)
            deepest = rig->kinematics.arms[arm].layers;
    for (int from = 0; from < deepest; from++)
        for (int to = from + 1; to <= deepest; to++) {
            int *inward = &rig->kinematics.slide_ms[from][to];
            int *outward = &rig->kinematics.slide_ms[to][from];
            const bool unsaid = *inward == UNSET && *outward == UNSET && draft->layer_ms == UNSET;
            if (unsaid && rig->wiring.device_count)
                continue; // the motors say
            if (unsaid)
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
    // The file's time for all of its own puzzle's layers is that for any whole cube.
    int(*times)[3] = draft->rig->kinematics.turn_ms;
    memmove(times[draft->rig->kinematics.size], times[draft->body.puzzle_size], sizeof *times);
    for (int layers = 1; layers <= draft->rig->kinematics.size; layers++) {
        int *ms = times[layers];
        // A general half_ms says nothing of layers that were given a quarter of their own.
        const bool own_quarter = ms[1] != UNSET;
        if (!own_quarter)
            ms[1] = draft->turn_ms[1];
        if (ms[1] == UNSET && draft->rig->wiring.device_count) {
            ms[2] = ms[2] == UNSET ? draft->turn_ms[2] : ms[2];
            continue; // the motors say
        }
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

static bool complete_body(Draft *draft, Error *error)
{
    Rig *rig = draft->rig;
    BodyDraft *body = &draft->body;
    if (!body->puzzle_size)
        body->puzzle_size = body->mechanism == MECHANISM_DIRECT ? 3 : SIZE_DEFAULT;
    rig->kinematics.size = rig->kinematics.size ? rig->kinematics.size : body->puzzle_size;
    rig->kinematics.slides_overlap = draft->overlap;
    bool ok =
        arm_section_complete(&rig->kinematics, body, error) && reach_check(&rig->kinematics, error);
    for (int i = 0; ok && i < rig->cameras.count; i++)
        ok = camera_section_complete(&rig->kinematics, body->puzzle_size, &rig->cameras.at[i],
                                     &draft->fingers[i], error);
    if (ok && rig->kinematics.square_every && rig->kinematics.mechanism == MECHANISM_DIRECT)
        return FAIL(error, ERROR_INPUT, "[squaring] needs arms that slide");
    return ok &&
           (rig->kinematics.wiggle_degrees || !rig->kinematics.wiggle_ms ||
            FAIL(error, ERROR_INPUT, "wiggle_ms needs wiggle_degrees")) &&
           (rig->kinematics.wiggle_ms || !rig->kinematics.wiggle_degrees ||
            rig->wiring.device_count || FAIL(error, ERROR_INPUT, "wiggle_degrees needs wiggle_ms"));
}

bool rig_parse(const char *text, const char *name, int size, Rig *rig, Error *error)
{
    return rig_parse_adjusted(text, name, size, NULL, NULL, rig, error);
}

bool rig_parse_adjusted(const char *text, const char *name, int size, RigAdjust *adjust,
                        void *context, Rig *rig, Error *error)
{
    *rig = (Rig){.kinematics.size = size};
    memcpy(rig->kinematics.name, keys_quote(name).text, sizeof rig->kinematics.name);
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        rig->twin.steps_per_unit[joint] =
            joint_is_slide(joint) ? STEPS_PER_LAYER : STEPS_PER_QUARTER;
    Draft draft = {.rig = rig};
    Keys keys[COUNT_OF(SECTIONS)] = {0};
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        SECTIONS[i].list_keys(&draft, &keys[i]);
        keys_mark_unset(&keys[i]);
    }
    if (!ini_file_parse(text, take_entry, &draft, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        keys_fill_unset(&keys[i]);
    if (!complete_body(&draft, error) ||
        !wiring_complete(rig, &draft.wiring, draft.body.puzzle_size, error) ||
        (adjust && !adjust(context, rig, error)) || !complete_slides(&draft, error) ||
        !complete_turns(&draft, error))
        return false;
    rig->kinematics.has_motors = rig->wiring.device_count > 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        rig->kinematics.device_of[joint] = rig->wiring.motors[joint].device;
    return (!rig->wiring.device_count || motor_times_raise(rig, error)) &&
           motor_margins_complete(rig, &draft.margin_lines, error);
}
