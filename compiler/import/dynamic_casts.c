// IDynamicInterfaceCastable: an object may claim an interface that its class lacks, and name another interface whose
// default methods then serve. Only a program that has such a class or such an implementation pays for asking.
#include "compiler/import/dynamic_casts.h"

#include "compiler/import/native.h"
#include "metadata/reader/image.h"
#include "metadata/types/attributes.h"
#include "metadata/types/cast.h"
#include "metadata/types/dispatch.h"

typedef struct DynamicCasts {
    bool is_used;
    VEC(Type *) implementations; // Definitions.
    Map searched;
} DynamicCasts;

static bool mentions_dynamic_casts(const Metadata *metadata) {
    for (uint32_t row = 1; row <= table_row_count(metadata, TABLE_TYPE_REF); row++) {
        const char *name = table_string(metadata, COLUMN_TYPE_REF_NAME, row);
        if (strcmp(name, "IDynamicInterfaceCastable") == 0 ||
            strcmp(name, "DynamicInterfaceCastableImplementationAttribute") == 0)
            return true;
    }
    return false;
}

// False if there was no need.
static bool search(Importer *importer, DynamicCasts *found, Assembly *assembly) {
    if (!assembly || assembly->is_framework || !map_add(&importer->arena, &found->searched, MAP_KEY(assembly, 0)))
        return false;
    bool mentions = mentions_dynamic_casts(&assembly->image->metadata);
    found->is_used |= mentions;
    for (uint32_t i = 0; mentions && i < assembly_type_count(assembly); i++) {
        Type *type = assembly_type_at(assembly, i);
        if (type_is_interface(type) &&
            type_has_attribute(type, "System.Runtime.InteropServices.DynamicInterfaceCastableImplementationAttribute"))
            VEC_PUSH(&importer->arena, found->implementations, type);
    }
    return true;
}

static void search_with_references(Importer *importer, DynamicCasts *found, Assembly *assembly) {
    if (!search(importer, found, assembly)) return;
    for (uint32_t i = 0; i < image_reference_count(assembly->image); i++)
        search_with_references(
            importer, found, assembly_load(assembly->system, image_reference(assembly->image, i).name, &(Failure){0}));
}

static const DynamicCasts *dynamic_casts(Importer *importer) {
    if (!importer->dynamic_casts) {
        importer->dynamic_casts = ARENA_NEW(&importer->arena, DynamicCasts);
        Method *entry_point = importer->options.entry_point;
        if (entry_point) search_with_references(importer, importer->dynamic_casts, entry_point->owner->assembly);
    }
    return importer->dynamic_casts;
}

// A generic implementation takes the interface's arguments. NULL if it is not one of this interface.
static Type *implementation_for(Type *definition, Type *interface) {
    if (definition->arguments.count && definition->arguments.count != interface->arguments.count) return NULL;
    Type *type = definition->arguments.count ? type_instantiate(definition, interface->arguments) : definition;
    return type_load(type, &(Failure){0}) && type_can_cast(type, interface) ? type : NULL;
}

bool may_have_claims(Importer *importer) {
    return importer->options.has_metadata || dynamic_casts(importer)->is_used;
}

bool may_be_claimed(Import *import, Type *type) {
    const DynamicCasts *casts = type_is_interface(type) ? dynamic_casts(import->importer) : NULL;
    // A plug-in brings its own.
    if (casts) search(import->importer, import->importer->dynamic_casts, type->assembly);
    if (!casts || !casts->is_used) return false;
    EACH (definition, casts->implementations)
        if (implementation_for(*definition, type)) return true;
    return !type->assembly->is_framework;
}

IrValue *test_claim(Import *import, IrValue *test, bool must_pass) {
    Item arguments[] = {item_of(import, test), item_of(import, test->operands[0]),
                        item_type_object(import, test->class_type), item_integer(import, IR_I32, must_pass)};
    return call_native_helper(import, "DynamicCasts", "Passes", arguments).value;
}

// Goes on in a new block if the condition fails.
static void choose_if(Import *import, IrValue *condition, IrBlock *chosen) {
    IrBlock *otherwise = ir_new_block(&import->builder, import->builder.block->region);
    ir_branch(&import->builder, condition, chosen, otherwise);
    ir_start_block(&import->builder, otherwise);
}

IrValue *claimed_target(Import *import, Method *method, IrValue *object) {
    IrBuilder *builder = &import->builder;
    IrSlot *code = ir_new_scalar_slot(builder, IR_PTR);
    IrBlock *by_class = ir_new_block(builder, builder->block->region), *done = ir_new_block(builder, by_class->region);
    IrValue *test = ir_emit(builder, IR_IS_INSTANCE, IR_I32, IR_LIST(object));
    test->class_type = method->owner;
    test->flags = IR_OF_OBJECT;
    choose_if(import, test, by_class);

    Item self = item_of(import, object), interface = item_type_object(import, method->owner);
    Item offered = call_native_helper(import, "DynamicCasts", "ImplementationOf", (Item[]){self, interface});
    EACH (definition, dynamic_casts(import->importer)->implementations) {
        Type *type = implementation_for(*definition, method->owner);
        if (!type) continue;
        ir_store_slot(builder, code,
                      ir_symbol(builder, IR_PTR, import_dispatch_target(import->importer, type, method), 0));
        choose_if(import, ir_compare(builder, IR_EQ, offered.value, item_type_object(import, type).value), done);
    }
    bool has_ended = import->has_ended;
    call_native_helper(import, "DynamicCasts", "RejectImplementation", (Item[]){self, interface, offered});
    ir_emit(builder, IR_UNREACHABLE, IR_VOID, 0, NULL);
    import->has_ended = has_ended;

    ir_start_block(builder, by_class);
    IrValue *target = ir_emit(builder, IR_VIRTUAL_TARGET, IR_PTR, IR_LIST(object));
    target->callee = method;
    ir_store_slot(builder, code, target);
    ir_jump(builder, done);
    ir_start_block(builder, done);
    return ir_load_slot(builder, code);
}
