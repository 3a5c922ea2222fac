# The example sketch, built with the Arduino core, in simavr, and a sketch's serial port on a
# pseudo-terminal. The computer's pace matters to neither.
SKETCH := $(BUILD)/tests/hardware/sketch
ARDUINO := /usr/share/arduino/hardware/arduino/avr
ARDUINO_PARTS := $(patsubst %,$(SKETCH)/core/%.o,main.cpp HardwareSerial.cpp HardwareSerial0.cpp \
	Print.cpp abi.cpp wiring.c wiring_digital.c hooks.c)
ARDUINO_CC := avr-gcc -mmcu=atmega328p -DF_CPU=16000000L -Os -fno-exceptions -ffunction-sections \
	-I$(ARDUINO)/cores/arduino -I$(ARDUINO)/variants/standard

.PHONY: test-sketch run-sketch-test
test-sketch:
	@scripts/install-packages '!nocheck' pkg.fourfold.firmware pkg.fourfold.hardware
	@$(MAKE) test-tables
	@$(MAKE) run-sketch-test

run-firmware-tests: run-sketch-test
run-sketch-test: $(SKETCH)/five_motors $(SKETCH)/five_motors.elf $(PINS)/pty_shim.so $(PROGRAM)
	@$(WITH_TABLES) $< $(SKETCH)/five_motors.elf
	@$(WITH_TABLES) FOURFOLD=$(PROGRAM) python3 -B tests/hardware/sketch/run-serial $(PINS)/pty_shim.so

$(SKETCH)/core/%.c.o: $(ARDUINO)/cores/arduino/%.c
	@mkdir -p $(@D)
	@$(ARDUINO_CC) -c $< -o $@

$(SKETCH)/core/%.cpp.o: $(ARDUINO)/cores/arduino/%.cpp
	@mkdir -p $(@D)
	@$(ARDUINO_CC) -std=gnu++11 -c $< -o $@

# As the Arduino IDE does, this includes Arduino.h before the sketch.
$(SKETCH)/five_motors.elf: examples/five_motors/five_motors.ino $(ARDUINO_PARTS)
	@$(ARDUINO_CC) -std=gnu++11 -Wall -Werror -Wl,--gc-sections -include Arduino.h -o $@ \
		-x c++ $< -x none $(ARDUINO_PARTS)

$(SKETCH)/five_motors: %: %.o $(SUPPORT) $(LIBRARY)
	@$(LINK) -lsimavr -lcmocka $(LIBRARIES)
