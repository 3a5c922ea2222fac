// The host's side of the board protocol, for one board. It is a stop-and-wait protocol: one request
// is sent at a time, and resent until a status acknowledges it.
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
    int64_t sent_ns, arrives_ns; // when that was sent, and the earliest that it can have arrived
    int64_t serviced_ns; // when link_service last ran
    int64_t unanswered_ns, timeout_ns; // how long that request has waited, and how long it may
    bool has_status; // the board has answered the hello
    BoardStatus status; // the latest
    PinSet inputs_seen; // every input that any status has shown active
    int64_t delays_ns[LINK_DELAYS]; // of the last exchanges, beyond their time on the wire
    unsigned exchanges;
    ClockSync sync;
    bool stopping; // a stop was sent, and the board has not yet confirmed it
    int64_t stop_sent_ns;
    Error lost; // why the link has failed for good; ERROR_NONE while it works
} BoardLink;

// Starts a link with a hello, which is repeated for as long as a board that was reset by the
// opening may take to boot. The caller keeps the port, which must outlive the link.
void link_init(BoardLink *link, Port *port, int64_t now_ns);
// Reads statuses, and sends or resends what is due. Call it about every millisecond. Returns false
// once the link is lost.
bool link_service(BoardLink *link, int64_t now_ns);
// Queues a copy of a request, for link_service to send. If the outbox is full, the link is lost.
void link_send(BoardLink *link, const Message *message);
// Asks for a fresh status at once, unless a request is already waiting.
void link_ping(BoardLink *link);
// Returns the longest that the last exchanges took beyond their time on the wire, up to a USB
// adapter's worst.
int64_t link_delay_ns(const BoardLink *link);
// Returns whether every request but a ping has been acknowledged.
bool link_is_delivered(const BoardLink *link);
// Drops the requests that are waiting, and writes a stop at once, out of turn. link_service repeats
// the stop until the board has confirmed it, and `stopping` then clears.
void link_stop(BoardLink *link, int64_t now_ns);
