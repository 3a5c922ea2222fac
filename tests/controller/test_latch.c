#include "common/base/io/file.h"
#include "controller/doctor/doctor.h"
#include "controller/station/latch.h"
#include "tests/support/support.h"

static Latch latch_in(const char *folder, const Rig *rig)
{
    Latch latch;
    setenv("FOURFOLD_STATE", folder, 1);
    assert_ok(latch_take(&latch, rig, &error));
    latch_release(&latch);
    return latch;
}

TEST(a_version_1_latch_reads_as_it_always_has_but_not_for_other_motors)
{
    const char *folder = scratch_folder();
    char *sample = file_read_text("tests/samples/robot-v1.json", 4096, &error);
    assert_ok(sample);
    write_file(folder, "robot.json", sample, strlen(sample));
    Rig rig = rig_named("tests/samples/rig-v1-motors.ini");
    const Latch latch = latch_in(folder, &rig);
    assert_int_equal(latch.state, LATCH_STOPPED);
    assert_string_equal(latch.reason, "stopped: board one: the stop input is open");
    assert_int_equal(latch.steps[0], -37);
    rig.wiring.motors[0].steps_per_turn *= 2;
    assert_int_equal(latch_in(folder, &rig).state, LATCH_UNKNOWN);
    rig.wiring.motors[0].steps_per_turn /= 2;
    write_file(folder, "robot.json", sample, strlen(sample) / 2);
    assert_string_equal(latch_in(folder, &rig).reason, "its saved state is unreadable");
    free(sample);
}

TEST(one_process_has_the_robot_and_what_it_saves_is_kept)
{
    const char *folder = scratch_folder();
    const Rig rig = rig_named("rigs/uno.ini");
    assert_int_equal(latch_in(folder, &rig).state, LATCH_UNKNOWN);
    Latch latch;
    Latch second;
    assert_ok(latch_take(&latch, &rig, &error));
    assert_refused(latch_take(&second, &rig, &error), "another fourfold");
    assert_ok(latch_save(&latch, LATCH_READY, "", (int32_t[JOINT_COUNT]){400, 1600}, &error));
    latch_release(&latch);
    latch = latch_in(folder, &rig);
    assert_true(latch.state == LATCH_READY && latch.steps[1] == 1600);
}

static void note_verdict(void *verdicts, const Finding *finding)
{
    assert_int_equal(*finding->mend != '\0', finding->verdict >= VERDICT_WARNING);
    ((char *)verdicts)[strlen(verdicts)] = "oswf"[finding->verdict];
}

// The verdicts on undervoltage, throttling and the governor.
static void check_pi(const char *throttled, const char *governor, const char *expected)
{
    const char *sys = scratch_folder();
    const char *const files[][3] = {
        {"devices/platform/soc/soc:firmware", "get_throttled", throttled},
        {"devices/system/cpu/cpufreq/policy0", "scaling_governor", governor}};
    for (int i = 0; i < 2 && throttled; i++) {
        char folder[PATH_MAX];
        assert_ok(file_join_path(folder, sys, files[i][0], &error) &&
                  file_make_folders(folder, &error));
        write_file(folder, files[i][1], files[i][2], strlen(files[i][2]));
    }
    char verdicts[8] = "";
    doctor_check_host(&(Doctor){note_verdict, verdicts}, sys);
    assert_memory_equal(verdicts, expected, 3);
}

TEST(the_doctor_reads_a_pis_power_heat_and_governor)
{
    check_pi(NULL, NULL, "sss");
    check_pi("0\n", "performance\n", "ooo");
    check_pi("50005\n", "ondemand\n", "ffw");
    check_pi("10000\n", "performance\n", "woo");
    check_pi("80008\n", "performance\n", "ofo");
}

RUN_TESTS(CASE(a_version_1_latch_reads_as_it_always_has_but_not_for_other_motors),
          CASE(one_process_has_the_robot_and_what_it_saves_is_kept),
          CASE(the_doctor_reads_a_pis_power_heat_and_governor))
