// Lists a rig's poses in order of their complexity, up to a limit.
//
// In the simplest poses every wrist is at its neutral position, and opposite arms are in or out
// together. A pose's complexity counts how far it is from those. A turn moves the arms of only one
// axis, so a low complexity is enough for any move. More only lets the other arms get ready
// meanwhile, which saves time.
#include "motion/plan/poses/selection.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMPLEXITY_LEAST = 2, // two opposite wrists, a quarter turn each, rotate the cube
    COMPLEXITY_ANY = INT_MAX,
    // Counting more turns than this between squarings saves less time than more poses do.
    SQUARING_WORTH_COUNTING = 2,
};

typedef struct {
    PoseSelection *selection;
    const Kinematics *kinematics;
    int most; // poses
    int complexity; // the most that a pose may have
} PoseLister;

bool selection_parity_matters(const RigArm *arm)
{
    return arm->part.is_sideways_at_odd_quarters ||
           (arm->clashes && arm->clashes != CLASHES_ALWAYS);
}

// A fork that may be in the way is upright. Another wrist can turn both ways from its neutral
// position, or else it can turn the other way than its opposite.
static int neutral_quarters(const Kinematics *kinematics, Arm arm)
{
    const RigArm *own = &kinematics->arms[arm];
    if (!own->is_limited || selection_parity_matters(own))
        return 0;
    if (own->most_quarters - own->least_quarters == 1)
        return arm % 2 ? own->most_quarters : own->least_quarters;
    return (own->least_quarters == 0) - (own->most_quarters == 0);
}

static Pose canonical(const PoseSelection *selection, const Kinematics *kinematics, Pose pose)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!kinematics->arms[arm].is_limited)
            pose.at[joint_of_wrist(arm)] &= selection_parity_matters(&kinematics->arms[arm]);
    if (selection->omits_squaring)
        pose.unsquared = 0;
    return pose;
}

int selection_quarters_to_neutral(const Kinematics *kinematics, const Pose *pose, Arm arm)
{
    const RigArm *own = &kinematics->arms[arm];
    const int at = pose->at[joint_of_wrist(arm)];
    if (own->is_limited)
        return neutral_quarters(kinematics, arm) - at;
    return -(at & selection_parity_matters(own));
}

static int compare_poses(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(Pose));
}

int selection_find(const PoseSelection *selection, const Kinematics *kinematics, const Pose *pose)
{
    const Pose sought = canonical(selection, kinematics, *pose);
    const Pose *found =
        bsearch(&sought, selection->at, (size_t)selection->count, sizeof sought, compare_poses);
    return found ? (int)(found - selection->at) : -1;
}

// Returns how many axes have an arm that is in.
static int count_axes_in(const Pose *pose)
{
    int axes = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2)
        axes += pose_depth(pose, arm) || pose_depth(pose, arm_opposite(arm));
    return axes;
}

// Counts 1 if only one slide of a pair is in, and 1 if either is deeper than it need be to hold the
// cube. A pair that has the cube to itself, with every layer in its grip, counts nothing.
static int complexity_of_slides(const Kinematics *kinematics, const Pose *pose, Arm arm)
{
    const Arm opposite = arm_opposite(arm);
    const int own = pose_depth(pose, arm);
    const int other = pose_depth(pose, opposite);
    if (own + other == kinematics->size && count_axes_in(pose) == 1)
        return 0;
    const bool is_pair = kinematics->arms[arm].layers && kinematics->arms[opposite].layers;
    const bool is_deep = own > kinematics_hold_depth(kinematics, arm) ||
                         other > kinematics_hold_depth(kinematics, opposite);
    return (is_pair && !own != !other) + is_deep;
}

// Each quarter that a wrist is from neutral counts 1, and so does each further axis that counts
// anything. So does a third axis that is out while two are in.
static int complexity_of(const Kinematics *kinematics, const Pose *pose)
{
    const Pose start = mechanism_start_pose(kinematics);
    const bool is_start = pose_has_same_depths(pose, &start);
    int sum = 0;
    int axes = 0; // that can turn
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2) {
        const int own = (is_start ? 0 : complexity_of_slides(kinematics, pose, arm)) +
                        abs(selection_quarters_to_neutral(kinematics, pose, arm)) +
                        abs(selection_quarters_to_neutral(kinematics, pose, arm_opposite(arm)));
        sum += own + (own && sum);
        axes += kinematics->arms[arm].turns || kinematics->arms[arm_opposite(arm)].turns;
    }
    return sum + (axes == AXIS_COUNT && count_axes_in(pose) == 2 && !is_start);
}

// Returns whether the rig can have these slides with turns to count. It cannot if they square the
// cube, and no layer can turn while they are so.
static bool can_be_unsquared(const Kinematics *kinematics, const Pose *slides)
{
    EACH_ARM (arm, kinematics) {
        if (kinematics_arm_squares(kinematics, arm) && !pose_depth(slides, arm))
            return true;
        Pose turned = *slides;
        Effect effect;
        turned.at[joint_of_wrist(arm)] = kinematics->arms[arm].most_quarters ? 1 : -1;
        if (mechanism_may_move(kinematics, slides, &turned, &effect, NULL) &&
            effect_twists(&effect, kinematics->size))
            return true;
    }
    return false;
}

// Adds a pose, if the rig may rest there, with each count of turns up to `unsquared`. Like the
// functions below, it returns false once the poses are too many.
static bool add_pose(const PoseLister *lister, Pose pose, int unsquared)
{
    PoseSelection *selection = lister->selection;
    if (!mechanism_may_rest(lister->kinematics, &pose, NULL))
        return true;
    if (selection->count + unsquared >= lister->most)
        return false;
    for (pose.unsquared = 0; pose.unsquared <= unsquared; pose.unsquared++)
        selection->at[selection->count++] = pose;
    return true;
}

// Adds each position of the wrists from `arm` on. They are at neutral in `pose`.
static bool add_wrists(const PoseLister *lister, Pose pose, Arm arm, int unsquared)
{
    if (complexity_of(lister->kinematics, &pose) > lister->complexity) {
        lister->selection->is_partial = true;
        return true;
    }
    if (arm == ARM_COUNT)
        return add_pose(lister, pose, unsquared);
    const RigArm *own = &lister->kinematics->arms[arm];
    const int most = own->is_limited ? own->most_quarters : selection_parity_matters(own);
    for (int quarters = own->least_quarters; quarters <= most; quarters++) {
        pose.at[joint_of_wrist(arm)] = quarters;
        if (!add_wrists(lister, pose, arm + 1, unsquared))
            return false;
    }
    return true;
}

// Adds the poses that have these slides. The one with every wrist at 0 is always among them, since
// the rig starts there, and is calibrated there.
static bool add_slides(const PoseLister *lister, const Pose *slides)
{
    const Kinematics *kinematics = lister->kinematics;
    const bool counts = kinematics->square_every && !lister->selection->omits_squaring &&
                        can_be_unsquared(kinematics, slides);
    const int unsquared = counts ? kinematics->square_every : 0;
    Pose neutral = *slides;
    EACH_ARM (arm, kinematics)
        neutral.at[joint_of_wrist(arm)] = neutral_quarters(kinematics, arm);
    const int before = lister->selection->count;
    if (!add_wrists(lister, neutral, ARM_R, unsquared))
        return false;
    if (lister->selection->count == before)
        return true;
    if (complexity_of(kinematics, slides) <= lister->complexity)
        return true;
    return add_pose(lister, *slides, unsquared);
}

// Steps to the next setting of the slides. Returns false after the last.
static bool next_slides(const Kinematics *kinematics, Pose *slides)
{
    EACH_ARM (arm, kinematics) {
        int *depth = &slides->at[joint_of_slide(arm)];
        if (++*depth <= kinematics->arms[arm].layers)
            return true;
        *depth = 0;
    }
    return false;
}

static bool list_poses(PoseLister lister, int complexity, bool omits_squaring)
{
    const Kinematics *kinematics = lister.kinematics;
    const Pose start = mechanism_start_pose(kinematics);
    PoseSelection *selection = lister.selection;
    lister.complexity = complexity;
    selection->count = 0;
    selection->is_partial = false;
    selection->omits_squaring = omits_squaring;
    Pose slides = {0};
    do {
        const bool is_wanted =
            pose_has_same_depths(&slides, &start) || mechanism_is_useful(kinematics, &slides);
        if (is_wanted && !add_slides(&lister, &slides))
            return false;
    } while (next_slides(kinematics, &slides));
    qsort(selection->at, (size_t)selection->count, sizeof(Pose), compare_poses);
    return true;
}

// Lists the poses up to the highest complexity at which they are not too many.
static bool list_simplest(PoseLister lister, bool omits_squaring)
{
    int complexity = COMPLEXITY_LEAST;
    for (; list_poses(lister, complexity, omits_squaring); complexity++)
        if (!lister.selection->is_partial)
            return true;
    return complexity > COMPLEXITY_LEAST && list_poses(lister, complexity - 1, omits_squaring);
}

bool selection_make(PoseSelection *selection, const Kinematics *kinematics, int most, Error *error)
{
    const Pose start = mechanism_start_pose(kinematics);
    if (!mechanism_may_rest(kinematics, &start, error)) {
        error->kind = ERROR_INPUT;
        return FAIL_IN(error, "rig %s cannot start at its start_depth", kinematics->name);
    }
    const PoseLister lister = {.selection = selection, .kinematics = kinematics, .most = most};
    if (list_poses(lister, COMPLEXITY_ANY, false))
        return true;
    if (kinematics->square_every <= SQUARING_WORTH_COUNTING && list_simplest(lister, false))
        return true;
    if (kinematics->square_every && list_simplest(lister, true))
        return true;
    const PoseLister roomy = {.selection = selection, .kinematics = kinematics, .most = POSES_MAX};
    if (list_poses(roomy, COMPLEXITY_LEAST, kinematics->square_every != 0))
        return true;
    return FAIL(error, ERROR_FAILED, "internal fault: no room for the simplest poses of rig %s",
                kinematics->name);
}
