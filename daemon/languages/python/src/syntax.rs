use std::sync::LazyLock;

use fgd_syntax::{Grammar, vocabulary};

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

pub static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE));

/// `source` with the defaults of type parameters, as in `class Box[T = int]`, blanked, since the
/// grammar refuses them. `None` when it has none.
pub fn without_type_defaults(source: &str) -> Option<String> {
    let opens_list = |before: &str| {
        let keyword =
            before.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        keyword.len() < before.len()
            && ["class ", "def ", "type "]
                .iter()
                .any(|word| keyword.ends_with(word))
    };
    let (mut repaired, mut depth, mut in_default) =
        (String::with_capacity(source.len()), 0_usize, false);
    for (at, character) in source.char_indices() {
        match (character, depth) {
            ('[', 0) => depth = usize::from(opens_list(&source[..at])),
            ('[' | '(', 1..) => depth += 1,
            (']' | ')', 1..) => depth -= 1,
            _ => {}
        }
        in_default = depth > 0
            && if depth == 1 && "=,".contains(character) {
                character == '='
            } else {
                in_default
            };
        if in_default && character != '\n' {
            repaired.extend(std::iter::repeat_n(' ', character.len_utf8()));
        } else {
            repaired.push(character);
        }
    }
    (repaired != source).then_some(repaired)
}

vocabulary! {
    nodes {
        Import = "import_statement",
        ImportFrom = "import_from_statement",
        FutureImport = "future_import_statement",
        AliasedImport = "aliased_import",
        WildcardImport = "wildcard_import",
        DottedName = "dotted_name",
        Decorated = "decorated_definition",
        Decorator = "decorator",
        Function = "function_definition",
        Class = "class_definition",
        TypeAlias = "type_alias_statement",
        Lambda = "lambda",
        TypedParameter = "typed_parameter",
        DefaultParameter = "default_parameter" | "typed_default_parameter",
        ListSplatPattern = "list_splat_pattern",
        DictionarySplatPattern = "dictionary_splat_pattern",
        KeywordSeparator = "keyword_separator",
        Block = "block",
        ExpressionStatement = "expression_statement",
        Assignment = "assignment",
        NamedExpression = "named_expression",
        Return = "return_statement",
        Raise = "raise_statement",
        Jump = "continue_statement" | "break_statement",
        Yield = "yield",
        Assert = "assert_statement",
        Global = "global_statement" | "nonlocal_statement",
        If = "if_statement" | "while_statement",
        For = "for_statement",
        ForIn = "for_in_clause",
        IfClause = "if_clause",
        WithItem = "with_item",
        Except = "except_clause",
        AsPattern = "as_pattern",
        AsPatternTarget = "as_pattern_target",
        Match = "match_statement",
        CaseClause = "case_clause",
        CasePattern = "case_pattern",
        ClassPattern = "class_pattern",
        KeywordPattern = "keyword_pattern",
        Identifier = "identifier",
        Attribute = "attribute",
        Call = "call",
        Arguments = "argument_list",
        KeywordArgument = "keyword_argument",
        Splat = "list_splat" | "dictionary_splat",
        Subscript = "subscript",
        Slice = "slice",
        Await = "await",
        Parenthesized = "parenthesized_expression",
        Conditional = "conditional_expression",
        BooleanOperator = "boolean_operator",
        Comparison = "comparison_operator",
        NotOperator = "not_operator",
        BinaryOperator = "binary_operator",
        Tuple = "tuple" | "expression_list" | "pattern_list" | "tuple_pattern",
        List = "list" | "list_pattern",
        Set = "set",
        Dictionary = "dictionary",
        Pair = "pair",
        ListComprehension = "list_comprehension",
        SetComprehension = "set_comprehension",
        DictionaryComprehension = "dictionary_comprehension",
        Generator = "generator_expression",
        String = "string",
        ConcatenatedString = "concatenated_string",
        StringContent = "string_content",
        Interpolation = "interpolation",
        Integer = "integer",
        Boolean = "true" | "false",
        None = "none",
        Type = "type",
        GenericType = "generic_type",
        TypeParameters = "type_parameter",
        UnionType = "union_type",
        MemberType = "member_type",
        ConstrainedType = "constrained_type",
    }
    tokens {
        And = "and",
        Bar = "|",
        From = "from",
    }
    fields {
        Alias = "alias",
        Alternative = "alternative",
        Arguments = "arguments",
        Attribute = "attribute",
        Body = "body",
        Condition = "condition",
        Consequence = "consequence",
        Definition = "definition",
        Function = "function",
        Key = "key",
        Left = "left",
        ModuleName = "module_name",
        Name = "name",
        Object = "object",
        Operator = "operator",
        Parameters = "parameters",
        ReturnType = "return_type",
        Right = "right",
        Subject = "subject",
        Subscript = "subscript",
        Superclasses = "superclasses",
        Type = "type",
        TypeParameters = "type_parameters",
        Value = "value",
    }
    lexemes {
        String = "string_content" | "string_start" | "format_specifier" | "type_conversion",
        Keyword = "true" | "false" | "none",
    }
}
