//! Which overload a call means.

use super::check;

#[test]
fn by_arity_type_and_conversion() {
    check(
        r#"
//- main.cc
void put(int);
void put(double);
void put(const char*);
void put(const std::string&);
void put(struct Base*);
void put(int, int, int = 0);
struct Base {};
struct Cart : Base {};
void run(short small, std::string text, Cart cart) {
  put(small);        // -> put:1
  put(1.5f);         // -> put:2
  put("a");          // -> put:3
  put(text + "a");   // -> put:4
  put(&cart);        // -> put:5
  put(1, 2);         // -> put:6
  put(missing);      // -> ambiguous
}
"#,
    );
}

#[test]
fn converting_constructors_count_unless_explicit() {
    check(
        r#"
//- main.cc
struct Slice { Slice(const char*); };
struct Key { explicit Key(const char*); };
void find(Key);
void find(Slice);
void run() { find("a"); } // -> find:4
"#,
    );
}

#[test]
fn a_prototype_is_joined_to_its_own_overload() {
    check(
        r#"
//- out.h
struct Out { void put(int count = 1); void put(const char* text); };
//- out.cc
#include "out.h"
void Out::put(const char*) {}
void Out::put(int) {}
//- main.cc
#include "out.h"
void run(Out out) {
  out.put();    // -> out.cc Out::put:3
  out.put("a"); // -> out.cc Out::put:2
}
"#,
    );
}

#[test]
fn by_whether_the_receiver_is_const() {
    check(
        r#"
//- main.cc
struct List {
  int first();
  int first() const;
  void read() const { first(); } // -> List::first:3
  void write() { first(); }      // -> List::first:2
};
void run(List& open, const List* shut) {
  open.first();  // -> List::first:2
  shut->first(); // -> List::first:3
}
"#,
    );
}

#[test]
fn by_whether_a_result_a_pointee_or_a_cast_is_const() {
    check(
        r#"
//- main.cc
struct Node {
  const Node* next() const;
  Node* next() { return 0; }
  Node* parent;
  void read() const { parent->next(); } // -> Node::next:3
};
void run(Node* open, const std::shared_ptr<Node>& shared, const Node& shut) {
  open->next()->next(); // -> Node::next:3; Node::next:3
  auto after = shut.next(); // -> Node::next:2
  after->next();        // -> Node::next:2
  shared->next();       // -> Node::next:3
  static_cast<const Node*>(open)->next(); // -> Node::next:2
}
"#,
    );
}

#[test]
fn by_whether_an_argument_is_const_or_a_temporary() {
    check(
        r#"
//- main.cc
struct Item { Item(int); };
void add(const Item&);
void add(Item&&);
void skip(const char*);
void skip(char*);
Item& last();
void run(Item item, char* open, const char* shut) {
  add(item);            // -> add:2
  add(last());          // -> add:2; last
  add(std::move(item)); // -> add:3; external
  add(1);               // -> add:3
  skip(shut);           // -> skip:4
  skip(open);           // -> skip:5
}
"#,
    );
}

#[test]
fn a_template_or_an_ellipsis_is_not_the_body_of_another_overload() {
    check(
        r#"
//- log.h
struct Item {};
template <class T> void show(const T&);
void show(const Item&);
void warn(const char*, ...);
void warn(const char*, va_list);
template <class T> void show(const T&) {}
inline void show(const Item&) {}
inline void warn(const char*, va_list) {}
inline void warn(const char*, ...) {}
//- main.cc
#include "log.h"
void run(Item item, va_list rest) {
  show(item);     // -> log.h show:7
  show(1);        // -> log.h show:6
  warn("", rest); // -> log.h warn:8
  warn("", 1);    // -> log.h warn:9
}
"#,
    );
}
