// Reads [arm] sections, and gives each side the part that the mechanism has there.
#include "common/rig/parse/arm_section.h"

#include "common/rig/keys/tables.h"
#include "common/rig/kinds/lookup.h"
#include "common/rig/parse/entry.h"

enum { ALL = ARM_COUNT }; // the index of [arm all]

void arm_section_clear(ArmsDraft *draft)
{
    for (int arm = 0; arm <= ALL; arm++)
        section_clear(&ARM_SECTION, &draft->each[arm]);
}

bool arm_section_read(ArmsDraft *draft, const IniEntry *entry, Error *error)
{
    Arm arm = ARM_COUNT;
    if (!entry_section_arm(entry, &arm, error))
        return false;
    if (!draft->each[arm].line)
        draft->each[arm].line = entry->line;
    return entry_read(entry, &ARM_SECTION, &draft->each[arm], error);
}

static int given_or(int value, int otherwise)
{
    return value == UNSET ? otherwise : value;
}

static int smaller(int one, int other)
{
    return one < other ? one : other;
}

static bool place_parts(Kinematics *kinematics, const ArmsDraft *draft, Error *error)
{
    const Mechanism *kind = kind_at(kinematics->mechanism);
    const GivenSides given = {draft->arms, draft->holders, draft->flipper};
    if ((draft->flipper != UNSET || draft->flipper_on_cover) && !(kind->takes & TAKES_FLIPPER))
        return FAIL(error, ERROR_INPUT, "only mechanism = %s has a flipper",
                    kind_that_takes(TAKES_FLIPPER));
    if (!kind->place_parts(kinematics, given, error))
        return false;
    if (given_or(draft->holders, 0) && !(kind->takes & TAKES_HOLDERS))
        return FAIL(error, ERROR_INPUT, "only mechanism = %s has holders",
                    kind_that_takes(TAKES_HOLDERS));
    if (draft->holds_alone && !(kind->takes & TAKES_HOLDS_ALONE))
        return FAIL(error, ERROR_INPUT, "holds_alone goes with mechanism = %s",
                    kind_that_takes(TAKES_HOLDS_ALONE));
    return true;
}

static int most_layers(const Kinematics *kinematics, PartTravel travel)
{
    const int layers[] = {[TRAVEL_NONE] = 0,
                          [TRAVEL_ONE_STROKE] = 1,
                          [TRAVEL_TO_MIDDLE] = kinematics->size / 2,
                          [TRAVEL_ALL_BUT_ONE] = kinematics->size - 1};
    return layers[travel];
}

static bool check_own_keys(const RigArm *arm, const ArmDraft *own, Error *error)
{
    const bool of_slide = (own->layers != UNSET && !arm->part.carries_cube) ||
                          own->start_depth != UNSET || own->layer_ms != UNSET;
    const bool of_wrist = own->least_degrees != UNSET || own->most_degrees != UNSET;
    if (of_slide && !arm->layers)
        return FAIL(error, ERROR_INPUT, "a %s does not slide", arm->part.name);
    if (of_wrist && !arm->turns)
        return FAIL(error, ERROR_INPUT, "a %s does not turn", arm->part.name);
    return own->clash == UNSET || (arm->turns && arm->layers) ||
           FAIL(error, ERROR_INPUT, "a %s has no fork to clash", arm->part.name);
}

static bool set_range(RigArm *arm, const ArmDraft *own, Error *error)
{
    arm->is_limited = arm->turns && (own->least_degrees != UNSET || own->most_degrees != UNSET);
    if (!arm->is_limited)
        return true;
    arm->least_quarters = given_or(own->least_degrees, 0) / 90;
    arm->most_quarters = given_or(own->most_degrees, 0) / 90;
    const int span = arm->most_quarters - arm->least_quarters;
    if (arm->part.is_fixed_to_centre)
        return FAIL(error, ERROR_INPUT,
                    "a motor that is fixed to a centre cannot let go to turn back");
    return (span >= 1 && span <= WRIST_DEGREES_MAX / 90) ||
           FAIL(error, ERROR_INPUT,
                "least_degrees to most_degrees must span one to three whole quarter turns, counted "
                "from 0");
}

static bool complete_arm(Kinematics *kinematics, ArmsDraft *draft, Arm index, Error *error)
{
    static const unsigned clashes[] = {
        [CLASH_NEVER] = 0, [CLASH_SIDEWAYS] = 1 << 1 | 1 << 3, [CLASH_ALWAYS] = CLASHES_ALWAYS};
    RigArm *arm = &kinematics->arms[index];
    ArmDraft *own = &draft->each[index];
    if (!arm->part.name && own->line)
        return FAIL(error, ERROR_INPUT, "[rig] puts no arm there");
    if (!arm->part.name)
        return true;
    if (!own->line)
        own->line = draft->each[ALL].line;
    const bool grips = arm->part.usual_depth > 0;
    arm->turns = arm->part.has_wrist;
    arm->layers = most_layers(kinematics, arm->part.travel);
    if (!check_own_keys(arm, own, error))
        return false;
    if (arm->part.carries_cube)
        arm->tray_layers = given_or(own->layers, kinematics->size - 1);
    if (arm->part.travel != TRAVEL_ONE_STROKE)
        section_inherit(&ARM_SECTION, own, &draft->each[ALL]);
    arm->layers = smaller(arm->layers, given_or(own->layers, arm->layers));
    const int gripping_depth = given_or(draft->start_depth, arm->part.usual_depth);
    const int usual_depth = grips ? gripping_depth : 0;
    arm->start_depth = smaller(arm->layers, given_or(own->start_depth, usual_depth));
    arm->layer_ms = given_or(own->layer_ms, 0);
    arm->clashes = grips ? clashes[given_or(own->clash, (int)arm->part.usual_clash)] : 0;
    if (arm->part.tips_cube && arm->start_depth)
        return FAIL(error, ERROR_INPUT, "a %s starts at rest", arm->part.name);
    return set_range(arm, own, error);
}

bool arm_section_complete(Kinematics *kinematics, ArmsDraft *draft, Error *error)
{
    kinematics->mechanism = draft->mechanism;
    kinematics->holds_alone = draft->holds_alone;
    kinematics->flipper_on_cover = draft->flipper_on_cover;
    kinematics->hold_depth = smaller(kinematics->hold_depth, kinematics->size - 1);
    if (!place_parts(kinematics, draft, error))
        return FAIL_IN(error, "line %d", draft->line);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const ArmDraft *own = &draft->each[arm];
        if (!complete_arm(kinematics, draft, arm, error))
            return FAIL_IN(error, "line %d: [arm %c]", own->line, arm_letter(arm));
    }
    return true;
}
