//! Receivers whose class no constant at the call names.

use fgd_fixture::check_calls;

use super::RUBY;

#[test]
fn a_block_has_the_self_that_it_is_evaluated_with() {
    check_calls(
        RUBY,
        r#"
//- menu.rb
class Menu
  def initialize(&block)
    instance_eval(&block)     # -> external
  end
  def self.draft(&block)
    new.instance_exec(&block) # -> external
  end
  def each(&block); end
  def dish; end
end
class Cook
  def dish; end
  def plan
    menu = Menu.new { dish }  # -> Menu; Menu.dish
    Menu.draft { dish }       # -> Menu.draft; Menu.dish
    Menu.new { |own| dish }   # -> Menu; Cook.dish
    menu.each { dish }        # -> Menu.each; Cook.dish
    menu.instance_eval { dish } # -> external; Menu.dish
  end
end
"#,
    );
}

#[test]
fn a_class_made_at_run_time_has_its_base_and_its_body() {
    check_calls(
        RUBY,
        r#"
//- till.rb
module Counts
  def count; end
end
class Till
  def self.label; end
  def open; end
end
def make(size)
  kind = Class.new(Till) do
    include Counts
    label                     # -> Till.label
    size
  end
  kind.label                  # -> Till.label
  kind.new.count              # -> ?; Counts.count
  Till.new.extend(Counts).count # -> Till; external; Counts.count
end
"#,
    );
}

#[test]
fn values_pass_through_setters_delegators_and_qualified_constants() {
    check_calls(
        RUBY,
        r#"
//- shop.rb
class Drawer
  def open; end
end
class Door
  def open; end
end
class Till
  def drawer = Drawer.new     # -> Drawer
end
class Shop
  attr_accessor :till
  def_delegators :till, :drawer
  def prepare
    self.till = Till.new      # -> Shop.till=; Till
    till.drawer.open          # -> Shop.till; Till.drawer; Drawer.open
    drawer.open               # -> Shop.drawer; Drawer.open
  end
end
//- setup.rb
Shop::DOOR = Door.new         # -> shop.rb Door
//- main.rb
Shop::DOOR.open               # -> shop.rb Door.open
"#,
    );
}

#[test]
fn an_example_has_a_subject_and_what_factories_build() {
    check_calls(
        RUBY,
        r#"
//- models.rb
class Story < ActiveRecord::Base
  def publish; end
end
class Comment
  def publish; end
end
//- spec/factories.rb
FactoryBot.define do          # -> ?
  factory :story do
    factory :draft
  end
  factory :reply, class: "Comment"
  factory :rebuttal, parent: :reply
end
//- spec/story_spec.rb
describe Story do             # -> external
  it "publishes" do
    subject.publish           # -> value; models.rb Story.publish
    create(:draft).publish    # -> likely external; models.rb Story.publish
    build(:rebuttal).publish  # -> likely external; models.rb Comment.publish
    create(:comment).publish  # -> likely external; ?
    Story.all.to_a.select { |story| story.publish } # -> external; external; external; models.rb Story.publish
  end
  context "with a reply" do   # -> likely external
    subject(:reply) { Comment.new } # -> models.rb Comment
    it "publishes" do
      subject.publish         # -> reply; models.rb Comment.publish
    end
  end
end
"#,
    );
}

#[test]
fn a_method_of_one_object_is_none_of_the_class_around_it() {
    check_calls(
        RUBY,
        r#"
//- till.rb
class Till
  def EMPTY.label; end
  def self.label; end
  def Till.open; end
end
Till.label                    # -> Till.label:3
Till.open                     # -> Till.open
"#,
    );
}
