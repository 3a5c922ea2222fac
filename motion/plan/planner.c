// A shortest path through the moves. Its nodes are the moments just after a cut has turned: which
// cuts of the current twist are done, which was last, and how the cube then lies. Its edges are
// a quickest route to the next cut, then any way in which the two arms can share that turn.
#include "motion/plan/planner.h"

#include "common/base/memory.h"

#include <limits.h>

enum {
    CUTS = SIZE_LARGEST - 1,
    CUT_SETS = 1 << CUTS,
    NODES_MAX = CUTS * CUT_SETS / 2 * CUT_OPTIONS
};

typedef struct {
    int ms;
    Place place;
    uint8_t previous; // a node of this level, or of the one before if this is the twist's first cut
    bool first;
    uint8_t cut, option, opposite_quarters; // the turn that ended here
} PathNode;

// The nodes of one twist, in order of the set of cuts that are done.
typedef struct {
    int start[CUT_SETS + 1];
    int all; // the set of the twist's cuts
    PathNode nodes[NODES_MAX];
} Level;

static Group cut_group(const Rig *rig, const Pose *pose, Arm arm, int quarters,
                       int opposite_quarters)
{
    static const int shortest[] = {0, 1, 2, -1};
    return grippers_turn(rig, pose, arm, shortest[(quarters - opposite_quarters) & 3],
                         shortest[opposite_quarters]);
}

static uint8_t grip_for(const Routes *routes, Arm arm, int depth)
{
    for (uint8_t grip = 0;; grip++) {
        const Pose pose = grippers_pose_of(routes->grips[grip]);
        if (grippers_depth(&pose, arm) == depth &&
            grippers_depth(&pose, arm_opposite(arm)) == routes->rig->size - depth)
            return grip;
    }
}

static void list_options(const Routes *routes, Axis axis, int cut, CutOption *options)
{
    for (int orientation = 0, count = 0; orientation < ROTATION_COUNT; orientation++) {
        const Arm arm = arm_at(symmetry_move_face((Symmetry)orientation, face_on(axis, 1)));
        if (arm != ARM_COUNT)
            options[count++] =
                (CutOption){{grip_for(routes, arm, cut + 1), (Symmetry)orientation}, arm, {0}};
    }
    for (CutOption *option = options; option < options + CUT_OPTIONS; option++)
        for (int quarters = 0; quarters < 4; quarters++) {
            const Symmetry after =
                symmetry_then(option->place.orientation,
                              symmetry_about(arm_face(arm_opposite(option->arm)), quarters));
            while (options[option->after[quarters]].place.orientation != after)
                option->after[quarters]++;
        }
}

void planner_init(Planner *planner, const Rig *rig)
{
    routes_init(&planner->routes, rig);
    for (int cut = 0; cut < rig->size - 1; cut++) {
        for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
            list_options(&planner->routes, axis, cut, planner->options[axis][cut]);
        const Pose pose = grippers_pose_of((Grip){ARM_R, cut + 1, rig->size - cut - 1});
        for (int quarters = 1; quarters < 4; quarters++)
            for (int opposite = 0; opposite < 4; opposite++) {
                const Group group = cut_group(rig, &pose, ARM_R, quarters, opposite);
                planner->turn_ms[cut][quarters][opposite] = group_ms(&group);
            }
    }
}

static void begin_path(const Planner *planner, const Stance *stance, Level *level)
{
    level->all = 0;
    level->start[0] = 0;
    level->start[1] = planner->routes.grip_count;
    for (int grip = 0; grip < planner->routes.grip_count; grip++)
        level->nodes[grip] =
            (PathNode){.ms = routes_enter_ms(&planner->routes, &stance->pose, grip),
                       .place = {(uint8_t)grip, stance->orientation}};
}

// Fills the CUT_OPTIONS nodes that follow from turning a cut after the cuts `done` of `source`.
static void turn_cut(const Planner *planner, Twist twist, int cut, const Level *source, int done,
                     bool first, PathNode *nodes)
{
    const CutOption *options = planner->options[twist.axis][cut];
    for (int option = 0; option < CUT_OPTIONS; option++)
        nodes[option] = (PathNode){.ms = INT_MAX};
    for (int option = 0; option < CUT_OPTIONS; option++) {
        int ready_ms = INT_MAX;
        int previous = 0;
        for (int i = source->start[done]; i < source->start[done + 1]; i++) {
            const PathNode *node = &source->nodes[i];
            const int ms =
                node->ms + routes_ms(&planner->routes, node->place, options[option].place);
            previous = ms < ready_ms ? i : previous;
            ready_ms = ms < ready_ms ? ms : ready_ms;
        }
        for (int opposite = 0; opposite < 4; opposite++) {
            const int after = options[option].after[opposite];
            const int ms = ready_ms + planner->turn_ms[cut][twist.quarters[cut]][opposite];
            if (ms < nodes[after].ms)
                nodes[after] =
                    (PathNode){ms,           options[after].place, (uint8_t)previous, first,
                               (uint8_t)cut, (uint8_t)option,      (uint8_t)opposite};
        }
    }
}

static void extend_path(const Planner *planner, Twist twist, const Level *before, Level *level)
{
    level->all = 0;
    for (int cut = 0; cut < CUTS; cut++)
        level->all |= (twist.quarters[cut] != 0) << cut;
    int count = 0;
    for (int done = 0; done <= level->all; done++) {
        level->start[done] = count;
        for (int cut = 0; cut < CUTS && (done & level->all) == done; cut++) {
            if (!(done >> cut & 1))
                continue;
            const int earlier = done ^ 1 << cut;
            turn_cut(planner, twist, cut, earlier ? level : before, earlier ? earlier : before->all,
                     !earlier, &level->nodes[count]);
            count += CUT_OPTIONS;
        }
    }
    level->start[level->all + 1] = count;
}

static const PathNode *quickest_end(const Level *level)
{
    const PathNode *best = &level->nodes[level->start[level->all]];
    for (const PathNode *node = best; node < &level->nodes[level->start[level->all + 1]]; node++)
        best = node->ms < best->ms ? node : best;
    return best;
}

int planner_ms(const Planner *planner, const Stance *stance, const Turn *turns, int count)
{
    const Rig *rig = planner->routes.rig;
    Twist twists[MOVES_MAX];
    const int length = moves_to_twists(turns, count, rig->size, twists);
    Level levels[2];
    begin_path(planner, stance, &levels[0]);
    for (int i = 0; i < length; i++)
        extend_path(planner, twists[i], &levels[i % 2], &levels[(i + 1) % 2]);
    return length ? quickest_end(&levels[length % 2])->ms - rig->turn_settle_ms : 0;
}

// `path` holds the start node, then one node for each cut.
static bool write_plan(const Planner *planner, const Twist *twists, const PathNode *const *path,
                       int cuts, Stance *stance, Plan *plan, Error *error)
{
    const Routes *routes = &planner->routes;
    bool ok = routes_enter(routes, path[0]->place.grip, stance, plan, error);
    for (int i = 1, twist = -1; ok && i <= cuts; i++) {
        const PathNode *node = path[i];
        twist += node->first;
        const CutOption *option = &planner->options[twists[twist].axis][node->cut][node->option];
        ok = routes_follow(routes, path[i - 1]->place, option->place, stance, plan, error);
        const Group group = cut_group(routes->rig, &stance->pose, option->arm,
                                      twists[twist].quarters[node->cut], node->opposite_quarters);
        group_apply(&group, &stance->pose);
        stance->orientation = node->place.orientation;
        ok = ok && plan_add(plan, &group, error);
    }
    return ok;
}

// Writes the plan of all the moves, as far as their first `written` twists.
static bool plan_part(const Planner *planner, Stance *stance, const Turn *turns, int count,
                      int written, Plan *plan, Error *error)
{
    if (!grippers_hold_cube(&stance->pose))
        return FAIL(error, ERROR_FAILED, "cannot plan: no pair of arms holds the cube");
    Twist twists[MOVES_MAX];
    const int length = moves_to_twists(turns, count, planner->routes.rig->size, twists);
    if (length == 0)
        return true;
    Level *levels = memory_new((size_t)length + 1, sizeof *levels, error);
    const PathNode **path = memory_new(CUTS * (size_t)length + 1, sizeof(const PathNode *), error);
    bool ok = levels && path;
    if (ok) {
        begin_path(planner, stance, &levels[0]);
        int cuts = 0;
        int written_cuts = 0;
        for (int i = 0; i < length; i++) {
            extend_path(planner, twists[i], &levels[i], &levels[i + 1]);
            cuts += __builtin_popcount((unsigned)levels[i + 1].all);
            written_cuts = i < written ? cuts : written_cuts;
        }
        path[cuts] = quickest_end(&levels[length]);
        for (int i = cuts, level = length; i > 0; i--) {
            level -= path[i]->first;
            path[i - 1] = &levels[level].nodes[path[i]->previous];
        }
        ok = write_plan(planner, twists, path, written_cuts, stance, plan, error);
    }
    free(levels);
    free((void *)path);
    return ok;
}

bool planner_plan(const Planner *planner, Stance *stance, const Turn *turns, int count, Plan *plan,
                  Error *error)
{
    return plan_part(planner, stance, turns, count, INT_MAX, plan, error);
}

int planner_plan_first(const Planner *planner, Stance *stance, const Turn *turns, int count,
                       Plan *plan, Error *error)
{
    int used = 1;
    while (used < count && face_axis(turns[used].face) == face_axis(turns[0].face))
        used++;
    if (!plan_part(planner, stance, turns, count, 1, plan, error))
        return 0;
    const Symmetry carried = moves_carry_corner(turns, used, planner->routes.rig->size);
    stance->orientation = symmetry_then(symmetry_inverse(carried), stance->orientation);
    return used;
}
