// All that differs between the chips, but for the sizes in protocol.h: the ATmega328P of an Uno or
// a Nano, and the ATmega2560 of a Mega.
#pragma once

#include "motion/firmware/protocol.h"

#include <avr/io.h>

// PIN_PORTS and PIN_BITS give each pin's port and bit, by its number in the Arduino software. The
// ports are numbered from A, and there is no port I.
#ifdef __AVR_ATmega2560__
#define THIS_CHIP CHIP_ATMEGA2560
#define PIN_PORTS "EEEEGEHHHHBBBBJJHHDDDDAAAAAAAACCCCCCCCDGGGLLLLLLLLBBBBFFFFFFFFKKKKKKKK"
#define PIN_BITS "0145533456456710103210012345677654321072107654321032100123456701234567"
#define RECEIVED_VECTOR USART0_RX_vect
enum { FIRST_PORT = 0, PORTS = 11, FIRST_ANALOGUE_PIN = 54, ANALOGUE_PINS = 16 };
enum { OUTPUTS = 32, INPUTS = 32, RECEIVED_MAX = 256 };
typedef uint16_t PortAddress;
#else
#define THIS_CHIP CHIP_ATMEGA328P
#define PIN_PORTS "DDDDDDDDBBBBBBCCCCCC"
#define PIN_BITS "01234567012345012345"
#define RECEIVED_VECTOR USART_RX_vect
// A Nano's A6 and A7 are on no port.
enum { FIRST_PORT = 1, PORTS = 3, FIRST_ANALOGUE_PIN = 14, ANALOGUE_PINS = 8 };
// Its pins allow no more outputs or inputs than these.
enum { OUTPUTS = 22, INPUTS = 14, RECEIVED_MAX = 64 };
typedef uint8_t PortAddress;
#endif

enum { FIRST_FREE_PIN = 2 }; // D0 and D1 are the serial link

// A port's three registers follow one another.
enum { PIN_REGISTER, DDR_REGISTER, PORT_REGISTER };

// One pin, or with a mask of 0 none.
typedef struct {
    PortAddress address; // of its port's first register
    uint8_t mask;
} PortPin;

// Returns the address of the first register of the chip's port with this index, from 0 to PORTS.
static inline PortAddress port_address(uint8_t index)
{
    enum { PORT_A = 0x20, PORT_H = 0x100, NUMBER_OF_H = 7 };
    const uint8_t port = (uint8_t)(index + FIRST_PORT);
    return (PortAddress)(port < NUMBER_OF_H ? PORT_A + 3 * port
                                            : PORT_H + 3 * (port - NUMBER_OF_H));
}

// One register of the port at this address.
#define PORT_BYTE(address, which) _MMIO_BYTE((uint16_t)(address) + (which))

// Changes an output to its other level. That is one write, so it needs no lock against interrupts.
static inline void port_toggle(PortPin pin)
{
    PORT_BYTE(pin.address, PIN_REGISTER) = pin.mask;
}
