// --help, from the table of commands.
#pragma once

#include "app/commands/command.h"

#include <stdio.h>

void help_print_overview(FILE *stream);
void help_print_command(FILE *stream, const Command *command);
