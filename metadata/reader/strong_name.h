// strong_name.h: the short form of an assembly's public key (ECMA-335 II.6.3).
#pragma once
#include "metadata/support/bytes.h"

// The last 8 bytes of the key's SHA-1 hash, reversed. Printed as 16 hexadecimal digits, it is the PublicKeyToken.
uint64_t public_key_token(Bytes public_key);
