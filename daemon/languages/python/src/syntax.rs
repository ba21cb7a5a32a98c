use std::sync::LazyLock;

use fgd_common::Rewrite;
use fgd_facts::{LowerError, Span};
use fgd_syntax::{Grammar, Tree, vocabulary};

pub type Node<'t> = fgd_syntax::Node<'t, Kind>;

pub static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE));

/// Parses `source`. The grammar refuses the defaults of type parameters, as in
/// `class Box[T = int]`, so after an error those are blanked.
pub fn parse(source: &str) -> Result<Tree<Kind>, LowerError> {
    let tree = GRAMMAR.parse(source)?;
    if tree.first_error().is_none() {
        return Ok(tree);
    }
    let code = without_type_defaults(source);
    if code.is_edited() {
        code.parse(&GRAMMAR, &[])
    } else {
        Ok(tree)
    }
}

fn without_type_defaults(source: &str) -> Rewrite<'_> {
    let mut code = Rewrite::new(source);
    let mut depth = 0_usize;
    let mut default_start = None;
    for (at, character) in source.char_indices() {
        if depth == 1
            && matches!(character, ',' | ']')
            && let Some(start) = default_start.take()
        {
            code.blank(Span::from(start..at));
        }
        match (character, depth) {
            ('[', 0) => depth = usize::from(ends_in_declared_name(&source[..at])),
            ('[' | '(', 1..) => depth += 1,
            (']' | ')', 1..) => depth -= 1,
            ('=', 1) => default_start = default_start.or(Some(at)),
            _ => {}
        }
    }
    code
}

fn ends_in_declared_name(text: &str) -> bool {
    let before_name =
        text.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    let keywords = ["class ", "def ", "type "];
    before_name.len() < text.len()
        && keywords
            .iter()
            .any(|keyword| before_name.ends_with(keyword))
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
        AugmentedAssignment = "augmented_assignment",
        Delete = "delete_statement",
        NamedExpression = "named_expression",
        Return = "return_statement",
        Raise = "raise_statement",
        Jump = "continue_statement" | "break_statement",
        Yield = "yield",
        Assert = "assert_statement",
        Global = "global_statement" | "nonlocal_statement",
        If = "if_statement",
        While = "while_statement",
        Try = "try_statement",
        Else = "else_clause",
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
        String = "string_content" | "string_start" | "format_specifier" |  "type_conversion",
        Keyword = "true" | "false" | "none",
    }
}
