use std::sync::LazyLock;

use fgd_syntax::{Grammar, vocabulary};

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

pub static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE));

vocabulary! {
    nodes {
        PackageClause = "package_clause",
        ImportSpec = "import_spec",
        Function = "function_declaration",
        Method = "method_declaration",
        Declaration = "type_declaration" | "var_declaration" | "const_declaration",
        TypeSpec = "type_spec",
        TypeAlias = "type_alias",
        ValueSpec = "var_spec" | "const_spec",
        ParameterList = "parameter_list",
        VariadicParameter = "variadic_parameter_declaration",
        StructType = "struct_type",
        InterfaceType = "interface_type",
        MethodElement = "method_elem",
        TypeElement = "type_elem" | "type_constraint",
        FunctionType = "function_type",
        FunctionLiteral = "func_literal",
        Transparent = "pointer_type" | "parenthesized_type" | "parenthesized_expression" | "literal_element",
        SliceType = "slice_type" | "array_type" | "implicit_length_array_type",
        MapType = "map_type",
        ChannelType = "channel_type",
        QualifiedType = "qualified_type",
        GenericType = "generic_type",
        TypeIdentifier = "type_identifier",
        Scope = "block" | "if_statement" | "for_statement" | "expression_switch_statement" | "expression_case"
            | "default_case" | "communication_case",
        TypeSwitch = "type_switch_statement",
        TypeCase = "type_case",
        ShortVariables = "short_var_declaration" | "receive_statement",
        RangeClause = "range_clause",
        Identifier = "identifier",
        ExpressionList = "expression_list",
        Selector = "selector_expression",
        Call = "call_expression",
        VariadicArgument = "variadic_argument",
        Conversion = "type_conversion_expression",
        Assertion = "type_assertion_expression",
        Instantiation = "type_instantiation_expression",
        Index = "index_expression",
        Slice = "slice_expression",
        Unary = "unary_expression",
        Binary = "binary_expression",
        CompositeLiteral = "composite_literal",
        LiteralValue = "literal_value",
        KeyedElement = "keyed_element",
        Nil = "nil",
    }
    tokens {
        Define = ":=",
        Receive = "<-",
    }
    fields {
        Alias = "alias",
        Arguments = "arguments",
        Body = "body",
        Element = "element",
        Member = "field",
        Function = "function",
        Index = "index",
        Key = "key",
        Left = "left",
        Name = "name",
        Operand = "operand",
        Package = "package",
        Parameters = "parameters",
        Path = "path",
        Receiver = "receiver",
        Result = "result",
        Right = "right",
        Type = "type",
        TypeArguments = "type_arguments",
        TypeParameters = "type_parameters",
        Value = "value",
    }
    lexemes {
        String = "interpreted_string_literal" | "raw_string_literal" | "rune_literal",
        Label = "label_name",
        Keyword = "nil" | "true" | "false" | "iota" | "blank_identifier",
    }
}
