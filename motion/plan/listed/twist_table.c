// Builds the table of twists. From each orientation, a Bellman-Ford search with a queue runs over
// pairs of an orientation and the twist that has been made so far.
#include "motion/plan/listed/twist_table.h"

#include "common/base/memory.h"
#include "motion/mechanisms/commands.h"

enum { NODES = TWIST_CODES * ROTATION_COUNT, DETOUR_TURNS = 13, OTHER_AXIS = 0xff };

// What each step does in one orientation.
typedef struct {
    uint8_t code[LISTED_STEPS_MAX]; // that it adds; OTHER_AXIS if it twists about y or z
    Symmetry after[LISTED_STEPS_MAX];
} StepEffects;

int twist_table_code(Twist twist)
{
    int code = 0;
    for (int cut = 0; cut < SIZE_LARGEST - 1; cut++)
        code |= twist.quarters[cut] << 2 * cut;
    return code;
}

// Adds each cut's quarters, modulo 4.
static int add_codes(int one, int other)
{
    enum { LOW_BITS = 0x15, HIGH_BITS = 0x2a };
    return ((one & LOW_BITS) + (other & LOW_BITS)) ^ ((one ^ other) & HIGH_BITS);
}

// Returns the twist that a turn makes of a cube in this orientation, and moves the orientation on.
static Twist twist_of(Turn turn, int size, Symmetry *orientation)
{
    const Turn own = turn_conjugate(turn, symmetry_inverse(*orientation));
    Twist twist = {0};
    if (!moves_to_twists(&own, 1, size, &twist))
        twist = (Twist){0};
    *orientation = symmetry_compose(moves_corner_rotation(&own, 1, size), *orientation);
    return twist;
}

static StepEffects effects_in(const TwistTable *table, Symmetry orientation)
{
    StepEffects effects = {0};
    for (int i = 0; i < table->step_count; i++) {
        effects.after[i] = orientation;
        const Twist twist =
            twist_of(table->steps[i].turn, table->kinematics->size, &effects.after[i]);
        effects.code[i] = twist.axis == AXIS_X ? (uint8_t)twist_table_code(twist) : OTHER_AXIS;
    }
    return effects;
}

static void search_from(TwistTable *table, const StepEffects *effects, Symmetry start)
{
    int(*ms)[ROTATION_COUNT][ROTATION_COUNT] = table->ms[AXIS_X];
    for (int node = 0; node < NODES; node++)
        ms[node / ROTATION_COUNT][start][node % ROTATION_COUNT] = node == start ? 0 : AXIAL_NONE;
    uint16_t waiting[NODES] = {start};
    bool is_waiting[NODES] = {0};
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const int node = waiting[head % NODES];
        const int code = node / ROTATION_COUNT;
        const int held = node % ROTATION_COUNT;
        is_waiting[node] = false;
        for (int i = 0; i < table->step_count; i++) {
            if (effects[held].code[i] == OTHER_AXIS)
                continue;
            const int next_code = add_codes(code, effects[held].code[i]);
            const Symmetry after = effects[held].after[i];
            const int next_ms = ms[code][start][held] + table->steps[i].ms;
            if (next_ms >= ms[next_code][start][after])
                continue;
            ms[next_code][start][after] = next_ms;
            table->trails[next_code][start][after] =
                (ListedTrail){(uint8_t)i, (uint8_t)code, (uint8_t)held};
            const int next = next_code * ROTATION_COUNT + after;
            if (!is_waiting[next])
                waiting[tail++ % NODES] = (uint16_t)next;
            is_waiting[next] = true;
        }
    }
}

static void search_all(TwistTable *table)
{
    StepEffects effects[ROTATION_COUNT];
    for (Symmetry held = 0; held < ROTATION_COUNT; held++)
        effects[held] = effects_in(table, held);
    for (Symmetry start = 0; start < ROTATION_COUNT; start++)
        search_from(table, effects, start);
    for (Axis axis = AXIS_Y; axis < AXIS_COUNT; axis++)
        for (int code = 0; code < TWIST_CODES; code++)
            for (int from = 0; from < ROTATION_COUNT; from++)
                for (int to = 0; to < ROTATION_COUNT; to++)
                    table->ms[axis][code][from][to] =
                        table->ms[AXIS_X][code][table->renamed[axis][from]]
                                 [table->renamed[axis][to]];
}

// Renames by the rotations about the corner that orientations follow, which take x to y and to z.
static void rename_axes(TwistTable *table)
{
    for (Symmetry cycle = 0; cycle < ROTATION_COUNT; cycle++) {
        const Face right = symmetry_move_face(cycle, FACE_R);
        if (face_side(right) < 0 || face_side(symmetry_move_face(cycle, FACE_U)) < 0 ||
            face_side(symmetry_move_face(cycle, FACE_F)) < 0)
            continue;
        for (Symmetry held = 0; held < ROTATION_COUNT; held++)
            table->renamed[face_axis(right)][held] = symmetry_compose(cycle, held);
    }
}

static void list_steps(TwistTable *table)
{
    const SketchCommands *sketch = &table->kinematics->sketch;
    EACH_LISTED_MOVE (move, sketch)
        table->steps[table->step_count++] =
            (ListedStep){sketch->at[move].turn, sketch->at[move].ms, move};
    for (int i = 0; i < AXIS_COUNT * 3; i++) {
        const Turn turn =
            turn_make(face_on((Axis)(i / 3), 1), 1, table->kinematics->size, 1 + i % 3);
        const int ms = axial_ms(&table->repertoire.axial, turn, 0);
        if (ms < AXIAL_NONE)
            table->steps[table->step_count++] = (ListedStep){turn, ms, 0};
    }
}

// Fills `turns` with turns of the other five faces that together make this one, on a 3x3x3.
// R L F2 B2 R' L' swaps the pieces of U and D, so that swap, a turn of D and the swap again turn U.
static void list_detour(Turn turn, Turn turns[DETOUR_TURNS])
{
    enum { SWAP_TURNS = 6 };
    static const int amounts[] = {1, 2, -1};
    for (int i = 0; i < SWAP_TURNS; i++) {
        const Axis axis = (Axis)(((int)face_axis(turn.face) + 1 + i / 2 % 2) % AXIS_COUNT);
        turns[i] = turns[SWAP_TURNS + 1 + i] =
            turn_make(face_on(axis, i % 2 ? -1 : 1), 1, 1, amounts[i / 2]);
    }
    turns[SWAP_TURNS] = turn_make(face_opposite(turn.face), 1, 1, turn.quarters);
}

// The table must have the ways without detours already.
static void add_detour(TwistTable *table, Turn turn)
{
    Turn turns[DETOUR_TURNS];
    list_detour(turn, turns);
    int ms = 0;
    for (int i = 0; i < DETOUR_TURNS; i++) {
        Symmetry after = 0;
        const Twist twist = twist_of(turns[i], table->kinematics->size, &after);
        ms += table->ms[twist.axis][twist_table_code(twist)][0][after];
    }
    table->steps[table->step_count++] = (ListedStep){turn, ms, 0};
}

TwistTable *twist_table_new(const Kinematics *kinematics, Error *error)
{
    TwistTable *table = memory_new(1, sizeof *table, error);
    if (!table)
        return NULL;
    table->kinematics = kinematics;
    repertoire_init(&table->repertoire, &kinematics->sketch, kinematics->size);
    rename_axes(table);
    list_steps(table);
    search_all(table);
    // The rig file's reader has checked that at most one face is missing.
    for (Face face = FACE_U; face < FACE_COUNT && kinematics->size == 3; face++) {
        if (!repertoire_lacks(&table->repertoire, turn_make(face, 1, 1, 1)))
            continue;
        for (int quarters = 1; quarters <= 3; quarters++)
            add_detour(table, turn_make(face, 1, 1, quarters));
        search_all(table);
    }
    return table;
}

static bool write_step(const TwistTable *table, const ListedStep *step, Pose *pose, Plan *plan,
                       Error *error)
{
    const Kinematics *kinematics = table->kinematics;
    if (step->command)
        return commands_add(kinematics, step->command, pose, plan, error);
    if (step->turn.last == kinematics->size)
        return commands_add_axial(kinematics, step->turn, pose, plan, error);
    Turn turns[DETOUR_TURNS];
    list_detour(step->turn, turns);
    for (int i = 0; i < DETOUR_TURNS; i++) {
        RigState state = {.pose = *pose};
        Symmetry after = 0;
        const Twist twist = twist_of(turns[i], kinematics->size, &after);
        if (!twist_table_write(table, twist, after, &state, plan, error))
            return false;
        *pose = state.pose;
    }
    return true;
}

static bool write_way(const TwistTable *table, int code, Symmetry from, Symmetry to, Pose *pose,
                      Plan *plan, Error *error)
{
    if (!code && from == to)
        return true;
    const ListedTrail trail = table->trails[code][from][to];
    if (!write_way(table, trail.code, from, trail.orientation, pose, plan, error))
        return false;
    return write_step(table, &table->steps[trail.step], pose, plan, error);
}

bool twist_table_write(const TwistTable *table, Twist twist, Symmetry to, RigState *state,
                       Plan *plan, Error *error)
{
    const Symmetry *renamed = table->renamed[twist.axis];
    const Symmetry from = state->orientation;
    state->orientation = to;
    return write_way(table, twist_table_code(twist), renamed[from], renamed[to], &state->pose, plan,
                     error);
}
