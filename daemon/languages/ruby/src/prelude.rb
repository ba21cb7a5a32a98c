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
  attr_reader :nil?, :is_a?, :kind_of?, :instance_of?, :respond_to?, :frozen?, :equal?, :send, :public_send, :method,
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
    def self.each = yield(new)
    def self.find_each = yield(new)
    def self.map = yield(new)
    def reload = self
  end
end
