// Reads and prints addresses to listen on. No name is looked up, so nothing waits for a network.
#include "common/base/io/address.h"

#include "common/base/io/text.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool read_port(const char *text, long *port)
{
    *port = strtol(text, NULL, 10);
    return *text && strspn(text, "0123456789") == strlen(text) && *port <= UINT16_MAX;
}

static bool read_host(const char *text, long port, Address *address)
{
    const char *host = !*text || strcasecmp(text, "localhost") == 0 ? "127.0.0.1" : text;
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    if (inet_pton(AF_INET, host, &address->v4.sin_addr) == 1)
        return true;
    address->v6 =
        (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)port)};
    return inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1;
}

bool address_parse(const char *text, Address *address, Error *error)
{
    *address = (Address){0};
    if (strcasecmp(text, "off") == 0)
        return true;
    long port = ADDRESS_DEFAULT_PORT;
    char copy[80] = "";
    text_append(copy, sizeof copy, "%s", text);
    char *host = copy;
    char *colon = strrchr(copy, ':');
    bool ok = strlen(text) < sizeof copy;
    if (*copy && strspn(copy, "0123456789") == strlen(copy)) {
        ok = ok && read_port(copy, &port);
        *copy = '\0';
    } else if (colon && (colon == strchr(copy, ':') || colon[-1] == ']')) {
        ok = ok && read_port(colon + 1, &port);
        *colon = '\0';
    }
    if (*host == '[' && host[strlen(host) - 1] == ']') {
        host[strlen(host) - 1] = '\0';
        host++;
    }
    return (ok && read_host(host, port, address)) ||
           FAIL(error, ERROR_INPUT,
                "\"%s\" is no address to listen on: give off, a port, or the like of "
                "127.0.0.1:4444, 0.0.0.0:4444 or [::]:4444",
                text_quote(text).text);
}

static Address unmapped(const Address *address)
{
    Address plain = *address;
    if (address->any.sa_family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(&address->v6.sin6_addr))
        plain.v4 = (struct sockaddr_in){.sin_family = AF_INET,
                                        .sin_addr = {address->v6.sin6_addr.s6_addr32[3]}};
    return plain;
}

bool address_is_loopback(const Address *address)
{
    const Address plain = unmapped(address);
    return plain.any.sa_family == AF_INET
               ? ntohl(plain.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
               : IN6_IS_ADDR_LOOPBACK(&plain.v6.sin6_addr);
}

bool address_is_wildcard(const Address *address)
{
    return address->any.sa_family == AF_INET ? address->v4.sin_addr.s_addr == INADDR_ANY
                                             : IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr);
}

AddressHost address_host(const Address *address)
{
    const Address plain = unmapped(address);
    const bool is_v4 = plain.any.sa_family == AF_INET;
    char bare[INET6_ADDRSTRLEN] = "";
    AddressHost host = {""};
    inet_ntop(plain.any.sa_family, is_v4 ? (const void *)&plain.v4.sin_addr : &plain.v6.sin6_addr,
              bare, sizeof bare);
    text_append(host.text, sizeof host.text, is_v4 ? "%s" : "[%s]", bare);
    return host;
}

int address_port(const Address *address)
{
    return ntohs(address->any.sa_family == AF_INET ? address->v4.sin_port : address->v6.sin6_port);
}
