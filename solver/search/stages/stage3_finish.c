// The rules of stage 3, and the making of its candidates.
#include "solver/search/stages/stage3_finish.h"

#include "solver/coordinates/cubies.h"
#include "solver/search/cost_search.h"

#include <string.h>

// What making a candidate costs, in nodes.
enum { BEGIN_NODES = 50 };
// A candidate that has taken this many nodes is promising enough to get variants with pre-moves.
// It takes one more for each candidate that waits, which keeps a long search's memory small.
enum { PREMOVE_NODES = 300 };

static StageTables stage_tables(const IdaSearch *ida)
{
    const OrientationTable *table = ida->tables->orientation;
    return (StageTables){.expander = &ida->kernels->orientation,
                         .distances = (const uint8_t *)table->distances,
                         .row_bytes = sizeof table->distances[0],
                         .goal = table->goal};
}

// Searches phase 5 from each solution of phase 4.
static void on_goals(IdaSearch *ida, const NodeBatch *batch, const Node *nodes, int count)
{
    const SearchCandidate *candidate = ida->candidate;
    int phase5_limit = ida_phase5_limit(ida);
    for (const Node *node = nodes; node < nodes + count; node++) {
        MovePath moves;
        const int length = phase5_solve(ida->tables->phase5,
                                        costs_usable_moves(ida->costs, candidate->axis_rotation),
                                        ida->kernels->read_phase5(&node->pieces), node->move,
                                        phase5_limit, moves.moves + candidate->depth, &ida->nodes);
        if (length < 0)
            continue;
        ida_trace_moves(batch, node, moves.moves);
        moves.length = candidate->depth + length;
        MovePath solution;
        if (candidate_complete_path(candidate, &moves, &solution))
            ida->on_solution(ida, &solution);
        phase5_limit = ida_phase5_limit(ida);
    }
}

const StageRules STAGE3_RULES = {.moves = MOVES_OUTER,
                                 .last_moves = MOVES_OUTER & ~MOVES_DOMINO,
                                 .can_avoid_moves = true,
                                 .stage_tables = stage_tables,
                                 .on_goals = on_goals};

static void add_candidate(IdaSearch *ida, SearchCandidate candidate, const Cubies *cubies)
{
    candidate.root = cubies_node(ida->tables->orientation, cubies);
    if (ida->costs->tables)
        candidate.depth =
            cost_search_first_depth(ida->costs->tables, &candidate.root, candidate.axis_rotation);
    else
        candidate.depth = candidate.root.distance =
            ida_distance(ida, &STAGE3_RULES, candidate.root);
    ida->nodes += BEGIN_NODES;
    ida->on_candidate(ida, &candidate);
}

// Returns the cost of an axial move as a pre-move of the candidate, or 0 if it is not to be one.
static int premove_cost(const IdaSearch *ida, int axial, const MovePath *moves)
{
    const MoveCosts *costs = ida->costs;
    const int rotation = ida->candidate->axis_rotation;
    if (costs->tables) {
        const CostViews *views = &costs->tables->views;
        return costs_of_depth(costs, STAGE_FINISH,
                              views->costs[views->of_rotation[rotation]].of[axial]);
    }
    const bool is_usable =
        moves->length == 1 && costs_usable_moves(costs, rotation) >> moves->moves[0] & 1;
    return is_usable ? costs->typical[STAGE_FINISH] : 0;
}

// Adds a candidate for each pre-move: a move that is made before the scramble, and so ends the
// solution. Solutions that end with a move from outside phase 5 are then found with a shorter
// phase 4.
static void add_premoves(IdaSearch *ida)
{
    const SearchCandidate *parent = ida->candidate;
    const Cubies cubies = cubies_of_node(&parent->root);
    const int barred_axis = parent->premove_count ? parent->premoves[0] / 9 : AXIS_COUNT;
    for (AxialMask left = AXIAL_ALL & ~AXIAL_DOMINO & ~axial_about(barred_axis); left;
         left &= left - 1) {
        const int axial = __builtin_ctzll(left);
        MovePath moves = {0};
        axial_append(axial, &moves);
        const int cost = premove_cost(ida, axial, &moves);
        if (!cost || parent->premove_count + moves.length > PREMOVES_MAX)
            continue;
        SearchCandidate candidate = *parent;
        candidate.key = parent->key * (AXIAL_COUNT + 1) + (uint64_t)axial;
        candidate.premove_cost += cost;
        candidate.nodes = candidate.paused_at = 0;
        candidate.premove_count += (uint8_t)moves.length;
        memcpy(candidate.premoves, moves.moves, (size_t)moves.length);
        memcpy(candidate.premoves + moves.length, parent->premoves, parent->premove_count);
        const Cubies premoved = cubies_with_premoves(&cubies, &moves);
        add_candidate(ida, candidate, &premoved);
    }
}

void stage3_run(IdaSearch *ida, int64_t nodes)
{
    SearchCandidate *candidate = ida->candidate;
    const int64_t nodes_before = ida->nodes;
    if (ida->costs->tables)
        cost_search_run(ida, nodes);
    else
        ida_run(ida, &STAGE3_RULES, nodes);
    candidate->nodes += ida->nodes - nodes_before;
    if (ida->has_solution && !candidate->has_variants &&
        candidate->nodes >= PREMOVE_NODES + ida->waiting) {
        add_premoves(ida);
        candidate->has_variants = true;
    }
}

void stage3_add_candidates(IdaSearch *ida, const MovePath *prefix)
{
    const Cube cube = near_cube_after(ida->tables->near, ida->cube, prefix->moves, prefix->length);
    for (int axis_rotation = 0; axis_rotation < AXIS_COUNT; axis_rotation++) {
        const Cube turned = near_cube_rotated(ida->tables->near, &cube, axis_rotation);
        const Cube seen = cube_reduce(&turned);
        Cubies cubies = {pieces_read(&seen, ORBIT_CORNERS), pieces_read(&seen, ORBIT_EDGES)};
        for (int inverted = 0; inverted < 2; inverted++) {
            const SearchCandidate candidate = {
                .stage = STAGE_FINISH,
                .prefix = *prefix,
                .axis_rotation = axis_rotation,
                .inverted = inverted,
                .key = candidate_key(&cube, STAGE_FINISH, 2 * axis_rotation + inverted),
                .first_moves = MOVES_ALL};
            add_candidate(ida, candidate, &cubies);
            cubies = cubies_inverse(&cubies);
        }
    }
}
