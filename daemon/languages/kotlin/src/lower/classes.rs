use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn class(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        let kind = match node.kind() {
            Kind::Object => DeclKind::Object,
            _ if node.has(Kind::Interface) => DeclKind::Interface,
            _ if self.has_modifier(node, "enum") => DeclKind::Enum,
            _ => DeclKind::Class,
        };
        let decl = self.declare(kind, name, node);
        self.builder.decl(decl).namespace |= Namespace::VALUE;
        let is_open = ["open", "abstract", "sealed"]
            .iter()
            .any(|word| self.has_modifier(node, word));
        self.builder
            .decl(decl)
            .flags
            .set(Flags::FINAL, !is_open && kind != DeclKind::Interface);
        self.class_parts(decl, node);
    }

    pub(super) fn object_literal(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.builder.binding(DeclKind::Object, "");
        self.class_parts(decl, node);
        self.builder.expr(Expr::Decl(decl))
    }

    fn class_parts(&mut self, decl: DeclId, node: Node<'_>) {
        let outer = self.builder.open_block(node);
        let generics = self.type_parameters(node);
        self.builder.set_generics(decl, &generics);
        let header = self.builder.open_body(decl, node);
        let members = self.builder.scope();
        // The primary constructor's parameters are seen by the supertypes' arguments and by
        // initialisers.
        self.builder.set_scope(header);
        if let Some(list) = node
            .child(Kind::PrimaryConstructor)
            .and_then(|written| written.child(Kind::Parameters))
        {
            self.primary_constructor(decl, list, self.has_modifier(node, "data"));
        }
        self.supertypes(Some(decl), node);
        self.builder.set_scope(members);
        if self.builder.facts()[decl].kind == DeclKind::Object {
            let itself = self.builder.expr(Expr::Decl(decl));
            self.builder.local("INSTANCE", 0, ExprId::UNKNOWN, itself);
        }
        if self.builder.facts()[decl].kind == DeclKind::Enum {
            self.enum_members(decl);
        }
        let this = self.builder.expr(Expr::This(decl));
        self.builder.local("this", 0, ExprId::UNKNOWN, this);
        let around = (
            self.class.replace(decl),
            std::mem::take(&mut self.in_companion),
        );
        self.visit_optional(node.child(Kind::ClassBody));
        (self.class, self.in_companion) = around;
        self.builder.set_scope(outer);
    }

    fn primary_constructor(&mut self, class: DeclId, list: Node<'_>, is_data: bool) {
        let params = self.parameters(list);
        let members = self.builder.facts()[class].body;
        let header = self.builder.set_scope(members);
        let constructor = self.builder.binding(DeclKind::Constructor, "");
        self.builder.set_params(constructor, &params);
        if is_data {
            let copy = self.builder.binding(DeclKind::Method, "copy");
            let changes = self.builder.binding(DeclKind::Parameter, "");
            self.builder.decl(changes).flags = Flags::REST | Flags::KEYWORD_ONLY;
            self.builder.set_params(copy, &[changes]);
            self.builder.decl(copy).value = self.builder.expr(Expr::This(class));
        }
        let written = list
            .children()
            .filter(|part| part.kind() == Kind::Parameter);
        for (position, (node, param)) in written
            .zip(params)
            .enumerate()
            .filter(|(_, (node, _))| node.has(Kind::Stored))
        {
            let Some(name) = node.child(Kind::Identifier) else {
                continue;
            };
            let property = self.builder.symbol(DeclKind::Field, name, node);
            self.builder.decl(property).ty = self.builder.facts()[param].ty;
            self.finish_property(property, node);
            self.builder
                .accessor_of(property, &format!("component{}", position + 1));
        }
        self.builder.set_scope(header);
    }

    /// The members that the compiler gives every enum.
    fn enum_members(&mut self, decl: DeclId) {
        let one = self.builder.expr(Expr::Decl(decl));
        let all = self.builder.builtin("List", &[one]);
        for (kind, name, ty) in [
            (DeclKind::Field, "entries", all),
            (DeclKind::Method, "values", all),
            (DeclKind::Method, "valueOf", one),
        ] {
            let member = self.builder.binding(kind, name);
            self.builder.decl(member).ty = ty;
        }
    }

    fn supertypes(&mut self, class: Option<DeclId>, node: Node<'_>) {
        for specifier in node
            .child(Kind::Supertypes)
            .into_iter()
            .flat_map(Node::children)
        {
            let holder = specifier
                .children()
                .find(|part| matches!(part.kind(), Kind::ConstructorInvocation | Kind::Delegation));
            let base = self.type_in(holder.unwrap_or(specifier));
            if let Some(class) = class {
                self.builder.add_bases(class, &[base]);
            }
            holder
                .into_iter()
                .flat_map(Node::children)
                .skip(1)
                .for_each(|part| _ = self.visit(part));
        }
    }

    pub(super) fn companion(&mut self, node: Node<'_>) {
        if let Some(class) = self.class {
            let name = node.field(Field::Name);
            let itself = self.builder.expr(Expr::Decl(class));
            self.builder.alias(
                name.map_or("Companion", |name| self.builder.text(name)),
                itself,
                Flags::empty(),
            );
        }
        self.supertypes(None, node);
        self.in_companion = true;
        self.visit_optional(node.child(Kind::ClassBody));
        self.in_companion = false;
    }

    pub(super) fn enum_entry(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.child(Kind::Identifier), self.class) else {
            return;
        };
        let decl = self.declare(DeclKind::Variant, name, node);
        let ty = self.builder.expr(Expr::Decl(class));
        self.builder.decl(decl).ty = ty;
        self.visit_optional(node.child(Kind::Arguments));
        if node.has(Kind::ClassBody) {
            let object = self.builder.binding(DeclKind::Object, "");
            self.builder.add_bases(object, &[ty]);
            self.class_parts(object, node);
        }
    }

    pub(super) fn secondary_constructor(&mut self, node: Node<'_>) {
        let Some(class) = self.class else { return };
        let name = self
            .builder
            .facts()
            .text(self.builder.facts()[class].name)
            .to_string();
        let decl = self.builder.binding(DeclKind::Constructor, &name);
        self.builder.expose(
            decl,
            node.child(Kind::Parameters).unwrap_or(node).span(),
            node.span(),
        );
        if let Some(body) = node.child(Kind::Block) {
            self.builder.body_starts(decl, body.start());
        }
        let outer = self.builder.open_body(decl, node);
        let params = node
            .child(Kind::Parameters)
            .map(|list| self.parameters(list))
            .unwrap_or_default();
        self.builder.set_params(decl, &params);
        if let Some((call, keyword)) = node
            .child(Kind::ConstructorDelegation)
            .and_then(|call| Some((call, call.parts().next()?)))
        {
            let receiver = self.builder.expr(if keyword.kind() == Kind::SuperKeyword {
                Expr::Super(class)
            } else {
                Expr::This(class)
            });
            let callee = self.builder.constructor_of(receiver, keyword);
            self.call(callee, call.child(Kind::Arguments), None);
        }
        self.visit_optional(node.child(Kind::Block));
        self.builder.set_scope(outer);
    }
}
