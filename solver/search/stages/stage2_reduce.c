// The rules of stage 2, and the making of its candidates.
#include "solver/search/stages/stage2_reduce.h"

#include "solver/search/stages/stage3_finish.h"

// What making a candidate costs, in nodes.
enum { BEGIN_NODES = 50 };

static StageTables stage_tables(const IdaSearch *ida)
{
    const PairingTable *table = ida->tables->pairing;
    return (StageTables){.expander = &ida->kernels->pairing,
                         .distances = (const uint8_t *)table->distances,
                         .row_bytes = sizeof table->distances[0],
                         .goal = table->goal};
}

static void on_goals(IdaSearch *ida, const NodeBatch *batch, const Node *nodes, int count)
{
    for (int i = 0; i < count; i++) {
        const MovePath path = ida_path_to(ida, batch, &nodes[i]);
        stage3_add_candidates(ida, &path);
    }
}

const StageRules STAGE2_RULES = {.moves = MOVES_PAIRING,
                                 .last_moves = MOVES_WIDE,
                                 .can_avoid_moves = true,
                                 .stage_tables = stage_tables,
                                 .on_goals = on_goals};

void stage2_add_candidates(IdaSearch *ida, const MovePath *prefix, bool by_last_move)
{
    const Tables *tables = ida->tables;
    const Cube cube = near_cube_after(tables->near, ida->cube, prefix->moves, prefix->length);
    for (int axis_rotation = 0; axis_rotation < AXIS_COUNT; axis_rotation++) {
        if (by_last_move && MOVES_PAIRING >> path_last_move(prefix, axis_rotation) & 1)
            continue; // this candidate was made a move sooner
        ida->nodes += BEGIN_NODES;
        Cube seen = near_cube_rotated(tables->near, &cube, axis_rotation);
        faces_adopt_axes(&seen);
        TableCell second_cell;
        uint8_t partner[EDGE_COUNT];
        if (!face_cell(tables->faces, &seen, &second_cell))
            continue;
        const Arrangement wings = pieces_read(&seen, ORBIT_WINGS);
        if (!wings_match(&wings, partner))
            continue;
        SearchCandidate candidate = {.stage = STAGE_REDUCE,
                                     .prefix = *prefix,
                                     .axis_rotation = axis_rotation,
                                     .root = pairing_node(tables->pairing, partner),
                                     .key = candidate_key(&cube, STAGE_REDUCE, axis_rotation)};
        candidate.root.second_cell = second_cell;
        candidate.root.distance = ida_distance(ida, &STAGE2_RULES, candidate.root);
        const int faces =
            tables->faces
                ->distances[candidate.root.second_cell.row][candidate.root.second_cell.column];
        candidate.depth = faces > candidate.root.distance ? faces : candidate.root.distance;
        candidate.first_moves = moves_after(path_last_move(prefix, axis_rotation));
        ida->on_candidate(ida, &candidate);
    }
}
