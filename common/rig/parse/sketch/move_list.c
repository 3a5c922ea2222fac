// Reads the moves that a sketch has, with their times and their spellings. The moves are parsed
// only at the end of the file, when the size of the cube is known.
#include "common/rig/parse/sketch/move_list.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/puzzle/text/notation.h"
#include "common/rig/keys/sketch_tables.h"
#include "common/rig/parse/entry.h"
#include "common/rig/parse/sketch/escapes.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

// A section's lines, with their moves parsed.
typedef struct {
    const MovesDraft *lines;
    Turn turns[SKETCH_COMMANDS_MAX];
} ParsedMoves;

// Returns the section's next line, with the entry's move, or NULL with the error set.
static MoveDraft *add_line(MovesDraft *lines, const IniEntry *entry, Error *error)
{
    if (lines->count == SKETCH_COMMANDS_MAX) {
        error_record(error, ERROR_INPUT, "too many moves: the limit is %d", SKETCH_COMMANDS_MAX);
        return NULL;
    }
    MoveDraft *line = &lines->at[lines->count++];
    line->line = entry->line;
    text_append(line->move, sizeof line->move, "%s", text_quote(entry->key).text);
    // The INI reader has made the key lower case, and its hyphens underscores.
    for (char *at = line->move; *at; at++)
        if (*at == '_')
            *at = '-';
        else if (strchr("urfdlbmes", *at))
            *at = (char)toupper(*at);
    return line;
}

bool move_list_read_time(SketchDraft *draft, const IniEntry *entry, Error *error)
{
    static const Key keys[] = {
        {"its time in move_ms", .type = KEY_NUMBER, .least = 1, .most = SKETCH_MS_MAX}, {0}};
    MoveDraft *line = add_line(&draft->times, entry, error);
    if (!line)
        return false;
    if (strcasecmp(entry->value, "none") == 0)
        return true;
    IniEntry time = *entry;
    time.key = keys->name;
    line->ms = UNSET;
    if (!entry_read(&time, &(Section){.keys = keys}, &line->ms, error))
        return FAIL_IN(error, "%s", line->move);
    return true;
}

bool move_list_read_spelling(SketchDraft *draft, const IniEntry *entry, Error *error)
{
    MoveDraft *line = add_line(&draft->spellings, entry, error);
    if (!line)
        return false;
    if (!escapes_read(entry->value, &line->spelling, error))
        return false;
    if (!*line->spelling.text)
        return FAIL(error, ERROR_INPUT, "%s has no spelling; put ; or # in double quotes",
                    line->move);
    return true;
}

bool move_list_parse(const char *text, int size, Turn *turns, int room, int *count, Error *error)
{
    Moves *moves = memory_new(1, sizeof *moves, error);
    bool ok = moves && notation_parse(text, size, LOWERCASE_FACE, moves, error);
    if (ok && moves->count > room)
        ok = FAIL(error, ERROR_INPUT, "\"%s\" is too many moves: the limit is %d",
                  text_quote(text).text, room);
    if (ok) {
        *count = moves->count;
        memcpy(turns, moves->turns, (size_t)moves->count * sizeof *turns);
    }
    free(moves);
    return ok;
}

// Returns the line among the first `count` that has this turn, or NULL.
static const MoveDraft *find_line(const ParsedMoves *parsed, int count, Turn turn)
{
    for (int i = 0; i < count; i++)
        if (memcmp(&parsed->turns[i], &turn, sizeof turn) == 0)
            return &parsed->lines->at[i];
    return NULL;
}

static bool parse_line(ParsedMoves *parsed, int index, int size, Error *error)
{
    const char *move = parsed->lines->at[index].move;
    int count = 0;
    if (!move_list_parse(move, size, &parsed->turns[index], 1, &count, error))
        return false;
    if (!count)
        return FAIL(error, ERROR_INPUT, "\"%s\" is not a move", move);
    const MoveDraft *earlier = find_line(parsed, index, parsed->turns[index]);
    if (earlier)
        return FAIL(error, ERROR_INPUT,
                    "%s is given twice; see line %d. Capitals do not count here, so write a wide "
                    "turn as Rw and an inner slice as 2R",
                    move, earlier->line);
    return true;
}

static bool parse_lines(ParsedMoves *parsed, const MovesDraft *lines, int size, Error *error)
{
    parsed->lines = lines;
    for (int i = 0; i < lines->count; i++)
        if (!parse_line(parsed, i, size, error))
            return FAIL_IN(error, "line %d", lines->at[i].line);
    return true;
}

static Turn clockwise_quarter(Turn turn)
{
    return turn_make(turn.face, turn.first, turn.last, 1);
}

// Writes the move in ordinary notation, without the ending for its quarters. M, E and S keep their
// letters.
static bool write_letters(const MoveDraft *line, Turn turn, int size, char *letters, Error *error)
{
    if (strchr("MES", line->move[0])) {
        letters[0] = line->move[0];
        return true;
    }
    const bool is_backwards_rotation =
        turn.first == 1 && turn.last == size && face_side(turn.face) < 0;
    if (is_backwards_rotation)
        return FAIL(error, ERROR_INPUT, "%s rotates the whole cube; write it with x, y or z",
                    line->move);
    const Turn quarter = clockwise_quarter(turn);
    char *text = notation_format(&quarter, 1, size, error);
    if (!text)
        return false;
    text_append(letters, SKETCH_NAME_MAX, "%s", text);
    free(text);
    return true;
}

// All that turning lines into commands needs.
typedef struct {
    int size;
    ParsedMoves times, spellings;
    const SketchText *endings;
    SketchCommands *sketch;
    SketchProtocol *protocol;
} MoveListing;

static bool spell(const MoveListing *listing, int command, const char *letters, Error *error)
{
    const ParsedMoves *spellings = &listing->spellings;
    const SketchCommand *move = &listing->sketch->at[command];
    SketchText *texts = listing->protocol->texts;
    const MoveDraft *own = find_line(spellings, spellings->lines->count, move->turn);
    const MoveDraft *quarter =
        find_line(spellings, spellings->lines->count, clockwise_quarter(move->turn));
    const char *stem = own ? own->spelling.text : quarter ? quarter->spelling.text : letters;
    const char *ending = own ? "" : listing->endings[move->turn.quarters].text;
    if (strlen(stem) + strlen(ending) >= SKETCH_TEXT_MAX)
        return FAIL(error, ERROR_INPUT, "the spelling of %s is too long: the limit is %d bytes",
                    move->name, SKETCH_TEXT_MAX - 1);
    text_append(texts[command].text, SKETCH_TEXT_MAX, "%s%s", stem, ending);
    for (int other = 1; other < command; other++)
        if (strcmp(texts[other].text, texts[command].text) == 0)
            return FAIL(error, ERROR_INPUT, "%s and %s would both be sent as \"%s\"",
                        listing->sketch->at[other].name, move->name,
                        text_quote(texts[command].text).text);
    return true;
}

static bool add_move(const MoveListing *listing, const MoveDraft *line, Turn turn, Error *error)
{
    static const char *const usual_endings[] = {"", "", "2", "'"};
    SketchCommands *sketch = listing->sketch;
    char letters[SKETCH_NAME_MAX] = "";
    if (sketch->count == SKETCH_COMMANDS_MAX)
        return FAIL(error, ERROR_INPUT, "too many moves: the limit is %d", SKETCH_COMMANDS_MAX);
    if (!write_letters(line, turn, listing->size, letters, error))
        return false;
    sketch->move_count = ++sketch->count;
    SketchCommand *move = &sketch->at[sketch->count];
    *move = (SketchCommand){.turn = turn, .ms = line->ms};
    text_append(move->name, sizeof move->name, "%s%s", letters, usual_endings[turn.quarters]);
    return spell(listing, sketch->count, letters, error);
}

// A clockwise quarter turn brings its inverse with it, unless that has a line of its own.
static bool add_moves_of_line(const MoveListing *listing, int index, Error *error)
{
    const ParsedMoves *times = &listing->times;
    const MoveDraft *line = &times->lines->at[index];
    const Turn turn = times->turns[index];
    if (!line->ms)
        return true;
    if (!add_move(listing, line, turn, error))
        return false;
    if (turn.quarters != 1 || find_line(times, times->lines->count, turn_inverse(turn)))
        return true;
    return add_move(listing, line, turn_inverse(turn), error);
}

// Returns whether some listed move turns the same layers.
static bool has_layers_of(const SketchCommands *sketch, Turn turn)
{
    EACH_LISTED_MOVE (move, sketch) {
        const Turn listed = sketch->at[move].turn;
        if (listed.face == turn.face && listed.first == turn.first && listed.last == turn.last)
            return true;
    }
    return false;
}

bool move_list_complete(const SketchDraft *draft, int size, const SketchText endings[4],
                        SketchCommands *sketch, SketchProtocol *protocol, Error *error)
{
    MoveListing listing = {
        .size = size, .endings = endings, .sketch = sketch, .protocol = protocol};
    if (!parse_lines(&listing.times, &draft->times, size, error))
        return false;
    if (!parse_lines(&listing.spellings, &draft->spellings, size, error))
        return false;
    for (int i = 0; i < draft->times.count; i++)
        if (!add_moves_of_line(&listing, i, error))
            return FAIL_IN(error, "line %d", draft->times.at[i].line);
    if (!sketch->move_count)
        return FAIL(error, ERROR_INPUT,
                    "a sketch needs [move_ms], with a line such as R = 320 for each of its moves");
    for (int i = 0; i < draft->spellings.count; i++)
        if (!has_layers_of(sketch, listing.spellings.turns[i]))
            return FAIL(error, ERROR_INPUT,
                        "line %d: %s has a spelling, but no time in [move_ms]; add one there",
                        draft->spellings.at[i].line, draft->spellings.at[i].move);
    return true;
}
