// Tests of confidence intervals, of what makes a machine, and of what makes a scrambled cube.
#include "common/puzzle/pieces.h"
#include "controller/history/figures/uncertainty.h"
#include "controller/history/scrambled.h"
#include "controller/history/storage/machine_key.h"
#include "tests/support/support.h"

#include <math.h>

static void check_interval(Estimate estimate, double low, double high, double tolerance)
{
    if (!(fabs(estimate.low - low) <= tolerance && fabs(estimate.high - high) <= tolerance))
        fail_msg("%f to %f is not %f to %f", estimate.low, estimate.high, low, high);
}

// Returns a sample with a mean of 0 and a standard error of 1.
static SampleSums unit_sample(int count)
{
    return (SampleSums){count, 0, (double)count * (count - 1)};
}

TEST(means_have_the_intervals_of_the_t_table)
{
    check_interval(uncertainty_of_mean(unit_sample(2)), -12.706, 12.706, 0.002);
    check_interval(uncertainty_of_mean(unit_sample(5)), -2.776, 2.776, 0.002);
    check_interval(uncertainty_of_mean(unit_sample(121)), -1.980, 1.980, 0.002);
    // Two like samples of 6 have 10 degrees of freedom. With no spread in one, the other's 5 count.
    check_interval(uncertainty_of_mean_difference(unit_sample(6), unit_sample(6)), -2.228 * M_SQRT2,
                   2.228 * M_SQRT2, 0.002);
    check_interval(uncertainty_of_mean_difference(unit_sample(6), (SampleSums){2, 20, 200}),
                   10 - 2.571, 10 + 2.571, 0.002);
    assert_true(isnan(uncertainty_of_mean((SampleSums){1, 5, 25}).low));
    assert_true(isnan(uncertainty_of_mean_difference((SampleSums){0}, unit_sample(3)).value));
}

TEST(rates_have_score_intervals_even_with_no_failure)
{
    check_interval(uncertainty_of_rate((Proportion){0, 20}), 0, 0.1611, 0.0001);
    check_interval(uncertainty_of_rate((Proportion){81, 263}), 0.2553, 0.3662, 0.0001);
    check_interval(uncertainty_of_rate_difference((Proportion){48, 80}, (Proportion){56, 70}),
                   0.0524, 0.3339, 0.0001);
    assert_true(isnan(uncertainty_of_rate((Proportion){0}).value));
}

TEST(a_machine_changes_with_its_settings_but_not_with_their_layout)
{
    static const char text[] = "[turn]\nquarter_ms = 60\nhalf_ms = 90\n";
    json_t *pictures = json_pack("{s{s{}} sf}", "motors", "R.wrist", "colour_noise", 0.5);
    json_t *motors = json_pack("{s{s{s{si}}}}", "motors", "R.wrist", "speed", "value", 900);
    const int64_t key = machine_key(text, NULL);
    assert_true(key == machine_key("; new\n[Turn]\nhalf_ms=90 ; was 80\n\nquarter_ms = 60\n"
                                   "[console]\nlisten = off\n",
                                   pictures));
    assert_true(key != machine_key("[turn]\nquarter_ms = 90\nhalf_ms = 60\n", NULL));
    assert_true(key != machine_key(text, motors));
    json_decref(pictures);
    json_decref(motors);
}

static void check_fault(ScrambleFacts facts, const char *fault)
{
    assert_string_equal(scrambled_find_fault(&facts).text, fault);
}

TEST(only_a_cube_that_could_be_a_random_one_counts)
{
    Random random = {.state = 1};
    for (int i = 0; i < 100; i++)
        check_fault((ScrambleFacts){pieces_random_cube(3 + i % 2, &random), .solved_in = 40}, "");
    const Cube cube = pieces_random_cube(4, &random);
    check_fault((ScrambleFacts){scrambled("Uw"), .is_drawn = true}, "it was 1 move from solved");
    check_fault((ScrambleFacts){scrambled("R Uw F' Rw2 D Fw"), .solved_in = 40},
                "too many neighbouring stickers matched");
    check_fault((ScrambleFacts){cube, .solved_in = 22}, "it was solved in only 22 moves");
    check_fault((ScrambleFacts){cube, .given = &(Scramble){0}}, "it did not match its scramble");
    check_fault((ScrambleFacts){0}, "");
}

TEST(a_cube_is_found_on_a_route_however_it_is_held)
{
    const Moves *moves = moves_of("Rw U F2 R L' Uw");
    CubeRoute route = {pieces_random_cube(4, &(Random){.state = 1}), .moves.count = moves->count};
    memcpy(route.moves.turns, moves->turns, (size_t)moves->count * sizeof(Turn));
    static const char *const made[] = {"y", "Rw z", "Rw U F2 L' x2", "Rw U F2 R L' Uw", "B D R"};
    static const bool is_part_way[] = {false, true, true, true, false};
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        Cube cube = route.scrambled;
        moves = moves_of(made[i]);
        cube_apply(&cube, moves->turns, moves->count);
        cube_recolour(&cube, (const uint8_t[]){1, 2, 0, 4, 5, 3});
        assert_int_equal(scrambled_is_part_way(&cube, &route), is_part_way[i]);
    }
}

RUN_TESTS(CASE(means_have_the_intervals_of_the_t_table),
          CASE(rates_have_score_intervals_even_with_no_failure),
          CASE(a_machine_changes_with_its_settings_but_not_with_their_layout),
          CASE(only_a_cube_that_could_be_a_random_one_counts),
          CASE(a_cube_is_found_on_a_route_however_it_is_held))
