// The depth-first search that all stages share. It can pause anywhere and go on later.
#include "solver/search/stage.h"

#include <string.h>

static const Stage *const STAGES[STAGE_COUNT] = {&STAGE_OF_SEPARATING, &STAGE_OF_REDUCING,
                                                 &STAGE_OF_FINISHING};

// False if it paused.
static bool descend(Walk *walk, const Stage *stage, const Node *node, int ply, int64_t node_limit)
{
    Lead *lead = walk->lead;
    const int remaining = lead->depth - ply;
    MoveMask moves = stage->moves & (ply ? moves_after(node->move) : lead->first_moves);
    if (ply < lead->paused_at) {
        moves &= ~0U << lead->path[ply];
    } else if (walk->nodes >= node_limit) {
        lead->paused_at = ply;
        return false;
    } else {
        lead->paused_at = 0;
    }
    if (remaining == 0) {
        stage->on_goal(walk);
        return true;
    }
    walk->nodes++;
    Node children[MOVE_COUNT + 1];
    const int count = stage->expand(walk, node, remaining == 1 ? moves & stage->last_moves : moves,
                                    remaining, children);
    for (int i = 0; i < count; i++) {
        lead->path[ply] = children[i].move;
        if (!descend(walk, stage, &children[i], ply + 1, node_limit))
            return false;
    }
    return true;
}

void walk_run(Walk *walk, int64_t nodes)
{
    Lead *lead = walk->lead;
    // The way back to where it paused comes free, so that every turn gets somewhere.
    if (descend(walk, STAGES[lead->stage], &lead->root, 0, walk->nodes + lead->paused_at + nodes))
        lead->depth++;
}

uint8_t walk_measure(Walk *walk, const Stage *stage, Node node)
{
    // The table knows distances modulo 3 only, which is enough to find a nearer neighbour. The
    // pretended distance is so great that nothing but that table prunes.
    enum { PRETENDED = 2 * DISTANCE_LEVELS };
    uint8_t steps = 0;
    for (; !stage->is_goal(walk->tables, node.cell); steps++, walk->nodes++) {
        Node children[MOVE_COUNT + 1];
        node.distance = (uint8_t)stage->distance_near(walk->tables, node.cell, PRETENDED);
        stage->expand(walk, &node, stage->moves, node.distance, children);
        node = children[0];
    }
    return steps;
}

bool path_begins_with(const Path *path, const Path *prefix)
{
    return path->length >= prefix->length &&
           memcmp(path->moves, prefix->moves, (size_t)prefix->length) == 0;
}

Path lead_extend(const Lead *lead, const uint8_t *moves, int count)
{
    Path path = lead->before;
    for (int i = 0; i < count; i++) {
        const int move = lead->inverted ? move_inverse(moves[count - 1 - i]) : moves[i];
        path.moves[path.length++] = (uint8_t)((move + 9 * lead->thirds) % MOVE_COUNT);
    }
    return path;
}

int lead_last_move(const Path *before, int thirds)
{
    if (before->length == 0)
        return MOVE_NONE;
    return (before->moves[before->length - 1] + MOVE_COUNT - 9 * thirds) % MOVE_COUNT;
}

Cube lead_view(const Cube *cube, int thirds)
{
    Cube seen = *cube;
    if (thirds)
        cube_rotate(&seen, symmetry_inverse(axis_cycle(thirds)));
    return seen;
}
