// The standard types that calls chain through. LINQ is written as members of IEnumerable.
class Object { String ToString(); Boolean Equals(Object other); Int32 GetHashCode(); Type GetType(); }
struct Boolean {} struct Char {} struct Byte {} struct SByte {} struct Int16 {} struct UInt16 {} struct Int32 {}
struct UInt32 {} struct Int64 {} struct UInt64 {} struct Single {} struct Double {} struct Decimal {}
struct DateTime { DateTime Now; DateTime UtcNow; } struct DateTimeOffset {} struct TimeSpan {} struct Guid {}
static class Convert {
    Boolean ToBoolean(params Object[] value); Int32 ToInt32(params Object[] value); Int64 ToInt64(params Object[] value);
    Double ToDouble(params Object[] value); Decimal ToDecimal(params Object[] value); String ToString(params Object[] value);
}
class Type { String Name; String FullName; }
class Exception { String Message; Exception InnerException; }
sealed class String : IEnumerable<Char> {
    Int32 Length; String Empty; Char this[Int32 index] { get; }
    String Format(params Object[] values); String Join(params Object[] values); String Concat(params Object[] values);
    String Substring(params Object[] bounds); String Replace(params Object[] values); String Trim(params Object[] values);
    String ToLower(); String ToUpper(); String[] Split(params Object[] values); Int32 IndexOf(params Object[] values);
    String TrimStart(params Object[] values); String TrimEnd(params Object[] values); String ToLowerInvariant(); String ToUpperInvariant();
    Boolean Contains(String value); Boolean Contains(Char value); Boolean Contains(String value, StringComparison comparison);
    Boolean StartsWith(String value); Boolean StartsWith(Char value); Boolean StartsWith(String value, StringComparison comparison);
    Boolean EndsWith(String value); Boolean EndsWith(Char value); Boolean EndsWith(String value, StringComparison comparison);
    ReadOnlySpan<Char> AsSpan(Int32 start = 0, Int32 length = 0);
    public static implicit operator ReadOnlySpan<Char>(String text) => null;
}

delegate void Action(); delegate void Action<A>(A a); delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c);
delegate R Func<R>(); delegate R Func<A, R>(A a); delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c);
delegate Boolean Predicate<T>(T value); delegate Int32 Comparison<T>(T a, T b); delegate void EventHandler<T>(Object sender, T args);

class Task { Task<T> FromResult<T>(T value); Task<T> Run<T>(Func<T> work); Task<T> Run<T>(Func<Task<T>> work); }
class Task<T> : Task { T Result; Task<T> ConfigureAwait(Boolean onContext); }
class ValueTask<T> : Task<T> {}
// Written `T?`. It has the members of `T`, so that a lifted call finds them.
struct Optional<T> : T { T Value; T GetValueOrDefault(); public static implicit operator Optional<T>(T value) => null; }
class Lazy<T> { T Value; Lazy(Func<T> make, Object mode = null) {} }
class Expression<T> : T {}
static class Activator { T CreateInstance<T>(); Object CreateInstance(params Object[] values); }
class WeakReference<T> { Boolean TryGetTarget(out T target); }
struct KeyValuePair<K, V> { K Key; V Value; }

interface IEnumerable {
    IEnumerable<T> OfType<T>(); IEnumerable<T> Cast<T>();
}
interface IEnumerator<T> { T Current; }
interface IEnumerable<T> : IEnumerable {
    IEnumerator<T> GetEnumerator();
    IEnumerable<R> Select<R>(Func<T, R> map); IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> map);
    IEnumerable<T> Where(Predicate<T> keep); IEnumerable<T> OrderBy<K>(Func<T, K> key);
    IEnumerable<T> OrderByDescending<K>(Func<T, K> key); IEnumerable<T> ThenBy<K>(Func<T, K> key);
    IEnumerable<T> Skip(Int32 count); IEnumerable<T> Take(Int32 count); IEnumerable<T> Distinct(); IEnumerable<T> Reverse();
    IEnumerable<T> Concat(IEnumerable<T> more); IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key);
    T First(Predicate<T> test = null); T FirstOrDefault(Predicate<T> test = null); T Last(Predicate<T> test = null);
    T LastOrDefault(Predicate<T> test = null); T Single(Predicate<T> test = null); T SingleOrDefault(Predicate<T> test = null);
    T ElementAt(Int32 index); Boolean Any(Predicate<T> test = null); Boolean All(Predicate<T> test);
    Int32 Count(Predicate<T> test = null); R Sum<R>(Func<T, R> map); List<T> ToList(); T[] ToArray();
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key);
    Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value); ILookup<K, T> ToLookup<K>(Func<T, K> key);
    IEnumerable<T> ThenByDescending<K>(Func<T, K> key); IEnumerable<T> DistinctBy<K>(Func<T, K> key); IEnumerable<T> AsEnumerable();
    IEnumerable<T> SkipWhile(Predicate<T> test); IEnumerable<T> TakeWhile(Predicate<T> test); IEnumerable<T> Append(T item);
    IEnumerable<T> Union(IEnumerable<T> more); IEnumerable<T> Except(IEnumerable<T> others); IEnumerable<T> Intersect(IEnumerable<T> others);
    T MinBy<K>(Func<T, K> key); T MaxBy<K>(Func<T, K> key); IQueryable<T> AsQueryable();
}
interface IGrouping<K, T> : IEnumerable<T> { K Key; }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } } interface IAsyncEnumerable<T> : IEnumerable<T> {}
interface IReadOnlyCollection<T> : IEnumerable<T> { Int32 Count { get; } }
interface ICollection<T> : IReadOnlyCollection<T> {}
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[Int32 index] { get; } }
interface IList<T> : ICollection<T>, IReadOnlyList<T> {}
interface ISet<T> : ICollection<T> {}
sealed class Array<T> : IList<T> { Int32 Length; Span<T> AsSpan(Int32 start = 0, Int32 length = 0); }
class List<T> : IList<T> {
    void AddRange(IEnumerable<T> items); IReadOnlyList<T> AsReadOnly();
    void ForEach(Action<T> visit); T Find(Predicate<T> test); List<T> FindAll(Predicate<T> test);
    Int32 RemoveAll(Predicate<T> test); void Sort(Comparison<T> compare = null);
}
class Collection<T> : IList<T> {} class ReadOnlyCollection<T> : IList<T> {} class ObservableCollection<T> : IList<T> {}
struct ImmutableArray<T> : IList<T> {} 
struct Span<T> : IList<T> {
    Span<T> Slice(Int32 start, Int32 length = 0);
    public static implicit operator Span<T>(T[] items) => null;
}
 struct ReadOnlySpan<T> : IList<T> {
    ReadOnlySpan<T> Slice(Int32 start, Int32 length = 0);
    public static implicit operator ReadOnlySpan<T>(T[] items) => null;
    public static implicit operator ReadOnlySpan<T>(Span<T> items) => null;
}

class HashSet<T> : ISet<T> {} class LinkedList<T> : ICollection<T> {} class LinkedListNode<T> { T Value; }
class Queue<T> : ICollection<T> { T Dequeue(); T Peek(); }
class Stack<T> : ICollection<T> { T Pop(); T Peek(); }
interface IReadOnlyDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
    V this[K key] { get; } ICollection<K> Keys { get; } ICollection<V> Values { get; } Boolean TryGetValue(K key, out V value);
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V> {}
class Dictionary<K, V> : IDictionary<K, V> {} class SortedDictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(K key, Object make); }
