#include "compiler/data/enum_order.h"

#include <stdbool.h>

enum { MAX_INSERTION_SORT = 16 };

static void swap(CilcEnumMember *left, CilcEnumMember *right) {
    CilcEnumMember kept = *left;
    *left = *right;
    *right = kept;
}

static void order_pair(CilcEnumMember *left, CilcEnumMember *right) {
    if (left->value > right->value) swap(left, right);
}

static void order_three(CilcEnumMember *first, CilcEnumMember *second, CilcEnumMember *third) {
    order_pair(first, second);
    order_pair(first, third);
    order_pair(second, third);
}

static void sort_by_insertion(CilcEnumMember *members, uint32_t count) {
    for (uint32_t next = 1; next < count; next++)
        for (uint32_t i = next; i > 0 && members[i - 1].value > members[i].value; i--)
            swap(&members[i - 1], &members[i]);
}

// Around the median of the first, middle and last. Gives the pivot's place.
static uint32_t partition(CilcEnumMember *members, uint32_t count) {
    CilcEnumMember *last = members + count - 1, *middle = members + (count - 1) / 2, *pivot = last - 1;
    order_three(members, middle, last);
    swap(middle, pivot);
    CilcEnumMember *low = members, *high = pivot;
    while (low < high) {
        while ((++low)->value < pivot->value) {
        }
        while ((--high)->value > pivot->value) {
        }
        if (low < high) swap(low, high);
    }
    swap(low, pivot);
    return (uint32_t)(low - members);
}

// .NET turns to a heap when pivots are bad many times in a row, which takes values chosen to that end.
static void sort(CilcEnumMember *members, uint32_t count) {
    while (count > MAX_INSERTION_SORT) {
        uint32_t pivot = partition(members, count);
        sort(members + pivot + 1, count - pivot - 1);
        count = pivot;
    }
    if (count == 3)
        order_three(members, members + 1, members + 2);
    else
        sort_by_insertion(members, count);
}

void enum_members_sort(CilcEnumMember *members, uint32_t count) {
    bool is_sorted = true;
    for (uint32_t i = 1; i < count; i++) is_sorted &= members[i - 1].value <= members[i].value;
    if (!is_sorted) sort(members, count);
}
