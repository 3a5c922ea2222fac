// Phases 0 and 1 as one search on the exact table of the centres. The table ignores where the
// wings are, and few endings separate them, so they are tested before the last move is looked up.
#include "solver/search/stage.h"

static int expand(const Walk *walk, const Node *node, MoveMask moves, int remaining, Node *children)
{
    const Lead *lead = walk->lead;
    if (remaining == 1) {
        MoveMask parting[AXIS_COUNT];
        walk->kernels->separating_moves(walk->tables->centres, &lead->pieces, lead->path,
                                        lead->depth - 1, parting);
        MoveMask useful = 0;
        for (int axis = 0; axis < AXIS_COUNT; axis++) // outer turns about other axes change nothing
            useful |= parting[axis] & (MOVES_WIDE | 0777U << 9 * axis);
        moves &= useful;
    }
    return walk->kernels->expand_centres(walk->tables->centres, node, moves, remaining, children);
}

static int distance_near(const Tables *tables, Cell cell, int guess)
{
    return packed_distance(tables->centres->distances[cell.row][cell.column / 5], cell.column,
                           guess);
}

static bool is_goal(const Tables *tables, Cell cell)
{
    return centre_cell_is_goal(tables->centres, cell);
}

static void on_goal(Walk *walk)
{
    const Path path = lead_extend(walk->lead, walk->lead->path, walk->lead->depth);
    reducing_begin(walk, &path, walk->lead->depth > 0);
}

const Stage STAGE_OF_SEPARATING = {
    MOVES_ALL, MOVES_ALL & ~MOVES_HALF, expand, distance_near, is_goal, on_goal};

void separating_begin(Walk *walk, const Path *before)
{
    const Cube cube =
        near_cube_after(walk->tables->near, walk->cube, before->moves, before->length);
    Lead lead = {.stage = STAGE_SEPARATE,
                 .before = *before,
                 .root = centre_node(walk->tables->centres, &cube),
                 .pieces = centre_wing_slots(&cube)};
    lead.root.distance = walk_measure(walk, &STAGE_OF_SEPARATING, lead.root);
    if (lead.root.distance == 0)
        reducing_begin(walk, before, false);
    // A lead for each first move, so that several threads can work on this stage.
    lead.depth = lead.root.distance ? lead.root.distance : 1;
    for (MoveMask moves = moves_after(lead_last_move(before, 0)); moves; moves &= moves - 1) {
        lead.first_moves = moves & -moves;
        walk->on_lead(walk, &lead);
    }
}
