// Reads and writes one calibration file.
#include "calibration/storage/calibration_file.h"

#include "calibration/storage/schema.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BYTES_MAX = 1 << 20 };

bool calibration_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

SidePath calibration_file_plot_path(const char *path)
{
    SidePath plot = {0};
    text_append(plot.text, sizeof plot.text, "%.*s.png", (int)(strlen(path) - strlen(".json")),
                path);
    return plot;
}

SidePath calibration_file_side_path(const char *path, const char *ending)
{
    SidePath side = {0};
    text_append(side.text, sizeof side.text, "%s.%s", path, ending);
    return side;
}

// Turns each 4.0 in the object into 4, since some tools write whole numbers so. Returns the object.
static json_t *with_whole_numbers_in(json_t *object)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const json_t *value = with_whole_numbers_in(json_object_iter_value(at));
        const double number = json_real_value(value);
        if (json_is_real(value) && fabs(number) < 0x1p63 && number == floor(number))
            json_object_iter_set_new(object, at, json_integer((json_int_t)number));
    }
    return object;
}

// Records a fault of syntax. A repeated name is quoted from the text, because Jansson's own message
// leaves out a long one.
static void refuse_json(const char *text, const json_error_t *fault, Error *error)
{
    const char *end = text + fault->position - 1;
    const char *quote = json_error_code(fault) == json_error_duplicate_key
                            ? memrchr(text, '"', (size_t)(end - text))
                            : NULL;
    if (quote)
        error_record(error, ERROR_INPUT, "line %d: \"%s\" is given twice", fault->line,
                     text_excerpt(quote + 1, (size_t)(end - quote - 1)).text);
    else
        error_record(error, ERROR_INPUT, "line %d: %s", fault->line, fault->text);
}

json_t *calibration_file_read_json(const char *path, Error *error)
{
    char *text = file_read_text(path, BYTES_MAX, error);
    if (!text)
        return NULL;
    json_error_t fault;
    json_t *file = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!file) {
        refuse_json(text, &fault, error);
        error_add_context(error, "%s", path);
    }
    free(text);
    return with_whole_numbers_in(file);
}

bool calibration_file_read(const char *path, json_t **file, Error *error)
{
    *file = calibration_file_read_json(path, error);
    if (!*file)
        return false;
    if (schema_check(*file, error))
        return true;
    json_decref(*file);
    *file = NULL;
    return FAIL_IN(error, "%s", path);
}

static bool keep_previous(const char *path, Error *error)
{
    const SidePath previous = calibration_file_side_path(path, "previous");
    size_t size = 0;
    char *bytes = file_read(path, BYTES_MAX, &size, error);
    const bool ok = bytes && file_replace(previous.text, &(FilePart){bytes, size}, 1, error);
    free(bytes);
    return ok;
}

bool calibration_file_write(const char *path, const json_t *file, bool keeps_previous, Error *error)
{
    if (keeps_previous && calibration_file_exists(path) && !keep_previous(path, error))
        return false;
    char *text = json_dumps(file, JSON_INDENT(1) | JSON_REAL_PRECISION(7));
    if (!text)
        return FAIL(error, ERROR_FAILED, "out of memory");
    const bool ok = file_replace(path, (FilePart[]){{text, strlen(text)}, {"\n", 1}}, 2, error);
    free(text);
    return ok;
}
