// Tests of the pruning tables: their builder, their encodings and their depth counts.
#include "solver/pruning_tables/stage2/pairing_build.h"
#include "solver/tables/table_set.h"
#include "tests/support/support.h"

enum { ROWS = 11, COLUMNS = 13 };

// A torus, on which the distance is known in closed form.
static void step_on_torus(const void *context, int row, int move, const uint16_t *columns,
                          int count, TableCell *to)
{
    (void)context;
    const int by = move % 2 ? 1 : -1;
    for (int i = 0; i < count; i++)
        to[i] = (TableCell){(uint16_t)((row + ROWS + by * (move < 2)) % ROWS),
                            (uint16_t)((columns[i] + COLUMNS + by * (move >= 2)) % COLUMNS)};
}

TEST(both_encodings_hold_the_true_distances)
{
    CoordinateSpace space = {.rows = ROWS,
                             .columns = COLUMNS,
                             .moves = 4,
                             .apply_move = step_on_torus,
                             .goals = &(TableCell){0, 0},
                             .goal_count = 1};
    uint8_t exact[ROWS][COLUMNS] = {0};
    uint8_t packed[ROWS][PACKED_ROW_BYTES(COLUMNS)] = {0};
    uint32_t counts[DISTANCE_LEVELS] = {0};
    assert_ok(pruning_table_build(&space, PRUNING_EXACT, exact, counts, NULL, &error));
    assert_ok(pruning_table_build(&space, PRUNING_PACKED, packed, counts, NULL, &error));
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            const int distance = (row <= ROWS / 2 ? row : ROWS - row) +
                                 (column <= COLUMNS / 2 ? column : COLUMNS - column);
            assert_int_equal(exact[row][column], distance);
            for (int near = distance ? distance - 1 : 0; near <= distance + 1; near++)
                assert_int_equal(packed_distance(packed[row][column / 5], (unsigned)column, near),
                                 distance);
        }
    space.moves = 2;
    assert_refused(pruning_table_build(&space, PRUNING_EXACT, exact, counts, NULL, &error),
                   "no moves reach");
}

// Kociemba's first phase under 16 symmetries, as published for several solvers of the 3x3x3.
TEST(phase_4_has_the_published_depth_counts)
{
    const uint32_t known[DISTANCE_LEVELS] = {
        1, 1, 5, 44, 487, 5841, 68364, 776568, 7950748, 52098876, 76236234, 3771112, 129};
    assert_memory_equal(test_tables()->orientation->counts, known, sizeof known);
}

// These counts have no published source. If they change, so must the table's version.
TEST(the_other_tables_have_the_depth_counts_of_their_version)
{
    const uint32_t centres[DISTANCE_LEVELS] = {
        1, 2, 20, 187, 1448, 11917, 113635, 1276924, 14098708, 94562210, 89720438, 754850};
    const uint32_t pairing[DISTANCE_LEVELS] = {
        1, 3, 12, 39, 269, 1598, 10353, 65365, 407719, 2292838, 8964228, 15749991, 3510525, 3139};
    const uint32_t faces[DISTANCE_LEVELS] = {4,     12,    136,   952,  4472, 14876,
                                             27964, 33440, 26400, 8832, 512};
    assert_memory_equal(test_tables()->centres->counts, centres, sizeof centres);
    assert_memory_equal(test_tables()->pairing->counts, pairing, sizeof pairing);
    assert_memory_equal(test_tables()->faces->counts, faces, sizeof faces);
}

// Building one symmetric table here lets the sanitizers see the builder at work.
TEST(a_table_builds_to_the_same_bytes_every_time)
{
    PairingTable *table = memory_new(1, sizeof *table, &error);
    assert_ok(table && pairing_table_build(table, NULL, &error));
    assert_memory_equal(table, test_tables()->pairing, sizeof *table);
    free(table);
}

RUN_TESTS(CASE(both_encodings_hold_the_true_distances),
          CASE(phase_4_has_the_published_depth_counts),
          CASE(the_other_tables_have_the_depth_counts_of_their_version),
          CASE(a_table_builds_to_the_same_bytes_every_time))
