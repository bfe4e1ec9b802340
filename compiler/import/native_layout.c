// Where the fields of a struct or a class with a layout go in native memory.
#include "compiler/import/native.h"
#include "metadata/types/layout.h"
#include "metadata/types/names.h"

enum { MAX_PACKING = 128, MAX_NESTED_LAYOUTS = 256 };

typedef struct {
    Import *import;
    Type *type;
    NativeLayout *layout;
    bool is_raw;
    uint32_t packing;
    uint64_t start, end; // Of the type's own fields.
} Placing;

static void set_problem(Placing *placing, const char *problem) {
    if (problem && !placing->layout->problem)
        placing->layout->problem = arena_printf(&placing->import->importer->arena, "%s", problem);
}

static Conversion convert_field(Placing *placing, Field *field) {
    Import *import = placing->import;
    Type *type = placing->type;
    Usage usage = {.use = USE_FIELD,
                   .spec = marshal_spec(type->assembly, field->token),
                   .is_unicode = (type->flags & TYPE_STRING_FORMAT_MASK) == TYPE_UNICODE,
                   .is_raw = placing->is_raw};
    Conversion conversion = choose_conversion(import, field_type(field), &usage);
    if (conversion.problem && !conversion.failure)
        conversion.problem = arena_printf(&import->scratch, "Cannot marshal field '%s' of type '%s': %s", field->name,
                                          type_display_name(type), conversion.problem);
    set_problem(placing, conversion.problem);
    uint32_t repeats = type_inline_array_length(type);
    if (!repeats) return conversion;
    conversion.form = form_repeated(&conversion.form, repeats);
    conversion.length = repeats;
    if (conversion.converter)
        conversion.converter = native_helper_type(import, "InlineElements`2", conversion.type, conversion.converter);
    return conversion;
}

static uint64_t offset_for(const Placing *placing, Field *field, uint32_t alignment) {
    if (placing->is_raw) return field_offset(field);
    if ((placing->type->flags & TYPE_LAYOUT_MASK) == TYPE_EXPLICIT_LAYOUT)
        return placing->start + field_declared_offset(field);
    return align_up(placing->end, alignment);
}

static void place_field(Placing *placing, Field *field) {
    NativeLayout *layout = placing->layout;
    Conversion conversion = convert_field(placing, field);
    if (conversion.problem) return;
    uint32_t alignment = conversion.form.alignment < placing->packing ? conversion.form.alignment : placing->packing;
    uint64_t offset = offset_for(placing, field, alignment);
    if (placing->end < offset + conversion.form.size) placing->end = offset + conversion.form.size;
    if (layout->form.alignment < alignment) layout->form.alignment = alignment;
    if (placing->end > INT32_MAX) return;
    form_add_member(&layout->form, &conversion.form, (uint32_t)offset);
    layout->is_blittable &= !conversion.converter;
    if (!conversion.converter && !conversion.form.scalar)
        layout->has_automatic_part |=
            native_layout(placing->import, conversion.type, placing->is_raw)->has_automatic_part;
    VEC_PUSH(&placing->import->importer->arena, layout->fields, (NativeField){field, (uint32_t)offset, conversion});
}

static void inherit(Placing *placing) {
    Type *parent = type_is_value_type(placing->type) ? NULL : type_parent(placing->type);
    if (!parent || !has_declared_layout(parent)) return;
    const NativeLayout *inherited = native_layout(placing->import, parent, false);
    set_problem(placing, inherited->problem);
    if (!inherited->fields.count && !type_declared_layout(parent).size) return;
    NativeLayout *layout = placing->layout;
    EACH (field, inherited->fields) VEC_PUSH(&placing->import->importer->arena, layout->fields, *field);
    layout->is_blittable = inherited->is_blittable;
    layout->form.alignment =
        inherited->form.alignment < placing->packing ? inherited->form.alignment : placing->packing;
    form_add_member(&layout->form, &inherited->form, 0);
    placing->start = placing->end = inherited->form.size;
}

// These are aligned further than their fields ask, and never travel in general registers.
static void apply_special_form(Type *type, NativeForm *form) {
    bool is_int128 = is_core_type(type, "Int128") || is_core_type(type, "UInt128");
    bool is_vector = is_core_type(type, "Vector64`1") || is_core_type(type, "Vector128`1") ||
                     is_core_type(type, "Vector256`1") || is_core_type(type, "Vector512`1") ||
                     is_core_type(type, "Vector`1");
    if (!is_int128 && !is_vector) return;
    form->size = type_size(type);
    form->alignment = type_alignment(type);
    form->needs_memory = true;
    form->has_int128 = is_int128;
}

static void place_fields(Placing *placing) {
    Type *type = placing->type;
    NativeForm *form = &placing->layout->form;
    DeclaredLayout declared = type_declared_layout(type);
    placing->packing = declared.packing ? declared.packing : MAX_PACKING;
    inherit(placing);
    FieldList fields = type_fields(type);
    EACH (field, fields)
        if (!((*field)->flags & FIELD_STATIC)) place_field(placing, *field);
    uint64_t size = align_up(placing->end ? placing->end : 1, form->alignment);
    if (declared.size)
        size = placing->end > placing->start + declared.size ? placing->end : placing->start + declared.size;
    if (size > INT32_MAX) set_problem(placing, "Internal limitation: structure is too complex or too large.");
    form_finish(form, placing->is_raw ? type_size(type) : (uint32_t)size);
    apply_special_form(type, form);
}

const NativeLayout *native_layout(Import *import, Type *type, bool is_raw) {
    Importer *importer = import->importer;
    const NativeLayout *known = map_get(&importer->native_layouts, MAP_KEY(type, is_raw));
    if (known) return known;

    // This answers while the layout is being made, so a type that contains itself gets it.
    NativeLayout *recursive = ARENA_NEW(&importer->arena, NativeLayout);
    recursive->problem = arena_printf(&importer->arena,
                                      "Type '%s' cannot be marshaled as an unmanaged structure; its native layout "
                                      "contains a recursive definition so no meaningful size can be computed.",
                                      type_display_name(type));
    if (importer->nesting > MAX_NESTED_LAYOUTS) return recursive;
    map_put(&importer->arena, &importer->native_layouts, MAP_KEY(type, is_raw), recursive);

    NativeLayout *layout = ARENA_NEW(&importer->arena, NativeLayout);
    *layout =
        (NativeLayout){.form.alignment = 1, .is_blittable = true, .has_automatic_part = !has_declared_layout(type)};
    Placing placing = {.import = import, .type = type, .layout = layout, .is_raw = is_raw};
    Failure failure = {.kind = FAILURE_NONE};
    importer->nesting++;
    if (type_load(type, &failure))
        place_fields(&placing);
    else
        set_problem(&placing, failure.message);
    importer->nesting--;
    map_put(&importer->arena, &importer->native_layouts, MAP_KEY(type, is_raw), layout);
    return layout;
}
