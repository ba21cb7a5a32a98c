//! Calls, `new` and the calls that define tests.

use fgd_facts::{DeclKind, Expr, ExprId, Flags, Namespace, ScopeId, Special, UseKind};
use fgd_syntax::Lowering;

use super::sites::{Exposure, Site};
use super::{CLASS, Lowerer};
use crate::syntax::{Field, Kind, Node, unquoted};

/// The functions that define a test or a group of them in Jest, Vitest, Mocha, Jasmine, AVA, QUnit,
/// Deno and node:test.
const TEST_FUNCTIONS: [&str; 12] = [
    "test",
    "it",
    "describe",
    "suite",
    "context",
    "specify",
    "fit",
    "xit",
    "fdescribe",
    "xdescribe",
    "Deno.test",
    "QUnit.test",
];
/// What may follow them, as in `it.each(…)` or `test.describe.serial`.
const TEST_MODIFIERS: [&str; 17] = [
    "only",
    "skip",
    "each",
    "for",
    "todo",
    "concurrent",
    "sequential",
    "serial",
    "parallel",
    "failing",
    "fails",
    "skipIf",
    "runIf",
    "describe",
    "effect",
    "scoped",
    "live",
];
/// The usual names of functions that return the function which they are given, or one like it. The
/// name only decides that the result is a symbol, as a local function is.
const WRAPPERS: [&str; 9] = [
    "useCallback",
    "useEffectEvent",
    "useEventCallback",
    "useDebouncedCallback",
    "useMemoizedFn",
    "memo",
    "forwardRef",
    "debounce",
    "throttle",
];

impl<'s> Lowerer<'s> {
    /// Whether `node` is a call like `useCallback(() => …)`.
    pub(super) fn wraps_function(&self, node: Node<'_>) -> bool {
        let Some(callee) = node.field(Field::Function) else {
            return false;
        };
        let name = callee.field(Field::Property).unwrap_or(callee);
        WRAPPERS.contains(&self.builder.text(name))
    }

    pub(super) fn call(&mut self, node: Node<'_>) -> ExprId {
        match node.field(Field::Function) {
            Some(function) => self
                .required(node)
                .or_else(|| self.component_options(node, false))
                .unwrap_or_else(|| self.call_of(function, node)),
            None => self.visit_children(node),
        }
    }

    fn call_of(&mut self, function: Node<'_>, node: Node<'_>) -> ExprId {
        // The grammar reads `await load<T>()` as a call of `await load`.
        if let (Kind::Await | Kind::Unary, Some(operand)) =
            (function.kind(), function.first_child())
        {
            let result = self.call_of(operand, node);
            return self.awaited(result);
        }
        let callee = match function.kind() {
            Kind::Super => self.super_constructor(function),
            _ => self.reference(function, Namespace::VALUE),
        };
        let callee = self.with_type_arguments(callee, node);
        let args = self.arguments(node);
        self.note_push(function, &args);
        self.call_with(callee, &args)
    }

    /// Makes the call, and tells lambdas that lie deeper in an argument, as in `pipe(map(x => …))`,
    /// what it expects.
    fn call_with(&mut self, callee: ExprId, args: &[ExprId]) -> ExprId {
        let call = self.builder.call(callee, args);
        for (index, &arg) in (0..u16::MAX).zip(args) {
            if matches!(
                self.builder.facts()[arg],
                Expr::Union(..) | Expr::Tuple(_) | Expr::Collection { .. }
            ) || !self.untyped_lambdas(arg).is_empty()
            {
                let expected = self.builder.expr(Expr::Argument { call, index });
                self.expect(arg, expected);
            }
        }
        call
    }

    /// The nearest constructor above the current class, or else the class that it extends.
    fn super_constructor(&mut self, keyword: Node<'_>) -> ExprId {
        let Some(class) = self.function.receiver.class else {
            return ExprId::UNKNOWN;
        };
        let above = self.builder.expr(Expr::Super(class));
        let constructor =
            self.builder
                .quiet_member(above, Special::Constructor.text(), Namespace::all());
        let base = self
            .builder
            .facts()
            .list(self.builder.facts()[class].bases)
            .first()
            .copied()
            .unwrap_or_default();
        let base = if let Expr::Apply { base, .. } = self.builder.facts()[base] {
            base
        } else {
            base
        };
        let callee = self.builder.expr(Expr::Either(constructor, base));
        self.builder.record(callee, keyword, UseKind::Read)
    }

    pub(super) fn construction(&mut self, node: Node<'_>) -> ExprId {
        let Some(class) = node.field(Field::Constructor) else {
            return self.visit_children(node);
        };
        let class = self.reference(class, CLASS);
        let callee = self.with_type_arguments(class, node);
        let args = self.arguments(node);
        self.call_with(callee, &args)
    }

    fn arguments(&mut self, call: Node<'_>) -> Vec<ExprId> {
        let Some(list) = call.field(Field::Arguments) else {
            return Vec::new();
        };
        if list.kind() != Kind::Arguments {
            self.visit(list);
            return vec![self.builder.expr(Expr::Spread)];
        }
        let argument = |argument: Node<'_>| match argument.kind() {
            Kind::Object if self.function.scope != ScopeId::FILE => {
                self.object_literal(argument, Exposure::Hidden)
            }
            _ => self.visit(argument),
        };
        list.children().map(argument).collect()
    }

    /// If `call` defines a test, lowers it inside a symbol that is named by its title.
    pub(super) fn test_definition(&mut self, call: Node<'_>) -> Option<()> {
        let mut arguments = call.field(Field::Arguments)?.children();
        let title = arguments
            .next()
            .filter(|title| matches!(title.kind(), Kind::String | Kind::Template))?;
        let callback =
            arguments.find(|argument| matches!(argument.kind(), Kind::Arrow | Kind::Function))?;
        self.is_test_function(call.field(Field::Function)?)
            .then_some(())?;
        let name = self
            .builder
            .text(unquoted(title))
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty())
            .unwrap_or("test");
        let site = Site {
            name,
            name_span: unquoted(title),
            flags: Flags::TEST,
            ..self.nameless(call, Exposure::Functions)
        };
        let test = self.declare(DeclKind::Function, site);
        self.builder.body_starts(
            test,
            callback.field(Field::Body).unwrap_or(callback).start(),
        );
        let outer = self.builder.open_body(test, call);
        self.call(call);
        self.builder.set_scope(outer);
        Some(())
    }

    fn is_test_function(&self, callee: Node<'_>) -> bool {
        let is_modifier = |name: Node<'_>| TEST_MODIFIERS.contains(&self.builder.text(name));
        let inner = match callee.kind() {
            Kind::Call => callee.field(Field::Function),
            Kind::Member if callee.field(Field::Property).is_some_and(is_modifier) => {
                callee.field(Field::Object)
            }
            _ => return TEST_FUNCTIONS.contains(&self.builder.text(callee)),
        };
        inner.is_some_and(|inner| self.is_test_function(inner))
    }
}
