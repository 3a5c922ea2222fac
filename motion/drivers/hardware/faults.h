// Stopping every device, and noticing the faults that call for it. The caller holds the lock.
#pragma once

#include "motion/drivers/hardware/state.h"

// Tells every device to brake, without waiting for any, and records the reason. Does nothing if the
// hardware is already halted, so the first reason is kept.
void faults_halt(Hardware *hardware, const Error *reason);
// Calls faults_halt with the reason "DEVICE'S NAME: WHAT".
void faults_halt_for(Hardware *hardware, int device, const char *what);
// Services every device. Halts all if one is lost, stopped or without motor power.
void faults_check_devices(Hardware *hardware);
// Fails if an emergency stop is open, or a motor driver's fault input is active.
bool faults_check_inputs(const Hardware *hardware, Error *error);
