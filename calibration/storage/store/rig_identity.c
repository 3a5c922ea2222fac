// Describes and compares rigs' identities. A rig is known by its name, its motors' pins, its ports
// and its file's path.
#include "calibration/storage/store/rig_identity.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/rig/rig.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum { NAME_LETTERS_MAX = 32 };

// Returns a text that says how a motor is wired. Calibration files hold it, so its wording cannot
// change without a migration.
static json_t *describe_motor(const Rig *rig, int joint)
{
    const RigMotor *motor = &rig->wiring.motors[joint];
    const RigDevice *device = &rig->wiring.devices[motor->device];
    char text[96] = "";
    text_append(text, sizeof text, "%s, ", rig->kinematics.arms[joint_arm(joint)].part.name);
    text_append(text, sizeof text, "%s", device->kind->name);
    if (device->kind->has_id)
        text_append(text, sizeof text, " %d", device->id);
    if (!motor->is_servo)
        return json_sprintf("%s, step %d, dir %d", text, motor->pins[PIN_STEP].number,
                            motor->pins[PIN_DIR].number);
    return motor->pins[PIN_SERVO].line
               ? json_sprintf("%s, servo %d", text, motor->pins[PIN_SERVO].number)
               : json_sprintf("%s, pwm %d", text, motor->pwm_channel);
}

json_t *rig_identity_describe(const char *rig_text, const char *file, int size, const json_t *twin)
{
    Rig rig;
    if (!rig_parse(rig_text, "", size, &rig, &(Error){0}) || (!rig.wiring.device_count && !twin))
        return NULL;
    json_t *motors = json_object();
    json_t *ports = json_array();
    EACH_JOINT (joint, &rig.kinematics)
        if (rig.wiring.device_count)
            json_object_set_new(motors, joint_name(joint).text, describe_motor(&rig, joint));
    for (int i = 0; i < rig.wiring.device_count; i++)
        if (rig.wiring.devices[i].kind->has_port)
            json_array_append_new(ports, json_string(rig.wiring.devices[i].where));
    json_t *path = json_string(file); // NULL if it is not UTF-8, which JSON cannot hold
    return json_pack("{ss so so so so*}", "name", rig.kinematics.name, "file",
                     path ? path : json_string(""), "ports", ports, "motors", motors, "twin",
                     json_deep_copy(twin));
}

static bool agree_on(const json_t *one, const json_t *other, const char *key)
{
    return json_object_get(one, key) == json_object_get(other, key) ||
           json_equal(json_object_get(one, key), json_object_get(other, key));
}

bool rig_identity_is_alike(const json_t *one, const json_t *other)
{
    return agree_on(one, other, "name") && agree_on(one, other, "motors") &&
           agree_on(one, other, "twin");
}

typedef enum { PORTS_AGREE, PORTS_DIFFER, BOARDS_DIFFER } PortsMatch;

// Compares two identities' ports. A pattern agrees with any port. A path under by-id names one
// board, and any other path only a socket.
static PortsMatch compare_ports(const json_t *recorded, const json_t *current)
{
    const json_t *before = json_object_get(recorded, "ports");
    const json_t *now = json_object_get(current, "ports");
    PortsMatch ports = json_array_size(before) == json_array_size(now) ? PORTS_AGREE : PORTS_DIFFER;
    for (size_t i = 0; i < json_array_size(before) && i < json_array_size(now); i++) {
        const char *was = json_string_value(json_array_get(before, i));
        const char *is = json_string_value(json_array_get(now, i));
        if (strcmp(was, is) == 0 || strpbrk(was, "*?["))
            continue;
        if (strstr(was, "/by-id/") && strstr(is, "/by-id/"))
            return BOARDS_DIFFER;
        ports = PORTS_DIFFER;
    }
    return ports;
}

// Returns whether the recorded rig file is gone, or now describes another rig. One that cannot be
// read or understood may still be that rig's.
static bool has_left_its_file(const json_t *recorded, int size)
{
    const char *file = json_string_value(json_object_get(recorded, "file"));
    if (*file != '/' || (access(file, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)))
        return true;
    char *text = file_read_text(file, RIG_BYTES_MAX, &(Error){0});
    json_t *there =
        text ? rig_identity_describe(text, file, size, json_object_get(recorded, "twin")) : NULL;
    const bool has_left = there && (!rig_identity_is_alike(recorded, there) ||
                                    compare_ports(recorded, there) != PORTS_AGREE);
    json_decref(there);
    free(text);
    return has_left;
}

// Compares two identities that have the same name, motors and twin.
static IdentityMatch match_alike(const json_t *recorded, const json_t *current, bool same_file,
                                 int size, const char **why)
{
    static const struct {
        const char *why;
        IdentityMatch in_same_file, if_file_is_left, otherwise;
    } cases[] = {
        [PORTS_AGREE] = {"another rig file with the same name and wiring", MATCH_EXACT, MATCH_MOVED,
                         MATCH_UNSURE},
        [PORTS_DIFFER] = {"another port", MATCH_NEW_PORT, MATCH_UNSURE, MATCH_SIMILAR},
        [BOARDS_DIFFER] = {"another board", MATCH_UNSURE, MATCH_UNSURE, MATCH_SIMILAR},
    };
    const PortsMatch ports = compare_ports(recorded, current);
    *why = cases[ports].why;
    if (same_file)
        return cases[ports].in_same_file;
    if (has_left_its_file(recorded, size))
        return cases[ports].if_file_is_left;
    return cases[ports].otherwise;
}

IdentityMatch rig_identity_match(const json_t *recorded, const json_t *current, int size,
                                 const char **why)
{
    const bool same_file =
        agree_on(recorded, current, "file") && json_string_length(json_object_get(current, "file"));
    const bool same_motors = agree_on(recorded, current, "motors");
    *why = "another twin, or a twin and not the real robot";
    if (!agree_on(recorded, current, "twin"))
        return MATCH_NONE;
    if (rig_identity_is_alike(recorded, current))
        return match_alike(recorded, current, same_file, size, why);
    *why = same_motors ? "a rig of another name" : "motors that are wired differently";
    if (same_file && (same_motors || agree_on(recorded, current, "name")))
        return MATCH_UNSURE;
    return same_motors ? MATCH_SIMILAR : MATCH_NONE;
}

FileStem rig_identity_file_stem(const json_t *identity, int size)
{
    FileStem stem = {0};
    text_append(stem.text, sizeof stem.text, "calibration-%dx%dx%d-", size, size, size);
    const char *name = json_string_value(json_object_get(identity, "name"));
    size_t used = strlen(stem.text);
    for (int i = 0; name[i] && i < NAME_LETTERS_MAX; i++)
        if (isalnum((unsigned char)name[i]) || stem.text[used - 1] != '-')
            stem.text[used++] =
                (char)(isalnum((unsigned char)name[i]) ? tolower((unsigned char)name[i]) : '-');
    json_t *hashed = json_pack("[sOO*]", name, json_object_get(identity, "motors"),
                               json_object_get(identity, "twin"));
    char *text = json_dumps(hashed, JSON_COMPACT | JSON_SORT_KEYS);
    text_append(stem.text, sizeof stem.text, "%s%s%08x", stem.text[used - 1] == '-' ? "" : "-",
                json_object_get(identity, "twin") ? "twin-" : "",
                text ? XXH32(text, strlen(text), 0) : 0);
    free(text);
    json_decref(hashed);
    return stem;
}
