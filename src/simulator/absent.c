/* Stands for the simulator where there is none. */
#include "simulator/simulator.h"

bool simulator_create(pgpu_mock *mock)
{
    (void)mock;
    return false;
}

void simulator_release(struct simulator *simulator)
{
    (void)simulator;
}
