// Decides whether a scan is refused, and writes the reason. refusal.h lists the rules.
#include "vision/refusal/refusal.h"

#include "common/puzzle/legality.h"
#include "vision/colour/fit/gains.h"
#include "vision/colour/likelihood.h"
#include "vision/refusal/advice.h"
#include "vision/refusal/plain_face.h"

#include <math.h>

enum { DOUBTS_NAMED_MAX = 24 };

// A sticker is overruled if it fits another colour better by this much, in natural log odds.
static const double OVERRULED = 3;
// A sticker with greater odds than this of being another colour is named as in doubt.
static const double DOUBTFUL_ODDS = 1.0 / 99;
// A refusal asks for an unseen sticker that has greater odds than this of being another colour.
static const double NEEDED_ODDS = 0.0002;
// With lower odds than this, a mistake is named only as something to try after a second scan.
static const double SURE_MISTAKE_ODDS = 3;

// Counts the stickers that look unlike the colour that the hypothesis gives them, and marks them as
// doubtful.
static int count_overruled(const Hypothesis *hypothesis, const PreparedReadings *prepared,
                           bool *doubtful)
{
    bool overruled[STICKERS_MAX] = {0};
    for (int i = 0; i < prepared->readings->count; i++) {
        const int sticker = prepared->readings->items[i].sticker;
        overruled[sticker] |= prepared->reading_count[sticker] == 1 &&
                              likelihood_is_far_off(&hypothesis->model, prepared, i,
                                                    hypothesis->seen.colour[sticker]);
    }
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(hypothesis->seen.size); sticker++) {
        const double *costs = hypothesis->costs.cost[sticker];
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            overruled[sticker] |=
                costs[colour] + OVERRULED < costs[hypothesis->seen.colour[sticker]];
        doubtful[sticker] |= overruled[sticker];
        count += overruled[sticker];
    }
    return count;
}

void refusal_append_doubts(const Scan *scan, Error *error)
{
    const int size = scan->cube.size;
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        if (scan->doubtful[sticker] && count++ < DOUBTS_NAMED_MAX)
            error_append(error, "%s %s", count == 1 ? "; stickers in doubt:" : "",
                         sticker_name(size, sticker).text);
    if (count > DOUBTS_NAMED_MAX)
        error_append(error, " and %d more", count - DOUBTS_NAMED_MAX);
}

static bool fail_for_turns(const AlternativeOdds *odds_against, double most_odds, Error *error)
{
    error_record(error, ERROR_FAILED,
                 "the photos are not all upright, and different cubes fit, "
                 "depending on how these are turned:");
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (odds_against->turn_odds[face] > most_odds)
            error_append(error, " %c", FACE_LETTERS[face]);
    error_append(error, ". Take all six upright, as in the net");
    return false;
}

// Pictures of one plain face, in changing light, would pass for several faces of a solved cube. One
// repeat does no harm: five plain faces leave the sixth no choice. If there are more, this marks
// their stickers as doubtful and returns true.
static bool has_repeated_faces(const Hypotheses *hypotheses, Scan *scan)
{
    const Cube *seen = &hypotheses->best->seen;
    const int area = seen->size * seen->size;
    bool suspect[FACE_COUNT] = {0};
    int repeats = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        for (Face other = FACE_U; other < face; other++)
            if (hypothesis_face_is_plain(seen, face) && hypothesis_face_is_plain(seen, other) &&
                gains_may_be_one_colour(&hypotheses->best->model, &hypotheses->prepared,
                                        seen->colour[face * (size_t)area],
                                        seen->colour[other * (size_t)area]))
                suspect[face] = suspect[other] = true;
        repeats += suspect[face];
    }
    for (int sticker = 0; repeats > 1 && sticker < sticker_count(seen->size); sticker++)
        scan->doubtful[sticker] |= suspect[sticker / area];
    return repeats > 1;
}

// Returns whether a colour was seen on one sticker only, and looks like another colour. Any odd
// reading of that other colour would fit as well, while the real colour was never seen.
static bool has_lone_colour(const Hypotheses *hypotheses)
{
    const Hypothesis *best = hypotheses->best;
    int seen[COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(best->seen.size); sticker++)
        seen[best->seen.colour[sticker]] += hypotheses->prepared.reading_count[sticker] > 0;
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (int other = 0; seen[colour] == 1 && other < COLOUR_COUNT; other++)
            if (other != colour && seen[other] &&
                gains_may_be_one_colour(&best->model, &hypotheses->prepared, colour, other))
                return true;
    return false;
}

// Returns how many overruled stickers are allowed. A 2x2x2 with turned photos is allowed none: six
// faces of four stickers, each turned any way, too easily make a legal cube by chance.
static int most_overruled(const Hypothesis *hypothesis, const VisionTuning *tuning)
{
    if (hypothesis->cube.size == SIZE_SMALLEST && !turns_are_upright(hypothesis->mapping.turns))
        return 0;
    return tuning->most_overruled * sticker_count(hypothesis->cube.size) / STICKERS_MAX;
}

// Whatever is wrong with a scan, some mistake tends to fit it a little better. So one is named only
// if it has most of the odds, and explains the readings as well as an accepted cube must.
static bool has_likely_mistake(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                               const VisionTuning *tuning)
{
    const Hypothesis *hypothesis = &odds_against->mistaken;
    return hypothesis->mapping.mistake.kind != MISTAKE_NONE &&
           odds_against->mistaken_odds >
               fmax((odds_against->total + odds_against->harmless_odds) / 2,
                    1 - tuning->least_confidence) &&
           count_overruled(hypothesis, &hypotheses->prepared, (bool[STICKERS_MAX]){0}) <=
               most_overruled(hypothesis, tuning);
}

// Returns the part of the general advice that concerns the faces.
static const char *faces_to_check(CaptureMethod capture)
{
    if (capture == CAPTURE_UPRIGHT)
        return ", that each face is upright and in its place,";
    return capture == CAPTURE_PHOTOS ? ", that each face is in its place," : "";
}

// Asks for the stickers without a reading that would lessen the doubt, and returns whether there
// are any. A robot looks at those again by itself.
static bool ask_for_unseen(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                           Error *error)
{
    if (hypotheses->capture == CAPTURE_ROBOT)
        return false;
    const int size = hypotheses->best->cube.size;
    int count = 0;
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        if (!hypotheses->prepared.reading_count[sticker] &&
            odds_against->sticker_odds[sticker] > NEEDED_ODDS)
            error_append(error, "%s %s", count++ ? "" : ". Give readings for the unseen stickers",
                         sticker_name(size, sticker).text);
    return count > 0;
}

static bool fail_for_unseen(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                            Error *error)
{
    error_record(error, ERROR_FAILED, "different cubes fit the stickers that were seen");
    ask_for_unseen(hypotheses, odds_against, error);
    return false;
}

static void name_next_step(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                           const VisionTuning *tuning, Error *error)
{
    const bool has_asked = ask_for_unseen(hypotheses, odds_against, error);
    if (has_likely_mistake(hypotheses, odds_against, tuning))
        advice_append(odds_against->mistaken.mapping, &odds_against->mistaken.cube,
                      odds_against->mistaken_odds > SURE_MISTAKE_ODDS, error);
    else if (!has_asked || odds_against->mistake_odds > 1)
        error_append(error, ". Check the light%s and that no piece is twisted",
                     faces_to_check(hypotheses->capture));
}

static double most_of(const double *values, int count)
{
    double most = 0;
    for (int i = 0; i < count; i++)
        most = fmax(most, values[i]);
    return most;
}

bool refusal_check(const Hypotheses *hypotheses, const AlternativeOdds *odds_against,
                   const VisionTuning *tuning, Scan *scan, Error *error)
{
    const Hypothesis *best = hypotheses->best;
    const int count = sticker_count(best->cube.size);
    // Many slight doubts can add up to a refusal, and the worst of them are then named.
    const bool unsure = scan->confidence < tuning->least_confidence;
    const double worst = most_of(odds_against->sticker_odds, count);
    const double most_odds = fmin(DOUBTFUL_ODDS, unsure ? worst / 2 : INFINITY);
    for (int sticker = 0; sticker < count; sticker++)
        scan->doubtful[sticker] = odds_against->sticker_odds[sticker] > most_odds;
    const int overruled = count_overruled(best, &hypotheses->prepared, scan->doubtful);
    const double worst_turn = most_of(odds_against->turn_odds, FACE_COUNT);
    if (has_repeated_faces(hypotheses, scan))
        error_record(error, ERROR_FAILED, "several faces look the same");
    else if (plain_face_mark_outliers(hypotheses->prepared.readings, &best->seen, scan->doubtful))
        error_record(error, ERROR_FAILED, "a face that seems plain has stickers that stand out");
    else if (unsure && !overruled && odds_against->unseen_odds > 1.0 / 2 &&
             hypotheses->capture != CAPTURE_ROBOT)
        return fail_for_unseen(hypotheses, odds_against, error);
    else if (overruled > most_overruled(best, tuning) ||
             (odds_against->mistake_odds > 1 && worst > 1))
        error_record(error, ERROR_FAILED, "the colours seen make no legal cube");
    else if (unsure && worst_turn > fmax(worst, odds_against->mistake_odds) &&
             !odds_against->rests_on_upright)
        return fail_for_turns(odds_against, worst_turn / 100, error);
    else if (unsure)
        error_record(error, ERROR_FAILED, "the scan is too unsure (confidence %.3f)",
                     scan->confidence);
    else if (has_lone_colour(hypotheses))
        return FAIL(error, ERROR_FAILED,
                    "one colour was seen too seldom to be told from another; give readings for "
                    "more of the unseen stickers");
    else
        return true;
    refusal_append_doubts(scan, error);
    name_next_step(hypotheses, odds_against, tuning, error);
    return false;
}
