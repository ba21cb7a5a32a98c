//! A pattern that serves many handlers, such as ASP.NET's `{controller=Home}/{action=Index}/{id?}`.

/// One segment of a pattern, for one handler.
struct Segment<'t> {
    text: &'t str,
    /// It is a parameter that a URL may leave out.
    is_optional: bool,
    /// It is one of the handler's values, and the one that a URL without it gets.
    is_default: bool,
}

/// The patterns that lead to the handler with `values`, which are written as a query is: the whole
/// one, and then each that leaves out a default.
pub fn filled_patterns(template: &str, values: &str) -> Vec<String> {
    let written = template.split('/').filter(|text| !text.is_empty());
    let mut segments: Vec<_> = written.map(|text| fill(text, values)).collect();
    let mut patterns = vec![joined(&segments)];
    while segments.pop_if(|last| last.is_optional).is_some() {}
    while segments.pop_if(|last| last.is_default).is_some() {
        patterns.push(joined(&segments));
    }
    patterns
}

fn fill<'t>(written: &'t str, values: &'t str) -> Segment<'t> {
    let parameter = written.strip_prefix('{').unwrap_or_default();
    let parameter = parameter.trim_end_matches('}');
    let name = parameter.split([':', '=', '?']).next().unwrap_or_default();
    let default = parameter.split_once('=').map(|(_, default)| default);
    let mut pairs = values.split('&').filter_map(|pair| pair.split_once('='));
    match pairs.find(|pair| pair.0 == name) {
        Some((_, value)) => Segment {
            text: value,
            is_optional: false,
            is_default: default.is_some_and(|default| default.eq_ignore_ascii_case(value)),
        },
        None => Segment {
            text: written,
            is_optional: default.is_some() || parameter.ends_with('?'),
            is_default: false,
        },
    }
}

fn joined(segments: &[Segment<'_>]) -> String {
    let texts: Vec<_> = segments.iter().map(|segment| segment.text).collect();
    format!("/{}", texts.join("/"))
}
