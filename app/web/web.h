// The console's HTTP server, which runs on the service's event loop.
#pragma once

#include "app/service/socket/clients.h"
#include "common/rig/rig.h"

typedef struct Web Web;

// Sets `web` to NULL, and succeeds, if the console is off. FOURFOLD_CONSOLE overrides the address.
bool web_open(Web **web, Clients *clients, const ConsoleSettings *settings, Error *error);
void web_free(Web *web);
// For free(). With the token if there is one and it is wanted.
char *web_url(const Web *web, bool with_token);
