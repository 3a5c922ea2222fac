// What the console answers to each request.
#pragma once

#include "app/web/access.h"
#include "app/web/connections.h"

typedef struct {
    AccessRules rules;
    Bridges bridges;
    Connections connections;
} Site;

// Answers a request. It is libmicrohttpd's access handler, with a Site for its context.
enum MHD_Result routes_answer(void *context, struct MHD_Connection *connection, const char *url,
                              const char *verb, const char *version, const char *upload,
                              size_t *upload_size, void **state);
// Frees a request's body. It is libmicrohttpd's callback for a request that has ended.
void routes_finish(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why);
