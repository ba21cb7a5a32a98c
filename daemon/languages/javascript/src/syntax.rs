//! One vocabulary for the three grammars, and the choice between them.

mod repairs;

use std::sync::LazyLock;

use fgd_facts::Span;
use fgd_syntax::{Grammar, vocabulary};

pub use self::repairs::disguised_import;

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
        static TYPESCRIPT: Lazy =
            Lazy::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
        static TSX: Lazy = Lazy::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));
        match self {
            Dialect::JavaScript => &JAVASCRIPT,
            Dialect::TypeScript => &TYPESCRIPT,
            Dialect::Tsx => &TSX,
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

/// The name of the member that `object[index]` reads: the text of a string, or else `[index]` as a
/// class declares it.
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
    if part.is_empty() || start > source.len() {
        Span::default()
    } else {
        Span::from(start..start + part.len())
    }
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
        Update = "update_expression",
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
    lexemes {
        String = "string_fragment" | "escape_sequence" | "regex" | "jsx_text"
            | "html_character_reference" | "hash_bang_line",
        Label = "statement_identifier",
        Keyword = "this" | "super" | "true" | "false" | "null" | "undefined" | "this_type"
            | "import",
    }
}
