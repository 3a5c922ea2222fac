// Wires simavr's ports to a test's functions, and its UART to two buffers.
#include "tests/hardware/pins/uno.h"

#include "motion/firmware/protocol.h"

#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BYTE_CYCLES = 10 * UNO_CYCLES_PER_US * 1000000 / BOARD_BAUD,
    SENSE_US = 50,
    UNUSED_MARK = 0xa5,
};

static uint32_t port_of(int pin)
{
    if (pin < 8)
        return 'D';
    return pin < 14 ? 'B' : 'C';
}

static int bit_of(int pin)
{
    if (pin < 8)
        return pin;
    return pin < 14 ? pin - 8 : pin - 14;
}

static bool is_output(const Uno *uno, int pin)
{
    avr_ioport_state_t state = {0};
    avr_ioctl(uno->avr, AVR_IOCTL_IOPORT_GETSTATE(port_of(pin)), &state);
    return state.ddr >> bit_of(pin) & 1;
}

static void on_pin(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq;
    UnoPin *pin = context;
    Uno *uno = pin->uno;
    const bool level = value & 1;
    if (level == pin->level || !is_output(uno, pin->number))
        return;
    const double after_us = (double)(uno->avr->cycle - pin->changed) / UNO_CYCLES_PER_US;
    pin->level = level;
    pin->changed = uno->avr->cycle;
    uno->has_changed = true;
    uno->wiring.output(pin->number, level, after_us);
}

static void on_byte(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq;
    Uno *uno = context;
    if (uno->to_host_count < UNO_BUFFER)
        uno->to_host[uno->to_host_count++] = (uint8_t)value;
}

static void never_sleep(avr_t *avr, avr_cycle_count_t cycles)
{
    (void)avr, (void)cycles;
}

static void stay_quiet(avr_t *avr, const int level, const char *format, va_list arguments)
{
    (void)avr, (void)level, (void)format, (void)arguments;
}

void uno_sense(Uno *uno)
{
    for (int first = 0; first < UNO_PINS; first += first ? 6 : 8) {
        avr_ioport_external_t outside = {.name = port_of(first) & 0x7f};
        for (int pin = first; pin < UNO_PINS && port_of(pin) == port_of(first); pin++) {
            if (pin < 2 || is_output(uno, pin))
                continue;
            const bool level = uno->wiring.input(pin);
            outside.mask |= (uint8_t)(1 << bit_of(pin));
            outside.value |= (uint8_t)(level << bit_of(pin));
            avr_raise_irq(uno->pins[pin].irq, level);
        }
        // Else every write to the port would let the pull-ups win again.
        avr_ioctl(uno->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port_of(first)), &outside);
    }
    uno->has_changed = false;
}

void uno_reset(Uno *uno)
{
    avr_reset(uno->avr);
    uint32_t flags = 0;
    avr_ioctl(uno->avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    for (uint8_t interrupt = 0; interrupt < 2; interrupt++)
        avr_extint_set_strict_lvl_trig(uno->avr, interrupt, 0);
    for (int pin = 2; pin < UNO_PINS; pin++) // as the pull resistors leave them
        uno->pins[pin].level = uno->wiring.pull(pin);
    uno->next_byte = 0;
    uno->to_board_count = uno->to_host_count = 0;
}

void uno_init(Uno *uno, const char *elf_path, UnoWiring wiring)
{
    static elf_firmware_t firmware;
    avr_global_logger_set(stay_quiet);
    *uno = (Uno){.avr = avr_make_mcu_by_name("atmega328p"), .wiring = wiring};
    if (!uno->avr || elf_read_firmware(elf_path, &firmware) != 0 || avr_init(uno->avr) != 0) {
        fprintf(stderr, "cannot simulate %s\n", elf_path);
        exit(1);
    }
    firmware.frequency = UNO_CYCLES_PER_US * 1000000;
    avr_load_firmware(uno->avr, &firmware);
    uno->avr->sleep = never_sleep;
    uno->static_end = uno->avr->ioend + 1 + (int)(firmware.datasize + firmware.bsssize);
    memset(uno->avr->data + uno->static_end, UNUSED_MARK,
           (size_t)(uno->avr->ramend + 1 - uno->static_end));
    for (avr_io_t *io = uno->avr->io_port; io; io = io->next)
        if (strcmp(io->kind, "uart") == 0)
            uno->uart = (avr_uart_t *)io;
    for (int number = 2; number < UNO_PINS; number++) {
        UnoPin *pin = &uno->pins[number];
        *pin = (UnoPin){.uno = uno,
                        .number = number,
                        .irq = avr_io_getirq(uno->avr, AVR_IOCTL_IOPORT_GETIRQ(port_of(number)),
                                             bit_of(number))};
        // Otherwise a reset would forget the inputs that did not change.
        pin->irq->flags &= (uint8_t)~IRQ_FLAG_FILTERED;
        avr_irq_register_notify(pin->irq, on_pin, pin);
    }
    avr_irq_register_notify(avr_io_getirq(uno->avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                            on_byte, uno);
    uno_reset(uno);
}

static void receive_byte(Uno *uno)
{
    avr_raise_irq(avr_io_getirq(uno->avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT),
                  uno->to_board[0]);
    memmove(uno->to_board, uno->to_board + 1, --uno->to_board_count);
    uno->next_byte += BYTE_CYCLES;
}

void uno_run(Uno *uno, int microseconds)
{
    const avr_cycle_count_t slice = (avr_cycle_count_t)SENSE_US * UNO_CYCLES_PER_US;
    uno->uart->cycles_per_byte = BYTE_CYCLES - 30; // simavr counts a parity bit that is not there
    uno_sense(uno);
    for (int done = 0; done < microseconds; done += SENSE_US) {
        if (!uno->to_board_count && uno->next_byte < uno->avr->cycle + slice)
            uno->next_byte = uno->avr->cycle + slice;
        if (uno->to_board_count && uno->next_byte <= uno->avr->cycle)
            receive_byte(uno);
        for (const avr_cycle_count_t end = (uno->avr->cycle / slice + 1) * slice;
             uno->avr->cycle < end;)
            if (avr_run(uno->avr) == cpu_Crashed) {
                fputs("the firmware crashed\n", stderr);
                exit(1);
            }
        if (uno->has_changed)
            uno_sense(uno);
    }
}

int uno_unused_ram(const Uno *uno)
{
    int count = 0;
    while (uno->avr->data[uno->static_end + count] == UNUSED_MARK)
        count++;
    return count;
}
