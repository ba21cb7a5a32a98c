//! The names that compilers and frameworks derive from other names.

/// `total` as `Total`.
pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// `order_items` as `OrderItems`.
pub fn pascal_case(name: &str) -> String {
    name.split('_').map(capitalised).collect()
}

/// The endings of English plurals, each with that of its singular. The first that fits counts.
const ENDINGS: [(&str, &str); 15] = [
    ("people", "person"),
    ("children", "child"),
    ("movies", "movie"),
    ("series", "series"),
    ("news", "news"),
    ("ies", "y"),
    ("sses", "ss"),
    ("statuses", "status"),
    ("aliases", "alias"),
    ("buses", "bus"),
    ("shes", "sh"),
    ("caches", "cache"),
    ("ches", "ch"),
    ("xes", "x"),
    ("s", ""),
];

/// `stories` as `story`. A word that is no plural stays as it is.
pub fn singular(word: &str) -> String {
    if is_singular_with_s(word) {
        return word.to_owned();
    }
    let mut endings = ENDINGS.iter();
    let found = endings.find_map(|(many, one)| Some(format!("{}{one}", word.strip_suffix(many)?)));
    found.unwrap_or(word.to_owned())
}

/// `story` as `stories`. A plural stays as it is.
pub fn plural(word: &str) -> String {
    if word.ends_with('s') && !is_singular_with_s(word) {
        return word.to_owned();
    }
    if ["ay", "ey", "oy"].iter().any(|end| word.ends_with(end)) {
        return format!("{word}s");
    }
    let mut endings = ENDINGS.iter();
    let found = endings.find_map(|(many, one)| Some(format!("{}{many}", word.strip_suffix(one)?)));
    found.unwrap_or(word.to_owned())
}

fn is_singular_with_s(word: &str) -> bool {
    let endings = ["ss", "status", "alias", "bus"];
    endings.iter().any(|end| word.ends_with(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_noun_goes_to_its_plural_and_back() {
        let nouns = [
            ("story", "stories"),
            ("api_key", "api_keys"),
            ("address", "addresses"),
            ("status", "statuses"),
            ("search", "searches"),
            ("house", "houses"),
            ("menu", "menus"),
            ("news", "news"),
        ];
        for (one, many) in nouns {
            assert_eq!([plural(one), plural(many)], [many, many]);
            assert_eq!([singular(one), singular(many)], [one, one]);
        }
    }
}
