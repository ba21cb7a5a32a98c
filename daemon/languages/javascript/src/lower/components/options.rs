//! The options objects of Vue components and of mini-program pages, whose parts make up one `this`.

use fgd_facts::{DeclId, Expr, ExprId, Lexeme, Namespace, ScopeId};
use fgd_syntax::Lowering;

use super::{Framework, INSTANCE};
use crate::lower::Lowerer;
use crate::lower::sites::{Exposure, Holder};
use crate::syntax::{Field, Kind, Node, unquoted};

/// The functions that take an options object.
const DEFINERS: [&str; 3] = ["defineComponent", "defineNuxtComponent", "Vue.extend"];
/// Those of mini programs, whose names are too common to count inside a function.
const TOP_LEVEL_DEFINERS: [&str; 4] = ["Page", "Component", "App", "Behavior"];

impl<'s> Lowerer<'s> {
    /// Lowers the options at `node`, if it is a call that defines a component or a literal that is
    /// one by its place.
    pub(in crate::lower) fn component_options(
        &mut self,
        node: Node<'_>,
        is_default_export: bool,
    ) -> Option<ExprId> {
        // `@Component({ … })` is Angular's.
        let is_decorator = self.builder.source()[..node.start() as usize].ends_with('@');
        let is_top_level = self.function.scope == ScopeId::FILE && !is_decorator;
        let defines =
            |name| DEFINERS.contains(&name) || (is_top_level && TOP_LEVEL_DEFINERS.contains(&name));
        let callee = node
            .field(Field::Function)
            .filter(|callee| defines(self.builder.text(*callee)));
        let options = match callee {
            Some(_) => node.field(Field::Arguments)?.first_child()?,
            None => (is_default_export && self.is_component_literal(node)).then_some(node)?,
        };
        (options.kind() == Kind::Object).then_some(())?;
        let (instance, members) = self.empty_object(self.nameless(options, Exposure::All));
        let mut bases = Vec::new();
        options
            .children()
            .for_each(|option| self.option(option, members, &mut bases));
        self.builder.decl(instance).bases = self.builder.list(&bases);
        if callee.is_some() {
            let callee = self.visit_optional(callee);
            let arguments = self.builder.expr(Expr::Spread);
            self.builder.call(callee, &[arguments]);
        }
        let value = self.builder.expr(Expr::Decl(instance));
        if !self.component.instance.is_known() {
            self.component.instance = value;
            self.export_as(INSTANCE, value);
        }
        Some(value)
    }

    /// The data of a component is listed among its members, though a function returns it.
    pub(in crate::lower) fn exposure_of(&self, literal: Node<'_>) -> Exposure {
        if self.component.data == Some(literal.start()) {
            Exposure::All
        } else if self.function.lists_keys {
            Exposure::Keys
        } else {
            Exposure::Functions
        }
    }

    /// In a plain script, a default export with `methods` is a mixin.
    fn is_component_literal(&self, node: Node<'_>) -> bool {
        let lists_methods = |part: Node<'_>| {
            self.option_name(part) == "methods"
                && part
                    .field(Field::Value)
                    .is_some_and(|list| list.kind() == Kind::Object)
        };
        self.component.framework == Some(Framework::Vue) || node.children().any(lists_methods)
    }

    fn option_name(&self, option: Node<'_>) -> &'s str {
        self.builder.text(unquoted(
            option
                .field(Field::Key)
                .or(option.field(Field::Name))
                .unwrap_or(option),
        ))
    }

    fn option(&mut self, option: Node<'_>, members: Holder, bases: &mut Vec<ExprId>) {
        let name = self.option_name(option);
        let value = option.field(Field::Value).unwrap_or(option);
        option
            .fields(Field::Key)
            .for_each(|key| self.builder.lexeme(key, Lexeme::Label));
        let unlisted = Holder {
            exposure: Exposure::Functions,
            ..members
        };
        match (name, value.kind()) {
            ("methods" | "data", Kind::Object) => value
                .children()
                .for_each(|part| _ = self.property(members, part)),
            ("computed", Kind::Object) => value
                .children()
                .for_each(|part| self.computed(members, part)),
            ("props" | "properties" | "inject", Kind::Object | Kind::Array) => {
                value.children().for_each(|part| self.prop(members, part));
            }
            ("components", Kind::Object) => value.children().for_each(|part| self.register(part)),
            ("extends", _) => bases.push(self.mixin(value)),
            ("mixins" | "behaviors", Kind::Array) => value
                .children()
                .for_each(|mixin| bases.insert(0, self.mixin(mixin))),
            // Watchers and hooks share `this`, but are no members of it.
            ("watch" | "observers" | "lifetimes" | "pageLifetimes", Kind::Object) => {
                self.with_receiver(members, value)
            }
            _ => {
                let is_state = matches!(name, "data" | "setup");
                self.component.data = match name {
                    "data" => value.field(Field::Body).and_then(returned_literal),
                    _ => None,
                };
                if let Some(function) = self.property(unlisted, option)
                    && is_state
                {
                    let state = self.builder.facts()[function].value;
                    if state.is_known() {
                        bases.insert(0, self.builder.type_of(state));
                    }
                }
            }
        }
    }

    /// Lowers the literal at `node`, whose functions have the `this` of `members`.
    fn with_receiver(&mut self, members: Holder, node: Node<'_>) {
        let (_, own) = self.empty_object(self.nameless(node, Exposure::Functions));
        for part in node.children() {
            match part
                .field(Field::Value)
                .filter(|value| value.kind() == Kind::Object)
            {
                Some(inner) => {
                    part.fields(Field::Key)
                        .for_each(|key| _ = self.key(members, key));
                    self.with_receiver(members, inner);
                }
                None => {
                    _ = self.property(
                        Holder {
                            receiver: members.receiver,
                            ..own
                        },
                        part,
                    )
                }
            }
        }
    }

    fn computed(&mut self, members: Holder, part: Node<'_>) {
        match (
            part.field(Field::Key),
            part.field(Field::Value)
                .filter(|value| value.kind() == Kind::Object),
        ) {
            (Some(name), Some(accessors)) => {
                self.field(members, name, part);
                self.with_receiver(members, accessors);
            }
            _ => {
                if let Some(getter) = self.property(members, part) {
                    self.builder.decl(getter).flags |= fgd_facts::Flags::GETTER;
                }
            }
        }
    }

    fn prop(&mut self, members: Holder, part: Node<'_>) {
        if matches!(part.kind(), Kind::Pair | Kind::String) {
            self.field(members, part.field(Field::Key).unwrap_or(part), part);
        }
        match part.field(Field::Value).unwrap_or(part) {
            details if details.kind() == Kind::Object => {
                _ = self.object_literal(details, Exposure::Hidden)
            }
            other => _ = self.visit(other),
        }
    }

    fn field(&mut self, members: Holder, name: Node<'_>, whole: Node<'_>) -> DeclId {
        self.variable(
            members.site(self.builder.source(), name, whole),
            ExprId::UNKNOWN,
            ExprId::UNKNOWN,
        )
    }

    fn register(&mut self, part: Node<'_>) {
        part.fields(Field::Key)
            .for_each(|tag| self.builder.lexeme(tag, Lexeme::Alias));
        let component = self.reference(part.field(Field::Value).unwrap_or(part), Namespace::TERM);
        self.component
            .registered
            .insert(pascal_case(self.option_name(part)), component);
    }

    /// The type that gives its members to a component that extends, or mixes in, the one at `node`.
    fn mixin(&mut self, node: Node<'_>) -> ExprId {
        let component = self.visit(node);
        let of_file = self.part(component, INSTANCE);
        let instance = self.builder.either(of_file, component);
        self.builder.type_of(instance)
    }
}

/// `date-picker` as `DatePicker`.
pub fn pascal_case(name: &str) -> String {
    let capitalised = |word| {
        let mut letters = str::chars(word);
        letters
            .next()
            .map(|first| first.to_ascii_uppercase())
            .into_iter()
            .chain(letters)
    };
    name.split('-').flat_map(capitalised).collect()
}

/// Where the literal starts that a function with this body ends by returning.
fn returned_literal(body: Node<'_>) -> Option<u32> {
    let last = if body.kind() == Kind::Block {
        body.children().last()?
    } else {
        body
    };
    last.child(Kind::Object).map(Node::start)
}
