use std::sync::LazyLock;

use fgd_syntax::{Grammar, vocabulary};

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

pub static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_swift::LANGUAGE));

vocabulary! {
    nodes {
        Import = "import_declaration",
        TypeDeclaration = "class_declaration" | "protocol_declaration",
        Inheritance = "inheritance_specifier",
        TypeParameters = "type_parameters",
        TypeParameter = "type_parameter",
        Constraints = "type_constraints",
        TypeAlias = "typealias_declaration",
        AssociatedType = "associatedtype_declaration",
        Cases = "enum_entry",
        Payload = "enum_type_parameters",
        Function = "function_declaration" | "protocol_function_declaration",
        Initializer = "init_declaration",
        Deinitializer = "deinit_declaration",
        Subscript = "subscript_declaration",
        Parameter = "parameter",
        Property = "property_declaration" | "protocol_property_declaration",
        Accessors = "computed_property" | "willset_didset_block",
        Accessor = "computed_getter" | "computed_setter" | "computed_modify" | "willset_clause" | "didset_clause",
        Modifiers = "modifiers",
        Attribute = "attribute",

        Identifier = "simple_identifier" | "type_identifier",
        DottedName = "identifier",
        UserType = "user_type",
        TypeArguments = "type_arguments",
        Annotation = "type_annotation",
        WrappedType = "optional_type" | "opaque_type" | "existential_type",
        ArrayType = "array_type",
        DictionaryType = "dictionary_type",
        TupleType = "tuple_type",
        FunctionType = "function_type",
        Composition = "protocol_composition_type",
        Metatype = "metatype",

        Statements = "statements",
        If = "if_statement" | "while_statement" | "repeat_while_statement",
        Guard = "guard_statement",
        Else = "else",
        For = "for_statement",
        Switch = "switch_statement",
        SwitchEntry = "switch_entry",
        SwitchPattern = "switch_pattern",
        Catch = "catch_block",
        Jump = "control_transfer_statement",
        Pattern = "pattern",
        Binding = "value_binding_pattern",

        SelfValue = "self_expression",
        Super = "super_expression",
        Navigation = "navigation_expression",
        Call = "call_expression" | "constructor_expression",
        CallSuffix = "call_suffix" | "constructor_suffix",
        Arguments = "value_arguments",
        Macro = "macro_invocation",
        Label = "value_argument_label",
        Lambda = "lambda_literal",
        Capture = "capture_list_item",
        LambdaParameters = "lambda_function_type_parameters",
        Prefix = "prefix_expression",
        Postfix = "postfix_expression",
        Transparent = "try_expression" | "await_expression" | "directly_assignable_expression",
        Arithmetic = "additive_expression" | "multiplicative_expression" | "bitwise_operation",
        Coalescing = "nil_coalescing_expression",
        Condition = "equality_expression" | "comparison_expression" | "conjunction_expression" | "disjunction_expression",
        OtherOperator = "infix_expression" | "range_expression" | "open_start_range_expression",
        Ternary = "ternary_expression",
        Assignment = "assignment",
        Cast = "as_expression",
        Tuple = "tuple_expression",
        Array = "array_literal",
        Dictionary = "dictionary_literal",
        KeyPath = "key_path_expression",
        Text = "line_string_literal" | "multi_line_string_literal" | "raw_string_literal",
        Boolean = "boolean_literal",
        Nil = "nil_literal",
        Interpolation = "interpolated_expression",
    }
    tokens {
        Class = "class" | "actor",
        Struct = "struct",
        Enum = "enum",
        Protocol = "protocol",
        Extension = "extension",
        Keyword = "func" | "init" | "deinit" | "subscript",
        Comma = ",",
        Dot = ".",
        Equals = "=",
        Open = "(",
        Close = ")",
        Variadic = "...",
    }
    fields {
        Body = "body",
        BoundIdentifier = "bound_identifier",
        Captures = "captures",
        Collection = "collection",
        ComputedValue = "computed_value",
        DefaultValue = "default_value",
        Error = "error",
        ExternalName = "external_name",
        Item = "item",
        Name = "name",
        Operation = "operation",
        ReferenceSpecifier = "reference_specifier",
        Suffix = "suffix",
        Type = "type",
        Value = "value",
    }
    lexemes {
        String = "line_str_text" | "multi_line_str_text" | "raw_str_part" | "raw_str_end_part"
            | "str_escaped_char" | "regex_literal" | "shebang_line",
        Label = "statement_label",
        Unparsed = "attribute",
        Keyword = "nil_literal" | "nil"
            | "else" | "throws" | "default_keyword" | "where_keyword" | "catch_keyword"
            | "throw_keyword" | "wildcard_pattern",
    }
}
