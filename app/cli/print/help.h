// Prints --help, from the table of commands.
#pragma once

#include "app/commands/command.h"

#include <stdio.h>

// Prints the list of commands.
void help_print_overview(FILE *stream);
// Prints a command's usage, options and examples.
void help_print_command(FILE *stream, const Command *command);
