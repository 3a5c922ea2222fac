// What every unit test includes. Tests run from the root of the checkout.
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

// The calls in these macros take `&error`.
extern Error error;
#define assert_ok(call) ((call) ? (void)0 : fail_at(__FILE__, __LINE__, error.message))
#define assert_refused(call, words) check_refusal(!(call), words, __FILE__, __LINE__)

_Noreturn void fail_at(const char *file, int line, const char *why);
void check_refusal(bool refused, const char *words, const char *file, int line);

// Valid until the next call.
const Moves *moves_of(const char *text);
Cube scrambled(const char *moves);
Domino domino_after(const char *moves, bool has_pictures);
// Outer blocks, inner slices and rotations.
Turn random_turn(Random *random, int size);
Rig rig_named(const char *name_or_path);
Rig rig_sized(const char *name_or_path, int size);
Rig rig_written(const char *text);
// Times of all kinds, on quad's arms and camera.
Rig random_rig(Random *random);
// Those of the 4x4x4, or of any puzzles.
const Tables *test_tables(void);
const Tables *test_tables_for(unsigned uses);
// A new folder, removed when the program ends.
const char *scratch_folder(void);
// Valid until the next call.
const char *write_file(const char *folder, const char *name, const void *bytes, size_t size);
