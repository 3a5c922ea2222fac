// The rules of stage 1, and the making of its candidates.
#include "solver/search/stages/stage1_separate.h"

#include "solver/search/stages/stage2_reduce.h"

// What making and scoring a branch costs, in nodes.
enum { BRANCH_NODES = 20 };

static StageTables stage_tables(const IdaSearch *ida)
{
    const CentreTable *table = ida->tables->centres;
    return (StageTables){.expander = &ida->kernels->centres,
                         .distances = (const uint8_t *)table->distances,
                         .row_bytes = sizeof table->distances[0],
                         .goal = table->goal};
}

static void on_goals(IdaSearch *ida, const NodeBatch *batch, const Node *nodes, int count)
{
    for (int i = 0; i < count; i++) {
        const MovePath path = ida_path_to(ida, batch, &nodes[i]);
        stage2_add_candidates(ida, &path, true);
    }
}

const StageRules STAGE1_RULES = {.moves = MOVES_ALL,
                                 .last_moves = MOVES_ALL & ~MOVES_HALF,
                                 .can_avoid_moves = true,
                                 .stage_tables = stage_tables,
                                 .on_goals = on_goals};

void stage1_add_candidates(IdaSearch *ida, const MovePath *prefix)
{
    const Cube cube = near_cube_after(ida->tables->near, ida->cube, prefix->moves, prefix->length);
    SearchCandidate candidate = {.stage = STAGE_SEPARATE,
                                 .prefix = *prefix,
                                 .root = centre_node(ida->tables->centres, &cube)};
    candidate.root.distance = ida_distance(ida, &STAGE1_RULES, candidate.root);
    if (candidate.root.distance == 0)
        stage2_add_candidates(ida, prefix, false);
    // A candidate for each first move, so that several threads can work on this stage.
    candidate.depth = candidate.root.distance ? candidate.root.distance : 1;
    for (MoveMask moves = moves_after(path_last_move(prefix, 0)); moves; moves &= moves - 1) {
        candidate.first_moves = moves & -moves;
        candidate.key = candidate_key(&cube, STAGE_SEPARATE, __builtin_ctz(moves));
        ida->on_candidate(ida, &candidate);
    }
}

void stage1_split_candidate(IdaSearch *ida)
{
    const SearchCandidate *candidate = ida->candidate;
    const StageTables centres = stage_tables(ida);
    const NodeLimits endless = {.remaining = 2 * DISTANCE_LEVELS};
    Node children[MOVE_COUNT + 1];
    const int count =
        centres.expander->expand(ida->tables, &candidate->root,
                                 candidate->first_moves & moves_after(candidate->root.move) &
                                     costs_usable_moves(ida->costs, 0),
                                 endless, children);
    for (Node *child = children; child < children + count; child++) {
        child->distance = node_distance(child, centres.distances);
        centres.expander->complete(ida->tables, &candidate->root, endless, child);
        ida->nodes += BRANCH_NODES;
        const SearchCandidate branch = {
            .stage = STAGE_SEPARATE,
            .prefix = candidate_extend_path(candidate, &child->move, 1),
            .root = *child,
            .key = candidate->key * MOVE_COUNT + child->move,
            .first_moves = MOVES_ALL,
            .depth = child->distance < candidate->depth ? candidate->depth - 1 : child->distance};
        ida->on_candidate(ida, &branch);
    }
}
