// Wires simavr's ports and converter to a test's functions, and its UART to two buffers.
#include "tests/hardware/pins/chip.h"

#include "motion/drivers/board/flash/image.h"
#include "motion/firmware/protocol.h"

#include <simavr/avr_adc.h>
#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SENSE_US = 50, UNUSED_MARK = 0xa5, DDR_OFFSET = 1, PORT_OFFSET = 2 };

#define EACH_PIN(pin, chip)                                                                        \
    for (ChipPin * (pin) = (chip)->pins + BOARD_FIRST_PIN;                                         \
         (pin) < (chip)->pins + (chip)->model->end; (pin)++)

_Noreturn static void give_up(const char *what, const char *detail)
{
    fprintf(stderr, "simavr: %s %s\n", what, detail);
    exit(1);
}

// A Mega's pins come from the Arduino software's own list, whose comments read "PE 4 ** 2 **". So a
// slip in the firmware's table cannot hide behind the same slip here.
static void find_mega_pins(Chip *chip)
{
    static const char PATH[] = ARDUINO_FOLDER "/variants/mega/pins_arduino.h";
    FILE *file = fopen(PATH, "r");
    if (!file)
        give_up("cannot read", PATH);
    for (char line[256]; fgets(line, sizeof line, file);) {
        const char *comment = strstr(line, "// P");
        const char *stars = comment ? strstr(comment, " ** ") : NULL;
        const long number = stars ? strtol(stars + 4, NULL, 10) : -1;
        if (number >= 0 && number < CHIP_PINS) {
            chip->pins[number].port = comment[4];
            chip->pins[number].bit = comment[6] - '0';
        }
    }
    fclose(file);
}

static void find_pins(Chip *chip)
{
    static const struct {
        char port;
        int first, end;
    } UNO[] = {{'D', 0, 8}, {'B', 8, 14}, {'C', 14, 20}};
    if (chip->model->end == CHIP_PINS) {
        find_mega_pins(chip);
        return;
    }
    for (size_t i = 0; i < sizeof UNO / sizeof *UNO; i++)
        for (int number = UNO[i].first; number < UNO[i].end; number++) {
            chip->pins[number].port = UNO[i].port;
            chip->pins[number].bit = number - UNO[i].first;
        }
}

static bool has_bit(const Chip *chip, int number, int offset)
{
    const ChipPin *pin = &chip->pins[number];
    return pin->port && chip->avr->data[pin->registers + offset] >> pin->bit & 1;
}

bool chip_is_output(const Chip *chip, int pin)
{
    return has_bit(chip, pin, DDR_OFFSET);
}

bool chip_is_pulled_up(const Chip *chip, int pin)
{
    return !chip_is_output(chip, pin) && has_bit(chip, pin, PORT_OFFSET);
}

static void on_pin(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq;
    ChipPin *pin = context;
    Chip *chip = pin->chip;
    const bool level = value & 1;
    if (level == pin->level || !chip_is_output(chip, pin->number))
        return;
    const double after_us = (double)(chip->avr->cycle - pin->changed) / CHIP_CYCLES_PER_US;
    pin->level = level;
    pin->changed = chip->avr->cycle;
    chip->has_changed = true;
    chip->wiring.output(chip->wiring.context, pin->number, level, after_us);
}

static void on_byte(avr_irq_t *irq, uint32_t value, void *context)
{
    (void)irq;
    Chip *chip = context;
    if (chip->to_host_count < CHIP_BUFFER)
        chip->to_host[chip->to_host_count++] = (uint8_t)value;
}

// simavr 1.6 keeps the voltages of only eight channels. So each conversion is handed the voltage of
// the pin that the registers choose, as the data sheet has it.
static void on_conversion(avr_irq_t *irq, uint32_t value, void *context)
{
    enum { ADCSRB = 0x7b, MUX5 = 8, ADMUX = 0x7c };
    (void)irq, (void)value;
    const Chip *chip = context;
    const int low = chip->avr->data[ADMUX] % 8;
    const int number = chip->model->first_analogue + low + (chip->avr->data[ADCSRB] & MUX5);
    avr_raise_irq(avr_io_getirq(chip->avr, AVR_IOCTL_ADC_GETIRQ, low),
                  (uint32_t)chip->pins[number].millivolts);
}

static void wire_converter(Chip *chip)
{
    enum { MODE_OF_CHANNEL_8 = 32 };
    for (avr_io_t *io = chip->avr->io_port; io; io = io->next)
        for (unsigned low = 0; low < 8 && strcmp(io->kind, "adc") == 0; low++)
            ((avr_adc_t *)io)->muxmode[MODE_OF_CHANNEL_8 + low].src = low & 7;
    avr_irq_register_notify(avr_io_getirq(chip->avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER),
                            on_conversion, chip);
}

static void never_sleep(avr_t *avr, avr_cycle_count_t cycles)
{
    (void)avr, (void)cycles;
}

static void stay_quiet(avr_t *avr, const int level, const char *format, va_list arguments)
{
    (void)avr, (void)level, (void)format, (void)arguments;
}

void chip_sense(Chip *chip)
{
    avr_ioport_external_t outside['L' - 'A' + 1] = {0};
    EACH_PIN(pin, chip)
    {
        if (!pin->is_wired || chip_is_output(chip, pin->number))
            continue;
        int millivolts = chip->wiring.input(chip->wiring.context, pin->number);
        if (millivolts == SWITCH_OPEN)
            millivolts = chip_is_pulled_up(chip, pin->number) ? CHIP_SUPPLY_MV : 0;
        pin->millivolts = millivolts;
        if (!pin->port)
            continue;
        const bool level = millivolts > CHIP_SUPPLY_MV / 2;
        avr_ioport_external_t *port = &outside[pin->port - 'A'];
        port->name = (unsigned)pin->port & 0x7f;
        port->mask |= (uint8_t)(1 << pin->bit);
        port->value |= (uint8_t)(level << pin->bit);
        avr_raise_irq(pin->irq, level);
    }
    // Else every write to a port would let the pull-ups win again.
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++)
        if (outside[i].mask)
            avr_ioctl(chip->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL((uint32_t)outside[i].name),
                      &outside[i]);
    chip->has_changed = false;
}

void chip_reset(Chip *chip)
{
    avr_reset(chip->avr);
    uint32_t flags = 0;
    avr_ioctl(chip->avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    for (uint8_t interrupt = 0; interrupt < EXTINT_COUNT; interrupt++)
        avr_extint_set_strict_lvl_trig(chip->avr, interrupt, 0);
    EACH_PIN(pin, chip) // as the pull resistors leave them
    pin->level = chip->wiring.pull(chip->wiring.context, pin->number);
    chip->next_byte = 0;
    chip->to_board_count = chip->to_host_count = 0;
}

static void wire_pin(Chip *chip, ChipPin *pin)
{
    pin->chip = chip;
    pin->number = (int)(pin - chip->pins);
    pin->is_wired = chip->wiring.input(chip->wiring.context, pin->number) != NOT_WIRED;
    if (!pin->port)
        return;
    for (avr_io_t *io = chip->avr->io_port; io; io = io->next)
        if (strcmp(io->kind, "port") == 0 && ((avr_ioport_t *)io)->name == pin->port)
            pin->registers = ((avr_ioport_t *)io)->r_pin;
    pin->irq = avr_io_getirq(chip->avr, AVR_IOCTL_IOPORT_GETIRQ((uint32_t)pin->port), pin->bit);
    // Otherwise a reset would forget the inputs that did not change.
    pin->irq->flags &= (uint8_t)~IRQ_FLAG_FILTERED;
    avr_irq_register_notify(pin->irq, on_pin, pin);
}

void chip_init_blank(Chip *chip, const BoardModel *model, ChipWiring wiring)
{
    avr_global_logger_set(stay_quiet);
    *chip = (Chip){.avr = avr_make_mcu_by_name(model->chip),
                   .model = model,
                   .wiring = wiring,
                   .baud = BOARD_BAUD};
    avr_t *avr = chip->avr;
    if (!avr || avr_init(avr) != 0)
        give_up("cannot simulate", model->chip);
    avr->frequency = CHIP_CYCLES_PER_US * 1000000;
    avr->vcc = avr->avcc = CHIP_SUPPLY_MV;
    avr->sleep = never_sleep;
    for (avr_io_t *io = avr->io_port; io; io = io->next)
        if (strcmp(io->kind, "uart") == 0 && ((avr_uart_t *)io)->name == '0')
            chip->uart = (avr_uart_t *)io;
    find_pins(chip);
    wire_converter(chip);
    EACH_PIN(pin, chip)
    wire_pin(chip, pin);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                            on_byte, chip);
    chip_reset(chip);
}

void chip_init(Chip *chip, const BoardModel *model, int id, ChipWiring wiring)
{
    char path[64];
    snprintf(path, sizeof path, "build/firmware/%s.elf", model->chip);
    elf_firmware_t firmware = {0};
    if (elf_read_firmware(path, &firmware) != 0)
        give_up("cannot read", path);
    Error error;
    if (!image_set_id(firmware.flash, firmware.flashsize, id, &error))
        give_up(path, error.message);
    chip_init_blank(chip, model, wiring);
    avr_t *avr = chip->avr;
    avr_loadcode(avr, firmware.flash, firmware.flashsize, 0);
    free(firmware.flash);
    chip->static_end = avr->ioend + 1 + (int)(firmware.datasize + firmware.bsssize);
    memset(avr->data + chip->static_end, UNUSED_MARK, (size_t)(avr->ramend + 1 - chip->static_end));
}

void chip_release(Chip *chip)
{
    if (chip->avr)
        avr_terminate(chip->avr);
    chip->avr = NULL;
}

static void receive_byte(Chip *chip, avr_cycle_count_t byte_cycles)
{
    avr_raise_irq(avr_io_getirq(chip->avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT),
                  chip->to_board[0]);
    memmove(chip->to_board, chip->to_board + 1, --chip->to_board_count);
    chip->next_byte += byte_cycles;
}

void chip_run(Chip *chip, int microseconds)
{
    avr_t *avr = chip->avr;
    const avr_cycle_count_t slice = (avr_cycle_count_t)SENSE_US * CHIP_CYCLES_PER_US;
    const avr_cycle_count_t byte_cycles = 10 * avr->frequency / (unsigned)chip->baud;
    chip->uart->cycles_per_byte = byte_cycles - 30; // simavr counts a parity bit that is not there
    for (int done = 0; done < microseconds; done += SENSE_US) {
        if (chip->has_changed || avr->cycle / slice % 20 == 0)
            chip_sense(chip);
        if (!chip->to_board_count && chip->next_byte < avr->cycle + slice)
            chip->next_byte = avr->cycle + slice;
        if (chip->to_board_count && chip->next_byte <= avr->cycle)
            receive_byte(chip, byte_cycles);
        for (const avr_cycle_count_t end = (avr->cycle / slice + 1) * slice; avr->cycle < end;)
            if (avr_run(avr) == cpu_Crashed)
                give_up("the firmware crashed on", chip->model->noun);
    }
}

int chip_unused_ram(const Chip *chip)
{
    int count = 0;
    while (chip->avr->data[chip->static_end + count] == UNUSED_MARK)
        count++;
    return count;
}
