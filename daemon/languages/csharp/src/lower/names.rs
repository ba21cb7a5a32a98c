//! Namespaces, `using` directives and the names of types.

use fgd_facts::{
    DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, Outline, Span, Special, UseKind,
};
use fgd_syntax::Lowering;

use super::Lowerer;
use crate::syntax::{Field, Kind, Node};

/// The namespaces that a file declares something in. The root stands for the global one.
pub(super) fn namespaces_in<'t>(root: Node<'t>, found: &mut Vec<Node<'t>>) {
    declared_namespaces(root, found);
    // `namespace Shop { }  class Guard { }` puts `Guard` in the global namespace, and
    // `namespace Shop;  class Guard { }` does not.
    let has_block = found.iter().any(|it| it.field(Field::Body).is_some());
    let is_type = |child: Node<'_>| {
        matches!(
            child.kind(),
            Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum | Kind::Delegate
        )
    };
    if has_block && root.children().any(is_type) {
        found.push(root);
    }
}

/// The namespaces that are declared in `node`, at any depth.
fn declared_namespaces<'t>(node: Node<'t>, found: &mut Vec<Node<'t>>) {
    for child in node
        .children()
        .filter(|child| matches!(child.kind(), Kind::Namespace | Kind::Error))
    {
        found.extend((child.kind() == Kind::Namespace).then_some(child));
        declared_namespaces(child.field(Field::Body).unwrap_or(child), found);
    }
}

/// `List` and `List<T>` are different types, so a generic one is bound under its name with its
/// arity.
pub(super) fn with_arity(name: &str, arity: usize) -> String {
    format!("{name}`{arity}")
}

impl Lowerer<'_> {
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        let Some(path) = node.field(Field::Name) else {
            return;
        };
        self.builder.lexeme(path, Lexeme::ModulePath);
        let outer = self.builder.scope();
        let outer_length = self.namespace.len();
        if self.nests_namespaces && self.namespace.is_empty() {
            self.builder.outline(Outline::Package(""));
        }
        self.namespace.extend([".", self.builder.text(path)]);
        self.builder.outline(Outline::Package(&self.namespace));
        if self.nests_namespaces {
            for segment in self.builder.text(path).split('.') {
                let decl = self.builder.binding(DeclKind::Namespace, segment.trim());
                self.builder.open_body(decl, node);
            }
        }
        node.children()
            .filter(|part| !part.is_field(Field::Name))
            .for_each(|part| _ = self.visit(part));
        self.namespace.truncate(outer_length);
        self.builder.set_scope(outer);
    }

    /// The namespaces around a file's own are searched before those that it is `using`.
    pub(super) fn open_outer_namespaces(&mut self, namespace: Node<'_>) {
        let path = namespace
            .field(Field::Name)
            .map_or("", |path| self.builder.text(path));
        for (dot, _) in path.rmatch_indices('.') {
            let outer = self.builder.import(&path[..dot]);
            self.builder.alias("*", outer, Flags::FILE_LOCAL);
        }
    }

    pub(super) fn using(&mut self, node: Node<'_>) {
        let Some(path) = node.children().last() else {
            return;
        };
        let alias = if node.has(Kind::Equals) {
            node.field(Field::Name)
        } else {
            None
        };
        let target = if alias.is_some() || node.has(Kind::Static) {
            let target = self.ty(path);
            self.builder.mark(target, UseKind::Import);
            target
        } else {
            let namespace = self.builder.import(self.builder.text(path));
            self.builder.record(namespace, path, UseKind::Import)
        };
        // An alias for another configuration would hide what the name is in this one.
        if alias.is_some() && self.inactive.contains(node.start()) {
            return;
        }
        let name = alias.map_or("*", |alias| self.builder.text(alias));
        if !node.has(Kind::Global) {
            self.builder.alias(name, target, Flags::FILE_LOCAL);
            return;
        }
        // The module resolver makes this namespace the one that the file's project shares.
        let shared = self
            .builder
            .binding(DeclKind::Namespace, Special::Facade.text());
        self.builder.decl(shared).namespace = Namespace::empty();
        let outer = self.builder.open_body(shared, Span::default());
        self.builder.alias(name, target, Flags::empty());
        self.builder.set_scope(outer);
    }

    /// `[Fact]` names `FactAttribute`.
    pub(super) fn attribute(&mut self, node: Node<'_>) {
        let Some(path) = node.field(Field::Name) else {
            return;
        };
        let class = match (path.kind(), path.first_child(), path.field(Field::Name)) {
            (Kind::Identifier, ..) => self.attribute_class(None, path),
            (Kind::QualifiedName, Some(qualifier), Some(name))
                if name.kind() == Kind::Identifier =>
            {
                let base = self.ty(qualifier);
                self.attribute_class(Some(base), name)
            }
            _ => self.ty(path),
        };
        let mut args = Vec::new();
        for argument in node
            .child(Kind::Arguments)
            .into_iter()
            .flat_map(Node::children)
        {
            // The grammar reads `Name = "cart"` as a named argument or as an assignment.
            let argument = argument.child(Kind::Assignment).unwrap_or(argument);
            let keyword = argument.field(Field::Name).or(argument.field(Field::Left));
            let value = self.visit_optional(argument.parts().last());
            args.push(
                self.builder
                    .argument(keyword.map(|name| self.builder.text(name)), value),
            );
        }
        self.builder.annotation(class, &args, node);
    }

    fn attribute_class(&mut self, base: Option<ExprId>, name: Node<'_>) -> ExprId {
        let written = self.builder.text(name);
        let [long, short] = [&format!("{written}Attribute"), written].map(|text| match base {
            Some(base) => self.builder.quiet_member(base, text, Namespace::TYPE),
            None => self.builder.quiet_name(text, name.start(), Namespace::TYPE),
        });
        let class = self.builder.either(long, short);
        self.builder.record(class, name, UseKind::Decorator)
    }

    pub(super) fn type_field(&mut self, node: Node<'_>, field: Field) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Identifier if matches!(self.builder.text(node), "var" | "dynamic") => {
                self.builder.lexeme(node, Lexeme::Keyword);
                ExprId::UNKNOWN
            }
            Kind::Identifier | Kind::GenericName => self.simple_name(None, node, Namespace::TYPE),
            Kind::QualifiedName => {
                let base = node.first_child().map(|qualifier| self.ty(qualifier));
                node.field(Field::Name).map_or(ExprId::UNKNOWN, |name| {
                    self.simple_name(base, name, Namespace::TYPE)
                })
            }
            Kind::PredefinedType if self.builder.text(node) == "void" => {
                self.builder.expr(Expr::Nothing)
            }
            Kind::PredefinedType => self
                .builder
                .builtin(standard_name(self.builder.text(node)), &[]),
            Kind::ArrayType => {
                let element = self.type_field(node, Field::Type);
                node.children()
                    .skip(1)
                    .for_each(|rank| _ = self.visit(rank));
                self.builder.builtin("Array`1", &[element])
            }
            Kind::TypeWrapper
                if self
                    .builder
                    .text(node)
                    .strip_suffix('?')
                    .is_some_and(is_standard_value_type) =>
            {
                let inner = self.type_field(node, Field::Type);
                self.builder.builtin("Optional`1", &[inner])
            }
            Kind::TypeWrapper => node
                .first_child()
                .map_or(ExprId::UNKNOWN, |inner| self.ty(inner)),
            Kind::TupleType => {
                let labels = node
                    .children()
                    .filter_map(|element| element.field(Field::Name));
                labels.for_each(|label| self.builder.lexeme(label, Lexeme::Label));
                let items: Vec<_> = node
                    .children()
                    .map(|element| self.type_field(element, Field::Type))
                    .collect();
                self.builder.tuple(&items)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// `Name` or `Name<Arguments>`, by itself or as a member of `base`.
    pub(super) fn simple_name(
        &mut self,
        base: Option<ExprId>,
        node: Node<'_>,
        namespace: Namespace,
    ) -> ExprId {
        let generic = node.of_kind(Kind::GenericName);
        let mut parts = generic.into_iter().flat_map(Node::children);
        let name = parts.next().unwrap_or(node).span();
        let args: Vec<_> = parts
            .flat_map(Node::children)
            .map(|arg| self.ty(arg))
            .collect();
        let text = self.builder.text(name);
        let mut named = |text: &str, namespace| match base {
            Some(base) => self.builder.quiet_member(base, text, namespace),
            None => self.builder.quiet_name(text, name.start, namespace),
        };
        if text == "Nullable"
            && let [inner] = args[..]
        {
            self.builder.lexeme(name, Lexeme::Keyword);
            return inner;
        }
        let mut head = named(text, namespace);
        if !args.is_empty() && namespace != Namespace::CALL {
            let generic = named(&with_arity(text, args.len()), Namespace::TYPE);
            head = self.builder.either(generic, head);
        }
        self.builder.record(
            head,
            name,
            if namespace == Namespace::TYPE {
                UseKind::Type
            } else {
                UseKind::Read
            },
        );
        self.builder.apply(head, &args)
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
