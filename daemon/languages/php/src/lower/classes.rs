use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, Span};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn class(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let kind = match node.kind() {
            Kind::Interface => DeclKind::Interface,
            Kind::Trait => DeclKind::Trait,
            Kind::Enum => DeclKind::Enum,
            _ => DeclKind::Class,
        };
        let decl = self.builder.symbol(kind, name, node);
        self.builder.decl(decl).namespace = Namespace::TYPE;
        self.bind_in_lower_case(decl);
        self.class_body(decl, node);
    }

    /// PHP finds classes and functions whatever the case of their letters.
    pub(super) fn bind_in_lower_case(&mut self, decl: DeclId) {
        let facts = self.builder.facts();
        let name = facts.text(facts[decl].name);
        let namespace = facts[decl].namespace;
        if name.contains(|letter: char| letter.is_ascii_uppercase()) {
            self.builder
                .second_name(decl, &name.to_ascii_lowercase(), namespace);
        }
    }

    pub(super) fn anonymous_class(&mut self, node: Node<'_>) -> ExprId {
        self.visit_optional(node.child(Kind::Arguments));
        let decl = self.builder.binding(DeclKind::Object, "");
        self.class_body(decl, node);
        self.builder.expr(Expr::Decl(decl))
    }

    fn class_body(&mut self, decl: DeclId, node: Node<'_>) {
        self.visit_field(node, Field::Attributes);
        let outer = self.builder.open_block(node);
        self.templates(decl, node.start());
        let mut generic = self.tags(node.start(), "extends");
        generic.extend(self.tags(node.start(), "implements"));
        for name in node
            .children()
            .filter(|clause| clause.kind() == Kind::Supertypes)
            .flat_map(Node::children)
        {
            let base = self.class_name(name);
            self.builder.add_bases(decl, &[base]);
            let is_test = self.builder.text(name).ends_with("TestCase");
            self.builder.decl(decl).flags |= if is_test { Flags::TEST } else { Flags::empty() };
        }
        // The docblock repeats a supertype with its type arguments, and the first mention is the
        // one that counts.
        let generic: Vec<_> = generic.iter().map(|tag| tag.ty).collect();
        self.builder.add_bases_first(decl, &generic);
        let mixins: Vec<_> = self
            .tags(node.start(), "mixin")
            .iter()
            .map(|tag| tag.ty)
            .collect();
        // A mixin lends its members and is no supertype, so its use stays that of a type.
        let bases = [
            self.builder.facts().list(self.builder.facts()[decl].bases),
            &mixins,
        ]
        .concat();
        self.builder.decl(decl).bases = self.builder.list(&bases);
        let body = node.field(Field::Body).unwrap_or(node);
        self.builder.body_starts(decl, body.start());
        self.builder.open_body(decl, body);
        for tag in self.tags(node.start(), "property") {
            self.field(tag.variable, None, tag.ty, ExprId::UNKNOWN);
        }
        self.visit_field(node, Field::Body);
        self.documented_methods(node.start());
        self.builder.set_scope(outer);
    }

    /// A trait's methods win over inherited ones.
    pub(super) fn use_traits(&mut self, node: Node<'_>) {
        let Some(class) = self.builder.enclosing_type() else {
            return;
        };
        let traits: Vec<_> = node
            .children()
            .filter(|name| name.kind() == Kind::Name)
            .map(|name| self.class_name(name))
            .collect();
        self.builder.add_bases_first(class, &traits);
        for rule in node
            .child(Kind::TraitRules)
            .into_iter()
            .flat_map(Node::children)
        {
            let (Some(method), Some(last)) = (rule.first_child(), rule.children().last()) else {
                continue;
            };
            let original = method.children().last().unwrap_or(method);
            let holder = match method.first_child() {
                Some(holder) => self.class_name(holder),
                None => traits.iter().fold(ExprId::UNKNOWN, |all, &used| {
                    self.builder.intersection(all, used)
                }),
            };
            if last.kind() == Kind::Name {
                let holder = self.builder.instance(holder);
                let target = self.builder.member(holder, original, Namespace::CALL);
                let name = if rule.kind() == Kind::Renaming {
                    last
                } else {
                    // `insteadof` is followed by the trait that yields.
                    self.class_name(last);
                    original
                };
                let alias = self
                    .builder
                    .alias(self.builder.text(name), target, Flags::empty());
                self.builder.decl(alias).namespace = Namespace::CALL;
            }
        }
    }

    pub(super) fn properties(&mut self, node: Node<'_>) {
        self.visit_field(node, Field::Attributes);
        let documented = self.tagged(node.start(), "var");
        let native = self.ty(node.field(Field::Type));
        let ty = self.builder.either(documented, native);
        if let Some(hooks) = node.child(Kind::Hooks) {
            self.visit_block(hooks);
        }
        for element in node
            .children()
            .filter(|element| element.kind() == Kind::PropertyElement)
        {
            let value = self.visit_field(element, Field::Default);
            if let Some(name) = element.field(Field::Name) {
                if let Some(class) = self.builder.enclosing_type()
                    && documented.is_known()
                    && !native.is_known()
                {
                    let property = DeclId(self.builder.facts().decls.len() as u32);
                    let name = self.builder.text(name).trim_start_matches('$');
                    self.documented_properties.insert((class, name), property);
                }
                self.field(
                    self.builder.text(name),
                    Some((name.span(), node.span())),
                    ty,
                    value,
                );
            }
        }
    }

    /// Declares a property of the enclosing class; with the spans of its name and its whole, as a
    /// symbol.
    pub(super) fn field(
        &mut self,
        variable: &str,
        spans: Option<(Span, Span)>,
        ty: ExprId,
        value: ExprId,
    ) {
        let Some(class) = self.builder.enclosing_type() else {
            return;
        };
        let decl = self
            .builder
            .local(variable.trim_start_matches('$'), 0, ty, value);
        let members = self.builder.facts()[class].body;
        let field = self.builder.decl(decl);
        field.kind = DeclKind::Field;
        field.scope = members;
        field.namespace = Namespace::VALUE;
        if let Some((name, whole)) = spans {
            self.builder.expose(decl, name, whole);
        }
    }

    pub(super) fn constants(&mut self, node: Node<'_>) {
        self.visit_field(node, Field::Attributes);
        self.ty(node.field(Field::Type));
        for element in node
            .children()
            .filter(|element| element.kind() == Kind::ConstantElement)
        {
            let mut parts = element.children();
            let Some(name) = parts.next() else { continue };
            let decl = self.builder.symbol(DeclKind::Variable, name, node);
            self.builder.decl(decl).value = self.visit_optional(parts.next());
            self.builder.decl(decl).namespace = Namespace::VALUE;
        }
    }

    pub(super) fn enum_case(&mut self, node: Node<'_>) {
        self.visit_field(node, Field::Attributes);
        if let (Some(name), Some(owner)) = (node.field(Field::Name), self.builder.enclosing_type())
        {
            let decl = self.builder.symbol(DeclKind::Variant, name, node);
            self.builder.decl(decl).ty = self.builder.expr(Expr::Decl(owner));
            self.builder.decl(decl).namespace = Namespace::VALUE;
        }
    }
}
