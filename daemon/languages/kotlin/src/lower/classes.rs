use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Meaning};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

impl Lowerer<'_> {
    pub(super) fn class(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else { return };
        let kind = match node.kind() {
            Kind::Object => DeclKind::Object,
            _ if node.has(Kind::Interface) => DeclKind::Interface,
            _ if self.has_modifier(node, "enum") => DeclKind::Enum,
            _ => DeclKind::Class,
        };
        let decl = self.declare(kind, name, node);
        self.b.decl(decl).meaning |= Meaning::VALUE;
        let is_open = ["open", "abstract", "sealed"].iter().any(|word| self.has_modifier(node, word));
        self.b.decl(decl).flags.set(Flags::FINAL, !is_open && kind != DeclKind::Interface);
        self.class_parts(decl, node);
    }

    pub(super) fn object_literal(&mut self, node: Node<'_>) -> ExprId {
        let decl = self.b.binding(DeclKind::Object, "");
        self.class_parts(decl, node);
        self.b.expr(Expr::Decl(decl))
    }

    fn class_parts(&mut self, decl: DeclId, node: Node<'_>) {
        let outer = self.b.open_block(node);
        let generics = self.type_parameters(node);
        self.b.set_generics(decl, &generics);
        let header = self.b.open_body(decl, node);
        let members = self.b.scope();
        // The primary constructor's parameters are seen by the supertypes' arguments and by initialisers.
        self.b.set_scope(header);
        if let Some(list) = node.child(Kind::PrimaryConstructor).and_then(|written| written.child(Kind::Parameters)) {
            self.primary_constructor(decl, list, self.has_modifier(node, "data"));
        }
        self.supertypes(Some(decl), node);
        self.b.set_scope(members);
        if self.b.facts()[decl].kind == DeclKind::Object {
            let itself = self.b.expr(Expr::Decl(decl));
            self.b.local("INSTANCE", 0, ExprId::UNKNOWN, itself);
        }
        if self.b.facts()[decl].kind == DeclKind::Enum {
            self.enum_members(decl);
        }
        let this = self.b.expr(Expr::This(decl));
        self.b.local("this", 0, ExprId::UNKNOWN, this);
        let around = (self.class.replace(decl), std::mem::take(&mut self.in_companion));
        self.visit_optional(node.child(Kind::ClassBody));
        (self.class, self.in_companion) = around;
        self.b.set_scope(outer);
    }

    fn primary_constructor(&mut self, class: DeclId, list: Node<'_>, is_data: bool) {
        let params = self.parameters(list);
        let members = self.b.facts()[class].body;
        let header = self.b.set_scope(members);
        let constructor = self.b.binding(DeclKind::Constructor, "");
        self.b.set_params(constructor, &params);
        if is_data {
            let copy = self.b.binding(DeclKind::Method, "copy");
            let changes = self.b.binding(DeclKind::Parameter, "");
            self.b.decl(changes).flags = Flags::REST | Flags::KEYWORD_ONLY;
            self.b.set_params(copy, &[changes]);
            self.b.decl(copy).value = self.b.expr(Expr::This(class));
        }
        let written = list.children().filter(|part| part.kind() == Kind::Parameter);
        for (position, (node, param)) in written.zip(params).enumerate().filter(|(_, (node, _))| node.has(Kind::Stored))
        {
            let Some(name) = node.child(Kind::Identifier) else { continue };
            let property = self.b.symbol(DeclKind::Field, name, node);
            self.b.decl(property).ty = self.b.facts()[param].ty;
            self.finish_property(property, node);
            self.b.second_face(property, &format!("component{}", position + 1));
        }
        self.b.set_scope(header);
    }

    /// The members that the compiler gives every enum.
    fn enum_members(&mut self, decl: DeclId) {
        let one = self.b.expr(Expr::Decl(decl));
        let all = self.b.builtin("List", &[one]);
        for (kind, name, ty) in
            [(DeclKind::Field, "entries", all), (DeclKind::Method, "values", all), (DeclKind::Method, "valueOf", one)]
        {
            let member = self.b.binding(kind, name);
            self.b.decl(member).ty = ty;
        }
    }

    fn supertypes(&mut self, class: Option<DeclId>, node: Node<'_>) {
        for specifier in node.child(Kind::Supertypes).into_iter().flat_map(Node::children) {
            let holder =
                specifier.children().find(|part| matches!(part.kind(), Kind::ConstructorInvocation | Kind::Delegation));
            let base = self.type_in(holder.unwrap_or(specifier));
            class.inspect(|&class| self.b.add_bases(class, &[base]));
            holder.into_iter().flat_map(Node::children).skip(1).for_each(|part| _ = self.visit(part));
        }
    }

    pub(super) fn companion(&mut self, node: Node<'_>) {
        if let Some(class) = self.class {
            let (name, itself) = (node.field(Field::Name), self.b.expr(Expr::Decl(class)));
            self.b.alias(name.map_or("Companion", |name| self.b.text(name)), itself, Flags::empty());
        }
        self.supertypes(None, node);
        self.in_companion = true;
        self.visit_optional(node.child(Kind::ClassBody));
        self.in_companion = false;
    }

    pub(super) fn enum_entry(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.child(Kind::Identifier), self.class) else { return };
        let decl = self.declare(DeclKind::Variant, name, node);
        let ty = self.b.expr(Expr::Decl(class));
        self.b.decl(decl).ty = ty;
        self.visit_optional(node.child(Kind::Arguments));
        if node.has(Kind::ClassBody) {
            let object = self.b.binding(DeclKind::Object, "");
            self.b.add_bases(object, &[ty]);
            self.class_parts(object, node);
        }
    }

    pub(super) fn secondary_constructor(&mut self, node: Node<'_>) {
        let Some(class) = self.class else { return };
        let name = self.b.facts().text(self.b.facts()[class].name).to_string();
        let decl = self.b.binding(DeclKind::Constructor, &name);
        self.b.expose(decl, node.child(Kind::Parameters).unwrap_or(node).span(), node.span());
        node.child(Kind::Block).inspect(|body| self.b.body_starts(decl, body.start()));
        let outer = self.b.open_body(decl, node);
        let params = node.child(Kind::Parameters).map(|list| self.parameters(list)).unwrap_or_default();
        self.b.set_params(decl, &params);
        if let Some((call, keyword)) =
            node.child(Kind::ConstructorDelegation).and_then(|call| Some((call, call.parts().next()?)))
        {
            let receiver =
                self.b.expr(if keyword.kind() == Kind::SuperKeyword { Expr::Super(class) } else { Expr::This(class) });
            let callee = self.b.constructor_of(receiver, keyword);
            self.call(callee, call.child(Kind::Arguments), None);
        }
        self.visit_optional(node.child(Kind::Block));
        self.b.set_scope(outer);
    }
}
