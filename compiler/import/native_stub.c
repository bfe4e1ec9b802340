// The steps around a call that crosses into or out of native code. Converters do the work; this orders them.
//
// A converter may have Prepare, AllocateNative, ToNative, AllocateManaged, ToManaged, Discard and Free. One that
// allocates apart from converting stands for a buffer, whose contents In and Out govern even when it is passed by
// value.
#include "compiler/import/native.h"
#include "metadata/support/text.h"
#include "metadata/types/attributes.h"
#include "metadata/types/layout.h"
#include "runtime/abi/calls.h"

typedef struct {
    Conversion conversion; // Of the value, or of what a byref points to.
    Usage usage;
    bool is_byref;                    // Native code gets the address of the native value.
    IrValue *managed, *native, *site; // Addresses, when there is a converter.
    IrValue *value;                   // In a callback, what native code passed.
} Crossing;

#define NO_CULTURE UINT32_MAX

struct NativeStub {
    Import *import;
    NativeRequest request;
    uint32_t count;
    Crossing *crossings;    // The parameters, then the result.
    uint32_t culture_place; // Where LCIDConversion adds a native parameter, or NO_CULTURE.
    NativeAbi abi;
    const Item *arguments;
};

#define EACH_CROSSING(crossing, stub)                                                                                  \
    for (Crossing *crossing = (stub)->crossings; crossing <= (stub)->crossings + (stub)->count; crossing++)

static bool has_step(const Crossing *crossing, const char *step) {
    return crossing->conversion.converter && type_find_method(crossing->conversion.converter, step);
}

static Usage usage_at(const NativeRequest *request, uint32_t position, Use use) {
    Method *method = request->declaration;
    Usage usage = {.use = use,
                   .spec = {.kind = NATIVE_DEFAULT, .element = NATIVE_DEFAULT, .length = 1},
                   .is_unicode = (request->flags & PINVOKE_CHAR_SET_MASK) == PINVOKE_UNICODE,
                   .is_raw = request->is_raw,
                   .is_callback = request->is_callback};
    uint32_t flags = 0;
    if (method) {
        Token token = method_parameter_token(method, position);
        usage.scope = method->owner->assembly;
        usage.spec = marshal_spec(usage.scope, token);
        flags = parameter_flags(usage.scope, token) & (PARAMETER_IN | PARAMETER_OUT);
    }
    if (use == USE_RESULT) flags = PARAMETER_OUT;
    if (!flags && use == USE_BYREF) flags = PARAMETER_IN | PARAMETER_OUT;
    usage.is_in = flags & PARAMETER_IN;
    usage.is_out = flags & PARAMETER_OUT;
    return usage;
}

static const char *length_problem(Import *import, const NativeRequest *request, const MarshalSpec *spec) {
    TypeList parameters = request->signature->parameters;
    if (!spec->has_length_parameter) return NULL;
    if (spec->length_parameter >= parameters.count) return "Array size control parameter index is out of range.";
    Type *type = parameters.items[spec->length_parameter];
    type = type_underlying(type->kind == TYPE_BYREF ? type->element : type);
    return type_is_primitive(type) && !ir_is_float(shape(import, type)->pieces[0].type)
               ? NULL
               : "Array size control parameter type not supported.";
}

// Position 0 is the result.
static Crossing plan_crossing(Import *import, const NativeRequest *request, uint32_t position) {
    Type *type = position ? request->signature->parameters.items[position - 1] : request->signature->result;
    bool is_byref = position && type->kind == TYPE_BYREF;
    Crossing crossing = {.usage = usage_at(request, position,
                                           !position  ? USE_RESULT
                                           : is_byref ? USE_BYREF
                                                      : USE_PARAMETER),
                         .is_byref = is_byref};
    Usage *usage = &crossing.usage;
    crossing.conversion = choose_conversion(import, is_byref ? type->element : type, usage);
    if (usage->use == USE_PARAMETER && !has_step(&crossing, "AllocateNative")) {
        usage->is_in = true;
        usage->is_out = false;
    } else if (!usage->is_in && !usage->is_out) {
        usage->is_in = true;
        usage->is_out = is_core_type(type, "StringBuilder");
    }
    if (!crossing.conversion.problem && (is_byref || request->is_callback))
        crossing.conversion.problem = length_problem(import, request, &usage->spec);
    return crossing;
}

static Conversion refusal_at(Import *import, Conversion conversion, uint32_t position) {
    if (conversion.failure) return conversion;
    const char *place = position ? arena_printf(&import->scratch, "parameter #%u", position) : "return value";
    conversion.problem = arena_printf(&import->scratch, "Cannot marshal '%s': %s", place, conversion.problem);
    return conversion;
}

static uint32_t culture_place_of(const NativeRequest *request) {
    Method *method = request->declaration;
    AttributeArguments arguments;
    int32_t place = -1;
    if (method && attribute_find(method->owner->assembly, method->token,
                                 "System.Runtime.InteropServices.LCIDConversionAttribute", &arguments))
        attribute_read_int32(&arguments, &place);
    return place < 0 || request->is_callback ? NO_CULTURE : (uint32_t)place;
}

// With PreserveSig off, the result comes through a last parameter, and the function returns an HRESULT.
static NativeAbi plan_abi(NativeStub *stub) {
    Arena *arena = &stub->import->scratch;
    NativeForm *scalars = ARENA_ARRAY(arena, NativeForm, 2), *pointer = &scalars[0], *integer = &scalars[1];
    *pointer = form_of_scalar(IR_PTR);
    *integer = form_of_scalar(IR_I32);
    Crossing *result = &stub->crossings[stub->count];
    result->is_byref = stub->request.returns_hresult && result->conversion.form.size;
    VEC(const NativeForm *) forms = {0};
    EACH_CROSSING (crossing, stub) {
        if (crossing - stub->crossings == stub->culture_place) VEC_PUSH(arena, forms, integer);
        if (crossing != result || crossing->is_byref)
            VEC_PUSH(arena, forms, crossing->is_byref ? pointer : &crossing->conversion.form);
    }
    return native_abi(stub->import, stub->request.returns_hresult ? integer : &result->conversion.form, forms.count,
                      forms.items);
}

NativeStub *plan_stub(Import *import, const NativeRequest *request, Conversion *refusal) {
    NativeStub *stub = ARENA_NEW(&import->scratch, NativeStub);
    uint32_t count = request->signature->parameters.count;
    *stub = (NativeStub){.import = import,
                         .request = *request,
                         .count = count,
                         .culture_place = culture_place_of(request),
                         .crossings = ARENA_ARRAY(&import->scratch, Crossing, count + 1)};
    for (uint32_t position = 0; position <= count; position++) {
        Crossing *crossing = &stub->crossings[position ? position - 1 : count];
        *crossing = plan_crossing(import, request, position);
        if (!crossing->conversion.problem) continue;
        *refusal = refusal_at(import, crossing->conversion, position);
        return NULL;
    }
    stub->abi = plan_abi(stub);
    return stub;
}

void throw_refusal(Import *import, const Conversion *refusal) {
    Failure failure = {.kind = FAILURE_NONE};
    if (refusal->failure) {
        fail(&failure, refusal->failure, "%s", refusal->problem);
        throw_failure(import, &failure);
        return;
    }
    call_native_helper(import, "Stubs", "Refuse", (Item[]){item_text(import, bytes_of_text(refusal->problem))});
    end_with_unreachable(import);
}

bool stub_converts(const NativeStub *stub) {
    EACH_CROSSING (crossing, stub)
        if (crossing->conversion.converter || crossing->is_byref) return true;
    return false;
}

const IrSignature *stub_signature(const NativeStub *stub) {
    return stub->abi.signature;
}

static IrAddress at(IrValue *address) {
    return ir_at(address, 0, ALIAS_ANY);
}

static IrValue *new_zeroed(Import *import, Type *type) {
    IrAddress temporary = new_temporary(import, type);
    store_zero(import, type, temporary);
    return temporary.base;
}

static IrValue *new_native_home(Import *import, const Conversion *conversion) {
    IrBuilder *builder = &import->builder;
    NativeForm room = conversion->form;
    room.size += conversion->spare_room;
    IrValue *home = new_native_memory(import, &room);
    ir_emit(builder, IR_FILL, IR_VOID,
            IR_LIST(home, ir_constant(builder, IR_I32, 0), ir_constant(builder, IR_I64, conversion->form.size)));
    return home;
}

// A native value is a scalar itself, and the address of a struct.
static IrValue *load_native(Import *import, const NativeForm *form, IrValue *home) {
    return form->scalar ? ir_load(&import->builder, form->scalar, at(home)) : home;
}

static IrValue *home_of(Import *import, const NativeForm *form, IrValue *value) {
    if (!form->scalar) return value;
    IrValue *home = new_native_memory(import, form);
    ir_store(&import->builder, form->scalar, at(home), value);
    return home;
}

static IrValue *copy_to_native(Import *import, const Conversion *conversion, Item item) {
    IrValue *value = NULL;
    if (conversion->form.scalar) {
        item_pieces(import, item, shape(import, conversion->type), &value);
    } else if (conversion->form.size) {
        value = new_native_memory(import, &conversion->form);
        store_value(import, conversion->type, at(value), item);
    }
    return value;
}

static Item copy_to_managed(Import *import, const Conversion *conversion, IrValue *value) {
    const Shape *managed = shape(import, conversion->type);
    return managed->is_struct ? load_value(import, conversion->type, at(value)) : item_typed(import, managed, &value);
}

static void run_with_length(NativeStub *stub, Crossing *crossing, const char *step, IrValue *length) {
    run_converter(stub->import, &crossing->conversion, step, strcmp(step, "Free") == 0 ? NULL : crossing->managed,
                  crossing->native, length, crossing->site);
}

static void run(NativeStub *stub, Crossing *crossing, const char *step) {
    run_with_length(stub, crossing, step, ir_constant(&stub->import->builder, IR_I32, crossing->conversion.length));
}

// SizeConst, and what the parameter at SizeParamIndex holds now.
static IrValue *array_length_for(NativeStub *stub, const Crossing *crossing) {
    Import *import = stub->import;
    const MarshalSpec *spec = &crossing->usage.spec;
    Item fixed = item_integer(import, IR_I32, crossing->conversion.length);
    if (!spec->has_length_parameter) return fixed.value;
    const Crossing *source = &stub->crossings[spec->length_parameter];
    Item count = stub->arguments[spec->length_parameter];
    if (source->is_byref) count = load_value(import, source->conversion.type, item_dereference(import, count));
    return call_native_helper(import, "Stubs", "Length",
                              (Item[]){item_of(import, item_as(import, count, IR_I64)), fixed})
        .value;
}

static void make_managed(NativeStub *stub, Crossing *crossing) {
    if (has_step(crossing, "AllocateManaged"))
        run_with_length(stub, crossing, "AllocateManaged", array_length_for(stub, crossing));
}

static void open_site(NativeStub *stub, Crossing *crossing) {
    Import *import = stub->import;
    crossing->site = new_zeroed(import, native_helper_type(import, "Site", NULL, NULL));
    Method *factory = crossing->conversion.marshaler_factory;
    if (factory)
        call_native_helper(import, "Stubs", "FindMarshaler",
                           (Item[]){item_of(import, crossing->site), item_type_object(import, factory->owner),
                                    item_text(import, crossing->usage.spec.cookie),
                                    address_of_method(import, factory)});
}

// The object stays alive and in place until the function returns.
static void pin(Import *import, IrValue *pointer) {
    IrSlot *slot = ir_new_scalar_slot(&import->builder, pointer->type);
    slot->is_pinning = true;
    ir_store_slot(&import->builder, slot, pointer);
}

static void pin_references(Import *import, Type *type, IrValue *address) {
    static const uint32_t itself = 0;
    OffsetList offsets = type_is_reference(type) ? (OffsetList){&itself, 1} : type_reference_offsets(type);
    EACH (offset, offsets) pin(import, ir_load(&import->builder, IR_REF, ir_at(address, *offset, ALIAS_UNKNOWN)));
}

// Nothing here needs undoing, and afterwards Free is safe to run.
static void open_outgoing(NativeStub *stub, Crossing *crossing) {
    Import *import = stub->import;
    const Conversion *conversion = &crossing->conversion;
    bool is_result = crossing->usage.use == USE_RESULT;
    if (conversion->converter ||
        (is_result && conversion->form.size && (crossing->is_byref || stub->abi.has_result_pointer)))
        crossing->native = new_native_home(import, conversion);
    if (!conversion->converter) return;
    open_site(stub, crossing);
    if (is_result) {
        crossing->managed = new_zeroed(import, conversion->type);
        return;
    }
    Item argument = stub->arguments[crossing - stub->crossings];
    crossing->managed =
        ir_address_value(&import->builder, crossing->is_byref ? item_dereference(import, argument)
                                                              : item_spill(import, argument, conversion->type));
    if (crossing->usage.is_in || !crossing->is_byref) pin_references(import, conversion->type, crossing->managed);
}

static IrValue *send(NativeStub *stub, Crossing *crossing) {
    Import *import = stub->import;
    const Usage *usage = &crossing->usage;
    if (crossing->conversion.converter) {
        if (usage->is_out) run(stub, crossing, "Prepare");
        if (usage->is_in || usage->use == USE_PARAMETER) run(stub, crossing, "AllocateNative");
        if (usage->is_in) run(stub, crossing, "ToNative");
    }
    if (usage->use == USE_RESULT || (crossing->native && crossing->is_byref)) return crossing->native;
    if (crossing->native) return load_native(import, &crossing->conversion.form, crossing->native);
    Item argument = stub->arguments[crossing - stub->crossings];
    if (!crossing->is_byref) return copy_to_native(import, &crossing->conversion, argument);
    IrValue *address = item_as(import, argument, IR_PTR);
    pin(import, address);
    return address;
}

static void send_culture(NativeStub *stub, IrValue **values) {
    bool fits = stub->culture_place <= stub->count;
    Item culture =
        call_native_helper(stub->import, "Stubs", "Culture", (Item[]){item_integer(stub->import, IR_I32, fits)});
    if (fits) pass_native(stub->import, &stub->abi, stub->culture_place, culture.value, values);
}

static IrValue **send_arguments(NativeStub *stub) {
    Import *import = stub->import;
    const IrSignature *signature = stub->abi.signature;
    IrValue **values = ARENA_ARRAY(&import->scratch, IrValue *, signature->parameter_count);
    if (stub->culture_place != NO_CULTURE) send_culture(stub, values);
    EACH_CROSSING (crossing, stub) {
        IrValue *value = send(stub, crossing);
        uint32_t index = (uint32_t)(crossing - stub->crossings);
        if (crossing->usage.use != USE_RESULT || crossing->is_byref)
            pass_native(import, &stub->abi, index + (index >= stub->culture_place), value, values);
        else if (stub->abi.has_result_pointer)
            values[0] = value;
    }
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (!values[i]) values[i] = ir_constant(&import->builder, IR_I64, 0);
    return values;
}

// Such a stub can be inlined. That is not worth its size for the framework's calls, which mostly reach the kernel.
static bool call_can_change_mode(const NativeStub *stub) {
    const Import *import = stub->import;
    const IrSignature *signature = stub->abi.signature;
    uint32_t floats = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++) floats += ir_is_float(signature->parameters[i]);
    return !import->importer->options.is_at_run_time && import->context &&
           !import->context->owner->assembly->is_framework && !(stub->request.flags & PINVOKE_SET_LAST_ERROR) &&
           signature->result_count <= 1 && floats <= CILC_FLOAT_REGISTERS &&
           signature->parameter_count - floats <= CILC_INTEGER_REGISTERS;
}

// Gives the result if it came in registers.
static IrValue *make_call(NativeStub *stub, IrValue *code, IrValue *const *values) {
    Import *import = stub->import;
    IrSignature *signature = stub->abi.signature;
    // A DllImport cannot say that it is for a function like printf, which needs to know of float registers.
    for (uint32_t i = 0; i < signature->parameter_count; i++) signature->is_variadic |= ir_is_float(values[i]->type);
    bool sets_error = stub->request.flags & PINVOKE_SET_LAST_ERROR, is_direct = !stub_converts(stub);
    if (sets_error) call_helper(import, HELPER_CLEAR_NATIVE_ERROR, NULL);
    bool is_one_step = !stub->request.suppresses_transition && call_can_change_mode(stub);
    bool changes_mode = !stub->request.suppresses_transition && !is_one_step;
    if (changes_mode && is_direct) enter_native_mode(import);
    IrValue *call = changes_mode && !is_direct ? call_in_native_mode(import, signature, code, values)
                                               : ir_call(&import->builder, signature, code, values);
    call->flags = IR_NO_UNWIND | (is_one_step ? IR_NATIVE_STATE : 0);
    IrValue *result = stub->abi.has_result_pointer ? NULL : result_from_native(import, &stub->abi, call);
    if (changes_mode && is_direct) leave_native_mode(import);
    if (sets_error) call_helper(import, HELPER_SAVE_NATIVE_ERROR, NULL);
    return result;
}

static void take_back(NativeStub *stub, Crossing *crossing) {
    if (!crossing->conversion.converter || !crossing->usage.is_out) return;
    if (crossing->usage.use == USE_BYREF && crossing->usage.is_in) run(stub, crossing, "Discard");
    if (crossing->usage.use != USE_PARAMETER) make_managed(stub, crossing);
    run(stub, crossing, "ToManaged");
}

static Item take_result(NativeStub *stub, IrValue *value) {
    Import *import = stub->import;
    Crossing *result = &stub->crossings[stub->count];
    const NativeForm *form = &result->conversion.form;
    if (stub->request.returns_hresult) {
        call_native_helper(import, "Stubs", "CheckResult", (Item[]){item_of(import, value)});
        value = NULL;
    }
    if (!result->conversion.converter)
        return copy_to_managed(import, &result->conversion,
                               result->native ? load_native(import, form, result->native) : value);
    if (value && form->scalar)
        ir_store(&import->builder, form->scalar, at(result->native), value);
    else if (value)
        ir_emit(&import->builder, IR_COPY, IR_VOID,
                IR_LIST(result->native, value, ir_constant(&import->builder, IR_I64, form->size)));
    take_back(stub, result);
    return load_value(import, result->conversion.type, at(result->managed));
}

static void free_all(NativeStub *stub) {
    EACH_CROSSING (crossing, stub) {
        if (!has_step(crossing, "Free")) continue;
        run(stub, crossing, "Free");
        if (!crossing->conversion.form.scalar || has_step(crossing, "AllocateNative"))
            call_native_helper(stub->import, "Stubs", "ReleaseHandles",
                               (Item[]){item_of(stub->import, crossing->site)});
    }
}

static IrRegion *begin_cleanup_region(NativeStub *stub) {
    IrBuilder *builder = &stub->import->builder;
    bool is_needed = false;
    EACH_CROSSING (crossing, stub) is_needed |= has_step(crossing, "Free");
    if (!is_needed) return NULL;
    IrRegion *region = ir_new_region(builder, IR_REGION_CLEANUP);
    region->handler = ir_new_block(builder, NULL);
    IrBlock *body = ir_new_block(builder, region);
    ir_jump(builder, body);
    ir_start_block(builder, body);
    return region;
}

void call_through_stub(NativeStub *stub, IrValue *code, const Item *arguments) {
    Import *import = stub->import;
    IrBuilder *builder = &import->builder;
    stub->arguments = arguments;
    EACH_CROSSING (crossing, stub) open_outgoing(stub, crossing);
    IrRegion *region = begin_cleanup_region(stub);
    Item result = take_result(stub, make_call(stub, code, send_arguments(stub)));
    for (uint32_t i = 0; i < stub->count; i++) take_back(stub, &stub->crossings[i]);
    if (!region) {
        return_item(import, result);
        return;
    }
    IrBlock *done = ir_new_block(builder, NULL);
    ir_jump(builder, done);
    ir_start_block(builder, done);
    free_all(stub);
    return_item(import, result);

    ir_start_block(builder, region->handler);
    IrValue *flight = ir_emit(builder, IR_CAUGHT, IR_REF, 0, NULL);
    free_all(stub);
    ir_emit(builder, IR_RESUME, IR_VOID, IR_LIST(flight));
}

static Item receive_unconverted(NativeStub *stub, Crossing *crossing) {
    return crossing->is_byref ? item_of(stub->import, crossing->value)
                              : copy_to_managed(stub->import, &crossing->conversion, crossing->value);
}

static Item receive_converted(NativeStub *stub, Crossing *crossing) {
    Import *import = stub->import;
    const Conversion *conversion = &crossing->conversion;
    open_site(stub, crossing);
    crossing->managed = new_zeroed(import, conversion->type);
    crossing->native = crossing->is_byref ? check_not_null(import, item_of(import, crossing->value))
                                          : home_of(import, &conversion->form, crossing->value);
    if (crossing->usage.is_in || !crossing->is_byref) make_managed(stub, crossing);
    if (crossing->usage.is_in) run(stub, crossing, "ToManaged");
    return crossing->is_byref ? item_of(import, crossing->managed)
                              : load_value(import, conversion->type, at(crossing->managed));
}

static void send_back(NativeStub *stub, Crossing *crossing) {
    const Usage *usage = &crossing->usage;
    if (usage->is_out && usage->use == USE_BYREF && usage->is_in) run(stub, crossing, "Free");
    if (usage->is_out && usage->use != USE_PARAMETER) run(stub, crossing, "AllocateNative");
    if (usage->is_out) run(stub, crossing, "ToNative");
    run(stub, crossing, "Discard");
}

static void send_result(NativeStub *stub, Item item, IrValue **results) {
    Import *import = stub->import;
    Crossing *result = &stub->crossings[stub->count];
    const Conversion *conversion = &result->conversion;
    IrValue *destination = stub->abi.has_result_pointer ? ir_parameter(&import->builder, 0) : NULL;
    if (conversion->converter) {
        open_site(stub, result);
        result->managed = ir_address_value(&import->builder, item_spill(import, item, conversion->type));
        result->native = destination ?: new_native_home(import, conversion);
        send_back(stub, result);
    } else if (destination) {
        store_value(import, conversion->type, at(destination), item);
    }
    if (destination)
        results[0] = destination;
    else
        result_to_native(import, &stub->abi,
                         conversion->converter ? load_native(import, &conversion->form, result->native)
                                               : copy_to_native(import, conversion, item),
                         results);
}

// An array's length may be a later parameter, so those that need no converter come first.
void answer_through_stub(NativeStub *stub, Method *method, const Item *self, IrValue **results) {
    Import *import = stub->import;
    Item *all = ARENA_ARRAY(&import->scratch, Item, stub->count + 1), *arguments = all + 1;
    stub->arguments = arguments;
    for (uint32_t i = 0; i < stub->count; i++) {
        Crossing *crossing = &stub->crossings[i];
        crossing->value = receive_native(import, &stub->abi, i);
        arguments[i] =
            crossing->conversion.converter ? item_integer(import, IR_I32, 0) : receive_unconverted(stub, crossing);
    }
    for (uint32_t i = 0; i < stub->count; i++)
        if (stub->crossings[i].conversion.converter) arguments[i] = receive_converted(stub, &stub->crossings[i]);
    if (self) all[0] = *self;
    Item result = call_method(import, method, self ? all : arguments);
    for (uint32_t i = 0; i < stub->count; i++) send_back(stub, &stub->crossings[i]);
    send_result(stub, result, results);
}
