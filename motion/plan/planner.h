// From moves to the fastest timed motion, on any rig. Safe from any thread.
#pragma once

#include "motion/plan/poses/routes.h"

// One for each axis and each way of turning its cuts.
enum { TWISTS_OF_AXIS = 1 << 2 * (SIZE_LARGEST - 1), TWIST_KEYS = AXIS_COUNT * TWISTS_OF_AXIS };

// A step that twists the cube.
typedef struct {
    uint16_t from, to;
    Symmetry rotation[2]; // of the layer on the R, U or F side, and of the one opposite
    int ms;
    uint32_t step;
} TwistEdge;

// The end of a part of a plan, from which the rest can be planned anew.
typedef struct {
    int turns; // made since the plan began
    size_t groups; // likewise
    RigState state; // right for the turns that are left
} PlanSection;

typedef struct Beam Beam;
typedef enum { WAY_ONE_STEP, WAY_ANY, WAY_COUNT } Way; // of making a twist

typedef struct {
    Routes routes;
    TwistEdge *twist_steps; // by their keys, in the rig's frame
    size_t first[TWIST_KEYS + 1];
    bool splits; // a wrist may have to make one turn in two goes
    Face faces[ROTATION_COUNT][AXIS_COUNT]; // where each orientation has the R, U and F faces
    // For estimate.c, filled as they are needed: by the pose, and then by way, face and twist.
    _Atomic(Beam *) (*outcomes)[WAY_COUNT * FACE_COUNT * TWISTS_OF_AXIS];
} Planner;

// The rig must outlive it. It fails, and says why, if the rig cannot make every move.
Planner *planner_new(const Kinematics *kinematics, Error *error);
void planner_free(Planner *planner);
const Kinematics *planner_kinematics(const Planner *planner);

// The state must be the starting one or one that a plan has left, and the moves are in the cube's
// own frame. The time to the end of the last turn: ROUTE_NONE if there is no way, and -1 with the
// error set if memory is short or the thread is cancelled.
int planner_ms(const Planner *planner, const RigState *state, const Turn *turns, int count,
               Error *error);
// The time of some plan: that, or a little more, and far quicker to find.
int planner_estimate_ms(const Planner *planner, const RigState *state, const Turn *turns, int count);
// Adds the groups to a plan, and moves the state along. The cube may end in any orientation;
// the state follows the corner at its D, L and B faces.
bool planner_plan(const Planner *planner, RigState *state, const Turn *turns, int count, Plan *plan,
                  Error *error);
// The same plan, for at least one turn, divided after each run of turns about one axis. `legs` has
// room for `count`. Returns how many there are, or 0 on failure.
int planner_plan_sections(const Planner *planner, RigState state, const Turn *turns, int count,
                      Plan *plan, PlanSection *legs, Error *error);
// Whether the rig has no motor for this face of the cube, and takes many turns in place of one.
bool planner_lacks_face(const Planner *planner, const RigState *state, Face face);
