// Phases 0 and 1 as one search on the exact table of the centres. The table ignores where the
// wings are, and few endings separate them, so they are tested before the last two moves are made.
#include "solver/search/stages/stage.h"

static Ground ground(const Walk *walk)
{
    const CentreTable *table = walk->tables->centres;
    return (Ground){&walk->kernels->centres, (const uint8_t *)table->distances,
                    sizeof table->distances[0], table->goal};
}

static void on_goals(Walk *walk, const Batch *batch, const Node *nodes, int count)
{
    for (int i = 0; i < count; i++) {
        const Path path = walk_path(walk, batch, &nodes[i]);
        reducing_begin(walk, &path, true);
    }
}

const Stage STAGE_OF_SEPARATING = {MOVES_ALL, MOVES_ALL & ~MOVES_HALF, ground, on_goals};

void separating_begin(Walk *walk, const Path *before)
{
    const Cube cube =
        near_cube_after(walk->tables->near, walk->cube, before->moves, before->length);
    Lead lead = {.stage = STAGE_SEPARATE,
                 .before = *before,
                 .root = centre_node(walk->tables->centres, &cube)};
    lead.root.distance = walk_measure(walk, &STAGE_OF_SEPARATING, lead.root);
    if (lead.root.distance == 0)
        reducing_begin(walk, before, false);
    // A lead for each first move, so that several threads can work on this stage.
    lead.depth = lead.root.distance ? lead.root.distance : 1;
    for (MoveMask moves = moves_after(lead_last_move(before, 0)); moves; moves &= moves - 1) {
        lead.first_moves = moves & -moves;
        lead.key = lead_key(&cube, STAGE_SEPARATE, __builtin_ctz(moves));
        walk->on_lead(walk, &lead);
    }
}
