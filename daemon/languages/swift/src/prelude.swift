// The standard types that calls chain through. Only what carries a type is spelled out.
// Nothing declares `Unseen`: it stands for all the members and overloads that are left out.

// Optionals are erased, so any value may be one.
protocol Any {
    func map<U>(_ transform: (Self) -> U) -> U
    func flatMap<U>(_ transform: (Self) -> U) -> U
}

protocol Sequence<Element>: Unseen {
    var first: Element { get }
    var last: Element { get }
    var lazy: Self { get }
    var count: Int { get }
    var isEmpty: Bool { get }
    func first(where test: (Element) -> Bool) -> Element
    func last(where test: (Element) -> Bool) -> Element
    func firstIndex(where test: (Element) -> Bool) -> Int
    func contains(where test: (Element) -> Bool) -> Bool
    func contains(_ element: Element) -> Bool
    func allSatisfy(_ test: (Element) -> Bool) -> Bool
    func filter(_ test: (Element) -> Bool) -> Self
    func forEach(_ body: (Element) -> Void)
    func map<U>(_ transform: (Element) -> U) -> Array<U>
    func compactMap<U>(_ transform: (Element) -> U) -> Array<U>
    func flatMap<U>(_ transform: (Element) -> Sequence<U>) -> Array<U>
    func reduce<U>(_ first: U, _ next: (U, Element) -> U) -> U
    func reduce<U>(into first: U, _ next: (U, Element) -> Void) -> U
    func sorted(by order: (Element, Element) -> Bool = nil) -> Array<Element>
    func min(by order: (Element, Element) -> Bool = nil) -> Element
    func max(by order: (Element, Element) -> Bool = nil) -> Element
    func reversed() -> Array<Element>
    func dropFirst(_ count: Int = 1) -> Array<Element>
    func dropLast(_ count: Int = 1) -> Array<Element>
    func prefix(_ count: Int) -> Array<Element>
    func suffix(_ count: Int) -> Array<Element>
    func enumerated() -> Array<(offset: Int, element: Element)>
    func makeIterator() -> Iterator<Element>
}
struct Iterator<Element> {
    func next() -> Element {}
}
protocol Collection<Element>: Sequence<Element> {
    subscript(_ position: Int) -> Element { get }
}
struct Array<Element>: Collection<Element> {
    init(_ items: Sequence<Element> = [])
    init(repeating: Element, count: Int)
    func append(_ element: Element) {}
    func append(contentsOf elements: Sequence<Element>) {}
    func insert(_ element: Element, at position: Int) {}
    func remove(at position: Int) -> Element {}
    func removeFirst() -> Element {}
    func removeLast() -> Element {}
    func popLast() -> Element {}
    func removeAll(where test: (Element) -> Bool = nil) {}
    func sort(by order: (Element, Element) -> Bool = nil) {}
}
struct ContiguousArray<Element>: Array<Element> {}
struct ArraySlice<Element>: Array<Element> {}
struct Set<Element>: Collection<Element> {
    init(_ items: Sequence<Element> = [])
    func insert(_ element: Element) {}
}
struct Dictionary<Key, Value>: Collection<(key: Key, value: Value)> {
    var keys: Array<Key> { get }
    var values: Array<Value> { get }
    subscript(_ key: Key, default fallback: Value = nil) -> Value { get }
    func removeValue(forKey key: Key) -> Value {}
    func mapValues<U>(_ transform: (Value) -> U) -> Dictionary<Key, U> {}
    func compactMapValues<U>(_ transform: (Value) -> U) -> Dictionary<Key, U> {}
}
enum Result<Success, Failure>: Unseen {
    case success(Success)
    case failure(Failure)
    func get() -> Success {}
}
struct String: Unseen {
    func lowercased() -> String {}
    func uppercased() -> String {}
    func trimmingCharacters(in set: Unseen) -> String {}
    func replacingOccurrences(of: String, with: String) -> String {}
    func components(separatedBy: Unseen) -> Array<String> {}
}
struct Int: Unseen {}
struct Bool: Unseen {}

func zip<A, B>(_ a: Sequence<A>, _ b: Sequence<B>) -> Array<(A, B)> {}
func min<T>(_ values: T...) -> T {}
func max<T>(_ values: T...) -> T {}
func abs<T>(_ value: T) -> T {}
func XCTUnwrap<T>(_ value: T) -> T {}
