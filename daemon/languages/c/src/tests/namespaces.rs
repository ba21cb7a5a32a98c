use super::check;

#[test]
fn using_aliases_and_inline_namespaces() {
    check(
        r#"
//- shop.h
namespace shop::pay { void charge(); void refund(); }
namespace shop { inline namespace v2 { void open(); } }
namespace bank { void charge(); void refund(); void open(); }
//- other.cc
namespace { void help() {} }
//- main.cc
#include "shop.h"
namespace { void help() {} }
namespace till = shop::pay;
using namespace shop;
using bank::refund;
void run() {
  till::charge(); // -> shop.h shop::pay::charge
  pay::charge();  // -> shop.h shop::pay::charge
  refund();       // -> shop.h bank::refund
  open();         // -> shop.h shop::open
  help();         // -> help
}
"#,
    );
}

#[test]
fn a_function_is_found_through_the_namespace_of_an_argument() {
    check(
        r#"
//- main.cc
namespace bank { struct Note {}; void print(Note); }
namespace shop { struct Cart {}; void print(Cart); }
void run(shop::Cart cart) { print(cart); } // -> shop::print
"#,
    );
}

#[test]
fn macros_open_namespaces() {
    check(
        r#"
//- shop.h
SHOP_BEGIN_NAMESPACE
void open();
SHOP_BEGIN_DETAIL_NAMESPACE
void open();
SHOP_END_DETAIL_NAMESPACE
SHOP_EXPORT_END
SHOP_PRAGMA("pop")
SHOP_END_NAMESPACE
U_NAMESPACE_BEGIN
void fold();
U_NAMESPACE_END
//- main.cc
#include "shop.h"
void run() {
  shop::open();         // -> shop.h open:2
  shop::detail::open(); // -> shop.h open:4
  fold();               // -> shop.h fold
}
"#,
    );
}
