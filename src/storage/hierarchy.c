// Children are a doubly linked list, so attaching and detaching take constant time.
#include "storage/hierarchy.h"

stoa_status stoa_hierarchy_reserve(stoa_store *store, uint32_t extra) {
    uint32_t fresh = extra > store->free_slots.count ? extra - store->free_slots.count : 0;
    return STOA_EXTEND(store->context, store->links, (uint64_t)store->records.count + fresh);
}

void stoa_hierarchy_attach(stoa_store *store, uint32_t child, uint32_t parent) {
    stoa_link *links = store->links.items;
    uint32_t first = links[parent].first_child;
    links[child].parent = parent;
    if (first == 0) {
        links[parent].first_child = child;
        links[child].previous = child;
    } else {
        uint32_t last = links[first].previous;
        links[last].next = child;
        links[child].previous = last;
        links[first].previous = child;
    }
    store->child_count++;
    store->matrices_are_kept = false;
}

void stoa_hierarchy_detach(stoa_store *store, uint32_t child) {
    stoa_link link = stoa_link_of(store, child);
    if (link.parent == 0) {
        return;
    }
    stoa_link *links = store->links.items;
    uint32_t first = links[link.parent].first_child;
    links[link.next != 0 ? link.next : first].previous = link.previous;
    if (first == child) {
        links[link.parent].first_child = link.next;
    } else {
        links[link.previous].next = link.next;
    }
    links[child] = (stoa_link){.first_child = link.first_child};
    store->child_count--;
    store->matrices_are_kept = false;
}

bool stoa_hierarchy_contains(const stoa_store *store, uint32_t root, uint32_t slot) {
    // The climb cannot be longer than the tree is large, so stepping through both bounds the cost
    // by the smaller: hanging a small tree under a deep chain stays cheap.
    for (uint32_t inside = root; slot != 0 && inside != 0;
         inside = stoa_hierarchy_next(store, root, inside, true)) {
        if (slot == root) {
            return true;
        }
        slot = stoa_link_of(store, slot).parent;
    }
    return false;
}

bool stoa_hierarchy_is_acyclic(const stoa_store *store) {
    const stoa_link *links = store->links.items;
    uint32_t reached = 0;
    for (uint32_t root = 1; root < store->links.count; root++) {
        uint32_t slot = links[root].parent == 0 ? links[root].first_child : 0;
        for (; slot != 0; slot = stoa_hierarchy_next(store, root, slot, true)) {
            reached++;
        }
    }
    return reached == store->child_count;
}

uint32_t stoa_hierarchy_next(const stoa_store *store, uint32_t root, uint32_t slot, bool descend) {
    stoa_link link = stoa_link_of(store, slot);
    if (descend && link.first_child != 0) {
        return link.first_child;
    }
    while (slot != root && link.next == 0) {
        slot = link.parent;
        link = store->links.items[slot];
    }
    return slot == root ? 0 : link.next;
}
