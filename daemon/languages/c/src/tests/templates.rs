use super::check;

#[test]
fn arguments_are_substituted_and_deduced() {
    check(
        r#"
//- main.cc
struct Item { void show(); };
struct Price { void show(); };
template <class T = Price> struct Box { using Held = T; Held get(); void fill(); };
template <class T> void Box<T>::fill() { get(); } // -> Box::get
template <class T> T* first(std::vector<T>& all);
template <class T> T make();
template <class T> using Boxes = std::vector<Box<T>>;
template <class T> void any(T value) { value.show(); } // -> ?
void run(Box<> plain, Boxes<Item> boxes, std::vector<Item> items) {
  plain.get().show();    // -> Box::get; Price::show
  boxes[0].get().show(); // -> Box::get; Item::show
  boxes[0].fill();       // -> Box::fill:4
  first(items)->show();  // -> first; Item::show
  make<Price>().show();  // -> make; Price::show
}
"#,
    );
}

#[test]
fn one_parameter_is_deduced_to_be_one_type() {
    check(
        r#"
//- main.cc
template <class It> void dump(It begin, It end);
template <class All> void dump(const All& all, long width);
void run(std::vector<int> all) { dump(all, 6); } // -> dump:2
"#,
    );
}
