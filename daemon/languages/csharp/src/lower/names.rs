//! Namespaces, `using` directives and the names of types.

use fgd_facts::{DeclKind, ExprId, Flags, Meaning, UseKind};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// The namespaces that are declared in `node`, at any depth.
pub(super) fn namespaces_in<'t>(node: Node<'t>, found: &mut Vec<Node<'t>>) {
    for child in node.children().filter(|child| matches!(child.kind(), Kind::Namespace | Kind::Error)) {
        found.extend((child.kind() == Kind::Namespace).then_some(child));
        namespaces_in(child.field(Field::Body).unwrap_or(child), found);
    }
}

/// `List` and `List<T>` are different types, so a generic one is bound under its name with its arity.
pub(super) fn with_arity(name: &str, arity: usize) -> String {
    format!("{name}`{arity}")
}

impl Lowerer<'_> {
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        let Some(path) = node.field(Field::Name) else { return };
        let (outer, outer_length) = (self.b.scope(), self.namespace.len());
        self.namespace.extend([".", self.b.text(path)]);
        self.b.outline(&self.namespace);
        for segment in self.b.text(path).split('.').filter(|_| self.nests_namespaces) {
            let decl = self.b.binding(DeclKind::Namespace, segment.trim());
            self.b.open_body(decl, node);
        }
        node.children().filter(|part| !part.is_field(Field::Name)).for_each(|part| _ = self.visit(part));
        self.namespace.truncate(outer_length);
        self.b.set_scope(outer);
    }

    /// The namespaces around a file's own are searched before those that it is `using`.
    pub(super) fn open_outer_namespaces(&mut self, namespace: Node<'_>) {
        let path = namespace.field(Field::Name).map_or("", |path| self.b.text(path));
        for (dot, _) in path.rmatch_indices('.') {
            let outer = self.b.import(&path[..dot]);
            self.b.alias("*", outer, Flags::FILE_LOCAL);
        }
    }

    pub(super) fn using(&mut self, node: Node<'_>) {
        let Some(path) = node.children().last() else { return };
        let alias = node.field(Field::Name).filter(|_| node.has(Kind::Equals));
        let target = if alias.is_some() || node.has(Kind::Static) {
            let target = self.ty(path);
            self.b.mark(target, UseKind::Import);
            target
        } else {
            let namespace = self.b.import(self.b.text(path));
            self.b.record(namespace, path, UseKind::Import)
        };
        // An alias for another configuration would hide what the name is in this one.
        if alias.is_some() && self.inactive.contains(node.start()) {
            return;
        }
        let flags = if node.has(Kind::Global) { Flags::empty() } else { Flags::FILE_LOCAL };
        self.b.alias(alias.map_or("*", |alias| self.b.text(alias)), target, flags);
    }

    /// `[Fact]` names `FactAttribute`.
    pub(super) fn attribute(&mut self, node: Node<'_>) {
        if let Some(name) = node.field(Field::Name).filter(|name| name.kind() == Kind::Identifier) {
            let written = self.b.text(name);
            let [long, short] = [&format!("{written}Attribute"), written]
                .map(|text| self.b.quiet_name(text, name.start(), Meaning::TYPE));
            let class = self.b.either(long, short);
            self.b.record(class, name, UseKind::Decorator);
        }
        self.visit_optional(node.child(Kind::Arguments));
    }

    pub(super) fn type_field(&mut self, node: Node<'_>, field: Field) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier if matches!(self.b.text(node), "var" | "dynamic") => ExprId::UNKNOWN,
            Kind::Identifier | Kind::GenericName => self.simple_name(None, node, Meaning::TYPE),
            Kind::QualifiedName => {
                let base = node.first_child().map(|qualifier| self.ty(qualifier));
                node.field(Field::Name).map_or(ExprId::UNKNOWN, |name| self.simple_name(base, name, Meaning::TYPE))
            }
            Kind::PredefinedType => self.b.builtin(standard_name(self.b.text(node)), &[]),
            Kind::ArrayType => {
                let element = self.type_field(node, Field::Type);
                node.children().skip(1).for_each(|rank| _ = self.visit(rank));
                self.b.builtin("Array`1", &[element])
            }
            Kind::TypeWrapper if self.b.text(node).strip_suffix('?').is_some_and(is_standard_value_type) => {
                let inner = self.type_field(node, Field::Type);
                self.b.builtin("Optional`1", &[inner])
            }
            Kind::TypeWrapper => node.first_child().map_or(ExprId::UNKNOWN, |inner| self.ty(inner)),
            Kind::TupleType => {
                let items: Vec<_> = node.children().map(|element| self.type_field(element, Field::Type)).collect();
                self.b.tuple(&items)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// `Name` or `Name<Arguments>`, by itself or as a member of `base`.
    pub(super) fn simple_name(&mut self, base: Option<ExprId>, node: Node<'_>, meaning: Meaning) -> ExprId {
        let mut parts = node.children().filter(|_| node.kind() == Kind::GenericName);
        let name = parts.next().unwrap_or(node).span();
        let args: Vec<_> = parts.flat_map(Node::children).map(|arg| self.ty(arg)).collect();
        let text = self.b.text(name);
        let mut named = |text: &str, meaning| match base {
            Some(base) => self.b.quiet_member(base, text, meaning),
            None => self.b.quiet_name(text, name.start, meaning),
        };
        if let (&[inner], "Nullable") = (&args[..], text) {
            return inner;
        }
        let mut head = named(text, meaning);
        if !args.is_empty() && meaning != Meaning::CALL {
            let generic = named(&with_arity(text, args.len()), Meaning::TYPE);
            head = self.b.either(generic, head);
        }
        self.b.record(head, name, if meaning == Meaning::TYPE { UseKind::Type } else { UseKind::Read });
        self.b.apply(head, &args)
    }
}

/// For these `T?` is another type, which overloads tell from `T`. For a class it is the same.
fn is_standard_value_type(name: &str) -> bool {
    matches!(name, "DateTime" | "DateTimeOffset" | "TimeSpan" | "Guid")
        || (standard_name(name) != name && !matches!(name, "string" | "object"))
}

fn standard_name(keyword: &str) -> &str {
    match keyword {
        "bool" => "Boolean",
        "byte" => "Byte",
        "sbyte" => "SByte",
        "char" => "Char",
        "short" => "Int16",
        "ushort" => "UInt16",
        "int" => "Int32",
        "uint" => "UInt32",
        "long" => "Int64",
        "ulong" => "UInt64",
        "float" => "Single",
        "double" => "Double",
        "decimal" => "Decimal",
        "string" => "String",
        "object" => "Object",
        other => other,
    }
}
