// Compares kernels with coordinates read afresh from the stickers.
#include "tests/support/kernel_check.h"

#include "common/puzzle/permutation.h"

#include <string.h>

enum { STEPS = 400, UNPRUNED = 50 };

typedef struct {
    const Tables *tables;
    const Kernels *both[2]; // the portable ones, and those under test
    Random random;
} Check;

static bool same_cell(Cell one, Cell other)
{
    return one.row == other.row && one.column == other.column;
}

static bool same_children(Node children[2][MOVE_COUNT + 1], const int count[2], size_t lanes)
{
    for (int i = 0; i < count[0] && count[0] == count[1]; i++) {
        const Node *one = &children[0][i];
        const Node *other = &children[1][i];
        if (!same_cell(one->cell, other->cell) || one->move != other->move ||
            one->distance != other->distance || memcmp(one->lanes.at, other->lanes.at, lanes) != 0)
            return false;
    }
    return count[0] == count[1];
}

static uint8_t random_move(Check *check, MoveMask moves)
{
    return (uint8_t)moves_pick(moves, random_below(&check->random, __builtin_popcount(moves)));
}

static int centre_distance(const CentreTable *table, Cell cell, int near)
{
    return packed_distance(table->distances[cell.row][cell.column / 5], cell.column, near);
}

static bool check_centres(Check *check)
{
    const CentreTable *table = check->tables->centres;
    Cube cube = cube_solved(4);
    Node node = centre_node(table, &cube);
    for (int step = 0; step < STEPS; step++) {
        Node children[2][MOVE_COUNT + 1];
        int count[2];
        for (int i = 0; i < 2; i++)
            count[i] =
                check->both[i]->expand_centres(table, &node, MOVES_ALL, UNPRUNED, children[i]);
        if (!same_children(children, count, 24) || count[1] != MOVE_COUNT)
            return false;
        node = children[1][random_move(check, MOVES_ALL)];
        cube_turn(&cube, move_turn(node.move));
        // A symmetric position has several cells, all at one distance.
        const Node fresh = centre_node(table, &cube);
        if (fresh.cell.row != node.cell.row ||
            centre_distance(table, fresh.cell, node.distance) != node.distance ||
            (fresh.symmetry == node.symmetry && !same_cell(fresh.cell, node.cell)) ||
            node.distance > 11)
            return false;
    }
    return true;
}

static bool check_pairing(Check *check)
{
    const Tables *tables = check->tables;
    Cube cube = cube_solved(4);
    Node node = {0};
    for (int step = 0; step < STEPS; step++) {
        Node fresh = {0};
        const Arrangement wings = pieces_read(&cube, ORBIT_WINGS);
        if (!wings_match(&wings, fresh.lanes.at) || !face_cell(tables->faces, &cube, &fresh.side))
            return false;
        fresh.cell = pairing_cell(tables->pairing, fresh.lanes.at);
        node = step ? node : fresh;
        if (!same_cell(fresh.cell, node.cell) || !same_cell(fresh.side, node.side) ||
            memcmp(fresh.lanes.at, node.lanes.at, EDGE_COUNT) != 0 || node.distance > 13)
            return false;
        Node children[2][MOVE_COUNT + 1];
        int count[2];
        for (int i = 0; i < 2; i++)
            count[i] = check->both[i]->expand_pairing(tables->pairing, tables->faces, &node,
                                                      MOVES_PAIRING, UNPRUNED, children[i]);
        if (!same_children(children, count, EDGE_COUNT) || count[1] != 17)
            return false;
        node = children[1][random_below(&check->random, count[1])];
        cube_turn(&cube, move_turn(node.move));
    }
    return true;
}

static bool check_pairing_rows(Check *check)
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
        Cell cell;
        check->both[1]->map_pairings(table, least, odd, map, &column, 1, &cell);
        if (!same_cell(cell, pairing_cell(table, moved)))
            return false;
    }
    return true;
}

static bool check_orientation(Check *check)
{
    const OrientationTable *table = check->tables->orientation;
    Cube cube = cube_solved(3);
    Node node = {0};
    for (int step = 0; step < STEPS; step++) {
        const Arrangement corners = pieces_read(&cube, ORBIT_CORNERS);
        const Arrangement edges = pieces_read(&cube, ORBIT_EDGES);
        const Node fresh = orientation_node(table, &corners, &edges);
        node = step ? node : fresh;
        if (fresh.cell.row != node.cell.row || node.distance > 12 ||
            (fresh.symmetry == node.symmetry && !same_cell(fresh.cell, node.cell)))
            return false;
        Node children[2][MOVE_COUNT + 1];
        int count[2];
        for (int i = 0; i < 2; i++)
            count[i] = check->both[i]->expand_orientation(table, &node, MOVES_OUTER, UNPRUNED,
                                                          children[i]);
        if (!same_children(children, count, 0) || count[1] != OUTER_MOVE_COUNT)
            return false;
        node = children[1][random_below(&check->random, count[1])];
        cube_turn(&cube, move_turn(node.move));
    }
    return true;
}

static bool is_separated(const Cube *cube, int axis)
{
    Cube seen = *cube;
    cube_rotate(&seen, symmetry_inverse(axis_cycle(axis)));
    const Arrangement wings = pieces_read(&seen, ORBIT_WINGS);
    unsigned high = 0;
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        high |= 1U << wing_slots()->edge[wings.piece[wing_slots()->high_slot[edge]]];
    return high == 0xfff;
}

static bool check_separating(Check *check)
{
    for (int step = 0; step < STEPS / 4; step++) {
        Cube cube = cube_solved(4);
        const Lanes slots = centre_wing_slots(&cube);
        uint8_t path[4];
        for (int i = 0; i < step % 5; i++)
            cube_turn(&cube, move_turn(path[i] = random_move(check, MOVES_ALL)));
        MoveMask moves[AXIS_COUNT];
        check->both[1]->separating_moves(check->tables->centres, &slots, path, step % 5, moves);
        for (int i = 0; i < AXIS_COUNT * MOVE_COUNT; i++) {
            Cube after = cube;
            cube_turn(&after, move_turn(i % MOVE_COUNT));
            if (is_separated(&after, i / MOVE_COUNT) !=
                (moves[i / MOVE_COUNT] >> i % MOVE_COUNT & 1))
                return false;
        }
    }
    return true;
}

static bool check_domino(Check *check)
{
    for (int step = 0; step < STEPS; step++) {
        Cube cube = cube_solved(3);
        Arrangement corners = pieces_read(&cube, ORBIT_CORNERS);
        Arrangement edges = pieces_read(&cube, ORBIT_EDGES);
        const Lanes lanes = domino_lanes(&corners, &edges);
        uint8_t path[20];
        for (int i = 0; i < 20; i++)
            cube_turn(&cube, move_turn(path[i] = random_move(check, MOVES_DOMINO)));
        const DominoState state =
            check->both[1]->domino_after(check->tables->domino, &lanes, path, 20);
        corners = pieces_read(&cube, ORBIT_CORNERS);
        edges = pieces_read(&cube, ORBIT_EDGES);
        if (state.order[DOMINO_CORNERS] != permutation_rank(corners.piece, 8) ||
            state.order[DOMINO_EDGES] != permutation_rank(edges.piece, 8) ||
            state.middle != permutation_rank(edges.piece + 8, 4))
            return false;
    }
    return true;
}

const char *kernel_check(const Tables *tables, const Kernels *kernels)
{
    const Kernels *available[KERNELS_MAX];
    kernels_available(available);
    Check check = {tables, {available[0], kernels}, {.state = 1}};
    return !check_centres(&check)        ? "expand_centres"
           : !check_pairing(&check)      ? "expand_pairing"
           : !check_pairing_rows(&check) ? "map_pairings"
           : !check_orientation(&check)  ? "expand_orientation"
           : !check_separating(&check)   ? "separating_moves"
           : !check_domino(&check)       ? "domino_after"
                                         : NULL;
}
