use std::sync::LazyLock;

use fgd_syntax::{Grammar, vocabulary};

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

pub static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_php::LANGUAGE_PHP));

vocabulary! {
    nodes {
        Namespace = "namespace_definition",
        NamespaceName = "namespace_name",
        Imports = "namespace_use_declaration",
        ImportClause = "namespace_use_clause",
        Include = "include_expression" | "include_once_expression" | "require_expression" | "require_once_expression",
        Class = "class_declaration",
        Interface = "interface_declaration",
        Trait = "trait_declaration",
        Enum = "enum_declaration",
        AnonymousClass = "anonymous_class",
        Supertypes = "base_clause" | "class_interface_clause",
        TraitUse = "use_declaration",
        TraitRules = "use_list",
        Renaming = "use_as_clause",
        Hooks = "property_hook_list",
        Statement = "expression_statement",
        Match = "match_expression",
        Attribute = "attribute",
        Function = "function_definition" | "method_declaration",
        Closure = "anonymous_function" | "arrow_function",
        VariadicParameter = "variadic_parameter",
        PromotedParameter = "property_promotion_parameter",
        Properties = "property_declaration",
        PropertyElement = "property_element",
        Constants = "const_declaration",
        ConstantElement = "const_element",
        EnumCase = "enum_case",
        Static = "static_modifier",
        Visibility = "visibility_modifier",
        TypeWrapper = "named_type" | "optional_type",
        UnionType = "union_type" | "type_list" | "disjunctive_normal_form_type",
        IntersectionType = "intersection_type",
        Name = "name" | "qualified_name" | "relative_scope",
        Variable = "variable_name",
        Assignment = "assignment_expression" | "reference_assignment_expression",
        Destructuring = "list_literal",
        ByReference = "by_ref",
        Foreach = "foreach_statement",
        Pair = "pair",
        Catch = "catch_clause",
        If = "if_statement",
        Block = "compound_statement" | "colon_block",
        Return = "return_statement",
        Exit = "continue_statement" | "break_statement",
        Throw = "throw_expression",
        FunctionCall = "function_call_expression",
        MethodCall = "member_call_expression" | "nullsafe_member_call_expression",
        StaticCall = "scoped_call_expression",
        New = "object_creation_expression",
        Arguments = "arguments",
        Unpacking = "variadic_unpacking" | "variadic_placeholder",
        Property = "member_access_expression" | "nullsafe_member_access_expression",
        StaticProperty = "scoped_property_access_expression",
        ClassConstant = "class_constant_access_expression",
        Subscript = "subscript_expression",
        Array = "array_creation_expression",
        Conditional = "conditional_expression",
        Binary = "binary_expression",
        Unary = "unary_op_expression",
        Transparent = "parenthesized_expression" | "clone_expression" | "error_suppression_expression",
        String = "string" | "encapsed_string",
        Null = "null",
        While = "while_statement" | "for_statement" | "do_statement",


        Try = "try_statement",
        Switch = "switch_block",
        Update = "update_expression",
        AugmentedAssignment = "augmented_assignment_expression",
        Text = "string_content" | "escape_sequence",
        Label = "named_label_statement" | "goto_statement",
        Case = "case_statement" | "default_statement",
    }
    tokens {
        InstanceOf = "instanceof",
        And = "&&" | "and",
        Or = "||" | "or",
        Coalesce = "??",
        Not = "!",
    }
    fields {
        Alias = "alias",
        Alternative = "alternative",
        Arguments = "arguments",
        Attributes = "attributes",
        Body = "body",
        Condition = "condition",
        Default = "default_value",
        Function = "function",
        Left = "left",
        Name = "name",
        Object = "object",
        Parameters = "parameters",
        ReturnType = "return_type",
        Right = "right",
        Scope = "scope",
        Type = "type",
    }
    lexemes {
        String = "string_content" | "nowdoc_string" | "escape_sequence" | "heredoc_start"
            | "heredoc_end",
        Template = "text",
        Local = "variable_name",
        Keyword = "null" | "boolean" | "php_tag" | "primitive_type" | "cast_type" | "var_modifier"
            | "bottom_type" | "relative_scope" | "declare_directive",
    }
}
