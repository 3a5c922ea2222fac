// What the console answers to each request.
#pragma once

#include "app/web/access.h"
#include "app/web/connections.h"

typedef struct {
    AccessRules rules;
    Bridges bridges;
    Connections connections;
} Site;

// libmicrohttpd's two callbacks, with a Site for their context.
enum MHD_Result routes_answer(void *context, struct MHD_Connection *connection, const char *url,
                              const char *verb, const char *version, const char *upload,
                              size_t *upload_size, void **state);
void routes_finish(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why);
