# What every object has, and the classes of literals, so that no call of these is taken for a project's method.
class Object
  def dup = self
  def clone = self
  def freeze = self
  def tap = self
  def itself = self
  attr_reader :nil?, :is_a?, :kind_of?, :instance_of?, :respond_to?, :frozen?, :equal?, :send, :public_send, :method,
              :object_id, :instance_variable_get, :instance_variable_set, :inspect, :to_s, :hash, :then, :puts, :print,
              :p, :pp, :warn, :raise, :format, :sprintf, :loop, :lambda, :proc, :sleep, :catch, :throw, :exit, :abort,
              :block_given?, :enum_for, :to_enum, :Array, :Integer, :Float, :String, :autoload, :define_method,
              :private, :protected, :public, :module_function, :private_constant, :private_class_method
end

class Array; end
class Hash; end
class String; end
class Symbol; end
class Integer; end
