// The standard types and scope functions that calls chain through. Collection extensions are written as members.
open class Any {
    fun toString(): String
    fun equals(other: Any?): Boolean
    fun hashCode(): Int
}
class Boolean
class Char
class Byte
class Short
class Int {
    fun until(end: Int): IntRange
}
class IntRange : Iterable<Int>
class Long
class Float
class Double
class Unit
class String : CharSequence
interface CharSequence
open class Throwable
class Class<T>
class KClass<T>(val java: Class<T>)
class Lazy<T> {
    fun getValue(): T
}
class Pair<A, B>(val first: A, val second: B) {
    fun component1(): A
    fun component2(): B
}
class Entry<K, V>(val key: K, val value: V) {
    fun component1(): K
    fun component2(): V
}

interface Iterator<T> {
    fun next(): T
}
interface Iterable<T> {
    val size: Int
    fun iterator(): Iterator<T>
    fun get(index: Int): T
    fun forEach(visit: (T) -> Unit)
    fun forEachIndexed(visit: (Int, T) -> Unit)
    fun onEach(visit: (T) -> Unit): List<T>
    fun <R> map(change: (T) -> R): List<R>
    fun <R> mapNotNull(change: (T) -> R): List<R>
    fun <R> mapIndexed(change: (Int, T) -> R): List<R>
    fun <R> flatMap(change: (T) -> Iterable<R>): List<R>
    fun <R> fold(start: R, step: (R, T) -> R): R
    fun <R> filterIsInstance(): List<R>
    fun <K> sortedBy(key: (T) -> K): List<T>
    fun <K> groupBy(key: (T) -> K): Map<K, List<T>>
    fun <K> associateBy(key: (T) -> K): Map<K, T>
    fun filter(keep: (T) -> Boolean): List<T>
    fun filterNot(drop: (T) -> Boolean): List<T>
    fun any(test: (T) -> Boolean = {}): Boolean
    fun all(test: (T) -> Boolean): Boolean
    fun none(test: (T) -> Boolean = {}): Boolean
    fun count(test: (T) -> Boolean = {}): Int
    fun find(test: (T) -> Boolean): T
    fun first(test: (T) -> Boolean = {}): T
    fun firstOrNull(test: (T) -> Boolean = {}): T
    fun last(test: (T) -> Boolean = {}): T
    fun lastOrNull(test: (T) -> Boolean = {}): T
    fun single(test: (T) -> Boolean = {}): T
    fun toList(): List<T>
    fun toMutableList(): MutableList<T>
    fun toSet(): Set<T>
    fun asSequence(): Sequence<T>
    fun reversed(): List<T>
    fun sorted(): List<T>
    fun distinct(): List<T>
    fun filterNotNull(): List<T>
    fun toTypedArray(): Array<T>
    fun take(count: Int): List<T>
    fun drop(count: Int): List<T>
    fun getOrNull(index: Int): T
    fun singleOrNull(test: (T) -> Boolean = {}): T
    fun indexOfFirst(test: (T) -> Boolean): Int
    fun partition(test: (T) -> Boolean): Pair<List<T>, List<T>>
    fun <K> sortedByDescending(key: (T) -> K): List<T>
    fun <K> distinctBy(key: (T) -> K): List<T>
    fun <K> maxByOrNull(key: (T) -> K): T
    fun <K> minByOrNull(key: (T) -> K): T
    fun <R> sumOf(amount: (T) -> R): R
    fun <K, V> associate(pair: (T) -> Pair<K, V>): Map<K, V>
    fun <V> associateWith(value: (T) -> V): Map<T, V>
    fun joinToString(separator: String = "", prefix: String = "", postfix: String = "", transform: (T) -> Any = {}): String
}
interface Sequence<T> : Iterable<T>
interface Collection<T> : Iterable<T>
interface List<T> : Collection<T>
interface Set<T> : Collection<T>
interface MutableList<T> : List<T>
interface MutableSet<T> : Set<T>
class ArrayList<T> : MutableList<T>
class HashSet<T> : MutableSet<T>
class LinkedHashSet<T> : MutableSet<T>
class LinkedList<T> : MutableList<T>
class ArrayDeque<T> : MutableList<T>
class CopyOnWriteArrayList<T> : MutableList<T>
class Array<T>(size: Int, make: (Int) -> T) : Iterable<T>
interface Map<K, V> {
    val keys: Set<K>
    val values: Collection<V>
    val entries: Set<Entry<K, V>>
    fun iterator(): Iterator<Entry<K, V>>
    fun get(key: K): V
    fun getValue(key: K): V
    fun getOrPut(key: K, make: () -> V): V
    fun remove(key: K): V
    fun forEach(visit: (Entry<K, V>) -> Unit)
    fun <R> map(change: (Entry<K, V>) -> R): List<R>
    fun <R> mapValues(change: (Entry<K, V>) -> R): Map<K, R>
    fun filter(keep: (Entry<K, V>) -> Boolean): Map<K, V>
}
interface MutableMap<K, V> : Map<K, V>
class HashMap<K, V> : MutableMap<K, V>
class LinkedHashMap<K, V> : MutableMap<K, V>
class ConcurrentHashMap<K, V> : MutableMap<K, V>
class WeakReference<T>(value: T) {
    fun get(): T
}
class AtomicReference<T>(value: T = null) {
    fun get(): T
}

fun <T> listOf(vararg items: T): List<T>
fun <T> mutableListOf(vararg items: T): MutableList<T>
fun <T> arrayListOf(vararg items: T): ArrayList<T>
fun <T> setOf(vararg items: T): Set<T>
fun <T> mutableSetOf(vararg items: T): MutableSet<T>
fun <T> arrayOf(vararg items: T): Array<T>
fun <T> List(size: Int, make: (Int) -> T): List<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): MutableMap<K, V>
fun <T> emptyList(): List<T>
fun <T> listOfNotNull(vararg items: T): List<T>
fun <R> run(block: () -> R): R
fun <T> lazy(mode: Any, make: () -> T): Lazy<T>
fun <T> lazy(make: () -> T): Lazy<T>
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <R> synchronized(lock: Any, block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun repeat(times: Int, block: (Int) -> Unit)
fun check(holds: Boolean, message: () -> Any = {})
fun require(holds: Boolean, message: () -> Any = {})
fun error(message: Any): Nothing
fun print(message: Any?)
fun println(message: Any? = null)

fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.takeIf(test: (T) -> Boolean): T
fun <T> T.takeUnless(test: (T) -> Boolean): T
fun <T, B> T.to(second: B): Pair<T, B>
