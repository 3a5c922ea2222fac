// Encodes and decodes messages: little-endian fields and a CRC-32, in SLIP frames (RFC 1055).
#include "motion/firmware/protocol.h"

#include <string.h>

enum { END = 0xc0, ESCAPE = 0xdb, ESCAPED_END = 0xdc, ESCAPED_ESCAPE = 0xdd, CRC_BYTES = 4 };

// One walk over a message's fields serves for both writing and reading.
typedef struct {
    uint8_t *bytes;
    uint8_t at, length;
    bool writing, overran;
} FieldCursor;

// Both the AVR and the hosts are little-endian, so a field's bytes are those in memory.
__attribute__((always_inline)) static inline void field(FieldCursor *cursor, void *value,
                                                        uint8_t size)
{
    if (cursor->length - cursor->at < size) {
        cursor->overran = true;
        return;
    }
    if (cursor->writing)
        memcpy(cursor->bytes + cursor->at, value, size);
    else
        memcpy(value, cursor->bytes + cursor->at, size);
    cursor->at = (uint8_t)(cursor->at + size);
}

__attribute__((noinline)) static void field8(FieldCursor *cursor, uint8_t *value)
{
    field(cursor, value, sizeof *value);
}

__attribute__((noinline)) static void field32(FieldCursor *cursor, uint32_t *value)
{
    field(cursor, value, sizeof *value);
}

static void field16(FieldCursor *cursor, uint16_t *value)
{
    field(cursor, value, sizeof *value);
}

// A list begins with its length, which is `count` in writing. Returns that length.
static uint8_t count_field(FieldCursor *cursor, uint8_t count, uint8_t most)
{
    field8(cursor, &count);
    cursor->overran |= count > most;
    return cursor->overran ? 0 : count;
}

// Returns how many positions there are.
static uint8_t position_fields(FieldCursor *cursor, int32_t *position, uint8_t count)
{
    count = count_field(cursor, count, BOARD_CHANNELS);
    field(cursor, position, (uint8_t)(count * sizeof *position));
    return count;
}

uint8_t config_channel_count(const BoardConfig *config)
{
    uint8_t count = BOARD_CHANNELS;
    while (count && config->channels[count - 1].kind == CHANNEL_UNUSED)
        count--;
    return count;
}

static void config_fields(FieldCursor *cursor, BoardConfig *config)
{
    field32(cursor, &config->outputs);
    field32(cursor, &config->inputs);
    field32(cursor, &config->inverted);
    field32(cursor, &config->enable);
    field32(cursor, &config->emergency_stop);
    field32(cursor, &config->fault);
    field32(cursor, &config->idle_ticks);
    field32(cursor, &config->brake_pace);
    field16(cursor, &config->servo_frame_us);
    field16(cursor, &config->reversed);
    const uint8_t count = count_field(cursor, config_channel_count(config), BOARD_CHANNELS);
    for (BoardChannel *channel = config->channels; channel < config->channels + count; channel++) {
        field8(cursor, &channel->kind);
        field8(cursor, &channel->pulse_pin);
        field8(cursor, &channel->dir_pin);
        field8(cursor, &channel->home_pin);
    }
}

static void pin_fields(FieldCursor *cursor, BoardPins *pins)
{
    const uint8_t count = count_field(cursor, pins->count, PINS_IN_MESSAGE);
    if (!cursor->writing)
        pins->count = count;
    for (BoardPin *pin = pins->at; pin < pins->at + count; pin++) {
        field8(cursor, &pin->number);
        field8(cursor, &pin->index);
        field8(cursor, &pin->flags);
        field16(cursor, &pin->threshold);
    }
}

static void place_fields(FieldCursor *cursor, BoardPositions *positions)
{
    field8(cursor, &positions->clears);
    field16(cursor, &positions->channels);
    uint8_t count = 0;
    while (count < BOARD_CHANNELS && positions->channels >> count)
        count++;
    position_fields(cursor, positions->position, count);
}

static void segment_fields(FieldCursor *cursor, BoardSegment *segment)
{
    field8(cursor, &segment->channel);
    field8(cursor, &segment->sense);
    field8(cursor, &segment->flags);
    field32(cursor, (uint32_t *)&segment->target);
    field32(cursor, &segment->start);
    field32(cursor, &segment->profile.first);
    field32(cursor, &segment->profile.top);
    field32(cursor, &segment->profile.fall);
    field32(cursor, &segment->profile.change);
    field32(cursor, &segment->profile.slices);
}

static void status_fields(FieldCursor *cursor, BoardStatus *status)
{
    field8(cursor, &status->version);
    field8(cursor, &status->id);
    field8(cursor, &status->state);
    if (status->version != PROTOCOL_VERSION)
        return;
    field8(cursor, &status->flags);
    field8(cursor, &status->culprit);
    field8(cursor, &status->capacity);
    field8(cursor, &status->done);
    field32(cursor, &status->heard);
    field32(cursor, &status->now);
    field32(cursor, &status->start);
    field32(cursor, &status->end);
    field32(cursor, &status->active);
    if (status->state == BOARD_UNCONFIGURED)
        field8(cursor, &status->chip);
    if (status->flags & STATUS_HAS_READING) {
        field8(cursor, &status->reading.input);
        field16(cursor, &status->reading.level);
    }
    if (!(status->flags & STATUS_HAS_POSITIONS))
        return;
    const uint8_t count = position_fields(cursor, status->position, status->position_count);
    if (!cursor->writing)
        status->position_count = count;
}

static void message_fields(FieldCursor *cursor, Message *message)
{
    field8(cursor, &message->type);
    field8(cursor, &message->number);
    if (message->type == MESSAGE_CONFIGURE)
        config_fields(cursor, &message->config);
    if (message->type == MESSAGE_SEGMENT)
        segment_fields(cursor, &message->segment);
    if (message->type == MESSAGE_STATUS)
        status_fields(cursor, &message->status);
    if (message->type == MESSAGE_SIGNAL)
        field32(cursor, &message->signals);
    if (message->type == MESSAGE_STOP) {
        field8(cursor, &message->stop.kind);
        field32(cursor, &message->stop.tick);
    }
    if (message->type == MESSAGE_SET_POSITIONS)
        place_fields(cursor, &message->positions);
    if (message->type == MESSAGE_PINS)
        pin_fields(cursor, &message->pins);
}

// What one bit of a byte adds to the CRC: the polynomial for the last bit, shifted on by one more
// bit for each before it.
#define CRC_SHIFT(crc) ((crc) >> 1 ^ ((crc) % 2 ? UINT32_C(0xedb88320) : 0))
#define CRC_SHIFT_2(crc) CRC_SHIFT(CRC_SHIFT(crc))
#define CRC_OF_BIT(bit) CRC_SHIFT_2(CRC_SHIFT_2(CRC_SHIFT_2(CRC_SHIFT_2(UINT32_C(1) << (bit)))))

// A byte at a time, with no table: an AVR has little RAM, and shifts slowly by anything but 8.
static uint32_t crc_of(const uint8_t *bytes, uint8_t length)
{
    static const uint32_t OF_BIT[] = {CRC_OF_BIT(0), CRC_OF_BIT(1), CRC_OF_BIT(2), CRC_OF_BIT(3),
                                      CRC_OF_BIT(4), CRC_OF_BIT(5), CRC_OF_BIT(6), CRC_OF_BIT(7)};
    uint32_t crc = UINT32_MAX;
    for (uint8_t i = 0; i < length; i++) {
        const uint8_t byte = (uint8_t)crc ^ bytes[i];
        crc >>= 8;
        for (uint8_t bit = 0; bit < 8; bit++)
            if (byte & (uint8_t)(1 << bit))
                crc ^= OF_BIT[bit];
    }
    return ~crc;
}

void frame_begin(FrameSender *sender, const Message *message)
{
    FieldCursor cursor = {.bytes = sender->bytes, .length = sizeof sender->bytes, .writing = true};
    message_fields(&cursor, (Message *)message);
    uint32_t crc = crc_of(sender->bytes, cursor.at);
    field32(&cursor, &crc);
    sender->length = cursor.at;
    sender->sent = 0;
    sender->has_begun = sender->is_escaping = false;
}

uint8_t frame_next_byte(FrameSender *sender)
{
    if (!sender->has_begun) {
        sender->has_begun = true;
        return END; // ends any noise that came before
    }
    if (sender->sent == sender->length) {
        sender->length = 0;
        return END;
    }
    const uint8_t byte = sender->bytes[sender->sent];
    const bool is_special = byte == END || byte == ESCAPE;
    sender->is_escaping = is_special && !sender->is_escaping;
    if (sender->is_escaping)
        return ESCAPE;
    sender->sent++;
    if (!is_special)
        return byte;
    return byte == END ? ESCAPED_END : ESCAPED_ESCAPE;
}

uint8_t frame_finish(FrameSender *sender, uint8_t frame[FRAME_MAX])
{
    uint8_t length = 0;
    while (sender->length)
        frame[length++] = frame_next_byte(sender);
    return length;
}

uint8_t frame_write(const Message *message, uint8_t frame[FRAME_MAX])
{
    FrameSender sender;
    frame_begin(&sender, message);
    return frame_finish(&sender, frame);
}

static bool take_message(FrameReader *reader, Message *message)
{
    if (reader->is_damaged)
        return false;
    if (reader->length < 2 + CRC_BYTES)
        return false;
    const uint8_t length = (uint8_t)(reader->length - CRC_BYTES);
    uint32_t crc = 0;
    field32(&(FieldCursor){.bytes = reader->bytes + length, .length = CRC_BYTES}, &crc);
    if (crc != crc_of(reader->bytes, length))
        return false;
    // Bytes past the known fields are left for later versions.
    FieldCursor cursor = {.bytes = reader->bytes, .length = length};
    const uint8_t type = reader->bytes[0];
    if (type != MESSAGE_SEGMENT && type != MESSAGE_PING) // those have no field that may be missing
        memset(message, 0, sizeof *message);
    message_fields(&cursor, message);
    return !cursor.overran;
}

// Takes the byte that follows an ESCAPE.
static void take_escaped(FrameReader *reader, uint8_t byte)
{
    if (byte == ESCAPED_END)
        reader->bytes[reader->length++] = END;
    else if (byte == ESCAPED_ESCAPE)
        reader->bytes[reader->length++] = ESCAPE;
    else
        reader->is_damaged = true;
}

bool frame_read(FrameReader *reader, uint8_t byte, Message *message)
{
    const bool escaped = reader->escaped;
    reader->escaped = byte == ESCAPE;
    if (byte == END) {
        const bool whole = take_message(reader, message);
        reader->length = 0;
        reader->is_damaged = false;
        return whole;
    }
    if (reader->length == sizeof reader->bytes)
        reader->is_damaged = true;
    else if (escaped)
        take_escaped(reader, byte);
    else if (byte != ESCAPE)
        reader->bytes[reader->length++] = byte;
    return false;
}
