// The link's resends, pings and time-outs, and the stop that goes ahead of them all.
#include "motion/drivers/link/link.h"

#include "common/base/clock.h"

enum {
    STATUS_FRAME_BYTES = 35, // without positions
    PINGS_MAX = 8, // no ping is added behind this many unanswered requests
    OUTBOX_SPARE = 16,
};

static const int64_t PING_NS = 20 * NS_PER_MS;
static const int64_t RESEND_NS = 25 * NS_PER_MS; // plus the link's own delay
static const int64_t RESEND_STOP_NS = 5 * NS_PER_MS;
static const int64_t TIMEOUT_NS = 200 * NS_PER_MS;
static const int64_t BOOT_NS = 4000 * NS_PER_MS;
static const int64_t LOSSY_NS = 3000 * NS_PER_MS;
// How far writing may run ahead of the wire. A stop cannot overtake what has been written.
static const int64_t WRITE_AHEAD_NS = 3 * NS_PER_MS;
// Time in which the host itself did not run is not the board's silence.
static const int64_t LONGEST_GAP_NS = 5 * NS_PER_MS;

static LinkRequest *request_at(BoardLink *link, uint64_t index)
{
    return &link->outbox[index % LINK_OUTBOX];
}

void link_init(BoardLink *link, Port *port, int64_t now_ns)
{
    *link = (BoardLink){.port = port, .serviced_ns = now_ns, .wire_free_ns = now_ns};
    link_send(link, &(Message){.type = MESSAGE_HELLO});
}

uint64_t link_send(BoardLink *link, const Message *message)
{
    if (link->queued - link->acknowledged == LINK_OUTBOX) {
        error_record(&link->lost, ERROR_FAILED, "internal fault: too many requests are waiting");
        return UINT64_MAX;
    }
    LinkRequest *request = request_at(link, link->queued);
    *request = (LinkRequest){.message = *message};
    request->message.number = (uint8_t)++link->queued;
    return link->queued;
}

bool link_has_room(const BoardLink *link, int segments)
{
    return (int)(link->queued - link->acknowledged) + segments <= LINK_OUTBOX - OUTBOX_SPARE;
}

void link_ping(BoardLink *link)
{
    link->wants_status = true;
}

// Returns the longest that the last exchanges took beyond their time on the wire, up to a USB
// adapter's worst.
static int64_t delay_ns(const BoardLink *link)
{
    const int64_t most_ns = (USB_REQUEST_MS + USB_HOLD_MS) * NS_PER_MS;
    int64_t longest_ns = 0;
    for (int i = 0; i < LINK_DELAYS; i++)
        if (link->delays_ns[i] > longest_ns)
            longest_ns = link->delays_ns[i];
    return longest_ns < most_ns ? longest_ns : most_ns;
}

// Returns how long after a request has gone down the wire its answer is due. Another status may be
// on its way first.
static int64_t answer_ns(const BoardLink *link)
{
    return delay_ns(link) + link->port->byte_ns * 2 * STATUS_FRAME_BYTES + 2 * NS_PER_MS;
}

int64_t link_lead_ns(const BoardLink *link, int segments)
{
    const int64_t frames = (int64_t)(link->queued - link->next) + segments;
    int64_t lead_ns = frames * SEGMENT_FRAME_BYTES * link->port->byte_ns + answer_ns(link);
    if (link->wire_free_ns > link->serviced_ns)
        lead_ns += link->wire_free_ns - link->serviced_ns;
    return link->serviced_ns < link->lossy_until_ns ? 3 * lead_ns + RESEND_NS : lead_ns;
}

static void transmit(BoardLink *link, const Message *message, int64_t now_ns)
{
    uint8_t frame[FRAME_MAX];
    const uint8_t length = frame_write(message, frame);
    link->port->write(link->port, frame, length, &link->lost);
    if (link->wire_free_ns < now_ns)
        link->wire_free_ns = now_ns;
    link->wire_free_ns += length * link->port->byte_ns;
}

static void send_stop(BoardLink *link, int64_t now_ns)
{
    transmit(link, &(Message){.type = MESSAGE_STOP, .stop = link->stop}, now_ns);
    link->stop_sent_ns = now_ns;
}

void link_stop(BoardLink *link, const BoardStop *stop, int64_t now_ns)
{
    // Only requests that are on their way stay, to keep the numbering in step. They go on as pings,
    // so that a resend cannot start a motion. The board takes those whether or not it had the
    // first.
    link->queued = link->sent_before_stop = link->sent;
    for (uint64_t index = link->acknowledged; index < link->sent; index++)
        request_at(link, index)->message.type = MESSAGE_PING;
    if (!link->stopping || stop->kind == HALT_NOW)
        link->stop = *stop;
    link->stopping = true;
    if (link->lost.kind == ERROR_NONE)
        send_stop(link, now_ns);
}

// Takes a sample of the board's clock from the answer to a request.
static void time_exchange(BoardLink *link, const LinkRequest *request, const Message *answer,
                          int64_t now_ns)
{
    const BoardStatus *status = &answer->status;
    uint8_t frame[FRAME_MAX];
    const int64_t on_board_ns = (status->now - status->heard) * NS_PER_MS / TICKS_PER_MS;
    const int64_t heard_by_ns =
        now_ns - frame_write(answer, frame) * link->port->byte_ns - on_board_ns;
    sync_add(&link->sync, status->heard, request->arrives_ns, heard_by_ns);
    link->delays_ns[link->exchanges++ % LINK_DELAYS] = heard_by_ns - request->arrives_ns;
}

// Has every request that is not acknowledged sent again.
static void go_back(BoardLink *link, int64_t now_ns)
{
    link->next = link->acknowledged;
    if (link->has_status)
        link->lossy_until_ns = now_ns + LOSSY_NS;
}

// Takes a status's number, which acknowledges that request and all before it.
static void acknowledge(BoardLink *link, const Message *answer, int64_t now_ns)
{
    const uint8_t count = (uint8_t)(answer->number - link->acknowledged);
    if (count == 0)
        return;
    if (count > link->sent - link->acknowledged) // the board has been reset
        return;
    link->acknowledged += count;
    if (link->next < link->acknowledged)
        link->next = link->acknowledged;
    link->unanswered_ns = 0;
    // After a resend it is unknown which copy was heard, so that serves only as the first sample.
    const LinkRequest *request = request_at(link, link->acknowledged - 1);
    if (request->sends == 1 || !link->sync.windows)
        time_exchange(link, request, answer, now_ns);
}

static bool confirms_stop(const BoardLink *link, const BoardStatus *status)
{
    if (link->acknowledged < link->sent_before_stop) // one of those may yet make it ready
        return false;
    if (status->state == BOARD_READY)
        return false;
    return link->stop.kind != HALT_NOW || !(status->flags & STATUS_MOVING);
}

// Returns whether the board has missed the first request, and that has not been sent again yet.
static bool shows_a_new_gap(BoardLink *link, const BoardStatus *status)
{
    if (!(status->flags & STATUS_GAP))
        return false;
    if (link->acknowledged == link->sent)
        return false;
    return request_at(link, link->acknowledged)->sends == 1;
}

static void take_status(BoardLink *link, const Message *message, int64_t now_ns)
{
    const BoardStatus *status = &message->status;
    const bool answers_hello = message->number == 1 && status->state == BOARD_UNCONFIGURED;
    if (!link->has_status && !(link->sent && answers_hello))
        return; // from before the hello
    link->has_status = true;
    link->status = *status;
    if (status->version != PROTOCOL_VERSION)
        return;
    acknowledge(link, message, now_ns);
    if (confirms_stop(link, status))
        link->stopping = false;
    if (shows_a_new_gap(link, status))
        go_back(link, now_ns);
    if (link->on_status)
        link->on_status(link->context, status);
}

static void receive(BoardLink *link, int64_t now_ns)
{
    uint8_t bytes[512];
    const int count = link->port->read(link->port, bytes, sizeof bytes, &link->lost);
    Message message;
    for (int i = 0; i < count; i++) {
        if (!frame_read(&link->reader, bytes[i], &message))
            continue;
        if (message.type == MESSAGE_STATUS)
            take_status(link, &message, now_ns);
    }
}

// Returns false, and loses the link, if the first request has waited too long.
static bool check_answers(BoardLink *link, int64_t now_ns)
{
    const int64_t gap_ns = now_ns - link->serviced_ns;
    const int64_t timeout_ns = link->has_status ? TIMEOUT_NS : BOOT_NS;
    link->serviced_ns = now_ns;
    if (link->acknowledged < link->sent)
        link->unanswered_ns += gap_ns < LONGEST_GAP_NS ? gap_ns : LONGEST_GAP_NS;
    if (link->unanswered_ns <= timeout_ns)
        return true;
    if (!link->stopping)
        link->stop = (BoardStop){.kind = BRAKE_NOW};
    send_stop(link, now_ns); // it may still hear
    return FAIL(&link->lost, ERROR_FAILED, "no answer on %s for %d ms", link->port->name,
                (int)(timeout_ns / NS_PER_MS));
}

static bool is_resend_due(BoardLink *link, int64_t now_ns)
{
    if (link->acknowledged == link->next)
        return false;
    return now_ns - request_at(link, link->acknowledged)->arrives_ns >= RESEND_NS + delay_ns(link);
}

// A ping behind an unanswered request finds out whether that or its answer was lost.
static bool is_ping_due(const BoardLink *link, int64_t now_ns)
{
    if (!link->has_status)
        return false;
    if (link->next < link->queued)
        return false;
    if (link->queued - link->acknowledged >= PINGS_MAX)
        return false;
    const int64_t quiet_ns = now_ns - link->wire_free_ns;
    const bool is_waiting = link->acknowledged < link->queued;
    if (link->wants_status)
        return !is_waiting || quiet_ns >= NS_PER_MS + STATUS_FRAME_BYTES * link->port->byte_ns;
    return quiet_ns >= (is_waiting ? answer_ns(link) : PING_NS);
}

static void write_requests(BoardLink *link, int64_t now_ns)
{
    while (link->next < link->queued && link->wire_free_ns - now_ns < WRITE_AHEAD_NS) {
        LinkRequest *request = request_at(link, link->next++);
        transmit(link, &request->message, now_ns);
        request->sends++;
        request->arrives_ns = link->wire_free_ns;
        link->wants_status = false;
    }
    if (link->sent < link->next)
        link->sent = link->next;
}

bool link_service(BoardLink *link, int64_t now_ns)
{
    if (link->lost.kind != ERROR_NONE)
        return false;
    receive(link, now_ns);
    if (link->has_status && link->status.version != PROTOCOL_VERSION)
        return true;
    if (!check_answers(link, now_ns))
        return false;
    if (link->stopping && now_ns - link->stop_sent_ns >= RESEND_STOP_NS)
        send_stop(link, now_ns);
    if (is_resend_due(link, now_ns))
        go_back(link, now_ns);
    if (is_ping_due(link, now_ns))
        link_send(link, &(Message){.type = MESSAGE_PING});
    write_requests(link, now_ns);
    return link->lost.kind == ERROR_NONE;
}
