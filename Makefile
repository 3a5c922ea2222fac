# See README.md for the targets, and docs/development.md for the rest.
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 $(if $(STRICT),-Werror)
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
# On 32-bit ARM, Debian 12 needs a flag for files over 2 GiB and for locks on open files, and
# Raspberry Pi OS needs a library for atomic 64-bit numbers.
ARM32 := $(filter arm%,$(MACHINE))
COMMON_FLAGS = -I. -D_GNU_SOURCE $(if $(ARM32),-D_FILE_OFFSET_BITS=64) -pthread -MMD -MP \
	$(WARNINGS) $(SANITIZE) $(CPPFLAGS)
C_FLAGS = -std=c17 -Wstrict-prototypes -Wmissing-prototypes $(COMMON_FLAGS) $(CFLAGS)
CXX_FLAGS = -std=c++20 -isystem /usr/include/opencv4 -isystem /usr/include/libcamera \
	$(COMMON_FLAGS) $(CXXFLAGS)
LIBRARIES := -lopencv_imgproc -lopencv_core -ljpeg -lpng -lgif -lexif -lwebpdemux -lwebp -lde265 \
	-ljansson -linih -lutf8proc -lxxhash -lmicrohttpd -lcamera -lcamera-base -lgpiod \
	-lserialport -lsqlite3 -larchive -lsystemd -lstdc++ -lm $(if $(ARM32),-latomic)
LINK = $(CC) -pthread $(SANITIZE) $(LDFLAGS) -Wl,--as-needed -o $@ $^

FOLDERS := common solver vision motion controller calibration twin app
SOURCES := $(sort $(shell find $(wildcard $(FOLDERS)) -path motion/firmware/avr -prune \
	-o -path vision/cameras/live/module -prune -o \( -name '*.c' -o -name '*.cpp' \) -print))
X86 := $(filter x86_64%,$(MACHINE))
LOOPS := $(addprefix $(BUILD)/,$(basename $(wildcard solver/vector/loops/*.c)))
KERNEL_OBJECTS := $(LOOPS:=-portable.o) $(if $(X86),$(LOOPS:=-avx2.o))
OBJECTS := $(patsubst %,$(BUILD)/%.o,$(basename $(filter-out app/cli/main.c,$(SOURCES)))) \
	$(KERNEL_OBJECTS)
PROGRAM := $(BUILD)/fourfold
LIBRARY := $(BUILD)/libfourfold.a

.PHONY: all demo console clean
all: $(PROGRAM)

demo:
	@scripts/install-packages
	@$(MAKE) all
	@$(PROGRAM) tables build
	@$(PROGRAM) run --twin

# A service of its own, which keeps clear of one that is installed.
console:
	@scripts/install-packages
	@$(MAKE) all
	@$(PROGRAM) tables build
	@FOURFOLD_SOCKET=$(BUILD)/console.sock FOURFOLD_STATE=$(BUILD)/console-state \
		$(PROGRAM) daemon --twin

clean:
	rm -rf $(BUILD)

$(PROGRAM): $(BUILD)/app/cli/main.o $(LIBRARY)
	@echo "  link $@"
	@$(LINK) $(LIBRARIES)

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

define compile
@mkdir -p $(@D)
@echo "  compile $(patsubst $(BUILD)/%.o,%,$@)"
@$(1) -c -o $@ $<
endef

$(BUILD)/%.o: %.c Makefile
	$(call compile,$(CC) $(C_FLAGS))

$(BUILD)/%.o: %.cpp Makefile
	$(call compile,$(CXX) $(CXX_FLAGS))

PAGE := $(sort $(shell cd app/web/page && find * -type f))
$(BUILD)/app/web/page.o: $(addprefix app/web/page/,$(PAGE) $(dir $(PAGE)))
$(BUILD)/app/web/page.o: C_FLAGS += -D'PAGE_FILES=$(foreach file,$(PAGE), \
	PAGE_FILE(page_$(subst .,_,$(subst /,_,$(file))), "$(file)"))'
$(BUILD)/common/rig/built_in.o: $(wildcard rigs/*.ini)

# One source for the inner loops: the target's baseline (NEON on arm64), AVX2, and plain C.
$(LOOPS:=.o) $(KERNEL_OBJECTS): WARNINGS += -Wno-psabi
$(LOOPS:=-avx2.o): $(BUILD)/%-avx2.o: %.c Makefile
	$(call compile,$(CC) $(C_FLAGS) -mavx2 -mpopcnt -DVARIANT=avx2)
$(LOOPS:=-portable.o): $(BUILD)/%-portable.o: %.c Makefile
	$(call compile,$(CC) $(C_FLAGS) -DSIMDE_NO_NATIVE -DVARIANT=portable)

include motion/firmware/firmware.mk
include packaging/packaging.mk
-include tests/tests.mk
-include $(shell find $(addprefix $(BUILD)/,$(FOLDERS) tests) -name '*.d' 2>/dev/null)
