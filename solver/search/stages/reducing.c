// Phases 2 and 3 as one search, on the exact tables of the pairing and of the faces.
#include "solver/search/stages/stage.h"

// What making a lead costs, in nodes.
enum { BEGIN_NODES = 50 };

static Ground ground(const Walk *walk)
{
    const PairingTable *table = walk->tables->pairing;
    return (Ground){&walk->kernels->pairing, (const uint8_t *)table->distances,
                    sizeof table->distances[0], table->goal};
}

static void on_goals(Walk *walk, const Batch *batch, const Node *nodes, int count)
{
    for (int i = 0; i < count; i++) {
        const Path path = walk_path(walk, batch, &nodes[i]);
        finishing_begin(walk, &path);
    }
}

const Stage STAGE_OF_REDUCING = {MOVES_PAIRING, MOVES_WIDE, ground, on_goals};

void reducing_begin(Walk *walk, const Path *before, bool by_last_move)
{
    const Tables *tables = walk->tables;
    const Cube cube = near_cube_after(tables->near, walk->cube, before->moves, before->length);
    for (int thirds = 0; thirds < AXIS_COUNT; thirds++) {
        if (by_last_move && MOVES_PAIRING >> lead_last_move(before, thirds) & 1)
            continue; // this lead was made a move sooner
        walk->nodes += BEGIN_NODES;
        Cube seen = near_cube_seen(tables->near, &cube, thirds);
        faces_adopt_axes(&seen);
        Cell side;
        uint8_t partner[EDGE_COUNT];
        if (!face_cell(tables->faces, &seen, &side))
            continue;
        const Arrangement wings = pieces_read(&seen, ORBIT_WINGS);
        if (!wings_match(&wings, partner))
            continue;
        Lead lead = {.stage = STAGE_REDUCE,
                     .before = *before,
                     .thirds = thirds,
                     .root = pairing_node(tables->pairing, partner),
                     .key = lead_key(&cube, STAGE_REDUCE, thirds)};
        lead.root.side = side;
        lead.root.distance = walk_measure(walk, &STAGE_OF_REDUCING, lead.root);
        const int faces = tables->faces->distances[lead.root.side.row][lead.root.side.column];
        lead.depth = faces > lead.root.distance ? faces : lead.root.distance;
        lead.first_moves = moves_after(lead_last_move(before, thirds));
        walk->on_lead(walk, &lead);
    }
}
