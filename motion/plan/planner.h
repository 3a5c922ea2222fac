// The motion planner, which turns a cube's moves into the quickest timed plan on any rig.
//
// Moves are given in the cube's own frame. A RigState must be the starting one, or one that a plan
// has left. Any number of threads may use one planner at once.
#pragma once

#include "motion/plan/listed/listed_plan.h"
#include "motion/plan/search/estimate.h"

// The end of a section of a plan, from which the rest can be planned anew.
typedef struct {
    size_t groups; // run since the plan began
    int turns; // made since the plan began
    RigState state; // from which to plan the turns that are left
} PlanSection;

// The tables that are built once for a rig. Callers may use `routes`.
typedef struct {
    Routes routes;
    TwistIndex twists;
    Estimator estimator;
    int ends_ms; // see overlap_ends_ms
    TwistTable *listed; // for a sketch, in place of `twists` and `estimator`; otherwise NULL
} Planner;

// Returns a new planner for planner_free. Returns NULL, and says why, if the rig cannot make every
// move. The kinematics must outlive the planner.
Planner *planner_new(const Kinematics *kinematics, Error *error);
// Frees the planner, which may be NULL.
void planner_free(Planner *planner);
// Returns the kinematics that the planner was made for.
const Kinematics *planner_kinematics(const Planner *planner);

// Returns the time of the quickest plan, to the end of its last turn. Returns ROUTE_NONE if there
// is no plan, and -1 with the error set if memory is short or the thread is cancelled.
int planner_ms(const Planner *planner, const RigState *state, const Turn *turns, int count,
               Error *error);
// Returns what planner_ms would, or a little more, and far more quickly. With tolerances it
// may also be a little less. Returns ROUTE_NONE if it finds no plan.
int planner_estimate_ms(const Planner *planner, const RigState *state, const Turn *turns,
                        int count);
// Appends the quickest plan's groups to `plan`, and moves the state to where they end. The cube may
// end in any orientation; the state's orientation follows the corner at its D, L and B faces.
bool planner_plan(const Planner *planner, RigState *state, const Turn *turns, int count, Plan *plan,
                  Error *error);
// Appends the plan that planner_plan would, for at least one turn, and divides it into a section
// for each run of turns about one axis. `sections` must have room for `count`. Returns how many
// sections there are, or 0 on failure.
int planner_plan_sections(const Planner *planner, RigState state, const Turn *turns, int count,
                          Plan *plan, PlanSection *sections, Error *error);
// Returns whether a solution must do without this turn, which is named by the robot's sides.
bool planner_lacks_turn(const Planner *planner, Turn turn);
// Returns the rotation from the frame in which a cube in this state is best solved to the robot's.
Symmetry planner_solving_frame(const Planner *planner, const RigState *state);
// Returns whether the rig has no motor for this face of the cube, and so needs a detour to turn it.
bool planner_lacks_face(const Planner *planner, const RigState *state, Face face);
