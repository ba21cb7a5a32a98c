use fgd_fixture::{graph_of, outline, symbol_in};

use super::{C, check};

const SHOP: &str = r#"
//- shop.cc
#define LIMIT 8
namespace shop {
struct Priced { virtual int total(int tax) = 0; };
// What is bought.
class Cart : public Priced {
  Cart();
  int total(int tax) override;
  int total(const char* currency);
  bool operator == (Cart);
  int size;
};
enum class State { Open };
using Count = int;
}
TEST(Till, Pays) {}
TEST_CASE("refunds") {}
void test_rounds(void) {}
void test_helper(int size) {}
"#;

#[test]
fn symbols_and_tests() {
    let expected = [
        "macro LIMIT 1-1",
        "namespace shop 2-14",
        "struct shop::Priced 3-3",
        "method shop::Priced::total 3-3",
        "class shop::Cart 5-11",
        "constructor shop::Cart::Cart 6-6",
        "method shop::Cart::total 7-7",
        "method shop::Cart::total 8-8",
        "method shop::Cart::operator== 9-9",
        "field shop::Cart::size 10-10",
        "enum shop::State 12-12",
        "variant shop::State::Open 12-12",
        "type shop::Count 13-13",
        "function Till.Pays 15-15 test",
        "function refunds 16-16 test",
        "function test_rounds 17-17 test",
        "function test_helper 18-18",
    ];
    assert_eq!(outline(&graph_of(C, SHOP), "shop.cc"), expected);
}

#[test]
fn docs_and_the_hierarchy() {
    let graph = graph_of(C, SHOP);
    let source = SHOP.split_once(".cc\n").unwrap().1;
    let symbol = |name| symbol_in(&graph, "shop.cc", name);
    assert_eq!(
        symbol("shop::Cart").detail().doc.text(source),
        "// What is bought."
    );
    assert!(symbol("shop::Cart").supertypes() == [symbol("shop::Priced")]);
    let overriders = symbol("shop::Priced::total").overriders();
    assert_eq!(
        overriders
            .iter()
            .map(|method| method.detail().line)
            .collect::<Vec<_>>(),
        [7]
    );
}

#[test]
fn a_test_sees_the_members_of_its_fixture() {
    check(
        r#"
//- cart_test.cc
void fill() {}
struct CartTest : testing::Test { void fill() {} };
TEST_F(CartTest, Pays) { fill(); } // -> CartTest::fill
SHOPTEST_FIXTURE(CartTest, Sums) { fill(); } // -> CartTest::fill
TEST(Cart, Opens) { fill(); }      // -> fill
"#,
    );
}
