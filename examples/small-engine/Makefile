CFLAGS = -O2 -Wall -Wextra

small: small.o eval.o

small.o: small.h
eval.o: small.h tables.h
