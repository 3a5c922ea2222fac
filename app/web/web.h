// The console's HTTP server, which runs on the service's event loop.
#pragma once

#include "app/service/socket/clients.h"
#include "common/rig/rig.h"

typedef struct Web Web;

// Starts the HTTP server, and gives it for web_free. It gives NULL, and succeeds, if the console is
// switched off. FOURFOLD_CONSOLE overrides the address. The clients must outlive it.
bool web_open(Web **web, Clients *clients, const ConsoleSettings *settings, Error *error);
// Ends every response and frees the server, which may be NULL.
void web_free(Web *web);
// Returns the console's address for free(), or NULL if memory ran out.
char *web_url(const Web *web, bool with_token);
