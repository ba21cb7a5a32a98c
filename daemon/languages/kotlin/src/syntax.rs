use std::sync::LazyLock;

use fgd_syntax::{Grammar, vocabulary};

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

pub static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_kotlin_ng::LANGUAGE));

vocabulary! {
    nodes {
        Package = "package_header",
        Import = "import",
        Path = "qualified_identifier",
        Class = "class_declaration",
        Object = "object_declaration",
        ObjectLiteral = "object_literal",
        Companion = "companion_object",
        ClassBody = "class_body" | "enum_class_body",
        EnumEntry = "enum_entry",
        TypeAlias = "type_alias",
        Modifiers = "modifiers" | "parameter_modifiers",
        Supertypes = "delegation_specifiers",
        ConstructorInvocation = "constructor_invocation",
        Delegation = "explicit_delegation",
        PrimaryConstructor = "primary_constructor",
        SecondaryConstructor = "secondary_constructor",
        ConstructorDelegation = "constructor_delegation_call",
        Function = "function_declaration",
        AnonymousFunction = "anonymous_function",
        FunctionBody = "function_body",
        Parameters = "function_value_parameters" | "class_parameters",
        Parameter = "parameter" | "class_parameter",
        TypeParameters = "type_parameters",
        Constraints = "type_constraints",
        TypeArguments = "type_arguments",
        Property = "property_declaration",
        Variable = "variable_declaration",
        Variables = "multi_variable_declaration",
        Delegate = "property_delegate",
        Accessor = "getter" | "setter",
        UserType = "user_type",
        TypeWrapper = "nullable_type" | "parenthesized_type" | "non_nullable_type",
        FunctionType = "function_type",
        FunctionTypeParameters = "function_type_parameters",
        Block = "block",
        For = "for_statement",
        Try = "try_expression",
        Catch = "catch_block",
        If = "if_expression",
        When = "when_expression",
        WhenSubject = "when_subject",
        TypeTest = "type_test",
        Return = "return_expression",
        Throw = "throw_expression",
        Identifier = "identifier",
        Label = "label",
        This = "this_expression",
        Super = "super_expression",
        Navigation = "navigation_expression",
        Reference = "callable_reference",
        Call = "call_expression",
        Arguments = "value_arguments",
        TrailingLambda = "annotated_lambda",
        Lambda = "lambda_literal",
        LambdaParameters = "lambda_parameters",
        Spread = "spread_expression",
        Infix = "infix_expression",
        Index = "index_expression",
        Range = "range_expression",
        As = "as_expression",
        Is = "is_expression",
        Binary = "binary_expression",
        Unary = "unary_expression",
        Transparent = "parenthesized_expression" | "labeled_expression",
        Number = "number_literal" | "float_literal",
        Character = "character_literal",
        String = "string_literal" | "multiline_string_literal",
    }
    tokens {
        Interface = "interface",
        Stored = "val" | "var",
        Star = "*",
        Equals = "=",
        Not = "!" | "!is",
        SuperKeyword = "super",
        ThisKeyword = "this",
    }
    fields {
        Condition = "condition",
        Label = "label",
        Name = "name",
    }
    lexemes {
        String = "string_content" | "escape_sequence" | "character_literal" | "shebang",
        Label = "label",
    }
}
