// The learning of a cost model. An axial move's price is what it adds to the score when it is put
// between other moves, which includes whatever must happen between two axes.
#include "solver/search/cost_model.h"

#include "common/base/maths/random.h"

#include <math.h>

enum {
    CONTEXTS = 6, // for each axis
    CONTEXT_MOVES = 3, // before the move that is priced, and after it
    // A dearer move is underpriced: a search would put it off for too long, though the cube needs
    // it.
    DEAREST_TIMES = 5,
    CHEAPEST_MOST = AXIAL_COST_MAX / DEAREST_TIMES,
    KINDS = 9,
};

// A price that varies less than this share between contexts belongs to the move's own faces.
static const double STEADY_SHARE = 0.1;
// A finer unit must lower the mean error of rounding by this share of a price.
static const double WORTHWHILE_SHARE = 0.02;
// With finer costs, a cost map would be far from full at its greatest radius.
static const double GROWTH_LEAST = 2.2;
// The number of sequences of outer moves grows by this factor with each move.
static const double OUTER_BRANCHING = 13.35;

typedef struct {
    double sum, squares;
    int count;
} PriceSamples;

typedef struct {
    Score *score;
    void *context;
    MoveMask usable;
    PriceSamples samples[AXIAL_COUNT];
} Pricing;

static bool is_usable(const Pricing *pricing, int axial)
{
    MovePath path = {0};
    axial_append(axial, &path);
    bool all = path.length > 0;
    for (int i = 0; i < path.length; i++)
        all &= pricing->usable >> path.moves[i] & 1;
    return all;
}

// Returns a number that an axial move shares with those that symmetries turn it into.
static int kind_of(int axial)
{
    const int one = axial & 3;
    const int other = axial >> 2 & 3;
    if (one % 2 && other % 2)
        return one == other ? 2 : KINDS - 1;
    return one % 2 + other % 2 + 3 * ((one == 2) + (other == 2));
}

static int64_t score_of(const Pricing *pricing, const MovePath *path)
{
    Turn turns[SOLUTION_MAX];
    return pricing->score(pricing->context, turns, path_to_turns(path, 0, turns), 0);
}

// Scores each axial move about one axis between the same random moves.
static void sample_context(Pricing *pricing, int axis, Random *random)
{
    uint8_t around[2 * CONTEXT_MOVES];
    int axes[2 * CONTEXT_MOVES];
    axes[CONTEXT_MOVES - 1] = (axis + 1 + random_below(random, 2)) % AXIS_COUNT;
    axes[CONTEXT_MOVES] = AXIS_COUNT - axis - axes[CONTEXT_MOVES - 1];
    for (int i = CONTEXT_MOVES - 2; i >= 0; i--) {
        const int mirrored = 2 * CONTEXT_MOVES - 1 - i;
        axes[i] = (axes[i + 1] + 1 + random_below(random, 2)) % AXIS_COUNT;
        axes[mirrored] = (axes[mirrored - 1] + 1 + random_below(random, 2)) % AXIS_COUNT;
    }
    for (int i = 0; i < 2 * CONTEXT_MOVES; i++) {
        const MoveMask moves = pricing->usable & 0777U << 9 * axes[i];
        around[i] = (uint8_t)moves_pick(moves, random_below(random, __builtin_popcount(moves)));
    }
    int64_t without = 0; // the first axial move of an axis turns nothing
    for (int axial = AXIAL_PER_AXIS * axis; axial_axis(axial) == axis; axial++) {
        if (axial > axial_inverse(axial) || (axial % AXIAL_PER_AXIS && !is_usable(pricing, axial)))
            continue;
        MovePath path = {0};
        for (int i = 0; i < 2 * CONTEXT_MOVES; i++) {
            if (i == CONTEXT_MOVES)
                axial_append(axial, &path);
            path.moves[path.length++] = around[i];
        }
        if (axial % AXIAL_PER_AXIS == 0) {
            without = score_of(pricing, &path);
            continue;
        }
        const double price = (double)(score_of(pricing, &path) - without);
        PriceSamples *samples = &pricing->samples[axial];
        *samples = (PriceSamples){samples->sum + price, samples->squares + price * price,
                                  samples->count + 1};
    }
}

// Writes each axial move's price, or 0. Where prices depend on the moves around, as when the rig
// turns the whole cube, no face stays in one place, and all moves of a kind get their mean. Returns
// whether the prices are steady instead.
static bool find_prices(const Pricing *pricing, double prices[AXIAL_COUNT])
{
    PriceSamples kinds[KINDS] = {0};
    bool are_steady = true;
    for (int axial = 0; axial < AXIAL_COUNT; axial++) {
        const PriceSamples *own = &pricing->samples[axial];
        kinds[kind_of(axial)].sum += own->sum;
        kinds[kind_of(axial)].count += own->count;
        are_steady &=
            own->count * own->squares <= (1 + STEADY_SHARE * STEADY_SHARE) * own->sum * own->sum;
    }
    for (int axial = 0; axial < AXIAL_COUNT; axial++) {
        const int sampled = axial < axial_inverse(axial) ? axial : axial_inverse(axial);
        const PriceSamples *own = are_steady ? &pricing->samples[sampled] : &kinds[kind_of(axial)];
        prices[axial] = is_usable(pricing, axial) ? fmax(1, own->sum / own->count) : 0;
    }
    return are_steady;
}

// Rounds the prices so that the least becomes `cheapest`, and fits the unit. Returns the mean error
// as a share of the price. A search makes dear moves seldom, so they count for little.
static double round_prices(const double prices[AXIAL_COUNT], int cheapest, AxialCosts *model,
                           double *unit)
{
    double least = INFINITY;
    for (int axial = 0; axial < AXIAL_COUNT; axial++)
        least = prices[axial] > 0 ? fmin(least, prices[axial]) : least;
    double weights[AXIAL_COUNT];
    double price_sum = 0;
    double cost_sum = 0;
    for (int axial = 0; axial < AXIAL_COUNT; axial++) {
        model->of[axial] = (uint8_t)round(cheapest * fmin(DEAREST_TIMES, prices[axial] / least));
        weights[axial] = exp(-2.5 * prices[axial] / least);
        price_sum += weights[axial] * prices[axial];
        cost_sum += weights[axial] * model->of[axial];
    }
    *unit = price_sum / cost_sum;
    double error = 0;
    for (int axial = 0; axial < AXIAL_COUNT; axial++)
        error += weights[axial] * fabs(prices[axial] - *unit * model->of[axial]);
    return error / price_sum;
}

// Returns whether the number of sequences grows by GROWTH_LEAST with each 1 of their cost. Two of
// the three axes may follow each move.
static bool is_coarse_enough(const AxialCosts *model)
{
    double sum = 0;
    for (int axial = 0; axial < AXIAL_COUNT; axial++)
        sum += model->of[axial] ? pow(GROWTH_LEAST, -model->of[axial]) : 0;
    return 2 * sum >= AXIS_COUNT;
}

// Returns the mean cost for each move of a random sequence.
static double mean_cost(const AxialCosts *model)
{
    double cost = 0;
    double moves = 0;
    for (int axial = 0; axial < AXIAL_COUNT; axial++) {
        MovePath path = {0};
        axial_append(axial, &path);
        const double chance = model->of[axial] ? pow(OUTER_BRANCHING, -path.length) : 0;
        cost += chance * model->of[axial];
        moves += chance * path.length;
    }
    return cost / moves;
}

void cost_model_learn(MoveCosts *costs, Score *score, void *context)
{
    Pricing pricing = {
        .score = score, .context = context, .usable = MOVES_OUTER & ~costs->avoided_moves};
    Random random = {.state = 1};
    for (int i = 0; i < AXIS_COUNT * CONTEXTS; i++)
        sample_context(&pricing, i % AXIS_COUNT, &random);
    double prices[AXIAL_COUNT];
    const bool are_steady = find_prices(&pricing, prices);
    double least_error = INFINITY;
    for (int cheapest = 1; cheapest <= CHEAPEST_MOST; cheapest++) {
        AxialCosts model;
        double unit = 0;
        const double error = round_prices(prices, cheapest, &model, &unit);
        if (error < least_error - WORTHWHILE_SHARE && (cheapest == 1 || is_coarse_enough(&model))) {
            least_error = error;
            costs->axial = model;
            costs->unit = unit;
        }
    }
    // A move that is put between others can spoil what they saved together, and so seem too dear.
    // Too great a unit would make the search drop solutions that it should score.
    if (!are_steady)
        costs->unit = fmin(costs->unit, costs->typical[STAGE_FINISH] / mean_cost(&costs->axial));
    costs->unit = fmax(1, costs->unit);
}
