// Parses the command line into a command and its parameters.
#pragma once

#include "app/commands/command.h"

typedef struct {
    const Command *command; // NULL if none was named
    json_t *parameters;
    bool json, help, version;
} Arguments;

// Parses the words, which end with NULL. The caller owns the parameters, also after a failure.
bool arguments_parse(char **words, Arguments *arguments, Error *error);
