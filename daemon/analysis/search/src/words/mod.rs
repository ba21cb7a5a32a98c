//! From text to terms. Documents and queries go through the same steps: words, pieces, normal
//! forms, hashes.

mod cache;
mod split;
mod vocabulary;

use fgd_facts::Name;

pub(crate) use self::cache::{TermCache, with_term_cache};
pub(crate) use self::split::{Piece, for_each_piece, for_each_word, hash_prefix};
pub(crate) use self::vocabulary::{is_filler, normal_form};

/// The hash of a word's normal form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(pub u32);

impl Term {
    /// `None` for a word that is too common or too short to search for.
    pub fn of(piece: &str) -> Option<Term> {
        normal_form(piece, |form| Term(Name::of(form).short()))
    }

    /// The terms under which a symbol is found by how its name starts, the shortest start first.
    /// Case and leading underscores do not count.
    pub fn of_name_starts(name: &str) -> impl Iterator<Item = Term> {
        const LENGTHS: [usize; 3] = [1, 3, 6];
        let name = name.trim_start_matches('_').as_bytes();
        LENGTHS.into_iter().filter_map(move |length| {
            let start = name.get(..length)?.iter();
            let packed = start.fold(0, |packed, byte| {
                packed << 8 | u64::from(byte.to_ascii_lowercase())
            });
            Some(Term(
                (packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32,
            ))
        })
    }
}

/// The searchable words of a text, in order: identifiers split and also whole, lower-cased and
/// stemmed, without stop words. Chinese, Japanese and Korean give each character and each pair.
pub fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    for_each_word(text, |_, word| {
        for_each_piece(word, |_, piece| {
            tokens.extend(normal_form(piece, str::to_owned))
        })
    });
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_split_and_kept_whole() {
        assert_eq!(
            tokens("parseHTTPHeader"),
            ["pars", "http", "header", "parsehttphead"]
        );
        assert_eq!(tokens("__parse_http_header__"), tokens("ParseHttpHeader"));
        assert_eq!(tokens("sha256"), ["sha", "256", "sha256"]);
        assert_eq!(tokens("allowedURLs"), tokens("allowed_urls"));
    }

    #[test]
    fn inflections_and_abbreviations_meet_and_stop_words_go() {
        assert_eq!(
            tokens("how the configuration is loaded"),
            tokens("cfg loading")
        );
        assert_eq!(tokens("0xdeadbeef x 404"), ["404"]);
    }

    #[test]
    fn ideographs_give_characters_and_pairs() {
        assert_eq!(
            tokens("购物车，Größe"),
            ["购", "物", "购物", "车", "物车", "größe"]
        );
    }

    #[test]
    fn the_cache_gives_what_the_plain_steps_give() {
        let mut random = fastrand::Rng::with_seed(1);
        let parts = [
            "a", "Get", "URL", "s", "_", "__", " ", ".", "9", "é", "İ", "车", "の", "—", "running",
            "\n",
        ];
        for _ in 0..2000 {
            let text: String = (0..random.usize(..90))
                .map(|_| parts[random.usize(..parts.len())])
                .collect();
            let mut cached = Vec::new();
            with_term_cache(|cache| cache.for_each_term(&text, |term| cached.push(term)));
            let plain: Vec<_> = tokens(&text)
                .iter()
                .map(|token| Term(Name::of(token).short()))
                .collect();
            assert_eq!(cached, plain, "{text:?}");
        }
    }
}
