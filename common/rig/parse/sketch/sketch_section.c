// Reads [sketch], and passes the sketch's other sections to their readers.
#include "common/rig/parse/sketch/sketch_section.h"

#include "common/base/memory.h"
#include "common/puzzle/text/names.h"
#include "common/rig/keys/sketch_tables.h"
#include "common/rig/kinds/lookup.h"
#include "common/rig/parse/entry.h"
#include "common/rig/parse/sketch/escapes.h"
#include "common/rig/parse/sketch/move_list.h"
#include "common/rig/parse/sketch/routines.h"

#include <string.h>

enum { USUAL_RESET_MS = 2000, USUAL_READY_MS = 10000 };

// As the INI reader writes the sections' names.
static const char TIMES[] = "move ms";
static const char SPELLINGS[] = "spelling";

static bool starts_with_word(const char *section, const char *word)
{
    const size_t length = strlen(word);
    return strncmp(section, word, length) == 0 && (!section[length] || section[length] == ' ');
}

bool sketch_section_has(const IniEntry *entry)
{
    return strcmp(entry->section, SKETCH_SECTION.name) == 0 || strcmp(entry->section, TIMES) == 0 ||
           strcmp(entry->section, SPELLINGS) == 0 ||
           starts_with_word(entry->section, POSE_SECTION.name);
}

bool sketch_section_read(SketchDraft *draft, const IniEntry *entry, Error *error)
{
    if (!entry->key) // a heading
        return true;
    draft->line = draft->line ? draft->line : entry->line;
    if (strcmp(entry->section, TIMES) == 0)
        return move_list_read_time(draft, entry, error);
    if (strcmp(entry->section, SPELLINGS) == 0)
        return move_list_read_spelling(draft, entry, error);
    if (starts_with_word(entry->section, POSE_SECTION.name))
        return routines_read_pose(draft, entry, error);
    return entry_read(entry, &SKETCH_SECTION, draft, error);
}

void sketch_section_note_other(SketchDraft *draft, const IniEntry *entry)
{
    static const char *const words[] = {"arm", "slide", "turn", "squaring", "wrist"};
    for (size_t i = 0; i < COUNT_OF(words) && !draft->joints_line; i++)
        if (starts_with_word(entry->section, words[i]))
            draft->joints_line = entry->line;
}

// An empty value is refused: it may have been meant as nothing, as a space, or as a semicolon.
static bool read_text(const TextDraft *draft, const char *usual, SketchText *text, Error *error)
{
    if (draft->line && !*draft->text)
        return FAIL(error, ERROR_INPUT,
                    "line %d: the value is empty; write none for nothing and \\s for a space, and "
                    "put ; or # in double quotes",
                    draft->line);
    if (!escapes_read(draft->line ? draft->text : usual, text, error))
        return FAIL_IN(error, "line %d", draft->line);
    return true;
}

static bool read_texts(const SketchDraft *draft, SketchProtocol *protocol, SketchText endings[4],
                       Error *error)
{
    const struct {
        const TextDraft *draft;
        const char *usual;
        SketchText *text;
    } texts[] = {{&draft->ready, "", &protocol->ready},
                 {&draft->stop, "", &protocol->stop},
                 {&draft->word, "ok", &protocol->word},
                 {&draft->before_moves, "", &protocol->before_moves},
                 {&draft->separator, " ", &protocol->separator},
                 {&draft->after_moves, "", &protocol->after_moves},
                 {&draft->line_end, "\n", &protocol->line_end},
                 {&draft->endings[1], "", &endings[1]},
                 {&draft->endings[2], "2", &endings[2]},
                 {&draft->endings[3], "'", &endings[3]}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!read_text(texts[i].draft, texts[i].usual, texts[i].text, error))
            return false;
    if (!escapes_read_list(draft->ignore.text, protocol->ignored, SKETCH_PATTERNS_MAX,
                           &protocol->pattern_count, error))
        return FAIL_IN(error, "line %d", draft->ignore.line);
    return true;
}

static bool complete_answer(const SketchDraft *draft, SketchProtocol *protocol, Error *error)
{
    protocol->answer = (SketchAnswer)draft->answer;
    protocol->answers_each_move = draft->answers_each_move;
    protocol->answers_in_lines = draft->answers_in_lines;
    protocol->timeout_ms = draft->timeout_ms;
    if (draft->word.line && protocol->answer != SKETCH_ANSWERS_WORD)
        return FAIL(error, ERROR_INPUT, "line %d: word goes with answer = word", draft->word.line);
    if (!protocol->word.text[strspn(protocol->word.text, " \t\r\n")])
        return FAIL(error, ERROR_INPUT,
                    "line %d: for a sketch that never answers, write answer = none",
                    draft->word.line);
    return true;
}

static void complete_opening(const SketchDraft *draft, SketchCommands *sketch,
                             SketchProtocol *protocol)
{
    const bool is_socket =
        strncmp(draft->port.text, SKETCH_SOCKET_PREFIX, strlen(SKETCH_SOCKET_PREFIX)) == 0;
    sketch->resets_on_open = draft->resets == UNSET ? !is_socket : draft->resets;
    const int deaf_ms = sketch->resets_on_open ? USUAL_RESET_MS : 0;
    const int usual_ms = *protocol->ready.text ? USUAL_READY_MS : deaf_ms;
    protocol->reset_ms = draft->reset_ms == UNSET ? usual_ms : draft->reset_ms;
    protocol->baud = draft->baud;
}

static bool complete_messages(const SketchDraft *draft, SketchCommands *sketch,
                              const SketchProtocol *protocol, Error *error)
{
    if (draft->most_moves != UNSET && !draft->sends_all)
        return FAIL(error, ERROR_INPUT, "[sketch] most_moves goes with send = all");
    int most = draft->most_moves == UNSET ? SKETCH_MESSAGE_MOVES_MAX : draft->most_moves;
    EACH_LISTED_MOVE (move, sketch) {
        const size_t bytes = strlen(protocol->texts[move].text) + strlen(protocol->separator.text);
        const int fitting = (SKETCH_MESSAGE_BYTES_MAX - 3 * SKETCH_TEXT_MAX) / (int)bytes;
        most = fitting < most ? fitting : most;
    }
    sketch->message_moves = draft->sends_all ? most : 1;
    return true;
}

static bool check_sections(const RigDraft *draft, Error *error)
{
    const int size = draft->rig.kinematics.size;
    if (draft->sketch.joints_line)
        return FAIL(error, ERROR_INPUT,
                    "line %d: a sketch drives its own motors, so remove this section; [move_ms] "
                    "gives the times",
                    draft->sketch.joints_line);
    if (size != draft->file_size)
        return FAIL(error, ERROR_INPUT,
                    "its moves are those of a %s, and cannot turn a %s; check puzzle in [rig]",
                    puzzle_name((Puzzle)draft->file_size), puzzle_name((Puzzle)size));
    return true;
}

bool sketch_section_complete(RigDraft *draft, Error *error)
{
    SketchDraft *own = &draft->sketch;
    SketchCommands *sketch = &draft->rig.kinematics.sketch;
    SketchProtocol *protocol = &draft->rig.wiring.sketch;
    SketchText endings[4];
    if (!(kind_at(draft->arms.mechanism)->takes & TAKES_COMMANDS))
        return !own->line ||
               FAIL(error, ERROR_INPUT, "line %d: this section goes with mechanism = %s in [rig]",
                    own->line, kind_that_takes(TAKES_COMMANDS));
    if (!check_sections(draft, error))
        return false;
    section_fill_defaults(&SKETCH_SECTION, own);
    if (!read_texts(own, protocol, endings, error))
        return false;
    if (!complete_answer(own, protocol, error))
        return false;
    complete_opening(own, sketch, protocol);
    if (!move_list_complete(own, draft->file_size, endings, sketch, protocol, error))
        return false;
    if (!routines_complete(own, draft->file_size, sketch, protocol, error))
        return false;
    return complete_messages(own, sketch, protocol, error);
}
