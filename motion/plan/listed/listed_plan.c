// Chooses the cube's orientation after each twist, by dynamic programming.
#include "motion/plan/listed/listed_plan.h"

#include "common/base/memory.h"
#include "common/puzzle/text/notation.h"
#include "motion/mechanisms/commands.h"

// The least time in which each orientation can be reached, after some of the twists.
typedef struct {
    int ms[ROTATION_COUNT];
} Arrivals;

static Arrivals nowhere(void)
{
    Arrivals arrivals;
    for (int held = 0; held < ROTATION_COUNT; held++)
        arrivals.ms[held] = AXIAL_NONE;
    return arrivals;
}

static Arrivals starting_in(Symmetry orientation)
{
    Arrivals arrivals = nowhere();
    arrivals.ms[orientation] = 0;
    return arrivals;
}

static Symmetry soonest(const Arrivals *arrivals)
{
    Symmetry best = 0;
    for (Symmetry held = 1; held < ROTATION_COUNT; held++)
        best = arrivals->ms[held] < arrivals->ms[best] ? held : best;
    return best;
}

static Arrivals after_twist(const TwistTable *table, const Arrivals *before, Twist twist)
{
    const int(*ms)[ROTATION_COUNT] = table->ms[twist.axis][twist_table_code(twist)];
    const Symmetry best = soonest(before);
    const int *rotating_ms = table->ms[AXIS_X][0][best];
    Arrivals after = nowhere();
    for (int from = 0; from < ROTATION_COUNT; from++) {
        // Ways begin with any rotation, so the soonest orientation covers those that it leads to.
        const int from_ms = before->ms[from];
        if (from_ms == AXIAL_NONE ||
            (from != best && from_ms >= before->ms[best] + rotating_ms[from]))
            continue;
        for (int to = 0; to < ROTATION_COUNT; to++)
            after.ms[to] =
                from_ms + ms[from][to] < after.ms[to] ? from_ms + ms[from][to] : after.ms[to];
    }
    return after;
}

int listed_plan_ms(const TwistTable *table, Symmetry orientation, const Twist *twists, int count)
{
    Arrivals arrivals = starting_in(orientation);
    for (int i = 0; i < count; i++)
        arrivals = after_twist(table, &arrivals, twists[i]);
    return arrivals.ms[soonest(&arrivals)];
}

// Returns the orientation from which the twist leads to `to` soonest. Of equal ones it takes that
// which is reached first, so that a rotation comes no earlier than it must.
static Symmetry best_origin(const TwistTable *table, const Arrivals *before, Twist twist,
                            Symmetry to)
{
    const int(*ms)[ROTATION_COUNT] = table->ms[twist.axis][twist_table_code(twist)];
    Symmetry best = 0;
    for (Symmetry from = 1; from < ROTATION_COUNT; from++) {
        const int later_ms = before->ms[from] + ms[from][to] - before->ms[best] - ms[best][to];
        if (later_ms < 0 || (later_ms == 0 && before->ms[from] < before->ms[best]))
            best = from;
    }
    return best;
}

static bool fail_for_no_way(const TwistTable *table, const char *what, Error *error)
{
    return FAIL(error, ERROR_INPUT, "the moves in [move_ms] of rig %s do not add up to %s",
                table->kinematics->name, what);
}

bool listed_plan_choose(const TwistTable *table, Symmetry orientation, const Twist *twists,
                        int count, Symmetry *ends, Error *error)
{
    Arrivals *arrivals = memory_new((size_t)count + 1, sizeof *arrivals, error);
    if (!arrivals)
        return false;
    arrivals[0] = starting_in(orientation);
    for (int i = 0; i < count; i++)
        arrivals[i + 1] = after_twist(table, &arrivals[i], twists[i]);
    Symmetry held = soonest(&arrivals[count]);
    const bool has_way = arrivals[count].ms[held] < AXIAL_NONE;
    for (int i = count - 1; i >= 0; i--) {
        ends[i] = held;
        held = best_origin(table, &arrivals[i], twists[i], held);
    }
    free(arrivals);
    return has_way || fail_for_no_way(table, "these moves", error);
}

// Returns the listed move that turns the same layers in the same way, or 0.
static int find_listed(const Kinematics *kinematics, Turn turn)
{
    EACH_LISTED_MOVE (move, &kinematics->sketch) {
        const Turn listed = kinematics->sketch.at[move].turn;
        if (face_axis(listed.face) == face_axis(turn.face) &&
            axial_layer_turns(listed, kinematics->size) ==
                axial_layer_turns(turn, kinematics->size))
            return move;
    }
    return 0;
}

// `frame` takes the sides that the turns name to the robot's. It changes where the robot cannot
// leave the cube lying as a turn says.
static bool add_literally(const TwistTable *table, Turn named, Symmetry *frame, Pose *pose,
                          Plan *plan, Error *error)
{
    const Kinematics *kinematics = table->kinematics;
    const Turn turn = turn_conjugate(named, *frame);
    const int move = find_listed(kinematics, turn);
    if (move)
        return commands_add(kinematics, move, pose, plan, error);
    Twist twist = {0};
    moves_to_twists(&turn, 1, kinematics->size, &twist);
    const Arrivals start = starting_in(0);
    const Arrivals ends = after_twist(table, &start, twist);
    const Symmetry wanted = moves_corner_rotation(&turn, 1, kinematics->size);
    const Symmetry end = ends.ms[wanted] < AXIAL_NONE ? wanted : soonest(&ends);
    if (ends.ms[end] == AXIAL_NONE) {
        char *name = notation_format(&named, 1, kinematics->size, error);
        if (name)
            fail_for_no_way(table, name, error);
        free(name);
        return false;
    }
    RigState state = {.pose = *pose};
    if (!twist_table_write(table, twist, end, &state, plan, error))
        return false;
    *pose = state.pose;
    *frame = symmetry_compose(*frame, symmetry_compose(symmetry_inverse(wanted), end));
    return true;
}

bool listed_plan_literally(const TwistTable *table, const Turn *turns, int count, Pose *pose,
                           Plan *plan, Error *error)
{
    Symmetry frame = 0;
    for (int i = 0; i < count; i++)
        if (!add_literally(table, turns[i], &frame, pose, plan, error))
            return false;
    return true;
}
