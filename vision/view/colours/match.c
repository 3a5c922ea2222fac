// Readings follow Student's t. A clipped channel is censored: it gives only a lower bound, so it
// has the probability of reaching that bound in place of a density. Channels are taken one at a
// time, each given the earlier ones, and the clipped ones last.
#include "vision/view/colours/match.h"

#include "vision/view/colours/appearance.h"

enum { DEGREES = 7 }; // of freedom

// Of that t in 0 to 3 dimensions: its density at the peak, and its median squared length.
static const double PEAKS[] = {1, 0.385, 0.159, 0.07};
static const double MEDIAN_SQUARES[] = {0, 0.5, 1.5, 2.6};
// The tail of that t is very near to that of a logistic distribution of this scale.
static const double LOGISTIC_SCALE = 0.62;
static const double FURTHEST_BOUND = 30; // in scales
static const double BOUND_SHARE = 0.8; // of a channel's variance, that a bound in its tail removes
// 1 reading in 10,000 shows no sticker, and may be anywhere in the space of tones.
static const double STRAY_LIKELIHOOD = 1e-4 / 2.2;

// The channels that are still to come, given the earlier ones.
typedef struct {
    Triple surprise; // the reading, less what is now expected
    Matrix3 scatter;
} Remainder;

// Takes one channel's surprise as given. That removes `share` of the variance that it explains.
static void condition_on(Remainder *rest, int channel, double share)
{
    const double *row = rest->scatter.at[channel];
    const Triple column = {{row[0], row[1], row[2]}};
    const double inverse = 1 / column.at[channel];
    const Matrix3 explained = matrix_outer(column);
    rest->surprise = triple_plus(rest->surprise, -rest->surprise.at[channel] * inverse, column);
    matrix_add(&rest->scatter, -share * inverse, &explained);
}

static void match_unclipped(Triple tone, Remainder *rest, ColourMatch *match)
{
    double determinant = 1;
    for (int i = 0; i < 3; i++) {
        if (tone.at[i] >= TONE_CLIPPED)
            continue;
        match->channels++;
        match->squares += rest->surprise.at[i] * rest->surprise.at[i] / rest->scatter.at[i][i];
        determinant *= rest->scatter.at[i][i];
        if (match->channels < 3)
            condition_on(rest, i, 1);
    }
    const double near = DEGREES / (DEGREES + match->squares);
    double power = 1 / determinant;
    for (int i = 0; i < DEGREES + match->channels; i++)
        power *= near;
    match->likelihood = PEAKS[match->channels] * sqrt(power);
    match->weight = near * (DEGREES + match->channels) / DEGREES;
}

static void match_clipped(Triple tone, Remainder *rest, ColourMatch *match)
{
    double squares = 0; // of the bounds that are beyond what is expected
    for (int i = 0; i < 3; i++) {
        if (tone.at[i] < TONE_CLIPPED)
            continue;
        const double scale = LOGISTIC_SCALE * sqrt(rest->scatter.at[i][i] / match->weight);
        const double bound =
            fmax(-FURTHEST_BOUND, fmin(FURTHEST_BOUND, rest->surprise.at[i] / scale));
        const double odds = exp(-bound);
        const double probability = odds / (1 + odds);
        const double mean_excess = scale * log1p(odds) / probability;
        match->likelihood *= probability;
        match->is_open[i] = bound < 0;
        match->miss.at[i] += mean_excess;
        squares += bound > 0 ? pow(bound * LOGISTIC_SCALE, 2) : 0;
        rest->surprise.at[i] += mean_excess;
        condition_on(rest, i, BOUND_SHARE * (1 - probability));
    }
    match->weight *= DEGREES / (DEGREES + squares);
}

ColourMatch colour_match(Triple tone, Triple expected, Matrix3 scatter)
{
    ColourMatch match = {.miss = triple_plus(tone, -1, expected)};
    Remainder rest = {match.miss, scatter};
    match_unclipped(tone, &rest, &match);
    if (match.channels < 3)
        match_clipped(tone, &rest, &match);
    match.weight *= match.likelihood / (match.likelihood + STRAY_LIKELIHOOD);
    match.likelihood += STRAY_LIKELIHOOD;
    return match;
}

double colour_match_lead(const ColourMatch *one, const ColourMatch *other)
{
    return log(one->likelihood / other->likelihood);
}

double colour_match_noise(const ColourMatch *match)
{
    return match->squares / MEDIAN_SQUARES[match->channels];
}
