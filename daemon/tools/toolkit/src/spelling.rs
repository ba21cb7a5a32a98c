//! The ways in which people and tools write a symbol's name.

use fgd_facts::{DeclKind, path};
use fgd_graph::Symbol;

/// A name and what qualifies it, outermost first.
pub struct Spelling {
    qualifiers: Vec<String>,
    pub name: String,
    /// The last name of each type in a parameter list that follows the name.
    parameters: Option<Vec<String>>,
}

/// How well a spelling fits a symbol. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It gives the whole qualified name.
    Whole,
    /// It gives the end of the qualified name.
    End,
    /// It gives the qualified name after parts of the path.
    WithModule,
}

impl Spelling {
    /// Reads `A.b`, `A::b`, `A/b`, `A#b`, `A\b`, `A->b` and `(*A).b`. Type arguments and an index
    /// in brackets are dropped.
    pub fn parse(written: &str) -> Spelling {
        // An operator's own name is made of the characters that are dropped elsewhere.
        let operator = ["::operator", ".operator"]
            .iter()
            .find_map(|mark| written.rfind(mark).map(|at| (at, mark)));
        let (qualified, operator) = match operator {
            Some((at, mark)) if !written.ends_with(|last: char| last.is_alphanumeric()) => (
                &written[..at],
                Some(&written[at + mark.len() - "operator".len()..]),
            ),
            _ => (written, None),
        };
        let plain = without_brackets(qualified).replace("->", ".");
        let mut parts = Vec::new();
        for part in plain.split(['.', ':', '/', '\\']).map(str::trim) {
            // A leading `#` belongs to a private name.
            let (owner, member) = part
                .split_once('#')
                .filter(|(owner, _)| !owner.is_empty())
                .unwrap_or((part, ""));
            parts.extend(
                [owner, member]
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .map(str::to_owned),
            );
        }
        let name = operator
            .map(str::to_owned)
            .or_else(|| parts.pop())
            .unwrap_or_default();
        parts.retain(|part| !matches!(part.as_str(), "crate" | "self" | "super" | "prototype"));
        Spelling {
            qualifiers: parts,
            name,
            parameters: parameter_types(qualified),
        }
    }

    /// The spelling of what qualifies the name.
    pub fn owner(&self) -> Option<Spelling> {
        let (name, qualifiers) = self.qualifiers.split_last()?;
        Some(Spelling {
            qualifiers: qualifiers.to_vec(),
            name: name.clone(),
            parameters: None,
        })
    }

    /// The spelling without a first qualifier that is the name of the project's folder, or that
    /// name less its version.
    pub fn inside(&self, project: &str) -> Option<Spelling> {
        let (first, rest) = self.qualifiers.split_first()?;
        let project = project.replace('-', "_");
        let version = project
            .strip_prefix(first.as_str())?
            .trim_start_matches(['_', '@', 'v']);
        let is_project = version
            .chars()
            .next()
            .is_none_or(|first| first.is_ascii_digit());
        is_project.then(|| Spelling {
            qualifiers: rest.to_vec(),
            name: self.name.clone(),
            parameters: self.parameters.clone(),
        })
    }

    /// Whether it has a parameter list, and each of its types is named in the parameter that
    /// `written` has there.
    pub fn has_parameters(&self, written: impl FnOnce() -> String) -> bool {
        self.parameters.as_ref().is_some_and(|types| {
            let written = without_brackets(&written());
            let mut pairs = written.split(',').zip(types);
            written.split(',').count() == types.len()
                && pairs.all(|(parameter, ty)| words(parameter).any(|word| word == ty))
        })
    }

    pub fn is_qualified(&self) -> bool {
        !self.qualifiers.is_empty()
    }

    /// Whether the qualifiers fit a symbol that has the name.
    pub fn fit(&self, symbol: Symbol<'_>) -> Option<Fit> {
        let mut unmatched = self.qualifiers.as_slice();
        for outer in symbol
            .lineage()
            .skip(1)
            .filter(|outer| !outer.name().is_empty())
        {
            match unmatched.split_last() {
                None => return Some(Fit::End),
                Some((last, before)) if last == outer.name() => unmatched = before,
                Some(_) if outer.kind() == DeclKind::Namespace => {}
                Some(_) => return None,
            }
        }
        if unmatched.is_empty() {
            return Some(Fit::Whole);
        }
        // A package or a namespace that the file declares need not be in its path.
        if symbol
            .file
            .facts()
            .packages()
            .any(|declared| words(declared).eq(unmatched))
        {
            return Some(Fit::WithModule);
        }
        let file = symbol.file.path();
        let mut segments = path::parent(file).split('/').chain([path::stem(file)]);
        let is_segment = |qualifier: &String| {
            segments.any(|segment| segment.replace('-', "_") == qualifier.replace('-', "_"))
        };
        unmatched.iter().all(is_segment).then_some(Fit::WithModule)
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

fn parameter_types(written: &str) -> Option<Vec<String>> {
    let list = without_brackets(written.strip_suffix(')')?.rsplit_once('(')?.1);
    let last_name = |ty| words(ty).next_back().map(str::to_owned);
    // Empty brackets only say that the name is a function's.
    Some(list.split(',').filter_map(last_name).collect()).filter(|types: &Vec<_>| !types.is_empty())
}

fn without_brackets(written: &str) -> String {
    let receiver = written
        .split_once(").")
        .filter(|(before, _)| before.starts_with('(') || before.contains(".("));
    let unwrapped =
        receiver.map(|(before, after)| format!("{}.{after}", before.replace(['(', '*'], "")));
    let mut depth = 0_usize;
    let keep = |character: &char| {
        let outside = depth == 0;
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' if depth > 0 => depth -= 1,
            _ => return outside,
        }
        false
    };
    unwrapped
        .as_deref()
        .unwrap_or(written)
        .trim_start_matches('@')
        .chars()
        .filter(keep)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_parts() {
        let spellings = "Cart::total Cart/total /Cart/total[1] Cart#total Cart->total \
             (*Cart).total Cart<T,U<V>>::total Cart.total() Cart.total(int,List<A>) \
             crate::Cart::total Cart.prototype.total \\Cart::total";
        for written in spellings.split_whitespace() {
            let Spelling {
                qualifiers, name, ..
            } = Spelling::parse(written);
            assert_eq!(
                (qualifiers.join(" "), name),
                ("Cart".to_owned(), "total".to_owned()),
                "{written}"
            );
        }
    }

    #[test]
    fn operators_and_private_names_keep_their_marks() {
        assert_eq!(Spelling::parse("Slice::operator[]").name, "operator[]");
        assert_eq!(Spelling::parse("Cart.#items").name, "#items");
    }
}
