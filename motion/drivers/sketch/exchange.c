// Writes a sketch's messages, and keeps their times.
#include "motion/drivers/sketch/exchange.h"

#include "common/base/clock.h"
#include "common/base/io/text.h"

// A listed time is a builder's estimate, so an answer may take this many times as long.
enum { PATIENCE_TIMES = 2 };

static const char *text_of(const Exchange *exchange, int index)
{
    return exchange->protocol->texts[exchange->message.commands[index]].text;
}

static int64_t listed_ns(const Exchange *exchange, int index)
{
    return exchange->sketch->at[exchange->message.commands[index]].ms * NS_PER_MS;
}

void exchange_begin(Exchange *exchange, const SketchMessage *message, int64_t byte_ns,
                    int64_t now_ns)
{
    const SketchProtocol *protocol = exchange->protocol;
    const bool is_of_moves = sketch_is_move(exchange->sketch, message->commands[0]);
    exchange->message = *message;
    exchange->ended = 0;
    exchange->text[0] = exchange->body[0] = '\0';
    for (int i = 0; i < message->count; i++)
        text_append(exchange->body, sizeof exchange->body, "%s%s",
                    i ? protocol->separator.text : "", text_of(exchange, i));
    if (*exchange->body)
        text_append(exchange->text, sizeof exchange->text, "%s%s%s%s",
                    is_of_moves ? protocol->before_moves.text : "", exchange->body,
                    is_of_moves ? protocol->after_moves.text : "", protocol->line_end.text);
    exchange->sent_ns = exchange->arrived_ns = now_ns;
    for (const char *at = exchange->text; *at; at++)
        exchange->arrived_ns += byte_ns;
}

bool exchange_is_open(const Exchange *exchange)
{
    return exchange->ended < exchange->message.count;
}

int64_t exchange_start_ns(const Exchange *exchange, int index)
{
    return index ? exchange->ended_ns[index - 1] : exchange->sent_ns;
}

static bool gets_answer(const Exchange *exchange)
{
    return exchange_is_open(exchange) && *exchange->text &&
           exchange->protocol->answer != SKETCH_ANSWERS_NOTHING;
}

const char *exchange_awaited(const Exchange *exchange)
{
    return exchange->protocol->answers_each_move ? text_of(exchange, exchange->ended)
                                                 : exchange->body;
}

void exchange_list_expected(const Exchange *exchange, const char *expected[3])
{
    expected[0] = expected[1] = expected[2] = NULL;
    if (!gets_answer(exchange))
        return;
    if (exchange->protocol->answer == SKETCH_ANSWERS_WORD) {
        expected[0] = exchange->protocol->word.text;
        return;
    }
    expected[0] = exchange_awaited(exchange);
    if (exchange->ended == exchange->message.count - 1 || !exchange->protocol->answers_each_move)
        expected[1] = exchange->text;
}

// Returns the index of the first command that the awaited answer is for.
static int first_awaited(const Exchange *exchange)
{
    return exchange->protocol->answers_each_move ? exchange->ended : 0;
}

int64_t exchange_patience_ns(const Exchange *exchange)
{
    const int end =
        exchange->protocol->answers_each_move ? exchange->ended + 1 : exchange->message.count;
    int64_t patience_ns = exchange->protocol->timeout_ms * NS_PER_MS;
    for (int i = first_awaited(exchange); i < end; i++)
        patience_ns += PATIENCE_TIMES * listed_ns(exchange, i);
    return patience_ns;
}

// Returns from when the sketch can work on the command with this index.
static int64_t workable_ns(const Exchange *exchange, int index)
{
    return index ? exchange->ended_ns[index - 1] : exchange->arrived_ns;
}

bool exchange_is_overdue(const Exchange *exchange, int64_t now_ns)
{
    if (!gets_answer(exchange))
        return false;
    return now_ns > workable_ns(exchange, first_awaited(exchange)) + exchange_patience_ns(exchange);
}

// One answer for several commands does not say when each ended, so they share the time equally.
void exchange_note_answer(Exchange *exchange, int64_t now_ns)
{
    const int end =
        exchange->protocol->answers_each_move ? exchange->ended + 1 : exchange->message.count;
    for (; exchange->ended < end; exchange->ended++) {
        const int64_t start_ns = exchange_start_ns(exchange, exchange->ended);
        exchange->ended_ns[exchange->ended] =
            start_ns + (now_ns - start_ns) / (end - exchange->ended);
    }
}

void exchange_follow_clock(Exchange *exchange, int64_t now_ns)
{
    if (gets_answer(exchange) && exchange->protocol->answers_each_move)
        return;
    const int end = exchange->message.count - gets_answer(exchange);
    for (; exchange->ended < end; exchange->ended++) {
        const int64_t due_ns =
            workable_ns(exchange, exchange->ended) + listed_ns(exchange, exchange->ended);
        if (now_ns < due_ns)
            return;
        exchange->ended_ns[exchange->ended] = due_ns;
    }
}
