//! Swift syntax to facts. Optionals are erased: `T?` is `T`.

mod calls;
mod control;
mod declarations;
mod expressions;
mod functions;
mod patterns;
mod properties;
mod types;

use fgd_common::InactiveCode;
use fgd_facts::{Builder, DeclId, ExprId, Facts, Flags, Lexeme, LowerError, Namespace, UseKind};
use fgd_syntax::Lowering;

use crate::RULES;
use crate::prepare::prepare;
use crate::syntax::{GRAMMAR, Kind, Node};

/// The namespace of a callee that is given argument labels. Only a declared function takes those,
/// so a variable of the same name does not hide it. Swift's macros are never looked up, which
/// leaves their namespace free.
const LABELLED: Namespace = Namespace::MACRO;

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let (code, inactive) = prepare(source);
    let tree = code.parse(&GRAMMAR, &[])?;
    let mut lowerer = Lowerer {
        builder: Builder::new(source, &RULES),
        expected: ExprId::UNKNOWN,
        body: Body::default(),
        member_flags: Flags::empty(),
        stored: Vec::new(),
        inactive,
        imports_xctest: false,
    };
    let standard = lowerer.builder.import("Swift");
    lowerer.builder.alias("*", standard, Flags::FILE_LOCAL);
    lowerer.lower_tree(&tree);
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    /// A value of the type that the context wants, which is where a leading `.name` is looked up.
    expected: ExprId,
    body: Body,
    /// What the members of the current extension have without saying so.
    member_flags: Flags,
    /// The stored properties of the current type, and whether each has a default.
    stored: Vec<(DeclId, bool)>,
    inactive: InactiveCode,
    imports_xctest: bool,
}

/// What is known about the function, accessor or closure being lowered.
#[derive(Default)]
struct Body {
    /// A value of its return type.
    wanted: ExprId,
    /// The first value that it returns.
    returned: ExprId,
    /// The closure, if it is one that declares no parameters, and its `$0`, `$1` so far.
    shorthands: Option<(DeclId, Vec<DeclId>)>,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        self.visit_expecting(node, ExprId::UNKNOWN)
    }
}

impl Lowerer<'_> {
    fn visit_expecting(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let outer = std::mem::replace(&mut self.expected, expected);
        let value = self.dispatch(node);
        self.expected = outer;
        if node.kind() == Kind::Lambda && expected.is_known() {
            self.builder.expect(value, expected);
        }
        value
    }

    fn dispatch(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Import => self.import(node),
            Kind::TypeDeclaration => self.type_declaration(node),
            Kind::TypeAlias | Kind::AssociatedType => self.type_alias(node),
            Kind::Cases => self.cases(node),
            Kind::Function | Kind::Initializer | Kind::Deinitializer | Kind::Subscript => {
                self.function(node)
            }
            Kind::Property => self.property(node),
            Kind::Label => self.builder.lexeme(node, Lexeme::Label),
            Kind::Attribute => _ = self.attribute(node),
            Kind::Modifiers => {}
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }

    fn import(&mut self, node: Node<'_>) {
        let Some(name) = node.child(Kind::DottedName).and_then(Node::first_child) else {
            return;
        };
        let text = self.builder.text(name);
        let module = self.builder.import(self.builder.text(name));
        self.imports_xctest |= text == "XCTest";
        self.builder.record(module, name, UseKind::Import);
        let is_exported = self.builder.text(node).starts_with("@_exported");
        self.builder.alias(
            "*",
            module,
            if is_exported {
                Flags::empty()
            } else {
                Flags::FILE_LOCAL
            },
        );
    }
}
