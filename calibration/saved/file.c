// The file itself.
#include "calibration/saved/saved.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BYTES_MAX = 1 << 20 };

static bool is_missing(const char *path)
{
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

// Some tools write 4 as 4.0. Returns a new reference.
static json_t *with_whole_numbers(json_t *value)
{
    const double number = json_real_value(value);
    if (json_is_real(value) && fabs(number) < 1e15 && number == floor(number))
        return json_integer((json_int_t)number);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        json_object_iter_set_new(value, at, with_whole_numbers(json_object_iter_value(at)));
    return json_incref(value);
}

bool saved_read(const char *path, json_t **saved, Error *error)
{
    *saved = NULL;
    if (is_missing(path))
        return true;
    char *text = file_read_text(path, BYTES_MAX, error);
    if (!text)
        return false;
    json_error_t fault;
    json_t *read = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    *saved = with_whole_numbers(read);
    json_decref(read);
    free(text);
    return *saved || FAIL(error, ERROR_INPUT, "%s: line %d: %s", path, fault.line, fault.text);
}

static bool keep_previous(const char *path, Error *error)
{
    char previous[PATH_MAX + 16] = "";
    text_append(previous, sizeof previous, "%s.previous", path);
    size_t size = 0;
    char *bytes = file_read(path, BYTES_MAX, &size, error);
    const bool ok = bytes && file_replace(previous, &(FilePart){bytes, size}, 1, error);
    free(bytes);
    return ok;
}

bool saved_write(const char *path, const json_t *saved, Error *error)
{
    char *text = json_dumps(saved, JSON_INDENT(1) | JSON_REAL_PRECISION(7));
    const bool ok = (text || FAIL(error, ERROR_FAILED, "out of memory")) &&
                    (is_missing(path) || keep_previous(path, error)) &&
                    file_replace(path, (FilePart[]){{text, strlen(text)}, {"\n", 1}}, 2, error);
    free(text);
    return ok;
}
