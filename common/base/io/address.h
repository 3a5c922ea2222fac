// The address that a server listens on, as people write it.
#pragma once

#include "common/base/error.h"

#include <netinet/in.h>

enum { ADDRESS_DEFAULT_PORT = 4444 };

typedef union {
    struct sockaddr any; // its family is AF_UNSPEC for "off"
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

typedef struct {
    char text[INET6_ADDRSTRLEN + 2];
} AddressHost;

// Reads HOST, PORT, HOST:PORT or off. The host is numeric or localhost, and is localhost by
// default.
bool address_parse(const char *text, Address *address, Error *error);
// Returns whether only this computer can reach the address.
bool address_is_loopback(const Address *address);
// Returns whether the address is 0.0.0.0 or ::, which stand for every interface.
bool address_is_wildcard(const Address *address);
// Returns the host as a URL has it. An IPv4 address that is mapped into IPv6 is written as IPv4.
AddressHost address_host(const Address *address);
// Returns the port.
int address_port(const Address *address);
