// A test stand for the unmodified program: a twin that follows the pins that the program drives,
// and a camera that keeps a picture file of that twin up to date.
#pragma once

#include "tests/support/pin_robot.h"

#include <pthread.h>

typedef struct {
    Rig rig;
    Clock clock;
    PinRobot robot;
    pthread_t camera;
} TwinStand;

// Sets up an empty robot, and starts the camera's thread and the signal handlers. The scrambled
// cube is put in when the arms first grip. Exits on any failure. End it with twin_stand_close.
void twin_stand_open(TwinStand *stand, const char *rig_path, const char *scramble);
// Makes a pseudo-terminal at the port of the rig's first board. Returns its master side, or -1.
int twin_stand_open_terminal(const TwinStand *stand);
// Returns false once SIGTERM has come.
bool twin_stand_is_running(void);
// Returns whether the emergency stop is open. SIGUSR1 opens it, and SIGUSR2 closes it.
bool twin_stand_emergency_stop_is_open(void);
// Waits for the camera's thread, prints what became of the cube as JSON, and frees the twin.
void twin_stand_close(TwinStand *stand);
