//! Macros and conditionals.

use super::check;

pub const BRANCHES: &str = r#"
//- main.c
#ifdef _WIN32
static void pause(void) {}
#else
static void pause(void) {}
#endif
#if 0
static void spin(void) { it's not code
#endif
static void spin(void) {}
void run(int fast) {
#if defined(__linux__) && !defined(SLOW)
    if (fast) {
#else
    if (!fast) {
#endif
        pause(); // -> pause:4
    }
    spin();      // -> spin:9
}
"#;

pub const ANNOTATIONS: &str = r#"
//- cart.h
#define API
SHOP_BEGIN_DECLS
class API Cart {
  Q_OBJECT
 public slots:
  API void add(int count) LOCKS(mutex) OVERRIDE;
  DISALLOW_COPY(Cart);
  Cart* next GUARDED_BY(mutex);
};
API __attribute__((cold)) Cart* CALL open_cart(char __user *name) NOTHROW;
struct Bag { void add(int); };
SHOP_END_DECLS
//- main.cc
#include "cart.h"
void run() {
    open_cart(0)->next->add(1); // -> cart.h open_cart; cart.h Cart::add
}
"#;

#[test]
fn the_branch_of_the_usual_build_wins() {
    check(BRANCHES);
}

#[test]
fn annotation_macros_hide_nothing() {
    check(ANNOTATIONS);
}

#[test]
fn macros_are_called_and_call() {
    check(
        r#"
//- main.c
void report(int level) {}
void step(void) {}
#define WARN(step) do { report(1); step(); } while (0) // -> report
#define complain report
#define each(item, list) for (item = list; item; item++)
void run(int *list, int *item) {
    WARN(step);        // -> WARN
    complain(1);       // -> report
    each(item, list) { // -> each
        step();        // -> step
    }
    item = NEW(struct node, step()); // -> external; step
}
"#,
    );
}

#[test]
fn conditions_read_the_values_that_the_file_gives() {
    check(
        r#"
//- main.c
#define FAST 0
#if FAST
static void step(void) {}
#elif defined(FAST) && defined(O_CLOEXEC) && SHOP_USE_LOG
static void step(void) {}
#else
static void step(void) {}
#endif
void run(void) { step(); } // -> step:5
"#,
    );
}

#[test]
fn macros_around_a_declaration_or_its_parts() {
    check(
        r#"
//- heap.h
EXPORT(void grow(struct heap* heap));
extern int shrink OF((int size));
API heap_size (measure) (void);
typedef int (WINAPI *hook)(int);
enum code { CODES(AS_ENUM) LAST, OLD DEPRECATED(7.1, "") = 6,
  CODES(AS_MORE)
};
//- heap.c
#include "heap.h"
EXPORT(void grow(struct heap* heap)) {}
int shrink(int size) {}
heap_size measure(void) {}
//- main.c
#include "heap.h"
void run(void) {
    grow(0);   // -> heap.c grow
    shrink(1); // -> heap.c shrink
    measure(); // -> heap.c measure
}
"#,
    );
}

#[test]
fn macro_arguments_and_joined_strings() {
    check(
        r#"
//- main.c
void show(const char *text, ...) {}
int step(void) {}
void run(void) {
    show("%" PRIu64 QUOTE("a") "\n", step()); // -> show; step
    show(PREFIX SUFFIX, step());              // -> show; step
    COMPARE(step(), <=, 1);                   // -> external; step
    TRY(step(); step(););                     // -> external; step; step
    int at = offsetof(struct node, next);
    static DEFINE_LIMIT(limit, 5 * step());   // -> external; step
    typeof(at + 1) copy = step();             // -> step
    switch (at) { case 1 ... 9: step(); }     // -> step
}
"#,
    );
}

#[test]
fn valid_cpp_that_the_grammar_lacks() {
    check(
        r#"
//- main.cc
struct Item { void show(); operator bool() const; int (Item::*hook)(); };
struct Price { void show(); };
enum : unsigned long long { Wide };
template <class T, ENABLE_IF(!is_void<T>::value)> void fill(Item item = {}, const void* = 0);
extern template struct Box<Item>;
INLINE Item::operator bool() const { show(); } // -> Item::show
int next();
auto last() -> decltype(void(), Item());  // -> Item
void run(Item* item, std::vector<Price> prices) {
  Item** all = new const Item*[next()];  // -> next
  int found = (item->*item->hook)();
  static_cast<void>(next());        // -> next
  FOREACH (Price& item, prices) item.show(); // -> Price::show
  TRY { EXPECT_THROW(throw next(), int); }   // -> external; next
  CATCH(...) {}                     // -> external
}
"#,
    );
}
