//! The fingerprints of one file's symbols. Each byte of the file counts for one symbol.

use fgd_facts::{DeclId, DeclKind, Detail, Facts, Name, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Fingerprint;

/// The file itself, then its symbols in source order. An `impl` block is no symbol here: its head
/// counts for the file.
pub type Outline = Vec<Item>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub fingerprint: Fingerprint,
    pub decl: DeclId,
    pub line: u32,
    /// The position of the item that it is a member of; 0 for the file.
    pub parent: usize,
}

/// Without the text, a symbol is known by its length and the names that it uses, which misses some
/// edits.
pub fn outline(facts: &Facts, separator: &str, text: Option<&str>) -> Outline {
    let details: Vec<_> = facts
        .details
        .iter()
        .filter(|detail| facts[detail.decl].kind != DeclKind::Extension)
        .collect();
    let positions: FxHashMap<_, _> = details
        .iter()
        .enumerate()
        .map(|(position, detail)| (detail.decl, position))
        .collect();
    let mut items: Outline = details
        .iter()
        .map(|detail| named_item(facts, detail, separator, &positions))
        .collect();

    let holders = holders(&details);
    // `self.total = 0` declares a field, but it is a statement of the method around it.
    let is_statement = |position: usize| {
        is_data(facts[details[position].decl].kind)
            && facts[details[holders[position]].decl].kind.is_function()
    };
    let mut holes = vec![Vec::new(); details.len()];
    for position in (1..details.len()).filter(|&position| !is_statement(position)) {
        holes[holders[position]].push(extent(details[position]));
    }
    for ((item, detail), holes) in items.iter_mut().zip(&details).zip(holes) {
        match text {
            Some(text) => hash_text(
                &mut item.fingerprint,
                facts[detail.decl].kind,
                detail,
                holes,
                text,
            ),
            None => hash_lengths(&mut item.fingerprint, facts, detail, holes.is_empty()),
        }
    }
    if text.is_none() {
        for site in &facts.uses {
            let owner = positions.get(&site.owner).copied().unwrap_or(0);
            let name = facts.name(site.name);
            let fingerprint = &mut items[owner].fingerprint;
            fingerprint.body = Name(fingerprint.body).child(name).0;
            fingerprint.sketch.add(name.short());
        }
    }

    // Members come after their holders, so going backwards finishes each before it is added to one.
    for position in (0..items.len()).rev() {
        let (before, rest) = items.split_at_mut(position);
        let fingerprint = &mut rest[0].fingerprint;
        fingerprint.whole = Name(fingerprint.whole)
            .with(fingerprint.signature)
            .with(fingerprint.body)
            .0;
        if is_statement(position) {
            fingerprint.signature = 0;
            fingerprint.body = 0;
        } else if let Some(holder) = before.get_mut(holders[position]) {
            add_member(&mut holder.fingerprint, fingerprint);
        }
    }
    items
}

fn add_member(holder: &mut Fingerprint, member: &Fingerprint) {
    // In some languages a constructor is renamed with its class.
    let is_constructor = member.kind == DeclKind::Constructor.label();
    let name = if is_constructor {
        ""
    } else {
        member.last_name()
    };
    holder.whole = Name(holder.whole)
        .child(Name::of(name))
        .with(member.whole)
        .0;
    holder.sketch.merge(&member.sketch);
}

fn named_item(
    facts: &Facts,
    detail: &Detail,
    separator: &str,
    positions: &FxHashMap<DeclId, usize>,
) -> Item {
    let lineage = std::iter::successors(Some(detail), |inner| facts.detail(inner.parent));
    let lineage = lineage
        .map(|detail| detail.decl)
        .take_while(|&decl| decl != DeclId::MODULE);
    let mut parts: Vec<_> = lineage
        .clone()
        .map(|decl| facts.text(facts[decl].name))
        .filter(|part| !part.is_empty())
        .collect();
    parts.reverse();
    let name = parts.join(separator);
    let last = name.len() - parts.last().map_or(0, |part| part.len());
    Item {
        fingerprint: Fingerprint {
            name,
            last,
            kind: facts[detail.decl].kind.label().into(),
            ..Fingerprint::default()
        },
        decl: detail.decl,
        line: detail.line,
        parent: lineage
            .skip(1)
            .find_map(|outer| positions.get(&outer).copied())
            .unwrap_or(0),
    }
}

/// For each symbol, the position of the innermost other one whose text holds it.
fn holders(details: &[&Detail]) -> Vec<usize> {
    let mut open: Vec<usize> = Vec::new();
    let holder = |(position, detail): (usize, &&Detail)| {
        while open
            .pop_if(|outer| details[*outer].span.end <= detail.span.start)
            .is_some()
        {}
        let holder = open.last().copied().unwrap_or(0);
        open.push(position);
        holder
    };
    details.iter().enumerate().map(holder).collect()
}

fn is_data(kind: DeclKind) -> bool {
    matches!(
        kind,
        DeclKind::Variable | DeclKind::Field | DeclKind::Object | DeclKind::Variant
    )
}

/// A definition with the comment that documents it.
fn extent(detail: &Detail) -> Span {
    if detail.doc.is_empty() {
        return detail.span;
    }
    Span::new(
        detail.span.start.min(detail.doc.start),
        detail.span.end.max(detail.doc.end),
    )
}

fn hash_text(
    fingerprint: &mut Fingerprint,
    kind: DeclKind,
    detail: &Detail,
    mut holes: Vec<Span>,
    text: &str,
) {
    let mut header = detail.header;
    let name = detail.name;
    if is_data(kind)
        && let Some(value) = Span::new(name.end, header.end).text(text).find('=')
    {
        header.end = name.end + value as u32;
    }
    // How a signature is wrapped, and a comma that wrapping adds, change nothing.
    let around_name = [
        Span::new(header.start, name.start),
        Span::new(name.end.max(header.start), header.end),
    ];
    let signature: String = around_name
        .iter()
        .flat_map(|part| part.text(text).split_whitespace())
        .collect();
    fingerprint.signature = Name::of(&signature.replace(",)", ")")).0;

    let whole = if detail.decl == DeclId::MODULE {
        Span::from(0..text.len())
    } else {
        extent(detail)
    };
    let before = Span::new(0, whole.start).text(text);
    let indent = before.len() - before.trim_end_matches([' ', '\t']).len();
    holes.extend([header, name, Span::new(whole.end, whole.end)]);
    holes.sort_unstable();
    let mut from = whole.start;
    for hole in holes {
        let piece = Span::new(from, hole.start.min(whole.end)).text(text);
        from = from.max(hole.end);
        fingerprint.sketch.add_text(piece);
        for line in piece.lines().filter(|line| {
            line.contains(|mark: char| !mark.is_whitespace() && !",;".contains(mark))
        }) {
            let margin = line.len() - line.trim_start_matches([' ', '\t']).len();
            fingerprint.body = xxhash_rust::xxh3::xxh3_64_with_seed(
                line[margin.min(indent)..].trim_end().as_bytes(),
                fingerprint.body,
            );
        }
    }
}

fn hash_lengths(fingerprint: &mut Fingerprint, facts: &Facts, detail: &Detail, is_leaf: bool) {
    let length = |span: Span| u64::from(span.end.saturating_sub(span.start));
    let header = if is_data(facts[detail.decl].kind) {
        detail.name
    } else {
        detail.header
    };
    let parameters = facts
        .params(detail.decl)
        .map(|parameter| facts.name(facts[parameter].name));
    fingerprint.signature = parameters
        .fold(
            Name(length(header).saturating_sub(length(detail.name))),
            Name::child,
        )
        .0;
    fingerprint.body = if is_leaf {
        length(extent(detail)).saturating_sub(length(header))
    } else {
        0
    };
}
