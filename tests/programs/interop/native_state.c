// Native frames between managed ones.
int call_back(int (*callback)(void)) {
    return callback() + 1;
}

// The last argument is on the stack.
int call_back_seventh(long a, long b, long c, long d, long e, long f, int (*callback)(void)) {
    return callback() + (int)(a + b + c + d + e + f);
}
