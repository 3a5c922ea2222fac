// The IDA* search of one candidate. It goes depth first, but with a batch of nodes at each depth,
// so that their table entries are prefetched together and their cache misses overlap.
#include "solver/search/ida_star.h"

#include "common/base/memory.h"

enum { WIDTH = 32 }; // a batch is filled to at least this many nodes
enum { PATIENCE_NODES = 20000 }; // without a solution, so many allow one more move in phase 5

struct NodeBatch {
    const NodeBatch *previous; // holds the parents; NULL for the root's batch
    int ply; // moves from the root
    int count;
    bool resumes; // the first node is on the path at which the candidate paused
    Node nodes[2 * WIDTH + MOVE_COUNT + 1];
};

// What stays the same during one call of ida_run.
typedef struct {
    IdaSearch *ida;
    const StageRules *stage;
    MoveMask moves;
    StageTables stage_tables;
    int64_t node_limit;
} Iteration;

int ida_phase5_limit(const IdaSearch *ida)
{
    const int phase5_limit =
        costs_depth_within(ida->costs, STAGE_FINISH, ida->bound - ida->candidate->cost) -
        ida->candidate->depth;
    // Some patterns, such as the superflip, have no short phase 5 for a long time.
    const int64_t most =
        PHASE5_LENGTH_MAX + (ida->has_solution ? 0 : ida->candidate->nodes / PATIENCE_NODES);
    return phase5_limit < most ? phase5_limit : (int)most;
}

void ida_trace_moves(const NodeBatch *batch, const Node *node, uint8_t *moves)
{
    for (; batch->previous; batch = batch->previous) {
        moves[batch->ply - 1] = node->move;
        node = &batch->previous->nodes[node->parent];
    }
}

MovePath ida_path_to(const IdaSearch *ida, const NodeBatch *batch, const Node *node)
{
    uint8_t moves[STAGE_DEPTH_MAX] = {0};
    ida_trace_moves(batch, node, moves);
    return candidate_extend_path(ida->candidate, moves, ida->candidate->depth);
}

// Reads the distances of the children from `first` on, and keeps those that can reach the goal.
static void keep_near(const Iteration *iteration, NodeBatch *next, int first, NodeLimits limits)
{
    const StageTables *stage_tables = &iteration->stage_tables;
    uint8_t near[COUNT_OF(next->nodes)];
    int count = 0;
    for (int i = first; i < next->count; i++) {
        near[count] = (uint8_t)i;
        next->nodes[i].distance = node_distance(&next->nodes[i], stage_tables->distances);
        count += next->nodes[i].distance < limits.remaining; // no branch to mispredict
    }
    for (int i = 0; i < count; i++) {
        Node *child = &next->nodes[first + i];
        *child = next->nodes[near[i]];
        const Node *node = &next->previous->nodes[child->parent];
        if (child->entry != ENTRY_READ)
            stage_tables->expander->complete(iteration->ida->tables, node, limits, child);
    }
    next->count = first + count;
}

// Expands nodes from `*done` on until they have WIDTH children, and adds to `next` the children
// that can still reach the goal.
static void fill(const Iteration *iteration, const NodeBatch *batch, int *done, NodeBatch *next)
{
    IdaSearch *ida = iteration->ida;
    const SearchCandidate *candidate = ida->candidate;
    const int remaining = candidate->depth - batch->ply;
    const MoveMask usable = iteration->moves &
                            (remaining == 1 ? iteration->stage->last_moves : MOVES_ALL) &
                            (batch->ply ? MOVES_ALL : candidate->first_moves);
    const NodeLimits limits = {
        .remaining = remaining, .use_filters = true, .phase5_limit = ida_phase5_limit(ida)};
    const int first = next->count;
    int count = first;
    int parent = *done;
    bool are_read = true;
    for (; parent < batch->count && count < first + WIDTH; parent++) {
        const Node *node = &batch->nodes[parent];
        MoveMask moves = usable & moves_after(node->move);
        if (parent == 0 && next->resumes)
            moves &= ~0U << candidate->path[batch->ply];
        const int end = count + iteration->stage_tables.expander->expand(
                                    ida->tables, node, moves, limits, &next->nodes[count]);
        for (; count < end; count++) {
            next->nodes[count].parent = (uint8_t)parent;
            are_read &= next->nodes[count].entry == ENTRY_READ;
        }
    }
    ida->nodes += parent - *done + count - first;
    *done = parent;
    next->count = count;
    if (!are_read)
        keep_near(iteration, next, first, limits);
}

// Searches the subtrees of a batch. Returns false if the search paused.
static bool descend(const Iteration *iteration, const NodeBatch *batch)
{
    IdaSearch *ida = iteration->ida;
    SearchCandidate *candidate = ida->candidate;
    if (batch->ply == candidate->depth) {
        iteration->stage->on_goals(ida, batch, batch->nodes, batch->count);
        return true;
    }
    NodeBatch next;
    next.previous = batch;
    next.ply = batch->ply + 1;
    for (int done = 0; done < batch->count;) {
        if (done && ida->nodes >= iteration->node_limit) {
            ida_trace_moves(batch, &batch->nodes[done], candidate->path);
            candidate->paused_at = batch->ply;
            return false;
        }
        next.count = 0;
        next.resumes = !done && batch->resumes && batch->ply < candidate->paused_at;
        while (done < batch->count && next.count < WIDTH)
            fill(iteration, batch, &done, &next);
        if (next.count && !descend(iteration, &next))
            return false;
    }
    return true;
}

void ida_run(IdaSearch *ida, const StageRules *stage, int64_t nodes)
{
    SearchCandidate *candidate = ida->candidate;
    NodeBatch root;
    root.previous = NULL;
    root.ply = 0;
    root.count = 1;
    root.resumes = true;
    root.nodes[0] = candidate->root;
    const MoveMask moves =
        stage->moves &
        (stage->can_avoid_moves ? costs_usable_moves(ida->costs, candidate->axis_rotation)
                                : MOVES_ALL);
    const Iteration iteration = {.ida = ida,
                                 .stage = stage,
                                 .moves = moves,
                                 .stage_tables = stage->stage_tables(ida),
                                 .node_limit = ida->nodes + nodes};
    if (descend(&iteration, &root)) {
        candidate->depth++;
        candidate->paused_at = 0;
    }
}

MovePath ida_shortest_path(IdaSearch *ida, const StageRules *stage, Node node)
{
    // The table knows distances modulo 3 only, which is enough to find a nearer neighbour. The
    // pretended distance is so great that nothing but that table prunes.
    enum { PRETENDED = 2 * DISTANCE_LEVELS };
    const StageTables stage_tables = stage->stage_tables(ida);
    node.entry = packed_entry(node.cell, stage_tables.row_bytes);
    node.distance = PRETENDED;
    node.distance = node_distance(&node, stage_tables.distances);
    MovePath path = {0};
    while (node.cell.row != stage_tables.goal.row || node.cell.column != stage_tables.goal.column) {
        Node children[MOVE_COUNT + 1];
        ida->nodes +=
            1 + stage_tables.expander->expand(ida->tables, &node, stage->moves,
                                              (NodeLimits){.remaining = node.distance}, children);
        Node *child = children;
        while ((child->distance = node_distance(child, stage_tables.distances)) >= node.distance)
            child++;
        stage_tables.expander->complete(ida->tables, &node, (NodeLimits){0}, child);
        node = *child;
        path.moves[path.length++] = node.move;
    }
    return path;
}

uint8_t ida_distance(IdaSearch *ida, const StageRules *stage, Node node)
{
    return (uint8_t)ida_shortest_path(ida, stage, node).length;
}
