mod receivers;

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
    let paths: Vec<_> = graph
        .file("app.rb")
        .unwrap()
        .imports()
        .iter()
        .map(|import| import.target.path())
        .collect();
    assert_eq!(paths, ["lib/shop/basket.rb", "lib/decoy.rb"]);
}

#[test]
fn examples_and_test_classes_are_tests() {
    let source = "//- a_spec.rb\nit \"adds up\" do\nend\n\
         class SumTest < Minitest::Test\n  def test_sum; end\nend\n";
    let expected = [
        "function adds up 1-2 test",
        "class SumTest 3-5 test",
        "method SumTest.test_sum 4-4 test",
    ];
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
describe Till do                # -> external
  let(:till) { Till.new }       # -> spec/support.rb Till
  it "rings" do
    till.ring                   # -> till; spec/support.rb Till.ring
    balanced                    # -> spec/support.rb Checks.balanced
  end
end
"#,
    );
}

#[test]
fn a_class_and_its_instances_have_different_methods() {
    check_calls(
        RUBY,
        r#"
//- a.rb
module Finders
  def find; end
end
module Tracked
  def self.included(base)
    base.extend Finders
  end
  module ClassMethods
    def track; end
  end
  def track; end
end
module Text
  module_function
  def slug; end
end
class Record
  def self.table; end
  def table; end
  def find; end
  def name; end
end
class Item < Record
  include Tracked
  track                 # -> Tracked.ClassMethods.track
  def self.table
    super               # -> Record.table:18
  end
end
class Shelf
  extend Finders
end
Item.find               # -> Finders.find
Item.new.find           # -> Item; Record.find
Item.new.track          # -> Item; Tracked.track
Item.name               # -> ?
Shelf.find              # -> Finders.find
Shelf.new.find          # -> Shelf; ?
Text.slug               # -> Text.slug
"#,
    );
}

#[test]
fn blocks_comments_and_cases_give_types() {
    check_calls(
        RUBY,
        r#"
//- a.rb
class Item
  def price; end
end
Decoy = Struct.new(:name) do
  def price; end
end
class Basket
  def each
    yield Item.new                     # -> Item
  end

  # @param decoy [Decoy, nil]
  def compare(decoy, anything)
    each { |item| item.price }         # -> Basket.each; Item.price
    each { it.price }                  # -> Basket.each; Item.price
    anything.each { |item| item.price } # -> ?; ?
    decoy.tap { |same| same.name }     # -> external; Decoy.name
    decoy.send(:price)                 # -> Decoy.price
    case anything
    when Item then anything.price      # -> Item.price
    end
    case anything
    in [each] then each
    end
  end
end
"#,
    );
}

#[test]
fn macros_define_methods() {
    check_calls(
        RUBY,
        r#"
//- a.rb
module Priced
  extend ActiveSupport::Concern
  class_methods do
    def cheapest = first                  # -> external
  end
end
class LineItem < ActiveRecord::Base
  include Priced
  belongs_to :buyer, class_name: "User"   # -> likely external
  scope :paid, -> {}                      # -> likely external
  def total; end
end
class User < ActiveRecord::Base
  has_many :line_items                    # -> likely external
  delegate :city, to: :address            # -> likely external
  before_save :total                      # -> likely external ~> User.total
  define_method(:greet) { city }          # -> User.city
  def total
    line_items.paid.each { |item| item.total } # -> User.line_items; LineItem.paid; external; LineItem.total
    LineItem.find(1).buyer.greet          # -> external; LineItem.buyer; User.greet
    LineItem.cheapest                     # -> Priced.cheapest
  end
end
//- a_spec.rb
describe User do                          # -> external
  include Helpers
  subject { described_class.new }         # -> external
  it "totals" do
    subject.total                         # -> subject; a.rb User.total
    sign_in                               # -> helpers.rb Helpers.sign_in
  end
end
//- helpers.rb
module Helpers
  def sign_in; end
end
"#,
    );
}

#[test]
fn a_module_is_found_through_one_of_its_parts_and_those_that_add_mixins() {
    check_calls(
        RUBY,
        r#"
//- a.rb
module Shop
  class Till
    def ring; end
  end
end
//- b.rb
module Shop
  def self.open; end
end
//- c.rb
module Shop
  def self.close; end
end
//- d.rb
module Shop
  extend Logs
end
module Logs
  def log; end
end
//- e.rb
Shop.close           # -> c.rb Shop.close ~> b.rb Shop
Shop.log             # -> d.rb Logs.log
Shop::Till.new.ring  # -> a.rb Till; a.rb Till.ring
"#,
    );
}

#[test]
fn examples_see_what_their_groups_set_up() {
    check_calls(
        RUBY,
        r#"
//- spec/support.rb
class Till
  def ring; end
end
class Bell
  def ring; end
end
module Checks
  def balanced; end
end
include Checks
//- spec/till_spec.rb
describe Till do                # -> external
  before do
    @device = Till.new          # -> spec/support.rb Till
  end
  it "rings" do
    @device.ring                # -> spec/support.rb Till.ring
    balanced                    # -> spec/support.rb Checks.balanced
  end
  context "with a bell" do      # -> ?
    before { @device = Bell.new }  # -> spec/support.rb Bell
    it "rings" do
      @device.ring              # -> spec/support.rb Bell.ring
    end
  end
end
"#,
    );
}
