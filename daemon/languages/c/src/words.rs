//! What a word can be, by its spelling alone.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    /// Stands in a declaration without being its type or its name.
    Qualifier,
    Primitive,
    /// `struct`, `class`, `union` or `enum`.
    Tag,
    /// A type that is worked out from the parentheses after it.
    TypeOf,
    /// A built-in annotation with parentheses after it.
    Attribute,
    /// Any other keyword.
    Keyword,
    /// Spelled as macros are: in capitals, or starting with two underscores.
    MacroLike,
    Plain,
}

pub fn classify(word: &str, is_cpp: bool) -> Word {
    match word {
        "const" | "volatile" | "static" | "extern" | "inline" | "register" | "typedef"
        | "restrict" | "constexpr" | "__restrict" | "__restrict__" | "__inline" | "__inline__"
        | "__extension__" | "__thread" | "thread_local" | "_Noreturn" | "_Atomic"
        | "__volatile__" | "__volatile" => Word::Qualifier,
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
        | "bool" | "auto" => Word::Primitive,
        "struct" | "union" | "enum" => Word::Tag,
        "typeof" | "__typeof" | "__typeof__" | "decltype" => Word::TypeOf,
        "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "_Pragma"
        | "__pragma" => Word::Attribute,
        "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "return"
        | "goto" | "break" | "continue" | "sizeof" | "alignof" | "_Alignof" | "__alignof__"
        | "asm" | "__asm" | "__asm__" | "_Generic" | "defined" | "static_assert"
        | "_Static_assert" | "__try" | "__except" | "__finally" => Word::Keyword,
        "class" if is_cpp => Word::Tag,
        "virtual" | "explicit" | "friend" | "mutable" | "typename" | "consteval" | "constinit"
        | "override" | "final"
            if is_cpp =>
        {
            Word::Qualifier
        }
        "namespace" | "template" | "using" | "public" | "protected" | "private" | "operator"
        | "new" | "delete" | "this" | "throw" | "try" | "catch" | "noexcept" | "requires"
        | "concept" | "co_await" | "co_return" | "co_yield" | "and" | "or" | "not" | "xor"
        | "typeid" | "static_cast" | "const_cast" | "dynamic_cast" | "reinterpret_cast"
            if is_cpp =>
        {
            Word::Keyword
        }
        _ if word.starts_with("__") || is_capitals(word) => Word::MacroLike,
        _ => Word::Plain,
    }
}

pub fn is_capitals(word: &str) -> bool {
    word.len() > 1
        && !word.bytes().any(|byte| byte.is_ascii_lowercase())
        && word.bytes().any(|byte| byte.is_ascii_uppercase())
}

impl Word {
    pub fn is_name(self) -> bool {
        matches!(self, Word::MacroLike | Word::Plain)
    }
}
