// Tests the matching of pieces to slots against brute force.
#include "common/puzzle/permutation.h"
#include "tests/support/support.h"
#include "vision/inference/pieces/matching.h"

#include <math.h>

static double cost_of(const PieceCosts *costs, const Arrangement *arrangement)
{
    double total = 0;
    for (int slot = 0; slot < 5; slot++)
        total += costs->cost[slot][arrangement->piece[slot]][arrangement->twist[slot]];
    return total;
}

TEST(matching_equals_trying_everything)
{
    static PieceCosts costs;
    Random random = {.state = 1};
    for (int round = 0; round < 42; round++) {
        const Orbit orbit = {.slots = 5, .facets = 3, .twists = 1 + round % 3};
        for (int i = 0; i < 75; i++)
            costs.cost[i / 15][i / 3 % 5][i % 3] = random_below(&random, 20) - 5;
        double least_free = INFINITY;
        double least[2] = {INFINITY, INFINITY};
        for (int i = 0; i < 120 * pow(orbit.twists, 5); i++) {
            Arrangement tried = {0};
            permutation_unrank((uint32_t)i % 120, tried.piece, 5);
            for (int slot = 0, twists = i / 120; slot < 5; slot++, twists /= orbit.twists)
                tried.twist[slot] = (uint8_t)(twists % orbit.twists);
            least_free = fmin(least_free, cost_of(&costs, &tried));
            const int parity = permutation_parity(tried.piece, 5);
            if (pieces_net_twist(&orbit, &tried) == 0)
                least[parity] = fmin(least[parity], cost_of(&costs, &tried));
        }
        const Assignment unbound = matching_relaxed(&costs, &orbit);
        assert_true(unbound.cost == least_free &&
                    cost_of(&costs, &unbound.arrangement) == least_free);
        Assignment found[2];
        matching_legal(&costs, &orbit, fmax(least[0], least[1]) - least_free + 0.5, found);
        for (int parity = 0; parity < 2; parity++) {
            const Arrangement *arrangement = &found[parity].arrangement;
            assert_true(found[parity].cost == least[parity] &&
                        cost_of(&costs, arrangement) == least[parity]);
            assert_int_equal(permutation_parity(arrangement->piece, 5), parity);
            assert_int_equal(pieces_net_twist(&orbit, arrangement), 0);
        }
    }
}

RUN_TESTS(CASE(matching_equals_trying_everything))
