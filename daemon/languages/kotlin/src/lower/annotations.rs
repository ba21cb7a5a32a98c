//! Annotations, which are read from the text: see [`crate::prepare`].

use fgd_facts::{ExprId, Outline, ScopeId, Span};

use fgd_syntax::Lowering;

use super::Lowerer;
use crate::prepare::Annotation;
use crate::syntax::{GRAMMAR, Kind, Node};

impl Lowerer<'_> {
    /// Those before a declaration, and those among its modifiers.
    pub(super) fn annotations_of(&self, declaration: Node<'_>, name: Node<'_>) -> &[Annotation] {
        let before_name = &self.annotations[..self
            .annotations
            .partition_point(|own| own.span.end <= name.start())];
        let mut start = declaration.start();
        let own = before_name.iter().rev().take_while(|annotation| {
            let end = self
                .builder
                .comment_before(start)
                .map_or(start, |comment| comment.start);
            let is_own = self
                .builder
                .text(Span::new(annotation.span.end, end))
                .trim_start()
                .is_empty();
            start = start.min(annotation.span.start);
            is_own && !self.builder.text(annotation.span).starts_with("@file:")
        });
        &before_name[before_name.len() - own.count()..]
    }

    /// Records what each annotation names, as seen from the top of the file.
    pub(super) fn annotation_uses(&mut self) {
        self.builder.set_scope(ScopeId::FILE);
        for Annotation { span, name } in std::mem::take(&mut self.annotations) {
            let class = self.dotted_type(name);
            let args = self.annotation_arguments(name, span);
            self.builder.annotation(class, &args, span);
            if self.builder.text(span).starts_with("@file:")
                && self.builder.text(name).ends_with("JvmName")
            {
                let facade = self.builder.text(span).split('"').nth(1);
                self.builder
                    .outline(Outline::Facade(facade.unwrap_or_default()));
            }
        }
    }

    /// Without its `@`, an annotation with arguments parses as a call.
    fn annotation_arguments(&mut self, name: Span, whole: Span) -> Vec<ExprId> {
        if name.end == whole.end {
            return Vec::new();
        }
        let call = Span::new(name.start, whole.end);
        let Ok(tree) = GRAMMAR.parse_regions(self.builder.source(), &[call]) else {
            return Vec::new();
        };
        self.note_lexemes(&tree);
        let list = tree
            .root()
            .first_child()
            .and_then(|call| call.child(Kind::Arguments));
        let written = self.written_arguments(list);
        let lower = |(keyword, node)| {
            let value = self.visit(node);
            self.builder.argument(keyword, value)
        };
        written.into_iter().map(lower).collect()
    }
}
