// Attribute payloads have no stable encoding in the C API, so all this is LLVM's text.
#include "compiler/llvm/runtime_interface.h"

#include "compiler/llvm/instructions.h"
#include "runtime/abi/calls.h"
#include "runtime/threads/mutator.h"

static_assert(offsetof(CilcThreadBlock, cursor) == 0 && offsetof(CilcThreadBlock, limit) == 8 &&
                  sizeof(CilcThreadBlock) == 40 && offsetof(CilcArray, length) == 8 && CILC_CARD_SHIFT == 7 &&
                  HEADER_ADDRESS_SPACE == 271 && MUTATOR_STOPPED_AT == 0 && MUTATOR_REGISTERS == 8,
              "the numbers in the text below");

// Thread-locals are not hidden: a module that never uses one would list it with no type, which GNU ld refuses.
// clang-format off
#define RUNTIME_DECLARATIONS                                                                                           \
    "@cilc_thread = external dso_local thread_local(localexec) global [40 x i8], align 8\n"                            \
    "@cilc_type_base = external hidden global i8, align 8\n"                                                           \
    "@cilc_cards = external hidden global ptr\n"                                                                       \
    "@cilc_card_mask = external hidden global i64\n"                                                                   \
    "declare hidden ptr @cilc_allocate(ptr)\n"                                                                         \
    "declare hidden ptr @cilc_allocate_array(ptr, i64)\n"                                                              \
    "declare hidden void @cilc_write_reference(ptr, ptr) nounwind\n"                                                   \
    "declare hidden void @cilc_resume(ptr) noreturn cold\n"                                                            \
    "declare hidden void @cilc_personality()\n"

// The linker copies a declaration only if something that it copies uses it.
#define ANCHOR "cilc.interface"

static const char declarations[] =
    RUNTIME_DECLARATIONS
    "declare noalias noundef nonnull align 8 ptr @" NEW_OBJECT "(ptr, i64) #0\n"
    "declare noalias noundef nonnull align 8 ptr @" NEW_ARRAY "(ptr, i64, i64) #1\n"
    "declare void @" STORE_REFERENCE "(ptr, ptr) nounwind\n"
    "attributes #0 = { allockind(\"alloc,zeroed\") allocsize(1) \"alloc-family\"=\"cilc\"\n"
    "                  memory(inaccessiblemem: readwrite) }\n"
    // Not `zeroed`: length loads are invariant, so one could be taken back past the store, to a zero.
    "attributes #1 = { allockind(\"alloc\") allocsize(1) \"alloc-family\"=\"cilc\"\n"
    "                  memory(inaccessiblemem: readwrite) }\n"
    "@" ANCHOR " = global [12 x ptr] [ptr @cilc_thread, ptr @cilc_type_base, ptr @cilc_cards, ptr @cilc_card_mask,\n"
    "    ptr @cilc_allocate, ptr @cilc_allocate_array, ptr @cilc_write_reference, ptr @cilc_resume,\n"
    "    ptr @cilc_personality, ptr @" NEW_OBJECT ", ptr @" NEW_ARRAY ", ptr @" STORE_REFERENCE "]\n";

// The next block usually follows this one. Fetching it meanwhile spares the wait when it is cleared.
// A thread can be stopped at any instruction, so the order of the stores matters: they are all volatile.
#define ALLOCATOR(name, parameters, store_length, slow_call)                                                           \
    "define linkonce_odr hidden ptr @" name "(" parameters ") alwaysinline {\n"                                        \
    "  %object = load volatile ptr, ptr @cilc_thread\n"                                                                \
    "  %end = getelementptr i8, ptr %object, i64 %size\n"                                                              \
    "  %limit = load ptr, ptr getelementptr (i8, ptr @cilc_thread, i64 8)\n"                                           \
    "  %fits = icmp ule ptr %end, %limit\n"                                                                            \
    "  br i1 %fits, label %fast, label %slow, !prof !0\n"                                                              \
    "fast:\n"                                                                                                          \
    "  store volatile ptr %end, ptr @cilc_thread\n"                                                                    \
    "  %ahead = getelementptr i8, ptr %object, i64 32768\n" \
    "  call void @llvm.prefetch.p0(ptr %ahead, i32 0, i32 2, i32 1)\n" \
    store_length                                                                                                       \
    "  %header = addrspacecast ptr %table to ptr addrspace(271)\n"                                                     \
    "  store volatile ptr addrspace(271) %header, ptr %object, align 8\n"                                              \
    "  br label %done\n"                                                                                               \
    "slow:\n"                                                                                                          \
    "  %other = notail call ptr " slow_call "\n"                                                                       \
    "  br label %done\n"                                                                                               \
    "done:\n"                                                                                                          \
    "  %result = phi ptr [%object, %fast], [%other, %slow]\n"                                                          \
    "  ret ptr %result\n"                                                                                              \
    "}\n"

static const char fast_paths[] =
    RUNTIME_DECLARATIONS
    ALLOCATOR(NEW_OBJECT, "ptr %table, i64 %size", "", "@cilc_allocate(ptr %table)")
    ALLOCATOR(NEW_ARRAY, "ptr %table, i64 %size, i64 %length",
              "  %count = trunc i64 %length to i32\n"
              "  %count.address = getelementptr i8, ptr %object, i64 8\n"
              "  store volatile i32 %count, ptr %count.address\n",
              "@cilc_allocate_array(ptr %table, i64 %length)")

    // A collection between the store and the mark finds the value in a register, and so pins and promotes it.
    "define linkonce_odr hidden void @" STORE_REFERENCE "(ptr %slot, ptr %value) alwaysinline nounwind {\n"
    "  store atomic volatile ptr %value, ptr %slot release, align 8\n"
    "  %address = ptrtoint ptr %slot to i64\n"
    "  %unmasked = lshr i64 %address, 7\n"
    "  %mask = load i64, ptr @cilc_card_mask\n"
    "  %index = and i64 %unmasked, %mask\n"
    "  %cards = load ptr, ptr @cilc_cards\n"
    "  %card = getelementptr i8, ptr %cards, i64 %index\n"
    "  %mark = load volatile i8, ptr %card\n"
    "  %is.marked = icmp ne i8 %mark, 0\n"
    "  br i1 %is.marked, label %done, label %clean, !prof !0\n"
    "clean:\n"
    "  store volatile i8 1, ptr %card\n"
    "  br label %done\n"
    "done:\n"
    "  call void asm sideeffect \"\", \"r,~{memory}\"(ptr %value) nounwind\n"
    "  ret void\n"
    "}\n"

    // Copies of the runtime's transitions, which would double the cost of a short P/Invoke as calls.
    "@cilc_mutator = external dso_local thread_local(initialexec) global i64\n"
    "@cilc_stop_requested = external hidden global i32\n"
    "declare hidden void @cilc_sit_out_collections(i64) nounwind cold\n"
    "define available_externally hidden void @cilc_enter_native() alwaysinline nounwind {\n"
    "  call void asm sideeffect \"movq %rbx, 8($0); movq %rbp, 16($0); movq %r12, 24($0); movq %r13, 32($0); "
    "movq %r14, 40($0); movq %r15, 48($0); movq %rsp, ($0)\", \"{ax},~{memory}\"(ptr @cilc_mutator) nounwind\n"
    "  ret void\n"
    "}\n"
    "define available_externally hidden void @cilc_leave_native() alwaysinline nounwind {\n"
    "  %stopped.at = load volatile i64, ptr @cilc_mutator\n"
    "  store atomic volatile i64 0, ptr @cilc_mutator release, align 8\n"
    "  %request = load atomic volatile i32, ptr @cilc_stop_requested acquire, align 4\n"
    "  %may.run = icmp eq i32 %request, 0\n"
    "  br i1 %may.run, label %done, label %stop, !prof !0\n"
    "stop:\n"
    "  notail call void @cilc_sit_out_collections(i64 %stopped.at)\n"
    "  br label %done\n"
    "done:\n"
    "  ret void\n"
    "}\n"
    "!0 = !{!\"branch_weights\", i32 1000, i32 1}\n";
// clang-format on

// A library learns where its thread-local block is only when it is loaded.
static bool link_interface(Module *module, const char *text) {
    if (!module_link_text(module, text)) return false;
    LLVMValueRef thread = LLVMGetNamedGlobal(module->llvm, "cilc_thread");
    if (thread && module->graph->image->is_library) LLVMSetThreadLocalMode(thread, LLVMInitialExecTLSModel);
    return true;
}

bool runtime_declare(Module *module) {
    if (!link_interface(module, declarations)) return false;
    LLVMDeleteGlobal(LLVMGetNamedGlobal(module->llvm, ANCHOR));
    return true;
}

bool runtime_define_fast_paths(Module *module) {
    return link_interface(module, fast_paths);
}

LLVMValueRef runtime_function(Module *module, const char *name) {
    return LLVMGetNamedFunction(module->llvm, name);
}

bool runtime_is_allocation(Module *module, LLVMValueRef value) {
    if (!is_call(value)) return false;
    LLVMValueRef callee = LLVMGetCalledValue(value);
    return callee == runtime_function(module, NEW_OBJECT) || callee == runtime_function(module, NEW_ARRAY);
}
