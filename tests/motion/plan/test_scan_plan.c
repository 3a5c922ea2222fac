// Tests of scan plans: what the fingers hide, and that the stops show every sticker.
#include "common/puzzle/pieces.h"
#include "motion/plan/scan_plan.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

TEST(fingers_hide_what_the_reference_rig_says)
{
    const Rig rig = rig_named("quad");
    const Pose pose = {.at = {0, 3, 0, 1, 0, 1, 0, 2}};
    char face[17] = "";
    for (int place = 0; place < 16; place++)
        face[place] =
            mechanism_hides(&rig.kinematics, &rig.cameras.at[0], &pose, 16 * FACE_D + place) ? '#'
                                                                                             : '.';
    assert_string_equal(face, ".#.."
                              ".###"
                              "#.#."
                              "..#.");
}

TEST(a_scan_plan_shows_every_sticker_where_it_says)
{
    Random random = {.state = 1};
    for (int i = 0; i < 8; i++) {
        const Rig rig = i == 0   ? rig_named("quad")
                        : i == 1 ? rig_named("tests/samples/rig-v1.ini")
                                 : random_rig(&random);
        const Cube loaded = pieces_random_cube(4, &random);
        BenchRig *bench = bench_rig_new(&rig, &loaded, 0);
        ScanPlan scan;
        assert_ok(
            scan_plan_make(&bench->planner->routes, &rig.cameras, &bench->state, &scan, &error));
        bool seen[96] = {0};
        for (const ScanStop *stop = scan.stops; stop < scan.stops + scan.count; stop++) {
            assert_ok(executor_append(bench->executor, &stop->approach, &error) &&
                      executor_wait_all(bench->executor, &error));
            const Cube now = twin_cube(bench->twin);
            for (int k = 0; k < 96 * rig.cameras.count; k++) {
                const RigCamera *camera = &rig.cameras.at[k / 96];
                const int sticker =
                    scan_plan_sticker_seen(&rig.kinematics, camera, &stop->state, k % 96);
                if (sticker < 0)
                    continue;
                assert_int_equal(now.colour[k % 96], loaded.colour[sticker]);
                seen[sticker] = true;
            }
        }
        assert_null(memchr(seen, false, sizeof seen));
        scan_plan_release(&scan);
        bench_rig_free(bench);
    }
}

TEST(a_scan_takes_six_stops_without_fingers_and_fails_without_a_camera)
{
    Routes routes = {0};
    Rig rig = rig_named("quad");
    for (int arm = 0; arm < ARM_COUNT; arm++)
        rig.cameras.at[0].finger_line[arm] = FINGER_UNSEEN;
    assert_ok(routes_init(&routes, &rig.kinematics, POSES_MAX, &error));
    ScanPlan scan;
    assert_ok(scan_plan_make(&routes, &rig.cameras,
                             &(RigState){mechanism_start_pose(&rig.kinematics), 0}, &scan, &error));
    assert_int_equal(scan.count, 6);
    scan_plan_release(&scan);
    rig.cameras.count = 0;
    assert_refused(scan_plan_make(&routes, &rig.cameras,
                                  &(RigState){mechanism_start_pose(&rig.kinematics), 0}, &scan,
                                  &error),
                   "no [camera]");
    routes_release(&routes);
}

static int mark_shown(const Rig *rig, const ScanPlan *scan, bool shown[96])
{
    int count = 0;
    for (int i = 0; i < 96 * scan->count; i++) {
        const int sticker = scan_plan_sticker_seen(&rig->kinematics, rig->cameras.at,
                                                   &scan->stops[i / 96].state, i % 96);
        if (sticker >= 0 && !shown[sticker])
            count += shown[sticker] = true;
    }
    return count;
}

TEST(a_partial_scan_plan_shows_its_stickers_in_few_stops)
{
    Routes routes = {0};
    const Rig rig = rig_named("quad");
    assert_ok(routes_init(&routes, &rig.kinematics, POSES_MAX, &error));
    for (int sticker = 0; sticker < 96; sticker += 5) {
        bool wanted[96] = {0};
        bool shown[96] = {0};
        wanted[sticker] = true;
        ScanPlan scan;
        assert_ok(scan_plan_make_partial(&routes, &rig.cameras,
                                         &(RigState){mechanism_start_pose(&rig.kinematics), 0},
                                         wanted, false, &scan, &error));
        mark_shown(&rig, &scan, shown);
        assert_true(shown[sticker] && scan.count == 1);
        scan_plan_release(&scan);
    }
    routes_release(&routes);
}

// A grip that can turn the cube hides two of each face's four centres, and shows four faces.
TEST(the_reference_rig_scans_with_the_fewest_stops_and_grips)
{
    Routes routes = {0};
    const Rig rig = rig_named("quad");
    assert_ok(routes_init(&routes, &rig.kinematics, POSES_MAX, &error));
    ScanPlan scan;
    assert_ok(scan_plan_make(&routes, &rig.cameras,
                             &(RigState){mechanism_start_pose(&rig.kinematics), 0}, &scan, &error));
    int regrips = 0;
    for (const ScanStop *stop = scan.stops; stop < scan.stops + scan.count; stop++)
        for (size_t i = 0; i < stop->approach.count; i++)
            regrips += joint_is_slide(stop->approach.groups[i].actions[0].joint);
    assert_int_equal(scan.count, 24 / 2);
    assert_int_equal(regrips, 2 * 6 / 4);
    routes_release(&routes);
    scan_plan_release(&scan);
}

// Two claws that hold a 2x2x2 together hide two places of the face between them.
TEST(a_scan_of_a_2x2x2_shows_three_places_or_the_rig_is_refused)
{
    for (int holds_alone = 0; holds_alone < 2; holds_alone++) {
        char text[400];
        snprintf(text, sizeof text,
                 "[slide]\nlayer_ms = 900\n[turn]\nquarter_ms = 50\n[rig]\npuzzle = 2x2x2\n"
                 "mechanism = claws\nholds_alone = %s\n[arm all]\nclash = never\n"
                 "[camera]\nface = B\nfinger_r = row 1\nfinger_l = row 0\n",
                 holds_alone ? "yes" : "no");
        const Rig rig = rig_written(text);
        Routes routes = {0};
        assert_ok(routes_init(&routes, &rig.kinematics, POSES_MAX, &error));
        if (holds_alone)
            assert_ok(scan_plan_check(&routes, &rig.cameras, &error));
        else
            assert_refused(scan_plan_check(&routes, &rig.cameras, &error),
                           "[camera] never sees more than 2 of the 4 places on face B");
        routes_release(&routes);
    }
}

RUN_TESTS(CASE(a_scan_of_a_2x2x2_shows_three_places_or_the_rig_is_refused),
          CASE(the_reference_rig_scans_with_the_fewest_stops_and_grips),
          CASE(a_partial_scan_plan_shows_its_stickers_in_few_stops),
          CASE(fingers_hide_what_the_reference_rig_says),
          CASE(a_scan_plan_shows_every_sticker_where_it_says),
          CASE(a_scan_takes_six_stops_without_fingers_and_fails_without_a_camera))
