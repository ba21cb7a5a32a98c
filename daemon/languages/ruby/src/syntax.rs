use std::sync::LazyLock;

use fgd_syntax::{Grammar, vocabulary};

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

pub static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_ruby::LANGUAGE));

vocabulary! {
    nodes {
        Module = "module",
        Class = "class",
        SingletonClass = "singleton_class",
        Method = "method",
        SingletonMethod = "singleton_method",
        Alias = "alias",
        OptionalParameter = "optional_parameter",
        KeywordParameter = "keyword_parameter",
        RestParameter = "splat_parameter" | "forward_parameter",
        KeywordRestParameter = "hash_splat_parameter",
        BlockParameter = "block_parameter",
        Block = "block" | "do_block" | "lambda",
        Sequence = "body_statement" | "block_body" | "then" | "else" | "begin" | "parenthesized_statements",
        Rescue = "rescue",
        Ensure = "ensure",
        Branch = "if" | "elsif" | "conditional" | "if_modifier",
        Case = "case" | "case_match",
        When = "when" | "in_clause",
        Pattern = "array_pattern" | "find_pattern" | "hash_pattern" | "as_pattern" | "alternative_pattern"
            | "parenthesized_pattern",
        KeywordPattern = "keyword_pattern",
        Match = "match_pattern" | "test_pattern",
        Yield = "yield",
        Return = "return",
        Assignment = "assignment" | "operator_assignment",
        Targets = "left_assignment_list" | "destructured_left_assignment" | "destructured_parameter" | "rest_assignment"
            | "exception_variable",
        For = "for",
        Binary = "binary",
        Call = "call",
        Super = "super",
        Identifier = "identifier",
        Constant = "constant",
        ScopeResolution = "scope_resolution",
        InstanceVariable = "instance_variable" | "class_variable",
        Itself = "self",
        Nil = "nil",
        Pair = "pair",
        Splat = "splat_argument" | "hash_splat_argument" | "forward_argument",
        BlockArgument = "block_argument",
        Symbol = "simple_symbol",
        String = "string",
        StringContent = "string_content",
        Array = "array" | "string_array" | "symbol_array",
        Hash = "hash",
        Integer = "integer",
        Unless = "unless" | "unless_modifier",
        Loop = "while" | "until" | "while_modifier" | "until_modifier",
        Jump = "next" | "break",
        Unary = "unary",
        Interpolation = "interpolation",
        Key = "hash_key_symbol",
        Word = "bare_string" | "bare_symbol",
    }
    tokens {
        And = "&&" | "and",
        Not = "!" | "not",
        Or = "||" | "or",
        Assign = "=" | "||=",
    }
    fields {
        Alias = "alias",
        Alternative = "alternative",
        Arguments = "arguments",
        Block = "block",
        Body = "body",
        Condition = "condition",
        Consequence = "consequence",
        Exceptions = "exceptions",
        Key = "key",
        Left = "left",
        Method = "method",
        Name = "name",
        Object = "object",
        Parameters = "parameters",
        Pattern = "pattern",
        Receiver = "receiver",
        Right = "right",
        Scope = "scope",
        Superclass = "superclass",
        Value = "value",
        Variable = "variable",
    }
    lexemes {
        String = "string_content" | "escape_sequence" | "heredoc_content" | "heredoc_beginning"
            | "heredoc_end" | "simple_symbol" | "hash_key_symbol" | "character" | "uninterpreted",
        Local = "global_variable",
        Unparsed = "regex",
        Keyword = "self" | "nil" | "true" | "false" | "super" | "file" | "line" | "encoding",
    }
}
