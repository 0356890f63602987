/* absent WHAT REASON: stands in for a test that could not be built, so that its absence shows. */
#include "support.h"

int main(int count, char **arguments)
{
    return count == 3 ? skip_without(arguments[1], arguments[2]) : 2;
}
