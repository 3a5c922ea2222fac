// Phases 4 and 5 as a two-phase search of the reduced cube, on three axes and on its inverse.
#include "solver/search/stage.h"

#include <string.h>

enum {
    BEGIN_NODES = 10, // what making a lead costs
    // Longer last phases cost more to find than another solution of phase 4 does.
    DOMINO_LENGTH_MAX = 10,
};

static int expand(const Walk *walk, const Node *node, MoveMask moves, int remaining, Node *children)
{
    return walk->kernels->expand_orientation(walk->tables->orientation, node, moves, remaining,
                                             children);
}

static int distance_near(const Tables *tables, Cell cell, int guess)
{
    return packed_distance(tables->orientation->distances[cell.row][cell.column / 5], cell.column,
                           guess);
}

static bool is_goal(const Tables *tables, Cell cell)
{
    return cell.row == tables->orientation->goal.row &&
           cell.column == tables->orientation->goal.column;
}

static void on_goal(Walk *walk)
{
    const Lead *lead = walk->lead;
    const DominoTable *table = walk->tables->domino;
    const int room = walk->longest - lead->before.length - lead->depth;
    uint8_t moves[STAGE_DEPTH_MAX + DOMINO_LENGTH_MAX];
    const int length = domino_solve(
        table, walk->kernels->domino_after(table, &lead->pieces, lead->path, lead->depth),
        lead->depth ? lead->path[lead->depth - 1] : MOVE_NONE,
        room < DOMINO_LENGTH_MAX ? room : DOMINO_LENGTH_MAX, moves + lead->depth, &walk->nodes);
    if (length < 0)
        return;
    memcpy(moves, lead->path, (size_t)lead->depth);
    const Path solution = lead_extend(lead, moves, lead->depth + length);
    walk->on_solution(walk, &solution);
}

const Stage STAGE_OF_FINISHING = {
    MOVES_OUTER, MOVES_OUTER & ~MOVES_DOMINO, expand, distance_near, is_goal, on_goal};

static Arrangement inverse_of(const Arrangement *arrangement, OrbitKind kind)
{
    const Orbit *orbit = orbit_of(3, kind);
    Arrangement inverse = {0};
    for (uint8_t slot = 0; slot < orbit->slots; slot++) {
        const int piece = arrangement->piece[slot];
        inverse.piece[piece] = slot;
        inverse.twist[piece] =
            (uint8_t)((orbit->twists - arrangement->twist[slot]) % orbit->twists);
    }
    return inverse;
}

void finishing_begin(Walk *walk, const Path *before)
{
    const Cube cube =
        near_cube_after(walk->tables->near, walk->cube, before->moves, before->length);
    for (int thirds = 0; thirds < AXIS_COUNT; thirds++) {
        const Cube turned = lead_view(&cube, thirds);
        const Cube seen = cube_reduce(&turned);
        Arrangement corners = pieces_read(&seen, ORBIT_CORNERS);
        Arrangement edges = pieces_read(&seen, ORBIT_EDGES);
        for (int inverted = 0; inverted < 2; inverted++) {
            Lead lead = {.stage = STAGE_FINISH,
                         .before = *before,
                         .thirds = thirds,
                         .inverted = inverted,
                         .root = orientation_node(walk->tables->orientation, &corners, &edges),
                         .pieces = domino_lanes(&corners, &edges),
                         .first_moves = MOVES_ALL};
            lead.depth = lead.root.distance = walk_measure(walk, &STAGE_OF_FINISHING, lead.root);
            walk->nodes += BEGIN_NODES;
            walk->on_lead(walk, &lead);
            corners = inverse_of(&corners, ORBIT_CORNERS);
            edges = inverse_of(&edges, ORBIT_EDGES);
        }
    }
}
