// Drawing on a terminal: a cube's net or a Domino's two layers, and a progress bar.
#pragma once

#include <stdio.h>

// Draws a state as a net. It is in colour on a terminal or with FORCE_COLOR set, unless NO_COLOR is
// set.
void terminal_draw_net(FILE *stream, const char *state);

// Starts zeroed. Off a terminal it prints a line for each quarter.
typedef struct {
    int shown; // percent + 1
} ProgressBar;

// Shows on standard error how far the building of a table has come.
void terminal_draw_progress(ProgressBar *bar, const char *table, double fraction);
