# Installing, and the Debian package. docs/guides/install.md describes the targets.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
SYSCONFDIR ?= /etc
UNITDIR ?= $(PREFIX)/lib/systemd/system
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
MODULEDIR := $(abspath $(BINDIR)/../lib/fourfold)
DATADIR := $(PREFIX)/share/fourfold
DOCDIR := $(PREFIX)/share/doc/fourfold

SERVICES := fourfold.service fourfold-tables.service
SOCKET_UNIT := $(UNITDIR)/fourfold.socket
UDEV_RULES := $(UDEVDIR)/60-fourfold.rules
SYSUSERS := $(PREFIX)/lib/sysusers.d/fourfold.conf
MAN_PAGE := $(PREFIX)/share/man/man1/fourfold.1
COMPLETION := $(PREFIX)/share/bash-completion/completions/fourfold
CONFIGURATION := $(SYSCONFDIR)/fourfold/rig.ini
MANUAL_FILES := $(wildcard $(addprefix docs/,*.md *.svg guides/* reference/* pictures/*)) \
	$(wildcard examples/*.py examples/*/*.ino)

# Paths are filled in while installing, so that no built file can hold those of another PREFIX.
FILL_IN = sed -e '/^@SANDBOX@$$/{r systemd/sandbox.conf' -e 'd}' \
	$(foreach name,BINDIR SYSCONFDIR DATADIR DOCDIR,-e 's|@$(name)@|$($(name))|g')
PUT := install -Dm644

.PHONY: installable install uninstall deb

# The installed program has the calls of libcamera in a module, and survives an upgrade of it.
INSTALLED := $(BUILD)/installed
CAMERA_SOURCES := $(wildcard vision/cameras/live/*.cpp)
CAMERA_OBJECTS := $(CAMERA_SOURCES:%.cpp=$(BUILD)/%-module.o)
# The module's sources, with those of the project's headers that they include.
CAMERA_FILES = $(sort $(filter %.cpp %.h, \
	$(shell $(CXX) -std=c++20 -I. -isystem /usr/include/libcamera -MM $(CAMERA_SOURCES))))

installable: $(INSTALLED)/fourfold $(INSTALLED)/prebuilt.so $(BUILD)/fourfold.1

# Make does not follow system headers, so this file changes when libcamera's do.
$(INSTALLED)/libcamera.sha256: FORCE
	@mkdir -p $(@D)
	@find /usr/include/libcamera -type f | LC_ALL=C sort | xargs sha256sum >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
.PHONY: FORCE

$(CAMERA_OBJECTS): $(BUILD)/%-module.o: %.cpp Makefile $(INSTALLED)/libcamera.sha256
	$(call compile,$(CXX) $(CXX_FLAGS) -fPIC)

$(INSTALLED)/prebuilt.so: $(CAMERA_OBJECTS)
	@$(LINK) -shared -lcamera -lcamera-base -lstdc++ -lm

# It exports the C functions that the module calls.
$(INSTALLED)/fourfold: $(BUILD)/app/cli/main.o $(BUILD)/vision/cameras/live/module/loader.o \
		$(filter-out $(CAMERA_SOURCES:%.cpp=$(BUILD)/%.o),$(OBJECTS)) | $(CAMERA_OBJECTS)
	@echo "  link $@"
	@$(LINK) -Wl,-rpath,'$$ORIGIN/../lib/fourfold' $(filter-out -lcamera%,$(LIBRARIES)) \
		$$(nm --undefined-only $| | sed -n 's/^ *U \([a-z]\)/-Wl,--export-dynamic-symbol=\1/p')

$(BUILD)/fourfold.1: $(PROGRAM) packaging/make-man packaging/man-end.roff
	@packaging/make-man $(PROGRAM) >$@

install: installable
	install -D $(INSTALLED)/fourfold "$(DESTDIR)$(BINDIR)/fourfold"
	@rm -rf "$(DESTDIR)$(MODULEDIR)/camera"
	@install -D -t "$(DESTDIR)$(MODULEDIR)" packaging/build-camera-module
	@$(PUT) -t "$(DESTDIR)$(MODULEDIR)/camera" $(INSTALLED)/prebuilt.so $(INSTALLED)/libcamera.sha256
	@for file in $(CAMERA_FILES); do $(PUT) $$file "$(DESTDIR)$(MODULEDIR)/camera/$$file" || exit; done
	@"$(DESTDIR)$(MODULEDIR)/build-camera-module"
	@for unit in $(SERVICES); do \
		$(FILL_IN) systemd/$$unit.in | $(PUT) /dev/stdin "$(DESTDIR)$(UNITDIR)/$$unit" || exit; done
	@$(PUT) systemd/fourfold.socket "$(DESTDIR)$(SOCKET_UNIT)"
	@$(PUT) systemd/60-fourfold.rules "$(DESTDIR)$(UDEV_RULES)"
	@$(PUT) systemd/fourfold.sysusers "$(DESTDIR)$(SYSUSERS)"
	@$(FILL_IN) $(BUILD)/fourfold.1 | $(PUT) /dev/stdin "$(DESTDIR)$(MAN_PAGE)"
	@$(PUT) packaging/completion.bash "$(DESTDIR)$(COMPLETION)"
	@$(PUT) -t "$(DESTDIR)$(DOCDIR)" README.md CHANGELOG.md LICENSE
	@rm -rf "$(DESTDIR)$(DOCDIR)/docs"
	@for file in $(MANUAL_FILES); do $(PUT) $$file "$(DESTDIR)$(DOCDIR)/$$file" || exit; done
	@$(PUT) -t "$(DESTDIR)$(DATADIR)/rigs" rigs/*.ini
	@ln -sfn ../../fourfold/rigs "$(DESTDIR)$(DOCDIR)/rigs"
	@for image in $(wildcard $(FIRMWARE_IMAGES)); do \
		$(PUT) -t "$(DESTDIR)$(DATADIR)/firmware" $$image || exit; done
	@if [ -e "$(DESTDIR)$(CONFIGURATION)" ] || [ -L "$(DESTDIR)$(CONFIGURATION)" ]; then \
		echo "Keeping $(DESTDIR)$(CONFIGURATION)"; \
	else \
		sed '1,/^$$/{/^;/d}' rigs/quad.ini | $(FILL_IN) packaging/rig-header.ini - | \
			$(PUT) /dev/stdin "$(DESTDIR)$(CONFIGURATION)"; \
	fi

# The configuration, the robot's state and its history stay.
uninstall:
	rm -f $(foreach file,$(BINDIR)/fourfold $(addprefix $(UNITDIR)/,$(SERVICES)) $(SOCKET_UNIT) \
		$(UDEV_RULES) $(SYSUSERS) $(MAN_PAGE) $(COMPLETION),"$(DESTDIR)$(file)")
	rm -rf "$(DESTDIR)$(MODULEDIR)" "$(DESTDIR)$(DATADIR)" "$(DESTDIR)$(DOCDIR)"

# In a copy, because dpkg-buildpackage cleans its tree and writes to the folder above.
deb:
	@scripts/install-packages pkg.fourfold.deb pkg.fourfold.firmware
	@rm -rf $(BUILD)/deb && mkdir -p $(BUILD)/deb/source
	@cp -a Makefile README.md CHANGELOG.md LICENSE $(FOLDERS) debian docs examples packaging rigs systemd \
		$(BUILD)/deb/source
	@cd $(BUILD)/deb/source && env -u MAKEFLAGS -u MAKELEVEL -u BUILD \
		DEB_BUILD_OPTIONS="nocheck $$DEB_BUILD_OPTIONS" dpkg-buildpackage --build=binary --no-sign \
		--build-profiles=nocheck,pkg.fourfold.deb,pkg.fourfold.firmware
	@ls $(BUILD)/deb/fourfold_*.deb
