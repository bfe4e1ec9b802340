// SHA-1 (FIPS 180-4) is written out because this library is linked into programs, which may depend on libc alone.
#include "metadata/reader/strong_name.h"

#include <string.h>

enum { BLOCK_SIZE = 64, LENGTH_SIZE = 8, STATE_WORDS = 5, ROUNDS = 80 };

static uint32_t rotate_left(uint32_t value, int bits) {
    return value << bits | value >> (32 - bits);
}

static uint32_t padded_byte(Bytes message, uint64_t padded_size, uint64_t index) {
    if (index < message.size) return message.data[index];
    if (index == message.size) return 0x80;
    uint64_t from_end = padded_size - 1 - index;
    return from_end < LENGTH_SIZE ? (uint8_t)((uint64_t)message.size * 8 >> from_end * 8) : 0;
}

static uint32_t round_function(int round, uint32_t b, uint32_t c, uint32_t d) {
    if (round < 20) return ((b & c) | (~b & d)) + 0x5A827999;
    if (round < 40) return (b ^ c ^ d) + 0x6ED9EBA1;
    if (round < 60) return ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
    return (b ^ c ^ d) + 0xCA62C1D6;
}

// The block is the first 16 words of the schedule.
static void compress(uint32_t *state, uint32_t *schedule) {
    uint32_t v[STATE_WORDS];
    memcpy(v, state, sizeof v);
    for (int i = 0; i < ROUNDS; i++) {
        if (i >= 16)
            schedule[i] = rotate_left(schedule[i - 3] ^ schedule[i - 8] ^ schedule[i - 14] ^ schedule[i - 16], 1);
        uint32_t next = rotate_left(v[0], 5) + round_function(i, v[1], v[2], v[3]) + v[4] + schedule[i];
        memcpy(v, (uint32_t[]){next, v[0], rotate_left(v[1], 30), v[2], v[3]}, sizeof v);
    }
    for (int i = 0; i < STATE_WORDS; i++) state[i] += v[i];
}

uint64_t public_key_token(Bytes public_key) {
    uint32_t state[STATE_WORDS] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
    uint64_t padded_size = align_up((uint64_t)public_key.size + 1 + LENGTH_SIZE, BLOCK_SIZE);
    for (uint64_t block = 0; block < padded_size; block += BLOCK_SIZE) {
        uint32_t schedule[ROUNDS] = {0};
        for (int i = 0; i < BLOCK_SIZE; i++)
            schedule[i / 4] = schedule[i / 4] << 8 | padded_byte(public_key, padded_size, block + i);
        compress(state, schedule);
    }
    return __builtin_bswap64((uint64_t)state[3] << 32 | state[4]);
}
