//! What is C's own.

use super::check;

#[test]
fn function_pointers_are_values() {
    check(
        r#"
//- main.c
void close(void) {}
struct file { void (*close)(void); };
typedef int size;
void run(struct file *file, void (*hook)(void)) {
    file->close();    // -> value
    (*file->close)(); // -> value
    void (*close)(void) = hook;
    close();          // -> value
    int n = (size)(1);
}
"#,
    );
}

#[test]
fn a_struct_and_a_function_may_share_a_name() {
    check(
        r#"
//- main.c
struct stat { int size; };
int stat(struct stat *into) {}
int old(a, b) int a; char *b; { return a; }
void run(void) {
    struct stat found; // ~> stat:1
    stat(&found);      // -> stat:2
    old(1, "");        // -> old
}
"#,
    );
}

#[test]
fn uses_that_are_no_calls() {
    check(
        r#"
//- main.c
#define LIMIT 8
enum state { OPEN };
struct bag { int size; };
typedef struct { int size; union { struct bag *bag; }; void (*hook)(void); } cart;
static void notify(void) {}
static int count;
cart first = { .size = LIMIT, .hook = notify }; // ~> cart::size; LIMIT; notify
void run(cart *carts) {                         // ~> cart
    carts[0].bag->size = OPEN;                  // ~> cart::bag; bag::size; OPEN
    count = sizeof(cart);                       // ~> count; cart
}
"#,
    );
}
