// Reads what the compiler wrote down about the image: the addresses of symbols, and the types and members behind them.
#include <stdlib.h>

#include "runtime/fatal.h"
#include "runtime/reflection/loader_state.h"

enum { MAX_TYPES = 1 << 20 };

// By CilcTypeState.index. The image's are filled in as they are read: whichever thread does so finds the same type.
static Type *types[MAX_TYPES];
static uint32_t new_type_count;

static Map entries_by_address;

const CilcDirectoryEntry *cilc_directory_find(uint64_t key) {
    const CilcDirectoryEntry *entries = metadata_items(cilc_metadata.directory);
    uint32_t count = cilc_metadata.directory.count;
    for (uint64_t place = key % count; entries[place].key; place = place + 1 == count ? 0 : place + 1)
        if (entries[place].key == key) return &entries[place];
    return NULL;
}

void *cilc_directory_address(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_TYPE_STATE) {
        const CilcMethodTable *table =
            cilc_directory_address(symbol_of_type(cilc_loader_symbols(), SYMBOL_METHOD_TABLE, symbol->type));
        return table ? table->state->exposed : NULL;
    }
    const CilcDirectoryEntry *entry = cilc_directory_find(symbol_directory_key(symbol));
    return entry ? cilc_addresses[entry->address] : NULL;
}

static Type *type_at(uint32_t index);

static const DescriptionReader reader = {cilc_embedded_assembly, type_at};

static const uint32_t *words_at(uint32_t description) {
    return (const uint32_t *)metadata_items(cilc_metadata.words) + description;
}

static Type *type_at(uint32_t index) {
    if (index >= MAX_TYPES) cilc_fatal("The program has more than %d types.", MAX_TYPES);
    Type *type = __atomic_load_n(&types[index], __ATOMIC_ACQUIRE);
    if (type) return type;
    type = described_type(&reader, words_at(((const uint32_t *)metadata_items(cilc_metadata.types))[index]));
    __atomic_store_n(&types[index], type, __ATOMIC_RELEASE);
    return type;
}

Type *cilc_type_of_table(const CilcMethodTable *table) {
    return type_at(table->state->index);
}

uint32_t cilc_index_new_type(Type *type) {
    uint32_t index = cilc_metadata.types.count + new_type_count++;
    if (index >= MAX_TYPES) cilc_fatal("The program has more than %d types.", MAX_TYPES);
    __atomic_store_n(&types[index], type, __ATOMIC_RELEASE);
    return index;
}

Method *cilc_described_method(uint32_t description) {
    return described_method(&reader, words_at(description));
}

Member cilc_member_of(CilcMember *member) {
    void *known = __atomic_load_n(&member->member, __ATOMIC_ACQUIRE);
    if (!known) {
        const uint32_t *words = words_at(member->description);
        known = member->is_field ? (void *)described_field(&reader, words) : (void *)described_method(&reader, words);
        __atomic_store_n(&member->member, known, __ATOMIC_RELEASE);
    }
    return member->is_field ? (Member){.field = known} : (Member){.method = known};
}

static void index_addresses(void) {
    const CilcDirectoryEntry *entries = metadata_items(cilc_metadata.directory);
    for (const CilcDirectoryEntry *entry = entries; entry < entries + cilc_metadata.directory.count; entry++)
        if (entry->key && entry->address != CILC_NO_ADDRESS && entry->description != CILC_NO_DESCRIPTION)
            map_put(&cilc_loader_arena, &entries_by_address, MAP_KEY(cilc_addresses[entry->address], 0), entry);
}

const Symbol *cilc_directory_symbol_at(const void *code) {
    if (!entries_by_address.count) index_addresses();
    const CilcDirectoryEntry *entry = map_get(&entries_by_address, MAP_KEY(code, 0));
    if (!entry) return NULL;
    return symbol_intern(cilc_loader_symbols(), (Symbol){.kind = (SymbolKind)entry->kind,
                                                         .method = cilc_described_method(entry->description),
                                                         .index = entry->index});
}
