#include "compiler/inspect/listing.h"

#include "metadata/reader/blob.h"

static bool is_control(const unsigned char *text) {
    return *text < ' ' || *text == 0x7F || (text[0] == 0xC2 && text[1] >= 0x80 && text[1] < 0xA0);
}

void print_plain(FILE *out, const char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (!is_control(next))
            putc_unlocked(*next, out);
        else
            fprintf(out, "\\u%04x", *next == 0xC2 ? *++next : *next);
    }
}

void print_fact(FILE *out, const char *label, const char *format, ...) {
    Arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    fprintf(out, "  %-17s ", label);
    print_plain(out, arena_vprintf(&scratch, format, arguments));
    putc('\n', out);
    va_end(arguments);
    arena_release(&scratch);
}

void list_damage(Listing *listing, const char *format, ...) {
    char cause[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fprintf(listing->out, "<damaged: %s>", cause);
    fail(&listing->damage, FAILURE_BAD_IMAGE, "%s", cause);
}

void list_bytes(Listing *listing, Bytes bytes) {
    putc('(', listing->out);
    for (uint32_t i = 0; i < bytes.size; i++) fprintf(listing->out, i ? " %02x" : "%02x", bytes.data[i]);
    putc(')', listing->out);
}

void list_guid(Listing *listing, Bytes guid) {
    BlobReader reader = blob_reader(guid);
    uint32_t first = blob_u32(&reader), second = blob_u16(&reader), third = blob_u16(&reader);
    fprintf(listing->out, "%08x-%04x-%04x-", first, second, third);
    for (int i = 0; i < 8; i++) fprintf(listing->out, i == 2 ? "-%02x" : "%02x", blob_u8(&reader));
}
