// Fills the second stage's sieve: breadth first with every position kept, and then the last moves
// depth first from each of those, on all cores.
#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "common/base/workers.h"
#include "solver/tables/set.h"

#include <stdatomic.h>

enum { LAST_MOVES = 2, CLASS_BITS = 7, SWAPPED_BIT = 3 * CLASS_BITS, PARITY_BIT };
enum { UNPRUNED = 2 * DISTANCE_LEVELS, IMAGES_MAX = PAIRING_SYMMETRIES * MOVE_COUNT };

typedef struct {
    uint8_t partner[EDGE_COUNT];
    Cell side;
} Position;

typedef struct {
    Perimeter *perimeter;
    const Tables *tables;
    uint8_t twins[PAIRING_ROWS]; // the symmetries that keep a row, as bits
    uint8_t then[PAIRING_SYMMETRIES][PAIRING_SYMMETRIES];
    Position *positions; // nearest first
    size_t count, capacity;
    uint64_t *known; // their hashes
    size_t known_mask;
    atomic_size_t next;
} Survey;

// Swapping the colours of two axes gives another goal, so only whether an odd number are swapped
// counts.
static uint32_t name_split(const SlotMap *map, Symmetry symmetry, Axis axis, unsigned split)
{
    const Face image = symmetry_move_face(symmetry, face_on(axis, 1));
    unsigned moved = slot_map_move_set(map, split << faces_first_slot(axis)) >>
                     faces_first_slot(face_axis(image));
    moved ^= face_side(image) < 0 ? 0xff : 0;
    const unsigned swapped = moved >> 7;
    return (moved ^ (swapped ? 0xff : 0)) << CLASS_BITS * face_axis(image) | swapped << SWAPPED_BIT;
}

static void name_faces(Perimeter *perimeter, const PairingTable *pairing)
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

static void find_twins(Survey *survey)
{
    const PairingTable *table = survey->tables->pairing;
    const DistanceSpace space = pairing_space(table);
    for (int second = 1; second < PAIRING_SYMMETRIES; second++) {
        for (int row = 0; row < PAIRING_ROWS; row++)
            survey->twins[row] |=
                (uint8_t)(space.twin(table, row, second, NULL, 0, NULL) << second);
        for (int first = 0; first < PAIRING_SYMMETRIES; first++)
            while (table->cube_symmetries[survey->then[first][second]] !=
                   symmetry_compose(table->cube_symmetries[first], table->cube_symmetries[second]))
                survey->then[first][second]++;
    }
}

// A position whose row is symmetric has a hash for each of its cells. Returns how many.
static int list_hashes(const Survey *survey, const Node *node, uint64_t *hashes)
{
    int count = 0;
    hashes[count++] = perimeter_hash(survey->perimeter, node);
    for (unsigned twins = survey->twins[node->cell.row]; twins; twins &= twins - 1) {
        const Node twin = pairing_node_under(survey->tables->pairing, node,
                                             survey->then[node->symmetry][__builtin_ctz(twins)]);
        hashes[count++] = perimeter_hash(survey->perimeter, &twin);
    }
    return count;
}

static void mark(const Survey *survey, const Node *nodes, int count)
{
    Perimeter *perimeter = survey->perimeter;
    uint64_t hashes[IMAGES_MAX];
    int listed = 0;
    for (int i = 0; i < count; i++)
        listed += list_hashes(survey, &nodes[i], hashes + listed);
    for (int i = 0; i < listed; i++)
        __builtin_prefetch(&perimeter->words[perimeter_word(perimeter, hashes[i])]);
    for (int i = 0; i < listed; i++) {
        _Atomic uint64_t *word =
            (_Atomic uint64_t *)&perimeter->words[perimeter_word(perimeter, hashes[i])];
        if (perimeter_bits(hashes[i]) & ~atomic_load_explicit(word, memory_order_relaxed))
            atomic_fetch_or_explicit(word, perimeter_bits(hashes[i]), memory_order_relaxed);
    }
}

static int mark_children(const Survey *survey, const Node *node, Node *children)
{
    const int count = kernels_fastest()->pairing.expand(survey->tables, node,
                                                        MOVES_PAIRING & moves_after(node->move),
                                                        (Horizon){.remaining = UNPRUNED}, children);
    for (int i = 0; i < count; i++)
        children[i].side = face_cell_after(survey->tables->faces, node->side, children[i].move);
    mark(survey, children, count);
    return count;
}

static Node node_at(const Survey *survey, size_t index)
{
    Node node = {.side = survey->positions[index].side, .move = MOVE_NONE};
    memcpy(node.lanes.at, survey->positions[index].partner, EDGE_COUNT);
    return node;
}

static bool keep_if_new(Survey *survey, const Node *node, Error *error)
{
    const uint64_t hash = perimeter_hash(survey->perimeter, node);
    size_t slot = hash & survey->known_mask;
    for (; survey->known[slot]; slot = (slot + 1) & survey->known_mask)
        if (survey->known[slot] == hash)
            return true;
    if (survey->count == survey->known_mask)
        return FAIL(error, ERROR_FAILED, "internal fault: a perimeter is too large");
    Position *positions = memory_grow(survey->positions, &survey->capacity, survey->count + 1,
                                      sizeof *positions, error);
    if (!positions)
        return false;
    survey->known[slot] = hash;
    survey->positions = positions;
    positions[survey->count].side = node->side;
    memcpy(positions[survey->count++].partner, node->lanes.at, EDGE_COUNT);
    return true;
}

// Leaves `next` at the first of the farthest positions.
static bool spread(Survey *survey, int radius, Error *error)
{
    const Cube solved = cube_solved(4);
    Node goal =
        pairing_node(survey->tables->pairing, survey->tables->pairing->symmetries[0].source);
    face_cell(survey->tables->faces, &solved, &goal.side);
    mark(survey, &goal, 1);
    bool ok = keep_if_new(survey, &goal, error);
    size_t next = 0;
    for (int distance = 0; distance < radius - LAST_MOVES; distance++)
        for (const size_t end = survey->count; ok && next < end; next++) {
            const Node node = node_at(survey, next);
            Node children[MOVE_COUNT + 1];
            const int count = mark_children(survey, &node, children);
            ok = cancel_check(error);
            for (int i = 0; ok && i < count; i++)
                ok = keep_if_new(survey, &children[i], error);
        }
    atomic_store(&survey->next, next);
    return ok;
}

static void mark_beyond(const Survey *survey, const Node *node, int moves)
{
    Node children[MOVE_COUNT + 1];
    const int count = mark_children(survey, node, children);
    for (int i = 0; moves > 1 && i < count; i++)
        mark_beyond(survey, &children[i], moves - 1);
}

static bool mark_next(Survey *survey)
{
    const size_t index = atomic_fetch_add(&survey->next, 1);
    if (index >= survey->count)
        return false;
    const Node node = node_at(survey, index);
    mark_beyond(survey, &node, LAST_MOVES);
    return true;
}

static void mark_rest(void *survey)
{
    while (mark_next(survey)) {
    }
}

static bool build(Perimeter *perimeter, const Tables *tables, int radius, size_t words,
                  const Progress *progress, Error *error)
{
    perimeter->word_count = words;
    name_faces(perimeter, tables->pairing);
    // There are about nine times as many positions with each move.
    Survey survey = {perimeter, tables, .known_mask = ((size_t)1 << (3 * radius - 7)) - 1};
    find_twins(&survey);
    bool ok = (survey.known = memory_new(survey.known_mask + 1, sizeof *survey.known, error)) &&
              spread(&survey, radius, error);
    Workers helpers = {0};
    if (ok)
        workers_start(&helpers, workers_available() - 1, mark_rest, &survey, &(Error){0});
    for (size_t done = 0; ok && (ok = cancel_check(error)) && mark_next(&survey); done++)
        if (done % 4096 == 0)
            progress->report(progress->context, (double)atomic_load(&survey.next) /
                                                    (double)(survey.count + WORKERS_MAX));
    atomic_store(&survey.next, survey.count); // leaves the helpers none
    workers_join(&helpers);
    free(survey.known);
    free(survey.positions);
    return ok;
}

bool perimeter_8_build(void *sieve, const void *tables, const Progress *progress, Error *error)
{
    return build(sieve, tables, 8, PERIMETER_8_WORDS, progress, error);
}

bool perimeter_9_build(void *sieve, const void *tables, const Progress *progress, Error *error)
{
    return build(sieve, tables, 9, PERIMETER_9_WORDS, progress, error);
}

bool perimeter_10_build(void *sieve, const void *tables, const Progress *progress, Error *error)
{
    return build(sieve, tables, 10, PERIMETER_10_WORDS, progress, error);
}
