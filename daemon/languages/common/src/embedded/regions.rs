//! Finds the stretches of a template that stand between delimiters, such as `<%` and `%>`.

use fgd_facts::Span;

/// What opens a region of some kind, and what closes it.
pub type Delimiters<Kind> = (Kind, &'static str, &'static str);

#[derive(Clone, Copy)]
pub struct Region<Kind> {
    pub kind: Kind,
    /// With its delimiters.
    pub whole: Span,
    pub content: Span,
}

/// The regions of `source` in order. Where several of `delimiters` open one, the first counts. An
/// opener that nothing closes is text.
pub fn regions<Kind: Copy>(source: &str, delimiters: &[Delimiters<Kind>]) -> Vec<Region<Kind>> {
    let mut starts_opener = [false; 256];
    for (_, opener, _) in delimiters {
        starts_opener[usize::from(opener.as_bytes()[0])] = true;
    }
    let mut possible = delimiters.to_vec();
    let mut regions = Vec::new();
    let mut offset = 0;
    let may_open = |byte: &u8| starts_opener[usize::from(*byte)];
    while let Some(skipped) = source.as_bytes()[offset..].iter().position(may_open) {
        let start = offset + skipped;
        offset = start + 1;
        let opens_here = |entry: &Delimiters<Kind>| source[start..].starts_with(entry.1);
        let Some(index) = possible.iter().position(opens_here) else {
            continue;
        };
        let (kind, opener, closer) = possible[index];
        let content_start = start + opener.len();
        let Some(length) = source[content_start..].find(closer) else {
            // No later one is closed either, so the rest is not searched again.
            possible.remove(index);
            continue;
        };
        offset = content_start + length + closer.len();
        regions.push(Region {
            kind,
            whole: Span::from(start..offset),
            content: Span::from(content_start..content_start + length),
        });
    }
    regions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_delimiters_that_open_and_close_count() {
        let source = "é {{-- {{ a }} --}} {% open {{ b }} {{ c";
        let delimiters = [(0, "{{--", "--}}"), (1, "{{", "}}"), (2, "{%", "%}")];
        let found = regions(source, &delimiters).into_iter();
        let found: Vec<_> = found
            .map(|region| (region.kind, region.content.text(source)))
            .collect();
        assert_eq!(found, [(0, " {{ a }} "), (1, " b ")]);
    }
}
