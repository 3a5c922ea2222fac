// The rows of the devices that `init` offers.
#include "app/cli/init/controllers.h"

#include <string.h>

// D13 comes last, and so is never a step pin: the bootloader makes it blink.
#define UNO_PINS "D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 A0 A1 A2 A3 A4 A5 D13"
#define MEGA_PINS                                                                                  \
    "D22 D23 D24 D25 D26 D27 D28 D29 D30 D31 D32 D33 D34 D35 D36 D37 D38 D39 D40 D41 D42 D43 D44 " \
    "D45 D46 D47 D48 D49"
// The header AUX-4 of a RAMPS.
#define RAMPS_SPARE_PINS "D16 D17 D23 D25 D27 D29 D31 D33 D35 D37 D39 D41 D43 D45 D47 D32"
// GPIO2 and GPIO3 are left for I2C.
#define PI_PINS                                                                                    \
    "GPIO5 GPIO6 GPIO12 GPIO13 GPIO16 GPIO19 GPIO20 GPIO26 GPIO22 GPIO23 GPIO24 GPIO25 GPIO17 "    \
    "GPIO27 GPIO4 GPIO21 GPIO18 GPIO7 GPIO8 GPIO9 GPIO10 GPIO11 GPIO14 GPIO15"
#define MAESTRO_PINS "0 1 2 3 4 5 6 7 8 9 10 11 12 13"

const char PCA9685_CHANNEL_LIST[] = MAESTRO_PINS;

const ControllerOffer CONTROLLER_OFFER_ROWS[CONTROLLER_OFFERS] = {
    {.choice = {"uno", "an Arduino Uno on USB"},
     .kind = "board",
     .model = "uno",
     .pin_prefix = "D",
     .bare = {NULL, "", UNO_PINS, UNO_PINS, UNO_PINS},
     .shielded = {"cnc", "X Y Z A", "A2 A3 A4 A5", "A2 A3 A4 A5 D9 D10 D11 A1", "D9 D10 D11 A1"},
     .shield_question = "Does it have a CNC shield?"},
    {.choice = {"nano", "an Arduino Nano on USB"},
     .kind = "board",
     .model = "nano",
     .remark = "Many clones have the old bootloader. If fourfold flash fails, write nano-old.",
     .pin_prefix = "D",
     .bare = {NULL, "", UNO_PINS, UNO_PINS, UNO_PINS}},
    {.choice = {"mega|mega2560|2560|ramps", "an Arduino Mega 2560 on USB"},
     .kind = "board",
     .model = "mega",
     .pin_prefix = "D",
     .bare = {NULL, "", MEGA_PINS, MEGA_PINS, MEGA_PINS " D2 D3 D4 D5 D6 D7 D8 D9 D10 D11"},
     .shielded = {"ramps", "X Y Z E0 E1", RAMPS_SPARE_PINS, "D11 D6 D5 D4 " RAMPS_SPARE_PINS,
                  "D3 D2 D14 D15 D18 D19 " RAMPS_SPARE_PINS},
     .shield_question = "Does it have a RAMPS shield?"},
    {.choice = {"gpio|pi|rpi|raspberry|pca9685", "the Pi's own pins, or a PCA9685 on them"},
     .kind = "gpio",
     .pin_prefix = "GPIO",
     .bare = {NULL, "", PI_PINS, PI_PINS, PI_PINS}},
    {.choice = {"maestro|pololu", "a Pololu Maestro on USB, for servos only"},
     .kind = "maestro",
     .pin_prefix = "",
     .bare = {NULL, "", "", MAESTRO_PINS, ""}},
};

const DeviceKind *controller_offer_kind(const ControllerOffer *offer)
{
    const DeviceKind *kind = DEVICE_KIND_ROWS;
    while (strcmp(kind->name, offer->kind) != 0)
        kind++;
    return kind;
}
