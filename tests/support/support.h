// The macros and helpers that every unit test includes. Tests run from the root of the checkout.
#pragma once

#include "common/base/maths/random.h"
#include "common/base/memory.h"
#include "common/puzzle/cube.h"
#include "common/rig/rig.h"
#include "solver/tables.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **unused __attribute__((unused)))
#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }
#define CASE(name) cmocka_unit_test(name)

// The joints of the arms R, L, F and B, which are all that a rig like quad has.
enum { SIDE_JOINTS = 2 * ARM_U };

// The calls that are given to assert_ok and assert_refused take `&error`.
extern Error error;
// Fails the test, with the error's message, unless the call succeeds.
#define assert_ok(call) ((call) ? (void)0 : fail_at(__FILE__, __LINE__, error.message))
// Fails the test unless the call fails with these words in its message or its remedy.
#define assert_refused(call, words) check_refusal(!(call), words, __FILE__, __LINE__)

// Prints the reason, and fails the test at that line. It is the work of assert_ok.
_Noreturn void fail_at(const char *file, int line, const char *why);
// Fails the test unless `refused` holds and the error has the words. It is the work of
// assert_refused.
void check_refusal(bool refused, const char *words, const char *file, int line);

// Returns the 4x4x4 moves in the text. They last until the next call.
const Moves *moves_of(const char *text);
// Returns a solved 4x4x4 after these moves.
Cube scrambled(const char *moves);
// Returns a solved Domino after these moves.
Domino domino_after(const char *moves, bool has_pictures);
// Returns a random turn of an outer block, an inner slice or the whole cube.
Turn random_turn(Random *random, int size);
// Returns a built-in rig, or the one in a file, for its own puzzle.
Rig rig_named(const char *name_or_path);
// Returns a built-in rig, or the one in a file, for a cube of that size.
Rig rig_sized(const char *name_or_path, int size);
// Returns the rig that the text of a rig file describes.
Rig rig_written(const char *text);
// Returns quad's arms and camera, with a random start depth and random times.
Rig random_rig(Random *random);
// Returns the solver's tables for the 4x4x4. They last as long as the program.
const Tables *test_tables(void);
// Returns the solver's tables for these uses, and for any asked for before. They last as long as
// the program.
const Tables *test_tables_for(unsigned uses);
// Returns the path of a new folder, which is removed when the program ends.
const char *scratch_folder(void);
// Writes a file, and returns its path. The path lasts until the next call.
const char *write_file(const char *folder, const char *name, const void *bytes, size_t size);
