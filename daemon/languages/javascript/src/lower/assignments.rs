//! Assignments: to variables, and those that declare a member or a CommonJS export.

use fgd_facts::{
    DeclId, DeclKind, Expr, ExprId, Flags, Form, Name, ScopeId, ScopeKind, Span, UseKind,
};
use fgd_syntax::Lowering;

use super::sites::{Exposure, Holder, Site, declared_key};
use super::{Lowerer, Receiver};
use crate::syntax::{Field, Kind, Node, key_span};

/// A variable with no type of its own takes one from this many of the values that are put in it.
const MAX_EVOLUTIONS: u8 = 4;

impl<'s> Lowerer<'s> {
    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), Some(right)) = (node.field(Field::Left), node.field(Field::Right)) else {
            return self.visit_children(node);
        };
        let access = self.builder.access_by_operator(left, right);
        self.builder.assigns(left, access);
        if left.kind() == Kind::ArrayPattern {
            left.children()
                .for_each(|part| self.builder.assigns(part, access));
        }
        if node.kind() == Kind::Assignment
            && matches!(left.kind(), Kind::Member | Kind::Subscript)
            && let Some(decl) = self.declaring_assignment(node, left, right)
        {
            return self.builder.expr(Expr::Decl(decl));
        }
        let target = self.visit(left);
        let value = self.visit(right);
        self.expect(value, target);
        if left.kind() == Kind::ObjectPattern {
            self.read_assigned_keys(left, value);
        }
        let is_replaced = self
            .builder
            .text(Span::new(left.end(), right.start()))
            .trim_ascii_start()
            .starts_with(['=', '|', '?']);
        if left.kind() == Kind::Identifier && is_replaced {
            self.evolve(left, value, self.builder.rest_of_block(node.end()));
        } else if let (Kind::Subscript, Some(array)) = (left.kind(), left.field(Field::Object)) {
            self.note_element(array, value);
        } else if self.is_typed && left.kind() == Kind::Member {
            self.note_field_value(left, value);
        }
        if node.kind() == Kind::Assignment {
            value
        } else {
            self.builder.either(target, value)
        }
    }

    fn declaring_assignment(
        &mut self,
        node: Node<'_>,
        left: Node<'_>,
        right: Node<'_>,
    ) -> Option<DeclId> {
        if self.is_exports(left) {
            self.visit(left);
            return Some(self.export_value(
                node.span(),
                left.field(Field::Property)?.span(),
                right,
                "=",
            ));
        }
        let object = left.field(Field::Object)?;
        let is_method =
            || self.builder.text(object).ends_with(".prototype") && right.kind() == Kind::Function;
        let is_field = |index| object.kind() == Kind::This && self.is_fixed_key(index);
        let index = left
            .field(Field::Index)
            .filter(|&index| index.kind() == Kind::String || is_method() || is_field(index));
        let name = left
            .field(Field::Property)
            .map(Node::span)
            .or(index.map(key_span))?;
        if self.builder.text(name) == "prototype" {
            return self.replace_prototype(left, right);
        }
        let is_function = matches!(right.kind(), Kind::Function | Kind::Arrow | Kind::Class);
        let site = match self.holder(object) {
            Some(holder) => self.assigned_site(
                holder.site_at(self.builder.source(), name, node.span()),
                left,
                right,
            )?,
            // No name leads to it, but users look for it and its calls need an owner.
            None if is_function
                && self.function.scope == ScopeId::FILE
                && object.kind() != Kind::This =>
            {
                let target = self.visit(left);
                let site = Site {
                    is_bound: false,
                    ..self
                        .here(true)
                        .site_at(self.builder.source(), name, node.span())
                };
                let decl = self.define(site, ExprId::UNKNOWN, Some(right));
                self.builder.decl(decl).expected = target;
                return Some(decl);
            }
            None => return None,
        };
        if site.exposure != Exposure::Hidden {
            self.visit(object);
            self.visit_optional(index);
        }
        let ty = self.documented_type(node.start());
        if site.flags.contains(Flags::EXPORT_ONLY) && !ty.is_known() && self.is_path(right) {
            return Some(self.pass_on_as_export(site, right));
        }
        let decl = self.define(site, ty, Some(right));
        if !ty.is_known() && self.builder.text(right) == "[]" {
            self.evolving.insert(decl, 0);
        }
        Some(decl)
    }

    /// Whether `index` names something of the top level, as the symbol in `this[kSocket]` is.
    fn is_fixed_key(&self, index: Node<'_>) -> bool {
        index.kind() == Kind::Identifier
            && self
                .find(self.builder.text(index))
                .is_none_or(|decl| self.builder.facts()[decl].scope == ScopeId::FILE)
    }

    /// How the assignment `left = right` declares the member at `site`, if it does.
    fn assigned_site(
        &mut self,
        mut site: Site<'s>,
        left: Node<'_>,
        right: Node<'_>,
    ) -> Option<Site<'s>> {
        let written = self.builder.text(right);
        let rebinds = written
            .strip_prefix(self.builder.text(left))
            .is_some_and(|rest| rest.starts_with(".bind("));
        if rebinds || written.ends_with("void 0") || site.name == "constructor" {
            return None;
        }
        site.is_constant = left.field(Field::Object)?.kind() != Kind::This;
        if let Some(&earlier) = self
            .declared
            .get(&declared_key(site.scope, site.flags, site.name))
        {
            let earlier = &self.builder.facts()[earlier];
            let is_open = matches!(earlier.kind, DeclKind::Field | DeclKind::Variable)
                && !earlier.ty.is_known();
            if !is_open {
                return None;
            }
            // A later assignment adds to the type of the field, and is a use of it.
            site.exposure = Exposure::Hidden;
            site.is_constant = false;
            self.visit(left);
        }
        Some(site)
    }

    /// In `var app = module.exports = …`, the value is defined under the first name and the others
    /// stand for it.
    pub(super) fn define_chain(
        &mut self,
        site: Site<'s>,
        ty: ExprId,
        node: Node<'_>,
    ) -> Option<DeclId> {
        let left = node.of_kind(Kind::Assignment)?.field(Field::Left)?;
        let name = match self.builder.text(left) {
            "exports" => "",
            _ if self.is_exports(left) => "=",
            _ if self.is_exports(left.field(Field::Object)?) => {
                self.builder.text(left.field(Field::Property)?)
            }
            _ => return None,
        };
        self.visit(left);
        let decl = self.define(site, ty, node.field(Field::Right));
        if !name.is_empty() && (site.name != name || !site.flags.contains(Flags::EXPORT_ONLY)) {
            let target = self.builder.expr(Expr::Decl(decl));
            self.export_as(name, target);
        }
        Some(decl)
    }

    /// What `object.name = …` declares a member of.
    pub(super) fn holder(&mut self, object: Node<'_>) -> Option<Holder> {
        if self.is_exports(object) {
            let receiver = Receiver {
                value: self.own_module(),
                class: None,
            };
            return Some(Holder {
                tag: None,
                scope: ScopeId::FILE,
                flags: Flags::EXPORT_ONLY,
                exposure: Exposure::All,
                receiver,
            });
        }
        match object.kind() {
            Kind::This if !self.is_typed => {
                let Receiver { value, class } = self.function.receiver;
                let members = self.members_of(class?, Exposure::All);
                Some(if matches!(self.builder.facts()[value], Expr::TypeOf(_)) {
                    self.static_side(members)
                } else {
                    members
                })
            }
            Kind::Member if !self.is_typed => self.prototype_holder(object).or_else(|| {
                let decl = self.declared_member(object)?;
                self.holder_of_declaration(decl)
            }),
            Kind::Identifier => {
                let decl = *self
                    .declared
                    .get(&(self.builder.scope(), Name::of(self.builder.text(object))))?;
                self.holder_of_declaration(decl)
            }
            _ => None,
        }
    }

    /// The declaration that an earlier assignment has made of the member at `node`.
    pub(super) fn declared_member(&mut self, node: Node<'_>) -> Option<DeclId> {
        let holder = self.holder(node.field(Field::Object)?)?;
        let name = self.builder.text(node.field(Field::Property)?);
        self.declared
            .get(&declared_key(holder.scope, holder.flags, name))
            .copied()
    }

    fn holder_of_declaration(&mut self, id: DeclId) -> Option<Holder> {
        if let Some(&holder) = self.holders.get(&id) {
            return Some(holder);
        }
        let decl = &self.builder.facts()[id];
        let exposure = if decl.is_symbol() {
            Exposure::All
        } else {
            Exposure::Functions
        };
        match decl.kind {
            DeclKind::Class if !self.is_typed => {
                let members = self.members_of(id, exposure);
                Some(self.static_side(members))
            }
            DeclKind::Object if !self.is_typed => Some(self.members_of(id, exposure)),
            DeclKind::Function if self.builder.facts()[decl.scope].kind == ScopeKind::Module => {
                Some(self.function_properties(id))
            }
            DeclKind::Function => Some(self.local_function_properties(id)),
            _ => None,
        }
    }

    /// From here on, a local function's name read as a value is also an object that holds its
    /// properties.
    fn local_function_properties(&mut self, function: DeclId) -> Holder {
        let (object, holder) =
            self.empty_object(self.nameless(Span::default(), Exposure::Functions));
        let [object, callable] = [object, function].map(|decl| self.builder.expr(Expr::Decl(decl)));
        let value = self.builder.intersection(object, callable);
        let both = self.builder.local("", 0, ExprId::UNKNOWN, value);
        let name = self.builder.facts()[function].name;
        self.builder.decl(both).name = name;
        self.builder.decl(both).namespace = fgd_facts::Namespace::VALUE;
        self.holders.insert(function, holder);
        self.functions_with_properties.insert(function);
        holder
    }

    /// Reading the variable that stands for a function with its properties uses that function.
    pub(super) fn note_function_behind(&mut self, name: Node<'_>) {
        if !self.functions_with_properties.is_empty()
            && let Some(function) = self.find(self.builder.text(name))
            && self.functions_with_properties.contains(&function)
        {
            let function = self.builder.expr(Expr::Decl(function));
            self.builder.record(function, name, UseKind::Read);
            if name.kind() == Kind::Shorthand {
                self.builder.written_as(function, Form::ShorthandValue);
            }
        }
    }

    /// The properties of a function are those of a namespace that shares its name.
    fn function_properties(&mut self, function: DeclId) -> Holder {
        let namespace = self.builder.binding(DeclKind::Namespace, "");
        let fgd_facts::Decl {
            name, flags, body, ..
        } = self.builder.facts()[function];
        let decl = self.builder.decl(namespace);
        decl.name = name;
        decl.flags = flags & (Flags::FILE_LOCAL | Flags::EXPORT_ONLY);
        decl.namespace = fgd_facts::Namespace::VALUE;
        // Its members are named after the symbol whose scope is around theirs.
        let outer = self.builder.set_scope(body);
        self.builder.open_body(namespace, Span::default());
        let scope = self.builder.set_scope(outer);
        let receiver = Receiver {
            value: self.builder.expr(Expr::Module(scope)),
            class: None,
        };
        let holder = Holder {
            tag: None,
            scope,
            flags: Flags::empty(),
            exposure: Exposure::All,
            receiver,
        };
        self.holders.insert(function, holder);
        holder
    }

    /// Notes a variable that later statements say more about.
    pub(super) fn note_initialiser(&mut self, id: DeclId, written: Option<Node<'_>>) {
        let decl = &self.builder.facts()[id];
        if decl.kind != DeclKind::Variable || decl.ty.is_known() {
            return;
        }
        match written {
            Some(written) if written.kind() != Kind::Null && self.builder.text(written) != "[]" => {
                if (self.builder.text(written).ends_with(".prototype") || self.is_exports(written))
                    && let Some(holder) = self.holder(written)
                {
                    self.holders.insert(id, holder);
                }
            }
            _ => _ = self.evolving.insert(id, 0),
        }
    }

    fn evolve(&mut self, name: Node<'_>, value: ExprId, region: Span) {
        let Some(decl) = self
            .find(self.builder.text(name))
            .filter(|decl| self.evolving.contains_key(decl))
        else {
            return;
        };
        if value.is_known() && self.builder.facts()[value] != Expr::Nothing {
            self.add_evolution(decl, value, false);
            if !self.builder.facts()[decl].is_symbol() {
                self.builder.narrow(name, value, region);
            }
        }
    }

    /// A field that is declared with no type and no value takes the type of what is first assigned
    /// to it.
    fn note_field_value(&mut self, field: Node<'_>, value: ExprId) -> Option<()> {
        field
            .field(Field::Object)
            .filter(|object| object.kind() == Kind::This)?;
        let members = self.builder.facts()[self.function.receiver.class?].body;
        let key = declared_key(
            members,
            Flags::empty(),
            self.builder.text(field.field(Field::Property)?),
        );
        let decl = self.builder.decl(*self.declared.get(&key)?);
        (decl.kind == DeclKind::Field && !decl.ty.is_known() && !decl.value.is_known())
            .then(|| decl.value = value)
    }

    pub(super) fn note_push(&mut self, callee: Node<'_>, args: &[ExprId]) {
        if let (true, Some(array), &[element]) = (
            self.builder.text(callee).ends_with(".push"),
            callee.field(Field::Object),
            args,
        ) {
            self.note_element(array, element);
        }
    }

    /// An array that was declared empty takes its element type from the first thing that is put in
    /// it.
    fn note_element(&mut self, array: Node<'_>, element: ExprId) {
        let decl = match array.kind() {
            Kind::Identifier => self.find(self.builder.text(array)),
            _ if array
                .field(Field::Object)
                .is_some_and(|object| object.kind() == Kind::This) =>
            {
                self.declared_member(array)
            }
            _ => None,
        };
        if let Some(decl) =
            decl.filter(|decl| self.evolving.get(decl) == Some(&0) && element.is_known())
        {
            let array = self.container("Array", element);
            self.add_evolution(decl, array, true);
        }
    }

    fn add_evolution(&mut self, variable: DeclId, value: ExprId, replaces: bool) {
        let count = self.evolving.entry(variable).or_default();
        if *count < MAX_EVOLUTIONS {
            *count += 1;
            let earlier = if replaces {
                ExprId::UNKNOWN
            } else {
                self.builder.facts()[variable].value
            };
            self.builder.decl(variable).value = self.builder.union(value, earlier);
        }
    }
}
