//! Macro definitions and invocations, in the forms that [`crate::macros`] gave them.

use std::ops::Range;

use fgd_facts::{
    DeclKind, Expr, ExprId, Lexeme, Namespace, Outline, ScopeKind, Span, Specifier, UseKind,
};
use fgd_syntax::Lowering;

use super::Lowerer;
use super::token_trees::Words;
use crate::cfg;
use crate::macros::{Bindings, Definition, Expansion, Invocation};

use crate::syntax::{Field, Kind, Node};

/// One round of writing out a transcriber.
pub(super) struct Expanding<'s> {
    pub invocation: Span,
    bindings: &'s Bindings<'s>,
    /// The uses in function bodies stand in the macro's definition, so they are recorded once only.
    has_bodies: bool,
}

impl<'s> Lowerer<'s> {
    /// If `body` is the input of a macro or its definition, lowers it as that.
    pub(super) fn respelled_items(&mut self, body: Node<'_>) -> bool {
        if let Some(definition) = self.macros.definitions.get(&body.start()) {
            self.builder.lexeme(body, Lexeme::Unparsed);
            self.macro_definition(definition, body.end());
            return true;
        }
        let Some((invocation, name)) = self.invoked(body) else {
            return false;
        };
        let scope = self.builder.scope();
        if let Some(expansion) = &invocation.expansion {
            let first_new = self.builder.facts().scopes.len();
            self.expand(expansion, body.span());
            // The items go into the module that the macro writes around them.
            let home = expansion.splice.map(|offset| self.builder.scope_at(offset));
            let home = home.filter(|&home| {
                home.index() >= first_new && self.builder.facts()[home].kind == ScopeKind::Module
            });
            self.builder.set_scope(home.unwrap_or(scope));
        }
        let outer = std::mem::replace(&mut self.wrapper, name);
        let first = self.builder.next_decl();
        self.conditions.push(name);
        self.statements(body);
        self.conditions.pop();
        self.builder
            .conditional(first, name, cfg::wrapper_holds(name));
        self.wrapper = outer;
        self.builder.set_scope(scope);
        true
    }

    /// If `arguments` are the input of a macro, its value.
    pub(super) fn respelled_call(&mut self, arguments: Node<'_>) -> Option<ExprId> {
        let (_, name) = self.invoked(arguments)?;
        // In `width = 3` the name is the macro's own.
        let mut values = Vec::new();
        for arg in arguments.children() {
            values.push(match (arg.kind(), arg.field(Field::Left)) {
                (Kind::Assignment, Some(name)) => {
                    self.builder.lexeme(name, Lexeme::Unparsed);
                    self.visit_field(arg, Field::Right)
                }
                _ => self.visit(arg),
            });
        }
        self.format_captures(name, arguments);
        if matches!(name, "pin" | "pin_mut")
            && self.tokens.text(self.tokens.at(arguments.end())) == ";"
        {
            let is_statement = matches!(
                self.tokens
                    .before(self.macros.invocations[&arguments.start()].path.start),
                ";" | "{" | "}"
            );
            for (variable, &value) in arguments
                .children()
                .zip(&values)
                .filter(|(arg, _)| is_statement && arg.kind() == Kind::Identifier)
            {
                let pinned = self.container("Pin", value);
                self.pattern(variable, pinned, arguments.end());
            }
        }
        Some(self.macro_value(name, &values))
    }

    fn macro_value(&mut self, name: &str, args: &[ExprId]) -> ExprId {
        if matches!(name, "join" | "try_join") {
            let mut results: Vec<_> = args
                .iter()
                .map(|&future| self.builder.invoke(future, "__await", &[]))
                .collect();
            if name == "join" {
                return self.builder.tuple(&results);
            }
            results
                .iter_mut()
                .for_each(|result| *result = self.builder.invoke(*result, "__try", &[]));
            let all = self.builder.tuple(&results);
            return self.container("Result", all);
        }
        let known = self.builder.builtin("__Macros", &[]);
        self.builder.invoke(known, name, &args[..args.len().min(1)])
    }

    /// If `block` is the input of a macro, its value. In `select!`, `pattern = future` starts an
    /// arm.
    pub(super) fn respelled_block(&mut self, block: Node<'_>) -> Option<ExprId> {
        let (_, name) = self.invoked(block)?;
        if !name.starts_with("select") {
            let values = self.operands(block);
            return Some(self.macro_value(name, &values));
        }
        let outside = self.builder.scope();
        let mut result = ExprId::UNKNOWN;
        for statement in block.children() {
            let is_handler = self.tokens.before(self.tokens.at(statement.start())) == "=>";
            if !is_handler
                && let Some(arm) = statement.child(Kind::Assignment)
                && let Some(pattern) = arm.field(Field::Left)
            {
                self.builder.set_scope(outside);
                let future = self.visit_field(arm, Field::Right);
                let output = self.builder.invoke(future, "__await", &[]);
                self.builder.open_block(Span::new(arm.start(), block.end()));
                self.pattern(pattern, output, 0);
            } else {
                let value = self.visit(statement);
                result = if is_handler && !result.is_known() {
                    value
                } else {
                    result
                };
            }
        }
        Some(result)
    }

    pub(super) fn opaque_invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some((invocation, _)) = node
            .child(Kind::TokenTree)
            .and_then(|input| self.invoked(input))
        else {
            return ExprId::UNKNOWN;
        };
        if !self.tokens.is_quotation(invocation.path.end - 1) {
            self.token_uses(self.tokens.inside(invocation.open()), Words::All);
        }
        if let Some(expansion) = &invocation.expansion {
            self.expand(expansion, node.span());
        }
        ExprId::UNKNOWN
    }

    fn expand(&mut self, expansion: &'s Expansion<'s>, invocation: Span) {
        let root = self.root;
        let offset = expansion.transcriber;
        let Some(body) = *self
            .transcribers
            .entry(offset)
            .or_insert_with(|| declarations_at(root, offset))
        else {
            return;
        };
        for (round, bindings) in (1..).zip(&expansion.rounds) {
            let has_bodies = expansion.is_last && round == expansion.rounds.len();
            let outer = self.expanding.replace(Expanding {
                invocation,
                bindings,
                has_bodies,
            });
            self.statements(body);
            self.expanding = outer;
        }
    }

    pub(super) fn lowers_bodies(&self) -> bool {
        self.expanding
            .as_ref()
            .is_none_or(|expanding| expanding.has_bodies)
    }

    /// The tokens that a metavariable stands for.
    pub(super) fn fragment(&self, name: &str) -> Option<Range<usize>> {
        self.expanding
            .as_ref()?
            .bindings
            .iter()
            .find(|binding| binding.0 == name)
            .map(|binding| binding.1.clone())
    }

    /// If `input` is that of an invocation, records the use of its macro, and returns it with the
    /// macro's name.
    fn invoked(&mut self, input: Node<'_>) -> Option<(&'s Invocation<'s>, &'s str)> {
        let invocation = self.macros.invocations.get(&input.start())?;
        self.macro_use(invocation.path.clone(), UseKind::Macro);
        Some((invocation, self.tokens.before(invocation.path.end)))
    }

    /// A macro is found by its path like any item, or else by its name alone, as `#[macro_use]` has
    /// it.
    pub(super) fn macro_use(&mut self, path: Range<usize>, kind: UseKind) -> ExprId {
        let name = self.tokens.before(path.end);
        let span = self.tokens.span(path.end - 1);
        let imported = self.token_path(path, Namespace::MACRO);
        let home = self.import(Specifier::MacroHome(name));
        let by_name = self.builder.quiet_member(home, name, Namespace::MACRO);
        let found = self.builder.expr(Expr::Either(imported, by_name));
        self.builder.record(found, span, kind)
    }

    fn macro_definition(&mut self, definition: &Definition, end: u32) {
        let start = self.tokens.span(definition.keyword).start;
        let name = self.tokens.span(definition.keyword + 2);
        let decl = self.hidden(DeclKind::Macro, self.builder.text(name));
        self.builder.expose(
            decl,
            name,
            Span::new(self.attributes.start.unwrap_or(start), end),
        );
        self.builder.detail(decl).header = Span::new(start, name.end);
        let rules = self.tokens.inside(definition.keyword + 3);
        if let Some(holds) = cfg::passes_items(self.tokens, rules.clone()) {
            let name = self.builder.text(name);
            self.builder.outline(Outline::Condition { name, holds });
        }
        self.mark_if_verbatim(self.builder.text(name), rules);
        if self.scope_kind() == ScopeKind::Module {
            let is_exported = self.attributes.is_exported_macro;
            self.builder.outline(Outline::Macro {
                within: &self.inline_path(),
                name: self.builder.text(name),
                is_exported,
            });
        }
        definition
            .unexpanded
            .iter()
            .for_each(|&open| self.token_uses(self.tokens.inside(open), Words::Items));
    }
}

fn declarations_at(root: Node<'_>, offset: u32) -> Option<Node<'_>> {
    let mut descent = std::iter::successors(Some(root), |node| {
        node.children().find(|child| child.span().contains(offset))
    });
    descent.find(|node| node.kind() == Kind::Declarations && node.start() == offset)
}
