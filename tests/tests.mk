# Tests, linters, fuzzers and benchmarks. docs/development.md describes the targets.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(shell find tests -name 'test_*.c')))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c tests/support/*/*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
FUZZ_SECONDS ?= 15
# FUZZ=repeatable tries the same inputs on every run. Hints from comparisons would not: they include
# addresses, which change.
FUZZ_OPTIONS := $(if $(filter repeatable,$(FUZZ)),-use_cmp=0 -reload=0)

# Every build tests against the tables of the plain one, which are kept apart from the user's.
WITH_TABLES := FOURFOLD_TABLES=$(CURDIR)/build/tables

.PHONY: test test-browser test-large test-rigs test-sanitized test-threads run-threads test-neon fuzz lint bench test-tables run-tests run-fuzzers run-neon

test:
	@scripts/install-packages '!nocheck'
	@$(MAKE) test-tables $(UNIT_TESTS)
	@$(MAKE) run-tests

test-tables: $(PROGRAM)
	@$(WITH_TABLES) $(PROGRAM) tables build

run-tests: $(PROGRAM) $(UNIT_TESTS)
	@$(WITH_TABLES) FOURFOLD=$(PROGRAM) python3 -B tests/run.py \
		$(filter-out $(LEFT_OUT),$(sort $(wildcard tests/app/test_*.py)) $(UNIT_TESTS))

# With Debian's own Python, which has its Selenium. Screenshots go to build/screenshots.
test-browser:
	@scripts/install-packages '!nocheck' pkg.fourfold.browser
	@$(MAKE) test-tables
	@$(WITH_TABLES) FOURFOLD=$(PROGRAM) /usr/bin/python3 -B tests/run.py tests/browser/test_*.py

# All the generated rig files, link faults and stops, of which `test` tries a sample.
test-rigs:
	@scripts/install-packages '!nocheck'
	@$(MAKE) test-tables $(BUILD)/tests/controller/test_real_rig
	@export $(WITH_TABLES) FOURFOLD=$(PROGRAM) FOURFOLD_THOROUGH=1; \
		python3 -B tests/run.py tests/app/test_plausible_rigs.py & \
		$(BUILD)/tests/controller/test_real_rig; status=$$?; wait $$! && exit $$status

# SANITIZED_TESTS=quick leaves out slow tests whose code other tests run too.
SLOW_TESTS := $(patsubst %,\%/test_%,rigs.py shared.py calibrate_rules.py tutor kernels \
	calibrate_overlap.py plausible_rigs.py planner mistakes)
test-sanitized:
	@scripts/install-packages '!nocheck'
	@$(MAKE) test-tables
	@$(MAKE) run-tests BUILD=build/sanitized SANITIZE='$(SANITIZERS)' CFLAGS='-O1 -g1' \
		LEFT_OUT='$(if $(filter quick,$(SANITIZED_TESTS)),$(SLOW_TESTS))'

# The service and the drivers under ThreadSanitizer. Each process writes its races to a file, so that
# those of a service that a test kills, or expects to fail, count too.
# Drivers on the virtual clock start no thread, so their long property tests are left out.
THREAD_TESTS := $(patsubst %,tests/app/test_%.py,service socket jobs stop web sketch) \
	$(addprefix $(BUILD)/tests/,motion/drivers/test_hardware_threads motion/drivers/test_stepping \
	controller/test_stops controller/doctor/test_doctor \
	vision/cameras/live/test_stream vision/cameras/test_file_camera)
RACES := $(CURDIR)/$(BUILD)/races
test-threads:
	@scripts/install-packages '!nocheck'
	@$(MAKE) test-tables
	@$(MAKE) run-threads BUILD=build/threads SANITIZE=-fsanitize=thread CFLAGS='-O2 -g1'

run-threads: $(PROGRAM) $(filter-out %.py,$(THREAD_TESTS))
	@rm -rf $(RACES) && mkdir $(RACES)
	@$(WITH_TABLES) FOURFOLD=$(PROGRAM) TSAN_OPTIONS='log_path=$(RACES)/race atexit_sleep_ms=0' \
		python3 -B tests/run.py $(THREAD_TESTS); status=$$?; \
		! grep -rh '' $(RACES) && exit $$status

# The solver's tests again, with the large tables. They take 1 GB, in memory and in build/.
LARGE_TESTS := $(addprefix $(BUILD)/tests/solver/test_,kernels search ida_star)
test-large:
	@scripts/install-packages '!nocheck'
	@$(MAKE) test-tables $(LARGE_TESTS)
	@mkdir -p build/tables-large && cp build/tables/*.table build/tables-large
	@export FOURFOLD_TABLES=build/tables-large; $(PROGRAM) tables build --size large && \
		$(PROGRAM) tables build --json | grep '"size": *"large".*"built": *0' && \
		for test in $(LARGE_TESTS); do $$test || exit; done && \
		FOURFOLD=$(PROGRAM) python3 -B tests/app/large_rig_tables.py

$(UNIT_TESTS): %: %.o $(SUPPORT) $(LIBRARY)
	@$(LINK) -lcmocka $(LIBRARIES)

# The solver's inner loops for arm64 under emulation, against the portable ones.
test-neon:
	@scripts/install-packages pkg.fourfold.cross
	@$(MAKE) test-tables
	@mkdir -p build/arm64/include && ln -sf /usr/include/simde /usr/include/xxhash.h build/arm64/include
	@$(MAKE) run-neon BUILD=build/arm64 CC=aarch64-linux-gnu-gcc LDFLAGS='-static -Wl,--gc-sections' \
		CPPFLAGS='-isystem build/arm64/include -DXXH_INLINE_ALL -ffunction-sections'

NEON_PARTS := $(addprefix $(BUILD)/,solver/vector/% solver/coordinates/% solver/tables/% \
	solver/pruning_tables/% solver/move_pruning/% solver/filters/% common/puzzle/%) \
	$(addprefix $(BUILD)/common/base/,error.o cancel.o memory.o maths/random.o clock.o workers.o io/file.o)
$(BUILD)/tests/solver/neon: %: %.o $(BUILD)/tests/support/kernel_check.o \
		$(filter-out $(BUILD)/common/puzzle/text/% %/numbers.o,$(filter $(NEON_PARTS),$(OBJECTS)))
	@$(LINK) -lm

run-neon: $(BUILD)/tests/solver/neon
	@qemu-aarch64 $< build/tables

fuzz:
	@scripts/install-packages pkg.fourfold.ci
	@$(MAKE) run-fuzzers BUILD=build/fuzz CC=clang CXX=clang++ CFLAGS='-O1 -g1' \
		SANITIZE='$(SANITIZERS) -fsanitize=fuzzer-no-link'

$(FUZZERS): %: %.o $(LIBRARY)
	@$(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime $(LIBRARIES)

run-fuzzers: $(FUZZERS:=.run)
$(FUZZERS:=.run): %.run: %
	@mkdir -p $*.corpus
	@$< -seed=1 $(FUZZ_OPTIONS) -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$*- \
		$*.corpus tests/fuzz/seeds/$(*F) >$*.log 2>&1 || { tail -n 60 $*.log; exit 1; }
	@echo "fuzz $(*F): $$(tail -n 1 $*.log)"

lint:
	@scripts/install-packages '!nocheck' pkg.fourfold.ci pkg.fourfold.firmware pkg.fourfold.hardware
	@scripts/lint

BENCHES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
$(BENCHES): %: %.o $(SUPPORT) $(LIBRARY)
	@$(LINK) -lcmocka $(LIBRARIES)

bench:
	@scripts/install-packages '!nocheck' pkg.fourfold.bench
	@$(MAKE) all $(BENCHES)
	@python3 -B tests/bench/bench.py $(BUILD) $(ONLY)

include tests/vision/vision.mk
include $(wildcard tests/hardware/*/*.mk)

# Each driver against real firmware or a real kernel driver. The guest and the arm64 build need root.
.PHONY: test-hardware test-boards test-emulated test-roots test-guest test-arm64 test-arm32 test-package
GUEST_ROOT := build/hardware/root
ARM64_ROOT := build/hardware/arm64-root
ARM64_TESTS ?= all
ARM32_TESTS ?= quick

# The boards' chips are simulated in real time, so nothing runs beside them.
test-hardware:
	@$(MAKE) test-boards
	@$(MAKE) test-firmware
	@$(MAKE) test-emulated

# The guest spends much of its time waiting for motors, and the ARM builds fill the gaps.
test-emulated:
	@scripts/install-packages '!nocheck' pkg.fourfold.firmware pkg.fourfold.hardware
	@$(MAKE) test-roots test-tables
	@(chrt --idle 0 tests/hardware/arm64/run $(ARM64_ROOT) $(ARM64_TESTS) && \
		chrt --idle 0 tests/hardware/arm64/run $(ARM64_ROOT) $(ARM32_TESTS) armhf) & \
		$(MAKE) test-guest; status=$$?; wait $$! && exit $$status

test-boards:
	@scripts/install-packages '!nocheck' pkg.fourfold.firmware pkg.fourfold.hardware
	@$(MAKE) test-tables firmware $(PIN_PROGRAMS)
	@$(WITH_TABLES) python3 -B tests/hardware/pins/run-boards

test-roots:
	@tests/hardware/lab/make-root $(GUEST_ROOT)
	@tests/hardware/arm64/make-root $(ARM64_ROOT)

test-guest:
	@scripts/install-packages '!nocheck' pkg.fourfold.hardware
	@$(MAKE) test-roots test-tables $(PINS)/watch_gpio
	@tests/hardware/pins/run-gpio $(GUEST_ROOT)
	@tests/hardware/camera/run $(GUEST_ROOT)
	@tests/hardware/service/run $(GUEST_ROOT)

test-arm64:
	@scripts/install-packages '!nocheck' pkg.fourfold.hardware
	@$(MAKE) test-roots test-tables
	@tests/hardware/arm64/run $(ARM64_ROOT) $(ARM64_TESTS)

test-arm32:
	@scripts/install-packages '!nocheck' pkg.fourfold.hardware
	@tests/hardware/arm64/make-root $(ARM64_ROOT)
	@$(MAKE) test-tables
	@tests/hardware/arm64/run $(ARM64_ROOT) $(ARM32_TESTS) armhf

test-package:
	@scripts/install-packages '!nocheck' pkg.fourfold.packaging pkg.fourfold.hardware
	@$(MAKE) test-tables $(ON_CHIPS)/bootloader
	@$(MAKE) deb
	@tests/hardware/package/run
