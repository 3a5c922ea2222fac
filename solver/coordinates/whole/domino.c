// The coordinates of the Domino. D is left out of its moves: it is U, held another way.
#include "solver/coordinates/whole/domino.h"

#include "common/base/memory.h"
#include "common/puzzle/permutation.h"
#include "solver/tables/classes.h"

#include <string.h>

enum { CORNERS, EDGES, SPINS = 16, MOVES_MAX_COUNT = 7 };
enum { MOVES_OF_SIDES = MOVES_DOMINO & ~0777000, MOVES_OF_TOP = 0070000 };

typedef struct {
    DominoTable *table;
    int rows, moves;
    uint8_t inverse[DOMINO_SYMMETRIES];
    ClassEntry classes[SPINS * DOMINO_COLUMNS];
    ClassEntry moved[DOMINO_PICTURE_ROWS][MOVES_MAX_COUNT];
    uint64_t keeps_row[DOMINO_PICTURE_ROWS]; // symmetries, as bits
    uint16_t moved_edges[MOVES_MAX_COUNT][DOMINO_COLUMNS];
    uint16_t edges_under[DOMINO_SYMMETRIES][DOMINO_COLUMNS];
} Scratch;

static int kind_of(int slot)
{
    return domino_is_corner(slot) ? CORNERS : EDGES;
}

static bool is_centre(int slot)
{
    return slot % DOMINO_LAYER == DOMINO_CENTRE;
}

static uint8_t index_of(int slot)
{
    uint8_t index = 0;
    for (int earlier = 0; earlier < slot; earlier++)
        index = (uint8_t)(index + (!is_centre(earlier) && kind_of(earlier) == kind_of(slot)));
    return index;
}

Rings domino_rings(const Domino *domino)
{
    const Domino upright = domino_upright(domino);
    Rings rings = {0};
    for (int slot = 0; slot < DOMINO_SLOTS; slot++)
        if (is_centre(slot))
            rings.spin[slot / DOMINO_LAYER] = (uint8_t)domino_spin(&upright, slot / DOMINO_LAYER);
        else
            rings.ring[kind_of(slot)][index_of(slot)] = index_of(upright.piece[slot]);
    return rings;
}

Rings domino_rings_after(const Rings *rings, const RingMap *map)
{
    Rings after;
    for (int kind = CORNERS; kind <= EDGES; kind++)
        for (int i = 0; i < DOMINO_RING; i++)
            after.ring[kind][map->place[kind][i]] = map->name[kind][rings->ring[kind][i]];
    for (int layer = 0; layer < 2; layer++)
        after.spin[layer ^ map->swaps_layers] = map->spin[layer][rings->spin[layer]];
    return after;
}

// The Domino as the symmetry shows it, and then turned.
static RingMap map_of(Symmetry symmetry, Turn turn)
{
    Domino turned = domino_solved(true);
    domino_apply(&turned, &turn, 1);
    const Turn top = turn_conjugate(turn_make(FACE_U, 1, 1, 1), symmetry);
    RingMap map = {.swaps_layers = top.face == FACE_D};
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
        table->after[__builtin_ctz(moves)] = map_of(0, move_turn(__builtin_ctz(moves)));
    RingMap *map = table->under;
    for (Symmetry symmetry = 0; symmetry < SYMMETRY_COUNT; symmetry++)
        for (int hold = 0;
             hold < DOMINO_HOLDS && face_axis(symmetry_move_face(symmetry, FACE_U)) == AXIS_Y;
             hold++)
            *map++ = map_of(symmetry, turn_make(FACE_U, 1, DOMINO_WIDTH, hold));
}

static uint32_t value_of(const DominoTable *table, const Rings *rings)
{
    const uint32_t spins = table->has_pictures ? 4U * rings->spin[0] + rings->spin[1] : 0;
    return spins * DOMINO_COLUMNS + permutation_rank(rings->ring[CORNERS], DOMINO_RING);
}

// The edges are in the corners' order.
static Rings rings_of(uint32_t value)
{
    const uint32_t spins = value / DOMINO_COLUMNS;
    Rings rings = {.spin = {(uint8_t)(spins / 4), (uint8_t)(spins % 4)}};
    permutation_unrank(value % DOMINO_COLUMNS, rings.ring[CORNERS], DOMINO_RING);
    memcpy(rings.ring[EDGES], rings.ring[CORNERS], DOMINO_RING);
    return rings;
}

static uint32_t value_after(const DominoTable *table, uint32_t value, const RingMap *map)
{
    const Rings before = rings_of(value);
    const Rings after = domino_rings_after(&before, map);
    return value_of(table, &after);
}

static uint16_t edges_after(const Rings *rings, const RingMap *map)
{
    const Rings after = domino_rings_after(rings, map);
    return (uint16_t)permutation_rank(after.ring[EDGES], DOMINO_RING);
}

static bool has_possible_pictures(uint32_t value)
{
    const Rings rings = rings_of(value);
    return permutation_parity(rings.ring[CORNERS], DOMINO_RING) ==
           (rings.spin[0] + rings.spin[1]) % 2;
}

static uint32_t image(const void *context, uint32_t value, int symmetry)
{
    const DominoTable *table = ((const Scratch *)context)->table;
    return value_after(table, value, &table->under[symmetry]);
}

static int inverse_symmetry(const void *context, int symmetry)
{
    return ((const Scratch *)context)->inverse[symmetry];
}

static bool undoes(const RingMap *first, const RingMap *second)
{
    bool all = true;
    for (int i = 0; i < DOMINO_RING; i++)
        all &= second->place[CORNERS][first->place[CORNERS][i]] == i &&
               second->name[CORNERS][first->name[CORNERS][i]] == i;
    return all;
}

static bool fill_scratch(Scratch *scratch, Error *error)
{
    DominoTable *table = scratch->table;
    const bool pictures = table->has_pictures;
    scratch->rows = pictures ? DOMINO_PICTURE_ROWS : DOMINO_PLAIN_ROWS;
    scratch->moves = __builtin_popcount(table->moves);
    for (int i = 0; i < DOMINO_SYMMETRIES; i++)
        while (!undoes(&table->under[i], &table->under[scratch->inverse[i]]))
            scratch->inverse[i]++;
    const ClassSpace space = {(pictures ? SPINS : 1) * DOMINO_COLUMNS,
                              DOMINO_SYMMETRIES,
                              scratch->rows,
                              scratch,
                              pictures ? has_possible_pictures : NULL,
                              image,
                              inverse_symmetry};
    if (!classes_build(&space, scratch->classes, table->representatives, error))
        return false;
    for (int row = 0; row < scratch->rows; row++) {
        const uint32_t value = table->representatives[row];
        for (int move = 0; move < scratch->moves; move++)
            scratch->moved[row][move] = scratch->classes[value_after(
                table, value, &table->after[moves_pick(table->moves, move)])];
        for (int i = 0; i < DOMINO_SYMMETRIES; i++)
            scratch->keeps_row[row] |= (uint64_t)(image(scratch, value, i) == value) << i;
    }
    for (uint32_t column = 0; column < DOMINO_COLUMNS; column++) {
        const Rings rings = rings_of(column);
        for (int move = 0; move < scratch->moves; move++)
            scratch->moved_edges[move][column] =
                edges_after(&rings, &table->after[moves_pick(table->moves, move)]);
        for (int i = 0; i < DOMINO_SYMMETRIES; i++)
            scratch->edges_under[i][column] = edges_after(&rings, &table->under[i]);
    }
    return true;
}

static void step(const void *context, int row, int move, const uint16_t *columns, int count,
                 Cell *to)
{
    const Scratch *scratch = context;
    const ClassEntry entry = scratch->moved[row][move];
    const uint16_t *under = scratch->edges_under[entry.symmetry];
    for (int i = 0; i < count; i++)
        to[i] = (Cell){entry.row, under[scratch->moved_edges[move][columns[i]]]};
}

static bool twin(const void *context, int row, int symmetry, const uint16_t *columns, int count,
                 Cell *to)
{
    const Scratch *scratch = context;
    if (!(scratch->keeps_row[row] >> symmetry & 1))
        return false;
    for (int i = 0; i < count; i++)
        to[i] = (Cell){(uint16_t)row, scratch->edges_under[symmetry][columns[i]]};
    return true;
}

// `weights` may be NULL.
static bool measure(DominoTable *table, DistanceEncoding encoding, uint8_t *distances,
                    uint8_t *weights, const Progress *progress, Error *error)
{
    Scratch *scratch = memory_new(1, sizeof *scratch, error);
    if (!scratch)
        return false;
    scratch->table = table;
    const bool ok =
        fill_scratch(scratch, error) &&
        distances_build(&(DistanceSpace){scratch->rows, DOMINO_COLUMNS, scratch->moves,
                                         DOMINO_SYMMETRIES, scratch, step, twin, &(Cell){0, 0}, 1},
                        encoding, distances, (uint32_t[DISTANCE_LEVELS]){0}, progress, error);
    for (int row = 0; ok && weights && row < scratch->rows; row++)
        weights[row] = (uint8_t)(DOMINO_SYMMETRIES / __builtin_popcountll(scratch->keeps_row[row]) /
                                 DOMINO_HOLDS);
    free(scratch);
    return ok;
}

bool domino_table_build(void *memory, const void *kind, const Progress *progress, Error *error)
{
    DominoTable *table = memory;
    fill_maps(table, *(const DominoKind *)kind);
    return measure(table, DISTANCES_PACKED, table->distances, NULL, progress, error);
}

bool domino_measure_all(Metric metric, uint8_t *distances, uint8_t weights[DOMINO_PLAIN_ROWS],
                        const Progress *progress, Error *error)
{
    DominoTable table = {0};
    fill_maps(&table, (DominoKind){metric, false});
    return measure(&table, DISTANCES_EXACT, distances, weights, progress, error);
}

static int by_value(const void *one, const void *other)
{
    return (int)*(const uint32_t *)one - (int)*(const uint32_t *)other;
}

Cell domino_cell(const DominoTable *table, const Rings *rings)
{
    uint32_t least = UINT32_MAX;
    const RingMap *best = table->under;
    for (const RingMap *map = table->under; map < table->under + DOMINO_SYMMETRIES; map++) {
        const Rings seen = domino_rings_after(rings, map);
        const uint32_t value = value_of(table, &seen);
        best = value < least ? map : best;
        least = value < least ? value : least;
    }
    const uint32_t *found = bsearch(&least, table->representatives,
                                    table->has_pictures ? DOMINO_PICTURE_ROWS : DOMINO_PLAIN_ROWS,
                                    sizeof least, by_value);
    return (Cell){(uint16_t)(found - table->representatives), edges_after(rings, best)};
}
