#include "common/puzzle/permutation.h"
#include "tests/support/support.h"
#include "vision/colour/matching.h"

#include <math.h>

TEST(matching_equals_trying_everything)
{
    static PieceCosts costs;
    Random random = {.state = 1};
    for (int round = 0; round < 40; round++) {
        const Orbit orbit = {.slots = 5, .facets = 3, .twists = round % 2 ? 3 : 1};
        for (int i = 0; i < 75; i++)
            costs.cost[i / 15][i / 3 % 5][i % 3] = random_below(&random, 20) - 5;
        double least = INFINITY;
        for (int i = 0; i < 120 * (round % 2 ? 243 : 1); i++) {
            Arrangement tried = {0};
            permutation_unrank((uint32_t)i % 120, tried.piece, 5);
            double total = 0;
            for (int slot = 0, twists = i / 120; slot < 5; slot++, twists /= 3) {
                tried.twist[slot] = (uint8_t)(twists % 3);
                total += costs.cost[slot][tried.piece[slot]][twists % 3];
            }
            least = pieces_net_twist(&orbit, &tried) == 0 ? fmin(least, total) : least;
        }
        Arrangement found = {0};
        assert_true(matching_legal(&costs, &orbit, &found) == least);
        for (int slot = 0; slot < 5; slot++)
            least -= costs.cost[slot][found.piece[slot]][found.twist[slot]];
        assert_true(least == 0 && pieces_net_twist(&orbit, &found) == 0);
    }
}

RUN_TESTS(CASE(matching_equals_trying_everything))
