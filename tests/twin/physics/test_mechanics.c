#include "common/puzzle/pieces.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "twin/physics/mechanics.h"

#include <pthread.h>
#include <unistd.h>

enum { R_WRIST, R_SLIDE, L_WRIST, L_SLIDE, F_WRIST, F_SLIDE, B_WRIST, B_SLIDE };

TEST(rotation_matrices_and_stickers_agree)
{
    Random random = {.state = 1};
    for (int size = 2; size <= 4; size++) {
        Cube cube = pieces_random_cube(size, &random);
        Cubelets cubelets = cubelets_from_cube(&cube);
        for (int i = 0; i < 200; i++) {
            const Turn turn = random_turn(&random, size);
            cubelets_turn(&cubelets, turn);
            cube_turn(&cube, turn);
            assert_memory_equal(cubelets_to_cube(&cubelets).colour, cube.colour,
                                (size_t)sticker_count(size));
        }
    }
}

TEST(so_they_do_on_a_domino_with_pictures)
{
    Random random = {.state = 2};
    Domino domino = domino_random(true, &random);
    Cubelets cubelets = cubelets_from_domino(&domino);
    for (int i = 0; i < 400; i++) {
        Turn turn = random_turn(&random, DOMINO_WIDTH);
        turn.quarters = face_axis(turn.face) == AXIS_Y ? turn.quarters : 2;
        cubelets_turn(&cubelets, turn);
        domino_apply(&domino, &turn, 1);
        const Domino seen = cubelets_look_at_domino(&cubelets);
        assert_memory_equal(seen.piece, domino.piece, sizeof seen.piece);
        assert_memory_equal(seen.centre, domino.centre, sizeof seen.centre);
    }
}

TEST(a_wrong_motion_drops_or_jams_the_cube)
{
    static const Group clear = {2, {{F_SLIDE, 2, 0, 0, 180}, {B_SLIDE, 2, 0, 0, 180}}, 0};
    static const struct {
        Group group;
        const char *fault;
    } cases[] = {
        {{1, {{R_SLIDE, 2, 0, 0, 180}}, 0}, "dropped"},
        {{3, {{R_SLIDE, 2, 0, 0, 180}, {F_SLIDE, 0, 2, 1, 180}, {B_SLIDE, 0, 2, 0, 180}}, 0},
         "dropped"},
        {{2, {{R_WRIST, 0, 1, 0, 60}, {F_SLIDE, 0, 1, 59, 90}}, 0}, "arm R turned into arm F"},
        {{2, {{L_SLIDE, 2, 1, 0, 90}, {R_WRIST, 0, 1, 90, 60}}, 0}, "loose layer"},
        {{2, {{L_SLIDE, 2, 3, 0, 90}, {R_WRIST, 0, 1, 90, 60}}, 0}, "fought over a layer"},
        {{2, {{L_SLIDE, 2, 3, 0, 90}, {R_WRIST, 0, 1, 30, 60}}, 0}, "between layers"},
    };
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BenchRig *bench = bench_rig_new(&rig, &cube, 0);
        assert_ok(bench_rig_force(bench, &clear, &error));
        assert_refused(bench_rig_force(bench, &cases[i].group, &error), cases[i].fault);
        bench_rig_free(bench);
    }
    Mechanics mechanics = mechanics_from_cube(&rig, &cube);
    assert_refused(
        mechanics_move(&mechanics, (double[JOINT_COUNT]){0, 3.1, 0, 2, 0, 2, 0, 2}, &error),
        "end of its slide");
}

static void *stop_soon(void *driver)
{
    usleep(20000);
    ((Driver *)driver)->stop(driver, "another thread");
    return NULL;
}

TEST(on_the_real_clock_a_stop_ends_a_wait)
{
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    Clock clock;
    clock_init(&clock, false);
    Twin *twin = twin_new(&rig, &clock, &cube, 0, &error);
    Driver *driver = twin_driver(twin);
    assert_ok(driver->submit(
        driver,
        &(DriverGroup){.count = 1,
                       .moves = {{F_SLIDE, 0, 0, 3600 * NS_PER_SECOND, SEEK_NOTHING, false}}},
        &error));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, stop_soon, driver), 0);
    DriverReport report;
    assert_refused(driver->wait(driver, &report, &error), "stopped: another thread");
    pthread_join(thread, NULL);
    twin_free(twin);
}

RUN_TESTS(CASE(so_they_do_on_a_domino_with_pictures), CASE(rotation_matrices_and_stickers_agree),
          CASE(a_wrong_motion_drops_or_jams_the_cube), CASE(on_the_real_clock_a_stop_ends_a_wait))
