# What every object has, and the classes of literals, so that no call of these is taken for a project's method.
class Object
  def dup = self
  def clone = self
  def freeze = self
  def itself = self
  def presence = self
  def then = yield(self)
  def tap
    yield self
    self
  end
  attr_reader :nil?, :is_a?, :kind_of?, :instance_of?, :respond_to?, :frozen?, :equal?, :send, :public_send, :instance_eval, :instance_exec, :extend, :method,
              :object_id, :instance_variable_get, :instance_variable_set, :inspect, :to_s, :hash, :puts, :print,
              :p, :pp, :warn, :raise, :format, :sprintf, :loop, :lambda, :proc, :sleep, :catch, :throw, :exit, :abort,
              :block_given?, :enum_for, :to_enum, :Array, :Integer, :Float, :String, :autoload, :define_method,
              :private, :protected, :public, :module_function, :private_constant, :private_class_method
end

class Array; end
class Hash; end
class String; end
class Symbol; end
class Integer; end

module Singleton
  def self.instance = new
end

# A relation answers the class methods of its model, so the model's class stands for it.
module ActiveRecord
  class Base
    def self.find = new
    def self.find_by = new
    def self.find_by! = new
    def self.find_or_create_by = new
    def self.find_or_create_by! = new
    def self.find_or_initialize_by = new
    def self.first = new
    def self.last = new
    def self.take = new
    def self.build = new
    def self.create = new
    def self.create! = new
    def self.all = self
    def self.where = self
    def self.not = self
    def self.order = self
    def self.limit = self
    def self.joins = self
    def self.includes = self
    def self.preload = self
    def self.distinct = self
    def self.unscoped = self
    def self.reorder = self
    def self.rewhere = self
    def self.offset = self
    def self.or = self
    def self.merge = self
    def self.none = self
    def self.having = self
    def self.unscope = self
    def self.left_joins = self
    def self.left_outer_joins = self
    def self.eager_load = self
    def self.excluding = self
    def self.first! = new
    def self.last! = new
    def self.sole = new
    def self.find_sole_by = new
    def self.first_or_create = new
    def self.first_or_initialize = new
    def self.create_or_find_by = new

    # An array of records is gone through in the same ways, so the class stands for that too.
    def self.to_a = self
    def self.select; yield new; self; end
    def self.filter; yield new; self; end
    def self.reject; yield new; self; end
    def self.sort_by; yield new; self; end
    def self.detect; yield new; new; end
    def self.any?; yield new; nil; end
    def self.all?; yield new; nil; end
    def self.each_with_index = yield(new)
    def self.flat_map = yield(new)
    def self.filter_map = yield(new)
    def self.group_by = yield(new)
    def self.index_by = yield(new)
    def self.each = yield(new)
    def self.find_each = yield(new)
    def self.map = yield(new)
    def reload = self
  end
end
