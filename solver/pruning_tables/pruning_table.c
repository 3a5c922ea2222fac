// The builder of every pruning table: a breadth-first search from the goal, on all cores.
//
// Bit sets hold the state of the search. Each level takes two passes over the rows. The first marks
// the neighbours of the frontier as reached. The second adds their symmetric images, writes their
// distance into the table, and makes them the new frontier.
#include "solver/pruning_tables/pruning_table.h"

#include "common/base/cancel.h"
#include "common/base/memory.h"
#include "common/base/workers.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { BATCH = PRUNING_BATCH, ROWS_AT_A_TIME = 8 };

typedef struct PruningBuilder PruningBuilder;
typedef void RowPass(PruningBuilder *builder, int row);
typedef _Atomic uint64_t BitsetWord;

struct PruningBuilder {
    const CoordinateSpace *space;
    PruningEncoding encoding;
    uint8_t *table; // may be NULL
    int radius; // the distance at which the search stops
    CellVisitor *visit; // may be NULL
    void *visit_context;
    size_t words; // in one row of a bit set
    BitsetWord *settled; // nearer than `distance`
    BitsetWord *frontier; // at `distance` - 1; NULL for a packed table, which tells that itself
    BitsetWord *reached; // settled, or found to be at `distance`
    int distance;
    RowPass *pass;
    atomic_int next_row;
    atomic_uint found;
};

static uint64_t load(const BitsetWord *word)
{
    return atomic_load_explicit(word, memory_order_relaxed);
}

static void store(BitsetWord *word, uint64_t bits)
{
    atomic_store_explicit(word, bits, memory_order_relaxed);
}

static BitsetWord *word_of(const PruningBuilder *builder, BitsetWord *set, TableCell cell)
{
    return &set[cell.row * builder->words + cell.column / 64];
}

static bool holds(const PruningBuilder *builder, BitsetWord *set, TableCell cell)
{
    return load(word_of(builder, set, cell)) >> (cell.column % 64) & 1;
}

static void reach(const PruningBuilder *builder, const TableCell *cells, int count)
{
    for (int i = 0; i < count; i++)
        if (!holds(builder, builder->reached, cells[i]))
            atomic_fetch_or_explicit(word_of(builder, builder->reached, cells[i]),
                                     UINT64_C(1) << (cells[i].column % 64), memory_order_relaxed);
}

// Lists the next batch of a row's columns that are in `set` (NULL for all) but not in `except`.
static int next_batch(const PruningBuilder *builder, int row, const BitsetWord *set,
                      const BitsetWord *except, size_t *word, uint16_t columns[BATCH])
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

// A packed byte is a base-3 number until the build ends.
static const uint8_t PLACES[] = {81, 27, 9, 3, 1};

static uint8_t *packed_byte(const PruningBuilder *builder, int row, unsigned column)
{
    const size_t row_bytes = PACKED_ROW_BYTES((size_t)builder->space->columns);
    return &builder->table[(size_t)row * row_bytes + column / 5];
}

// Keeps those of a row's settled columns that a packed table has in the frontier, and returns their
// number. Cells that are 3, 6 or more moves nearer are kept too: they are few, and do no harm.
static int keep_frontier(const PruningBuilder *builder, int row, uint16_t *columns, int count)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const int digit = *packed_byte(builder, row, columns[i]) / PLACES[columns[i] % 5] % 3;
        columns[kept] = columns[i];
        kept += digit == builder->distance % 3;
    }
    return kept;
}

// The forward pass: marks every neighbour of the row's frontier cells.
static void push_frontier(PruningBuilder *builder, int row)
{
    const CoordinateSpace *space = builder->space;
    uint16_t columns[BATCH];
    TableCell cells[BATCH];
    size_t word = 0;
    const BitsetWord *set = builder->frontier ? builder->frontier : builder->settled;
    for (int count; (count = next_batch(builder, row, set, NULL, &word, columns));) {
        count = builder->frontier ? count : keep_frontier(builder, row, columns, count);
        for (int move = 0; move < space->moves && count > 0; move++) {
            space->apply_move(space->context, row, move, columns, count, cells);
            reach(builder, cells, count);
        }
    }
}

// The backward pass: marks each of the row's open cells that has a settled neighbour. It is cheaper
// than the forward pass once few cells are left, since a cell drops out at its first hit.
static void pull_from_frontier(PruningBuilder *builder, int row)
{
    const CoordinateSpace *space = builder->space;
    uint16_t columns[BATCH];
    TableCell cells[BATCH];
    size_t word = 0;
    for (int count; (count = next_batch(builder, row, NULL, builder->settled, &word, columns));)
        for (int move = 0; move < space->moves && count > 0; move++) {
            space->apply_move(space->context, row, move, columns, count, cells);
            int left = 0;
            for (int i = 0; i < count; i++) {
                const TableCell own = {(uint16_t)row, columns[i]};
                const uint64_t hit = holds(builder, builder->settled, cells[i]);
                BitsetWord *bits = word_of(builder, builder->reached, own);
                store(bits, load(bits) | hit << (own.column % 64));
                columns[left] = own.column;
                left += !hit;
            }
            count = left;
        }
}

// Writes the present distance into a cell.
static void record(const PruningBuilder *builder, int row, unsigned column)
{
    const size_t columns = (size_t)builder->space->columns;
    if (builder->encoding == PRUNING_EXACT) {
        builder->table[(size_t)row * columns + column] = (uint8_t)builder->distance;
        return;
    }
    uint8_t *byte = packed_byte(builder, row, column);
    *byte = (uint8_t)(*byte + builder->distance % 3 * PLACES[column % 5]);
}

// Adds the symmetric images of the row's new cells, and makes all of them the frontier.
static void settle_row(PruningBuilder *builder, int row)
{
    const CoordinateSpace *space = builder->space;
    uint16_t columns[BATCH];
    TableCell cells[BATCH];
    size_t word = 0;
    for (int count; space->symmetries && (count = next_batch(builder, row, builder->reached,
                                                             builder->settled, &word, columns));)
        for (int symmetry = 1; symmetry < space->symmetries; symmetry++)
            if (space->apply_symmetry(space->context, row, symmetry, columns, count, cells))
                reach(builder, cells, count);
    unsigned found = 0;
    for (word = 0; word < builder->words; word++) {
        const size_t at = (size_t)row * builder->words + word;
        uint64_t fresh = load(&builder->reached[at]) & ~load(&builder->settled[at]);
        if (builder->frontier)
            store(&builder->frontier[at], fresh);
        store(&builder->settled[at], load(&builder->reached[at]));
        found += (unsigned)__builtin_popcountll(fresh);
        for (; fresh && builder->table; fresh &= fresh - 1)
            record(builder, row, 64 * (unsigned)word + (unsigned)__builtin_ctzll(fresh));
    }
    atomic_fetch_add(&builder->found, found);
}

// Runs the pass on the next few rows. Returns false if none were left.
static bool take_rows(PruningBuilder *builder)
{
    const int first = atomic_fetch_add(&builder->next_row, ROWS_AT_A_TIME);
    for (int row = first; row < first + ROWS_AT_A_TIME && row < builder->space->rows; row++)
        builder->pass(builder, row);
    return first < builder->space->rows;
}

static void take_all_rows(void *builder)
{
    while (take_rows(builder)) {
    }
}

// Runs a pass over all rows, and reports progress from `from` to `to`. Fails only if cancelled.
static bool run_pass(PruningBuilder *builder, RowPass *pass, const Progress *progress, double from,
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

static bool visit_frontier(const PruningBuilder *builder, Error *error)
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

static bool run_levels(PruningBuilder *builder, uint32_t *counts, const Progress *progress,
                       Error *error)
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
        // For the progress: a level is about ten times the last, until the cells run out.
        const double expected = fmax(shown, 1 - (1 - known / cells) * exp(-10 * (found / cells)));
        RowPass *pass = 3.0 * found > cells - known ? pull_from_frontier : push_frontier;
        if (!run_pass(builder, pass, progress, shown, expected, error))
            return false;
        shown = expected;
    }
    return FAIL(error, ERROR_FAILED, "internal fault: a table has cells that no moves reach");
}

static size_t set_words(const PruningBuilder *builder)
{
    return builder->words * (size_t)builder->space->rows;
}

// A packed table is a large one, and does without the third set to save its memory.
static size_t sets_bytes(const PruningBuilder *builder)
{
    return (builder->encoding == PRUNING_PACKED ? 2 : 3) * set_words(builder) * sizeof(BitsetWord);
}

static bool make_sets(PruningBuilder *builder, Error *error)
{
    builder->words = ((size_t)builder->space->columns + 63) / 64;
    builder->settled = memory_new_huge(sets_bytes(builder), error);
    if (!builder->settled)
        return false;
    builder->reached = builder->settled + set_words(builder);
    if (builder->encoding != PRUNING_PACKED)
        builder->frontier = builder->reached + set_words(builder);
    return true;
}

static void free_sets(const PruningBuilder *builder)
{
    memory_free_huge(builder->settled, sets_bytes(builder));
}

bool pruning_table_visit_near(const CoordinateSpace *space, int radius, CellVisitor *visit,
                              void *context, Error *error)
{
    PruningBuilder builder = {
        .space = space, .radius = radius, .visit = visit, .visit_context = context};
    const bool ok = make_sets(&builder, error) &&
                    run_levels(&builder, (uint32_t[DISTANCE_LEVELS]){0}, NULL, error);
    free_sets(&builder);
    return ok;
}

bool pruning_table_build(const CoordinateSpace *space, PruningEncoding encoding, void *table,
                         uint32_t counts[DISTANCE_LEVELS], const Progress *progress, Error *error)
{
    PruningBuilder builder = {
        .space = space, .encoding = encoding, .table = table, .radius = DISTANCE_LEVELS};
    const bool ok = make_sets(&builder, error) && run_levels(&builder, counts, progress, error);
    free_sets(&builder);
    if (ok && encoding == PRUNING_PACKED) // from base-3 numbers to fractions of 256, rounded up
        for (size_t i = 0; i < (size_t)space->rows * (size_t)PACKED_ROW_BYTES(space->columns); i++)
            builder.table[i] = (uint8_t)((builder.table[i] * 256 + 242) / 243);
    return ok;
}
