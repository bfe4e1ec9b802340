// size_report.h: a size tree for people, for programs, and for a browser.
#pragma once
#include <stdio.h>

#include "compiler/inspect/size_tree.h"

// At each level below the assemblies, the `top` largest and one line for the rest.
void size_print_text(FILE *out, const SizeNode *root, uint32_t depth, uint32_t top);

void size_print_json(FILE *out, const SizeNode *root);

// One page that loads nothing else.
void size_print_html(FILE *out, const SizeNode *root);
