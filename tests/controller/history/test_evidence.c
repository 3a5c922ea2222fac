// Tests of verifying the evidence of attempts that only a unit test can bring about: those with
// recoveries, and those timed by boards' own clocks. The application's tests of `replay` have the
// rest.
#include "common/base/io/file.h"
#include "common/puzzle/pieces.h"
#include "controller/history/evidence/verify.h"
#include "controller/history/record.h"
#include "tests/support/bench_rig.h"
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"

// What goes wrong for the scan, and then for the look after each solve: '?' makes the cube
// unreadable for one look, 's' lets a layer slip, and '.' is nothing.
typedef struct {
    const char *script;
    Twin *twin;
    const Controller *controller;
    Cube hidden; // in its own frame, while the twin holds an unreadable cube in its place
} FaultScript;

static void on_step(void *context, AttemptStep step, const Attempt *attempt)
{
    (void)attempt;
    FaultScript *faults = context;
    const Symmetry orientation = faults->controller->state.orientation;
    if (step == STEP_RECOVER && faults->hidden.size) {
        cube_rotate(&faults->hidden, orientation);
        twin_load_cube(faults->twin, &faults->hidden);
        faults->hidden.size = 0;
    }
    if ((step != STEP_SCAN && step != STEP_CONFIRM) || !*faults->script)
        return;
    Cube cube = twin_cube(faults->twin);
    if (*faults->script == '?') {
        faults->hidden = cube;
        cube_rotate(&faults->hidden, symmetry_inverse(orientation));
        cube_recolour(&cube, (const uint8_t[]){0, 1, 2, 3, 1, 3});
    } else if (*faults->script == 's') {
        cube_turn(&cube, turn_make(FACE_F, 1, 1, 1));
    }
    faults->script++;
    twin_load_cube(faults->twin, &cube);
}

static void keep_record(void *kept, json_t *record)
{
    *(json_t **)kept = json_incref(record);
}

// Makes an attempt, and takes it through a history to a folder. End it with evidence_release.
static AttemptEvidence evidence_of(Controller *controller, const char *rig_source, bool simulated,
                                   FaultScript faults)
{
    const Rig *rig = controller->parts.rig;
    CapturedFrames captured = {0};
    const AttemptOptions options = {
        {.tables = test_tables_for(tables_of_cube(rig->kinematics.size)), .ms = 0, .threads = 1},
        rig->attempt.recoveries,
        &captured,
        .on_step = on_step,
        .context = &faults};
    Attempt attempt;
    faults.controller = controller;
    const bool solved = attempt_run(controller, &options, &attempt, &error);
    char *text = rig_read_text(rig_source, &(const char *){NULL}, &error);
    json_t *arming =
        record_of_arming(&rig->kinematics, text, NULL,
                         attempt_kind_of(simulated, false, controller->parts.speed_percent),
                         controller->parts.speed_percent, &options.thinking, NULL);
    json_t *result = record_of_result(controller, &attempt, solved ? NULL : error.message, "");
    char path[PATH_MAX];
    assert_ok(file_join_path(path, scratch_folder(), "history.db", &error));
    History *history = history_open(path, true, &error);
    int64_t id = 0;
    json_t *record = NULL;
    const char *folder = scratch_folder();
    AttemptEvidence evidence;
    assert_ok(history && history_arm(history, arming, &id, &error) &&
              history_finish(history, result, &error) &&
              history_add_frames(history, id, &captured, NULL, attempt.start_ns, 100, &error) &&
              history_each(history, &(HistoryQuery){.id = id, .in_full = true}, keep_record,
                           &record, &error) &&
              evidence_write(history, record, folder, &error) &&
              evidence_read(&evidence, folder, &error));
    history_free(history);
    json_decref(record);
    json_decref(result);
    json_decref(arming);
    free(text);
    captured_frames_release(&captured);
    return evidence;
}

static bool verify(const AttemptEvidence *evidence, const Rig *rig)
{
    Cube cube;
    json_t *checks = json_array();
    const bool ok = evidence_state(evidence, &cube, &error) &&
                    evidence_verify(evidence, &cube, rig, NULL, checks, &error);
    json_decref(checks);
    return ok;
}

static Rig small_rig(const char *name, int size)
{
    Rig rig = rig_sized(name, size);
    rig.attempt.recoveries = 3;
    rig.cameras.at[0].width = 160;
    rig.cameras.at[0].height = 120;
    return rig;
}

static AttemptEvidence twin_evidence(const Rig *rig, const char *script, uint64_t seed)
{
    const Cube cube = pieces_random_cube(rig->kinematics.size, &(Random){.state = seed});
    BenchRig *bench = bench_rig_new(rig, &cube, seed);
    ControllerParts parts = {.rig = &bench->rig, .clock = &bench->clock, .planner = bench->planner};
    twin_get_devices(bench->twin, &parts.driver, parts.cameras);
    Controller *controller = controller_new(&parts, &error);
    assert_ok(controller);
    const AttemptEvidence evidence =
        evidence_of(controller, rig->kinematics.name, true,
                    (FaultScript){.script = script, .twin = bench->twin});
    controller_free(controller);
    bench_rig_free(bench);
    return evidence;
}

static json_int_t integer_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

TEST(attempts_with_any_recoveries_are_verified)
{
    static const struct {
        const char *rig, *script;
        int size, recoveries;
    } cases[] = {{"quad", ".s", 4, 1},
                 {"quad", "?s?", 3, 3},
                 {"duo", ".ss", 3, 2},
                 {"turntable", "?s", 2, 2},
                 {"quad-servo", ".s?", 3, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Rig rig = small_rig(cases[i].rig, cases[i].size);
        AttemptEvidence evidence = twin_evidence(&rig, cases[i].script, i);
        assert_ok(verify(&evidence, &rig));
        assert_int_equal(integer_of(evidence.record, "recoveries"), cases[i].recoveries);
        evidence_release(&evidence);
    }
}

TEST(a_dnf_is_named_as_one_and_cannot_pass_for_a_solve)
{
    Rig rig = small_rig("quad", 3);
    rig.attempt.recoveries = 0;
    AttemptEvidence evidence = twin_evidence(&rig, ".s", 1);
    assert_refused(verify(&evidence, &rig), "DNF: the cube is not solved after the last turn");
    json_object_set_new(evidence.record, "solved", json_true());
    json_object_set_new(evidence.record, "confirmed", json_true());
    json_object_del(evidence.record, "reason");
    assert_refused(verify(&evidence, &rig), "the last look shows an unsolved cube");
    evidence_release(&evidence);
}

// Drops the groups from the second look on, and makes every time fit what is left.
static void hide_recovery(json_t *record)
{
    const json_t *frames = json_object_get(record, "frames");
    json_t *groups = json_object_get(record, "groups");
    size_t frame = 0;
    while (integer_of(json_array_get(frames, frame), "look") == 1)
        frame++;
    const double look_ms = number_of(json_array_get(frames, frame), "at");
    json_t *last = NULL;
    for (;;) {
        last = json_array_get(groups, json_array_size(groups) - 1);
        const bool slides =
            json_object_get(json_array_get(json_object_get(last, "actions"), 0), "slide");
        if (number_of(last, "at") < look_ms && !slides)
            break;
        const char *busy = slides ? "sliding_ms" : "turning_ms";
        json_integer_set(json_object_get(record, busy),
                         integer_of(record, busy) - (json_int_t)number_of(last, "actual_ms"));
        json_array_remove(groups, json_array_size(groups) - 1);
    }
    const int total_ms = (int)(number_of(last, "at") + number_of(last, "actual_ms"));
    const int scan_ms = (int)number_of(json_array_get(frames, frame - 1), "at");
    json_object_set_new(record, "ms",
                        json_pack("{si si si si}", "scan", scan_ms, "think", 0, "move",
                                  total_ms - scan_ms, "total", total_ms));
}

TEST(a_recovery_cannot_be_changed_or_taken_off_the_clock)
{
    const Rig rig = small_rig("quad", 3);
    AttemptEvidence evidence = twin_evidence(&rig, ".s", 2);
    const json_t *groups = json_object_get(evidence.record, "groups");
    const json_t *last = json_array_get(groups, json_array_size(groups) - 1);
    json_t *turn = json_object_get(json_array_get(json_object_get(last, "actions"), 0), "turn");
    json_integer_set(turn, -json_integer_value(turn));
    assert_refused(verify(&evidence, &rig), "after look 2 do not solve the cube that it shows");
    hide_recovery(evidence.record);
    assert_refused(verify(&evidence, &rig), "look 2 shows an unsolved cube, and no actions");
    json_integer_set(json_object_get(evidence.record, "recoveries"), 0);
    assert_refused(verify(&evidence, &rig), "the frames have 3");
    evidence_release(&evidence);
}

TEST(attempts_timed_by_boards_with_jitter_and_their_own_clocks_are_verified)
{
    static const char *const rigs[] = {"rigs/uno.ini", "tests/samples/rig-v1-motors.ini",
                                       "tests/samples/rig-v1-mixed.ini"};
    for (uint64_t seed = 0; seed < COUNT_OF(rigs); seed++) {
        const Cube cube = scrambled("R Uw' F2 Lw D");
        SimWorld *world = sim_world_new(rigs[seed], &cube, true, seed);
        assert_ok(world->driver->set_positions(world->driver, world->robot.position, &error));
        Controller *controller =
            controller_new(&(ControllerParts){&world->rig,
                                              &world->clock,
                                              world->driver,
                                              {twin_camera(world->robot.twin, 0)},
                                              .motor_steps = world->robot.position,
                                              .speed_percent = seed ? 100 : 70},
                           &error);
        assert_ok(controller);
        AttemptEvidence evidence =
            evidence_of(controller, rigs[seed], false, (FaultScript){.script = ""});
        assert_ok(verify(&evidence, &world->rig));
        evidence_release(&evidence);
        controller_free(controller);
        sim_world_free(world);
    }
}

RUN_TESTS(CASE(attempts_with_any_recoveries_are_verified),
          CASE(a_dnf_is_named_as_one_and_cannot_pass_for_a_solve),
          CASE(a_recovery_cannot_be_changed_or_taken_off_the_clock),
          CASE(attempts_timed_by_boards_with_jitter_and_their_own_clocks_are_verified))
