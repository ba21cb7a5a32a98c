//! Splits route patterns and URLs into segments, whatever framework spelled them. Segments are
//! in lower case, since several frameworks ignore it.

use crate::wire::HOLE;

pub const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// The method and the path of a request as a user writes it: `POST /api/items/42`, or `/api/items`.
pub fn is_request(text: &str) -> Option<(Option<&'static str>, &str)> {
    let (first, rest) = text.trim().split_once(' ').unwrap_or(("", text.trim()));
    let mut methods = METHODS.into_iter();
    let method = methods.find(|method| method.eq_ignore_ascii_case(first));
    let path = rest.trim_start();
    let is_path = path.starts_with('/') || path.contains("://");
    (is_path && (method.is_some() || first.is_empty())).then_some((method, path))
}

#[derive(Debug, PartialEq)]
pub enum Segment {
    Literal(String),
    /// `{id}`, or `{name}.json` with the text around its parameters.
    Parameter {
        before: String,
        after: String,
    },
    /// `{id?}`
    Optional,
    /// `{path...}`: any number of segments.
    Rest,
}

/// The segments of a route's pattern.
pub fn pattern_segments(pattern: &str) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    // The slash in `(?P<name>[^/]+)` parts nothing.
    for (offset, letter) in pattern.char_indices().chain([(pattern.len(), '/')]) {
        match letter {
            '(' | '{' | '[' | '<' => depth += 1,
            ')' | '}' | ']' | '>' => depth = depth.saturating_sub(1),
            '/' if depth == 0 || offset == pattern.len() => {
                add_segments(&pattern[start..offset], &mut segments);
                start = offset + 1;
            }
            _ => {}
        }
    }
    segments
}

/// In Rails, `stories(/page/:page)` is one segment and two that may be left out, and so is
/// `(:locale)` one.
fn add_segments(written: &str, segments: &mut Vec<Segment>) {
    let group = written
        .find("(/")
        .or_else(|| written.starts_with("(:").then_some(0));
    let (required, optional) = written.split_at(group.unwrap_or(written.len()));
    segments.extend(segment(required));
    let parts = optional
        .split('/')
        .filter(|part| !part.trim_matches('(').is_empty());
    segments.extend(parts.map(|_| Segment::Optional));
}

fn segment(written: &str) -> Option<Segment> {
    /// How frameworks write a parameter that takes slashes.
    const REST_MARKS: [&str; 8] = ["...", "{*", "<path:", ":path}", ">.*", ">.+", "(.*", "(.+"];
    let written = written.trim_start_matches('^').trim_end_matches('$');
    let written = written.trim_end_matches("(.:format)");
    if matches!(written, "" | "?" | "{$}") {
        return None;
    }
    let is_starred = written.starts_with(['*', ':']) && written.contains('*');
    if is_starred || REST_MARKS.iter().any(|mark| written.contains(mark)) {
        return Some(Segment::Rest);
    }
    let is_optional = written.ends_with("?}")
        || written.starts_with("[[")
        || (written.starts_with(':') && written.ends_with('?'));
    if is_optional {
        return Some(Segment::Optional);
    }
    let unescaped = |text: &str| text.replace('\\', "").to_lowercase();
    let Some(start) = written.find(['{', '<', '(', '[', ':', HOLE]) else {
        return Some(Segment::Literal(unescaped(written)));
    };
    let end = written.rfind(['}', '>', ')', ']']);
    let after = end.map_or("", |end| &written[end + 1..]);
    Some(Segment::Parameter {
        before: unescaped(&written[..start]),
        after: unescaped(after.trim_start_matches(['?', '+', '*'])),
    })
}

/// The path of a request. A segment with a [`HOLE`] is only known at run time.
pub struct RequestPath {
    pub segments: Vec<String>,
    /// It starts at the root of the server, not at some base that is configured elsewhere.
    pub is_whole: bool,
    /// It starts with a part that is only known at run time, which may have many segments.
    pub has_unknown_start: bool,
    /// It names a host, which need not be this application.
    pub names_other_host: bool,
}

impl RequestPath {
    /// `/stories.json` as `/stories`, since several frameworks take an ending for the format.
    pub fn without_format(mut self) -> Option<RequestPath> {
        const FORMATS: [&str; 8] = ["json", "xml", "rss", "atom", "csv", "html", "js", "yaml"];
        let last = self.segments.last_mut()?;
        let (name, format) = last.rsplit_once('.')?;
        if !FORMATS.contains(&format) {
            return None;
        }
        last.truncate(name.len());
        self.is_whole = false;
        Some(self)
    }

    pub fn of(url: &str) -> RequestPath {
        let url = url.split(['?', '#']).next().unwrap_or_default();
        let (host, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None => ("", url),
        };
        let is_local = ["localhost", "127.0.0.1", "test"].map(|local| host.starts_with(local));
        let segments = path.trim_start_matches(HOLE).split('/');
        let segments = segments.filter(|segment| !segment.is_empty());
        RequestPath {
            segments: segments.map(with_holes).collect(),
            is_whole: path.is_empty() || path.starts_with('/'),
            has_unknown_start: path.starts_with(HOLE),
            names_other_host: !host.is_empty() && !host.contains(HOLE) && !is_local.contains(&true),
        }
    }
}

/// `{id}`, `:id` and `%d` are filled in before the request is sent.
fn with_holes(segment: &str) -> String {
    let is_format = ["%s", "%d", "%v"].iter().any(|verb| segment.contains(verb));
    if is_format || segment.contains('{') || segment.starts_with(':') {
        HOLE.to_string()
    } else {
        segment.to_lowercase()
    }
}
