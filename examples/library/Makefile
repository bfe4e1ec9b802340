CILC ?= cilc

median: main.c libstatistics.so
	$(CC) $(CFLAGS) main.c -o $@ -L. -lstatistics -Wl,-rpath,'$$ORIGIN'

# The depfile names the project's sources, so that a change to one builds the library again.
libstatistics.so:
	"$(CILC)" $(CILCFLAGS) --shared Statistics/Statistics.csproj -o $@ --header statistics.h --depfile statistics.d

-include statistics.d
