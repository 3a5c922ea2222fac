// Reads and prints a Domino's numbered pieces.
#include "common/puzzle/domino/numbers.h"

#include "common/base/io/text.h"
#include "common/puzzle/text/state.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define GAPS " \t\n\v\f,;|/\"[]()"
#define DIGITS "0123456789"

enum { NO_PICTURE = -1 };

typedef struct {
    TextExcerpt colour;
    int number;
    int quarters; // of a centre's picture, clockwise from upright
} TypedPiece;

typedef struct {
    int count; // may be more than are kept
    TypedPiece pieces[DOMINO_SLOTS];
} TypedPieces;

// Returns the slot that is read at this place in the text. It is its own inverse.
static int slot_at(int place)
{
    return place < DOMINO_LAYER ? place : DOMINO_LAYER + DOMINO_SLOTS - 1 - place;
}

int domino_number(int piece, DominoBottom bottom)
{
    const int place = slot_at(piece) % DOMINO_LAYER;
    const int column = place % DOMINO_WIDTH;
    const bool mirrors = piece >= DOMINO_LAYER && bottom == BOTTOM_MIRROR;
    return 1 + place + (mirrors ? DOMINO_WIDTH - 1 - 2 * column : 0);
}

// Reads the pieces of one word. In a word of several numbers, each has its colour before it. In a
// word of one number, the colour may be on either side.
static bool read_word(const char *word, size_t length, TypedPieces *typed, Error *error)
{
    const char *end = word + length;
    for (const char *at = word; at < end; typed->count++) {
        const char *digit = at + strcspn(at, DIGITS);
        if (digit >= end || *digit == '0')
            return FAIL(error, ERROR_INPUT,
                        "\"%s\" is not a piece; pieces are a colour and 1 to 9, as in w1 or b7",
                        text_excerpt(word, length).text);
        const bool is_alone = at == word && digit + 1 + strcspn(digit + 1, DIGITS "@") >= end;
        const char *next = is_alone ? end : digit + 1;
        TypedPiece piece = {.number = *digit - '0', .quarters = NO_PICTURE};
        text_append(piece.colour.text, sizeof piece.colour.text, "%s%s",
                    text_excerpt(at, (size_t)(digit - at)).text,
                    text_excerpt(digit + 1, (size_t)(next - digit - 1)).text);
        at = next;
        if (at < end && *at == '@') {
            char *after = NULL;
            const long degrees = strtol(at + 1, &after, 10);
            if (after == at + 1 || after > end || degrees % 90 || piece.number != 5)
                return FAIL(error, ERROR_INPUT,
                            "\"%s\": only a 5 takes an @, and then 0, 90, 180 or 270 degrees",
                            text_excerpt(word, length).text);
            piece.quarters = (int)(degrees / 90 & 3);
            at = after;
        }
        if (typed->count < DOMINO_SLOTS)
            typed->pieces[typed->count] = piece;
    }
    return true;
}

static bool read_pieces(const char *text, TypedPieces *typed, Error *error)
{
    if (strlen(text) > STATE_BYTES_MAX)
        return FAIL(error, ERROR_INPUT, "the state is too long: the limit is %d bytes",
                    STATE_BYTES_MAX);
    char *plain = text_normalise(text, error);
    bool ok = plain != NULL;
    typed->count = 0;
    for (const char *at = plain; ok && *(at += strspn(at, GAPS)); at += strcspn(at, GAPS))
        ok = read_word(at, strcspn(at, GAPS), typed, error);
    free(plain);
    return ok && (typed->count == DOMINO_SLOTS ||
                  FAIL(error, ERROR_INPUT, "a Domino has %d pieces, but this has %d", DOMINO_SLOTS,
                       typed->count));
}

bool domino_is_likely(const char *text)
{
    return read_pieces(text, &(TypedPieces){0}, &(Error){0});
}

// Returns whether the piece has that colour. Case matters only where nothing else tells the two
// colours apart.
static bool is_colour(const TypedPieces *typed, const TypedPiece *piece, const char *colour)
{
    bool case_matters = true;
    for (int place = 1; place < DOMINO_SLOTS; place++)
        case_matters &=
            strcasecmp(typed->pieces[place].colour.text, typed->pieces[0].colour.text) == 0;
    return (case_matters ? strcmp : strcasecmp)(piece->colour.text, colour) == 0;
}

// Returns the colour that belongs on top: one whose name says so, or else that of the centre there.
static const char *top_colour(const TypedPieces *typed)
{
    static const char names[][6] = {"u", "w", "white", ""};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        for (int place = 0; place < DOMINO_SLOTS; place++)
            if (is_colour(typed, &typed->pieces[place], names[i]))
                return names[i];
    return typed->pieces[DOMINO_CENTRE].colour.text;
}

static bool check_colours(const TypedPieces *typed, const char *top, Error *error)
{
    const TypedPiece *other = NULL;
    int on_top = 0;
    for (const TypedPiece *piece = typed->pieces; piece < typed->pieces + DOMINO_SLOTS; piece++) {
        const bool is_top = is_colour(typed, piece, top);
        on_top += is_top;
        other = other || is_top ? other : piece;
        if (!is_top && !is_colour(typed, piece, other->colour.text))
            return FAIL(
                error, ERROR_IMPOSSIBLE,
                "impossible Domino: it has 2 colours, but this has \"%s\", \"%s\" and \"%s\"", top,
                other->colour.text, piece->colour.text);
    }
    return on_top == DOMINO_LAYER ||
           FAIL(error, ERROR_IMPOSSIBLE,
                "impossible Domino: each colour needs %d pieces, but \"%s\" has %d; mark each "
                "piece's colour, as in w1 or b7",
                DOMINO_LAYER, top, on_top);
}

static void append_place(int place, Error *error)
{
    error_append(error, "%s %d", place < DOMINO_LAYER ? "top" : "bottom", place % DOMINO_LAYER + 1);
}

static const char *kind_of(int slot)
{
    return domino_is_corner(slot)                 ? "a corner"
           : slot % DOMINO_LAYER == DOMINO_CENTRE ? "a centre"
                                                  : "an edge";
}

static bool check_piece(const TypedPieces *typed, const Domino *domino, int place, Error *error)
{
    const int piece = domino->piece[slot_at(place)];
    int first_place = 0;
    while (domino->piece[slot_at(first_place)] != piece)
        first_place++;
    const bool fits = strcmp(kind_of(piece), kind_of(place)) == 0;
    if (fits && first_place == place)
        return true;
    error_record(error, ERROR_IMPOSSIBLE, "impossible Domino: the %s%d at ",
                 typed->pieces[place].colour.text, typed->pieces[place].number);
    append_place(place, error);
    if (fits) {
        error_append(error, " is the same piece as the one at ");
        append_place(first_place, error);
    } else {
        error_append(error, " is %s in the place of %s", kind_of(piece), kind_of(place));
    }
    return false;
}

// Returns how far a centre's picture is turned, to someone who reads that layer. An upright picture
// points at its layer's 2.
static int picture_quarters(Symmetry rotation, int layer)
{
    const Face pointed = symmetry_move_face(rotation, FACE_B);
    int quarters = 0;
    while (symmetry_move_face(symmetry_about(layer ? FACE_D : FACE_U, quarters), FACE_B) != pointed)
        quarters++;
    return quarters;
}

static void place_centres(const TypedPieces *typed, Domino *domino)
{
    const bool is_over = domino->piece[DOMINO_CENTRE] != DOMINO_CENTRE;
    for (int layer = 0; layer < 2; layer++) {
        const int quarters = typed->pieces[layer * DOMINO_LAYER + DOMINO_CENTRE].quarters;
        domino->has_pictures |= quarters != NO_PICTURE;
        domino->centre[layer ^ is_over] =
            symmetry_compose(symmetry_about(FACE_F, 2 * is_over),
                             symmetry_about(layer ? FACE_D : FACE_U, quarters > 0 ? quarters : 0));
    }
}

bool domino_parse(const char *text, DominoBottom bottom, Domino *domino, Error *error)
{
    TypedPieces typed;
    if (!read_pieces(text, &typed, error))
        return false;
    const char *top = top_colour(&typed);
    *domino = (Domino){0};
    for (int place = 0; place < DOMINO_SLOTS; place++) {
        uint8_t piece = is_colour(&typed, &typed.pieces[place], top) ? 0 : DOMINO_LAYER;
        while (domino_number(piece, bottom) != typed.pieces[place].number)
            piece++;
        domino->piece[slot_at(place)] = piece;
    }
    bool ok = check_colours(&typed, top, error);
    for (int place = 0; ok && place < DOMINO_SLOTS; place++)
        ok = check_piece(&typed, domino, place, error);
    if (ok)
        place_centres(&typed, domino);
    return ok && domino_check_pictures(domino, error);
}

DominoText domino_format(const Domino *domino, DominoBottom bottom)
{
    DominoText state = {0};
    for (int place = 0; place < DOMINO_SLOTS; place++) {
        const int piece = domino->piece[slot_at(place)];
        text_append(state.text, sizeof state.text, "%s%c%d", place ? " " : "",
                    "UD"[piece / DOMINO_LAYER], domino_number(piece, bottom));
        if (domino->has_pictures && place % DOMINO_LAYER == DOMINO_CENTRE)
            text_append(
                state.text, sizeof state.text, "@%d",
                90 * picture_quarters(domino->centre[piece / DOMINO_LAYER], place / DOMINO_LAYER));
    }
    return state;
}
