// Checks a request's host name, origin and token.
// A page of another site can make a browser send requests here, and by its own DNS it can even make
// them look like its own. The Origin header gives away the first, and the Host header the second.
#include "app/web/access.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/maths/random.h"
#include "controller/robot/latch/latch.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const char TOKEN_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.~";

// Writes a new token. Only its owner and the group that may use the socket can read it.
static bool make_token(const char *folder, const char *path, Error *error)
{
    Random random = {.is_unseeded = true};
    char text[40] = "";
    for (int half = 0; half < 2; half++)
        text_append(text, sizeof text, "%016" PRIx64 "%s", random_next(&random), half ? "\n" : "");
    const mode_t mask = umask(0);
    umask(mask | 0027);
    const bool ok = file_make_folders(folder, error) &&
                    file_replace(path, &(FilePart){text, strlen(text)}, 1, error);
    umask(mask);
    return ok;
}

static bool read_token(AccessRules *rules, Error *error)
{
    char folder[PATH_MAX];
    char path[PATH_MAX];
    char *text =
        latch_folder(folder, error) && file_join_path(path, folder, "console-token", error) &&
                (access(path, F_OK) == 0 || errno != ENOENT || make_token(folder, path, error))
            ? file_read_text(path, 4096, error)
            : NULL;
    if (!text)
        return false;
    const char *token = text_trim(text);
    const size_t length = strspn(token, TOKEN_LETTERS);
    const bool ok = !token[length] && length >= TOKEN_LEAST && length <= TOKEN_MOST;
    text_append(rules->token, sizeof rules->token, "%s", token);
    free(text);
    return ok || FAIL(error, ERROR_INPUT,
                      "%s must hold %d to %d letters and digits; delete it for a new token", path,
                      TOKEN_LEAST, TOKEN_MOST);
}

bool access_init(AccessRules *rules, const ConsoleSettings *settings, const Address *address,
                 Error *error)
{
    *rules = (AccessRules){0};
    memcpy(rules->names, settings->names, sizeof rules->names);
    gethostname(rules->own_name, sizeof rules->own_name - 1);
    // Other names mean a proxy, through which anyone may come to a loopback address.
    return (address_is_loopback(address) && !settings->always_token && !*rules->names) ||
           read_token(rules, error);
}

static bool is_among(const char *names, const char *name, size_t length)
{
    for (const char *at = names; *(at += strspn(at, ", \t")); at += strcspn(at, ", \t"))
        if (strcspn(at, ", \t") == length && strncasecmp(at, name, length) == 0)
            return true;
    return false;
}

// Any port will do, since a tunnel may have another.
static bool is_our_name(const AccessRules *rules, const RequestHeaders *headers)
{
    const char *host = headers->host;
    const char *end = *host == '[' ? strchr(host, ']') : host;
    const size_t length = end ? (size_t)(end - host) + strcspn(end, ":") : 0;
    const char *port = host + length + (host[length] == ':');
    char own[512] = "";
    text_append(own, sizeof own, "%s %s", address_host(&headers->local).text, rules->names);
    if (address_is_loopback(&headers->local))
        text_append(own, sizeof own, " localhost 127.0.0.1 [::1]");
    if (*rules->token) // a neighbour can answer for these names, so they count only with a token
        text_append(own, sizeof own, " %s %s.local", rules->own_name, rules->own_name);
    return !port[strspn(port, "0123456789")] && is_among(own, host, length);
}

const char *access_refuse_host(const AccessRules *rules, const RequestHeaders *headers)
{
    if (!headers->host || !is_our_name(rules, headers))
        return "the console does not go by this host name; add it to names in [console]";
    const char *origin = headers->origin;
    const char *after = !origin                               ? NULL
                        : strncmp(origin, "http://", 7) == 0  ? origin + 7
                        : strncmp(origin, "https://", 8) == 0 ? origin + 8
                                                              : "";
    return after && strcasecmp(after, headers->host) != 0
               ? "requests from another origin are refused"
               : NULL;
}

const char *access_refuse_site(const RequestHeaders *headers)
{
    return headers->fetch_site && strcmp(headers->fetch_site, "same-origin") != 0
               ? "requests from another site are refused"
               : NULL;
}

// The comparison takes as long however much of a guess is right.
bool access_has_token(const AccessRules *rules, const RequestHeaders *headers)
{
    static const char scheme[] = "Bearer ";
    const size_t length = strlen(rules->token);
    const char *given = headers->authorization;
    if (!length || !given || strncasecmp(given, scheme, strlen(scheme)) != 0 ||
        strlen(given) != strlen(scheme) + length)
        return !length;
    unsigned differences = 0;
    for (size_t i = 0; i < length; i++)
        differences |= (unsigned char)(given[strlen(scheme) + i] ^ rules->token[i]);
    return !differences;
}
