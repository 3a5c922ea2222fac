// The link's resends, pings and time-outs, and the stop that goes ahead of them all.
#include "motion/drivers/link/link.h"

#include "common/base/clock.h"

#include <string.h>

static const int64_t PING_NS = 20 * NS_PER_MS;
static const int64_t RESEND_NS = 25 * NS_PER_MS; // plus the link's own delay
static const int64_t RESEND_STOP_NS = 5 * NS_PER_MS;
static const int64_t TIMEOUT_NS = 200 * NS_PER_MS;
static const int64_t BOOT_NS = 4000 * NS_PER_MS;
// Time in which the host itself did not run is not the board's silence.
static const int64_t LONGEST_GAP_NS = 5 * NS_PER_MS;

void link_init(BoardLink *link, Port *port, int64_t now_ns)
{
    *link = (BoardLink){.port = port, .serviced_ns = now_ns, .timeout_ns = BOOT_NS};
    link_send(link, &(Message){.type = MESSAGE_HELLO});
}

void link_send(BoardLink *link, const Message *message)
{
    if (link->waiting == LINK_OUTBOX)
        error_record(&link->lost, ERROR_FAILED, "internal fault: too many requests are waiting");
    else
        link->outbox[link->waiting++] = *message;
}

void link_ping(BoardLink *link)
{
    if (!link->waiting)
        link_send(link, &(Message){.type = MESSAGE_PING});
}

int64_t link_delay_ns(const BoardLink *link)
{
    const int64_t most_ns = (USB_REQUEST_MS + USB_HOLD_MS) * NS_PER_MS;
    int64_t longest_ns = 0;
    for (int i = 0; i < LINK_DELAYS; i++)
        if (link->delays_ns[i] > longest_ns)
            longest_ns = link->delays_ns[i];
    return longest_ns < most_ns ? longest_ns : most_ns;
}

bool link_is_delivered(const BoardLink *link)
{
    if (link->waiting == 1)
        return link->outbox[0].type == MESSAGE_PING;
    return link->waiting == 0;
}

// Writes a message to the port. Returns its time on the wire.
static int64_t transmit(BoardLink *link, const Message *message)
{
    uint8_t frame[FRAME_MAX];
    const uint8_t length = frame_write(message, frame);
    link->port->write(link->port, frame, length, &link->lost);
    return length * link->port->byte_ns;
}

static void send_stop(BoardLink *link, int64_t now_ns)
{
    transmit(link, &(Message){.type = MESSAGE_STOP});
    link->stop_sent_ns = now_ns;
}

void link_stop(BoardLink *link, int64_t now_ns)
{
    // Only a request that is on its way stays, to keep the numbering in step. It goes on as a ping,
    // so that a resend cannot start a motion. The board takes that whether or not it had the first.
    link->waiting = link->sends > 0 ? 1 : 0;
    if (link->waiting && link->outbox[0].type != MESSAGE_HELLO)
        link->outbox[0].type = MESSAGE_PING;
    link->stopping = true;
    if (link->lost.kind == ERROR_NONE)
        send_stop(link, now_ns);
}

// Takes a sample of the board's clock from the answer to the last request.
static void time_exchange(BoardLink *link, uint32_t heard_tick, int64_t now_ns)
{
    enum { STATUS_BYTES = 61 };
    const int64_t answered_ns = now_ns - STATUS_BYTES * link->port->byte_ns;
    sync_add(&link->sync, heard_tick, link->arrives_ns, answered_ns);
    link->delays_ns[link->exchanges++ % LINK_DELAYS] = answered_ns - link->arrives_ns;
}

static void take_status(BoardLink *link, const Message *message, int64_t now_ns)
{
    const bool answers = link->sends > 0 && message->number == link->number;
    const bool answers_hello = answers && message->status.state == BOARD_UNCONFIGURED;
    if (!link->has_status && !answers_hello)
        return; // from before the hello
    link->status = message->status;
    if (link->status.state != BOARD_UNCONFIGURED)
        link->inputs_seen |= link->status.active;
    if (!answers)
        return;
    // After a resend it is unknown which copy was heard, so that serves only as the first sample.
    if (link->sends == 1 || !link->sync.windows)
        time_exchange(link, message->status.heard, now_ns);
    link->has_status = true;
    link->timeout_ns = TIMEOUT_NS;
    link->unanswered_ns = 0;
    link->sends = 0;
    if (link->status.state != BOARD_READY) // the board is not moving, which confirms any stop
        link->stopping = false;
    memmove(link->outbox, link->outbox + 1, (size_t)--link->waiting * sizeof *link->outbox);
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

// Returns whether the first request in the outbox must be sent, or sent again, now.
static bool is_request_due(const BoardLink *link, int64_t now_ns)
{
    if (!link->waiting)
        return false;
    if (!link->sends)
        return true;
    return now_ns - link->sent_ns >= RESEND_NS + link_delay_ns(link);
}

bool link_service(BoardLink *link, int64_t now_ns)
{
    if (link->lost.kind != ERROR_NONE)
        return false;
    receive(link, now_ns);
    const int64_t gap_ns = now_ns - link->serviced_ns;
    link->serviced_ns = now_ns;
    if (link->sends)
        link->unanswered_ns += gap_ns < LONGEST_GAP_NS ? gap_ns : LONGEST_GAP_NS;
    if (link->unanswered_ns > link->timeout_ns) {
        send_stop(link, now_ns); // it may still hear
        error_record(&link->lost, ERROR_FAILED, "no answer on %s for %d ms", link->port->name,
                     (int)(link->timeout_ns / NS_PER_MS));
        return false;
    }
    if (link->stopping && now_ns - link->stop_sent_ns >= RESEND_STOP_NS)
        send_stop(link, now_ns);
    if (now_ns - link->sent_ns >= PING_NS)
        link_ping(link);
    if (is_request_due(link, now_ns)) {
        if (link->sends++ == 0)
            link->number++;
        link->outbox[0].number = link->number;
        link->sent_ns = now_ns;
        link->arrives_ns = now_ns + transmit(link, &link->outbox[0]);
    }
    return link->lost.kind == ERROR_NONE;
}
