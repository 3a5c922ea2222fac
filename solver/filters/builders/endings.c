// A depth-first search that lists every ending of a cell.
#include "solver/filters/builders/endings.h"

#include "solver/filters/filter.h"

static void visit(const EndingSearch *search, const Node *node, int remaining)
{
    if (remaining == 0) {
        search->on_ending(search->context, node);
        return;
    }
    Node children[MOVE_COUNT + 1];
    const MoveMask same_cut = 7U << node->move / 3 * 3;
    const MoveMask moves = (remaining == 1 ? search->last_moves : search->moves) & ~same_cut;
    const int count = search->expander->expand(search->tables, node, moves,
                                               (NodeLimits){.remaining = remaining}, children);
    for (Node *child = children; child < children + count; child++) {
        child->distance = node_distance(child, search->distances);
        if (child->distance >= remaining)
            continue;
        search->expander->complete(search->tables, node, (NodeLimits){0}, child);
        visit(search, child, remaining - 1);
    }
}

void endings_visit(const EndingSearch *search, const Node *node)
{
    visit(search, node, ENDING_MOVES);
}
