// What moves motors. A driver sees raw steps and knows nothing of cubes.
#pragma once

#include "common/rig/rig.h"

// How many submitted groups a driver must be able to hold.
enum { DRIVER_QUEUE = 2 };

// A move that seeks ends as soon as its home sensor is so, and fails if it never is.
typedef enum { SEEK_NOTHING, SEEK_HOME, SEEK_CLEAR } Seek;

typedef struct {
    int joint;
    int32_t target_steps;
    int64_t delay_ns; // from the start of the group
    int64_t duration_ns;
    Seek seek;
    bool is_homing; // the position is not known yet, so the sensor cannot check it
} DriverMove;

typedef struct {
    int count;
    DriverMove moves[JOINT_COUNT];
    int64_t settle_ns;
    bool hand_holds; // a person holds the cube, so the arms may let go
} DriverGroup;

// Times are on the shared clock.
typedef struct {
    int64_t start_ns;
    int64_t end_ns; // of the motion, before the settling
    int32_t steps[JOINT_COUNT]; // where each joint then was
} DriverReport;

typedef enum { BUTTON_ABSENT, BUTTON_UP, BUTTON_DOWN } Button;

typedef struct Driver Driver;
struct Driver {
    // Queues a group. It starts as soon as those before it have ended and settled.
    bool (*submit)(Driver *driver, const DriverGroup *group, Error *error);
    // Waits until the oldest group has ended and settled. A fault or a stop fails it, with the
    // reason.
    bool (*wait)(Driver *driver, DriverReport *report, Error *error);
    // Halts all motion and refuses any more. Safe from any thread; the first reason is kept.
    void (*stop)(Driver *driver, const char *reason);
    // Forgets a stop. Nothing moves until the joints have been placed again.
    void (*clear_stop)(Driver *driver);
    // Says where the joints are; servos go there. The motors must be at rest.
    bool (*place)(Driver *driver, const int32_t steps[JOINT_COUNT], Error *error);
    // Waits until the motors are at rest. False if the positions cannot be trusted.
    bool (*positions)(Driver *driver, int32_t steps[JOINT_COUNT]);
    // Lets time pass. Fails if the driver has stopped, or stops meanwhile.
    bool (*pause)(Driver *driver, int ms, Error *error);
    Button (*start_button)(Driver *driver);
    // Switches on the signals whose bits are set, and the others off. It works after a stop too.
    void (*show)(Driver *driver, unsigned signals);
    // Whether its threads have run of late. Safe from any thread.
    bool (*is_alive)(Driver *driver);
};
