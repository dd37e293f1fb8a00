// Checks terms, matches tables against them, and makes each view once.
#include "query/view.h"

#include "base/hash.h"
#include "query/cells.h"
#include "schema/component.h"

#include <string.h>

static bool is_required(stoa_term term) {
    return term.kind == STOA_TERM_WRITE || term.kind == STOA_TERM_READ ||
           term.kind == STOA_TERM_HAVING;
}

static bool is_excluded(stoa_term term) {
    return term.kind == STOA_TERM_WITHOUT;
}

static bool is_alternative(stoa_term term) {
    return term.kind == STOA_TERM_ANY || term.kind == STOA_TERM_OR;
}

static bool ends_group(const stoa_term *terms, uint32_t count, uint32_t at) {
    return at + 1 == count || terms[at + 1].kind != STOA_TERM_OR;
}

static bool some_term(const stoa_term *terms, uint32_t count, bool (*test)(stoa_term),
                      stoa_component component) {
    for (uint32_t at = 0; at < count; at++) {
        if (terms[at].component == component && test(terms[at])) {
            return true;
        }
    }
    return false;
}

// Whether the view treats the holders of STOA_DISABLED as if they did not hold it.
static bool overlooks_disabled(const stoa_term *terms, uint32_t count) {
    bool is_lifted = false;
    for (uint32_t at = 0; at < count; at++) {
        is_lifted |= terms[at].kind == STOA_TERM_INCLUDE_DISABLED;
    }
    return is_lifted && !some_term(terms, count, is_required, STOA_DISABLED);
}

bool stoa_view_matches_table(const stoa_view *view, const stoa_table *table) {
    if (!table) {
        return false;
    }
    bool group_met = false;
    for (uint32_t at = 0; at < view->terms.count; at++) {
        stoa_term term = view->terms.items[at];
        bool held = stoa_table_holds(table, term.component);
        if (is_alternative(term)) {
            group_met = held || (term.kind == STOA_TERM_OR && group_met);
            if (!group_met && ends_group(view->terms.items, view->terms.count, at)) {
                return false;
            }
        } else if (term.kind == STOA_TERM_EXACTLY) {
            bool has_spare = stoa_table_holds(table, STOA_DISABLED) &&
                             overlooks_disabled(view->terms.items, view->terms.count);
            if (table->holding_count != view->required_count + has_spare) {
                return false;
            }
        } else if (held ? is_excluded(term) : is_required(term)) {
            return false;
        }
    }
    return !view->skips_disabled || !stoa_table_holds(table, STOA_DISABLED);
}

static stoa_status check_terms(stoa_store *store, const stoa_term *terms, uint32_t count) {
    bool exactly = false;
    for (uint32_t at = 0; at < count; at++) {
        if (!stoa_term_has_component(terms[at])) {
            exactly |= terms[at].kind == STOA_TERM_EXACTLY;
            continue;
        }
        STOA_TRY(stoa_components_check_small(store->schema, terms[at].component));
        if ((uint32_t)terms[at].kind > STOA_TERM_EXACTLY ||
            (terms[at].kind == STOA_TERM_OR && (at == 0 || !is_alternative(terms[at - 1])))) {
            return STOA_FAIL(store->context, STOA_ERROR_SHAPE, "Term %u has no valid kind.",
                             at + 1);
        }
    }
    bool group_possible = false;
    for (uint32_t at = 0; at < count; at++) {
        stoa_term term = terms[at];
        if (!is_required(term) && !is_alternative(term)) {
            continue;
        }
        bool possible = !some_term(terms, count, is_excluded, term.component) &&
                        (!exactly || some_term(terms, count, is_required, term.component));
        group_possible = possible || (term.kind == STOA_TERM_OR && group_possible);
        if (!group_possible && ends_group(terms, count, at)) {
            return STOA_FAIL(store->context, STOA_ERROR_SHAPE,
                             "The terms ask for \"%s\" and also rule it out, so nothing could "
                             "match. Drop one of them.",
                             stoa_component_of(store->schema, term.component)->name);
        }
    }
    return STOA_OK;
}

uint32_t stoa_view_count_matches(const stoa_view *view, const stoa_store *store) {
    uint32_t count = 0;
    for (uint32_t id = 1; id < store->tables.count; id++) {
        count += stoa_view_matches_table(view, store->tables.items[id]);
    }
    return count;
}

static stoa_status list_tables(stoa_store *store, const stoa_view *everything, stoa_view *view) {
    for (uint32_t at = 0; at < everything->tables.count; at++) {
        if (stoa_view_matches_table(view, everything->tables.items[at])) {
            STOA_TRY(STOA_RESERVE(store->context, view->tables, 1));
            view->tables.items[view->tables.count++] = everything->tables.items[at];
        }
    }
    bool are_all_listed = everything->tables.count == everything->match_count;
    view->match_count = are_all_listed ? view->tables.count : stoa_view_count_matches(view, store);
    return STOA_RESERVE(store->context, view->tables, view->match_count - view->tables.count);
}

void stoa_view_list_data(const stoa_store *store, stoa_view *view) {
    view->data.count = 0;
    view->cell_bytes = 0;
    for (uint32_t at = 0; at < view->terms.count; at++) {
        stoa_term term = view->terms.items[at];
        if (!stoa_term_is_data(term)) {
            continue;
        }
        const stoa_type_info *layout = stoa_component_of(store->schema, term.component)->layout;
        if (layout->kind != STOA_KIND_TAG) {
            view->data.items[view->data.count++] = term;
            view->cell_bytes += stoa_cell_bytes(layout);
        }
    }
}

static stoa_status fill_view(stoa_store *store, stoa_view *view, const stoa_term *terms,
                             uint32_t count) {
    STOA_TRY(STOA_RESERVE(store->context, view->terms, count));
    STOA_TRY(STOA_RESERVE(store->context, view->data, count));
    view->skips_disabled = !some_term(terms, count, stoa_term_has_component, STOA_DISABLED) &&
                           !overlooks_disabled(terms, count);
    for (uint32_t at = 0; at < count; at++) {
        stoa_term term = terms[at];
        view->terms.items[view->terms.count++] = term;
        if (is_required(term) && !some_term(terms, at, is_required, term.component)) {
            view->required_count++;
        }
    }
    stoa_view_list_data(store, view);
    return STOA_OK;
}

static void free_view(stoa_store *store, stoa_view *view) {
    STOA_FREE(store->context, view->tables);
    STOA_FREE(store->context, view->terms);
    STOA_FREE(store->context, view->data);
    stoa_release(store->context, view, sizeof *view);
}

stoa_status stoa_views_find(stoa_store *store, stoa_views *views, const stoa_term *terms,
                            uint32_t count, stoa_view **view) {
    if (count > 2 * STOA_MAX_COMPONENTS) {
        return STOA_FAIL(store->context, STOA_ERROR_LIMIT, "A view has at most %u terms.",
                         2 * STOA_MAX_COMPONENTS);
    }
    size_t size = count * sizeof *terms;
    uint32_t hash = (uint32_t)stoa_hash(0, terms, size);
    uint32_t probe = 0;
    uint32_t position;
    while ((position = stoa_index_next(&views->by_hash, hash, &probe)) != 0) {
        *view = views->all.items[position - 1];
        if ((*view)->terms.count == count &&
            (count == 0 || memcmp((*view)->terms.items, terms, size) == 0)) {
            return STOA_OK;
        }
    }
    STOA_TRY(check_terms(store, terms, count));
    STOA_TRY(STOA_RESERVE(store->context, views->all, 1));
    STOA_TRY(stoa_index_reserve(store->context, &views->by_hash, 1));
    *view = stoa_allocate_zeroed(store->context, sizeof **view);
    if (!*view) {
        return STOA_ERROR_LIMIT;
    }
    stoa_status status = fill_view(store, *view, terms, count);
    if (status == STOA_OK && views->all.count > 0) {
        status = list_tables(store, views->all.items[0], *view);
    }
    if (status != STOA_OK) {
        free_view(store, *view);
        return status;
    }
    views->all.items[views->all.count++] = *view;
    stoa_index_insert(&views->by_hash, hash, views->all.count);
    return STOA_OK;
}

void stoa_views_free(stoa_store *store, stoa_views *views) {
    for (uint32_t at = 0; at < views->all.count; at++) {
        free_view(store, views->all.items[at]);
    }
    STOA_FREE(store->context, views->all);
    stoa_index_free(store->context, &views->by_hash);
}

uint32_t stoa_view_size(const stoa_view *view) {
    uint32_t size = 0;
    for (uint32_t at = 0; at < view->tables.count; at++) {
        size += view->tables.items[at]->count;
    }
    return size;
}

stoa_status stoa_terms_of_filter(stoa_context *context, const stoa_term *filter, uint32_t count,
                                 stoa_term *terms) {
    for (uint32_t at = 0; at < count; at++) {
        terms[at] = filter[at];
        if (filter[at].kind == STOA_TERM_OPTIONAL || filter[at].kind == STOA_TERM_OPTIONAL_READ) {
            return STOA_FAIL(context, STOA_ERROR_SHAPE,
                             "optional() filters nothing. Drop it from the `filter`.");
        }
        terms[at].kind = stoa_term_is_data(filter[at]) ? STOA_TERM_HAVING : filter[at].kind;
    }
    return STOA_OK;
}
