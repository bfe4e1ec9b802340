#include "compiler/inspect/size_report.h"

#include <inttypes.h>
#include <jansson.h>

#include "compiler/inspect/listing.h"

#define INCLUDE_TEXT(name, path)                                                                                       \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");                            \
    extern const char name[] __attribute__((visibility("hidden")))

INCLUDE_TEXT(treemap_page, "compiler/inspect/treemap/page.html");
INCLUDE_TEXT(treemap_script, "compiler/inspect/treemap/treemap.js");

typedef struct {
    FILE *out;
    uint64_t file_size;
    uint32_t depth, top;
} TextReport;

static void print_line(const TextReport *report, const SizeNode *node, uint32_t level) {
    uint64_t size = size_node_total(node);
    fprintf(report->out, "%10" PRIu64 " %5.1f%% %10" PRIu64 " %10" PRIu64 "  %*s", size,
            100.0 * (double)size / (double)report->file_size, node->code, node->data, 2 * (int)level, "");
    print_plain(report->out, node->name);
    putc('\n', report->out);
}

static void print_tree(const TextReport *report, const SizeNode *node, uint32_t level) {
    print_line(report, node, level);
    if (level == report->depth) return;
    uint32_t count = node->children.count, shown = level && count - 1 > report->top && count ? report->top : count;
    for (uint32_t i = 0; i < shown; i++) print_tree(report, node->children.items[i], level + 1);
    if (shown == count) return;
    char name[32];
    snprintf(name, sizeof name, "(%u more)", count - shown);
    SizeNode rest = {.name = name};
    for (uint32_t i = shown; i < count; i++) {
        rest.code += node->children.items[i]->code;
        rest.data += node->children.items[i]->data;
    }
    print_line(report, &rest, level + 1);
}

void size_print_text(FILE *out, const SizeNode *root, uint32_t depth, uint32_t top) {
    fprintf(out, "%10s %6s %10s %10s  Name\n", "Bytes", "Share", "Code", "Data");
    print_tree(&(TextReport){out, size_node_total(root), depth, top}, root, 0);
}

static json_t *to_json(const SizeNode *node) {
    json_t *children = node->children.count ? json_array() : NULL;
    EACH (child, node->children) json_array_append_new(children, to_json(*child));
    return json_pack("{ss sI sI sI sI so*}", "name", node->name, "size", (json_int_t)size_node_total(node), "code",
                     (json_int_t)node->code, "data", (json_int_t)node->data, "symbols", (json_int_t)node->symbols,
                     "children", children);
}

void size_print_json(FILE *out, const SizeNode *root) {
    json_t *tree = to_json(root);
    json_dumpf(tree, out, JSON_COMPACT);
    putc('\n', out);
    json_decref(tree);
}

// Only '<' can end a script element, and in JSON it is always inside a string.
static int write_in_script(const char *text, size_t size, void *out) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(text[i], out);
    }
    return 0;
}

void size_print_html(FILE *out, const SizeNode *root) {
    json_t *tree = to_json(root);
    fprintf(out, "%s<script id=\"sizes\" type=\"application/json\">", treemap_page);
    json_dump_callback(tree, write_in_script, out, JSON_COMPACT);
    fprintf(out, "</script>\n<script>\n%s</script>\n", treemap_script);
    json_decref(tree);
}
