// jog with no motion named: each key is a request.
#pragma once

#include "app/cli/follow.h"

// `parameters` go into every request.
bool keyboard_jog(Session *session, Printer *printer, const json_t *parameters, Error *error);
