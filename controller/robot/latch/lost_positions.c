// Asks the hardware whether its positions are lost, and saves that in the latch.
#include "controller/robot/latch/lost_positions.h"

bool lost_positions_latch(Hardware *hardware, Latch *latch)
{
    Error why;
    if (latch->state == latch_state_for(latch, LATCH_UNKNOWN))
        return false;
    if (hardware_check_positions(hardware, &why))
        return false;
    error_add_context(&why, "stopped");
    latch_save(latch, LATCH_UNKNOWN, why.message, NULL, &(Error){0});
    return true;
}
