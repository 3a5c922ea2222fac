// Reads moves by recursive descent, once the text around them has been blanked.
#include "common/puzzle/text/notation.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/puzzle/domino/domino.h"
#include "common/puzzle/text/pasted/characters.h"
#include "common/puzzle/text/pasted/move_count.h"
#include "common/puzzle/text/pasted/pasted.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    const char *at;
    int size;
    bool is_domino;
    Lowercase lowercase;
    Moves *moves;
    Error *error;
    int counted; // moves before the last move count, such as (6f)
    int before_line; // moves before the line that is being read
} NotationParser;

// Text such as "r uw" writes its wide moves with w, so its other lower-case letters are faces.
static bool is_all_lower_case_with_wide_moves(const char *text)
{
    return strchr(text, 'w') && !strpbrk(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

// Fails, quoting the word around `at`.
static bool refuse(const NotationParser *parser, const char *at, const char *reason)
{
    const char *start = at;
    while (start > parser->text && at - start < 12 && !is_among(start[-1], SPACES ","))
        start--;
    while (start < at && ((unsigned char)*start & 0xc0) == 0x80)
        start++;
    const size_t length = (size_t)(at - start) + (*at ? 1 + strcspn(at + 1, SPACES ",") : 0);
    error_record(parser->error, ERROR_INPUT, "\"%s\" %s", text_excerpt(start, length).text, reason);
    int line = 1;
    for (const char *before = parser->text; before < at; before++)
        line += *before == '\n';
    return line > 1 || strchr(at, '\n') ? FAIL_IN(parser->error, "line %d", line) : false;
}

static bool refuse_lowercase(const NotationParser *parser, const char *at)
{
    refuse(parser, at,
           isalpha((unsigned char)at[1])
               ? "is not a move, unless its lower-case letter has a meaning"
               : "is a wide turn to some and an inner slice to others");
    return FAIL_SUGGESTING(parser->error, "to say what lower case means,",
                           "--lowercase wide|slice|face");
}

// Steps past the next character if it is in the set. Returns whether it was.
static bool accept(NotationParser *parser, const char *set)
{
    const bool found = is_among(*parser->at, set);
    parser->at += found;
    return found;
}

// Returns the number that comes next, or -1 if there is none. A huge number is cut to one that is
// still past every limit, and whose square fits an int.
static int read_number(NotationParser *parser)
{
    int number = digits_at(parser->at) ? 0 : -1;
    for (; isdigit((unsigned char)*parser->at); parser->at++)
        number = number > MOVES_MAX ? number : 10 * number + (*parser->at - '0');
    return number > MOVES_MAX ? MOVES_MAX + 1 : number;
}

static bool add_turn(NotationParser *parser, Turn turn)
{
    if (parser->moves->count == MOVES_MAX)
        return FAIL(parser->error, ERROR_INPUT, "too many moves: the limit is %d", MOVES_MAX);
    parser->moves->turns[parser->moves->count++] = turn;
    return true;
}

// Reads the letters of a move whose leading numbers, or -1, were `from` and `to`.
static bool read_layers(NotationParser *parser, int from, int to, Turn *turn)
{
    const char *start = parser->at;
    const int letter = toupper((unsigned char)*start);
    const int size = parser->size;
    if (to < 0 && accept(parser, "xyzXYZ")) {
        *turn = turn_make(face_on((Axis)(letter - 'X'), 1), 1, size, 1);
        return true;
    }
    // A word such as "Solve" is no slice, but Si is.
    if (to < 0 && is_among(*start, "MES") &&
        !islower((unsigned char)start[1 + (start[1] == 'i')])) {
        if (size % 2 == 0)
            return refuse(parser, start,
                          "needs a middle layer; name the slices, as in 2L or 2-3Lw");
        const Face face = letter == 'M' ? FACE_L : letter == 'E' ? FACE_D : FACE_F;
        *turn = turn_make(face, size / 2 + 1, size / 2 + 1, 1);
        return accept(parser, "MES");
    }
    if (!accept(parser, "URFDLBurfdlb"))
        return refuse(parser, start, "is not a move; moves look like R R' R2 Rw 3Rw 2R x y z");
    bool wide = accept(parser, "wW");
    if (!wide && *start != letter) {
        if (parser->lowercase == LOWERCASE_UNSAID)
            return refuse_lowercase(parser, start);
        wide = parser->lowercase == LOWERCASE_WIDE;
        to = to < 0 && parser->lowercase == LOWERCASE_SLICE ? 2 : to;
    }
    const int last = to >= 0 ? to : wide ? 2 : 1;
    const int first = from >= 0 ? from : wide ? 1 : last;
    if (first < 1 || first > last || last > size)
        return refuse(parser, start, "names a layer that this cube does not have");
    *turn = turn_make(face_from_letter(letter), first, last, 1);
    return true;
}

static bool read_move(NotationParser *parser)
{
    int from = -1;
    int to = read_number(parser);
    if (to >= 0 && parser->at[0] == '-' && digits_at(parser->at + 1)) {
        parser->at++;
        from = to;
        to = read_number(parser);
    }
    Turn turn = {0};
    if (to >= 0 && (!*parser->at || is_among(*parser->at, SPACES ",")))
        return refuse(parser, parser->at - 1, "is a number that belongs to no move");
    if (!read_layers(parser, from, to, &turn))
        return false;
    bool inverse = accept(parser, "'i");
    const int amount = read_number(parser);
    inverse = inverse || accept(parser, "'i");
    if (amount == 0 || amount > 3 || digits_at(parser->at))
        return refuse(parser, parser->at - 1,
                      "turns by other than 1, 2 or 3 quarters; put a space before a layer number");
    turn.quarters = (uint8_t)abs(amount);
    if (parser->is_domino && face_axis(turn.face) != AXIS_Y)
        turn.quarters = 2;
    else if (parser->is_domino && (turn.first > 1 || turn.last == 2))
        return refuse(parser, parser->at - 1, "needs a third layer; a Domino has only U and D");
    return add_turn(parser, inverse ? turn_inverse(turn) : turn);
}

static bool add_copy(NotationParser *parser, int start, int end, bool inverse)
{
    const Turn *turns = parser->moves->turns;
    for (int i = 0; i < end - start; i++)
        if (!add_turn(parser, inverse ? turn_inverse(turns[end - 1 - i]) : turns[start + i]))
            return false;
    return true;
}

static void invert_from(Moves *moves, int start)
{
    for (int low = start, high = moves->count - 1; low <= high; low++, high--) {
        const Turn kept = turn_inverse(moves->turns[low]);
        moves->turns[low] = turn_inverse(moves->turns[high]);
        moves->turns[high] = kept;
    }
}

// Reads what follows a group: 3, *3, ^3 or x3, and a prime. `times` is the number before the group,
// or -1.
static bool repeat_group(NotationParser *parser, int start, int times)
{
    bool inverse = accept(parser, "'i");
    const char *sign = parser->at + strspn(parser->at, " ");
    const char *count = *sign ? sign + 1 + strspn(sign + 1, " ") : sign;
    if (is_among(*sign, "*^") && digits_at(count)) {
        parser->at = count;
    } else if (is_among(*sign, "xX") && digits_at(sign + 1)) {
        if (digits_at(count) > 1 || *count > '2')
            parser->at = count;
        else if (sign == parser->at)
            return refuse(parser, sign, "could repeat or rotate; write (...)2 or (...) x2");
    }
    const int trailing = read_number(parser);
    times = abs(times) * abs(trailing);
    inverse = inverse || accept(parser, "'i");
    if (inverse)
        invert_from(parser->moves, start);
    const int end = parser->moves->count;
    if (times == 0)
        parser->moves->count = start;
    for (int done = 1; done < times && end > start; done++)
        if (!add_copy(parser, start, end, false))
            return false;
    return true;
}

static bool read_sequence(NotationParser *parser, int depth, const char *ends);

// Reads (A), the commutator [A, B] or the conjugate [A: B].
static bool read_group(NotationParser *parser, int depth)
{
    const int times = read_number(parser);
    const char *opening = parser->at++;
    const bool square = *opening == '[';
    if (depth == NOTATION_NESTING_MAX)
        return FAIL(parser->error, ERROR_INPUT, "groups are nested too deeply: the limit is %d",
                    NOTATION_NESTING_MAX);
    const int start = parser->moves->count;
    if (!read_sequence(parser, depth + 1, square ? "],:" : ")"))
        return false;
    const bool commutator = *parser->at == ',';
    if (accept(parser, ",:")) {
        const int middle = parser->moves->count;
        if (!read_sequence(parser, depth + 1, "],:"))
            return false;
        if (is_among(*parser->at, ",:"))
            return refuse(parser, opening, "has over two parts; write [A, B], [A: B] or (A B C)");
        const int end = parser->moves->count;
        if (!add_copy(parser, start, middle, true) ||
            (commutator && !add_copy(parser, middle, end, true)))
            return false;
    }
    if (!accept(parser, square ? "]" : ")"))
        return refuse(parser, opening, "opens a bracket that is never closed");
    return repeat_group(parser, start, times);
}

// Returns whether a solver would write that count after the moves of this line, of this phase or of
// the whole text.
static bool count_is_right(const NotationParser *parser, const MoveCount *count)
{
    const int starts[] = {0, parser->counted, parser->before_line};
    for (int i = 0; i < count->count; i++) {
        bool is_right = false;
        for (size_t s = 0; s < COUNT_OF(starts); s++)
            is_right |= move_count_fits(count->numbers[i], parser->moves->turns + starts[s],
                                        parser->moves->count - starts[s], parser->size);
        if (!is_right)
            return false;
    }
    return true;
}

static bool read_count(NotationParser *parser, const MoveCount *count)
{
    const TextExcerpt typed = text_excerpt(parser->at, count->size);
    if (count->could_be_a_move)
        return refuse(parser, parser->at,
                      "could be a count of the moves or a move; leave a count out, and write a "
                      "move as Fw or 2F");
    if (!count_is_right(parser, count))
        return FAIL(parser->error, ERROR_INPUT,
                    "\"%s\" counts the moves before it, but there are %d; check that none is "
                    "missing, and leave the count out. If it is a move, leave out its brackets",
                    typed.text, parser->moves->count - parser->counted);
    parser->at += count->size;
    parser->counted = parser->moves->count;
    return true;
}

static bool read_sequence(NotationParser *parser, int depth, const char *ends)
{
    while (*parser->at && !is_among(*parser->at, ends)) {
        if (depth == 0 && *parser->at == '\n')
            parser->before_line = parser->moves->count;
        if (accept(parser, SPACES ",;."))
            continue;
        if (is_among(*parser->at, ")]"))
            return refuse(parser, parser->at, "closes a bracket that is not open");
        MoveCount count;
        const bool is_count = depth == 0 && move_count_read(parser->at, parser->size, &count) &&
                              (!count.could_be_a_move || count_is_right(parser, &count));
        const bool is_group = is_among(parser->at[digits_at(parser->at)], "([");
        bool ok = false;
        if (is_count)
            ok = read_count(parser, &count);
        else if (is_group)
            ok = read_group(parser, depth);
        else
            ok = read_move(parser);
        if (!ok)
            return false;
    }
    return true;
}

static bool check_puzzle(const PastedMoves *pasted, int size, Error *error)
{
    return !pasted->puzzle || (int)pasted->puzzle == size ||
           FAIL(error, ERROR_INPUT, "these moves are for the %s, not the %s",
                puzzle_name(pasted->puzzle), puzzle_name((Puzzle)size)) ||
           FAIL_SUGGESTING(error, "", "--puzzle %s", puzzle_name(pasted->puzzle));
}

Puzzle notation_puzzle(const char *text)
{
    PastedMoves pasted;
    if (!pasted_read(text, &pasted, &(Error){0}))
        return PUZZLE_UNSAID;
    free(pasted.moves);
    // The viewers show a 3x3x3 unless the link names another puzzle.
    return pasted.is_link && !pasted.puzzle ? PUZZLE_3X3X3 : pasted.puzzle;
}

bool notation_parse(const char *text, int size, Lowercase lowercase, Moves *moves, Error *error)
{
    moves->count = 0;
    PastedMoves pasted;
    if (!pasted_read(text, &pasted, error))
        return false;
    const bool is_domino = size == PUZZLE_DOMINO;
    NotationParser parser = {.text = pasted.moves,
                             .at = pasted.moves,
                             .size = is_domino ? DOMINO_WIDTH : size,
                             .is_domino = is_domino,
                             .lowercase = lowercase,
                             .moves = moves,
                             .error = error};
    if (lowercase == LOWERCASE_UNSAID && !pasted.is_link &&
        is_all_lower_case_with_wide_moves(pasted.moves))
        parser.lowercase = LOWERCASE_FACE;
    else if (lowercase == LOWERCASE_UNSAID && (parser.size == 3 || pasted.is_link))
        parser.lowercase = LOWERCASE_WIDE;
    const bool ok = check_puzzle(&pasted, size, error) && read_sequence(&parser, 0, "");
    free(pasted.moves);
    return ok;
}
