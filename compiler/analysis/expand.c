#include "compiler/analysis/expansion.h"

static bool may_have_lower_bounds(const Expander *expander) {
    return world_is_open(expander->world) ||
           world_reaches(expander->world, import_helper(expander->importer, HELPER_SET_LOWER_BOUNDS));
}

static void fold_lower_bounds(const Expander *expander, IrFunction *function) {
    EACH_BLOCK (block, function) {
        for (IrValue **link = &block->first; *link;) {
            if (((*link)->flags & IR_LOWER_BOUND) && !may_have_lower_bounds(expander))
                ir_replace_with_constant(link, 0);
            else
                link = &(*link)->next;
        }
    }
}

void expand_function(const Expander *expander, IrFunction *function) {
    static const ExpansionRules rules = {.virtual_target = expand_virtual_target,
                                         .check_virtual_target = check_virtual_target,
                                         .is_instance = expand_is_instance,
                                         .check_store = expand_check_store,
                                         .guarded_call = expand_guarded_call};
    fold_lower_bounds(expander, function);
    expansion_run(&(Expansion){.rules = &rules,
                               .expander = expander,
                               .importer = expander->importer,
                               .symbols = expander->symbols,
                               .builder = {.arena = expander->arena, .function = function}});
}
