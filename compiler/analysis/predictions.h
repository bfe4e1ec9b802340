// predictions.h: instantiations that libraries will make by reflection. A wrong guess costs size, and a missed one
// speed.
#pragma once
#include "metadata/support/map.h"
#include "metadata/support/vec.h"
#include "metadata/types/member.h"

// Zero it, and set the first three members.
typedef struct {
    Arena *arena;
    void *context;
    void (*predict)(void *context, Type *type); // Its constructors will be called.

    Map seen;
    Assembly *json;           // Set once the serializer can use reflection.
    VEC(Type *) to_serialize; // Until then.
    uint32_t serialized_count;
    Map services; // By generic definition.
} Predictions;

void predict_from_table(Predictions *predictions, Type *type);
void predict_from_method(Predictions *predictions, Method *method);

// Two types that one call is given with typeof.
void predict_from_pair(Predictions *predictions, Type *first, Type *second);

// A type that a container may be asked for.
void predict_from_request(Predictions *predictions, Type *type);
