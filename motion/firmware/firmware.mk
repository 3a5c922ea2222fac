# The Uno's firmware. Give each board of a rig its own BOARD_ID.
BOARD_ID ?= 1
FIRMWARE := build/firmware/uno-$(BOARD_ID)
FIRMWARE_SOURCES := $(wildcard motion/firmware/*.c motion/firmware/uno/*.c)

.PHONY: firmware flash
firmware:
	@scripts/install-packages pkg.fourfold.firmware
	@$(MAKE) $(FIRMWARE).hex

flash: firmware
	@test -n "$(PORT)" || { echo "Name the board's port: make flash PORT=/dev/ttyACM0" >&2; exit 2; }
	avrdude -p atmega328p -c arduino -b 115200 -P "$(PORT)" -U flash:w:$(FIRMWARE).hex:i

build/firmware/uno-%.elf: $(FIRMWARE_SOURCES) $(wildcard motion/firmware/*.h motion/firmware/uno/*.h)
	@test "$*" -ge 1 -a "$*" -le 255 || { echo "BOARD_ID must be 1 to 255" >&2; exit 2; }
	@mkdir -p $(@D)
	@echo "  compile $@"
	@avr-gcc -std=gnu11 -mmcu=atmega328p -O2 -fpeel-loops --param max-completely-peeled-insns=2000 -flto -I. -DF_CPU=16000000UL -DBOARD_ID=$* \
		-Wall -Wextra -Wshadow $(if $(STRICT),-Werror) -o $@ $(FIRMWARE_SOURCES)

build/firmware/%.hex: build/firmware/%.elf
	@avr-objcopy -O ihex -j .text -j .data $< $@
	@avr-size $<
