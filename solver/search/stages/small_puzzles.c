// The rules of the 2x2x2 and of the Domino, each as one stage for IDA*.
#include "solver/search/stages/small_puzzles.h"

#include <string.h>

_Static_assert(sizeof(DominoPieces) <= sizeof(Lanes), "a node holds a Domino");

static Node child_at(const Node *node, int move, TableCell cell, size_t row_bytes)
{
    Node child = *node;
    child.cell = cell;
    child.entry = packed_entry(cell, row_bytes);
    child.move = (uint8_t)move;
    return child;
}

// The children of these puzzles need no completing.
static void complete(const Tables *tables, const Node *node, NodeLimits limits, Node *child)
{
    (void)tables, (void)node, (void)limits, (void)child;
}

static int expand_pocket(const Tables *tables, const Node *node, MoveMask moves, NodeLimits limits,
                         Node *children)
{
    (void)limits;
    const PocketTable *table = tables->pocket;
    int count = 0;
    for (; moves; moves &= moves - 1) {
        const int index = __builtin_popcount(MOVES_POCKET & ((moves & -moves) - 1));
        const TableCell cell = {table->permutation_move_table[node->cell.row][index],
                                table->twist_move_table[node->cell.column][index]};
        children[count++] = child_at(node, __builtin_ctz(moves), cell, sizeof table->distances[0]);
    }
    return count;
}

static StageTables pocket_tables(const IdaSearch *ida)
{
    static const Expander expander = {expand_pocket, complete};
    const PocketTable *table = ida->tables->pocket;
    return (StageTables){.expander = &expander,
                         .distances = (const uint8_t *)table->distances,
                         .row_bytes = sizeof table->distances[0],
                         .goal = {0, 0}};
}

static void on_pocket_goals(IdaSearch *ida, const NodeBatch *batch, const Node *nodes, int count)
{
    for (int i = 0; i < count; i++) {
        const MovePath path = ida_path_to(ida, batch, &nodes[i]);
        ida->on_solution(ida, &path);
    }
}

static const StageRules POCKET_RULES = {.moves = MOVES_POCKET,
                                        .last_moves = MOVES_POCKET,
                                        .stage_tables = pocket_tables,
                                        .on_goals = on_pocket_goals};

void pocket_solve(IdaSearch *ida)
{
    SearchCandidate candidate = {.stage = STAGE_FINISH,
                                 .root = {.cell = pocket_cell(ida->cube), .move = MOVE_NONE},
                                 .first_moves = MOVES_ALL};
    candidate.depth = candidate.root.distance = ida_distance(ida, &POCKET_RULES, candidate.root);
    ida->candidate = &candidate;
    ida_run(ida, &POCKET_RULES, INT32_MAX);
    ida->candidate = NULL;
}

// A Domino's node keeps its pieces in `lanes`, and the kind of its table in `second_cell`.
static const DominoTable *domino_table_of(const Tables *tables, const Node *node)
{
    return tables->dominoes[node->second_cell.row][node->second_cell.column];
}

static int expand_domino(const Tables *tables, const Node *node, MoveMask moves, NodeLimits limits,
                         Node *children)
{
    (void)limits;
    const DominoTable *table = domino_table_of(tables, node);
    DominoPieces pieces;
    memcpy(&pieces, &node->lanes, sizeof pieces);
    int count = 0;
    for (moves &= table->moves; moves; moves &= moves - 1, count++) {
        const DominoPieces after =
            domino_pieces_after(&pieces, &table->after[__builtin_ctz(moves)]);
        children[count] = child_at(node, __builtin_ctz(moves), domino_cell(table, &after),
                                   PACKED_ROW_BYTES(DOMINO_COLUMNS));
        memcpy(&children[count].lanes, &after, sizeof after);
    }
    return count;
}

static StageTables domino_tables(const IdaSearch *ida)
{
    static const Expander expander = {expand_domino, complete};
    return (StageTables){.expander = &expander,
                         .distances =
                             domino_table_of(ida->tables, &ida->candidate->root)->distances,
                         .row_bytes = PACKED_ROW_BYTES(DOMINO_COLUMNS),
                         .goal = {0, 0}};
}

MovePath domino_shortest(const Tables *tables, const Domino *domino, Metric metric)
{
    static const StageRules stage = {
        .moves = MOVES_DOMINO, .last_moves = MOVES_DOMINO, .stage_tables = domino_tables};
    const DominoPieces pieces = domino_read_pieces(domino);
    SearchCandidate candidate = {.root.second_cell = {domino->has_pictures, (uint16_t)metric}};
    candidate.root.cell = domino_cell(domino_table_of(tables, &candidate.root), &pieces);
    memcpy(&candidate.root.lanes, &pieces, sizeof pieces);
    return ida_shortest_path(&(IdaSearch){.tables = tables, .candidate = &candidate}, &stage,
                             candidate.root);
}
