# Links the tests and the benchmark of vision with the generator of synthetic cubes.
# tests/app/test_scan.py runs the benchmark.
SYNTHETIC := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/vision/synthetic/*.c))
WITH_SYNTHETIC := $(filter $(BUILD)/tests/vision/%,$(UNIT_TESTS)) $(BUILD)/tests/bench/scanning \
	$(BUILD)/tests/bench/angles
$(WITH_SYNTHETIC): $(SYNTHETIC)
# The generator comes after the library on the command line, and needs some of it.
$(WITH_SYNTHETIC): private LIBRARIES := $(LIBRARY) $(LIBRARIES)
run-tests: $(BUILD)/tests/bench/scanning

# These stand-ins for libcamera and the kernel must come before the library, which has the real calls.
LIVE_CAMERA_TEST := $(BUILD)/tests/vision/cameras/live/test_live_camera
$(LIVE_CAMERA_TEST): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/vision/cameras/doubles/*.c))
$(LIVE_CAMERA_TEST): private LINK = $(CC) -pthread $(SANITIZE) $(LDFLAGS) -Wl,--as-needed -o $@ \
	$(filter %.o,$^)
