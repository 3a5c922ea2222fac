// Reads and writes the latch, a small JSON file. One that cannot be read counts as an unknown
// state.
#include "controller/robot/latch/latch.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/puzzle/text/names.h"

#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <systemd/sd-id128.h>
#include <unistd.h>
#include <xxhash.h>

enum { VERSION = 2, BYTES_MAX = 65536, STEPS_MAX = 1 << 29 };
static const char NAME[] = "robot.json";
static const char UNREADABLE[] = "its saved state is unreadable";

const char *latch_state_name(LatchState state)
{
    static const char *const names[] = {"unknown", "stopped", "jogged", "open", "ready"};
    return names[state];
}

static bool is_id_taken(const Wiring *wiring, int id)
{
    for (int i = 0; i < wiring->device_count; i++)
        if (wiring->devices[i].kind->has_id && wiring->devices[i].id == id)
            return true;
    return false;
}

// Returns the number that stands for a device in the hash, which saved latches depend on. On the
// serial ports, devices without an id take the lowest free ones, in their order.
static int number_of_device(const Wiring *wiring, int index)
{
    const RigDevice *device = &wiring->devices[index];
    if (!wiring->device_count || device->kind->has_id)
        return device->id;
    if (!device->kind->has_port)
        return INT32_MIN;
    int id = 0;
    for (const RigDevice *each = wiring->devices; each <= device; each++) {
        if (each->kind->has_id || !each->kind->has_port)
            continue;
        id++;
        while (is_id_taken(wiring, id))
            id++;
    }
    return id;
}

uint64_t latch_hash_motors(const Rig *rig)
{
    uint64_t hash = (uint64_t)(SIZE_4X4X4 - rig->kinematics.size) << 32;
    EACH_ARM (arm, &rig->kinematics) // the first arm's, and how the others differ
        hash ^= (uint64_t)(rig->kinematics.arms[arm].start_depth ^
                           (arm ? rig->kinematics.arms[0].start_depth : 0))
                << 2 * arm;
    EACH_JOINT (joint, &rig->kinematics) {
        const RigMotor *motor = &rig->wiring.motors[joint];
        const Pin *pins = motor->pins;
        const int32_t facts[] = {number_of_device(&rig->wiring, motor->device),
                                 motor->steps_per_turn,
                                 motor->home_offset,
                                 motor->pwm_channel,
                                 motor->depth[0],
                                 motor->depth[1],
                                 motor->depth[2],
                                 motor->depth[3],
                                 pins[PIN_STEP].number,
                                 pins[PIN_SERVO].number,
                                 pins[PIN_DIR].number,
                                 pins[PIN_DIR].inverted};
        hash = XXH3_64bits_withSeed(facts, sizeof facts, hash);
    }
    for (int i = 0; i < rig->wiring.device_count; i++) { // a sketch is known only by its port
        const RigDevice *device = &rig->wiring.devices[i];
        if (device->kind->takes_moves)
            hash = XXH3_64bits_withSeed(device->where, strlen(device->where), hash);
    }
    return hash >> 1; // to fit a JSON integer
}

LatchState latch_floor_of(const Rig *rig)
{
    if (!kinematics_has_sketch(&rig->kinematics))
        return LATCH_UNKNOWN;
    return rig->kinematics.sketch.routines[ROUTINE_HOME].count ? LATCH_STOPPED : LATCH_READY;
}

LatchState latch_state_for(const Latch *latch, LatchState state)
{
    if (state > LATCH_STOPPED || state >= latch->floor)
        return state;
    const bool stays_open = latch->floor == LATCH_READY && latch->state == LATCH_OPEN;
    return stays_open ? LATCH_OPEN : latch->floor;
}

// Returns the file's text for free(), or NULL if there is none.
static char *read_text(const char *folder)
{
    char path[PATH_MAX];
    return file_join_path(path, folder, NAME, &(Error){0})
               ? file_read_text(path, BYTES_MAX, &(Error){0})
               : NULL;
}

// Returns the size of the cube that the file names, or 0.
static int size_in(const json_t *root)
{
    const json_int_t size = json_integer_value(json_object_get(root, "size"));
    return size >= SIZE_SMALLEST && size <= SIZE_LARGEST ? (int)size : 0;
}

int latch_last_size(void)
{
    char folder[PATH_MAX];
    char *text = latch_folder(folder, &(Error){0}) ? read_text(folder) : NULL;
    json_t *root = text ? json_loads(text, 0, NULL) : NULL;
    const int size = size_in(root);
    json_decref(root);
    free(text);
    return size;
}

static bool read_steps(const json_t *list, int32_t steps[JOINT_COUNT])
{
    if (json_array_size(list) != JOINT_COUNT)
        return false;
    for (size_t joint = 0; joint < JOINT_COUNT; joint++) {
        const json_t *item = json_array_get(list, joint);
        const json_int_t value = json_integer_value(item);
        if (!json_is_integer(item) || value <= -STEPS_MAX || value >= STEPS_MAX)
            return false;
        steps[joint] = (int32_t)value;
    }
    return true;
}

// Fills in the latch from its file. Returns the reason that goes with its state.
static const char *read_fields(Latch *latch, json_t *root, bool has_steppers)
{
    int version = 0;
    json_int_t motors = 0;
    const char *state = "";
    const char *reason = "";
    const char *boot = NULL; // version 1 has none
    json_t *steps = NULL;
    if (json_unpack(root, "{si ss ss sI so s?s}", "version", &version, "state", &state, "reason",
                    &reason, "motors", &motors, "steps", &steps, "boot", &boot) != 0)
        return UNREADABLE;
    if (version < 1 || version > VERSION || !size_in(root) || !read_steps(steps, latch->steps))
        return UNREADABLE;
    if (size_in(root) != latch->size)
        return "it was set up for another puzzle";
    if ((uint64_t)motors != latch->motors)
        return "the rig's motors have changed";
    LatchState saved = LATCH_UNKNOWN;
    while (saved <= LATCH_READY && strcmp(state, latch_state_name(saved)) != 0)
        saved++;
    if (saved > LATCH_READY)
        return UNREADABLE;
    // Without power a stepper can be moved, and its count does not follow. A servo finds its place.
    if (saved != LATCH_UNKNOWN && has_steppers && !boot)
        return "it was last homed by fourfold 0.1.0, which did not note power cuts";
    if (saved != LATCH_UNKNOWN && has_steppers && strcmp(boot, latch->boot) != 0)
        return "the computer has restarted, so the steppers have been without power";
    latch->state = saved;
    return reason;
}

static void read_latch(Latch *latch, const Rig *rig)
{
    char *text = read_text(latch->folder);
    json_t *root = text ? json_loads(text, 0, NULL) : NULL;
    // A sketch that cannot be homed has no positions to lose in a power cut.
    const bool has_steppers = rig_has_steppers(rig) && latch->floor != LATCH_READY;
    text_append(latch->reason, sizeof latch->reason, "%s",
                text ? read_fields(latch, root, has_steppers) : "it has never been homed");
    json_decref(root);
    free(text);
    if (latch->state == LATCH_UNKNOWN && latch->floor == LATCH_READY)
        latch->reason[0] = '\0';
    latch->state = latch_state_for(latch, latch->state);
}

bool latch_folder(char folder[PATH_MAX], Error *error)
{
    static const FolderChoice choices[] = {{"FOURFOLD_STATE", ""},
                                           {"STATE_DIRECTORY", ""},
                                           {"XDG_STATE_HOME", "fourfold"},
                                           {"HOME", ".local/state/fourfold"},
                                           {NULL, NULL}};
    return file_choose_folder(choices, folder, error);
}

bool latch_take(Latch *latch, const Rig *rig, Error *error)
{
    *latch = (Latch){.floor = latch_floor_of(rig),
                     .motors = latch_hash_motors(rig),
                     .size = rig->kinematics.size,
                     .lock = -1};
    sd_id128_t boot;
    const int status = sd_id128_get_boot(&boot);
    if (status < 0)
        return FAIL(error, ERROR_FAILED,
                    "cannot tell whether the computer has restarted: %s; is /proc mounted?",
                    strerror(-status));
    sd_id128_to_string(boot, latch->boot);
    char *folder = latch->folder;
    if (!latch_folder(folder, error))
        return false;
    if (!file_make_folders(folder, error))
        return false;

    latch->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (latch->lock < 0 || flock(latch->lock, LOCK_EX | LOCK_NB) != 0) {
        latch_release(latch);
        return FAIL(error, ERROR_FAILED,
                    "cannot lock %s, so another fourfold is using the robot; wait for that "
                    "command, or end it",
                    folder);
    }
    read_latch(latch, rig);
    return true;
}

static bool write_latch(const Latch *latch, Error *error)
{
    json_t *list = json_array();
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        json_array_append_new(list, json_integer(latch->steps[joint]));
    char *shown = text_decode(latch->reason, strlen(latch->reason), error);
    json_t *root = json_pack("{si ss si ss ss sI so}", "version", VERSION, "boot", latch->boot,
                             "size", latch->size, "state", latch_state_name(latch->state), "reason",
                             shown, "motors", (json_int_t)latch->motors, "steps", list);
    char *text = json_dumps(root, JSON_INDENT(1));
    char path[PATH_MAX];
    bool ok = false;
    if (!text)
        error_record(error, ERROR_FAILED, "out of memory");
    else if (file_join_path(path, latch->folder, NAME, error))
        ok = file_replace(path, &(FilePart){text, strlen(text)}, 1, error);
    free(text);
    free(shown);
    json_decref(root);
    return ok;
}

bool latch_save(Latch *latch, LatchState state, const char *reason, const int32_t *steps,
                Error *error)
{
    Latch next = *latch;
    next.state = latch_state_for(latch, state);
    next.reason[0] = '\0';
    text_append(next.reason, sizeof next.reason, "%s", reason);
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        next.steps[joint] = steps ? steps[joint] : 0;
    *latch = next;
    if (!*latch->folder)
        return true;
    return write_latch(latch, error);
}

bool latch_check_homed(const Latch *latch, Error *error)
{
    if (latch->state == LATCH_STOPPED)
        return FAIL(error, ERROR_FAILED, "the robot needs homing (%s)", latch->reason) ||
               FAIL_SUGGESTING(error, "", "home");
    if (latch->state != LATCH_UNKNOWN)
        return true;
    return FAIL(error, ERROR_FAILED, "the arms' positions are not known (%s)", latch->reason) ||
           FAIL_SUGGESTING(error, "take the cube out", "home --empty --puzzle %s",
                           puzzle_name((Puzzle)latch->size));
}

bool latch_check_ready(const Latch *latch, Error *error)
{
    if (!latch_check_homed(latch, error))
        return false;
    if (latch->state == LATCH_OPEN)
        return FAIL(error, ERROR_FAILED, "the arms are open") ||
               FAIL_SUGGESTING(error, "hold a cube in place", "home");
    return true;
}

void latch_release(Latch *latch)
{
    if (latch->lock >= 0)
        close(latch->lock);
    latch->lock = -1;
}
