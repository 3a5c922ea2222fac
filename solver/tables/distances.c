// Breadth-first search over bit sets, a level at a time, on all cores.
#include "solver/tables/distances.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "common/base/workers.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { BATCH = DISTANCES_BATCH, ROWS_A_TURN = 8 };

typedef struct Builder Builder;
typedef void RowPass(Builder *builder, int row);
typedef _Atomic uint64_t Word;

struct Builder {
    const DistanceSpace *space;
    DistanceEncoding encoding;
    uint8_t *table; // may be NULL
    int radius; // where it stops
    CellVisitor *visit; // may be NULL
    void *visit_context;
    size_t words; // a row
    Word *settled; // nearer than `distance`
    Word *frontier; // at `distance` - 1
    Word *reached; // settled, or found to be at `distance`
    int distance;
    RowPass *pass;
    atomic_int next_row;
    atomic_uint found;
};

static uint64_t load(const Word *word)
{
    return atomic_load_explicit(word, memory_order_relaxed);
}

static void store(Word *word, uint64_t bits)
{
    atomic_store_explicit(word, bits, memory_order_relaxed);
}

static Word *word_of(const Builder *builder, Word *set, Cell cell)
{
    return &set[cell.row * builder->words + cell.column / 64];
}

static bool holds(const Builder *builder, Word *set, Cell cell)
{
    return load(word_of(builder, set, cell)) >> (cell.column % 64) & 1;
}

static void reach(const Builder *builder, const Cell *cells, int count)
{
    for (int i = 0; i < count; i++)
        if (!holds(builder, builder->reached, cells[i]))
            atomic_fetch_or_explicit(word_of(builder, builder->reached, cells[i]),
                                     UINT64_C(1) << (cells[i].column % 64), memory_order_relaxed);
}

// Lists the next batch of a row's columns that are in `set` (NULL for all) but not in `except`.
static int next_batch(const Builder *builder, int row, const Word *set, const Word *except,
                      size_t *word, uint16_t columns[BATCH])
{
    int count = 0;
    for (; *word < builder->words && count + 64 <= BATCH; ++*word) {
        const size_t at = (size_t)row * builder->words + *word;
        uint64_t bits = (set ? load(&set[at]) : UINT64_MAX) & ~(except ? load(&except[at]) : 0);
        for (; bits; bits &= bits - 1) {
            columns[count] = (uint16_t)(64 * *word + (size_t)__builtin_ctzll(bits));
            count += columns[count] < builder->space->columns;
        }
    }
    return count;
}

static void push_frontier(Builder *builder, int row)
{
    const DistanceSpace *space = builder->space;
    uint16_t columns[BATCH];
    Cell cells[BATCH];
    size_t word = 0;
    for (int count; (count = next_batch(builder, row, builder->frontier, NULL, &word, columns));)
        for (int move = 0; move < space->moves; move++) {
            space->step(space->context, row, move, columns, count, cells);
            reach(builder, cells, count);
        }
}

// Cheaper than pushing once few cells are left, since a cell drops out at its first hit.
static void pull_from_frontier(Builder *builder, int row)
{
    const DistanceSpace *space = builder->space;
    uint16_t columns[BATCH];
    Cell cells[BATCH];
    size_t word = 0;
    for (int count; (count = next_batch(builder, row, NULL, builder->settled, &word, columns));)
        for (int move = 0; move < space->moves && count > 0; move++) {
            space->step(space->context, row, move, columns, count, cells);
            int left = 0;
            for (int i = 0; i < count; i++) {
                const Cell own = {(uint16_t)row, columns[i]};
                const uint64_t hit = holds(builder, builder->settled, cells[i]);
                Word *bits = word_of(builder, builder->reached, own);
                store(bits, load(bits) | hit << (own.column % 64));
                columns[left] = own.column;
                left += !hit;
            }
            count = left;
        }
}

static void record(const Builder *builder, int row, unsigned column)
{
    static const uint8_t places[] = {81, 27, 9, 3, 1};
    const size_t columns = (size_t)builder->space->columns;
    if (builder->encoding == DISTANCES_EXACT) {
        builder->table[(size_t)row * columns + column] = (uint8_t)builder->distance;
        return;
    }
    uint8_t *byte = &builder->table[(size_t)row * PACKED_ROW_BYTES(columns) + column / 5];
    *byte = (uint8_t)(*byte + builder->distance % 3 * places[column % 5]);
}

static void settle_row(Builder *builder, int row)
{
    const DistanceSpace *space = builder->space;
    uint16_t columns[BATCH];
    Cell cells[BATCH];
    size_t word = 0;
    for (int count; space->symmetries && (count = next_batch(builder, row, builder->reached,
                                                             builder->settled, &word, columns));)
        for (int symmetry = 1; symmetry < space->symmetries; symmetry++)
            if (space->twin(space->context, row, symmetry, columns, count, cells))
                reach(builder, cells, count);
    unsigned found = 0;
    for (word = 0; word < builder->words; word++) {
        const size_t at = (size_t)row * builder->words + word;
        uint64_t fresh = load(&builder->reached[at]) & ~load(&builder->settled[at]);
        store(&builder->frontier[at], fresh);
        store(&builder->settled[at], load(&builder->reached[at]));
        found += (unsigned)__builtin_popcountll(fresh);
        for (; fresh && builder->table; fresh &= fresh - 1)
            record(builder, row, 64 * (unsigned)word + (unsigned)__builtin_ctzll(fresh));
    }
    atomic_fetch_add(&builder->found, found);
}

static bool take_rows(Builder *builder)
{
    const int first = atomic_fetch_add(&builder->next_row, ROWS_A_TURN);
    for (int row = first; row < first + ROWS_A_TURN && row < builder->space->rows; row++)
        builder->pass(builder, row);
    return first < builder->space->rows;
}

static void take_all_rows(void *builder)
{
    while (take_rows(builder)) {
    }
}

// Reports progress from `from` to `to` as it goes. Fails only if it is cancelled.
static bool run_pass(Builder *builder, RowPass *pass, const Progress *progress, double from,
                     double to, Error *error)
{
    builder->pass = pass;
    atomic_store(&builder->next_row, 0);
    Workers helpers;
    Error ignored; // without helpers, this thread does it all
    workers_start(&helpers, workers_available() - 1, take_all_rows, builder, &ignored);
    while (cancel_check(NULL) && take_rows(builder)) {
        const double rows = fmin(1, atomic_load(&builder->next_row) / (double)builder->space->rows);
        if (progress)
            progress->report(progress->context, from + (to - from) * rows);
    }
    atomic_store(&builder->next_row, builder->space->rows); // leaves the helpers none
    workers_join(&helpers);
    return cancel_check(error);
}

static bool visit_frontier(const Builder *builder, Error *error)
{
    for (int row = 0; builder->visit && row < builder->space->rows && cancel_check(NULL); row++) {
        uint16_t columns[BATCH];
        size_t word = 0;
        for (int count;
             (count = next_batch(builder, row, builder->frontier, NULL, &word, columns));)
            builder->visit(builder->visit_context, builder->distance, row, columns, count);
    }
    return cancel_check(error);
}

static bool run_levels(Builder *builder, uint32_t *counts, const Progress *progress, Error *error)
{
    const double cells = (double)builder->space->rows * builder->space->columns;
    double known = 0;
    double shown = 0;
    reach(builder, builder->space->goals, builder->space->goal_count);
    for (; builder->distance < DISTANCE_LEVELS; builder->distance++) {
        atomic_store(&builder->found, 0);
        if (!run_pass(builder, settle_row, NULL, 0, 0, error) || !visit_frontier(builder, error))
            return false;
        const uint32_t found = counts[builder->distance] = atomic_load(&builder->found);
        known += found;
        if (known == cells || builder->distance == builder->radius)
            return true;
        // A level is about ten times the last, until it runs out of cells.
        const double expected = fmax(shown, 1 - (1 - known / cells) * exp(-10 * (found / cells)));
        if (!run_pass(builder, 3.0 * found > cells - known ? pull_from_frontier : push_frontier,
                      progress, shown, expected, error))
            return false;
        shown = expected;
    }
    return FAIL(error, ERROR_FAILED, "internal fault: a table has cells that no moves reach");
}

static size_t set_words(const Builder *builder)
{
    return builder->words * (size_t)builder->space->rows;
}

static bool make_sets(Builder *builder, Error *error)
{
    builder->words = ((size_t)builder->space->columns + 63) / 64;
    builder->settled = memory_new_huge(3 * set_words(builder) * sizeof(Word), error);
    if (!builder->settled)
        return false;
    builder->frontier = builder->settled + set_words(builder);
    builder->reached = builder->frontier + set_words(builder);
    return true;
}

static void free_sets(const Builder *builder)
{
    memory_free_huge(builder->settled, 3 * set_words(builder) * sizeof(Word));
}

bool distances_visit_near(const DistanceSpace *space, int radius, CellVisitor *visit, void *context,
                          Error *error)
{
    Builder builder = {.space = space, .radius = radius, .visit = visit, .visit_context = context};
    const bool ok = make_sets(&builder, error) &&
                    run_levels(&builder, (uint32_t[DISTANCE_LEVELS]){0}, NULL, error);
    free_sets(&builder);
    return ok;
}

bool distances_build(const DistanceSpace *space, DistanceEncoding encoding, void *table,
                     uint32_t counts[DISTANCE_LEVELS], const Progress *progress, Error *error)
{
    Builder builder = {
        .space = space, .encoding = encoding, .table = table, .radius = DISTANCE_LEVELS};
    const bool ok = make_sets(&builder, error) && run_levels(&builder, counts, progress, error);
    free_sets(&builder);
    if (ok && encoding == DISTANCES_PACKED) // from base-3 numbers to fractions of 256, rounded up
        for (size_t i = 0; i < (size_t)space->rows * (size_t)PACKED_ROW_BYTES(space->columns); i++)
            builder.table[i] = (uint8_t)((builder.table[i] * 256 + 242) / 243);
    return ok;
}
