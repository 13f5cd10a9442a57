/* The plain setter. As in get.c, each rarer case leaves by a tail call, so that the commonest pays
 * nothing for it: a value that goes in the object's own line. */
#include "write.h"

/* An entry whose value the store has taken its reference to. */
#define PUT_PARAMETERS                                                                             \
    assoc_store *store, uintptr_t name, uintptr_t key, uintptr_t value, unsigned cell
#define PUT_ARGUMENTS store, name, key, value, cell

static OUT_OF_LINE assoc_status put_slowly(PUT_PARAMETERS)
{
    struct change change;
    change_to(&change, name, (struct entry){key, value, cell});
    if (assoc_update(&store->map, &change) != DONE) {
        entry_release(store, change.entry);
        return ASSOC_NO_MEMORY;
    }
    notify(store, &change);
    return ASSOC_OK;
}

/* The functions from here to put() are in a section that grace_try_enter() began, and end it. */

INLINE assoc_status conclude(assoc_store *store, const struct change *change, enum outcome outcome)
{
    grace_leave(grace_own_section());
    if (UNLIKELY(outcome != DONE))
        return put_slowly(store, change->name, change->entry.key, change->entry.value,
                          change->entry.cell);
    notify(store, change);
    return ASSOC_OK;
}

static OUT_OF_LINE assoc_status put_in_record(PUT_PARAMETERS, struct record *record)
{
    struct change change;
    change_init(&change, PUT, name, (struct entry){key, value, cell});
    uintptr_t hash = hash_name(store->map.seed, key);
    return conclude(store, &change,
                    edit_table(&store->map, record_table(record), KEY_LINE, FAST, hash, &change));
}

static OUT_OF_LINE assoc_status put_in_new_line(PUT_PARAMETERS, uintptr_t hash)
{
    struct change change;
    change_init(&change, PUT, name, (struct entry){key, value, cell});
    effect_clear(&change.effect);
    struct table *table = map_table(&store->map, hash);
    return conclude(store, &change,
                    edit_absent(&store->map, table, OBJECT_LINE, FAST, name, hash, &change));
}

/* Reads the control word again, for want of a seventh register to be given it in. */
INLINE enum outcome edit_again(struct map *map, enum path path, struct line *line,
                               struct change *change)
{
    struct spot spot;
    effect_clear(&change->effect);
    if (!line_is_for(line, change->name, LINE_BOUND, &spot) || UNLIKELY(spot.control & LINE_BUSY) ||
        (path == FAST && UNLIKELY(!(spot.control & LINE_LINKED))))
        return RETRY;
    return edit_line(map, OBJECT_LINE, path, spot, change);
}

/* Anything that the line itself can take, such as a key that needs a larger array. */
static OUT_OF_LINE assoc_status put_in_line(PUT_PARAMETERS, struct line *line)
{
    struct change change;
    change_init(&change, PUT, name, (struct entry){key, value, cell});
    enum outcome outcome = edit_again(&store->map, SLOW, line, &change);
    give_back_left_over(&store->map, &change.effect, outcome);
    return conclude(store, &change, outcome);
}

static OUT_OF_LINE assoc_status put_through_link(PUT_PARAMETERS, struct line *line)
{
    struct change change;
    change_init(&change, PUT, name, (struct entry){key, value, cell});
    enum outcome outcome = edit_again(&store->map, FAST, line, &change);
    if (UNLIKELY(outcome != DONE))
        return outcome == IN_RECORD ? put_in_record(PUT_ARGUMENTS, change.effect.record)
                                    : put_in_line(PUT_ARGUMENTS, line);
    return conclude(store, &change, DONE);
}

static OUT_OF_LINE assoc_status release_generally(PUT_PARAMETERS, uintptr_t control)
{
    reference_release(store, name, (struct entry){key, value, cell}, control);
    return ASSOC_OK;
}

/* The entry is not a weak one. */
INLINE assoc_status put(PUT_PARAMETERS)
{
    fast_section section;
    if (UNLIKELY(!assoc_own_thread) || !grace_try_enter(&section))
        return put_slowly(PUT_ARGUMENTS);
    uintptr_t hash = hash_name(store->map.seed, name);
    struct spot spot;
    enum presence presence =
        table_find(map_table(&store->map, hash), OBJECT_LINE, FAST, name, hash, &spot);
    if (presence == ABSENT)
        return put_in_new_line(PUT_ARGUMENTS, hash);
    if (UNLIKELY(presence == UNSURE) || UNLIKELY(spot.control & LINE_BUSY)) {
        grace_leave(section);
        return put_slowly(PUT_ARGUMENTS);
    }
    if (spot.control & LINE_LINKED)
        return put_through_link(PUT_ARGUMENTS, spot.line);

    struct change change;
    change_init(&change, PUT, name, (struct entry){key, value, cell});
    effect_clear(&change.effect);
    size_t index = line_index_for(spot, OBJECT_LINE, key);
    struct entry old = line_entry_for(spot, OBJECT_LINE, index, key);
    if (LIKELY(old.cell == cell) &&
        LIKELY(put_over(spot, OBJECT_LINE, index, cell, change.entry) == DONE)) {
        grace_leave(section);
        if (UNLIKELY(may_have_readers(spot.control)) || UNLIKELY(!(cell & CELL_OWNED)))
            return release_generally(store, name, key, old.value, cell, spot.control);
        host_release(store, key, old.value);
        return ASSOC_OK;
    }
    if (!old.cell && put_beside(&store->map, OBJECT_LINE, FAST, spot, index, &change) == DONE)
        return conclude(store, &change, DONE);
    return put_in_line(PUT_ARGUMENTS, spot.line);
}

/* Has a callback to make before `retain`, or clears, or sets weakly, or fails. */
static OUT_OF_LINE assoc_status set_unusually(assoc_store *store, void *object, const void *key,
                                              void *value, assoc_policy policy)
{
    struct entry entry;
    assoc_status status = admit(store, object, key, value, policy, &entry);
    if (status == ASSOC_OK)
        status = own(store, &entry);
    if (status != ASSOC_OK || !object)
        return status;
    if (!entry.cell || cell_is_weak(entry.cell))
        return put_slowly(store, name_of(object), entry.key, entry.value, entry.cell);
    return put(store, name_of(object), entry.key, entry.value, entry.cell);
}

assoc_status assoc_set(assoc_store *store, void *object, const void *key, void *value,
                       assoc_policy policy)
{
    unsigned bits = POLICY_BITS(policy);
    if (UNLIKELY(!store) || UNLIKELY(!object) || UNLIKELY(!value) ||
        UNLIKELY(store->usual[bits] != policy))
        return set_unusually(store, object, key, value, policy);
    struct entry entry = {(uintptr_t)key, (uintptr_t)value, CELL_LIVE | bits};
    if (LIKELY(entry.cell & CELL_OWNED))
        entry.value = retain_or_copy(store, entry);
    if (UNLIKELY(!entry.value))
        return ASSOC_COPY_FAILED;
    return put(store, name_of(object), entry.key, entry.value, entry.cell);
}
