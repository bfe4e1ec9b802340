// An object is a packed struct of byte runs and relocated words.
#include "compiler/llvm/data.h"

#include "compiler/llvm/instructions.h"
#include "runtime/abi/object.h"

enum { LARGEST_REVEALED_CONSTANT = 4096 };

static bool is_constant(const DataObject *object) {
    return object->kind == DATA_CONSTANT || (object->kind == DATA_METHOD_TABLE && !object->is_unfinished);
}

// A relocation, or else the bytes between two.
typedef struct {
    const Relocation *relocation;
    uint32_t offset, size;
} Piece;

typedef VEC(Piece) PieceList;

static PieceList split(Arena *arena, const DataObject *object) {
    PieceList pieces = {0};
    uint32_t next = 0;
    EACH (relocation, object->relocations) {
        if (relocation->offset > next) VEC_PUSH(arena, pieces, (Piece){NULL, next, relocation->offset - next});
        VEC_PUSH(arena, pieces, (Piece){.relocation = relocation});
        next = relocation->offset + (relocation->kind == RELOCATION_HEADER ? sizeof(uint32_t) : sizeof(uint64_t));
    }
    if (object->size > next) VEC_PUSH(arena, pieces, (Piece){NULL, next, object->size - next});
    return pieces;
}

static LLVMTypeRef piece_type(Module *module, const Piece *piece) {
    if (!piece->relocation) return LLVMArrayType2(module->types[IR_U8], piece->size);
    return module->types[piece->relocation->kind == RELOCATION_HEADER ? IR_HEADER : IR_PTR];
}

static LLVMValueRef piece_value(Module *module, const DataObject *object, const Piece *piece) {
    const Relocation *relocation = piece->relocation;
    if (relocation && relocation->kind == RELOCATION_HEADER) return module_header(module, relocation->target);
    if (relocation) return module_symbol_address(module, relocation->target, relocation->addend);
    if (!object->bytes) return LLVMConstNull(piece_type(module, piece));
    return LLVMConstStringInContext2(module->context, (const char *)object->bytes + piece->offset, piece->size, true);
}

static LLVMValueRef add_hidden_global(Module *module, LLVMTypeRef type, const char *name, unsigned alignment) {
    LLVMValueRef global = LLVMAddGlobal(module->llvm, type, name);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    LLVMSetAlignment(global, alignment);
    return global;
}

// These change with the rest of the program, and a module that saw them would have to be compiled again.
static bool is_withheld(const Module *module, const DataObject *object) {
    const Partition *partition = module->partition;
    if (!partition || partition->sees_all_tables) return false;
    return object->kind == DATA_METHOD_TABLE ? !map_get(&partition->seen_tables, MAP_KEY(object, 0))
                                             : object->symbol->kind == SYMBOL_THREAD_STATIC_OFFSET;
}

static LLVMTypeRef object_type(Module *module, const DataObject *object) {
    if (object->kind == DATA_METHOD_TABLE && is_withheld(module, object))
        return LLVMArrayType2(module->types[IR_U8], sizeof(CilcMethodTable)); // The slots follow.
    PieceList pieces = split(&module->arena, object);
    LLVMTypeRef *members = ARENA_ARRAY(&module->arena, LLVMTypeRef, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++) members[i] = piece_type(module, &pieces.items[i]);
    return LLVMStructTypeInContext(module->context, members, pieces.count, true);
}

LLVMValueRef data_declare(Module *module, const DataObject *object) {
    LLVMTypeRef type = object_type(module, object);
    unsigned alignment = object->kind == DATA_METHOD_TABLE ? TABLE_ALIGNMENT : object->alignment;
    LLVMValueRef global = add_hidden_global(module, type, object->symbol->name, alignment);
    LLVMSetGlobalConstant(global, is_constant(object));
    return global;
}

static LLVMValueRef initialize(Module *module, const DataObject *object) {
    PieceList pieces = split(&module->arena, object);
    LLVMValueRef *members = ARENA_ARRAY(&module->arena, LLVMValueRef, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++) members[i] = piece_value(module, object, &pieces.items[i]);
    LLVMValueRef global = module_symbol(module, object->symbol);
    LLVMSetInitializer(global, LLVMConstStructInContext(module->context, members, pieces.count, true));
    return global;
}

static void define_marker(Module *module, const char *name, uint32_t size, const char *section) {
    LLVMTypeRef type = LLVMArrayType2(module->types[IR_U8], size);
    LLVMValueRef marker = add_hidden_global(module, type, name, sizeof(void *));
    LLVMSetInitializer(marker, LLVMConstNull(type));
    LLVMSetSection(marker, section);
}

// Globals are emitted in the order of their declaration. LLVM would split a section whose globals differ in being
// constant, so none is; the linker protects .data.rel.ro.* by its name.
static void place_in_section(Module *module, DataKind kind, const char *section) {
    EACH (object, module->graph->image->data) {
        if ((*object)->kind != kind) continue;
        LLVMValueRef global = module_symbol(module, (*object)->symbol);
        LLVMSetGlobalConstant(global, false);
        LLVMSetSection(global, section);
    }
}

static bool is_all_zero(const DataObject *object) {
    for (uint32_t i = 0; object->bytes && i < object->size; i++)
        if (object->bytes[i]) return false;
    return !object->relocations.count;
}

static bool roots_start_empty(const ProgramImage *image) {
    EACH (object, image->data)
        if ((*object)->kind == DATA_ROOT && !is_all_zero(*object)) return false;
    return true;
}

static void define_header_symbol(Module *module, const Symbol *table) {
    LLVMValueRef header = module_integer(module, IR_I64, graph_definition(module->graph, table)->header);
    LLVMValueRef alias =
        LLVMAddAlias2(module->llvm, module->types[IR_U8], 0, LLVMConstIntToPtr(header, module->types[IR_PTR]),
                      module_header_name(module, table));
    LLVMSetVisibility(alias, LLVMHiddenVisibility);
}

void data_define_all(Module *module) {
    const ProgramImage *image = module->graph->image;
    const char *tables = image->metadata.size ? ".data.cilc_tables" : ".data.rel.ro.cilc_tables";
    define_marker(module, "cilc_type_base", TYPE_BASE_SIZE, tables);
    place_in_section(module, DATA_METHOD_TABLE, tables);

    const char *roots = roots_start_empty(image) ? ".bss.cilc_roots" : ".data.cilc_roots";
    define_marker(module, "cilc_static_roots", 0, roots);
    place_in_section(module, DATA_ROOT, roots);
    define_marker(module, "cilc_static_roots_end", 0, roots);

    EACH (object, image->data) {
        initialize(module, *object);
        if (module->graph->has_header_symbols && (*object)->kind == DATA_METHOD_TABLE)
            define_header_symbol(module, (*object)->symbol);
    }
}

// A second round reaches the dispatch maps and parents of the tables. More would pull in every type of the program.
void data_reveal_constants(Module *module) {
    uint32_t next = 0;
    for (int rounds = module->effort == EFFORT_SPEED ? 2 : 1; rounds > 0; rounds--) {
        for (uint32_t end = module->mentioned_data.count; next < end; next++) {
            const DataObject *object = module->mentioned_data.items[next];
            if (is_constant(object) && object->size <= LARGEST_REVEALED_CONSTANT && !is_withheld(module, object))
                LLVMSetLinkage(initialize(module, object), LLVMAvailableExternallyLinkage);
        }
    }
}

uint32_t data_read_u32(const DataObject *object, size_t offset) {
    uint32_t word = 0;
    if (object->bytes) memcpy(&word, object->bytes + offset, sizeof word);
    return word;
}

static void replace_invariant_loads(Module *module, LLVMValueRef address, LLVMValueRef value) {
    ValueList users = users_of(&module->arena, address);
    EACH (user, users)
        if (LLVMIsALoadInst(*user) && LLVMTypeOf(*user) == LLVMTypeOf(value) &&
            (has_metadata(module, *user, METADATA_INVARIANT_GROUP) || is_length_load(module, *user)))
            replace_instruction(*user, value);
}

// Only a header has its type, and the only other invariant word of an object is its length.
static void fold_object(Module *module, const DataObject *object, LLVMValueRef global) {
    const Relocation *header = object->relocations.items;
    if (!header || header->offset != 0 || header->kind != RELOCATION_HEADER) return;
    LLVMValueRef table = LLVMGetNamedGlobal(module->llvm, header->target->name);
    if (table) replace_invariant_loads(module, global, LLVMConstAddrSpaceCast(table, module->types[IR_HEADER]));
    if (object->size < offsetof(CilcArray, padding)) return;
    LLVMValueRef length = module_integer(module, IR_I32, data_read_u32(object, offsetof(CilcArray, length)));
    ValueList users = users_of(&module->arena, global);
    EACH (user, users)
        if (is_offset(*user)) replace_invariant_loads(module, *user, length);
}

void data_fold_object_loads(Module *module) {
    EACH (object, module->mentioned_data) {
        if ((*object)->kind != DATA_OBJECT && (*object)->kind != DATA_ROOT) continue;
        LLVMValueRef global = LLVMGetNamedGlobal(module->llvm, (*object)->symbol->name);
        if (global) fold_object(module, *object, global);
    }
}
