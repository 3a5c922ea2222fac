// The host's side of the board protocol: one request at a time, resent until it is acknowledged.
#pragma once

#include "motion/drivers/link/port.h"
#include "motion/drivers/link/sync.h"
#include "motion/firmware/protocol.h"

enum { LINK_OUTBOX = 6, LINK_DELAYS = 16 };

typedef struct {
    Port *port;
    FrameReader reader;
    Message outbox[LINK_OUTBOX];
    int waiting; // in the outbox; the first may be on its way
    int sends; // of the first
    uint8_t number; // of the last request that was sent
    int64_t sent_ns, arrives_ns;
    int64_t serviced_ns, unanswered_ns, patience_ns;
    bool has_status;
    BoardStatus status;
    PinSet inputs_seen; // every input that any status has shown active
    int64_t delays_ns[LINK_DELAYS]; // of the last exchanges, beyond their time on the wire
    unsigned exchanges;
    Sync sync;
    bool stopping;
    int64_t stop_sent_ns;
    Error lost;
} Link;

// Says hello, and keeps at it for as long as a board that was reset by the opening may be deaf.
void link_init(Link *link, Port *port, int64_t now_ns);
// Call it about every millisecond. False once the link is lost.
bool link_service(Link *link, int64_t now_ns);
void link_send(Link *link, const Message *message);
// Asks for a fresh status at once, unless a request is already waiting.
void link_ping(Link *link);
// The longest that the last exchanges took beyond their time on the wire, up to a USB adapter's
// worst.
int64_t link_delay_ns(const Link *link);
// Whether everything but pings has been acknowledged.
bool link_is_delivered(const Link *link);
// Drops what is not yet sent, and stops the board ahead of all else. `stopping` clears when the
// board has confirmed it.
void link_stop(Link *link, int64_t now_ns);
