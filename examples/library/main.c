// Calls the C# library through the header that cilc writes.
#include <stdio.h>
#include <stdlib.h>

#include "statistics.h"

int main(void) {
    double values[] = {12.5, 3, 8, 21, 5.5};
    int count = sizeof values / sizeof *values;
    char *description = (char *)statistics_describe(values, count);
    printf("%s, median %g\n", description, statistics_median(values, count));
    free(description);
    return 0;
}
