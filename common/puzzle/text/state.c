// Reads and prints a cube's stickers. A typed state is split into symbols, which are put on the
// faces.
#include "common/puzzle/text/state.h"

#include "common/base/io/text.h"
#include "common/puzzle/permutation.h"
#include "common/puzzle/text/pasted/label.h"
#include "common/puzzle/text/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define GAPS " \t\n\v\f,"
#define GAPS_AND_MARKS GAPS ";|/\\-_.:+'\"[](){}"

enum { FACE_ORDER_COUNT = 720 };
static const char NET[] = "net"; // in place of an order: the net's rows, one after another

// Returns the size of the cube that has so many stickers, or 0 if none up to `largest` has.
static int size_with(int count, int largest)
{
    int size = largest;
    while (size >= SIZE_SMALLEST && sticker_count(size) != count)
        size--;
    return size >= SIZE_SMALLEST ? size : 0;
}

static bool refuse_length(int count, int size, Error *error)
{
    const int other = size_with(count, SIZE_LARGEST + 3);
    if (size)
        error_record(error, ERROR_INPUT, "a %dx%dx%d state has %d stickers, but this has %d", size,
                     size, size, sticker_count(size), count);
    else
        error_record(error, ERROR_INPUT,
                     "a 4x4x4 state has %d stickers, a 3x3x3 %d and a 2x2x2 %d, but this has %d",
                     sticker_count(4), sticker_count(3), sticker_count(2), count);
    if (other)
        error_append(error, ", like a %dx%dx%d", other, other, other);
    return false;
}

// Tries each way of splitting the text until one gives a cube's number of symbols. Punctuation may
// be among the six symbols, so it separates them only if that makes the count right. Where the text
// could be letters for one size or words for another, the way that gives six kinds wins.
static bool find_symbols(const char *text, int *size, Symbols *found, Error *error)
{
    enum { AT_MARKS = 1, INTO_WORDS = 2, ANY_KINDS = 4, WAYS = 8 };
    for (int way = 0; way < WAYS; way++) {
        *found = symbols_split(text, way & AT_MARKS ? GAPS_AND_MARKS : GAPS, way & INTO_WORDS);
        const int fits = size_with(found->count, SIZE_LARGEST);
        if (!fits || (*size && fits != *size))
            continue;
        if (symbols_count_kinds(found) == COLOUR_COUNT || way & ANY_KINDS) {
            *size = fits;
            return true;
        }
    }
    return refuse_length(symbols_split(text, GAPS_AND_MARKS, false).count, *size, error);
}

// True if the lines have the shape of a drawn net: U, then L F R B side by side, then D.
static bool is_drawn_net(const Symbols *found, int size)
{
    int line_length = 0;
    int line = 0;
    for (int i = 0; i < found->count; i++) {
        const char *start = found->symbols[i].start;
        line_length++;
        if (i + 1 < found->count &&
            !memchr(start, '\n', (size_t)(found->symbols[i + 1].start - start)))
            continue;
        if (line_length != (line++ / size == 1 ? 4 * size : size))
            return false;
        line_length = 0;
    }
    return true;
}

static Cube net_rows_to_faces(const Cube *typed)
{
    const int size = typed->size;
    Cube cube = *typed;
    for (int i = 0; i < 4 * size * size; i++) {
        const int face = 1 + i / size % 4;
        cube.colour[(face * size + i / (4 * size)) * size + i % size] =
            typed->colour[size * size + i];
    }
    return cube;
}

static Cube in_standard_order(const Cube *typed, const char *order)
{
    if (strcasecmp(order, NET) == 0)
        return in_standard_order((Cube[]){net_rows_to_faces(typed)}, "ULFRBD");
    const size_t area = (size_t)typed->size * (size_t)typed->size;
    Cube cube = *typed;
    for (size_t i = 0; i < FACE_COUNT; i++)
        memcpy(&cube.colour[area * face_from_letter(toupper((unsigned char)order[i]))],
               &typed->colour[area * i], area);
    return cube;
}

static bool has_even_colours(const Cube *cube)
{
    int counts[COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        if (++counts[cube->colour[sticker]] > cube->size * cube->size)
            return false;
    return true;
}

static void suggest_order(const Cube *typed, Error *error)
{
    const Cube net = in_standard_order(typed, NET);
    if (legality_check(&net, NULL, &(Error){0})) {
        error_add_context(error, "this seems to be a net that lost its line ends");
        error_suggest(error, "", "--order net");
        return;
    }
    // The order that most other programs use comes first; then every other.
    char order[] = "ULFRBD";
    for (uint32_t rank = 0; rank <= FACE_ORDER_COUNT; rank++) {
        const Cube cube = in_standard_order(typed, order);
        Error ignored;
        if (legality_has_real_corners(&cube) && legality_check(&cube, NULL, &ignored)) {
            error_add_context(error, "the faces seem to be in another order");
            error_suggest(error, "", "--order %s", order);
            return;
        }
        uint8_t faces[FACE_COUNT];
        permutation_unrank(rank % FACE_ORDER_COUNT, faces, FACE_COUNT);
        for (int i = 0; i < FACE_COUNT; i++)
            order[i] = FACE_LETTERS[faces[i]];
    }
}

bool state_is_blank(const char *text)
{
    Error error;
    char *plain = text_normalise(text, &error);
    const bool blank = plain && plain[strspn(plain, GAPS ";\"")] == '\0';
    free(plain);
    return blank;
}

bool state_check_order(const char *order, Error *error)
{
    unsigned named = 0;
    for (const char *letter = order; *letter; letter++)
        named |= 1U << face_from_letter(toupper((unsigned char)*letter));
    return strcasecmp(order, NET) == 0 ||
           (strlen(order) == FACE_COUNT && named == (1U << FACE_COUNT) - 1) ||
           FAIL(error, ERROR_INPUT,
                "--order \"%s\" must name each of U R F D L B once, as in ULFRBD, or be net",
                text_quote(order).text);
}

// A colon may also be a symbol or a gap, so a label is one only if the rest is a whole state.
static bool find_after_label(const char *text, int *size, Symbols *found, Error *error)
{
    text += strspn(text, GAPS);
    const Label label = label_read(text);
    if (!label.size)
        return find_symbols(text, size, found, error);
    if (!find_symbols(text + label.size, size, found, error))
        return find_symbols(text, size, found, &(Error){0});
    return (!label.is_other_puzzle && (!label.puzzle || (int)label.puzzle == *size)) ||
           FAIL(error, ERROR_INPUT, "\"%s\" names another puzzle than the state's, the %s",
                text_excerpt(text, label.size).text, puzzle_name((Puzzle)*size));
}

// What is made of a text, also if it is faulty.
typedef struct {
    int size; // 0 until the text decides it
    const char *order;
    const ColourNames *names; // for messages; NULL for the text's own symbols
    Cube cube; // its size is 0 until the stickers are known
    ColourNames symbols; // of each colour, in the text
    Cube strays; // 1 for each sticker whose symbol is none of the six colours
} ParsedState;

static void mark_stickers(const Cube *flags, Error *error)
{
    for (int sticker = 0; sticker < sticker_count(flags->size); sticker++)
        error->stickers[sticker] |= flags->colour[sticker];
}

static bool read_symbols(const Symbols *found, ParsedState *parsed, Error *error)
{
    const bool drawn = is_drawn_net(found, parsed->size);
    const char *order = drawn ? NET : parsed->order;
    Cube typed = {.size = parsed->size};
    Cube strays;
    if (symbols_to_colours(found, &typed, &strays, &parsed->symbols)) {
        parsed->cube = in_standard_order(&typed, order);
        parsed->strays = in_standard_order(&strays, order);
    }
    if (!symbols_check_kinds(found, parsed->size, error)) {
        mark_stickers(&parsed->strays, error);
        return false;
    }
    if (legality_check(&parsed->cube, parsed->names ? parsed->names : &parsed->symbols, error))
        return true;
    if (!drawn && has_even_colours(&typed)) // no order mends the counts, and trying each is slow
        suggest_order(&typed, error);
    return false;
}

// Gives the cube of the symbols, if they make a legal one.
static bool make_legal_cube(Symbols *found, const ParsedState *parsed, int size, Cube *cube)
{
    Cube typed = {.size = size};
    if (symbols_count_kinds(found) != COLOUR_COUNT ||
        !symbols_to_colours(found, &typed, &(Cube){0}, &(ColourNames){0}) ||
        !has_even_colours(&typed))
        return false;
    *cube = in_standard_order(&typed, parsed->order);
    return legality_has_real_corners(cube) && legality_check(cube, NULL, &(Error){0});
}

// Returns the symbols without the one at that place, or else with `added` put there.
static Symbols spliced(const Symbols *found, int place, const Symbol *added)
{
    Symbols changed = *found;
    const int from = added ? place : place + 1;
    const int to = added ? place + 1 : place;
    memcpy(&changed.symbols[to], &found->symbols[from],
           (size_t)(found->count - from) * sizeof(Symbol));
    changed.count += to - from;
    if (added)
        changed.symbols[place] = *added;
    return changed;
}

// Looks for the places where dropping or adding one symbol gives a legal cube of that size. It
// marks them all, and keeps the first such cube.
static void find_slip(const Symbols *found, int size, ParsedState *parsed, Error *error)
{
    const bool is_short = found->count < sticker_count(size);
    const Symbol *missing = is_short ? symbols_rarest(found) : NULL;
    Cube places = {.size = size};
    for (int place = 0; place < found->count + is_short; place++) {
        Symbols changed = spliced(found, place, missing);
        Cube cube;
        if (!make_legal_cube(&changed, parsed, size, &cube))
            continue;
        places.colour[place < sticker_count(size) ? place : place - 1] = 1;
        parsed->cube = parsed->cube.size ? parsed->cube : cube;
    }
    if (!parsed->cube.size)
        return;
    mark_stickers((Cube[]){in_standard_order(&places, parsed->order)}, error);
    const bool *first = memchr(error->stickers, true, sizeof error->stickers);
    error_append(error, "; one seems to be %s, perhaps at %s", is_short ? "missing" : "too many",
                 sticker_name(size, (int)(first - error->stickers)).text);
}

// Explains a text that has one symbol too few or too many.
static void explain_length(const char *text, ParsedState *parsed, Error *error)
{
    for (int into_words = 0; into_words <= 1 && !parsed->cube.size; into_words++) {
        const Symbols found = symbols_split(text, GAPS_AND_MARKS, into_words);
        for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
            if (abs(found.count - sticker_count(size)) == 1 &&
                (!parsed->size || size == parsed->size))
                find_slip(&found, size, parsed, error);
    }
}

static bool read_text(const char *text, ParsedState *parsed, Error *error)
{
    if (!state_check_order(parsed->order, error))
        return false;
    if (strlen(text) > STATE_BYTES_MAX)
        return FAIL(error, ERROR_INPUT,
                    "the state is too long: the limit is %d bytes, for %d stickers",
                    STATE_BYTES_MAX, sticker_count(parsed->size ? parsed->size : SIZE_DEFAULT));
    char *plain = text_normalise(text, error);
    if (!plain)
        return false;
    Symbols found;
    const bool has_length = find_after_label(plain, &parsed->size, &found, error);
    if (!has_length)
        explain_length(plain, parsed, error);
    const bool ok = has_length && read_symbols(&found, parsed, error);
    free(plain);
    return ok;
}

bool state_parse(const char *text, int size, const char *order, Cube *cube, Error *error)
{
    return state_parse_named(text, size, order, cube, &(ColourNames){0}, error);
}

bool state_parse_named(const char *text, int size, const char *order, Cube *cube,
                       ColourNames *names, Error *error)
{
    ParsedState parsed = {.size = size, .order = order ? order : FACE_LETTERS};
    if (!read_text(text, &parsed, error))
        return false;
    *cube = parsed.cube;
    *names = parsed.symbols;
    return true;
}

bool state_parse_draft(const char *text, int size, const char *order, StateText *draft,
                       Error *error)
{
    static const ColourNames names = {{"white", "red", "green", "yellow", "orange", "blue"}};
    ParsedState parsed = {.size = size, .order = order ? order : FACE_LETTERS, .names = &names};
    const bool ok = read_text(text, &parsed, error);
    *draft = state_format(&parsed.cube);
    for (int sticker = 0; sticker < sticker_count(parsed.strays.size); sticker++)
        if (parsed.strays.colour[sticker])
            draft->text[sticker] = '?';
    return ok;
}

StateText state_format(const Cube *cube)
{
    StateText state = {0};
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        state.text[sticker] = FACE_LETTERS[cube->colour[sticker]];
    return state;
}
