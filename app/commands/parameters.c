// The shared parameters, with their help and their limits.
#include "app/commands/parameters.h"

#include "common/base/workers.h"

enum { TIME_MS_MAX = 3600 * 1000 };

const Parameter PARAMETER_STATE = {
    .name = "state",
    .type = PARAMETER_TEXT,
    .value = "STATE",
    .help = "96, 54 or 24 stickers in any six symbols: faces U R F D L B, row by row; "
            "or a Domino's 18 pieces; - reads them from standard input",
    .is_operand = true};
const Parameter PARAMETER_SCRAMBLE = {.name = "scramble",
                                      .type = PARAMETER_TEXT,
                                      .value = "MOVES",
                                      .help = "the cube that these moves make of a solved one"};
const Parameter PARAMETER_ORDER = {
    .name = "order",
    .type = PARAMETER_TEXT,
    .value = "FACES",
    .help = "the order of a state's faces, such as ULFRBD; or net, for a net on one line"};
const Parameter PARAMETER_LOWERCASE = {.name = "lowercase",
                                       .type = PARAMETER_CHOICE,
                                       .value = "wide|slice|face",
                                       .help = "whether r means Rw, 2R or R"};
const Parameter PARAMETER_PUZZLE = {
    .name = "puzzle",
    .type = PARAMETER_TEXT,
    .value = "PUZZLE",
    .help =
        "4x4x4, 3x3x3, 2x2x2 or domino (default: that of the state, or of the rig, or the 4x4x4)"};
const Parameter PARAMETER_TIME = {.name = "time",
                                  .type = PARAMETER_INTEGER,
                                  .value = "MS",
                                  .help = "how long to search, or until there is a first solution "
                                          "(default 250; a robot works it out)",
                                  .most = TIME_MS_MAX,
                                  .most_served = 10000};
const Parameter PARAMETER_THREADS = {.name = "threads",
                                     .type = PARAMETER_INTEGER,
                                     .value = "N",
                                     .help = "threads that search (default: one for each core)",
                                     .least = 1,
                                     .most = WORKERS_MAX};
const Parameter PARAMETER_RIG = {
    .name = "rig",
    .type = PARAMETER_TEXT,
    .value = "RIG",
    .help = "quad, sprint, solvour, revenger, hex, duo, turntable, "
            "quad-servo, direct, revenger-sketch, or the path of a rig file",
    .is_local = true};
const Parameter PARAMETER_TWIN = {.name = "twin",
                                  .type = PARAMETER_FLAG,
                                  .help = "use a simulated robot of its own",
                                  .is_local = true};
const Parameter PARAMETER_SEED = {.name = "seed",
                                  .type = PARAMETER_INTEGER,
                                  .value = "N",
                                  .help = "sets random cubes, and the twin's light and camera",
                                  .most = INT64_MAX};
const Parameter PARAMETER_CLOCK = {
    .name = "clock",
    .type = PARAMETER_CHOICE,
    .value = "real|virtual",
    .help = "on the twin's virtual clock waits take no time, and a seed repeats exactly",
    .is_local = true};
const Parameter PARAMETER_SPEED = {.name = "speed",
                                   .type = PARAMETER_INTEGER,
                                   .value = "PERCENT",
                                   .help =
                                       "of full speed (default 100; for jog 25, for calibrate 40)",
                                   .least = 1,
                                   .most = 100};
const Parameter PARAMETER_FLAWS = {
    .name = "flaws",
    .type = PARAMETER_TEXT,
    .value = "LIST",
    .help = "build the twin with hidden flaws: all, or some of "
            "reversed,gearing,home,backlash,play,stops,stall,tilt,mirror,light,shake,tight",
    .is_local = true};
