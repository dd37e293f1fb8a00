// Orders each stage's systems: by their constraints, then by registration.
//
// Systems that each follow the other are in a cycle. They form a group, in which only registration
// order stays, and whatever comes before or after one of them does so for all.
#include "schedule/schedule.h"

#include "base/ranking.h"

// Nodes and edges are numbered from 1, and 0 is none. A node's number is its system's position + 1.
typedef struct node {
    uint32_t first_edge;
    // The search for groups, which is Tarjan's with no recursion.
    uint32_t next_edge;
    uint32_t visit; // when it was reached
    uint32_t low;   // the earliest visit that it leads back to
    uint32_t parent;
    uint32_t below; // in the stack of nodes that have no group yet
    uint32_t group; // the node of the group's first system
    // The placing.
    uint32_t next_member;
    uint32_t last_member; // for the first
    uint32_t waiting;     // for the first: edges into the group whose start is not placed
} node;

typedef struct edge {
    uint32_t later;
    uint32_t next;
} edge;

typedef struct graph {
    stoa_schedule *schedule;
    STOA_ARRAY(node) nodes;
    STOA_ARRAY(edge) edges;
    STOA_ARRAY(uint64_t) ready;
} graph;

static stoa_system_info *system_of(const graph *order, uint32_t number) {
    return order->schedule->systems.items[number - 1];
}

// Labels that name no system of the same stage are ignored.
static stoa_status connect(graph *order, uint32_t number, const stoa_words *labels, bool is_later) {
    STOA_TRY(STOA_RESERVE(order->schedule->store->context, order->edges, labels->count));
    for (uint32_t at = 0; at < labels->count; at++) {
        stoa_system id = stoa_index_find(&order->schedule->by_name, labels->items[at]);
        uint32_t other = id != 0 ? stoa_schedule_position(order->schedule, id) + 1 : 0;
        if (other != 0 && system_of(order, other)->stage == system_of(order, number)->stage) {
            node *earlier = &order->nodes.items[is_later ? other : number];
            order->edges.items[order->edges.count] =
                (edge){is_later ? number : other, earlier->first_edge};
            earlier->first_edge = order->edges.count++;
        }
    }
    return STOA_OK;
}

// Pops the stack down to `root`, gives those nodes their group, and returns the new top.
static uint32_t close_group(node *nodes, uint32_t top, uint32_t root) {
    uint32_t end = nodes[root].below;
    uint32_t first = root;
    for (uint32_t member = top; member != end; member = nodes[member].below) {
        first = member < first ? member : first;
    }
    for (uint32_t member = top; member != end; member = nodes[member].below) {
        nodes[member].group = first;
    }
    return end;
}

static void find_groups(const graph *order, uint32_t start, uint32_t *visits) {
    node *nodes = order->nodes.items;
    uint32_t top = 0;
    for (uint32_t number = start; number != 0;) {
        node *current = &nodes[number];
        if (current->visit == 0) {
            current->visit = current->low = ++*visits;
            current->next_edge = current->first_edge;
            current->below = top;
            top = number;
        }
        if (current->next_edge == 0) {
            top = current->low == current->visit ? close_group(nodes, top, number) : top;
            number = current->parent;
            continue;
        }
        // An edge to a new node is met twice: to go there, and after coming back.
        edge way = order->edges.items[current->next_edge];
        if (nodes[way.later].visit == 0) {
            nodes[way.later].parent = number;
            number = way.later;
            continue;
        }
        if (nodes[way.later].group == 0 && nodes[way.later].low < current->low) {
            current->low = nodes[way.later].low;
        }
        current->next_edge = way.next;
    }
}

// Counts the edges from a node to other groups, or with `ready` takes them away.
static void follow_edges(const graph *order, uint32_t number, stoa_ranking *ready) {
    node *nodes = order->nodes.items;
    for (uint32_t at = nodes[number].first_edge; at != 0; at = order->edges.items[at].next) {
        uint32_t group = nodes[order->edges.items[at].later].group;
        if (group == nodes[number].group) {
            continue;
        }
        if (!ready) {
            nodes[group].waiting++;
        } else if (--nodes[group].waiting == 0) {
            stoa_ranking_add(ready, group);
        }
    }
}

static void chain_members(const graph *order) {
    node *nodes = order->nodes.items;
    for (uint32_t number = 1; number < order->nodes.count; number++) {
        node *first = &nodes[nodes[number].group];
        system_of(order, number)->cycle = 0;
        if (first->last_member != 0) {
            stoa_system_info *leader = system_of(order, nodes[number].group);
            system_of(order, number)->cycle = leader->cycle = leader->id;
            nodes[first->last_member].next_member = number;
        }
        first->last_member = number;
        follow_edges(order, number, NULL);
    }
}

static void place(const graph *order) {
    const node *nodes = order->nodes.items;
    stoa_ranking ready = {order->ready.items, 0};
    for (uint32_t number = 1; number < order->nodes.count; number++) {
        if (nodes[number].group == number && nodes[number].waiting == 0) {
            stoa_ranking_add(&ready, number);
        }
    }
    while (ready.count > 0) {
        uint32_t number = (uint32_t)stoa_ranking_take(&ready);
        stoa_words *stage = &order->schedule->order[system_of(order, number)->stage];
        stage->items[stage->count++] = system_of(order, number)->id;
        if (nodes[number].next_member != 0) {
            stoa_ranking_add(&ready, nodes[number].next_member);
            continue;
        }
        for (uint32_t member = nodes[number].group; member; member = nodes[member].next_member) {
            follow_edges(order, member, &ready);
        }
    }
}

// No edge joins two stages, so they are all sorted as one graph.
static stoa_status sort(graph *order) {
    stoa_schedule *schedule = order->schedule;
    stoa_context *context = schedule->store->context;
    uint32_t count = schedule->systems.count;
    for (uint32_t stage = 0; stage < STOA_STAGE_COUNT; stage++) {
        schedule->order[stage].count = 0;
        STOA_TRY(STOA_RESERVE(context, schedule->order[stage], count));
    }
    STOA_TRY(STOA_EXTEND(context, order->nodes, count + 1));
    STOA_TRY(STOA_EXTEND(context, order->edges, 1));
    STOA_TRY(STOA_RESERVE(context, order->ready, count));
    for (uint32_t number = 1; number <= count; number++) {
        STOA_TRY(connect(order, number, &system_of(order, number)->after, true));
        STOA_TRY(connect(order, number, &system_of(order, number)->before, false));
    }
    uint32_t visits = 0;
    for (uint32_t number = 1; number <= count; number++) {
        if (order->nodes.items[number].visit == 0) {
            find_groups(order, number, &visits);
        }
    }
    chain_members(order);
    place(order);
    return STOA_OK;
}

stoa_status stoa_schedule_sort(stoa_schedule *schedule) {
    if (schedule->ordered) {
        return STOA_OK;
    }
    graph order = {.schedule = schedule};
    // The cap is waived, since a system may be what empties a full world.
    schedule->store->context->overdraft++;
    stoa_status status = sort(&order);
    schedule->store->context->overdraft--;
    STOA_FREE(schedule->store->context, order.nodes);
    STOA_FREE(schedule->store->context, order.edges);
    STOA_FREE(schedule->store->context, order.ready);
    schedule->ordered = status == STOA_OK;
    return status;
}
