use fgd_facts::{Builder, ExprId};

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

    /// Lowers a file or a script in it, noting its comments and its first syntax error.
    fn lower_tree(&mut self, tree: &Tree<Self::Kind>) {
        self.builder().add_comments(&tree.flat.comments);
        if let Some(offset) = tree.first_error() {
            self.builder().syntax_error(offset);
        }
        self.lower_fragment(tree);
    }

    /// Lowers a tree in the current scope, and returns the value of its root.
    fn lower_fragment(&mut self, tree: &Tree<Self::Kind>) -> ExprId {
        for &(span, lexeme) in &tree.flat.lexemes {
            self.builder().lexeme(span, lexeme);
        }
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
