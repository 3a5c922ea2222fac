// Reads [arm] sections, and gives each side the part that the mechanism has there.
#include "common/rig/parse/arm_section.h"

#include "common/rig/keys/tables.h"
#include "common/rig/parse/entry.h"

enum {
    SIDE_ARMS = 1 << ARM_R | 1 << ARM_L | 1 << ARM_F | 1 << ARM_B,
    ALL = ARM_COUNT, // the index of [arm all]
};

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

static bool place_turntable(Kinematics *kinematics, const ArmsDraft *draft, Error *error)
{
    const int flipper = given_or(draft->flipper, 1 << ARM_F);
    if (draft->arms != UNSET || draft->holders != UNSET)
        return FAIL(
            error, ERROR_INPUT,
            "a turntable has its tray at D and its cover at U, and takes no arms or holders");
    if (__builtin_popcount((unsigned)flipper) != 1 || flipper & ~SIDE_ARMS)
        return FAIL(error, ERROR_INPUT, "the flipper must be one of R, L, F and B");
    kinematics->arms[ARM_D].part = PART_TRAY;
    kinematics->arms[ARM_U].part = PART_COVER;
    kinematics->arms[__builtin_ctz((unsigned)flipper)].part = PART_FLIPPER;
    return true;
}

static bool place_parts(Kinematics *kinematics, const ArmsDraft *draft, Error *error)
{
    static const ArmPart parts[] = {PART_GRIPPER, PART_CLAW, PART_NONE, PART_SPINDLE};
    if (kinematics->mechanism == MECHANISM_TURNTABLE)
        return place_turntable(kinematics, draft, error);
    const int arms = given_or(
        draft->arms, kinematics->mechanism == MECHANISM_DIRECT ? (1 << ARM_COUNT) - 1 : SIDE_ARMS);
    const int holders = given_or(draft->holders, 0);
    if (draft->flipper != UNSET || draft->flipper_on_cover)
        return FAIL(error, ERROR_INPUT, "only mechanism = turntable has a flipper");
    if (holders && kinematics->mechanism != MECHANISM_GRIPPERS)
        return FAIL(error, ERROR_INPUT, "only mechanism = grippers has holders");
    if (holders & arms)
        return FAIL(error, ERROR_INPUT, "a side cannot have both an arm and a holder");
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (arms >> arm & 1)
            kinematics->arms[arm].part = parts[kinematics->mechanism];
        else if (holders >> arm & 1)
            kinematics->arms[arm].part = PART_HOLDER;
    EACH_ARM (arm, kinematics)
        if (kinematics->mechanism == MECHANISM_GRIPPERS &&
            kinematics->arms[arm_opposite(arm)].part != kinematics->arms[arm].part)
            return FAIL(
                error, ERROR_INPUT,
                "the %s at %c needs another opposite it; for arms that hold the cube alone, "
                "see mechanism = claws",
                part_name(kinematics->arms[arm].part), arm_letter(arm));
    return true;
}

static int most_layers(const Kinematics *kinematics, ArmPart part)
{
    if (part == PART_TRAY || part == PART_SPINDLE)
        return 0;
    if (part == PART_HOLDER || part == PART_FLIPPER)
        return 1;
    // A claw leaves the middle of the cube to its neighbours' fingers.
    return part == PART_CLAW ? kinematics->size / 2 : kinematics->size - 1;
}

static bool check_own_keys(const RigArm *arm, const ArmDraft *own, Error *error)
{
    const bool of_slide = (own->layers != UNSET && arm->part != PART_TRAY) ||
                          own->start_depth != UNSET || own->layer_ms != UNSET;
    const bool of_wrist = own->least_degrees != UNSET || own->most_degrees != UNSET;
    if (of_slide && !arm->layers)
        return FAIL(error, ERROR_INPUT, "a %s does not slide", part_name(arm->part));
    if (of_wrist && !arm->turns)
        return FAIL(error, ERROR_INPUT, "a %s does not turn", part_name(arm->part));
    return own->clash == UNSET || (arm->turns && arm->layers) ||
           FAIL(error, ERROR_INPUT, "a %s has no fork to clash", part_name(arm->part));
}

static bool set_range(RigArm *arm, const ArmDraft *own, Error *error)
{
    arm->is_limited = arm->turns && (own->least_degrees != UNSET || own->most_degrees != UNSET);
    if (!arm->is_limited)
        return true;
    arm->least_quarters = given_or(own->least_degrees, 0) / 90;
    arm->most_quarters = given_or(own->most_degrees, 0) / 90;
    const int span = arm->most_quarters - arm->least_quarters;
    if (arm->part == PART_SPINDLE)
        return FAIL(error, ERROR_INPUT,
                    "a motor that is fixed to a centre cannot let go to turn back");
    return (span >= 1 && span <= WRIST_DEGREES_MAX / 90) ||
           FAIL(error, ERROR_INPUT,
                "least_degrees to most_degrees must span one to three whole quarter turns, counted "
                "from 0");
}

static bool complete_arm(Kinematics *kinematics, ArmsDraft *draft, Arm index, Error *error)
{
    // By the choices of `clash`: never, sideways and always.
    static const unsigned clashes[] = {0, 1 << 1 | 1 << 3, CLASHES_ALWAYS};
    RigArm *arm = &kinematics->arms[index];
    ArmDraft *own = &draft->each[index];
    if (arm->part == PART_NONE && own->line)
        return FAIL(error, ERROR_INPUT, "[rig] puts no arm there");
    if (arm->part == PART_NONE)
        return true;
    if (!own->line)
        own->line = draft->each[ALL].line;
    const bool grips = arm->part == PART_GRIPPER || arm->part == PART_CLAW;
    arm->turns = grips || arm->part == PART_TRAY || arm->part == PART_SPINDLE;
    arm->layers = most_layers(kinematics, arm->part);
    if (!check_own_keys(arm, own, error))
        return false;
    if (arm->part == PART_TRAY)
        arm->tray_layers = given_or(own->layers, kinematics->size - 1);
    if (arm->turns || arm->part == PART_COVER)
        section_inherit(&ARM_SECTION, own, &draft->each[ALL]);
    arm->layers = smaller(arm->layers, given_or(own->layers, arm->layers));
    const int gripping_depth = given_or(draft->start_depth, arm->part == PART_CLAW ? 1 : 2);
    const int usual_depth = grips ? gripping_depth : 0;
    arm->start_depth = smaller(arm->layers, given_or(own->start_depth, usual_depth));
    arm->layer_ms = given_or(own->layer_ms, 0);
    arm->clashes = grips ? clashes[given_or(own->clash, arm->part == PART_CLAW)] : 0;
    if (arm->part == PART_FLIPPER && arm->start_depth)
        return FAIL(error, ERROR_INPUT, "a flipper starts at rest");
    return set_range(arm, own, error);
}

bool arm_section_complete(Kinematics *kinematics, ArmsDraft *draft, Error *error)
{
    kinematics->mechanism = (MechanismKind)draft->mechanism;
    kinematics->holds_alone = draft->holds_alone;
    kinematics->flipper_on_cover = draft->flipper_on_cover;
    kinematics->hold_depth = smaller(kinematics->hold_depth, kinematics->size - 1);
    if (!place_parts(kinematics, draft, error))
        return FAIL_IN(error, "line %d", draft->line);
    if (kinematics->holds_alone && kinematics->mechanism != MECHANISM_CLAWS)
        return FAIL(error, ERROR_INPUT, "line %d: holds_alone goes with mechanism = claws",
                    draft->line);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const ArmDraft *own = &draft->each[arm];
        if (!complete_arm(kinematics, draft, arm, error))
            return FAIL_IN(error, "line %d: [arm %c]", own->line, arm_letter(arm));
    }
    return true;
}
