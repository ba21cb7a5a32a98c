//! Members, constructors, and where the type of a receiver comes from.

use super::check;

pub const MEMBERS: &str = r#"
//- cart.h
namespace shop {
struct Base { virtual void close(); void open(); };
class Cart : public Base {
 public:
  explicit Cart(int size);
  static Cart* make();
  void close() override;
  struct Line;
  Line* first;
};
}
//- cart.cc
#include "cart.h"
void open() {}
namespace shop {
struct Cart::Line { void close() {} };
void Base::close() {}
Cart::Cart(int size) : Base(), first(0) {} // -> cart.h shop::Base
Cart* Cart::make() { return new Cart(1); } // -> cart.h shop::Cart
void Cart::close() {
  open();              // -> cart.h shop::Base::open
  ::open();            // -> open
  Base::close();       // -> shop::Base::close
  first->close();      // -> shop::Cart::Line::close
  this->Base::close(); // -> shop::Base::close
}
}
//- main.cc
#include "cart.h"
void run(shop::Base& base, int size) {
  shop::Cart::make()->close(); // -> cart.cc shop::Cart::make; cart.cc shop::Cart::close
  base.close();                // -> cart.cc shop::Base::close
  shop::Cart cart(size);       // -> cart.h shop::Cart
  cart.close();                // -> cart.cc shop::Cart::close
}
"#;

#[test]
fn members_in_and_out_of_line() {
    check(MEMBERS);
}

#[test]
fn pointers_smart_pointers_and_containers() {
    check(
        r#"
//- main.cc
struct Item { void show(); void reset(); };
struct Price { void show(); };
struct Handle { Item* operator->(); Price& operator[](int); void show(); };
void run(std::unique_ptr<Item> owned, Handle handle, std::map<int, std::vector<Item*>> stock, void* any) {
  owned->reset();                  // -> Item::reset
  owned.reset();                   // -> external
  handle->show();                  // -> Item::show
  handle.show();                   // -> Handle::show
  handle[0].show();                // -> Price::show
  stock.find(1)->second[0]->show(); // -> external; Item::show
  for (auto& [key, items] : stock)
    for (auto* item : items) (*item).show(); // -> Item::show
  static_cast<Price*>(any)->show(); // -> Price::show
  auto made = std::make_shared<Price>(); // -> external; Price
  made->show();                    // -> Price::show
  [](auto any) { any->show(); };   // -> ?
}
"#,
    );
}

#[test]
fn lambdas_and_function_objects() {
    check(
        r#"
//- main.cc
struct Item { void show(); };
struct Maker { Item operator()(); void show(); };
void done() {}
void run(Maker maker, std::function<Item()> done) {
  maker().show();                    // -> value; Item::show
  done().show();                     // -> value; Item::show
  auto make = [copy = maker](Item item) { copy.show(); return item; }; // -> Maker::show
  make({}).show();                   // -> value; Item::show
}
"#,
    );
}
