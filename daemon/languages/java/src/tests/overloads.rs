//! Which overload a call means.

use super::check;

#[test]
fn by_arity_and_by_type() {
    check(
        r#"
//- Out.java
class Out {
    void put() {}
    void put(int a) {}
    void put(long a) {}
    void put(String a) {}
    void put(Object a) {}
    void put(char[] a) {}
    void put(Cart a) {}
    void run(short small, Integer boxed, Gift gift, Object[] all, String text) {
        put();              // -> Out.put:2
        put(small);         // -> Out.put:3
        put(1 + 2L);        // -> Out.put:4
        put(1 + "a");       // -> Out.put:5
        put(boxed);         // -> Out.put:6
        put(all);           // -> Out.put:6
        put(1.5);           // -> Out.put:6
        put((Object) gift); // -> Out.put:6
        put(text.toCharArray()); // -> Out.put:7; external
        put(gift);          // -> Out.put:8
        put(missing);       // -> ambiguous
    }
}
class Cart {}
class Gift extends Cart {}
"#,
    );
}

#[test]
fn widening_then_boxing_then_gathering() {
    check(
        r#"
//- Out.java
class Out {
    void a(long n) {}
    void a(Integer n) {}
    void b(Integer n) {}
    void b(int... n) {}
    void c(String... all) {}
    void c(Object... all) {}
    void d(Object any) {}
    void d(String text) {}
    void run(String[] words) {
        a(1);        // -> Out.a:2
        b(1);        // -> Out.b:4
        b(1, 2);     // -> Out.b:5
        c("a", "b"); // -> Out.c:6
        c(words);    // -> Out.c:6
        c("a", 1);   // -> Out.c:7
        d(null);     // -> Out.d:9
    }
}
"#,
    );
}

#[test]
fn inherited_private_and_library_overloads() {
    check(
        r#"
//- Base.java
class Base {
    void put(int a) {}
    void put(Object a) {}
    private void put(String a) {}
}
//- Out.java
class Out extends Base {
    void put(int a) {}
    boolean equals(int a, int b) {}
    void run() {
        put(1);       // -> Out.put
        put("a");     // -> Base.java Base.put:3
        equals(this); // -> external
    }
}
"#,
    );
}

#[test]
fn by_library_hierarchy_and_by_the_shape_of_a_lambda() {
    check(
        r#"
//- Out.java
import java.util.*;
import java.util.function.*;
class Out {
    void all(Iterable<?> a) {}
    void all(Collection<?> a) {}
    void all(Map<?, ?> a) {}
    void on(Runnable a) {}
    void on(Supplier<String> a) {}
    void on(Consumer<String> a) {}
    void run(ArrayList<String> list) {
        all(list);       // -> Out.all:5
        on(() -> {});    // -> Out.on:7
        on(() -> "a");   // -> Out.on:8
        on(text -> {});  // -> Out.on:9
    }
}
"#,
    );
}

#[test]
fn a_bound_that_names_its_own_parameter_still_decides() {
    check(
        r#"
//- Sorter.java
class Sorter implements java.io.Serializable {
    <T extends Comparable<T>> void sort(T item) {}
    void sort(int[] items) {}
    void run(Sorter other) {
        sort("text");     // -> Sorter.sort:2
        other.removed();  // -> ?
    }
}
"#,
    );
}
