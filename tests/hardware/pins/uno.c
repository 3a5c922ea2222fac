// Wires simavr's ports to the robot's pins, and its UART to two buffers.
#include "tests/hardware/pins/uno.h"

#include <simavr/avr_extint.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTE_US = 100 };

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
    if (level == uno->robot->level[0][pin->number] || !is_output(uno, pin->number))
        return;
    const avr_cycle_count_t since_rise = uno->avr->cycle - pin->rose;
    EACH_JOINT (joint, &uno->robot->rig->kinematics) {
        const RigMotor *motor = &uno->robot->rig->wiring.motors[joint];
        if (motor->is_servo && motor->pins[PIN_SERVO].number == pin->number && !level)
            pin_robot_set_servo(uno->robot, joint, (double)since_rise / UNO_CYCLES_PER_US);
        if (!motor->is_servo && motor->pins[PIN_STEP].number == pin->number && level) {
            uno->last_step = uno->avr->cycle;
            uno->step_pulses[joint]++;
        }
    }
    pin->rose = level ? uno->avr->cycle : pin->rose;
    pin_robot_set_pin(uno->robot, 0, pin->number, level);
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
            const bool level = pin_robot_input(uno->robot, 0, pin);
            outside.mask |= (uint8_t)(1 << bit_of(pin));
            outside.value |= (uint8_t)(level << bit_of(pin));
            avr_raise_irq(uno->pins[pin].irq, level);
        }
        // Else every write to the port would let the pull-ups win again.
        avr_ioctl(uno->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port_of(first)), &outside);
    }
    uno->sensed = uno->robot->changes;
}

void uno_reset(Uno *uno)
{
    avr_reset(uno->avr);
    uint32_t flags = 0;
    avr_ioctl(uno->avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    for (uint8_t interrupt = 0; interrupt < 2; interrupt++)
        avr_extint_set_strict_lvl_trig(uno->avr, interrupt, 0);
    EACH_JOINT (joint, &uno->robot->rig->kinematics) { // as the pull resistors leave them
        const RigMotor *motor = &uno->robot->rig->wiring.motors[joint];
        for (int pin = PIN_STEP; pin <= PIN_SERVO; pin++)
            if (motor->pins[pin].line)
                uno->robot->level[0][motor->pins[pin].number] = motor->pins[pin].inverted;
    }
    uno->to_board_count = uno->to_host_count = 0;
}

void uno_init(Uno *uno, const char *elf_path, PinRobot *robot)
{
    static elf_firmware_t firmware;
    avr_global_logger_set(stay_quiet);
    *uno = (Uno){.avr = avr_make_mcu_by_name("atmega328p"), .robot = robot};
    if (!uno->avr || elf_read_firmware(elf_path, &firmware) != 0 || avr_init(uno->avr) != 0) {
        fprintf(stderr, "cannot simulate %s\n", elf_path);
        exit(1);
    }
    firmware.frequency = UNO_CYCLES_PER_US * 1000000;
    avr_load_firmware(uno->avr, &firmware);
    uno->avr->sleep = never_sleep;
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

void uno_run(Uno *uno, int microseconds)
{
    avr_irq_t *input = avr_io_getirq(uno->avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT);
    const avr_cycle_count_t slice = (avr_cycle_count_t)BYTE_US * UNO_CYCLES_PER_US;
    uno_sense(uno);
    for (int done = 0; done < microseconds; done += BYTE_US) {
        if (uno->to_board_count) {
            avr_raise_irq(input, uno->to_board[0]);
            memmove(uno->to_board, uno->to_board + 1, --uno->to_board_count);
        }
        for (const avr_cycle_count_t end = (uno->avr->cycle / slice + 1) * slice;
             uno->avr->cycle < end;)
            if (avr_run(uno->avr) == cpu_Crashed) {
                fputs("the firmware crashed\n", stderr);
                exit(1);
            }
        if (uno->sensed != uno->robot->changes)
            uno_sense(uno);
    }
}
