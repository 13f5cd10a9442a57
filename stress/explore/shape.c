#include <tiny_tuning.h>

#include "shape.h"

#include "steps.h"
#include <script/script.h>

#include <check.h>
#include <runtime/names.h>
#include <stdio.h>
#include <table/invariants.h>
#include <table/map.h>

static size_t first_digit(unsigned object)
{
    return hash_digit(hash_name(knobs.seed, name_of(object_at(object))), 0);
}

bool shape_is_near_a(unsigned object)
{
    return first_digit(object) == first_digit(0);
}

void shape_choose_hash(unsigned number)
{
    knobs.seed = number * UINT64_C(0x9e3779b97f4a7c15);
    knobs.hash_mask = number ? UINTPTR_MAX : 0;
    while (number && shape_is_near_a(1))
        knobs.seed *= UINT64_C(0x9fb21c651e98df25);
}

void shape_check(void)
{
    steps_overlook(true);
    const char *broken = assoc_broken_invariant(store);
    steps_overlook(false);
    CHECK(!broken, "%s", broken);
}

static void draw_line(FILE *text, struct line *line)
{
    uintptr_t control = line->control.bits;
    size_t object = object_index(object_named(line->name.bits));
    fputc(!(control & LINE_OCCUPIED) ? '.'
          : object < NAMED_OBJECTS   ? 'a' + (int)object
                                     : '*',
          text);
    if (control & LINE_LINKED)
        fputs(control & LINE_RECORD ? ":record" : control & LINE_LARGE ? ":large" : ":small", text);
    if (control & LINE_RECORD && !(control & LINE_BUSY) &&
        !((struct block *)((struct record *)line->words[WORD_LINK].bits)->root.bits)->size)
        fputs(":dead", text);
    fputs(control & LINE_BUSY ? ":busy" : control & LINE_SEALED ? ":sealed" : "", text);
    fputs(control & LINE_TAINTED ? ":tainted" : "", text);
}

static void draw_node(FILE *text, void *node)
{
    const struct branch *branch = is_branch(node) ? node : NULL;
    const struct table *table = node;
    size_t parts = branch ? FANOUT : !table->block.size ? 0 : table->capacity;
    fputc(branch ? '[' : '(', text);
    for (size_t part = 0; part < parts; part++) {
        fputs(part ? " " : "", text);
        if (branch)
            draw_node(text, branch->children[part]);
        else
            draw_line(text, table_line(table, OBJECT_LINE, part));
    }
    fputc(branch ? ']' : ')', text);
}

const char *shape_draw(void)
{
    static char drawing[512];
    FILE *text = fmemopen(drawing, sizeof drawing, "w");
    require(text);
    draw_node(text, (void *)((struct map *)store)->shards[0].bits);
    fclose(text);
    return drawing;
}
