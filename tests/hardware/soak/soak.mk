# The service over a long life. It needs root, for a small disk of its own.
.PHONY: test-soak
test-soak:
	@scripts/install-packages '!nocheck'
	@$(MAKE) test-tables
	@$(WITH_TABLES) unshare -m tests/hardware/soak/run
