// The rules of stage 3, and the making of its candidates.
#include "solver/search/stages/stage3_finish.h"

#include <string.h>

// What making a candidate costs, in nodes.
enum { BEGIN_NODES = 50 };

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
        uint8_t moves[STAGE_DEPTH_MAX + PHASE5_LENGTH_MAX + 1];
        const int length = phase5_solve(ida->tables->phase5,
                                        costs_usable_moves(ida->costs, candidate->axis_rotation),
                                        ida->kernels->read_phase5(&node->pieces), node->move,
                                        phase5_limit, moves + candidate->depth, &ida->nodes);
        if (length < 0)
            continue;
        ida_trace_moves(batch, node, moves);
        moves[candidate->depth + length] = candidate->premove;
        const MovePath solution = candidate_extend_path(
            candidate, moves, candidate->depth + length + candidate->has_premove);
        ida->on_solution(ida, &solution);
        phase5_limit = ida_phase5_limit(ida);
    }
}

const StageRules STAGE3_RULES = {.moves = MOVES_OUTER,
                                 .last_moves = MOVES_OUTER & ~MOVES_DOMINO,
                                 .can_avoid_moves = true,
                                 .stage_tables = stage_tables,
                                 .on_goals = on_goals};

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

// Returns the pieces that the turn, and then the same scramble, would make of a solved cube.
static Arrangement with_premove(const Arrangement *arrangement, OrbitKind kind, Turn turn)
{
    const Orbit *orbit = orbit_of(3, kind);
    Cube turned = cube_solved(3);
    cube_turn(&turned, turn);
    const Arrangement first = pieces_read(&turned, kind);
    Arrangement both = {0};
    for (int slot = 0; slot < orbit->slots; slot++) {
        const int piece = arrangement->piece[slot];
        both.piece[slot] = first.piece[piece];
        both.twist[slot] =
            (uint8_t)((first.twist[piece] + arrangement->twist[slot]) % orbit->twists);
    }
    return both;
}

static void add_candidate(IdaSearch *ida, SearchCandidate candidate, const Arrangement *corners,
                          const Arrangement *edges)
{
    candidate.root = orientation_node(ida->tables->orientation, corners, edges);
    candidate.root.pieces = phase5_lanes(corners, edges);
    candidate.depth = candidate.root.distance = ida_distance(ida, &STAGE3_RULES, candidate.root);
    ida->nodes += BEGIN_NODES;
    ida->on_candidate(ida, &candidate);
}

// Adds a candidate for each pre-move: a move that is made before the scramble, and so ends the
// solution. Solutions that end with a move from outside phase 5 are then found with a shorter
// phase 4.
static void add_premoves(IdaSearch *ida, SearchCandidate candidate, const Arrangement *corners,
                         const Arrangement *edges)
{
    const MoveMask usable = costs_usable_moves(ida->costs, candidate.axis_rotation);
    candidate.has_premove = true;
    candidate.cost = ida->costs->typical[STAGE_FINISH];
    for (MoveMask premoves = usable & STAGE3_RULES.last_moves; premoves; premoves &= premoves - 1) {
        candidate.premove = (uint8_t)__builtin_ctz(premoves);
        candidate.key += 1;
        const Turn turn = move_to_turn(candidate.premove);
        const Arrangement own[] = {with_premove(corners, ORBIT_CORNERS, turn),
                                   with_premove(edges, ORBIT_EDGES, turn)};
        add_candidate(ida, candidate, &own[0], &own[1]);
    }
}

static void add_candidates(IdaSearch *ida, const MovePath *prefix, bool with_premoves)
{
    const Cube cube = near_cube_after(ida->tables->near, ida->cube, prefix->moves, prefix->length);
    for (int axis_rotation = 0; axis_rotation < AXIS_COUNT; axis_rotation++) {
        const Cube turned = near_cube_rotated(ida->tables->near, &cube, axis_rotation);
        const Cube seen = cube_reduce(&turned);
        Arrangement corners = pieces_read(&seen, ORBIT_CORNERS);
        Arrangement edges = pieces_read(&seen, ORBIT_EDGES);
        for (int inverted = 0; inverted < 2; inverted++) {
            const SearchCandidate candidate = {
                .stage = STAGE_FINISH,
                .prefix = *prefix,
                .axis_rotation = axis_rotation,
                .inverted = inverted,
                .key = candidate_key(&cube, STAGE_FINISH, 2 * axis_rotation + inverted),
                .first_moves = MOVES_ALL};
            add_candidate(ida, candidate, &corners, &edges);
            if (with_premoves)
                add_premoves(ida, candidate, &corners, &edges);
            corners = inverse_of(&corners, ORBIT_CORNERS);
            edges = inverse_of(&edges, ORBIT_EDGES);
        }
    }
}

void stage3_add_candidates(IdaSearch *ida, const MovePath *prefix)
{
    add_candidates(ida, prefix, false);
}

void stage3_add_candidates_with_premoves(IdaSearch *ida, const MovePath *prefix)
{
    add_candidates(ida, prefix, true);
}
