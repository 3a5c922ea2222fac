// Solves for colours and gains by the Schur complement, as in bundle adjustment. A frame's gain is
// coupled only to the colours. So the gains are eliminated, the 18 colour values are solved for,
// and the gains follow by back-substitution.
#include "vision/colour/fit/gains.h"

#include "common/picture/opencv.h"

#include <math.h>

enum { UNKNOWNS = 3 * COLOUR_COUNT };

// The priors on the light, as standard deviations of a logarithm.
static const double EXPOSURE_SPREAD = 0.4;
static const double CAST_SPREAD = 0.05;
static const double DISTINCT_HUE = 0.1;
static const double LIKENESS_WEIGHT = 6;
static const double CHI_SQUARE_99 = 11.3; // for three channels
static const double LONGEST_STEP = 0.5;

// The normal equations of one frame's gain.
typedef struct {
    Matrix3 hessian[COLOUR_COUNT]; // the curvature that it shares with each colour
    Matrix3 by_colour[COLOUR_COUNT]; // the same, transposed
    Matrix3 inverse; // of its own curvature
    Triple slope;
} GainSystem;

// The normal equations of the colours.
typedef struct {
    double curvature[UNKNOWNS][UNKNOWNS];
    Triple slope[COLOUR_COUNT];
} ColourSystem;

static void add_block(ColourSystem *system, int row, int column, double scale, const Matrix3 *block)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            system->curvature[3 * row + i][3 * column + j] += scale * block->at[i][j];
}

static void eliminate_gain(const GainSystem *gain, ColourSystem *system)
{
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        const Matrix3 share = matrix_product(&gain->by_colour[colour], &gain->inverse);
        system->slope[colour] =
            triple_plus(system->slope[colour], -1, matrix_times(&share, gain->slope));
        for (int other = 0; other < COLOUR_COUNT; other++) {
            const Matrix3 block = matrix_product(&share, &gain->hessian[other]);
            add_block(system, colour, other, -1, &block);
        }
    }
}

static Triple stepped(Triple value, Triple change)
{
    return triple_plus(value, 1 / fmax(1, sqrt(triple_dot(change, change)) / LONGEST_STEP), change);
}

// Returns the cost of a prior that a cube's colours differ. Without it, two faces of one colour
// each are too easily taken for one colour under two lights.
static double likeness_cost(const ColourModel *model)
{
    const Matrix3 spread = matrix_of_noise(DISTINCT_HUE, EXPOSURE_SPREAD);
    Matrix3 metric;
    matrix_invert(&spread, &metric);
    double likeness = 1;
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (int other = 0; other < colour; other++)
            likeness *= 1 + 1 / (0.05 + matrix_squared_length(&metric,
                                                              triple_plus(model->colour[colour], -1,
                                                                          model->colour[other])));
    return LIKENESS_WEIGHT * log(likeness);
}

double gains_fit(ColourModel *model, int frames, const GainSumsTable *table)
{
    const Matrix3 spread = matrix_of_noise(CAST_SPREAD, EXPOSURE_SPREAD);
    Matrix3 prior;
    const double prior_volume = matrix_invert(&spread, &prior);
    GainSystem gains[READINGS_FRAMES_MAX];
    ColourSystem system = {0};
    double log_determinant = 0;
    for (int frame = 0; frame < frames; frame++) {
        GainSystem *gain = &gains[frame];
        Matrix3 curvature = prior;
        *gain = (GainSystem){0};
        gain->slope = triple_plus(gain->slope, -1, matrix_times(&prior, model->gain[frame]));
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            const GainSums *sums = &table->of[frame][colour];
            const Triple gain_response =
                triple_plus((Triple){{1, 1, 1}}, 1, model->shading[colour]);
            Matrix3 hessian;
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++) {
                    hessian.at[i][j] = model->precision[colour].at[i][j] * sums->responses.at[i][j];
                    gain->by_colour[colour].at[i][j] = hessian.at[i][j] * gain_response.at[j];
                    gain->hessian[colour].at[i][j] = hessian.at[i][j] * gain_response.at[i];
                    curvature.at[i][j] +=
                        hessian.at[i][j] * gain_response.at[i] * gain_response.at[j];
                }
            add_block(&system, colour, colour, 1, &hessian);
            gain->slope = triple_plus(gain->slope, 1, triple_times(gain_response, sums->slope));
            system.slope[colour] = triple_plus(system.slope[colour], 1, sums->slope);
        }
        log_determinant += log(matrix_invert(&curvature, &gain->inverse) * prior_volume);
        eliminate_gain(gain, &system);
    }
    // Any colour is as likely as another; this only damps the steps.
    for (int i = 0; i < UNKNOWNS; i++)
        system.curvature[i][i] += 1;
    Triple changes[COLOUR_COUNT] = {0};
    log_determinant +=
        log(fmax(1, opencv_solve_definite((double *)system.curvature, (double *)system.slope,
                                          UNKNOWNS, (double *)changes)));
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        model->colour[colour] = stepped(model->colour[colour], changes[colour]);
    double squares = 0;
    for (int frame = 0; frame < frames; frame++) {
        Triple slope = gains[frame].slope;
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            slope = triple_plus(slope, -1,
                                matrix_times(&gains[frame].hessian[colour], changes[colour]));
        model->gain[frame] =
            stepped(model->gain[frame], matrix_times(&gains[frame].inverse, slope));
        squares += matrix_squared_length(&prior, model->gain[frame]);
    }
    return (squares + log_determinant) / 2 + likeness_cost(model);
}

bool gains_may_be_one_colour(const ColourModel *model, const PreparedReadings *prepared, int colour,
                             int other)
{
    const ToneCurve *curve = &prepared->curve;
    Triple difference;
    double slope = 0;
    for (int i = 0; i < 3; i++)
        difference.at[i] =
            log((tone_curve_at(curve->level, model->colour[colour].at[i], &slope) + curve->floor) /
                (tone_curve_at(curve->level, model->colour[other].at[i], &slope) + curve->floor));
    const Matrix3 spread = matrix_of_noise(CAST_SPREAD, EXPOSURE_SPREAD);
    Matrix3 precision;
    matrix_invert(&spread, &precision);
    return matrix_squared_length(&precision, difference) / 2 < CHI_SQUARE_99;
}
