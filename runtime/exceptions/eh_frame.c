// eh_frame.c: finds a function's entry through .eh_frame_hdr and runs its call frame instructions (DWARF 5, 6.4).
#include "runtime/exceptions/eh_frame.h"

#include <elf.h>

#include "runtime/abi/calls.h"
#include "runtime/exceptions/encoding.h"
#include "runtime/exceptions/run_time_code.h"

const CilcRunTimeCode *cilc_run_time_code;

extern const Elf64_Ehdr image_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));

enum { DWARF_RBX = 3, DWARF_RBP = 6, DWARF_R11 = 11, DWARF_R12 = 12, DWARF_R15 = 15, DWARF_RIP = 16 };

enum {
    CFA_NOP = 0x00,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REMEMBER_STATE = 0x0A,
    CFA_RESTORE_STATE = 0x0B,
    CFA_DEF_CFA = 0x0C,
    CFA_DEF_CFA_REGISTER = 0x0D,
    CFA_DEF_CFA_OFFSET = 0x0E,
    CFA_GNU_ARGS_SIZE = 0x2E,
    // These three have an operand in the low bits.
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xC0,
    CFA_OPERAND_MASK = 0x3F,
};

enum { MAX_REMEMBERED = 4 };

// .eh_frame_hdr, in the one encoding that linkers write. Offsets are from its start.
typedef struct {
    uint8_t version, section_encoding, count_encoding, entry_encoding;
    int32_t section;
    uint32_t count;
    struct {
        int32_t function, description;
    } entries[];
} SearchTable;

// A CIE: what many functions have in common.
typedef struct {
    const uint8_t *instructions, *end;
    uint64_t code_unit;
    int64_t data_unit;
    uintptr_t personality;
    uint8_t address_encoding, pad_table_encoding;
    bool augmented;
} Common;

typedef struct {
    const Common *common;
    uintptr_t location;
    CilcFrameLayout layout, remembered[MAX_REMEMBERED];
    unsigned remembered_count;
} Machine;

static const SearchTable *search_table(void) {
    const Elf64_Phdr *segments = (const Elf64_Phdr *)((uintptr_t)&image_header + image_header.e_phoff);
    uintptr_t bias = 0, address = 0;
    for (unsigned i = 0; i < image_header.e_phnum; i++) {
        const Elf64_Phdr *segment = &segments[i];
        if (segment->p_type == PT_LOAD && segment->p_offset == 0) bias = (uintptr_t)&image_header - segment->p_vaddr;
        if (segment->p_type == PT_GNU_EH_FRAME) address = segment->p_vaddr;
    }
    const SearchTable *table = (const SearchTable *)(bias + address);
    if (!address || table->count_encoding != ENCODING_U32 ||
        table->entry_encoding != (ENCODING_FROM_TABLE | ENCODING_S32)) {
        cilc_fatal("Exceptions need an index of the unwind tables: link the program with --eh-frame-hdr.");
    }
    return table;
}

// The FDE of the last function that starts at or before the address.
static const uint8_t *find_description(uintptr_t address) {
    const SearchTable *table = search_table();
    intptr_t offset = (intptr_t)(address - (uintptr_t)table);
    uint32_t low = 0, high = table->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (table->entries[middle].function <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 ? NULL : (const uint8_t *)table + table->entries[low - 1].description;
}

static const uint8_t *read_record_end(const uint8_t **cursor) {
    uint64_t length = read_fixed(cursor, 4);
    return *cursor + length;
}

static void read_augmentation(Common *common, const char *letters, const uint8_t *cursor) {
    for (; *letters; letters++) {
        if (*letters == 'R') common->address_encoding = *cursor++;
        if (*letters == 'L') common->pad_table_encoding = *cursor++;
        if (*letters == 'P') {
            uint8_t encoding = *cursor++;
            common->personality = read_pointer(&cursor, encoding);
        }
    }
}

static Common read_common(const uint8_t *cursor) {
    Common common = {.end = read_record_end(&cursor), .pad_table_encoding = ENCODING_OMITTED};
    cursor += 5; // Its identifier and version.
    const char *letters = (const char *)cursor;
    cursor += strlen(letters) + 1;
    common.code_unit = read_uleb(&cursor);
    common.data_unit = read_sleb(&cursor);
    cursor++; // The return address's register.
    common.augmented = letters[0] == 'z';
    if (common.augmented) {
        uint64_t size = read_uleb(&cursor);
        read_augmentation(&common, letters, cursor);
        cursor += size;
    }
    common.instructions = cursor;
    return common;
}

// An offset of 0 says that the register still has the caller's value.
static bool set_slot(Machine *machine, uint64_t dwarf_register, uint64_t factored_offset) {
    int64_t words = (int64_t)factored_offset * machine->common->data_unit / 8;
    int8_t *slots = machine->layout.slots;
    if (dwarf_register == DWARF_RBX) slots[SAVED_RBX] = (int8_t)words;
    if (dwarf_register == DWARF_RBP) slots[SAVED_RBP] = (int8_t)words;
    if (dwarf_register >= DWARF_R12 && dwarf_register <= DWARF_R15) {
        slots[SAVED_R12 + dwarf_register - DWARF_R12] = (int8_t)words;
    }
    return words >= INT8_MIN && words <= 0;
}

static bool advance(Machine *machine, uint64_t units) {
    machine->location += units * machine->common->code_unit;
    return true;
}

static bool set_base_register(Machine *machine, uint64_t dwarf_register) {
    machine->layout.based_on_rbp = dwarf_register == DWARF_RBP;
    machine->layout.is_probing = dwarf_register == DWARF_R11;
    return true;
}

static bool set_base_offset(Machine *machine, uint64_t offset) {
    machine->layout.base_offset = (int32_t)offset;
    return offset <= INT32_MAX;
}

static bool remember_state(Machine *machine) {
    if (machine->remembered_count == MAX_REMEMBERED) return false;
    machine->remembered[machine->remembered_count++] = machine->layout;
    return true;
}

static bool restore_state(Machine *machine) {
    if (machine->remembered_count == 0) return false;
    machine->layout = machine->remembered[--machine->remembered_count];
    return true;
}

// False for an instruction that neither LLVM nor the runtime's C has a use for, such as an expression.
static bool execute(Machine *machine, const uint8_t **cursor) {
    uint8_t opcode = *(*cursor)++;
    uint64_t operand = opcode & CFA_OPERAND_MASK;
    switch (opcode > CFA_OPERAND_MASK ? opcode & ~CFA_OPERAND_MASK : opcode) {
    case CFA_NOP: return true;
    case CFA_ADVANCE_LOC: return advance(machine, operand);
    case CFA_ADVANCE_LOC1: return advance(machine, read_fixed(cursor, 1));
    case CFA_ADVANCE_LOC2: return advance(machine, read_fixed(cursor, 2));
    case CFA_ADVANCE_LOC4: return advance(machine, read_fixed(cursor, 4));
    case CFA_OFFSET_EXTENDED: operand = read_uleb(cursor); return set_slot(machine, operand, read_uleb(cursor));
    case CFA_OFFSET: return set_slot(machine, operand, read_uleb(cursor));
    case CFA_RESTORE: return set_slot(machine, operand, 0); // No CIE of this platform saves any of our registers.
    case CFA_RESTORE_EXTENDED:
    case CFA_SAME_VALUE: return set_slot(machine, read_uleb(cursor), 0);
    case CFA_UNDEFINED: return read_uleb(cursor) != DWARF_RIP;
    case CFA_REMEMBER_STATE: return remember_state(machine);
    case CFA_RESTORE_STATE: return restore_state(machine);
    case CFA_DEF_CFA:
        return set_base_register(machine, read_uleb(cursor)) && set_base_offset(machine, read_uleb(cursor));
    case CFA_DEF_CFA_REGISTER: return set_base_register(machine, read_uleb(cursor));
    case CFA_DEF_CFA_OFFSET: return set_base_offset(machine, read_uleb(cursor));
    case CFA_GNU_ARGS_SIZE: machine->layout.pushed_size = (uint32_t)read_uleb(cursor); return true;
    default: return false;
    }
}

static bool run_to(Machine *machine, const uint8_t *cursor, const uint8_t *end, uintptr_t address) {
    while (cursor < end && machine->location <= address) {
        if (!execute(machine, &cursor)) return false;
    }
    return true;
}

bool cilc_read_eh_frame(uintptr_t return_address, CilcFrameRecord *record) {
    if (cilc_run_time_code && cilc_run_time_code->read_frame(return_address, record)) return true;
    uintptr_t call = return_address - 1; // A call that never returns may be a function's last instruction.
    const uint8_t *cursor = find_description(call);
    if (!cursor) return false;

    const uint8_t *end = read_record_end(&cursor), *link = cursor;
    Common common = read_common(link - read_fixed(&cursor, 4));
    *record = (CilcFrameRecord){.function = read_pointer(&cursor, common.address_encoding)};
    if (call - record->function >= read_number(&cursor, common.address_encoding)) return false;

    uint64_t augmentation_size = common.augmented ? read_uleb(&cursor) : 0;
    const uint8_t *instructions = cursor + augmentation_size;
    if (common.personality == (uintptr_t)cilc_personality && common.pad_table_encoding != ENCODING_OMITTED) {
        record->pad_table = (const uint8_t *)read_pointer(&cursor, common.pad_table_encoding);
    }

    Machine machine = {.common = &common, .location = record->function};
    if (!run_to(&machine, common.instructions, common.end, call) || !run_to(&machine, instructions, end, call)) {
        return false;
    }
    record->layout = machine.layout;
    return true;
}

void cilc_personality(void) {
    cilc_fatal("A native exception or a thread cancellation reached managed code.");
}
