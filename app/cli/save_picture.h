// The command line's part of `picture`: it asks for the picture, and writes the file itself.
#pragma once

#include "app/cli/follow.h"

// Takes `file` out of the parameters, follows the request, saves its picture there, and prints the
// rest of the result. Returns whether the picture was saved.
bool save_picture(Session *session, Printer *printer, json_t *parameters, Error *error);
