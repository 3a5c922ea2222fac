// The host's side of the board protocol, for one board. It is a go-back-N protocol: requests are
// sent without waiting for answers, and all from the first unacknowledged one are sent again.
#pragma once

#include "motion/drivers/link/port.h"
#include "motion/drivers/link/sync.h"
#include "motion/firmware/protocol.h"

enum {
    LINK_OUTBOX = 64, // less than half of the protocol's numbers
    LINK_DELAYS = 16,
    SEGMENT_FRAME_BYTES = 39, // if none is escaped
};

// A request that has not been acknowledged.
typedef struct {
    Message message;
    int sends;
    int64_t arrives_ns; // the earliest that its last copy can have reached the board
} LinkRequest;

typedef struct {
    Port *port;
    // If not NULL, it is called with every status, after `acknowledged` is up to date.
    void (*on_status)(void *context, const BoardStatus *status);
    void *context;
    FrameReader reader;
    // Requests are counted from 0, which is the hello. `outbox` is a ring.
    LinkRequest outbox[LINK_OUTBOX];
    uint64_t acknowledged; // how many the board has carried out
    uint64_t next; // the one to write next, which goes back for a resend
    uint64_t sent; // how many have been written at least once
    uint64_t queued; // how many there are
    int64_t wire_free_ns; // when all that was written has gone down the wire
    int64_t serviced_ns; // when link_service last ran
    int64_t unanswered_ns; // how long the first request has waited
    int64_t lossy_until_ns; // the link has lately needed a resend
    bool wants_status;
    bool has_status; // the board has answered the hello
    BoardStatus status; // the latest
    int64_t delays_ns[LINK_DELAYS]; // of the last exchanges, beyond their time on the wire
    unsigned exchanges;
    ClockSync sync;
    bool stopping; // `stop` was sent, and the board has not yet confirmed it
    BoardStop stop;
    uint64_t sent_before_stop;
    int64_t stop_sent_ns;
    Error lost; // why the link has failed for good; ERROR_NONE while it works
} BoardLink;

// Starts a link with a hello, which is repeated for as long as a board that was reset by the
// opening may take to boot. A board with another version of the protocol is sent nothing after it
// has answered. The caller keeps the port, which must outlive the link.
void link_init(BoardLink *link, Port *port, int64_t now_ns);
// Reads statuses, and sends or resends what is due. Call it about every millisecond. Returns false
// once the link is lost.
bool link_service(BoardLink *link, int64_t now_ns);
// Queues a copy of a request, for link_service to send. Returns what `acknowledged` is once the
// board has carried it out. If the outbox is full, the link is lost.
uint64_t link_send(BoardLink *link, const Message *message);
// Returns whether this many more segments leave the outbox room for the other requests.
bool link_has_room(const BoardLink *link, int segments);
// Asks for a fresh status as soon as the wire has room for it.
void link_ping(BoardLink *link);
// Returns how long it takes until this many more segments are acknowledged. On a link that has
// lately lost frames, that includes time for resends.
int64_t link_lead_ns(const BoardLink *link, int segments);
// Drops the requests that are waiting, and writes a stop at once, out of turn. link_service repeats
// the stop until the board has confirmed it, and `stopping` then clears.
void link_stop(BoardLink *link, const BoardStop *stop, int64_t now_ns);
