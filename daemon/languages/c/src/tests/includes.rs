//! What a file sees, and which definition a prototype stands for.

use super::check;

pub const PROGRAMS: &str = r#"
//- src/list.h
void push(int item);
static inline int empty(void) { return 0; }
//- src/list.c
#include "list.h"
static void grow(void) {}
void push(int item) { grow(); } // -> grow
//- vendor/queue/list.h
void push(int item);
static inline int empty(void) { return 0; }
//- vendor/queue/list.c
#include "list.h"
void push(int item) {}
void printf(void) {}
//- src/app.h
#include "list.h"
//- src/main.c
#include <stdio.h>
#include "app.h"
static void grow(void);
int main(void) {
    push(1);    // -> src/list.c push
    empty();    // -> src/list.h empty
    grow();     // -> grow:10
    printf(""); // -> external
}
static void grow(void) {}
"#;

#[test]
fn each_program_has_its_own_headers_and_bodies() {
    check(PROGRAMS);
}

#[test]
fn headers_are_found_without_an_include_path() {
    check(
        r#"
//- include/shop/cart.h
static inline void total(void) {}
//- examples/old/shop/cart.h
static inline void total(void) {}
//- compat/time.h
static inline void time(void) {}
//- src/main.c
#include <shop/cart.h>
#include <time.h>
void run(void) {
    total(); // -> include/shop/cart.h total
    time();  // -> external
}
"#,
    );
}

#[test]
fn the_usual_platform_wins() {
    check(
        r#"
//- include/loop.h
void poll_once(void);
//- src/win/loop.c
#include "loop.h"
void poll_once(void) {}
void spin(void) { poll_once(); } // -> poll_once
//- src/unix/os390-calls.h
int epoll_wait(void);
//- src/unix/loop.c
#include "loop.h"
#include "os390-calls.h"
void poll_once(void) { epoll_wait(); } // -> external
//- src/main.c
#include "loop.h"
void run(void) { poll_once(); } // -> src/unix/loop.c poll_once
"#,
    );
}

#[test]
fn an_included_source_file_keeps_nothing_private() {
    check(
        r#"
//- parser.c
static void scan(void) {}
//- lexer.c
static void scan(void) {}
//- checks.c
#include "parser.c"
void run(void) { scan(); } // -> parser.c scan
"#,
    );
}

#[test]
fn cpp_calls_c() {
    check(
        r#"
//- list.h
#ifdef __cplusplus
extern "C" {
#endif
void push(int item);
#ifdef __cplusplus
}
#endif
//- list.c
#include "list.h"
void push(int item) {}
//- main.cpp
#include "list.h"
struct Queue { void push(int); };
void run() { push(1); } // -> list.c push
"#,
    );
}
