// Tests of the latch's file: each version, a restart, and the order in which it reaches the disk.
#include "common/base/io/file.h"
#include "controller/robot/latch/latch.h"
#include "tests/support/support.h"

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char STEPPERS[] = "tests/samples/rig-v1-motors.ini";
static const char SERVOS[] = "tests/samples/rig-v1-shared-servo.ini";
static const char SAMPLE_BOOT[] = "5f0c1d3e8a7b4c29b6e1f04d92a7c358";

static Latch latch_in(const char *folder, const Rig *rig)
{
    Latch latch;
    setenv("FOURFOLD_STATE", folder, 1);
    assert_ok(latch_take(&latch, rig, &error));
    latch_release(&latch);
    return latch;
}

static Latch latch_from(const char *text, size_t length, const Rig *rig)
{
    const char *folder = scratch_folder();
    write_file(folder, "robot.json", text, length);
    return latch_in(folder, rig);
}

static Latch latch_from_sample(const char *path, const char *rig_path)
{
    char *sample = file_read_text(path, 4096, &error);
    assert_ok(sample);
    const Rig rig = rig_named(rig_path);
    const Latch latch = latch_from(sample, strlen(sample), &rig);
    free(sample);
    return latch;
}

TEST(a_version_1_latch_opens_and_only_its_servos_positions_are_trusted)
{
    Latch latch = latch_from_sample("tests/samples/robot-v1-servos.json", SERVOS);
    assert_int_equal(latch.state, LATCH_STOPPED);
    assert_string_equal(latch.reason, "stopped: board maestro: the stop input is open");
    assert_int_equal(latch.steps[joint_of_wrist(ARM_D)], -120);
    latch = latch_from_sample("tests/samples/robot-v1.json", STEPPERS);
    assert_int_equal(latch.steps[0], -37);
    assert_int_equal(latch_last_size(), 4);
    assert_refused(latch_check_homed(&latch, &error), "power cuts); take the cube out");
}

// A saved latch holds only while this stays the same. The numbers are from release 0.1.0.
TEST(motors_on_every_kind_of_device_keep_their_hash)
{
    static const struct {
        const char *rig;
        uint64_t hash;
    } SAVED[] = {{"tests/samples/rig-v1-mixed.ini", 2845966198002188400U},
                 {"tests/samples/rig-v1-motors.ini", 1842406391681241923U},
                 {"tests/samples/rig-v1-shared-servo.ini", 7730546508129148062U},
                 {"tests/samples/evidence-v1-gpio/rig.ini", 2057078823362849618U}};
    for (size_t i = 0; i < COUNT_OF(SAVED); i++) {
        const Rig rig = rig_named(SAVED[i].rig);
        assert_int_equal(latch_hash_motors(&rig), SAVED[i].hash);
    }
}

TEST(a_version_2_latch_holds_for_its_own_motors_until_the_computer_restarts)
{
    Latch latch = latch_from_sample("tests/samples/robot-v2.json", STEPPERS);
    assert_refused(latch_check_homed(&latch, &error), "the computer has restarted");

    char *sample = file_read_text("tests/samples/robot-v2.json", 4096, &error);
    assert_ok(sample);
    memcpy(strstr(sample, SAMPLE_BOOT), latch.boot, strlen(SAMPLE_BOOT));
    Rig rig = rig_named(STEPPERS);
    latch = latch_from(sample, strlen(sample), &rig);
    assert_int_equal(latch.state, LATCH_STOPPED);
    assert_string_equal(latch.reason, "stopped: the program got SIGTERM");
    assert_int_equal(latch.steps[0], -37);
    assert_string_equal(latch_from(sample, strlen(sample) / 2, &rig).reason,
                        "its saved state is unreadable");
    rig.wiring.motors[0].steps_per_turn *= 2;
    assert_int_equal(latch_from(sample, strlen(sample), &rig).state, LATCH_UNKNOWN);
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

static bool is_name_on_disk;

// Stands in for the C library's. A new name survives a power cut only once its folder is synced.
int fsync(int fd)
{
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISDIR(status.st_mode))
        is_name_on_disk = faccessat(fd, "robot.json", F_OK, 0) == 0;
    return (int)syscall(SYS_fsync, fd);
}

TEST(the_latchs_name_is_on_the_disk_when_saving_returns)
{
    const Rig rig = rig_named("rigs/uno.ini");
    Latch latch = latch_in(scratch_folder(), &rig);
    is_name_on_disk = false;
    assert_ok(latch_save(&latch, LATCH_UNKNOWN, "in motion", NULL, &error));
    assert_true(is_name_on_disk);
}

RUN_TESTS(CASE(motors_on_every_kind_of_device_keep_their_hash),
          CASE(a_version_1_latch_opens_and_only_its_servos_positions_are_trusted),
          CASE(a_version_2_latch_holds_for_its_own_motors_until_the_computer_restarts),
          CASE(one_process_has_the_robot_and_what_it_saves_is_kept),
          CASE(the_latchs_name_is_on_the_disk_when_saving_returns))
