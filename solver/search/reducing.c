// Phases 2 and 3 as one search, on the exact tables of the pairing and of the faces.
#include "solver/search/stage.h"

// What making a lead costs, in nodes.
enum { BEGIN_NODES = 10 };

static int expand(const Walk *walk, const Node *node, MoveMask moves, int remaining, Node *children)
{
    return walk->kernels->expand_pairing(walk->tables->pairing, walk->tables->faces, node, moves,
                                         remaining, children);
}

static int distance_near(const Tables *tables, Cell cell, int guess)
{
    return packed_distance(tables->pairing->distances[cell.row][cell.column / 5], cell.column,
                           guess);
}

static bool is_goal(const Tables *tables, Cell cell)
{
    const uint8_t paired[EDGE_COUNT] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const Cell goal = pairing_cell(tables->pairing, paired);
    return cell.row == goal.row && cell.column == goal.column;
}

static void on_goal(Walk *walk)
{
    const Path path = lead_extend(walk->lead, walk->lead->path, walk->lead->depth);
    finishing_begin(walk, &path);
}

const Stage STAGE_OF_REDUCING = {MOVES_PAIRING, MOVES_WIDE, expand,
                                 distance_near, is_goal,    on_goal};

void reducing_begin(Walk *walk, const Path *before, bool by_last_move)
{
    const Tables *tables = walk->tables;
    const Cube cube = near_cube_after(tables->near, walk->cube, before->moves, before->length);
    for (int thirds = 0; thirds < AXIS_COUNT; thirds++) {
        if (by_last_move && MOVES_PAIRING >> lead_last_move(before, thirds) & 1)
            continue; // this lead was made a move sooner
        walk->nodes += BEGIN_NODES;
        Lead lead = {.stage = STAGE_REDUCE, .before = *before, .thirds = thirds};
        Cube seen = lead_view(&cube, thirds);
        faces_adopt_axes(&seen);
        const Arrangement wings = pieces_read(&seen, ORBIT_WINGS);
        if (!wings_match(&wings, lead.root.lanes.at) ||
            !face_cell(tables->faces, &seen, &lead.root.side))
            continue;
        lead.root.cell = pairing_cell(tables->pairing, lead.root.lanes.at);
        lead.root.distance = walk_measure(walk, &STAGE_OF_REDUCING, lead.root);
        const int faces = tables->faces->distances[lead.root.side.row][lead.root.side.column];
        lead.depth = faces > lead.root.distance ? faces : lead.root.distance;
        lead.first_moves = moves_after(lead_last_move(before, thirds));
        walk->on_lead(walk, &lead);
    }
}
