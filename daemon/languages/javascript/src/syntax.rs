//! One vocabulary for the three grammars, and the choice between them.

use std::borrow::Cow;
use std::sync::LazyLock;

use fgd_facts::Span;
use fgd_syntax::{Grammar, vocabulary};
use memchr::memmem;

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    JavaScript,
    TypeScript,
    Tsx,
}

impl Dialect {
    /// The dialect of a file extension, or of a script's `lang`.
    pub fn of(extension: &str, source: &str) -> Dialect {
        match extension {
            "ts" | "mts" | "cts" | "typescript" | "uts" => Dialect::TypeScript,
            "tsx" => Dialect::Tsx,
            // Most of Flow's annotations are also TypeScript's.
            _ if source[..source.floor_char_boundary(600)].contains("@flow") => Dialect::Tsx,
            _ => Dialect::JavaScript,
        }
    }

    pub fn grammar(self) -> &'static Grammar<Kind> {
        type Lazy = LazyLock<Grammar<Kind>>;
        static JAVASCRIPT: Lazy = Lazy::new(|| Grammar::new(tree_sitter_javascript::LANGUAGE));
        static TYPESCRIPT: Lazy = Lazy::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
        static TSX: Lazy = Lazy::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));
        match self {
            Dialect::JavaScript => &JAVASCRIPT,
            Dialect::TypeScript => &TYPESCRIPT,
            Dialect::Tsx => &TSX,
        }
    }

    /// `source`, with what the TypeScript grammar stumbles over rewritten in place.
    pub fn parsable(self, source: &str) -> Cow<'_, str> {
        let mut edited = Cow::Borrowed(source);
        if self == Dialect::JavaScript {
            return edited;
        }
        let mut write = |start: usize, text: &str| edited.to_mut().replace_range(start..start + text.len(), text);
        let starts_type_name = |text: &str| text.starts_with(|first: char| first.is_ascii_uppercase() || first == '_');
        for start in memmem::find_iter(source.as_bytes(), "export type *") {
            write(start, "export      *");
        }
        // `import("…")` as a type, where it or its member has type arguments or is one. It becomes one name.
        for start in memmem::find_iter(source.as_bytes(), "import(") {
            let Some(length) = import_type_length(&source[start..]) else { continue };
            if source[..start].ends_with("typeof ")
                || source[start + length..].strip_prefix('.').is_some_and(starts_type_name)
            {
                write(start, &"_".repeat(length));
            }
        }
        // An escaped backtick in a template literal type.
        for start in memmem::find_iter(source.as_bytes(), "\\`").filter(|&start| !source[..start].ends_with('\\')) {
            write(start, "__");
        }
        // The variance in `<in out T>`.
        for (word, blank) in [("in ", "  "), ("out ", "   ")] {
            for start in memmem::find_iter(source.as_bytes(), word) {
                let after = &source[start + word.len()..];
                if starts_type_name(after.strip_prefix("out ").unwrap_or(after))
                    && code_before(source[..start].trim_end_matches("in ")).ends_with(['<', ','])
                {
                    write(start, blank);
                }
            }
        }
        // A generic call signature on a line of its own, where no semicolon has ended the member above.
        for start in memchr::memchr_iter(b'<', source.as_bytes()).filter(|_| self == Dialect::TypeScript) {
            let before = source[..start].trim_end_matches([' ', '\t']);
            if before.ends_with('\n') && before.len() < start {
                let above = code_before(before);
                if above.ends_with(|last| is_identifier_char(last) || ">])}\"'".contains(last))
                    && !above.ends_with("=>")
                {
                    write(start - 1, ";");
                }
            }
        }
        edited
    }
}

/// The length of the `import("…")` that `text` starts with.
fn import_type_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix("import(")?.strip_prefix(['"', '\''])?;
    let end =
        inside.find(['"', '\'', '\n']).filter(|&end| inside[..end].is_ascii() && inside[end + 1..].starts_with(')'))?;
    Some(text.len() - inside.len() + end + 2)
}

/// The specifier in a name that [`Dialect::parsable`] has made of `import("…")`.
pub fn disguised_import(source: &str, name: Span) -> Option<Span> {
    import_type_length(name.text(source))
        .map(|length| Span::new(name.start + "import('".len() as u32, name.start + length as u32 - 2))
}

/// `text` without the white space and comments at its end, as far as those can be told from behind.
fn code_before(text: &str) -> &str {
    const MAX_LOOKBACK: usize = 8192;
    let mut text = &text[text.floor_char_boundary(text.len().saturating_sub(MAX_LOOKBACK))..];
    loop {
        let code = text.trim_ascii_end();
        let ends_line = text[code.len()..].contains('\n');
        let comment = match code.strip_suffix("*/") {
            Some(inside) => memmem::rfind(inside.as_bytes(), b"/*"),
            None if ends_line => {
                let line = code.rfind('\n').map_or(0, |newline| newline + 1);
                code[line..].find("// ").map(|start| line + start)
            }
            None => None,
        };
        match comment {
            Some(start) => text = &code[..start],
            None => return code,
        }
    }
}

/// A name, or the text of a string without its quotes.
pub fn unquoted(node: Node<'_>) -> Span {
    match node.kind() {
        Kind::String | Kind::Template => Span::new(node.start() + 1, node.end().saturating_sub(1)),
        _ => node.span(),
    }
}

/// The name of the member that `object[index]` reads: the text of a string, or else `[index]` as a class declares it.
pub fn key_span(index: Node<'_>) -> Span {
    if index.kind() == Kind::String {
        unquoted(index)
    } else {
        Span::new(index.start().saturating_sub(1), index.end() + 1)
    }
}

/// Where `part`, a slice of `source`, stands in it. An empty part stands nowhere.
pub fn span_within(source: &str, part: &str) -> Span {
    let start = (part.as_ptr() as usize).wrapping_sub(source.as_ptr() as usize);
    if part.is_empty() || start > source.len() { Span::default() } else { Span::from(start..start + part.len()) }
}

pub fn is_identifier_char(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

vocabulary! {
    nodes {
        Import = "import_statement",
        ImportClause = "import_clause",
        ImportRequire = "import_require_clause",
        ImportAlias = "import_alias",
        ImportKeyword = "import",
        NamedImports = "named_imports",
        NamespaceImport = "namespace_import",
        Export = "export_statement",
        ExportClause = "export_clause",
        NamespaceExport = "namespace_export",
        Variables = "lexical_declaration" | "variable_declaration" | "using_declaration",
        FunctionDeclaration = "function_declaration" | "generator_function_declaration" | "function_signature",
        ClassDeclaration = "class_declaration" | "abstract_class_declaration",
        Interface = "interface_declaration",
        TypeAlias = "type_alias_declaration",
        Enum = "enum_declaration",
        Namespace = "internal_module" | "module",
        Ambient = "ambient_declaration",
        Heritage = "class_heritage",
        Extends = "extends_clause",
        Supertypes = "implements_clause" | "extends_type_clause",
        Decorator = "decorator",
        Method = "method_definition" | "method_signature" | "abstract_method_signature",
        Property = "public_field_definition" | "field_definition" | "property_signature",
        CallSignature = "call_signature" | "construct_signature",
        IndexSignature = "index_signature",
        StaticBlock = "class_static_block",
        Accessibility = "accessibility_modifier",
        Parameters = "formal_parameters",
        Parameter = "required_parameter",
        OptionalParameter = "optional_parameter",
        ObjectPattern = "object_pattern",
        ArrayPattern = "array_pattern",
        PairPattern = "pair_pattern",
        DefaultPattern = "assignment_pattern" | "object_assignment_pattern",
        RestPattern = "rest_pattern",
        ShorthandPattern = "shorthand_property_identifier_pattern",
        Block = "statement_block",
        ExpressionStatement = "expression_statement",
        If = "if_statement",
        While = "while_statement",
        For = "for_statement",
        Switch = "switch_statement",
        ForIn = "for_in_statement",
        Catch = "catch_clause",
        Return = "return_statement",
        Exit = "throw_statement" | "break_statement" | "continue_statement",
        Identifier = "identifier",
        Shorthand = "shorthand_property_identifier",
        ComputedName = "computed_property_name",
        This = "this",
        Super = "super",
        Member = "member_expression" | "nested_identifier",
        Subscript = "subscript_expression",
        Call = "call_expression",
        New = "new_expression",
        Arguments = "arguments",
        Spread = "spread_element",
        Function = "function_expression" | "generator_function",
        Arrow = "arrow_function",
        Class = "class",
        Object = "object",
        Pair = "pair",
        Array = "array",
        Assignment = "assignment_expression",
        AugmentedAssignment = "augmented_assignment_expression",
        Binary = "binary_expression",
        Unary = "unary_expression",
        Ternary = "ternary_expression",
        Sequence = "sequence_expression",
        Await = "await_expression",
        Yield = "yield_expression",
        Parenthesized = "parenthesized_expression",
        NonNull = "non_null_expression",
        As = "as_expression",
        Assertion = "type_assertion",
        Satisfies = "satisfies_expression",
        Instantiation = "instantiation_expression",
        String = "string",
        Template = "template_string",
        Substitution = "template_substitution",
        Number = "number",
        Boolean = "true" | "false",
        Regex = "regex",
        Null = "null" | "undefined",
        JsxTag = "jsx_opening_element" | "jsx_self_closing_element",
        JsxClosingTag = "jsx_closing_element",
        JsxAttribute = "jsx_attribute",
        JsxExpression = "jsx_expression",
        TypeName = "type_identifier",
        NestedTypeName = "nested_type_identifier",
        PredefinedType = "predefined_type",
        LiteralType = "literal_type",
        TemplateType = "template_literal_type",
        GenericType = "generic_type",
        WrappedType = "type_annotation" | "opting_type_annotation" | "omitting_type_annotation"
            | "adding_type_annotation" | "parenthesized_type" | "readonly_type" | "optional_type" | "flow_maybe_type"
            | "constraint" | "default_type" | "template_type",
        Predicate = "type_predicate",
        WrappedPredicate = "type_predicate_annotation" | "asserts_annotation" | "asserts",
        UnionType = "union_type",
        IntersectionType = "intersection_type",
        ArrayType = "array_type",
        TupleType = "tuple_type",
        RestType = "rest_type",
        FunctionType = "function_type" | "constructor_type",
        ObjectType = "object_type",
        MappedClause = "mapped_type_clause",
        LookupType = "lookup_type",
        ConditionalType = "conditional_type",
        InferType = "infer_type",
        KeyOf = "index_type_query",
        TypeQuery = "type_query",
        ThisType = "this_type",
        TypeArguments = "type_arguments",
    }
    tokens {
        Static = "static",
        Async = "async",
        Accessor = "get" | "set",
        Readonly = "readonly",
        Star = "*",
        Var = "var",
        Const = "const",
        Let = "let" | "using",
        Default = "default",
        TypeKeyword = "type",
        Of = "of",
        And = "&&",
        Or = "||" | "??",
        Not = "!",
        Equals = "===" | "==",
        Differs = "!==" | "!=",
        InstanceOf = "instanceof",
    }
    fields {
        Alias = "alias",
        Alternative = "alternative",
        Argument = "argument",
        Arguments = "arguments",
        Attribute = "attribute",
        Body = "body",
        Condition = "condition",
        Consequence = "consequence",
        Constraint = "constraint",
        Constructor = "constructor",
        Declaration = "declaration",
        Function = "function",
        Index = "index",
        IndexType = "index_type",
        Key = "key",
        Keyword = "kind",
        Left = "left",
        Module = "module",
        Name = "name",
        Object = "object",
        Parameter = "parameter",
        Parameters = "parameters",
        Pattern = "pattern",
        Property = "property",
        ReturnType = "return_type",
        Right = "right",
        Source = "source",
        Type = "type",
        TypeArguments = "type_arguments",
        TypeParameters = "type_parameters",
        Value = "value",
    }
}
