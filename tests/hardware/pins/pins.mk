# The programs that put the twin behind real pins.
PINS := $(BUILD)/tests/hardware/pins
PIN_PROGRAMS := $(addprefix $(PINS)/,serve_uno serve_maestro watch_gpio pty_shim.so)
PIN_STAND := $(PINS)/twin_stand.o $(BUILD)/tests/support/pin_robot.o

$(PINS)/serve_uno: %: %.o $(PINS)/chip.o $(PIN_STAND) $(LIBRARY)
	@$(LINK) -lsimavr $(LIBRARIES)

$(PINS)/serve_maestro: %: %.o $(BUILD)/tests/support/maestro/model.o $(PIN_STAND) $(LIBRARY)
	@$(LINK) $(LIBRARIES)

$(PINS)/watch_gpio: %: %.o $(PIN_STAND) $(LIBRARY)
	@$(LINK) $(LIBRARIES)

$(PINS)/pty_shim.so: tests/hardware/pins/pty_shim.c
	@mkdir -p $(@D)
	@$(CC) $(C_FLAGS) -U_FORTIFY_SOURCE -shared -fPIC -o $@ $<
