// Where a server listens, as people write it.
#pragma once

#include "common/base/error.h"

#include <netinet/in.h>

enum { ADDRESS_DEFAULT_PORT = 4444 };

typedef union {
    struct sockaddr any; // of the family AF_UNSPEC if it is off
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

typedef struct {
    char text[INET6_ADDRSTRLEN + 2];
} AddressHost;

// HOST, PORT, HOST:PORT or off. The host is numeric or localhost, and by default is that.
bool address_parse(const char *text, Address *address, Error *error);
bool address_is_loopback(const Address *address);
bool address_is_wildcard(const Address *address);
// As in a URL. An IPv4 address that is mapped into IPv6 is written as itself.
AddressHost address_host(const Address *address);
int address_port(const Address *address);
