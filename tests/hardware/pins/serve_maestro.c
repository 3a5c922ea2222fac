// Serves the model of a Maestro on a pseudo-terminal at the rig's port, in real time, until
// SIGTERM. usage: serve_maestro RIG SCRAMBLE
#include "tests/hardware/pins/twin_stand.h"
#include "tests/support/maestro/model.h"

#include <stdio.h>
#include <unistd.h>

int main(int count, char **words)
{
    static TwinStand stand;
    static MaestroModel model;
    if (count != 3)
        return 2;
    twin_stand_open(&stand, words[1], words[2]);
    maestro_model_init(&model, &stand.robot);
    const int master = twin_stand_open_terminal(&stand);
    if (master < 0) {
        perror("serve_maestro");
        return 1;
    }
    Clock clock;
    clock_init(&clock, false);
    for (int64_t due_ns = clock_real_ns(); twin_stand_is_running(); due_ns += NS_PER_MS) {
        uint8_t bytes[256];
        const ssize_t got = read(master, bytes, sizeof bytes);
        stand.robot.emergency_stop_is_open = twin_stand_emergency_stop_is_open();
        for (ssize_t i = 0; i < got; i++)
            maestro_model_receive(&model, bytes[i]);
        if (write(master, model.answers, model.answer_count) >= 0)
            model.answer_count = 0;
        maestro_model_pass_ms(&model);
        clock_wait_until(&clock, due_ns);
    }
    twin_stand_close(&stand);
    return model.all_errors & MODEL_PROTOCOL_ERROR ? 1 : 0;
}
