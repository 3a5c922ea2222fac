// The computer's inventory: the devices that a rig file can name. No port is opened for it.
#pragma once

// One device, or the lack of any of its kind. Its texts last only until the callback returns.
typedef struct {
    const char *kind; // "port", "gpio", "pwm", "camera" or "screen"
    const char *setting; // the line that names it in a rig file; empty if there is no such device
    const char *detail; // what it is, or else why none may have been found
} InventoryItem;

typedef void InventoryCallback(void *context, const InventoryItem *item);

// Calls `found` for each device, and once for each kind of which there is none. `root` is the
// folder that holds dev and sys: "" on a real machine.
void inventory_list(const char *root, InventoryCallback *found, void *context);
