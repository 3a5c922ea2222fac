// The table of commands. The command line and the service both find theirs here.
#pragma once

#include "app/commands/command.h"

// Each is defined in the folder that is named above it.
// robot/
extern const Command COMMAND_RUN, COMMAND_HOME, COMMAND_JOG, COMMAND_SCRAMBLE, COMMAND_DISABLE;
// attempts/
extern const Command COMMAND_ATTEMPT, COMMAND_SWEEP;
// solving/
extern const Command COMMAND_SOLVE, COMMAND_EXPLAIN, COMMAND_PLAN, COMMAND_SHOW, COMMAND_SCAN,
    COMMAND_CENSUS, COMMAND_DOMINO_CENSUS, COMMAND_DOMINO_TUTOR, COMMAND_PATTERNS;
// history/
extern const Command COMMAND_HISTORY, COMMAND_REPLAY, COMMAND_FRAMES, COMMAND_FILM, COMMAND_VERIFY,
    COMMAND_EXPORT, COMMAND_AMEND, COMMAND_ARCHIVE;
// setup/
extern const Command COMMAND_CALIBRATE, COMMAND_DOCTOR, COMMAND_BENCH, COMMAND_TABLES_BUILD;
extern const Command COMMAND_FLASH, COMMAND_LEARN;
// bringup/
extern const Command COMMAND_DEVICES, COMMAND_INPUTS, COMMAND_MOTOR, COMMAND_SERVO, COMMAND_OUTPUT,
    COMMAND_PICTURE;
// service/
extern const Command COMMAND_STATUS, COMMAND_START, COMMAND_STOP, COMMAND_FINISH, COMMAND_RELOAD;
// display/
extern const Command COMMAND_POSE, COMMAND_PREVIEW, COMMAND_OPEN_CAMERAS, COMMAND_GRID,
    COMMAND_FINDINGS, COMMAND_COLOUR_PLOT, COMMAND_STEPS, COMMAND_READ_FACE, COMMAND_READ_CUBE;

// The commands that a user can type, in the order of --help, ending with NULL. `daemon` is not
// among them: it runs the service, which lies above this table.
extern const Command *const USER_COMMANDS[];

// Returns the command that a client of the service names, and sets where it runs. Returns NULL,
// with the error set, if the service has no such command or refuses these parameters.
const Command *table_find_for_service(const char *name, const json_t *parameters,
                                      CommandThread *thread, Error *error);
