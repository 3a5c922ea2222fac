// The splitting of a solution into phases. It checks each phase's goal after every move, on every
// choice of axes.
#include "solver/explain.h"

#include "common/puzzle/legality.h"
#include "solver/coordinates/wings.h"
#include "solver/pruning_tables/stage2/faces.h"

#include <stdio.h>
#include <string.h>

enum { AXIS_CHOICES = 6, FIRST_3X3X3_PHASE = 4 };

// A choice of axes: the rotation that brings them to where the goals are stated.
typedef struct {
    Symmetry rotation;
    int ends[PHASE_COUNT]; // after how many moves each goal holds for good
} AxisChoice;

// The splits of the R and L centres that phases 2 and 3 can solve.
typedef struct {
    int count;
    uint8_t splits[FACE_SPLITS];
} SolvableSplits;

static Face colour_at(const Cube *cube, Face face, int row, int column)
{
    return cube->colour[16 * (int)face + 4 * row + column];
}

static bool has_x_centres_gathered(const Cube *cube)
{
    const Axis axis = face_axis(colour_at(cube, FACE_R, 1, 1));
    for (int i = 0; i < 8; i++)
        if (face_axis(colour_at(cube, i < 4 ? FACE_R : FACE_L, 1 + i / 2 % 2, 1 + i % 2)) != axis)
            return false;
    return true;
}

static bool is_separated(Cube cube, const SolvableSplits *solvable)
{
    if (!faces_adopt_axes(&cube))
        return false;
    uint8_t partner[EDGE_COUNT];
    const Arrangement wings = pieces_read(&cube, ORBIT_WINGS);
    return wings_match(&wings, partner) &&
           memchr(solvable->splits, (int)faces_split(&cube, AXIS_X), (size_t)solvable->count);
}

// Equal middle rows mean centres in columns, and the edges between the faces paired.
static bool has_equal_middles(const Cube *cube, bool on_all_faces)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        for (int i = 0; i < 4 && (on_all_faces || face_axis(face) != AXIS_Y); i++)
            if (colour_at(cube, face, 1, i) != colour_at(cube, face, 2, i) ||
                (on_all_faces && colour_at(cube, face, i, 1) != colour_at(cube, face, i, 2)))
                return false;
    return true;
}

static bool is_oriented(const Cube *reduced)
{
    const Arrangement corners = pieces_read(reduced, ORBIT_CORNERS);
    const Arrangement edges = pieces_read(reduced, ORBIT_EDGES);
    for (int slot = 0; slot < EDGE_COUNT; slot++)
        if (corners.twist[slot] || edges.twist[slot] || (slot < 8) != (edges.piece[slot] < 8))
            return false;
    return true;
}

// Returns how many phases' goals the cube meets. Each goal includes those before it.
static int goals_met(const Cube *cube, const SolvableSplits *solvable)
{
    if (!has_x_centres_gathered(cube))
        return 0;
    if (!is_separated(*cube, solvable))
        return 1;
    if (!has_equal_middles(cube, false))
        return 2;
    if (!has_equal_middles(cube, true))
        return 3;
    const Cube reduced = cube_reduce(cube);
    Error parity;
    if (!legality_check(&reduced, NULL, &parity))
        return 3;
    if (!is_oriented(&reduced))
        return 4;
    return cube_is_solved(cube) ? 6 : 5;
}

// Plays the moves, and fills the `ends` of each choice of axes.
static void trace_goals(Cube cube, const Moves *moves, AxisChoice choices[AXIS_CHOICES])
{
    SolvableSplits solvable;
    solvable.count = faces_reachable_splits(AXIS_X, MOVES_PAIRING, solvable.splits);
    Symmetry held = 0; // how the moves have rotated the cube's core
    for (int done = 0; done <= moves->count; done++) {
        for (AxisChoice *choice = choices; choice < choices + AXIS_CHOICES; choice++) {
            Cube seen = cube;
            cube_rotate(&seen, symmetry_compose(symmetry_inverse(held), choice->rotation));
            for (int phase = goals_met(&seen, &solvable); phase < PHASE_COUNT; phase++)
                choice->ends[phase] = done + 1;
        }
        if (done == moves->count)
            break;
        const Turn turn = moves->turns[done];
        cube_turn(&cube, turn);
        if (turn.first <= 2 && turn.last >= 3)
            held = symmetry_compose(held, symmetry_about(turn.face, turn.quarters));
    }
}

// Returns the choice of axes in which the moves get farthest, and among those the one in which they
// meet the listed goals soonest.
static const AxisChoice *best_choice(const AxisChoice *choices, int move_count, const int *goals,
                                     int goal_count)
{
    const AxisChoice *best = choices;
    for (const AxisChoice *choice = choices; choice < choices + AXIS_CHOICES; choice++) {
        int advantage = 0;
        for (int i = 0; i < goal_count; i++)
            advantage +=
                (choice->ends[goals[i]] <= move_count) - (best->ends[goals[i]] <= move_count);
        for (int i = 0; i < goal_count && advantage == 0; i++)
            advantage = best->ends[goals[i]] - choice->ends[goals[i]];
        best = advantage > 0 ? choice : best;
    }
    return best;
}

static const char *faces_on(const AxisChoice *choice, Axis axis)
{
    static const char *const names[] = {"R and L", "U and D", "F and B"};
    return names[face_axis(
        symmetry_move_face(symmetry_inverse(choice->rotation), face_on(axis, 1)))];
}

static void describe(int number, const AxisChoice *choice, Phase *phase)
{
    const char *x = faces_on(choice, AXIS_X);
    const char *y = faces_on(choice, AXIS_Y);
    char *goal = phase->goal;
    const size_t room = sizeof phase->goal;
    if (number == 0)
        snprintf(goal, room, "centres of two opposite colours on %s", x);
    else if (number == 1)
        snprintf(
            goal, room,
            "all centres on their axes, wings separated, no flip parity, %s solvable by half turns",
            x);
    else if (number == 2)
        snprintf(goal, room, "between %s: centres in columns, edges paired", y);
    else if (number == 3)
        snprintf(goal, room, "a 3x3x3: centres solved, edges paired, no swap parity");
    else if (number == 4)
        snprintf(goal, room, "only their own two colours on %s, edges oriented", y);
    else
        snprintf(goal, room, "solved");
}

bool explain_moves(const Cube *cube, const Moves *moves, Phase phases[PHASE_COUNT], Error *error)
{
    Cube homed = *cube;
    if (cube->size != 4)
        return FAIL(error, ERROR_INPUT, "Tsai's phases are those of the 4x4x4");
    if (!legality_name_colours_by_face(&homed, error))
        return false;
    AxisChoice choices[AXIS_CHOICES] = {0};
    for (int i = 0; i < AXIS_CHOICES; i++)
        choices[i].rotation =
            symmetry_compose(symmetry_inverse(axis_cycle(i / 2)), symmetry_about(FACE_R, i % 2));
    trace_goals(homed, moves, choices);
    // Phase 1 settles the first axis and phase 2 the second; phase 4 chooses its own.
    const AxisChoice *reducing = best_choice(choices, moves->count, (const int[]){1, 0, 2}, 3);
    const AxisChoice *finishing = best_choice(choices, moves->count, (const int[]){4}, 1);
    Cube now = *cube;
    for (int number = 0, done = 0; number < PHASE_COUNT; number++) {
        const AxisChoice *choice = number < FIRST_3X3X3_PHASE ? reducing : finishing;
        const bool reached = choice->ends[number] <= moves->count;
        const int end = reached && number < PHASE_COUNT - 1 ? choice->ends[number] : moves->count;
        cube_apply(&now, moves->turns + done, end - done);
        phases[number] =
            (Phase){.first = done, .count = end - done, .reached = reached, .after = now};
        describe(number, choice, &phases[number]);
        done = end;
    }
    return true;
}
