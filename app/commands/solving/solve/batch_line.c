// Finds the state among a line's cells, and knows the lines that hold none.
#include "app/commands/solving/solve/batch_line.h"

#include "common/puzzle/text/state.h"

#include <string.h>
#include <strings.h>

// A cell ends at a comma, a semicolon, a tab or a comment that is not in quotes.
static size_t cell_length(const char *cell)
{
    size_t length = 0;
    for (bool quoted = false; cell[length] && (quoted || !strchr(",;\t#", cell[length])); length++)
        quoted ^= cell[length] == '"';
    return length;
}

static bool parse_state(const SolveRequest *request, const char *text, Position *position,
                        Error *error)
{
    return position_parse(request->parameters, text, position, error) &&
           target_apply(&request->target, text, position, error);
}

bool batch_parse_line(const SolveRequest *request, const char *line, Position *position,
                      Error *error)
{
    if (parse_state(request, line, position, error))
        return true;
    if (strlen(line) > STATE_BYTES_MAX)
        return false;
    int states = 0;
    for (const char *at = line; *at && *at != '#'; at += *at && *at != '#') {
        char cell[STATE_BYTES_MAX + 1];
        const size_t length = cell_length(at);
        *(char *)mempcpy(cell, at, length) = '\0';
        at += length;
        Position found;
        Error why;
        if (parse_state(request, cell, &found, &why)) {
            *position = found;
            states++;
        } else if (why.kind == ERROR_IMPOSSIBLE && error->kind != ERROR_IMPOSSIBLE) {
            *error = why;
        }
    }
    if (states > 1)
        return FAIL(error, ERROR_INPUT, "it has %d states; put each on a line of its own", states);
    return states == 1;
}

bool batch_is_filler(const char *line)
{
    line += strspn(line, " \t");
    return state_is_blank(line) || *line == '#' || strncmp(line, "```", 3) == 0 ||
           (strncmp(line, "sep=", 4) == 0 && strlen(line) == 5);
}

bool batch_is_header(const char *line)
{
    for (const char *at = line; *at && *at != '#'; at += *at && *at != '#') {
        const char *name = at + strspn(at, " \"");
        at += cell_length(at);
        if (strncasecmp(name, "state", 5) == 0 && name + 5 + strspn(name + 5, "sS \"") == at)
            return true;
    }
    return false;
}
