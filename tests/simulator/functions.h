/* What functions.cu gives functions.c. */
enum {
    EDGES = 32,
    SAMPLES = EDGES * EDGES + 512,
    LONGEST_NAME = 55
};

/* One function's results. With no tolerance they are any bits, and otherwise those of doubles. */
struct row {
    char name[LONGEST_NAME + 1];
    float relative, absolute;
    unsigned long long results[SAMPLES];
};
