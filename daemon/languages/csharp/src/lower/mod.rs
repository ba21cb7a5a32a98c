//! C# syntax to facts.

mod calls;
mod expressions;
mod extensions;
mod functions;
mod names;
mod queries;
mod razor;
mod types;
mod variables;

use fgd_common::InactiveCode;
use fgd_facts::{Builder, ExprId, Facts, Lexeme, LowerError};
use fgd_syntax::Lowering;

use crate::syntax::{Field, Kind, Node};
use crate::{RULES, branches};

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let (tree, inactive) = branches::parse(source)?;
    let mut namespaces = Vec::new();
    names::namespaces_in(tree.root(), &mut namespaces);
    let mut lowerer = Lowerer::new(source, inactive);
    lowerer.nests_namespaces = namespaces.len() > 1;
    if let [only] = namespaces[..] {
        lowerer.open_outer_namespaces(only);
    }
    lowerer.lower_tree(&tree);
    Ok(lowerer.builder.finish())
}

pub fn lower_razor(source: &str) -> Result<Facts, LowerError> {
    let mut lowerer = Lowerer::new(source, InactiveCode::default());
    lowerer.razor()?;
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    nests_namespaces: bool,
    /// The dotted name of the namespace being lowered.
    namespace: String,
    /// The value before the `?.` being lowered.
    tested: ExprId,
    inactive: InactiveCode,
    /// The type that the function or property being lowered returns.
    returned: ExprId,
    /// The function being lowered has had a `return` with a value.
    returns_value: bool,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Using => self.using(node),
            Kind::Namespace => self.namespace(node),
            Kind::Directive => self.builder.lexeme(node, Lexeme::Inactive),
            Kind::Label => {
                for part in node.children() {
                    match part.kind() {
                        Kind::Identifier => self.builder.lexeme(part, Lexeme::Label),
                        _ => _ = self.visit(part),
                    }
                }
            }
            Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum | Kind::Delegate => {
                self.type_declaration(node)
            }
            Kind::Extension => self.extension_block(node),
            Kind::EnumMember => self.enum_member(node),
            Kind::Attribute => self.attribute(node),
            Kind::Method => self.method(node),
            Kind::Constructor => self.constructor(node),
            Kind::ConstructorInitializer => self.constructor_initializer(node),
            Kind::Operator | Kind::Conversion | Kind::Indexer => self.special_member(node),
            Kind::Property => self.property(node),
            Kind::Fields => self.fields(node),
            Kind::Variables => self.variables(node, None),
            Kind::Foreach => self.foreach(node),
            Kind::Block | Kind::Scope => _ = self.visit_block(node),
            Kind::Return => {
                if let Some(written) = node.parts().next() {
                    let value = self.value_of_type(written, self.returned);
                    self.builder.returns(value);
                    self.returns_value = true;
                }
            }
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}

impl<'s> Lowerer<'s> {
    fn new(source: &'s str, inactive: InactiveCode) -> Lowerer<'s> {
        Lowerer {
            builder: Builder::new(source, &RULES),
            nests_namespaces: false,
            namespace: String::new(),
            tested: ExprId::UNKNOWN,
            inactive,
            returned: ExprId::UNKNOWN,
            returns_value: false,
        }
    }

    fn has_modifier(&self, node: Node<'_>, word: &str) -> bool {
        node.children()
            .any(|part| part.kind() == Kind::Modifier && self.builder.text(part) == word)
    }

    /// Visits the children of these kinds, and those that fill one of these fields.
    fn visit_parts(&mut self, node: Node<'_>, kinds: &[Kind], fields: &[Field]) {
        let is_wanted = |part: &Node<'_>| {
            kinds.contains(&part.kind()) || fields.iter().any(|&field| part.is_field(field))
        };
        node.children()
            .filter(is_wanted)
            .for_each(|part| _ = self.visit(part));
    }
}
