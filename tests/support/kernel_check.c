// The check of the SIMD kernels. It compares their coordinates with those read afresh from the
// stickers, and searches that use the endgame filters with searches that do not.
#include "tests/support/kernel_check.h"

#include "common/puzzle/permutation.h"

#include <string.h>

enum { STEPS = 400, WALK_LENGTH = 20, UNPRUNED = 50, PHASE5_LIMIT = 6, FILTERED_SEARCHES = 120 };

typedef struct {
    const Tables *tables;
    const Kernels *both[2]; // the portable ones, and those under test
    Random random;
} KernelCheck;

static bool same_cell(TableCell one, TableCell other)
{
    return one.row == other.row && one.column == other.column;
}

typedef enum { CENTRES, PAIRING, ORIENTATION } KernelPart;

// Makes a node's complete children that can still reach the goal, and returns how many.
static int expand(const Tables *tables, const Kernels *kernels, KernelPart part, const Node *node,
                  MoveMask moves, NodeLimits limits, Node *children)
{
    const Expander *expander =
        (const Expander *[]){&kernels->centres, &kernels->pairing, &kernels->orientation}[part];
    const void *distances = (const void *[]){tables->centres->distances, tables->pairing->distances,
                                             tables->orientation->distances}[part];
    const int count = expander->expand(tables, node, moves, limits, children);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if ((children[i].distance = node_distance(&children[i], distances)) < limits.remaining) {
            expander->complete(tables, node, limits, &children[i]);
            children[kept++] = children[i];
        }
    return kept;
}

// Makes a random move, and sets `same` to false unless both kernels agree on all of them.
static Node step_both(KernelCheck *check, KernelPart part, const Node *node, MoveMask moves,
                      bool *same)
{
    Node children[2][MOVE_COUNT + 1] = {0};
    const int count = __builtin_popcount(moves);
    for (int i = 0; i < 2; i++)
        *same &= expand(check->tables, check->both[i], part, node, moves,
                        (NodeLimits){.remaining = UNPRUNED}, children[i]) == count;
    *same &= memcmp(children[0], children[1], (size_t)count * sizeof(Node)) == 0;
    return children[1][random_below(&check->random, count)];
}

static uint8_t random_move(KernelCheck *check, MoveMask moves)
{
    return (uint8_t)moves_pick(moves, random_below(&check->random, __builtin_popcount(moves)));
}

// Returns whether a kernel's node matches one read from the stickers. A symmetric position has
// several cells, all at one distance.
static bool agree(const Node *node, const Node *fresh, const uint8_t *row, int farthest)
{
    return fresh->cell.row == node->cell.row && node->distance <= farthest &&
           packed_distance(row[fresh->cell.column / 5], fresh->cell.column, node->distance) ==
               node->distance &&
           (fresh->symmetry != node->symmetry || same_cell(fresh->cell, node->cell));
}

// Takes short random walks from the goal, so that they pass through the move-pruning tables.
static bool check_centres(KernelCheck *check)
{
    const CentreTable *table = check->tables->centres;
    Cube cube;
    Node node;
    bool same = true;
    for (int step = 0; same && step < STEPS; step++) {
        if (step % WALK_LENGTH == 0) {
            cube = cube_solved(4);
            node = centre_node(table, &cube);
        }
        node = step_both(check, CENTRES, &node, MOVES_ALL, &same);
        cube_turn(&cube, move_to_turn(node.move));
        const Node fresh = centre_node(table, &cube);
        same &= agree(&node, &fresh, table->distances[fresh.cell.row], 11) &&
                memcmp(fresh.pieces.at, node.pieces.at, EDGE_COUNT) == 0;
    }
    return same;
}

static Node pairing_node_of(const Tables *tables, const Cube *cube)
{
    uint8_t partner[EDGE_COUNT];
    const Arrangement wings = pieces_read(cube, ORBIT_WINGS);
    wings_match(&wings, partner);
    Node node = pairing_node(tables->pairing, partner);
    face_cell(tables->faces, cube, &node.second_cell);
    return node;
}

static bool check_pairing(KernelCheck *check)
{
    const Tables *tables = check->tables;
    Cube cube = cube_solved(4);
    Node node = pairing_node_of(tables, &cube);
    bool same = true;
    for (int step = 0; same && step < STEPS; step++) {
        node = step_both(check, PAIRING, &node, MOVES_PAIRING, &same);
        cube_turn(&cube, move_to_turn(node.move));
        const Node fresh = pairing_node_of(tables, &cube);
        same &= agree(&node, &fresh, tables->pairing->distances[fresh.cell.row], 13) &&
                same_cell(fresh.second_cell, node.second_cell) &&
                memcmp(fresh.lanes.at, node.lanes.at, EDGE_COUNT) == 0;
    }
    return same;
}

static bool check_pairing_rows(KernelCheck *check)
{
    const PairingTable *table = check->tables->pairing;
    for (int step = 0; step < STEPS; step++) {
        uint8_t least[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
        random_shuffle(&check->random, least, 4);
        const bool odd = permutation_parity(least, EDGE_COUNT);
        const uint16_t column = (uint16_t)random_below(&check->random, PAIRING_COLUMNS);
        const PairingMap *map = &table->moves[random_move(check, MOVES_PAIRING)];
        uint8_t partner[EDGE_COUNT];
        uint8_t moved[EDGE_COUNT];
        for (uint32_t rank = 2U * column; rank < 2U * column + 2; rank++) {
            permutation_unrank(rank, partner + 4, 8);
            for (int edge = 0; edge < EDGE_COUNT; edge++)
                partner[edge] = edge < 4 ? least[edge] : (uint8_t)(partner[edge] + 4);
            if (permutation_parity(partner, EDGE_COUNT) == 0)
                break;
        }
        for (int edge = 0; edge < EDGE_COUNT; edge++)
            moved[edge] = map->rename[partner[map->source[edge]]];
        TableCell cell;
        check->both[1]->map_pairings(table, least, odd, map, &column, 1, &cell);
        if (!same_cell(cell, pairing_node(table, moved).cell))
            return false;
    }
    return true;
}

static Node orientation_node_of(const Tables *tables, const Cube *cube)
{
    const Arrangement corners = pieces_read(cube, ORBIT_CORNERS);
    const Arrangement edges = pieces_read(cube, ORBIT_EDGES);
    Node node = orientation_node(tables->orientation, &corners, &edges);
    node.pieces = phase5_lanes(&corners, &edges);
    return node;
}

static bool check_orientation(KernelCheck *check)
{
    Cube cube = cube_solved(3);
    Node node = orientation_node_of(check->tables, &cube);
    bool same = true;
    for (int step = 0; same && step < STEPS; step++) {
        node = step_both(check, ORIENTATION, &node, MOVES_OUTER, &same);
        cube_turn(&cube, move_to_turn(node.move));
        const Node fresh = orientation_node_of(check->tables, &cube);
        same &= agree(&node, &fresh, check->tables->orientation->distances[fresh.cell.row], 12) &&
                memcmp(fresh.pieces.at, node.pieces.at, 8) == 0 &&
                memcmp(fresh.pieces.at + 16, node.pieces.at + 16, EDGE_COUNT) == 0;
    }
    return same;
}

// Returns whether an ending is one that its stage looks for.
static bool is_wanted(const KernelCheck *check, KernelPart part, const Node *end)
{
    const Tables *tables = check->tables;
    if (part == ORIENTATION) {
        const Phase5State state = check->both[0]->read_phase5(&end->pieces);
        return tables->phase5->parts[0].distances[state.permutation[0]][state.middle] <=
                   PHASE5_LIMIT &&
               tables->phase5->parts[1].distances[state.permutation[1]][state.middle] <=
                   PHASE5_LIMIT;
    }
    bool wanted = part == PAIRING;
    for (int axis = 0; part == CENTRES && axis < AXIS_COUNT; axis++) {
        uint32_t parts = MOVES_WIDE >> end->move & 1 || end->move / 9 == axis;
        const uint32_t high = tables->centres->high[axis];
        for (int edge = 0; edge < EDGE_COUNT; edge++)
            parts &= high >> end->pieces.at[edge] ^ high >> end->pieces.at[16 + edge];
        wanted |= parts;
    }
    return wanted;
}

static const MoveMask MOVES[] = {MOVES_ALL, MOVES_PAIRING, MOVES_OUTER};
static const MoveMask LAST_MOVES[] = {MOVES_ALL & ~MOVES_HALF, MOVES_PAIRING &MOVES_WIDE,
                                      MOVES_OUTER & ~MOVES_DOMINO};

static int count_endings(const KernelCheck *check, KernelPart part, const Node *node,
                         NodeLimits limits, int *nodes)
{
    if (limits.remaining == 0)
        return is_wanted(check, part, node);
    Node children[MOVE_COUNT + 1];
    const MoveMask moves =
        (limits.remaining == 1 ? LAST_MOVES : MOVES)[part] & moves_after(node->move);
    const int count = expand(check->tables, check->both[1], part, node, moves, limits, children);
    int endings = 0;
    limits.remaining--;
    for (int i = 0; i < count; i++)
        endings += count_endings(check, part, &children[i], limits, nodes);
    *nodes += count;
    return endings;
}

// Returns a node `depth` moves from a wanted goal, so that most searches have something to find.
static Node scrambled_node(KernelCheck *check, KernelPart part, int depth)
{
    const Tables *tables = check->tables;
    Cube cube = cube_solved(part == ORIENTATION ? 3 : 4);
    for (int i = 0; i < (part == CENTRES ? 30 : PHASE5_LIMIT); i++)
        cube_turn(&cube,
                  move_to_turn(random_move(check, part == CENTRES ? MOVES_PAIRING : MOVES_DOMINO)));
    Node node;
    if (part == CENTRES)
        node = centre_node(tables->centres, &cube);
    else if (part == PAIRING)
        node = pairing_node_of(tables, &cube);
    else
        node = orientation_node_of(tables, &cube);
    for (int i = 0; i < depth; i++)
        node = step_both(check, part, &node,
                         i ? MOVES[part] & moves_after(node.move) : LAST_MOVES[part], &(bool){0});
    node.move = MOVE_NONE;
    return node;
}

// Returns whether a stage's filter saves nodes and loses no ending.
static bool check_filter(KernelCheck *check, KernelPart part, int depth)
{
    int nodes[2] = {0};
    int found = 0;
    for (int i = 0; i < FILTERED_SEARCHES; i++) {
        const Node node = scrambled_node(check, part, depth);
        if (node.distance + 3 < depth) // it would take too long
            continue;
        const int all =
            count_endings(check, part, &node, (NodeLimits){depth, false, PHASE5_LIMIT}, &nodes[0]);
        if (count_endings(check, part, &node, (NodeLimits){depth, true, PHASE5_LIMIT}, &nodes[1]) !=
            all)
            return false;
        found += all;
    }
    return found > FILTERED_SEARCHES / 8 && nodes[1] < nodes[0] * 0.8;
}

static bool check_phase5(KernelCheck *check)
{
    Cube cube = cube_solved(3);
    for (int step = 0; step < STEPS; step++) {
        cube_turn(&cube, move_to_turn(random_move(check, MOVES_DOMINO)));
        const Arrangement corners = pieces_read(&cube, ORBIT_CORNERS);
        const Arrangement edges = pieces_read(&cube, ORBIT_EDGES);
        const Lanes lanes = phase5_lanes(&corners, &edges);
        const Phase5State state = check->both[1]->read_phase5(&lanes);
        if (state.permutation[PHASE5_CORNERS] != permutation_rank(corners.piece, 8) ||
            state.permutation[PHASE5_EDGES] != permutation_rank(edges.piece, 8) ||
            state.middle != permutation_rank(edges.piece + 8, 4))
            return false;
    }
    return true;
}

const char *kernel_check(const Tables *tables, const Kernels *kernels)
{
    const Kernels *available[KERNELS_MAX];
    kernels_available(available);
    KernelCheck check = {tables, {available[0], kernels}, {.state = 1}};
    static const struct {
        const char *name;
        bool (*passes)(KernelCheck *check);
    } loops[] = {{"centres", check_centres},
                 {"pairing", check_pairing},
                 {"map_pairings", check_pairing_rows},
                 {"orientation", check_orientation},
                 {"read_phase5", check_phase5}};
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++)
        if (!loops[i].passes(&check))
            return loops[i].name;
    if (!check_filter(&check, CENTRES, 8))
        return "the wing-split filter";
    if (!check_filter(&check, PAIRING, 11))
        return "the perimeter filters";
    if (!check_filter(&check, ORIENTATION, 9))
        return "the phase-5 filter";
    return NULL;
}
