use fgd_fixture::{Languages, check_calls, check_survives_damage, graph_of, outline};

const RUBY: Languages = Languages(&[&crate::Ruby]);

const SHOP: &str = r#"
//- lib/shop/basket.rb
module Shop
  module Logs
    def log; end
  end

  class Base
    def log; end
    def price; end
    def self.open
      new
    end
  end

  class Item
    def price; end
  end

  class Basket < Base
    include Logs
    attr_accessor :gift
    LIMIT = 3

    def initialize
      @gift = Item.new          # -> Item
    end

    def price
      log                       # -> Logs.log
      super                     # -> Base.price
      gift.price                # -> Basket.gift; Item.price
      log = 1
      log
    end
    alias total price
  end
end
//- lib/shop/extras.rb
class Shop::Basket
  class << self
    def price; end
  end

  def empty
    price                       # -> lib/shop/basket.rb Basket.price
    self.class.price            # -> Basket.price
  end
end
//- lib/decoy.rb
class Basket
  def price; end
end
def helper; end
//- app.rb
require "shop/basket"
require_relative "lib/decoy"

def pay(anything)
  basket = Shop::Basket.open    # -> lib/shop/basket.rb Base.open
  basket.empty                  # -> lib/shop/extras.rb Basket.empty
  basket.total                  # -> lib/shop/basket.rb Basket.price
  basket.gift = nil             # -> lib/shop/basket.rb Basket.gift=
  Basket.new.price              # -> lib/decoy.rb Basket; lib/decoy.rb Basket.price
  anything.price                # -> ?
  "text".price                  # -> external
  helper                        # -> lib/decoy.rb helper
  Shop::Basket::LIMIT           # ~> lib/shop/basket.rb Basket.LIMIT
end
"#;

#[test]
fn mixins_reopened_classes_and_class_methods() {
    check_calls(RUBY, SHOP);
}

#[test]
fn damaged_source_is_survived() {
    check_survives_damage(RUBY, SHOP);
}

#[test]
fn requires_are_dependencies() {
    let graph = graph_of(RUBY, SHOP);
    let paths: Vec<_> = graph.file("app.rb").unwrap().imports().iter().map(|import| import.target.path()).collect();
    assert_eq!(paths, ["lib/shop/basket.rb", "lib/decoy.rb"]);
}

#[test]
fn examples_and_test_classes_are_tests() {
    let source = "//- a_spec.rb\nit \"adds up\" do\nend\nclass SumTest < Minitest::Test\n  def test_sum; end\nend\n";
    let expected = ["function adds up 1-2 test", "class SumTest 3-5 test", "method SumTest.test_sum 4-4 test"];
    assert_eq!(outline(&graph_of(RUBY, source), "a_spec.rb"), expected);
}

#[test]
fn examples_see_their_helpers() {
    check_calls(
        RUBY,
        r#"
//- spec/support.rb
class Till
  def ring; end
end
module Checks
  def balanced; end
end
RSpec.configure { |config| config.include Checks }  # -> ?
//- spec/till_spec.rb
describe Till do                # -> ?
  let(:till) { Till.new }       # -> spec/support.rb Till
  it "rings" do
    till.ring                   # -> till; spec/support.rb Till.ring
    balanced                    # -> spec/support.rb Checks.balanced
  end
end
"#,
    );
}
