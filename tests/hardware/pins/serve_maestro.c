// usage: serve_maestro RIG SCRAMBLE
// The model of a Maestro on a pseudo-terminal at the rig's port, in real time, until SIGTERM.
#include "tests/hardware/pins/stage.h"
#include "tests/support/maestro/model.h"

#include <stdio.h>
#include <unistd.h>

int main(int count, char **words)
{
    static Stage stage;
    static MaestroModel model;
    if (count != 3)
        return 2;
    stage_open(&stage, words[1], words[2]);
    model_init(&model, &stage.robot);
    const int master = stage_open_terminal(&stage);
    if (master < 0) {
        perror("serve_maestro");
        return 1;
    }
    Clock clock;
    clock_init(&clock, false);
    for (int64_t due_ns = clock_real_ns(); stage_goes_on(); due_ns += NS_PER_MS) {
        uint8_t bytes[256];
        const ssize_t got = read(master, bytes, sizeof bytes);
        stage.robot.emergency_stop_is_open = stage_stop_is_open();
        for (ssize_t i = 0; i < got; i++)
            model_receive(&model, bytes[i]);
        if (write(master, model.answers, model.answer_count) >= 0)
            model.answer_count = 0;
        model_pass_ms(&model);
        clock_wait_until(&clock, due_ns);
    }
    stage_close(&stage);
    return model.all_errors & MODEL_PROTOCOL_ERROR ? 1 : 0;
}
