//! What a test runner runs, as opposed to the helpers around it.

use fgd_facts::path::{self, Role};
use fgd_facts::{DeclId, DeclKind, Flags};
use fgd_graph::{File, Symbol};

/// The innermost test that the symbol is or is in. A test file's top level stands for all its tests.
pub fn test_around(symbol: Symbol<'_>) -> Option<Symbol<'_>> {
    if symbol.decl == DeclId::MODULE {
        return (is_test_file(symbol.file) && holds_tests(symbol.file)).then_some(symbol);
    }
    symbol.lineage().find(|&outer| is_test_case(outer))
}

/// Whether it is a test or serves tests.
pub fn is_test_code(symbol: Symbol<'_>) -> bool {
    is_test_file(symbol.file) || (symbol.is_test() && !tests_go_by_name(symbol.file))
}

pub fn holds_tests(file: File<'_>) -> bool {
    let inherits_tests = |class: Symbol<'_>| {
        class.kind().is_type()
            && class
                .ancestors()
                .into_iter()
                .flat_map(Symbol::members)
                .any(is_test_case)
    };
    let is_test = |symbol: Symbol<'_>| symbol.kind().is_function() && is_test_case(symbol);
    let is_named_like_one = path::role(path::file_name(file.path())) == Role::Test;
    file.symbols().any(is_test)
        // `rules.test.js` or `list_test.c` may run its checks from its top level or from `main`.
        || (is_named_like_one && (!tests_go_by_name(file) || file.symbols().any(inherits_tests)))
}

fn is_test_case(symbol: Symbol<'_>) -> bool {
    // A method `testTotal` may be a test through a base class that its own file says nothing about.
    let is_test_method = || symbol.kind() == DeclKind::Method && symbol.name().starts_with("test");
    let is_marked = symbol.flags().contains(Flags::TEST) && symbol.kind() != DeclKind::Namespace;
    (is_marked || is_test_method()) && is_test_code(symbol)
}

fn is_test_file(file: File<'_>) -> bool {
    path::role(file.path()) == Role::Test
}

/// Whether only its name marks a test, so that a route called `test_email` looks like one.
fn tests_go_by_name(file: File<'_>) -> bool {
    is_python(file)
}

pub fn is_python(file: File<'_>) -> bool {
    path::extension(file.path()) == "py"
}
