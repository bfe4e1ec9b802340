// Gives memory and addresses to what the image lacks. The compiler's own writer says what the bytes are.
#include "metadata/types/layout.h"
#include "metadata/types/names.h"
#include "runtime/abi/calls.h"
#include "runtime/abi/program.h"
#include "runtime/fatal.h"
#include "runtime/reflection/loader_state.h"

enum { TABLE_ROOM = 32 << 20, ROOT_ROOM = 8 << 20, LARGEST_ALIGNMENT = 64 };

// In the program's own zeroed data, because an object's header must be able to reach its table.
static _Alignas(LARGEST_ALIGNMENT) uint8_t tables[TABLE_ROOM], roots[ROOT_ROOM];
static uint8_t *tables_end = tables;
CilcRootRange cilc_loader_roots = {roots, roots};

static ImageWriter writer;
static Map addresses, stubs; // By symbol; and the symbol, by its stub.
static Map literals;         // The string objects that were made here, by their text.

static TableContents contents_of(ImageWriter *unused, Type *type) {
    (void)unused, (void)type;
    return (TableContents){0};
}

static uint32_t index_of(ImageWriter *unused, Type *type) {
    (void)unused;
    return cilc_index_new_type(type);
}

static bool is_defined(ImageWriter *unused, const Symbol *symbol) {
    (void)unused;
    return symbol_is_code(symbol) || cilc_directory_address(symbol);
}

static void start_writer(void) {
    static const WriterClient client = {.contents_of = contents_of, .index_of = index_of, .is_defined = is_defined};
    if (writer.client) return;
    writer = (ImageWriter){.client = &client,
                           .arena = &cilc_loader_arena,
                           .types = cilc_loader_types(),
                           .symbols = cilc_loader_symbols(),
                           .is_open = true,
                           .first_assembly_index = (uint32_t)cilc_program.assembly_count,
                           .thread_statics_size = cilc_metadata.thread_statics_used};
}

static void *take(uint8_t **end, const uint8_t *limit, const DataObject *object, const char *what) {
    uint8_t *start =
        (uint8_t *)align_up((uintptr_t)*end, object->alignment < sizeof(void *) ? sizeof(void *) : object->alignment);
    uint64_t size = align_up(object->size, sizeof(void *));
    if (start > limit || size > (uint64_t)(limit - start))
        cilc_fatal("There is no room for more %s made at run time.", what);
    *end = start + size;
    return start;
}

static void *allocate(const DataObject *object) {
    if (object->kind == DATA_METHOD_TABLE) return take(&tables_end, tables + TABLE_ROOM, object, "types");
    if (object->kind == DATA_ROOT) return take(&cilc_loader_roots.end, roots + ROOT_ROOM, object, "static fields");
    size_t spare = object->alignment > sizeof(void *) ? object->alignment : 0;
    return (void *)align_up((uintptr_t)arena_allocate(&cilc_loader_arena, object->size + spare), object->alignment);
}

static void place(const DataObject *object) {
    void *memory = allocate(object);
    if (object->bytes) memcpy(memory, object->bytes, object->size);
    map_put(&cilc_loader_arena, &addresses, MAP_KEY(object->symbol, 0), memory);
    Bytes text = object->symbol->bytes;
    if (object->symbol->kind == SYMBOL_STRING)
        map_put(&cilc_loader_arena, &literals, map_key_of_bytes(text.data, text.size), memory);
}

// Code that is missing fails when it is called.
static void relocate(const DataObject *object) {
    uint8_t *memory = map_get(&addresses, MAP_KEY(object->symbol, 0));
    EACH (relocation, object->relocations) {
        const uint8_t *target = symbol_is_code(relocation->target) ? cilc_code_or_thrower(relocation->target)
                                                                   : cilc_symbol_address(relocation->target, NULL);
        target += relocation->addend;
        uint32_t header = cilc_header_of((const CilcMethodTable *)target);
        if (relocation->kind == RELOCATION_HEADER)
            memcpy(memory + relocation->offset, &header, sizeof header);
        else
            memcpy(memory + relocation->offset, (const void *)&target, sizeof target);
    }
    if (object->kind != DATA_METHOD_TABLE) return;
    CilcMethodTable *table = (CilcMethodTable *)memory;
    table->traits |= CILC_TRAIT_MADE_AT_RUN_TIME;
    if (object->is_unfinished && type_is_array(object->symbol->type)) cilc_finish_array_table(table);
}

// The lists are taken from the writer first, because the JIT may ask for more while it makes a stub.
static void link_pending(void) {
    while (writer.pending.count) write_symbol_data(&writer, writer.pending.items[--writer.pending.count]);
    if (writer.thread_statics_size > cilc_program.thread_statics_size)
        cilc_fatal("There is no room for more thread statics made at run time.");
    ProgramImage written = writer.image;
    writer.image = (ProgramImage){0};
    writer.strings.count = 0;
    EACH (object, written.data) place(*object);
    for (uint32_t i = (uint32_t)cilc_loaded_assembly_count() - writer.first_assembly_index; i < writer.assemblies.count;
         i++)
        cilc_note_assembly_record(map_get(&addresses, MAP_KEY(writer.assemblies.items[i].symbol, 0)),
                                  writer.assemblies.items[i].assembly);
    EACH (object, written.data) relocate(*object);
}

static void *define_data(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_MEMBER) {
        CilcMember member = {.member = symbol->method ? (void *)symbol->method : (void *)symbol->field,
                             .is_field = symbol->field != NULL};
        return arena_copy(&cilc_loader_arena, &member, sizeof member);
    }
    start_writer();
    need_symbol(&writer, symbol);
    link_pending();
    return map_get(&addresses, MAP_KEY(symbol, 0));
}

static void *define_code(const Symbol *symbol, Failure *failure) {
    if (!cilc_program.jit) {
        fail(failure, FAILURE_NOT_SUPPORTED, "cilc did not compile %s, and the program was built with --no-jit.",
             symbol->method ? method_display_name(symbol->method) : symbol->name);
        return NULL;
    }
    void *stub = cilc_program.jit->stub(symbol);
    map_put(&cilc_loader_arena, &stubs, MAP_KEY(stub, 0), symbol);
    return stub;
}

static void *define(const Symbol *symbol, Failure *failure) {
    if (symbol_is_code(symbol)) return define_code(symbol, failure);
    if (symbol->kind != SYMBOL_EXTERNAL) return define_data(symbol);
    fail(failure, FAILURE_ENTRY_POINT_NOT_FOUND, "The program was linked without the function '%s'.", symbol->name);
    return NULL;
}

void *cilc_symbol_address(const Symbol *symbol, Failure *failure) {
    LOADER_LOCK();
    void *address = map_get(&addresses, MAP_KEY(symbol, 0));
    if (address) return address;
    address = cilc_directory_address(symbol);
    if (!address) address = define(symbol, failure);
    if (address) map_put(&cilc_loader_arena, &addresses, MAP_KEY(symbol, 0), address);
    return address;
}

// Most texts are no literal, so this makes no symbol.
CilcString *cilc_reflect_find_literal(Bytes utf16) {
    Arena scratch = {0};
    Symbol symbol = {.kind = SYMBOL_STRING, .bytes = utf16};
    symbol.name = symbol_name(&scratch, &symbol);
    CilcString *literal = cilc_directory_address(&symbol);
    arena_release(&scratch);
    if (literal) return literal;
    LOADER_LOCK();
    return map_get(&literals, map_key_of_bytes(utf16.data, utf16.size));
}

const void *cilc_code_or_thrower(const Symbol *code) {
    Failure ignored;
    ignored.kind = FAILURE_NOT_SUPPORTED;
    const void *address = cilc_symbol_address(code, &ignored);
    return address ? address : cilc_directory_address(import_helper(cilc_loader_importer(), HELPER_THROW_NOT_COMPILED));
}

const Symbol *cilc_symbol_at(const void *code) {
    LOADER_LOCK();
    const Symbol *symbol = map_get(&stubs, MAP_KEY(code, 0));
    return symbol ? symbol : cilc_directory_symbol_at(code);
}

const CilcAssembly *cilc_record_of_assembly(Assembly *assembly) {
    LOADER_LOCK();
    const CilcAssembly *record = map_get(&addresses, MAP_KEY(assembly->manifest, 0));
    if (record) return record;
    start_writer();
    const Symbol *symbol = write_assembly(&writer, assembly);
    link_pending();
    record = cilc_symbol_address(symbol, NULL);
    map_put(&cilc_loader_arena, &addresses, MAP_KEY(assembly->manifest, 0), record);
    return record;
}

void *cilc_static_address(Field *field) {
    SymbolTable *symbols = cilc_loader_symbols();
    if (field_is_thread_static(field)) {
        const uint64_t *offset =
            cilc_symbol_address(symbol_of_field(symbols, SYMBOL_THREAD_STATIC_OFFSET, field), NULL);
        return cilc_thread.statics + *offset;
    }
    Bytes data;
    bool is_shared =
        (field->flags & (FIELD_HAS_RVA | FIELD_INIT_ONLY)) == FIELD_HAS_RVA && field_data(field, &data, &(Failure){0});
    WritableData all = is_shared ? assembly_writable_data(field->owner->assembly) : (WritableData){0};
    uint8_t *address =
        cilc_symbol_address(symbol_of_field(symbols, SYMBOL_STATIC, all.first ? all.first : field), NULL);
    return all.first ? address + (data.data - all.bytes.data) : address;
}
