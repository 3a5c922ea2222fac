// The scoring of solutions, and the keeping of a search's best one.
#include "solver/search/scheduler/shared_state.h"

int64_t search_nodes(const Search *search)
{
    int64_t nodes = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        nodes += search->nodes[stage];
    return nodes;
}

void search_end(Search *search, const Error *failure)
{
    if (failure && search->failure.kind == ERROR_NONE)
        search->failure = *failure;
    search->is_over = true;
    pthread_cond_broadcast(&search->changed);
}

int search_solution_cost(const Search *search, const Solution *solution,
                         const CommittedMoves *committed)
{
    const SearchOptions *options = &search->options;
    if (!options->score)
        return solution->length;
    return committed->cost + (int)options->score(options->score_context, solution->turns,
                                                 solution->length, committed->path.length);
}

int search_path_cost(const Search *search, const MovePath *path, const CommittedMoves *committed)
{
    if (!search->options.score)
        return path->length;
    Solution solution;
    solution.length = path_to_turns(path, committed->path.length, solution.turns);
    return search_solution_cost(search, &solution, committed);
}

// Returns whether the solution solves the cube, and ends the search if not.
static bool check_solution(Search *search, const Solution *solution)
{
    Cube cube = search->cube;
    cube_apply(&cube, solution->turns, solution->length);
    if (!cube_is_solved(&cube))
        search_end(search, &(Error){.kind = ERROR_FAILED,
                                    .message = "internal fault: a solution failed its replay"});
    return cube_is_solved(&cube);
}

// The search must go on finding whatever could enter the ranking.
static void keep_ranked(Search *search, const Solution *solution, int cost)
{
    if (cost < ranking_threshold(&search->ranking) && check_solution(search, solution))
        ranking_add(&search->ranking, solution, cost);
    search->bound = ranking_threshold(&search->ranking) + search->costs.slack - 1;
}

void search_keep_best(Search *search, const Solution *solution, int cost)
{
    if (!check_solution(search, solution))
        return;
    search->best = *solution;
    search->best_cost = cost;
    search->bound = cost + search->costs.slack - 1;
    search->has_best = true;
}

void search_offer(Search *search, const MovePath *path, bool is_shortest)
{
    pthread_mutex_lock(&search->lock);
    const CommittedMoves committed = search->committed;
    pthread_mutex_unlock(&search->lock);
    if (!path_begins_with(path, &committed.path))
        return;
    Solution solution = {.is_shortest = is_shortest};
    solution.length = path_to_turns(path, committed.path.length, solution.turns);
    const int cost = search_solution_cost(search, &solution, &committed);
    pthread_mutex_lock(&search->lock);
    if (search->committed.path.length == committed.path.length &&
        (!search->has_best || cost < search->best_cost))
        search_keep_best(search, &solution, cost);
    if (search->ranking.room && search->best.length > 0)
        keep_ranked(search, &solution, cost);
    pthread_mutex_unlock(&search->lock);
}
