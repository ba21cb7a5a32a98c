use std::sync::LazyLock;

use fgd_common::Rewrite;
use fgd_facts::{LowerError, Span};
use fgd_syntax::{Grammar, Tree, vocabulary};

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

pub static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE));

/// The prefixes of the types that the grammar cannot read as expressions.
const TYPE_STARTS: [&str; 8] = [
    "[",
    "*",
    "<-",
    "map[",
    "chan ",
    "func(",
    "struct",
    "interface",
];

/// Parses `source`. The grammar wants a type after `new`, so after an error `new("x")` is made a
/// plain call.
pub fn parse(source: &str) -> Result<Tree<Kind>, LowerError> {
    let tree = GRAMMAR.parse(source)?;
    if tree.first_error().is_none() {
        return Ok(tree);
    }
    let mut code = Rewrite::new(source);
    for (at, call) in source.match_indices("new(") {
        let argument = &source[at + call.len()..];
        if !TYPE_STARTS.iter().any(|start| argument.starts_with(start)) {
            code.put(Span::from(at..at + call.len()), "New(");
        }
    }
    if code.is_edited() {
        code.parse(&GRAMMAR, &[])
    } else {
        Ok(tree)
    }
}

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
        String = "interpreted_string_literal" | "raw_string_literal",
        Assignment = "assignment_statement",
        Update = "inc_statement" | "dec_statement",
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
        Tag = "tag",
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
