CFLAGS = -O2 -Wall -Wextra

small: small.c tables.h
	$(CC) $(CFLAGS) -o $@ small.c
