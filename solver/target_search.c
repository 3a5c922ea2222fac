// Joins a solution to a waypoint with the way from there to a target.
#include "solver/target_search.h"

#include "common/puzzle/target.h"

#include <string.h>

enum { NEAR_TARGET_MOVES = 3 };

// A cube, held in each of the 24 ways.
typedef struct {
    Cube held[ROTATION_COUNT];
} Rotations;

static Rotations rotations_of(const Cube *cube)
{
    Rotations rotations;
    for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        rotations.held[rotation] = *cube;
        cube_rotate(&rotations.held[rotation], rotation);
    }
    return rotations;
}

// Returns the rotation that gives the cube, or ROTATION_COUNT if none does.
static Symmetry find_rotation(const Rotations *rotations, const Cube *cube)
{
    Symmetry rotation = 0;
    while (rotation < ROTATION_COUNT &&
           memcmp(rotations->held[rotation].colour, cube->colour, sizeof cube->colour) != 0)
        rotation++;
    return rotation;
}

// Tries every way to reach the target in `depth` more moves, and adds the first that does.
static bool try_all(const Cube *cube, const Rotations *target, int last_move, int depth,
                    Solution *solution)
{
    if (depth == 0)
        return find_rotation(target, cube) < ROTATION_COUNT;
    for (MoveMask moves = moves_after(last_move); moves; moves &= moves - 1) {
        const Turn turn = move_to_turn(__builtin_ctz(moves));
        Cube after = *cube;
        cube_turn(&after, turn);
        solution->turns[solution->length++] = turn;
        if (try_all(&after, target, __builtin_ctz(moves), depth - 1, solution))
            return true;
        solution->length--;
    }
    return false;
}

// Gives the moves from a cube to a waypoint: a cube with plain centres. That is `towards`
// if it has them, and else the first such cube on the way to the solved one.
static bool find_waypoint(const Cube *from, const Cube *towards, CubeSolver *solve, void *context,
                          Solution *way, Error *error)
{
    const bool is_waypoint = target_has_plain_centres(towards);
    const Cube start = is_waypoint ? target_relabel(from, towards) : *from;
    if (!solve(context, &start, way, error))
        return false;
    Cube after = *from;
    for (int i = 0; !is_waypoint && i < way->length; i++) {
        cube_turn(&after, way->turns[i]);
        if (target_has_plain_centres(&after))
            way->length = i + 1;
    }
    return true;
}

bool target_search(const Cube *cube, const Cube *target, CubeSolver *solve, void *context,
                   Solution *solution, Error *error)
{
    const Cube goal = target_in_colours_of(cube, target);
    const Rotations goals = rotations_of(&goal);
    *solution = (Solution){.is_shortest = true};
    for (int depth = 0; depth <= NEAR_TARGET_MOVES; depth++)
        if (try_all(cube, &goals, MOVE_NONE, depth, solution))
            return true;

    Solution way;
    if (!find_waypoint(&goal, cube, solve, context, &way, error))
        return false;
    Cube waypoint = goal;
    cube_apply(&waypoint, way.turns, way.length);
    const Cube relabelled = target_relabel(cube, &waypoint);
    if (!solve(context, &relabelled, solution, error))
        return false;
    solution->is_shortest = false;

    Cube end = *cube;
    cube_apply(&end, solution->turns, solution->length);
    const Rotations waypoints = rotations_of(&waypoint);
    const Symmetry held = find_rotation(&waypoints, &end);
    for (int i = way.length - 1; i >= 0; i--)
        solution->length = moves_append(solution->turns, 0, solution->length,
                                        turn_conjugate(turn_inverse(way.turns[i]), held));
    end = *cube;
    cube_apply(&end, solution->turns, solution->length);
    return find_rotation(&goals, &end) < ROTATION_COUNT ||
           FAIL(error, ERROR_FAILED, "internal fault: a solution failed its replay");
}
