// The builder of the Domino's pruning tables, and that puzzle's coordinates. D is left out of the
// moves, since it is U with the puzzle held another way.
#include "solver/pruning_tables/small_puzzles/domino.h"

#include "common/base/memory.h"
#include "common/puzzle/permutation.h"
#include "solver/coordinates/symmetry_classes.h"

#include <string.h>

enum { CORNERS, EDGES, SPINS = 16, MOVES_MAX_COUNT = 7 };
enum { MOVES_OF_SIDES = MOVES_DOMINO & ~0777000, MOVES_OF_TOP = 0070000 };

// What is needed only while the table is built.
typedef struct {
    DominoTable *table;
    int rows, moves;
    uint8_t inverse[DOMINO_SYMMETRIES];
    SymCoordinate *classes; // by value; needed only until the move table is made
    SymCoordinate move_table[DOMINO_PICTURE_ROWS][MOVES_MAX_COUNT];
    uint64_t stabiliser[DOMINO_PICTURE_ROWS]; // the symmetries that keep a row, as bits
    uint16_t edge_move_table[MOVES_MAX_COUNT][DOMINO_COLUMNS];
    uint16_t edges_under[DOMINO_SYMMETRIES][DOMINO_COLUMNS];
} DominoScratch;

static int kind_of(int slot)
{
    return domino_is_corner(slot) ? CORNERS : EDGES;
}

static bool is_centre(int slot)
{
    return slot % DOMINO_LAYER == DOMINO_CENTRE;
}

// Returns a slot's number among the corners, or among the edges.
static uint8_t index_of(int slot)
{
    uint8_t index = 0;
    for (int earlier = 0; earlier < slot; earlier++)
        index = (uint8_t)(index + (!is_centre(earlier) && kind_of(earlier) == kind_of(slot)));
    return index;
}

DominoPieces domino_read_pieces(const Domino *domino)
{
    const Domino upright = domino_upright(domino);
    DominoPieces pieces = {0};
    for (int slot = 0; slot < DOMINO_SLOTS; slot++)
        if (is_centre(slot))
            pieces.spin[slot / DOMINO_LAYER] = (uint8_t)domino_spin(&upright, slot / DOMINO_LAYER);
        else
            pieces.permutation[kind_of(slot)][index_of(slot)] = index_of(upright.piece[slot]);
    return pieces;
}

DominoPieces domino_pieces_after(const DominoPieces *pieces, const DominoMap *map)
{
    DominoPieces after;
    for (int kind = CORNERS; kind <= EDGES; kind++)
        for (int i = 0; i < DOMINO_ORBIT_SIZE; i++)
            after.permutation[kind][map->place[kind][i]] =
                map->name[kind][pieces->permutation[kind][i]];
    for (int layer = 0; layer < 2; layer++)
        after.spin[layer ^ map->swaps_layers] = map->spin[layer][pieces->spin[layer]];
    return after;
}

// Returns the map that applies the symmetry and then the turn.
static DominoMap map_of(Symmetry symmetry, Turn turn)
{
    Domino turned = domino_solved(true);
    domino_apply(&turned, &turn, 1);
    const Turn top = turn_conjugate(turn_make(FACE_U, 1, 1, 1), symmetry);
    DominoMap map = {.swaps_layers = top.face == FACE_D};
    for (int slot = 0; slot < DOMINO_SLOTS; slot++) {
        const int image = domino_move_slot(symmetry, slot);
        const uint8_t *end = memchr(turned.piece, image, sizeof turned.piece);
        for (int spin = 0; is_centre(slot) && spin < 4; spin++)
            map.spin[slot / DOMINO_LAYER][spin] =
                (uint8_t)((spin * top.quarters * face_side(top.face) +
                           domino_spin(&turned, image / DOMINO_LAYER)) &
                          3);
        if (!is_centre(slot)) {
            map.name[kind_of(slot)][index_of(slot)] = index_of(image);
            map.place[kind_of(slot)][index_of(slot)] = index_of((int)(end - turned.piece));
        }
    }
    return map;
}

static void fill_maps(DominoTable *table, DominoKind kind)
{
    table->has_pictures = kind.has_pictures;
    table->moves = MOVES_OF_SIDES |
                   (kind.metric == METRIC_HALF_TURN ? MOVES_OF_TOP : MOVES_OF_TOP & ~MOVES_HALF);
    for (MoveMask moves = table->moves; moves; moves &= moves - 1)
        table->after[__builtin_ctz(moves)] = map_of(0, move_to_turn(__builtin_ctz(moves)));
    DominoMap *map = table->under;
    for (Symmetry symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
        for (int hold = 0;
             hold < DOMINO_HOLDS && face_axis(symmetry_move_face(symmetry, FACE_U)) == AXIS_Y;
             hold++)
            *map++ = map_of(symmetry, turn_make(FACE_U, 1, DOMINO_WIDTH, hold));
}

// Returns the row's coordinate before symmetry reduction: the spins and the corners.
static uint32_t value_of(const DominoTable *table, const DominoPieces *pieces)
{
    const uint32_t spins = table->has_pictures ? 4U * pieces->spin[0] + pieces->spin[1] : 0;
    return spins * DOMINO_COLUMNS +
           permutation_rank(pieces->permutation[CORNERS], DOMINO_ORBIT_SIZE);
}

// Returns the pieces for a value of that coordinate. The edges get the corners' permutation.
static DominoPieces pieces_of(uint32_t value)
{
    const uint32_t spins = value / DOMINO_COLUMNS;
    DominoPieces pieces = {.spin = {(uint8_t)(spins / 4), (uint8_t)(spins % 4)}};
    permutation_unrank(value % DOMINO_COLUMNS, pieces.permutation[CORNERS], DOMINO_ORBIT_SIZE);
    memcpy(pieces.permutation[EDGES], pieces.permutation[CORNERS], DOMINO_ORBIT_SIZE);
    return pieces;
}

static uint32_t value_after(const DominoTable *table, uint32_t value, const DominoMap *map)
{
    const DominoPieces before = pieces_of(value);
    const DominoPieces after = domino_pieces_after(&before, map);
    return value_of(table, &after);
}

static uint16_t edges_after(const DominoPieces *pieces, const DominoMap *map)
{
    const DominoPieces after = domino_pieces_after(pieces, map);
    return (uint16_t)permutation_rank(after.permutation[EDGES], DOMINO_ORBIT_SIZE);
}

// A quarter turn changes both the corners' parity and that of the spins, so the two must agree.
static bool has_possible_pictures(uint32_t value)
{
    const DominoPieces pieces = pieces_of(value);
    return permutation_parity(pieces.permutation[CORNERS], DOMINO_ORBIT_SIZE) ==
           (pieces.spin[0] + pieces.spin[1]) % 2;
}

static uint32_t image(const void *context, uint32_t value, int symmetry)
{
    const DominoTable *table = ((const DominoScratch *)context)->table;
    return value_after(table, value, &table->under[symmetry]);
}

static int inverse_symmetry(const void *context, int symmetry)
{
    return ((const DominoScratch *)context)->inverse[symmetry];
}

static bool undoes(const DominoMap *first, const DominoMap *second)
{
    bool all = true;
    for (int i = 0; i < DOMINO_ORBIT_SIZE; i++)
        all &= second->place[CORNERS][first->place[CORNERS][i]] == i &&
               second->name[CORNERS][first->name[CORNERS][i]] == i;
    return all;
}

static bool fill_scratch(DominoScratch *scratch, Error *error)
{
    DominoTable *table = scratch->table;
    const bool pictures = table->has_pictures;
    scratch->rows = pictures ? DOMINO_PICTURE_ROWS : DOMINO_PLAIN_ROWS;
    scratch->moves = __builtin_popcount(table->moves);
    for (int i = 0; i < DOMINO_SYMMETRIES; i++)
        while (!undoes(&table->under[i], &table->under[scratch->inverse[i]]))
            scratch->inverse[i]++;
    const SymmetrySpace space = {.values = (pictures ? SPINS : 1) * DOMINO_COLUMNS,
                                 .symmetries = DOMINO_SYMMETRIES,
                                 .classes = scratch->rows,
                                 .context = scratch,
                                 .is_valid = pictures ? has_possible_pictures : NULL,
                                 .image = image,
                                 .inverse = inverse_symmetry};
    if (!symmetry_classes_build(&space, scratch->classes, table->representatives, error))
        return false;
    for (int row = 0; row < scratch->rows; row++) {
        const uint32_t value = table->representatives[row];
        for (int move = 0; move < scratch->moves; move++)
            scratch->move_table[row][move] = scratch->classes[value_after(
                table, value, &table->after[moves_pick(table->moves, move)])];
        for (int i = 0; i < DOMINO_SYMMETRIES; i++)
            scratch->stabiliser[row] |= (uint64_t)(image(scratch, value, i) == value) << i;
    }
    for (uint32_t column = 0; column < DOMINO_COLUMNS; column++) {
        const DominoPieces pieces = pieces_of(column);
        for (int move = 0; move < scratch->moves; move++)
            scratch->edge_move_table[move][column] =
                edges_after(&pieces, &table->after[moves_pick(table->moves, move)]);
        for (int i = 0; i < DOMINO_SYMMETRIES; i++)
            scratch->edges_under[i][column] = edges_after(&pieces, &table->under[i]);
    }
    return true;
}

static void apply_move(const void *context, int row, int move, const uint16_t *columns, int count,
                       TableCell *to)
{
    const DominoScratch *scratch = context;
    const SymCoordinate entry = scratch->move_table[row][move];
    const uint16_t *under = scratch->edges_under[entry.symmetry];
    for (int i = 0; i < count; i++)
        to[i] = (TableCell){entry.row, under[scratch->edge_move_table[move][columns[i]]]};
}

static bool apply_symmetry(const void *context, int row, int symmetry, const uint16_t *columns,
                           int count, TableCell *to)
{
    const DominoScratch *scratch = context;
    if (!(scratch->stabiliser[row] >> symmetry & 1))
        return false;
    for (int i = 0; i < count; i++)
        to[i] = (TableCell){(uint16_t)row, scratch->edges_under[symmetry][columns[i]]};
    return true;
}

// Fills `distances`, and `weights` unless that is NULL.
static bool measure(DominoTable *table, PruningEncoding encoding, uint8_t *distances,
                    uint8_t *weights, const Progress *progress, Error *error)
{
    DominoScratch *scratch = memory_new(1, sizeof *scratch, error);
    if (!scratch)
        return false;
    scratch->table = table;
    const size_t classes_bytes = sizeof(SymCoordinate[SPINS * DOMINO_COLUMNS]);
    scratch->classes = memory_new_huge(classes_bytes, error);
    bool ok = scratch->classes && fill_scratch(scratch, error);
    memory_free_huge(scratch->classes, classes_bytes);
    const CoordinateSpace space = {.rows = scratch->rows,
                                   .columns = DOMINO_COLUMNS,
                                   .moves = scratch->moves,
                                   .symmetries = DOMINO_SYMMETRIES,
                                   .context = scratch,
                                   .apply_move = apply_move,
                                   .apply_symmetry = apply_symmetry,
                                   .goals = &(TableCell){0, 0},
                                   .goal_count = 1};
    uint32_t counts[DISTANCE_LEVELS] = {0};
    ok = ok && pruning_table_build(&space, encoding, distances, counts, progress, error);
    for (int row = 0; ok && weights && row < scratch->rows; row++)
        weights[row] = (uint8_t)(DOMINO_SYMMETRIES /
                                 __builtin_popcountll(scratch->stabiliser[row]) / DOMINO_HOLDS);
    free(scratch);
    return ok;
}

bool domino_table_build(void *memory, const void *kind, const Progress *progress, Error *error)
{
    DominoTable *table = memory;
    fill_maps(table, *(const DominoKind *)kind);
    return measure(table, PRUNING_PACKED, table->distances, NULL, progress, error);
}

bool domino_measure_all(Metric metric, uint8_t *distances, uint8_t weights[DOMINO_PLAIN_ROWS],
                        const Progress *progress, Error *error)
{
    DominoTable table = {0};
    fill_maps(&table, (DominoKind){metric, false});
    return measure(&table, PRUNING_EXACT, distances, weights, progress, error);
}

static int by_value(const void *one, const void *other)
{
    return (int)*(const uint32_t *)one - (int)*(const uint32_t *)other;
}

TableCell domino_cell(const DominoTable *table, const DominoPieces *pieces)
{
    uint32_t least = UINT32_MAX;
    const DominoMap *best = table->under;
    for (const DominoMap *map = table->under; map < table->under + DOMINO_SYMMETRIES; map++) {
        const DominoPieces seen = domino_pieces_after(pieces, map);
        const uint32_t value = value_of(table, &seen);
        best = value < least ? map : best;
        least = value < least ? value : least;
    }
    const uint32_t *found = bsearch(&least, table->representatives,
                                    table->has_pictures ? DOMINO_PICTURE_ROWS : DOMINO_PLAIN_ROWS,
                                    sizeof least, by_value);
    return (TableCell){(uint16_t)(found - table->representatives), edges_after(pieces, best)};
}
