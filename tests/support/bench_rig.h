// A fixture for tests that move things: a twin on the virtual clock, with a planner and an
// executor.
#pragma once

#include "motion/executor.h"
#include "motion/plan/planner.h"
#include "twin/twin.h"

typedef struct {
    Rig rig;
    Clock clock;
    Planner *planner;
    RigState state;
    Twin *twin;
    Executor *executor;
} BenchRig;

// Returns a fixture for bench_rig_free, with a copy of the rig, and this cube in the starting pose.
// Any failure fails the test.
BenchRig *bench_rig_new(const Rig *rig, const Cube *cube, uint64_t seed);
// Frees the fixture and all its parts.
void bench_rig_free(BenchRig *bench);
// Runs a group on the twin's driver without asking the interlock. Fails if the twin drops or jams.
bool bench_rig_force(BenchRig *bench, const Group *group, Error *failure);
// Returns whether the interlock admits a plan that starts from rest at this pose.
bool allows_plan(const Rig *rig, const Pose *pose, const Plan *plan, int speed_percent,
                 Error *failure);
// Returns whether the interlock admits one group from rest at this pose, at full speed.
bool allows_group(const Rig *rig, const Pose *pose, const Group *group, Error *failure);
// Returns a built-in rig, or the one in a file, with more text at the end of its file.
Rig rig_with_keys(const char *name_or_path, const char *more_keys);
// Returns the pose with one arm and its opposite at these depths, and every other joint at 0.
Pose gripping(Arm arm, int depth, int opposite_depth);
// Returns the quickest safe group from one pose to another. If there is none, the test fails.
Group group_between(const Rig *rig, const Pose *from, Pose to);
