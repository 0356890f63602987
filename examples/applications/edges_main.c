/* edges [SPEC]: finds the edges of a square that moves, and draws the last frame's. */
#include <stdio.h>

#include "edges.h"

enum {
    FRAMES = 5,
    WIDTH = 24,
    HEIGHT = 12
};

int main(int count, char **arguments)
{
    static uint8_t frames[FRAMES][HEIGHT][WIDTH];
    for (int frame = 0; frame < FRAMES; frame++)
        for (int y = 2; y < 10; y++)
            for (int x = 2; x < 10; x++)
                frames[frame][y][x + 2 * frame] = 200;

    pgpu_device *device;
    const bool failed = pgpu_device_open(count > 1 ? arguments[1] : "auto", NULL, &device) ||
                        find_edges(device, (uint8_t *)frames, FRAMES, WIDTH, HEIGHT);
    pgpu_device_release(device);
    if (failed)
        fprintf(stderr, "%s\n", pgpu_last_error()->message);
    for (int y = 0; !failed && y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            printf("%c%s", frames[FRAMES - 1][y][x] ? '#' : '.', x == WIDTH - 1 ? "\n" : "");
    return failed;
}
