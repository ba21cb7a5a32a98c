//! Works out, from byte offsets, the lines, docs, parents and owners that no language needs to
//! state.

use std::cmp::Reverse;

use super::Builder;
use crate::{Decl, DeclId, DeclKind, Detail, ScopeId, Span, Use};

impl Builder<'_> {
    pub(super) fn assign_positions(&mut self) {
        let newlines: Vec<u32> = memchr::memchr_iter(b'\n', self.source.as_bytes())
            .map(|at| at as u32)
            .collect();
        let line_of =
            |offset: u32| newlines.partition_point(|&newline| newline < offset) as u32 + 1;
        self.facts.syntax_error = self.first_error.map(line_of);

        self.facts.details[1..].sort_by_key(|detail| (detail.span.start, Reverse(detail.span.end)));
        let mut around: Vec<(DeclId, Span)> = Vec::new();
        for index in 0..self.facts.details.len() {
            let mut detail = self.facts.details[index].clone();
            self.decl(detail.decl).detail = index as u32 + 1;
            while around
                .pop_if(|(_, span)| span.end < detail.span.end)
                .is_some()
            {}
            detail.parent = match around.last() {
                Some(&(holder, span))
                    if span != detail.span && self.is_field_of_nameless(detail.decl) =>
                {
                    holder
                }
                _ => self.parent_symbol(detail.decl),
            };
            around.push((detail.decl, detail.span));
            if detail.doc.is_empty() {
                detail.doc = self.doc_above(detail.span.start);
            }
            let last = detail.span.start
                + self.text(detail.span).trim_end().len().saturating_sub(1) as u32;
            [detail.line, detail.first_line, detail.last_line] =
                [detail.name.start, detail.span.start, last].map(line_of);
            self.facts.details[index] = detail;
        }

        self.facts.uses.sort_by_key(|site| site.offset);
        let mut lines_before = 0;
        for site in &mut self.facts.uses {
            lines_before += newlines[lines_before..]
                .iter()
                .take_while(|&&newline| newline < site.offset)
                .count();
            site.line = lines_before as u32 + 1;
        }
        self.facts.anchors.sort_by_key(|anchor| anchor.offset);
        for anchor in &mut self.facts.anchors {
            anchor.line = line_of(anchor.offset);
        }
        let facts = &mut self.facts;
        for sites in [&mut facts.uses, &mut facts.anchors] {
            assign_owners(sites, &facts.details, &facts.decls);
        }
    }

    /// In `server: { port: number }`, only its place says that `port` belongs to `server`.
    fn is_field_of_nameless(&self, decl: DeclId) -> bool {
        let owner = &self.facts[self.facts[self.facts[decl].scope].owner];
        self.facts[decl].kind == DeclKind::Field
            && owner.kind == DeclKind::Object
            && !owner.is_symbol()
    }

    fn parent_symbol(&self, decl: DeclId) -> DeclId {
        let mut scope = self.facts[decl].scope;
        while scope != ScopeId::FILE {
            let owner = self.facts[scope].owner;
            if self.facts[owner].is_symbol() && owner < decl {
                return owner;
            }
            scope = self.facts[scope].parent;
        }
        DeclId::MODULE
    }

    /// The run of comments directly above `offset`, each starting its line.
    fn doc_above(&self, offset: u32) -> Span {
        let mut doc = Span::new(offset, offset);
        while let Some(comment) = self.comment_before(doc.start) {
            let gap = self.text(Span::new(comment.end.saturating_sub(1), doc.start));
            let line_before = self
                .text(Span::new(0, comment.start))
                .trim_end_matches([' ', '\t']);
            if gap.matches('\n').count() > 1
                || !(line_before.is_empty() || line_before.ends_with('\n'))
            {
                break;
            }
            doc = Span::new(
                comment.start,
                if doc.is_empty() { comment.end } else { doc.end },
            );
            if comment.is_empty() {
                break;
            }
        }
        if doc.is_empty() { Span::default() } else { doc }
    }
}

fn assign_owners(uses: &mut [Use], details: &[Detail], decls: &[Decl]) {
    let mut upcoming = details[1..].iter().peekable();
    let mut open: Vec<(DeclId, Span)> = Vec::new();
    let close = |open: &mut Vec<(DeclId, Span)>, offset: u32| {
        while open.pop_if(|(_, span)| !span.contains(offset)).is_some() {}
    };
    for site in uses {
        while let Some(detail) = upcoming.next_if(|detail| detail.span.start <= site.offset) {
            close(&mut open, detail.span.start);
            // In `self.cart = open_cart()` the caller is the method, not the field.
            let is_data = matches!(
                decls[detail.decl.index()].kind,
                DeclKind::Field | DeclKind::Variable
            );
            if !(is_data
                && open
                    .last()
                    .is_some_and(|(outer, _)| decls[outer.index()].kind.is_function()))
            {
                open.push((detail.decl, detail.span));
            }
        }
        close(&mut open, site.offset);
        if site.owner == DeclId::MODULE {
            site.owner = open.last().map_or(DeclId::MODULE, |(owner, _)| *owner);
        }
    }
}
