// Access control for the console: who may use it. docs/reference/socket.md gives the rules.
#pragma once

#include "common/base/io/address.h"
#include "common/rig/rig.h"

enum { TOKEN_LEAST = 16, TOKEN_MOST = 128 };

typedef struct {
    char token[TOKEN_MOST + 1]; // empty if none is needed
    char names[RIG_TEXT_MAX]; // that it may be called by, besides its own
    char own_name[80];
} AccessRules;

// A request's headers, each NULL if it has none, and the address that it came to.
typedef struct {
    const char *host, *origin, *fetch_site, *authorization;
    Address local;
} RequestHeaders;

// Sets up the rules. Reads the token if one is needed, and makes it the first time.
bool access_init(AccessRules *rules, const ConsoleSettings *settings, const Address *address,
                 Error *error);
// Returns why a request may not even have the page, by its Host and Origin headers, or NULL if it
// may.
const char *access_refuse_host(const AccessRules *rules, const RequestHeaders *headers);
// Returns why a request from another site may not call or follow events, or NULL if it may.
const char *access_refuse_site(const RequestHeaders *headers);
// Returns whether the request has the token, or none is needed.
bool access_has_token(const AccessRules *rules, const RequestHeaders *headers);
