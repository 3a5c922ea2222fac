// Takes a batch's lines from a file, from standard input or from a list, and solves them.
#include "app/commands/solving/solve/batch.h"

#include "app/commands/solving/solve/batch_line.h"
#include "app/core/reply.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <stdio.h>
#include <string.h>

enum { BATCH_BYTES_MAX = 16 << 20, LINE_BYTES_MAX = 65536, TITLE_LINES_MAX = 20 };

typedef struct {
    Position *items;
    size_t count, capacity;
} Positions;

// The lines of a batch, which are all there from the start.
typedef struct {
    const char *name; // for messages
    const json_t *list; // NULL for a file
    char *text, *rest; // the file's
    int number; // of the last line that was taken, from 1
} BatchLines;

static bool lines_open(const json_t *parameters, BatchLines *lines, Error *error)
{
    const char *path = request_text(parameters, "batch");
    *lines =
        (BatchLines){.name = path ? path : "states", .list = json_object_get(parameters, "states")};
    if (path)
        return (lines->text = lines->rest = file_read_text(path, BATCH_BYTES_MAX, error)) != NULL;
    bool are_texts = json_is_array(lines->list);
    for (size_t i = 0; i < json_array_size(lines->list); i++)
        are_texts &= json_is_string(json_array_get(lines->list, i));
    return are_texts || FAIL(error, ERROR_INPUT, "states must be a list of texts");
}

// Returns NULL after the last line.
static const char *lines_next(BatchLines *lines)
{
    const size_t index = (size_t)lines->number++;
    return lines->list ? json_string_value(json_array_get(lines->list, index))
                       : strsep(&lines->rest, "\n");
}

// Takes over the result, which may be NULL if the error is set.
static bool emit_result(const SolveRequest *request, json_t *result, Error *error)
{
    json_t *event = result ? json_pack("{ss so}", "event", "result", "result", result) : NULL;
    const bool ok = result && reply_made(event, error);
    app_emit(request->app, event);
    return ok;
}

static bool add_position(Positions *list, const Position *position, Error *error)
{
    Position *items =
        memory_grow(list->items, &list->capacity, list->count + 1, sizeof *items, error);
    if (!items)
        return false;
    list->items = items;
    items[list->count++] = *position;
    return true;
}

// The whole batch is checked first, so that a bad line is reported at once.
static bool read_positions(SolveRequest *request, BatchLines *lines, Positions *list, Error *error)
{
    bool ok = true;
    // Lines above a header are a title. Without a header, the first of them is a fault.
    Error title = {0};
    bool has_begun = false;
    for (const char *line; ok && (line = lines_next(lines));) {
        Position position;
        if (batch_parse_line(request, line, &position, error)) {
            ok = title.kind == ERROR_NONE && solutions_prepare(request, position.puzzle, error) &&
                 add_position(list, &position, error);
            has_begun = true;
        } else if (!has_begun && batch_is_header(line)) {
            title.kind = ERROR_NONE;
            has_begun = true;
        } else if (!batch_is_filler(line)) {
            error_add_context(error, "%s: line %d", lines->name, lines->number);
            title = has_begun || title.kind != ERROR_NONE ? title : *error;
            ok = !has_begun && lines->number < TITLE_LINES_MAX;
        }
    }
    if (title.kind != ERROR_NONE) {
        *error = title;
        if (title.kind == ERROR_INPUT)
            error_append(error, "; if it is a heading, put # before it");
        return false;
    }
    return ok &&
           (list->count || FAIL(error, ERROR_INPUT, "%s: there is no state in it", lines->name));
}

bool batch_solve(SolveRequest *request, Error *error)
{
    BatchLines lines;
    Positions list = {0};
    bool ok = lines_open(request->parameters, &lines, error) &&
              read_positions(request, &lines, &list, error);
    free(lines.text);
    for (size_t i = 0; ok && i < list.count; i++)
        ok = emit_result(request, solutions_find(request, &list.items[i], error), error);
    free(list.items);
    return ok;
}

typedef struct {
    SolveRequest *request;
    int answered, bad;
} AnswerStream;

// Takes over the answer, which may be NULL if the error is set.
static bool emit_answer(AnswerStream *stream, int number, json_t *answer, Error *error)
{
    stream->answered++;
    json_object_set_new(answer, "line", json_integer(number));
    return emit_result(stream->request, answer, error);
}

static bool refuse_line(AnswerStream *stream, int number, const Error *why, Error *error)
{
    json_t *answer = json_pack("{so}", "error", reply_error(why));
    stream->bad++;
    return reply_made(answer, error) && emit_answer(stream, number, answer, error);
}

static bool answer_line(AnswerStream *stream, int number, const char *line, Error *error)
{
    SolveRequest *request = stream->request;
    Position position;
    Error why;
    if (batch_parse_line(request, line, &position, &why) &&
        solutions_prepare(request, position.puzzle, &why))
        return emit_answer(stream, number, solutions_find(request, &position, error), error);
    if (batch_is_filler(line) || (!stream->answered && batch_is_header(line)))
        return true;
    return refuse_line(stream, number, &why, error);
}

// Waits for a line of standard input, and returns its size, or -1 at the end. What does not fit is
// counted, but dropped.
static ssize_t await_line(char bytes[LINE_BYTES_MAX])
{
    ssize_t size = 0;
    int byte = 0;
    while ((byte = getchar()) != EOF && byte != '\n')
        if (size <= LINE_BYTES_MAX && size++ < LINE_BYTES_MAX)
            bytes[size - 1] = (char)byte;
    return byte == EOF && size == 0 ? -1 : size;
}

static bool answer_standard_input(AnswerStream *stream, Error *error)
{
    char bytes[LINE_BYTES_MAX];
    bool ok = true;
    ssize_t size = 0;
    for (int number = 1; ok && (size = await_line(bytes)) >= 0; number++) {
        Error why;
        error_record(&why, ERROR_INPUT, "the line is too long: the limit is %d bytes",
                     LINE_BYTES_MAX);
        char *line = size > LINE_BYTES_MAX ? NULL : text_decode(bytes, (size_t)size, &why);
        ok = line ? answer_line(stream, number, text_trim(line), error)
                  : refuse_line(stream, number, &why, error);
        free(line);
    }
    return ok;
}

static bool answer_lines(AnswerStream *stream, Error *error)
{
    BatchLines lines;
    bool ok = lines_open(stream->request->parameters, &lines, error);
    for (const char *line; ok && (line = lines_next(&lines));)
        ok = answer_line(stream, lines.number, line, error);
    free(lines.text);
    return ok;
}

bool batch_stream(SolveRequest *request, Error *error)
{
    AnswerStream stream = {.request = request};
    const bool waits = request_chose(request->parameters, "batch", "-");
    if (!(waits ? answer_standard_input : answer_lines)(&stream, error))
        return false;
    return !stream.bad ||
           FAIL(error, ERROR_INPUT, "%d of the %d lines had an error", stream.bad, stream.answered);
}
