use fgd_facts::{Access, Builder, ExprId};

use crate::{Node, Tree, Vocabulary};

/// One language's walk from syntax to facts.
pub trait Lowering<'s>: Sized {
    type Kind: Vocabulary;

    fn builder(&mut self) -> &mut Builder<'s>;

    /// Lowers a node of any kind, once, and returns its value if it has one. Kinds that the
    /// language has no rule for, `Error` among them, go to [`Lowering::visit_children`]: valid code
    /// can end up inside those.
    fn visit(&mut self, node: Node<'_, Self::Kind>) -> ExprId;

    /// Visits each child for the uses and declarations in it.
    fn visit_children(&mut self, node: Node<'_, Self::Kind>) -> ExprId {
        for child in node.children() {
            self.visit(child);
        }
        ExprId::UNKNOWN
    }

    /// Visits the children of `node` in a block scope of their own.
    fn visit_block(&mut self, node: Node<'_, Self::Kind>) -> ExprId {
        let outer = self.builder().open_block(node);
        self.visit_children(node);
        self.builder().set_scope(outer);
        ExprId::UNKNOWN
    }

    /// Visits each child, and returns their values.
    fn visit_each(&mut self, node: Node<'_, Self::Kind>) -> Vec<ExprId> {
        node.children().map(|child| self.visit(child)).collect()
    }

    fn visit_optional(&mut self, node: Option<Node<'_, Self::Kind>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.visit(node))
    }

    fn visit_field(
        &mut self,
        node: Node<'_, Self::Kind>,
        field: <Self::Kind as Vocabulary>::Field,
    ) -> ExprId {
        self.visit_optional(node.field(field))
    }

    /// Lowers a string literal of the type of `value`, whose children of the kind `hole` are code.
    fn visit_string(
        &mut self,
        node: Node<'_, Self::Kind>,
        hole: Self::Kind,
        value: ExprId,
    ) -> ExprId {
        let mut holes = Vec::new();
        for part in node.children().filter(|part| part.kind() == hole) {
            let values = self.visit_each(part);
            let filling = values.into_iter().find(|value| value.is_known());
            holes.push((part.span(), filling.unwrap_or_default()));
        }
        let content = self.builder().between_quotes(node);
        self.builder().template(content, &holes, value)
    }

    /// Lowers the target of an assignment, whose last name is then written to.
    fn visit_target(&mut self, target: Option<Node<'_, Self::Kind>>, access: Access) -> ExprId {
        let Some(target) = target else {
            return ExprId::UNKNOWN;
        };
        self.builder().assigns(target, access);
        self.visit(target)
    }

    /// Lowers a file or a script in it, noting its comments and its first syntax error.
    fn lower_tree(&mut self, tree: &Tree<Self::Kind>) {
        self.builder().add_comments(&tree.flat.comments);
        if let Some(offset) = tree.first_error() {
            self.builder().syntax_error(offset);
        }
        self.lower_fragment(tree);
    }

    /// Records the strings, keywords and errors of a tree.
    fn note_lexemes(&mut self, tree: &Tree<Self::Kind>) {
        for &(span, lexeme) in tree.flat.lexemes.iter().chain(&tree.flat.edits) {
            self.builder().lexeme(span, lexeme);
        }
    }

    /// Lowers a tree in the current scope, and returns the value of its root.
    fn lower_fragment(&mut self, tree: &Tree<Self::Kind>) -> ExprId {
        self.note_lexemes(tree);
        let value = self.visit(tree.root());
        for &cut in &tree.flat.cuts {
            let node = tree.node(cut);
            let scope = self.builder().scope_at(node.start());
            let outer = self.builder().set_scope(scope);
            self.visit(node);
            self.builder().set_scope(outer);
        }
        value
    }
}
