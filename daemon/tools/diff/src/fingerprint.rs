use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::Sketch;

/// Below this share of common text, two symbols are different ones.
const LEAST_LIKENESS: f32 = 0.5;
/// How far ahead of the next the best candidate must be.
const CLEAR_LEAD: f32 = 0.25;

/// A symbol's name and the hashes of its text. No hash covers its own name, its position or blank
/// lines. Notes and checkpoints store these, so neither the fields nor the hashes may change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Qualified; empty for a file.
    pub name: String,
    /// Where the last part of the name starts.
    pub last: usize,
    pub kind: Cow<'static, str>,
    pub signature: u64,
    /// Leaves out the symbols inside it, so that one edit changes one body.
    pub body: u64,
    /// Signature, body and the symbols inside it.
    pub whole: u64,
    pub sketch: Sketch,
}

impl Fingerprint {
    pub fn last_name(&self) -> &str {
        self.name.get(self.last..).unwrap_or("")
    }

    /// How surely `later` is this symbol under another name or in another place; none when it is
    /// not.
    pub fn likeness(&self, later: &Fingerprint, is_same_file: bool) -> Option<f32> {
        if self.kind != later.kind {
            return None;
        }
        let is_telling = self.sketch.is_telling() && later.sketch.is_telling();
        let is_namesake = self.last_name() == later.last_name();
        let is_neighbour =
            is_same_file && self.name.get(..self.last) == later.name.get(..later.last);
        // Many symbols share a text as short as `= 0`, so it needs the name or the place as well.
        let shared_text =
            if self.whole == later.whole && (is_telling || is_namesake || is_neighbour) {
                1.0 + CLEAR_LEAD
            } else if is_telling {
                self.sketch.similarity(&later.sketch)
            } else {
                return None;
            };
        let name_bonus = if is_namesake { CLEAR_LEAD } else { 0.0 };
        (shared_text >= LEAST_LIKENESS).then_some(shared_text + name_bonus)
    }
}

/// The candidate whose likeness is clearly the highest, if one's is.
pub fn clear_winner<T>(candidates: impl IntoIterator<Item = (f32, T)>) -> Option<T> {
    let mut candidates: Vec<_> = candidates.into_iter().collect();
    candidates.sort_by(|left, right| left.0.total_cmp(&right.0));
    let (best, winner) = candidates.pop()?;
    let is_clear = candidates
        .last()
        .is_none_or(|(next, _)| best - next >= CLEAR_LEAD);
    is_clear.then_some(winner)
}

/// A qualified name in a form that fgd's and FastGraph's spellings share: `Stack<T>::push` and
/// `Stack.push` both give `Stack.push`.
pub fn dotted(name: &str) -> String {
    // The brackets of `operator<` are no type arguments.
    let (owner, operator) = name.split_at(name.find("operator").unwrap_or(name.len()));
    let mut plain = String::with_capacity(name.len());
    let mut depth = 0_usize;
    for character in owner.chars() {
        match character {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    plain.replace("::", ".") + operator
}

#[cfg(test)]
mod tests {
    use fgd_facts::Name;

    use crate::Sketch;

    /// Users' notes and checkpoints hold these hashes. If the resolver needs another hash, this
    /// crate and the notes must keep the old one.
    #[test]
    fn the_hashes_that_are_stored_never_change() {
        let cart = Name::of("Cart");
        assert_eq!(cart.0, 0xef1d_9013_848a_032e);
        assert_eq!(cart.child(Name::of("total")).0, 0x7d17_5276_04d0_41b7);
        assert_eq!(cart.with(7).short(), 0x3ca9_1d78);
        let mut sketch = Sketch::default();
        sketch.add_text("return net * 2");
        assert_eq!(
            sketch.hashes(),
            [5_409_919, 7_399_953, 7_830_092, 9_905_320]
        );
    }
}
