/* Putting a mock together from a profile, a vendor's driver and perhaps the simulator. Only this
 * folder names all three. */
#ifndef MOCK_FACTORY_FACTORY_H
#define MOCK_FACTORY_FACTORY_H

#include "mock/model.h"

/* profiles.c */

bool profile_make(const pgpu_mock_options *options, struct profile *profile);

#endif
