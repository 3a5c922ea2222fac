// Locks the port, hands avrdude the image as a file in memory, and explains avrdude's failure.
#include "motion/drivers/board/flash/upload.h"

#include "motion/drivers/board/flash/image.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool fail_for_port(const char *port, int cause, Error *error)
{
    if (cause == EBUSY || cause == EWOULDBLOCK)
        return FAIL(error, ERROR_BUSY,
                    "%s is in use, so nothing was uploaded. If the service has it, run sudo "
                    "systemctl stop fourfold.socket fourfold. Otherwise close the program that has "
                    "it",
                    port);
    return FAIL(error, ERROR_FAILED, "cannot open %s: %s; %s", port, strerror(cause),
                cause == EACCES ? "run sudo adduser $USER dialout, and log in again"
                                : "check the cable. fourfold devices lists the ports");
}

// Returns a file that keeps any other fourfold off the port until it is closed, or -1. Opening a
// port that is open already does not reset its board.
static int lock_port(const char *port, Error *error)
{
    const int file = open(port, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        fail_for_port(port, errno, error);
        return -1;
    }
    if (!isatty(file))
        error_record(error, ERROR_INPUT, "%s is not a serial port; fourfold devices lists them",
                     port);
    else if (flock(file, LOCK_EX | LOCK_NB) != 0)
        fail_for_port(port, errno, error);
    else
        return file;
    close(file);
    return -1;
}

// Returns a file that a child process inherits, or -1.
static int memory_file(const void *bytes, size_t size, Error *error)
{
    const int file = memfd_create("fourfold", 0);
    if (file >= 0 && write(file, bytes, size) == (ssize_t)size)
        return file;
    error_record(error, ERROR_FAILED, "cannot make a file for avrdude: %s", strerror(errno));
    if (file >= 0)
        close(file);
    return -1;
}

// avrdude's first complaint names the cause. Its later lines repeat it, or follow from it.
static bool fail_with_log(int log, const char *port, const BoardModel *model, Error *error)
{
    char text[2048] = "";
    const char *first = pread(log, text, sizeof text - 1, 0) > 0 ? text : "it gave no reason";
    for (char *rest = text, *line = NULL; (line = strsep(&rest, "\n"));) {
        first = *line ? line : first;
        if (*line && !strstr(line, "TIOCM")) // an adapter without DTR is no reason to fail
            break;
    }
    error_record(error, ERROR_FAILED,
                 "the upload to %s failed (%.200s). Check that this is the port of %s", port, first,
                 model->noun);
    if (model->other_bootloader)
        error_append(error, ". A Nano has one of two bootloaders, so try the model %s",
                     model->other_bootloader);
    else
        error_append(error, "; the models are %s", BOARD_MODEL_WORDS);
    return false;
}

// avrdude resets the board, checks the chip's signature, writes, and reads back. A bootloader
// erases each page itself, hence -D.
static bool run_avrdude(const char *port, const BoardModel *model, int image, int log, Error *error)
{
    char path[PATH_MAX]; // avrdude takes a name that begins with "net:" or "usb" for something else
    if (!realpath(port, path))
        return fail_for_port(port, errno, error);
    char baud[16];
    char operation[64];
    snprintf(baud, sizeof baud, "%d", model->upload_baud);
    snprintf(operation, sizeof operation, "flash:w:/proc/self/fd/%d:r", image);
    // avrdude would try a silent Uno for 50 s. It has this option only for that bootloader.
    const char *attempts = strcmp(model->programmer, "arduino") == 0 ? "-xattempts=3" : NULL;
    const char *const words[] = {"avrdude", "-qq",    "-p", model->chip, "-c", model->programmer,
                                 "-b",      baud,     "-P", path,        "-D", "-U",
                                 operation, attempts, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
    pid_t child = 0;
    const int cause = posix_spawnp(&child, *words, &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause)
        return FAIL(error, ERROR_FAILED, "cannot run avrdude: %s; run sudo apt install avrdude",
                    strerror(cause));
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child || status != 0)
        return fail_with_log(log, port, model, error);
    return true;
}

bool upload_firmware(const char *port, const BoardModel *model, int id, Error *error)
{
    size_t size = 0;
    uint8_t *bytes = image_load(model, id, &size, error);
    const int image = bytes ? memory_file(bytes, size, error) : -1;
    free(bytes);
    const int log = image >= 0 ? memory_file("", 0, error) : -1;
    const int lock = log >= 0 ? lock_port(port, error) : -1;
    const bool ok = lock >= 0 && run_avrdude(port, model, image, log, error);
    const int files[] = {lock, log, image};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        if (files[i] >= 0)
            close(files[i]);
    return ok;
}
