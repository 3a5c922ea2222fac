// A short sorted list of different solutions.
#include "solver/search/scheduler/ranking.h"

#include <limits.h>
#include <string.h>

// Returns the run of turns about one axis that begins at `*at`, as a set, and steps past it.
static MoveMask next_run(const Solution *solution, int *at)
{
    const Axis axis = face_axis(solution->turns[*at].face);
    MoveMask run = 0;
    for (; *at < solution->length && face_axis(solution->turns[*at].face) == axis; ++*at)
        run |= (MoveMask)1 << move_from_turn(solution->turns[*at]);
    return run;
}

bool solutions_are_alike(const Solution *one, const Solution *other)
{
    if (one->length != other->length)
        return false;
    for (int at = 0, other_at = 0; at < one->length;)
        if (next_run(one, &at) != next_run(other, &other_at) || at != other_at)
            return false;
    return true;
}

int ranking_threshold(const Ranking *ranking)
{
    return ranking->count < ranking->room ? INT_MAX / 4 : ranking->entries[ranking->count - 1].cost;
}

void ranking_add(Ranking *ranking, const Solution *solution, int cost)
{
    if (cost >= ranking_threshold(ranking))
        return;
    int place = 0;
    for (int i = 0; i < ranking->count; i++) {
        if (solutions_are_alike(&ranking->entries[i].solution, solution))
            return;
        place += ranking->entries[i].cost <= cost;
    }
    ranking->count += ranking->count < ranking->room;
    RankedSolution *entry = &ranking->entries[place];
    memmove(entry + 1, entry, (size_t)(ranking->count - 1 - place) * sizeof *entry);
    *entry = (RankedSolution){*solution, cost};
}
