// Jogging with the keyboard, when `jog` names no motion: each key is a request.
#pragma once

#include "app/cli/follow.h"

// Reads keys until the user quits, and adds `parameters` to every request. Fails on bad input, or
// on any refusal if the keys come from a pipe.
bool keyboard_jog(Session *session, Printer *printer, const json_t *parameters, Error *error);
