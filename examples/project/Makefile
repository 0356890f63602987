# A project of its own: copy this folder anywhere, and run make.
test: test_smooth
	./test_smooth

test_smooth: test_smooth.c smooth.c smooth.h
	$(CC) $(CFLAGS) -o $@ test_smooth.c smooth.c $$(pkg-config --cflags --libs polygpu-mock cmocka)

.PHONY: test
