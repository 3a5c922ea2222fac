// flash: uploads the firmware to a board.
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/io/text.h"
#include "motion/drivers/board/flash/upload.h"
#include "motion/drivers/link/port_names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// A board to upload to.
typedef struct {
    const char *name; // in the rig file; NULL without one
    const BoardModel *model;
    int id;
    char port[PATH_MAX];
} FlashTarget;

// Returns whether a name as a user typed it is that of a section, which is in lower case with
// spaces.
static bool names_device(const char *typed, const RigDevice *device)
{
    const char *own = device->name;
    for (; *typed && *own; typed++, own++)
        if (*own != (strchr("-_", *typed) ? ' ' : tolower((unsigned char)*typed)))
            return false;
    return *typed == *own;
}

static void append_boards(const Wiring *wiring, Error *error)
{
    for (const RigDevice *device = wiring->devices; device < wiring->devices + wiring->device_count;
         device++)
        if (board_model_of(device))
            error_append(error, " [board %s]", device->name);
}

static bool choose_port(const RigDevice *device, FlashTarget *target, Error *error)
{
    glob_t ports;
    bool ok = port_names_find("", device, &ports, error);
    if (ok && strchr(device->where, '{'))
        ok = FAIL(error, ERROR_INPUT,
                  "its port is the list %s. Name this board, and add --port with the one that it "
                  "is on now",
                  device->where);
    if (ok)
        snprintf(target->port, sizeof target->port, "%s", ports.gl_pathv[0]);
    globfree(&ports);
    return ok || FAIL_IN(error, "board %s", device->name);
}

// Gives the boards of the rig that the request means, and returns how many, or 0 on failure.
static int targets_in_rig(const json_t *parameters, const Wiring *wiring,
                          FlashTarget targets[DEVICES_MAX], Error *error)
{
    const char *name = request_text(parameters, "board");
    const char *port = request_text(parameters, "port");
    int boards = 0;
    int count = 0;
    for (const RigDevice *device = wiring->devices; device < wiring->devices + wiring->device_count;
         device++) {
        boards += board_model_of(device) != NULL;
        if (!board_model_of(device) || (name && !names_device(name, device)))
            continue;
        FlashTarget *target = &targets[count++];
        *target = (FlashTarget){device->name, board_model_of(device), device->id, ""};
        if (port)
            snprintf(target->port, sizeof target->port, "%s", port);
        else if (!choose_port(device, target, error))
            return 0;
    }
    if (!boards)
        return FAIL(error, ERROR_INPUT, "the rig has no [board], so it needs no firmware");
    if (!count)
        error_record(error, ERROR_INPUT, "the rig has no board \"%s\"; it has",
                     text_quote(name).text);
    else if (port && count > 1)
        error_record(error, ERROR_INPUT, "name the board that is on that port; the rig has");
    else
        return count;
    append_boards(wiring, error);
    return 0;
}

static bool target_of_options(const json_t *parameters, FlashTarget *target, Error *error)
{
    const char *port = request_text(parameters, "port");
    const char *model = request_text(parameters, "model");
    if (!port)
        return FAIL(error, ERROR_INPUT,
                    "give your rig file with --rig, or the board's port with --port. fourfold "
                    "devices lists the ports");
    if (request_text(parameters, "board"))
        return FAIL(error, ERROR_INPUT, "a board's name needs --rig; give its model with --model");
    *target = (FlashTarget){.model = model ? board_model_named(model) : BOARD_MODELS,
                            .id = (int)request_integer(parameters, "id", 1)};
    snprintf(target->port, sizeof target->port, "%s", port);
    return true;
}

// Gives the boards that the request means, and returns how many, or 0 on failure. Their names stay
// in `rig`.
static int find_targets(const json_t *parameters, Rig *rig, FlashTarget targets[DEVICES_MAX],
                        Error *error)
{
    if (!request_text(parameters, "rig"))
        return target_of_options(parameters, targets, error);
    if (json_object_get(parameters, "model") || json_object_get(parameters, "id"))
        return FAIL(error, ERROR_INPUT,
                    "the rig file has each board's model and id; leave --model and --id out");
    if (!request_unfinished_rig(parameters, rig, &(Error){0}, error))
        return 0;
    return targets_in_rig(parameters, &rig->wiring, targets, error);
}

static bool flash(App *app, const json_t *parameters, json_t **result, Error *error)
{
    Rig rig;
    FlashTarget targets[DEVICES_MAX];
    const int count = find_targets(parameters, &rig, targets, error);
    if (!count)
        return false;
    json_t *boards = json_array();
    bool ok = true;
    for (const FlashTarget *target = targets; ok && target < targets + count; target++) {
        Error notice;
        error_record(&notice, ERROR_NONE, "uploading the firmware for %s to %s...",
                     target->model->noun, target->port);
        app_notice(app, notice.message);
        ok = upload_firmware(target->port, target->model, target->id, error);
        if (ok)
            json_array_append_new(boards, json_pack("{ss? so ss si}", "board", target->name, "port",
                                                    record_text(target->port), "model",
                                                    target->model->name, "id", target->id));
    }
    if (!json_array_size(boards)) {
        json_decref(boards);
        return false;
    }
    *result = json_pack("{so}", "flashed", boards);
    return ok && reply_made(*result, error);
}

static const Parameter BOARD = {.name = "board",
                                .type = PARAMETER_TEXT,
                                .value = "BOARD",
                                .help = "the name of one board in the rig file (default: all)",
                                .is_operand = true};
static const Parameter RIG = {.name = "rig",
                              .type = PARAMETER_TEXT,
                              .value = "FILE",
                              .help = "the rig file that has the boards' ports, models and ids"};
static const Parameter PORT = {.name = "port",
                               .type = PARAMETER_TEXT,
                               .value = "PORT",
                               .help = "the board's serial port, as fourfold devices lists it"};
static const Parameter MODEL = {.name = "model",
                                .type = PARAMETER_CHOICE,
                                .value = BOARD_MODEL_WORDS,
                                .help =
                                    "nano-old is a Nano with the old bootloader (default: uno)"};
static const Parameter ID = {.name = "id",
                             .type = PARAMETER_INTEGER,
                             .value = "N",
                             .help = "each board of a rig needs its own (default: 1)",
                             .least = 1,
                             .most = 255};

const Command COMMAND_FLASH = {
    .name = "flash",
    .summary = "Upload the firmware to an Uno, a Nano or a Mega, in place of its sketch",
    .usage = "--rig FILE [BOARD] [--port PORT]\n--port PORT [--model MODEL] [--id N]",
    .examples = "fourfold flash --rig my-robot.ini\n"
                "fourfold flash --port /dev/ttyUSB0 --model nano-old --id 2",
    .parameters = (const Parameter *const[]){&BOARD, &RIG, &PORT, &MODEL, &ID, NULL},
    .handler = flash,
};
