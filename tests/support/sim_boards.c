// The simulated boards and their wires. They catch up with the clock whenever the host reads.
#include "tests/support/sim_boards.h"

#include "common/base/io/file.h"
#include "motion/drivers/board/connect.h"
#include "tests/support/support.h"

static const int64_t BYTE_NS = 10 * NS_PER_SECOND / BOARD_BAUD;
static const int64_t DEAF_NS = 150 * NS_PER_MS;
static const int64_t FTDI_LATENCY_NS = 16 * NS_PER_MS;
enum { FTDI_PACKET_BYTES = 62 };
enum { CAMERA_WIDTH = 320 }; // larger pictures would take most of the tests' time

// Sends bytes down a wire, with the world's jitter and its rate of bad bytes.
static void wire_put(SimWorld *world, Wire *wire, const uint8_t *bytes, size_t count,
                     int64_t now_ns)
{
    enum { DROPPED, DOUBLED, CORRUPTED, FAULT_KINDS };
    static const int COPIES[FAULT_KINDS] = {[DROPPED] = 0, [DOUBLED] = 2, [CORRUPTED] = 1};
    now_ns += INT64_C(1000) * random_below(&world->random, world->jitter_us + 1);
    wire->free_ns = wire->free_ns > now_ns ? wire->free_ns : now_ns;
    for (size_t i = 0; i < count; i++) {
        const int fault = world->bad_byte_in
                              ? random_below(&world->random, FAULT_KINDS * world->bad_byte_in)
                              : FAULT_KINDS;
        const int copies = fault < FAULT_KINDS ? COPIES[fault] : 1;
        for (int copy = 0; copy < copies && wire->tail - wire->head < WIRE_BYTES; copy++) {
            const int flipped = fault == CORRUPTED ? 1 + random_below(&world->random, 255) : 0;
            wire->bytes[wire->tail % WIRE_BYTES] = (uint8_t)(bytes[i] ^ flipped);
            wire->due_ns[wire->tail++ % WIRE_BYTES] = wire->free_ns += BYTE_NS;
        }
    }
}

static bool wire_take(Wire *wire, int64_t now_ns, uint8_t *byte)
{
    if (wire->head == wire->tail || wire->due_ns[wire->head % WIRE_BYTES] > now_ns)
        return false;
    *byte = wire->bytes[wire->head++ % WIRE_BYTES];
    return true;
}

// Makes these outputs active, and the others inactive. Only those in `changed` are written.
static void write_changes(SimBoard *self, int device, PinSet active, PinSet changed)
{
    const DeviceSetup *setup = &self->setup;
    PinRobot *robot = &self->world->robot;
    for (int i = 0; i < setup->line_count; i++)
        if ((changed & setup->config.outputs) >> i & 1)
            pin_robot_set_pin(robot, device, (int)setup->lines[i],
                              (active ^ setup->config.inverted) >> i & 1);
    for (const BoardPin *pin = setup->pins; pin < setup->pins + setup->pin_count; pin++)
        if (pin->flags & WIRED_AS_OUTPUT && changed >> pin->index & 1)
            pin_robot_set_pin(robot, device, pin->number,
                              (active >> pin->index & 1) != !!(pin->flags & WIRED_ACTIVE_LOW));
    self->shown = active;
}

static void write_pins(SimBoard *self, int device, PinSet active)
{
    if (active != self->shown)
        write_changes(self, device, active, active ^ self->shown);
}

static PinSet read_pins(const SimBoard *self, int device)
{
    const DeviceSetup *setup = &self->setup;
    const PinRobot *robot = &self->world->robot;
    PinSet levels = 0;
    for (int i = 0; i < setup->line_count; i++)
        if (setup->config.inputs >> i & 1)
            levels |= (PinSet)pin_robot_input(robot, device, (int)setup->lines[i]) << i;
    for (const BoardPin *pin = setup->pins; pin < setup->pins + setup->pin_count; pin++)
        if (!(pin->flags & WIRED_AS_OUTPUT))
            levels |= (PinSet)pin_robot_input(robot, device, pin->number) << pin->index;
    return levels;
}

static void sample(SimBoard *self, int device)
{
    PinRobot *robot = &self->world->robot;
    Engine *engine = &self->board.engine;
    if (self->inputs_as_of != robot->changes || self->input_pins != engine->config.inputs ||
        self->ticks % 64 == 0) {
        self->input_pins = engine->config.inputs;
        self->inputs = read_pins(self, device);
        self->inputs_as_of = robot->changes;
    }
    engine_sample(engine, self->inputs);
}

static void run_ftdi(SimBoard *self, int64_t now_ns)
{
    const Wire *wire = &self->to_host;
    const bool is_full =
        wire->tail - self->flushed >= FTDI_PACKET_BYTES &&
        wire->due_ns[(self->flushed + FTDI_PACKET_BYTES - 1) % WIRE_BYTES] <= now_ns;
    if (!is_full && now_ns - self->flushed_ns < FTDI_LATENCY_NS)
        return;
    while (self->flushed != wire->tail && wire->due_ns[self->flushed % WIRE_BYTES] <= now_ns)
        self->flushed++;
    self->flushed_ns = now_ns;
}

// The GPIO device has no USB adapter.
static UsbAdapter adapter_of(const SimBoard *self)
{
    return self->setup.line_count ? USB_PROMPT : self->world->adapter;
}

static void pulse_servo(SimBoard *self, int device, uint8_t channel)
{
    const uint16_t pulse_us = board_servo_pulse(&self->board, channel);
    const RigMotor *motors = self->world->rig.wiring.motors;
    for (int joint = 0; pulse_us && joint < JOINT_COUNT; joint++)
        if (motors[joint].device == device && motors[joint].channel == channel)
            pin_robot_set_servo(&self->world->robot, joint, pulse_us);
}

// Runs the portable firmware as SimChip's `tick` says.
static size_t run_firmware(SimBoard *self, int device, const uint8_t *bytes, size_t count,
                           uint8_t answer[FRAME_MAX])
{
    Engine *engine = &self->board.engine;
    if (self->ticks % 4 == 0)
        sample(self, device);
    const PinSet steps = engine_tick(engine);
    if (steps)
        write_pins(self, device, engine->levels | steps);
    write_pins(self, device, engine->levels);
    const unsigned frame_us = self->setup.config.servo_frame_us;
    const unsigned in_frame = ++self->ticks % (frame_us * TICKS_PER_MS / 1000);
    const unsigned turn = frame_us * TICKS_PER_MS / 1000 / BOARD_CHANNELS;
    if (in_frame % turn == 0 && in_frame / turn < BOARD_CHANNELS)
        pulse_servo(self, device, (uint8_t)(in_frame / turn));
    for (size_t i = 0; i < count; i++)
        board_receive(&self->board, bytes[i]);
    if (self->ticks % 4 != 2)
        return 0;
    const bool is_wire_free = self->to_host.free_ns <= self->next_tick_ns - self->tick_ns;
    return is_wire_free ? board_answer(&self->board, answer) : 0;
}

static void tick(SimBoard *self, int device)
{
    SimWorld *world = self->world;
    const int64_t now_ns = self->next_tick_ns;
    self->next_tick_ns += self->tick_ns;
    pin_robot_pass_time(&world->robot, now_ns);
    uint8_t bytes[FRAME_MAX];
    size_t count = 0;
    while (count < sizeof bytes && wire_take(&self->to_board, now_ns, &bytes[count]))
        count += now_ns > self->deaf_until_ns && !self->is_unplugged;
    uint8_t answer[FRAME_MAX];
    const size_t length = self->chip.tick
                              ? self->chip.tick(self->chip.context, bytes, count, answer)
                              : run_firmware(self, device, bytes, count, answer);
    if (length && !self->is_unplugged)
        wire_put(world, &self->to_host, answer, length, now_ns);
    if (world->adapter == USB_FTDI)
        run_ftdi(self, now_ns);
}

static void catch_up(SimWorld *world)
{
    for (int64_t now_ns = clock_now_ns(&world->clock);;) {
        int next = 0;
        for (int i = 1; i < world->rig.wiring.device_count; i++)
            if (world->boards[i].next_tick_ns < world->boards[next].next_tick_ns)
                next = i;
        if (world->boards[next].next_tick_ns > now_ns)
            return;
        if (world->event && world->boards[next].next_tick_ns >= world->event_ns) {
            void (*event)(SimWorld *) = world->event;
            world->event = NULL;
            event(world);
            world->robot.changes++;
            now_ns = clock_now_ns(&world->clock);
        }
        tick(&world->boards[next], next);
    }
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    (void)failure;
    SimBoard *self = (SimBoard *)port;
    catch_up(self->world);
    size_t count = 0;
    const int64_t late_ns = adapter_of(self) == USB_ALWAYS_LATE ? FTDI_LATENCY_NS : 0;
    while (count < room && (adapter_of(self) != USB_FTDI || self->to_host.head != self->flushed) &&
           wire_take(&self->to_host, clock_now_ns(&self->world->clock) - late_ns, &bytes[count]))
        count++;
    return (int)count;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)failure;
    SimBoard *self = (SimBoard *)port;
    wire_put(self->world, &self->to_board, bytes, count, clock_now_ns(&self->world->clock));
    return true;
}

static void free_nothing(Port *port)
{
    (void)port;
}

void sim_board_reset(SimBoard *board)
{
    SimWorld *world = board->world;
    const int device = (int)(board - world->boards);
    write_changes(board, device, 0, UINT32_MAX); // as the pull resistors leave the pins
    board_init(&board->board, (uint8_t)world->rig.wiring.devices[device].id, NULL);
    if (board->chip.reset)
        board->chip.reset(board->chip.context);
}

SimWorld *sim_world_new_unopened(const char *rig_path, const Cube *cube, bool gripping,
                                 uint64_t seed, UsbAdapter adapter)
{
    SimWorld *world = memory_new(1, sizeof *world, &error);
    assert_ok(world);
    world->rig = rig_named(rig_path);
    for (int i = 0; i < world->rig.cameras.count; i++) {
        RigCamera *camera = &world->rig.cameras.at[i];
        camera->height = camera->height * CAMERA_WIDTH / camera->width;
        camera->width = CAMERA_WIDTH;
    }
    world->random.state = seed;
    world->jitter_us = 2000;
    clock_init(&world->clock, true);
    pin_robot_init(&world->robot, &world->rig, &world->clock, cube, gripping);
    world->robot.has_inertia = true;
    world->adapter = adapter;
    for (int i = 0; i < world->rig.wiring.device_count; i++) {
        SimBoard *board = &world->boards[i];
        *board = (SimBoard){.port = {.read = read_bytes,
                                     .write = write_bytes,
                                     .free = free_nothing,
                                     .byte_ns = BYTE_NS,
                                     .name = "a wire"},
                            .world = world,
                            .tick_ns = ((uint64_t)i + seed) % 2 ? 50250 : 49750};
        board->setup = requests_device_setup(&world->rig.wiring, i);
        sim_board_reset(board);
    }
    return world;
}

Hardware *sim_world_open(SimWorld *world, const Rig *rig, Error *failure)
{
    catch_up(world);
    const int count = world->rig.wiring.device_count;
    Port *ports[DEVICES_MAX];
    for (int i = 0; i < count; i++) {
        SimBoard *board = &world->boards[i];
        board->setup = requests_device_setup(&rig->wiring, i);
        sim_board_reset(board);
        board->board.engine.time = UINT32_MAX - 50000; // it wraps during the test
        board->deaf_until_ns = clock_now_ns(&world->clock) + DEAF_NS;
        board->flushed = board->to_host.head = board->to_host.tail;
        ports[count - 1 - i] = &board->port;
    }
    const DeviceRequest request = {
        .wiring = &rig->wiring, .devices = (1U << count) - 1, .clock = &world->clock};
    Device *devices[DEVICES_MAX] = {0};
    if (board_devices_connect(&request, ports, count, devices, failure))
        return hardware_open_on_devices(rig, &world->clock, NULL, devices, failure);
    for (int i = 0; i < count; i++)
        if (devices[i])
            devices[i]->free(devices[i]);
    return NULL;
}

void sim_world_reopen(SimWorld *world)
{
    hardware_free(world->hardware);
    assert_ok(world->hardware = sim_world_open(world, &world->rig, &error));
    world->driver = hardware_driver(world->hardware);
}

SimWorld *sim_world_new(const char *rig_path, const Cube *cube, bool gripping, uint64_t seed)
{
    SimWorld *world = sim_world_new_unopened(rig_path, cube, gripping, seed, USB_PROMPT);
    sim_world_reopen(world);
    return world;
}

Controller *sim_world_controller(SimWorld *world)
{
    const int32_t *steps = world->robot.position;
    assert_ok(world->driver->set_positions(world->driver, steps, &error));
    Controller *controller = controller_new(&(ControllerParts){&world->rig,
                                                               &world->clock,
                                                               world->driver,
                                                               {twin_camera(world->robot.twin, 0)},
                                                               .motor_steps = steps},
                                            &error);
    assert_ok(controller);
    return controller;
}

void sim_world_free(SimWorld *world)
{
    hardware_free(world->hardware);
    twin_free(world->robot.twin);
    free(world);
}

void sim_world_wait(SimWorld *world, int ms)
{
    clock_wait_until(&world->clock, clock_now_ns(&world->clock) + ms * NS_PER_MS);
    catch_up(world);
}

const char *sim_rig_with_overlap(const char *rig_path)
{
    static char folder[PATH_MAX];
    char *own = file_read_text(rig_path, RIG_BYTES_MAX, &error);
    assert_ok(own);
    char text[8192];
    snprintf(text, sizeof text,
             "%s\n[turn]\ntolerance_degrees = 7\n[slide]\ntolerance_percent = 10\n", own);
    free(own);
    if (!*folder)
        snprintf(folder, sizeof folder, "%s", scratch_folder());
    return write_file(folder, "overlap.ini", text, strlen(text));
}
