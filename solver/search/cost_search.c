// The search by cost of one candidate. Like ida_star.c it goes depth first with a batch of nodes at
// each depth, but the nodes of a batch have different costs left, and may reach the goal early.
#include "solver/search/cost_search.h"

// A lookup in a cost map takes about this share of the time of another search's node.
enum { LOOKUPS_PER_NODE = 2 };

typedef struct CostBatch CostBatch;
struct CostBatch {
    const CostBatch *previous; // holds the parents; NULL for the root's batch
    int ply; // axial moves from the root
    int count;
    bool resumes; // the first node is on the path at which the candidate paused
    CostNode nodes[COST_BATCH_MAX];
};

// What stays the same during one call of cost_search_run.
typedef struct {
    IdaSearch *ida;
    const CostTables *tables;
    int view; // of the root's cube
    int64_t node_limit;
} CostIteration;

static uint32_t root_entry(const CostTables *tables, const Node *root, int view)
{
    return cost_map_read(&tables->phase4, tables->buckets,
                         tables->views.under[view][root->symmetry],
                         cost_tables_phase4_key(root->cell));
}

int cost_search_first_depth(const CostTables *cost_tables, const Node *root, int axis_rotation)
{
    const int view = cost_tables->views.of_rotation[axis_rotation];
    const int cost = cost_entry_least(root_entry(cost_tables, root, view), AXIS_COUNT);
    return cost == COST_BEYOND ? cost_tables->phase4.radius + 1 : cost;
}

// Writes the axial moves from the candidate's root to a node of a batch.
static void trace(const CostBatch *batch, const CostNode *node, uint8_t *moves)
{
    for (; batch->previous; batch = batch->previous) {
        moves[batch->ply - 1] = node->move;
        node = &batch->previous->nodes[node->parent];
    }
}

static void offer(const CostIteration *iteration, const CostBatch *batch, const CostNode *node,
                  int phase5_cost)
{
    IdaSearch *ida = iteration->ida;
    uint8_t axial_moves[STAGE_DEPTH_MAX] = {0};
    trace(batch, node, axial_moves);
    MovePath moves = {0};
    for (int i = 0; i < batch->ply; i++)
        axial_append(axial_moves[i], &moves);
    if (moves.length + 2 * phase5_cost > SOLUTION_MAX) // phase 5 might not fit
        return;
    cost_tables_solve_phase5(iteration->tables, ida->tables->phase5, iteration->view,
                             ida->kernels->read_phase5(&node->pieces), axial_axis(node->move),
                             &moves);
    MovePath solution;
    if (candidate_complete_path(ida->candidate, &moves, &solution))
        ida->on_solution(ida, &solution);
}

// Looks up phase 5 for the nodes that have reached the goal, and offers what is cheap enough.
static void finish_goals(const CostIteration *iteration, const CostBatch *batch)
{
    IdaSearch *ida = iteration->ida;
    uint8_t goals[COST_BATCH_MAX];
    uint8_t costs[COST_BATCH_MAX];
    int count = 0;
    for (int i = 0; i < batch->count; i++) {
        goals[count] = (uint8_t)i;
        count += batch->nodes[i].remaining == 0;
    }
    if (!count)
        return;
    ida->kernels->price_phase5(iteration->tables, iteration->view, batch->nodes, goals, count,
                               costs);
    ida->nodes += count;
    const SearchCandidate *candidate = ida->candidate;
    for (int i = 0; i < count; i++)
        if (costs[i] != COST_BEYOND &&
            candidate->depth + costs[i] <=
                costs_depth_within(ida->costs, STAGE_FINISH, ida->bound - candidate->cost))
            offer(iteration, batch, &batch->nodes[goals[i]], costs[i]);
}

// Expands nodes from `*done` on until they have COST_WIDTH children, and adds to `next` the
// children that can still reach the goal.
static void fill(const CostIteration *iteration, const CostBatch *batch, int *done, CostBatch *next)
{
    IdaSearch *ida = iteration->ida;
    const int first = *done;
    int lookups = 0;
    while (*done < batch->count && lookups < COST_WIDTH)
        lookups += __builtin_popcountll(batch->nodes[(*done)++].moves);
    next->count += ida->kernels->expand_by_cost(ida->tables, iteration->tables, batch->nodes, first,
                                                *done, &next->nodes[next->count]);
    ida->nodes += 1 + lookups / LOOKUPS_PER_NODE;
}

// Searches the subtrees of a batch. Returns false if the search paused.
static bool descend(const CostIteration *iteration, CostBatch *batch)
{
    SearchCandidate *candidate = iteration->ida->candidate;
    finish_goals(iteration, batch);
    if (batch->ply == STAGE_DEPTH_MAX)
        return true;
    const bool resumes = batch->resumes && batch->ply < candidate->paused_at;
    if (resumes) { // children are made in the order of their moves as the cell sees them
        CostNode *node = &batch->nodes[0];
        const uint8_t *move_under = iteration->tables->views.move_under[node->symmetry];
        node->moves &= ~(AxialMask)0 << move_under[candidate->path[batch->ply]];
    }
    CostBatch next;
    next.previous = batch;
    next.ply = batch->ply + 1;
    for (int done = 0; done < batch->count;) {
        if (done && iteration->ida->nodes >= iteration->node_limit) {
            trace(batch, &batch->nodes[done], candidate->path);
            candidate->paused_at = batch->ply;
            return false;
        }
        next.count = 0;
        next.resumes = resumes && !done;
        while (done < batch->count && next.count < COST_WIDTH)
            fill(iteration, batch, &done, &next);
        if (next.count && !descend(iteration, &next))
            return false;
    }
    return true;
}

void cost_search_run(IdaSearch *ida, int64_t nodes)
{
    SearchCandidate *candidate = ida->candidate;
    const CostTables *tables = ida->costs->tables;
    const CostIteration iteration = {.ida = ida,
                                     .tables = tables,
                                     .view = tables->views.of_rotation[candidate->axis_rotation],
                                     .node_limit = ida->nodes + nodes};
    const Node *start = &candidate->root;
    const uint8_t view = tables->views.under[iteration.view][start->symmetry];
    const uint32_t entry =
        candidate->depth > tables->phase4.radius ? 0 : root_entry(tables, start, iteration.view);
    CostBatch root;
    root.previous = NULL;
    root.ply = 0;
    root.count = 1;
    root.resumes = true;
    root.nodes[0] =
        (CostNode){.pieces = start->pieces,
                   .moves = cost_entry_moves(entry, candidate->depth) &
                            cost_views_affordable(&tables->views, view, candidate->depth),
                   .cell = start->cell,
                   .symmetry = start->symmetry,
                   .view = view,
                   .remaining = (uint8_t)candidate->depth,
                   .move = AXIAL_COUNT};
    if (descend(&iteration, &root)) {
        candidate->depth++;
        candidate->paused_at = 0;
    }
}
