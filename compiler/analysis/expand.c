#include "compiler/analysis/expansion.h"

void expand_function(const Expander *expander, IrFunction *function) {
    static const ExpansionRules rules = {.virtual_target = expand_virtual_target,
                                         .check_virtual_target = check_virtual_target,
                                         .is_instance = expand_is_instance,
                                         .check_store = expand_check_store,
                                         .guarded_call = expand_guarded_call};
    expansion_run(&(Expansion){.rules = &rules,
                               .expander = expander,
                               .importer = expander->importer,
                               .symbols = expander->symbols,
                               .builder = {.arena = expander->arena, .function = function}});
}
