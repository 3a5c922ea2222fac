// The rules for a robot that keeps its own sketch. The sketch keeps the cube safe itself, and its
// joints move only as motion/mechanisms/commands.h says.
#include "motion/mechanisms/rules.h"

static bool holds(const Kinematics *kinematics, unsigned arms_in)
{
    (void)kinematics, (void)arms_in;
    return true;
}

static bool turn(const Transition *transition, Arm arm)
{
    return transition_refuse(transition, arm, "without one of the sketch's commands");
}

const Rules RULES_OF_SKETCH = {.holds = holds, .turn = turn};
