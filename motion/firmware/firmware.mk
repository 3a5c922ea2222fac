# The boards' firmware: one image for each chip. `fourfold flash` gives an image its board's id.
FIRMWARE_CHIPS := atmega328p atmega2560
FIRMWARE_IMAGES := $(FIRMWARE_CHIPS:%=build/firmware/%.bin)
FIRMWARE_SOURCES := $(wildcard motion/firmware/*.c motion/firmware/avr/*.c)

# Short loops are written out in full. Renaming would only make each function save more registers.
FIRMWARE_SPEED := -O2 -flto -fpeel-loops --param max-completely-peeled-insns=2000 \
	-fno-rename-registers -fno-web -mstrict-X

.PHONY: firmware firmware-images flash
firmware:
	@scripts/install-packages pkg.fourfold.firmware
	@$(MAKE) firmware-images

firmware-images: $(FIRMWARE_IMAGES)

flash: firmware $(PROGRAM)
	@test -n "$(PORT)" || { echo "Name the board's port: make flash PORT=/dev/ttyACM0" >&2; exit 2; }
	@$(PROGRAM) flash --port "$(PORT)" --id "$(or $(BOARD_ID),1)" --model "$(or $(MODEL),uno)"

build/firmware/%.elf: $(FIRMWARE_SOURCES) $(wildcard motion/firmware/*.h motion/firmware/avr/*.h) \
		motion/firmware/firmware.mk
	@mkdir -p $(@D)
	@echo "  compile $@"
	@avr-gcc -std=gnu11 -mmcu=$* $(FIRMWARE_SPEED) -I. \
		-DF_CPU=16000000UL -Wall -Wextra -Wshadow $(if $(STRICT),-Werror) -o $@ $(FIRMWARE_SOURCES)

build/firmware/%.bin: build/firmware/%.elf
	@avr-objcopy -O binary -j .text -j .data $< $@
	@chmod a-x $@
