// Fuzzer of the firmware's protocol: whatever bytes or requests a board gets, it pulses only its
// own outputs.
#include "motion/firmware/board.h"
#include "tests/fuzz/fuzz.h"

static void receive(Board *board, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        board_receive(board, bytes[i]);
    for (int tick = 0; tick < 200; tick++) {
        engine_sample(&board->engine, tick & 8 ? 0x400 : 0);
        require(!((engine_tick(&board->engine) | board->engine.levels) &
                  ~board->engine.config.outputs));
    }
    uint8_t frame[FRAME_MAX];
    FrameReader reader = {0};
    Message status;
    const uint8_t length = board_answer(board, frame);
    for (uint8_t i = 0; i < length; i++)
        require(frame_read(&reader, frame[i], &status) == (i == length - 1));
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        require(board_servo_pulse(board, channel) <= 2600);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Board board;
    board_init(&board, 1, NULL);
    receive(&board, bytes, size);
    // A fuzzer cannot guess checksums, so the same bytes are also taken as messages to frame.
    for (uint8_t number = 1; size >= sizeof(Message);
         bytes += sizeof(Message), size -= sizeof(Message)) {
        Message message;
        uint8_t frame[FRAME_MAX];
        memcpy(&message, bytes, sizeof message);
        message.type %= MESSAGE_PINS + 1;
        message.number = number;
        number = (uint8_t)(number + (message.type != MESSAGE_STOP));
        receive(&board, frame, frame_write(&message, frame));
    }
    return 0;
}
