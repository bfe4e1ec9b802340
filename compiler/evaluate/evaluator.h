// evaluator.h: runs static constructors at build time, where nothing could tell that from running them lazily.
//
// It is all or nothing for a type. A constructor may write only its own statics and the objects that it makes, and read
// only what can never change. An evaluator belongs to one thread at a time.
#pragma once
#include "compiler/image/program_image.h"
#include "compiler/import/importer.h"

typedef struct Evaluator Evaluator;

// NULL if the overlay does not fit the framework.
Evaluator *evaluator_create(const ImporterOptions *options, Failure *failure);
void evaluator_destroy(Evaluator *evaluator);

// For ImporterOptions. A type is evaluated when it is first asked about.
BuildTimeValues evaluator_values(Evaluator *evaluator);

// What a SYMBOL_OBJECT holds, or a SYMBOL_STATIC whose type was evaluated. NULL for any other symbol.
const DataObject *evaluator_contents(Evaluator *evaluator, const Symbol *symbol);

// Why the type's static constructor is left to run time. NULL if it is not, or nobody asked.
const char *evaluator_obstacle(const Evaluator *evaluator, Type *type);
