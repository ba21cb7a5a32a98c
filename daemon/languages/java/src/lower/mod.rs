//! Java syntax to facts.

mod classes;
mod expressions;
mod imports;
mod lombok;
mod members;
mod statements;
mod types;

use fgd_facts::{Builder, DeclId, ExprId, Facts, Lexeme, LowerError};
use fgd_syntax::Lowering;

use crate::RULES;
use crate::syntax::{GRAMMAR, Kind, Node};

pub fn lower(source: &str) -> Result<Facts, LowerError> {
    let (code, comments) = crate::comments::blank(source);
    let tree = code.parse_blanked(&GRAMMAR)?;
    let mut lowerer = Lowerer {
        builder: Builder::new(source, &RULES),
        function: None,
        returns_a_value: false,
        switch: Switch::default(),
        literals: Vec::new(),
    };
    lowerer.builder.add_comments(&comments);
    lowerer.lower_tree(&tree);
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    /// The method or lambda that a `return` would leave.
    function: Option<DeclId>,
    /// Whether that function has had a `return` with a value.
    returns_a_value: bool,
    switch: Switch,
    /// A value of each prelude type that has been needed, since most expressions are of the same
    /// few.
    literals: Vec<(&'static str, ExprId)>,
}

/// The innermost `switch`.
#[derive(Clone, Copy, Default)]
struct Switch {
    selector: ExprId,
    result: ExprId,
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Package => self.package(node),
            Kind::Import => self.import(node),
            Kind::ModuleDeclaration => self.builder.lexeme(node, Lexeme::Unparsed),
            Kind::Jump => node
                .children()
                .for_each(|label| self.builder.lexeme(label, Lexeme::Label)),
            Kind::Class | Kind::Interface | Kind::Enum | Kind::Record => self.class(node),
            Kind::EnumConstant => self.enum_constant(node),
            Kind::Method | Kind::Constructor | Kind::CompactConstructor => self.method(node),
            Kind::Field => self.field(node),
            Kind::Annotation => self.annotation(node),
            Kind::ConstructorCall => self.constructor_call(node),
            Kind::Block => return self.visit_block(node),
            Kind::Local => self.locals(node),
            Kind::ForEach => self.for_each(node),
            Kind::Resource => self.resource(node),
            Kind::CatchParameter => self.catch_parameter(node),
            Kind::Return => self.return_statement(node),
            Kind::Yield => self.yield_statement(node),
            Kind::Labeled => {
                let mut parts = node.children();
                self.builder
                    .lexeme(parts.next().unwrap_or(node), Lexeme::Label);
                self.visit_optional(parts.next());
            }
            Kind::SwitchLabel => self.switch_label(node),
            Kind::TypePattern => self.type_pattern(node),
            Kind::Switch => return self.switch(node),
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}

/// Whether a name is written as the conventions write a type's, which neither a package's nor a
/// constant's is.
fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
