# The compiled firmware in simavr. Its clock is simulated, so the computer's pace does not matter.
ON_CHIPS := $(BUILD)/tests/hardware/firmware
CHIP_TESTS := $(addprefix $(ON_CHIPS)/,robots timing pins)
CHIP := $(BUILD)/tests/hardware/pins/chip.o

.PHONY: test-firmware run-firmware-tests run-flash $(CHIP_TESTS:=.run)
test-firmware:
	@scripts/install-packages '!nocheck' pkg.fourfold.firmware pkg.fourfold.hardware
	@$(MAKE) test-tables firmware-images
	@$(MAKE) --output-sync run-firmware-tests

run-firmware-tests: $(CHIP_TESTS:=.run) run-flash

$(CHIP_TESTS:=.run): %.run: %
	@$(WITH_TABLES) $<

run-flash: $(PROGRAM) $(ON_CHIPS)/bootloader $(BUILD)/tests/hardware/pins/pty_shim.so
	@$(WITH_TABLES) python3 -B tests/hardware/firmware/run-flash $(PROGRAM)

$(CHIP_TESTS): %: %.o $(ON_CHIPS)/chip_world.o $(CHIP) $(SUPPORT) $(LIBRARY)
	@$(LINK) -lsimavr -lcmocka $(LIBRARIES)

$(ON_CHIPS)/bootloader: %: %.o $(CHIP) $(LIBRARY)
	@$(LINK) -lsimavr $(LIBRARIES)
