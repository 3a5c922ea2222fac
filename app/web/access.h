// Who may use the console. docs/guides/console.md gives the rules and their reasons.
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
} RequestOrigin;

// Reads the token if one is needed, and makes it the first time.
bool access_init(AccessRules *rules, const ConsoleSettings *settings, const Address *address,
                 Error *error);
// NULL if the request may have the page; else why not.
const char *access_refuse_host(const AccessRules *rules, const RequestOrigin *visit);
// The same for calls and events, which also need the token.
const char *access_refuse_site(const RequestOrigin *visit);
bool access_has_token(const AccessRules *rules, const RequestOrigin *visit);
