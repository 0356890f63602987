/* The linked lists that the source takes from glibc. In each, a link's `from` is the pointer that
 * leads to its item, and a queue's `end` is the pointer that is NULL. */
#ifndef BASE_WINDOWS_QUEUE_H
#define BASE_WINDOWS_QUEUE_H

/* clang-format off */
#define LIST_HEAD(name, type) struct name { struct type *first; }
#define LIST_ENTRY(type) struct { struct type *next, **from; }
#define LIST_FIRST(list) ((list)->first)
#define LIST_EMPTY(list) (!(list)->first)
#define LIST_NEXT(item, link) ((item)->link.next)
#define LIST_FOREACH(item, list, link) for ((item) = (list)->first; (item); (item) = (item)->link.next)
#define LIST_INSERT_HEAD(list, item, link) do {                                                   \
        if (((item)->link.next = (list)->first))                                                  \
            (list)->first->link.from = &(item)->link.next;                                        \
        *((item)->link.from = &(list)->first) = (item);                                           \
    } while (0)
#define LIST_REMOVE(item, link) do {                                                              \
        if ((item)->link.next)                                                                    \
            (item)->link.next->link.from = (item)->link.from;                                     \
        *(item)->link.from = (item)->link.next;                                                   \
    } while (0)

#define TAILQ_HEAD(name, type) struct name { struct type *first, **end; }
#define TAILQ_HEAD_INITIALIZER(queue) {NULL, &(queue).first}
#define TAILQ_INIT(queue) (*((queue)->end = &(queue)->first) = NULL)
#define TAILQ_ENTRY LIST_ENTRY
#define TAILQ_FIRST LIST_FIRST
#define TAILQ_EMPTY LIST_EMPTY
#define TAILQ_FOREACH LIST_FOREACH
#define TAILQ_INSERT_HEAD(queue, item, link) do {                                                 \
        if (!(queue)->first)                                                                      \
            (queue)->end = &(item)->link.next;                                                    \
        LIST_INSERT_HEAD(queue, item, link);                                                      \
    } while (0)
#define TAILQ_INSERT_TAIL(queue, item, link) do {                                                 \
        *((item)->link.from = (queue)->end) = (item);                                             \
        *((queue)->end = &(item)->link.next) = NULL;                                              \
    } while (0)
#define TAILQ_REMOVE(queue, item, link) do {                                                      \
        if (!(item)->link.next)                                                                   \
            (queue)->end = (item)->link.from;                                                     \
        LIST_REMOVE(item, link);                                                                  \
    } while (0)
#define TAILQ_CONCAT(queue, other, link) do {                                                     \
        if (!(other)->first)                                                                      \
            break;                                                                                \
        *((other)->first->link.from = (queue)->end) = (other)->first;                             \
        (queue)->end = (other)->end;                                                              \
        TAILQ_INIT(other);                                                                        \
    } while (0)

#define STAILQ_HEAD TAILQ_HEAD
#define STAILQ_ENTRY TAILQ_ENTRY
#define STAILQ_INIT TAILQ_INIT
#define STAILQ_FIRST TAILQ_FIRST
#define STAILQ_INSERT_TAIL TAILQ_INSERT_TAIL
#define STAILQ_REMOVE_HEAD(queue, link) do {                                                      \
        __typeof__((queue)->first) first_ = (queue)->first;                                       \
        TAILQ_REMOVE(queue, first_, link);                                                        \
    } while (0)
/* clang-format on */

#endif
