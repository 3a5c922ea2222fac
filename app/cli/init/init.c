// init: asks about a machine, and writes its rig file.
#include "app/cli/init/init.h"

#include "app/cli/init/questions.h"
#include "app/core/reply.h"
#include "app/core/request.h"
#include "common/base/io/text.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_path(const char *path, Error *error)
{
    if (errno == EEXIST)
        return FAIL(error, ERROR_INPUT,
                    "%s exists, and init never overwrites a file; give another name, or remove it",
                    path);
    return FAIL(error, ERROR_FAILED, "cannot write %s: %s; give a file in a folder of your own",
                path, strerror(errno));
}

// Finds out before the first question whether the file can be made.
static bool check_path(const char *path, Error *error)
{
    char copy[PATH_MAX] = "";
    text_append(copy, sizeof copy, "%s", path);
    if (lstat(path, &(struct stat){0}) == 0)
        errno = EEXIST;
    else if (*path && errno == ENOENT && access(dirname(copy), W_OK | X_OK) == 0)
        return true;
    return refuse_path(path, error);
}

// The rig is named after its file, in characters that mean nothing else in a rig file.
static void name_machine(const char *path, Machine *machine)
{
    const char *slash = strrchr(path, '/');
    size_t length = 0;
    for (const char *at = slash ? slash + 1 : path; *at && *at != '.' && length < 24; at++)
        if (isalnum((unsigned char)*at) || (length && strchr("-_ ", *at)))
            machine->name[length++] = (char)(*at == ' ' ? '-' : *at);
    if (!length)
        text_append(machine->name, sizeof machine->name, "robot");
}

static bool ask_about(const char *path, Machine *machine, Error *error)
{
    Interview interview = {.error = error};
    fprintf(stderr, "Press Enter to take the answer in [brackets]. Type back to change your last "
                    "answer.\n");
    do {
        *machine = (Machine){0};
        name_machine(path, machine);
        interview.used = 0;
        interview.goes_back = false;
        if (questions_ask(&interview, machine))
            return true;
    } while (interview.goes_back);
    error_append(error, ", so nothing was written");
    return false;
}

static bool write_new_file(const char *path, const char *text, Error *error)
{
    FILE *file = fopen(path, "wxe");
    if (!file)
        return refuse_path(path, error);
    const bool is_written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && is_written)
        return true;
    refuse_path(path, error);
    unlink(path);
    return false;
}

static bool write_rig_file(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app;
    const char *given = request_text(parameters, "file");
    const char *path = given ? given : "my-robot.ini";
    Machine machine;
    Rig rig;
    Error lack;
    if (!check_path(path, error) || !ask_about(path, &machine, error) ||
        !machine_to_rig(&machine, &rig, &lack, error))
        return false;
    char *text = machine_rig_text(&machine, error);
    const bool ok = text && write_new_file(path, text, error);
    free(text);
    if (!ok)
        return false;
    *result = json_pack("{so sb sb so*}", "file", record_text(path), "needs_firmware",
                        machine.controller && machine.controller->model, "has_motors",
                        machine.controller != NULL, "unfinished",
                        lack.kind == ERROR_NONE ? NULL : record_text(error_text(&lack).text));
    return reply_made(*result, error);
}

static const Parameter RIG_FILE = {.name = "file",
                                   .type = PARAMETER_TEXT,
                                   .value = "FILE",
                                   .help = "the new rig file (default my-robot.ini)",
                                   .is_operand = true};

const Command COMMAND_INIT = {
    .name = "init",
    .summary = "Ask about your robot, and write its rig file",
    .usage = "[FILE]",
    .examples = "fourfold init\nfourfold init second-robot.ini",
    .parameters = (const Parameter *const[]){&RIG_FILE, NULL},
    .handler = write_rig_file,
};
