// The builder of stage 2's perimeter filters, which solver/filters/perimeter.h describes.
//
// It searches breadth first from the goal, and keeps every position. The last two levels would be
// too many to keep, so it marks them depth first from each kept position, on all cores.
#include "solver/filters/builders/builders.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "common/base/workers.h"
#include "solver/tables/table_set.h"
#include "solver/vector/dispatch.h"

#include <stdatomic.h>
#include <string.h>

enum { LAST_MOVES = 2, CLASS_BITS = 7, SWAPPED_BIT = 3 * CLASS_BITS, PARITY_BIT };
enum { UNPRUNED = 2 * DISTANCE_LEVELS, IMAGES_MAX = PAIRING_SYMMETRIES * MOVE_COUNT };

typedef struct {
    uint8_t partner[EDGE_COUNT];
    TableCell second_cell;
} Stage2Position;

typedef struct {
    PerimeterFilter *perimeter;
    const Tables *tables;
    uint8_t stabiliser[PAIRING_ROWS]; // the symmetries that keep a row, but the identity, as bits
    uint8_t product[PAIRING_SYMMETRIES][PAIRING_SYMMETRIES];
    Stage2Position *positions; // nearest first
    size_t count, capacity;
    uint64_t *known; // a hash set of the positions' hashes
    size_t known_mask;
    atomic_size_t next; // the next position to be searched depth first
} PerimeterBuilder;

// Returns one axis's part in the name of the centres, as seen through a symmetry. Swapping the
// colours of two axes gives another goal, so only whether an odd number are swapped counts.
static uint32_t name_split(const SlotMap *map, Symmetry symmetry, Axis axis, unsigned split)
{
    const Face image = symmetry_move_face(symmetry, face_on(axis, 1));
    unsigned moved = slot_map_move_set(map, split << faces_first_slot(axis)) >>
                     faces_first_slot(face_axis(image));
    moved ^= face_side(image) < 0 ? 0xff : 0;
    const unsigned swapped = moved >> 7;
    return (moved ^ (swapped ? 0xff : 0)) << CLASS_BITS * face_axis(image) | swapped << SWAPPED_BIT;
}

static void name_faces(PerimeterFilter *perimeter, const PairingTable *pairing)
{
    uint8_t splits[AXIS_COUNT][FACE_SPLITS] = {0};
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        faces_reachable_splits(axis, MOVES_PAIRING, splits[axis]);
    for (int i = 0; i < PAIRING_SYMMETRIES; i++) {
        const Symmetry symmetry = pairing->cube_symmetries[i];
        const SlotMap map = slot_map_of_symmetry(4, ORBIT_CENTRES, symmetry);
        for (int row = 0; row < FACE_ROWS; row++)
            perimeter->of_row[i][row] =
                name_split(&map, symmetry, AXIS_X, splits[AXIS_X][row / FACE_SPLITS]) ^
                name_split(&map, symmetry, AXIS_Y, splits[AXIS_Y][row % FACE_SPLITS]);
        for (unsigned column = 0; column < FACE_COLUMNS; column++)
            perimeter->of_column[i][column] =
                name_split(&map, symmetry, AXIS_Z, splits[AXIS_Z][column / 2]) | column % 2
                                                                                     << PARITY_BIT;
    }
}

static void find_stabilisers(PerimeterBuilder *builder)
{
    const PairingTable *table = builder->tables->pairing;

    for (int second = 1; second < PAIRING_SYMMETRIES; second++) {
        for (int row = 0; row < PAIRING_ROWS; row++)
            builder->stabiliser[row] |=
                (uint8_t)(pairing_symmetry_keeps_row(table, second, row) << second);
        for (int first = 0; first < PAIRING_SYMMETRIES; first++)
            while (table->cube_symmetries[builder->product[first][second]] !=
                   symmetry_compose(table->cube_symmetries[first], table->cube_symmetries[second]))
                builder->product[first][second]++;
    }
}

// Writes a node's hashes and returns how many. If its row is symmetric, the node's position has
// several cells, and a hash for each.
static int list_hashes(const PerimeterBuilder *builder, const Node *node, uint64_t *hashes)
{
    int count = 0;
    hashes[count++] = perimeter_hash(builder->perimeter, node);
    for (unsigned stabiliser = builder->stabiliser[node->cell.row]; stabiliser;
         stabiliser &= stabiliser - 1) {
        const Node image =
            pairing_node_under(builder->tables->pairing, node,
                               builder->product[node->symmetry][__builtin_ctz(stabiliser)]);
        hashes[count++] = perimeter_hash(builder->perimeter, &image);
    }
    return count;
}

// Adds the nodes to the Bloom filter.
static void mark(const PerimeterBuilder *builder, const Node *nodes, int count)
{
    PerimeterFilter *perimeter = builder->perimeter;
    uint64_t hashes[IMAGES_MAX];
    int listed = 0;
    for (int i = 0; i < count; i++)
        listed += list_hashes(builder, &nodes[i], hashes + listed);
    for (int i = 0; i < listed; i++)
        __builtin_prefetch(&perimeter->words[perimeter_word(perimeter, hashes[i])]);
    for (int i = 0; i < listed; i++) {
        _Atomic uint64_t *word =
            (_Atomic uint64_t *)&perimeter->words[perimeter_word(perimeter, hashes[i])];
        if (perimeter_bits(hashes[i]) & ~atomic_load_explicit(word, memory_order_relaxed))
            atomic_fetch_or_explicit(word, perimeter_bits(hashes[i]), memory_order_relaxed);
    }
}

static int mark_children(const PerimeterBuilder *builder, const Node *node, Node *children)
{
    const int count = kernels_fastest()->pairing.expand(
        builder->tables, node, MOVES_PAIRING & moves_after(node->move),
        (NodeLimits){.remaining = UNPRUNED}, children);
    for (int i = 0; i < count; i++)
        children[i].second_cell =
            face_cell_after(builder->tables->faces, node->second_cell, children[i].move);
    mark(builder, children, count);
    return count;
}

static Node node_at(const PerimeterBuilder *builder, size_t index)
{
    Node node = {.second_cell = builder->positions[index].second_cell, .move = MOVE_NONE};
    memcpy(node.lanes.at, builder->positions[index].partner, EDGE_COUNT);
    return node;
}

static bool keep_if_new(PerimeterBuilder *builder, const Node *node, Error *error)
{
    const uint64_t hash = perimeter_hash(builder->perimeter, node);
    size_t slot = (size_t)hash & builder->known_mask;
    for (; builder->known[slot]; slot = (slot + 1) & builder->known_mask)
        if (builder->known[slot] == hash)
            return true;
    if (builder->count == builder->known_mask)
        return FAIL(error, ERROR_FAILED, "internal fault: a perimeter is too large");
    Stage2Position *positions = memory_grow(builder->positions, &builder->capacity,
                                            builder->count + 1, sizeof *positions, error);
    if (!positions)
        return false;
    builder->known[slot] = hash;
    builder->positions = positions;
    positions[builder->count].second_cell = node->second_cell;
    memcpy(positions[builder->count++].partner, node->lanes.at, EDGE_COUNT);
    return true;
}

// The breadth-first part. It leaves `next` at the first of the farthest positions.
static bool search_breadth_first(PerimeterBuilder *builder, int radius, Error *error)
{
    const Cube solved = cube_solved(4);
    Node goal =
        pairing_node(builder->tables->pairing, builder->tables->pairing->symmetries[0].source);
    face_cell(builder->tables->faces, &solved, &goal.second_cell);
    mark(builder, &goal, 1);
    bool ok = keep_if_new(builder, &goal, error);
    size_t next = 0;
    for (int distance = 0; distance < radius - LAST_MOVES; distance++)
        for (const size_t end = builder->count; ok && next < end; next++) {
            const Node node = node_at(builder, next);
            Node children[MOVE_COUNT + 1];
            const int count = mark_children(builder, &node, children);
            ok = cancel_check(error);
            for (int i = 0; ok && i < count; i++)
                ok = keep_if_new(builder, &children[i], error);
        }
    atomic_store(&builder->next, next);
    return ok;
}

// The depth-first part: marks all that lies within `moves` of the node.
static void mark_beyond(const PerimeterBuilder *builder, const Node *node, int moves)
{
    Node children[MOVE_COUNT + 1];
    const int count = mark_children(builder, node, children);
    for (int i = 0; moves > 1 && i < count; i++)
        mark_beyond(builder, &children[i], moves - 1);
}

static bool mark_next(PerimeterBuilder *builder)
{
    const size_t index = atomic_fetch_add(&builder->next, 1);
    if (index >= builder->count)
        return false;
    const Node node = node_at(builder, index);
    mark_beyond(builder, &node, LAST_MOVES);
    return true;
}

static void mark_rest(void *builder)
{
    while (mark_next(builder)) {
    }
}

// Runs the depth-first part on all cores. Fails only if the thread is cancelled.
static bool mark_last_levels(PerimeterBuilder *builder, const Progress *progress, Error *error)
{
    Workers helpers = {0};
    workers_start(&helpers, workers_available() - 1, mark_rest, builder, &(Error){0});
    for (size_t done = 0; cancel_check(NULL) && mark_next(builder); done++)
        if (done % 4096 == 0)
            progress->report(progress->context, (double)atomic_load(&builder->next) /
                                                    (double)(builder->count + WORKERS_MAX));
    atomic_store(&builder->next, builder->count); // leaves the helpers none
    workers_join(&helpers);
    return cancel_check(error);
}

static bool build(PerimeterFilter *perimeter, const Tables *tables, int radius, size_t words,
                  const Progress *progress, Error *error)
{
    perimeter->word_count = words;
    name_faces(perimeter, tables->pairing);
    // There are about nine times as many positions with each move.
    PerimeterBuilder builder = {.perimeter = perimeter,
                                .tables = tables,
                                .known_mask = ((size_t)1 << (3 * radius - 7)) - 1};
    find_stabilisers(&builder);
    builder.known = memory_new(builder.known_mask + 1, sizeof *builder.known, error);
    const bool ok = builder.known && search_breadth_first(&builder, radius, error) &&
                    mark_last_levels(&builder, progress, error);

    free(builder.known);
    free(builder.positions);
    return ok;
}

bool perimeter_8_build(void *filter, const void *tables, const Progress *progress, Error *error)
{
    return build(filter, tables, 8, PERIMETER_8_WORDS, progress, error);
}

bool perimeter_9_build(void *filter, const void *tables, const Progress *progress, Error *error)
{
    return build(filter, tables, 9, PERIMETER_9_WORDS, progress, error);
}

bool perimeter_10_build(void *filter, const void *tables, const Progress *progress, Error *error)
{
    return build(filter, tables, 10, PERIMETER_10_WORDS, progress, error);
}
