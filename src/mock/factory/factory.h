/* Putting a mock together from a profile, a vendor's driver and perhaps the simulator, behind
 * pgpu_mock_create and pgpu_mock_sweep. Only this folder depends on all three. */
#ifndef MOCK_FACTORY_FACTORY_H
#define MOCK_FACTORY_FACTORY_H

#include "mock/model.h"

/* profiles.c */

bool profile_make(const pgpu_mock_options *options, struct profile *profile);

#endif
