//! One pass over a file's words, then its entries.

use fgd_facts::{DeclKind, Detail, Facts, Flags};
use rustc_hash::FxHashMap;

use super::layout::Run;
use super::postings::{bucket_of, write_entry, write_posting};
use super::{Document, Head, Passage};
use crate::words::{Term, TermCache, with_term_cache};

const TERMS_PER_BUCKET: usize = 6;

pub(super) fn write(
    text: &str,
    runs: &[Run<'_>],
    facts: Option<&Facts>,
    is_generated: bool,
) -> Document {
    let mut writer = Writer {
        is_generated,
        ..Writer::default()
    };
    writer.chains.reserve((text.len() / 16).min(2048));
    writer.links.reserve(text.len() / 8);
    with_term_cache(|cache| {
        for (index, run) in runs.iter().enumerate() {
            let end = runs.get(index + 1).map_or(text.len(), |next| next.start);
            writer.read_passage(cache, &text[run.start..end], run, facts);
        }
    });
    writer.finish(text.len())
}

#[derive(Default)]
struct Writer {
    is_generated: bool,
    passages: Vec<Passage>,
    /// For each term, its first link and its last.
    chains: FxHashMap<Term, (u32, u32)>,
    links: Vec<Link>,
    /// The first link of the passage that is being read.
    first_link: u32,
    length: u32,
}

/// One term in one passage.
struct Link {
    /// The link of the same term in a later passage; zero for none.
    next: u32,
    passage: u32,
    count: u16,
    in_name: bool,
}

impl Writer {
    fn read_passage(
        &mut self,
        cache: &mut TermCache,
        text: &str,
        run: &Run<'_>,
        facts: Option<&Facts>,
    ) {
        let length_before = self.length;
        self.first_link = self.links.len() as u32;
        let mut passage = Passage {
            start: run.start as u32,
            owner: run.counts_for,
            kind: DeclKind::Module,
            is_test: run.is_test,
            is_stub: false,
            name_length: 0,
            length: 0,
        };
        let mut holds_name = false;
        if let Some((detail, facts)) = run.owner.zip(facts) {
            let owner = &facts[run.counts_for];
            (passage.kind, passage.is_stub) = (owner.kind, owner.flags.contains(Flags::STUB));
            holds_name =
                (run.start..run.start + text.len()).contains(&(detail.name.start as usize));
            if holds_name {
                passage.name_length = self.read_name(cache, detail, facts);
            }
        }
        if !self.is_generated {
            let nowhere = Detail::default();
            let Detail { header, doc, .. } = run.owner.unwrap_or(&nowhere);
            cache.for_each_term_at(text, |offset, term| {
                // A signature and a doc comment say what a symbol is for, so their words count
                // twice.
                let offset = (run.start + offset) as u32;
                let count = 1 + u16::from(header.contains(offset) | doc.contains(offset));
                self.add(term, count, false);
            });
        }
        if holds_name || self.length > length_before {
            passage.length = (self.length - length_before).div_ceil(4).min(255) as u8;
            self.passages.push(passage);
        }
    }

    /// Adds a symbol's name, and that of the type around it. Returns how many terms its own has.
    fn read_name(&mut self, cache: &mut TermCache, detail: &Detail, facts: &Facts) -> u8 {
        let is_declaration = facts[detail.decl].kind != DeclKind::Extension;
        cache.for_each_term(facts.text(facts[detail.decl].name), |term| {
            self.add(term, 0, is_declaration)
        });
        let name_length = self.links.len() as u32 - self.first_link;
        for start in Term::of_name_starts(facts.text(facts[detail.decl].name)) {
            self.link(start, 0, false);
        }
        if facts[detail.parent].kind.is_type() || facts[detail.parent].kind == DeclKind::Extension {
            cache.for_each_term(facts.text(facts[detail.parent].name), |term| {
                self.add(term, 1, false)
            });
        }
        name_length.min(255) as u8
    }

    #[inline]
    fn add(&mut self, term: Term, count: u16, in_name: bool) {
        self.length += 1;
        self.link(term, count, in_name);
    }

    /// Records a term without counting it in the text's length.
    #[inline]
    fn link(&mut self, term: Term, count: u16, in_name: bool) {
        let new = self.links.len() as u32;
        let (_, last) = self.chains.entry(term).or_insert((new, new));
        if let Some(link) = self.links.get_mut(*last as usize) {
            if *last >= self.first_link {
                link.count = link.count.saturating_add(count);
                return;
            }
            (link.next, *last) = (new, new);
        }
        self.links.push(Link {
            next: 0,
            passage: self.passages.len() as u32,
            count,
            in_name,
        });
    }

    fn finish(self, text_end: usize) -> Document {
        let mut chains: Vec<_> = self
            .chains
            .iter()
            .map(|(&term, &(first, _))| (term, first))
            .collect();
        chains.sort_unstable_by_key(|chain| chain.0);
        let bucket_count = chains.len().div_ceil(TERMS_PER_BUCKET);
        let mut buckets = Vec::with_capacity(bucket_count);
        let mut entries = Vec::with_capacity(chains.len() * 5 + self.links.len() * 2);
        let mut postings = Vec::new();
        for &(term, first) in &chains {
            buckets.resize(bucket_of(term, bucket_count) + 1, entries.len() as u32);
            postings.clear();
            let mut link = &self.links[first as usize];
            let mut previous = 0;
            loop {
                write_posting(
                    &mut postings,
                    link.passage - previous,
                    link.count.into(),
                    link.in_name,
                );
                if link.next == 0 {
                    break;
                }
                (previous, link) = (link.passage, &self.links[link.next as usize]);
            }
            write_entry(&mut entries, term, &postings);
        }
        buckets.resize(bucket_count, entries.len() as u32);
        let head = Head {
            passages: self.passages[..].into(),
            buckets: buckets.into(),
            term_count: chains.len() as u32,
            length: self.length,
            text_end: text_end as u32,
            is_generated: self.is_generated,
        };
        Document {
            head,
            entries: entries[..].into(),
        }
    }
}
