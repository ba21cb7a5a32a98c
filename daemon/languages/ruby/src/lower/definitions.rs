//! Modules, classes and methods.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Lexeme, Namespace, Outline, ScopeId, Span};
use fgd_syntax::Lowering;

use super::{Frame, Lowerer};

use crate::syntax::{Field, Kind, Node};

/// Where definitions go.
struct Place {
    scope: ScopeId,
    nesting: String,
}

impl<'s> Lowerer<'s> {
    fn place(&self) -> Place {
        Place {
            scope: self.builder.scope(),
            nesting: self.nesting.clone(),
        }
    }

    fn return_to(&mut self, place: Place) {
        self.builder.set_scope(place.scope);
        self.nesting = place.nesting;
    }

    /// `Shop::TILL = Till.new`
    pub(super) fn assign_in_module(&mut self, path: Node<'_>, value: ExprId, whole: Span) {
        let around = self.place();
        let name = self.enter_prefix(path);
        self.assign(name, value, whole);
        self.return_to(around);
    }

    pub(super) fn module(&mut self, node: Node<'_>) {
        let Some(path) = node.field(Field::Name) else {
            return;
        };
        let superclass = node.field(Field::Superclass).and_then(Node::first_child);
        let base = self.visit_optional(superclass);
        let around = self.place();
        let name = self.enter_prefix(path);
        let body = node.field(Field::Body);
        // A module that only wraps others is reopened by every file of a library, and is no
        // definition to show.
        let is_definition = |part: Node<'_>| matches!(part.kind(), Kind::Module | Kind::Class);
        let is_wrapper =
            superclass.is_none() && body.is_some_and(|body| body.children().all(is_definition));
        let kind = if node.kind() == Kind::Class {
            DeclKind::Class
        } else {
            DeclKind::Trait
        };
        let decl = self.open_type(kind, name, is_wrapper);
        if is_wrapper {
            self.builder.name(name, Namespace::TYPE);
        } else {
            self.builder.expose(decl, name.span(), node.span());
            self.builder
                .body_starts(decl, superclass.unwrap_or(name).end());
        }
        if let Some(superclass) = superclass {
            self.builder.add_bases(decl, &[base]);
            let is_test = ["Test", "TestCase"]
                .iter()
                .any(|ending| self.builder.text(superclass).ends_with(ending));
            self.builder.decl(decl).flags.set(Flags::TEST, is_test);
        }
        // By convention, whatever includes a module is extended with its `ClassMethods`.
        if self.builder.text(name) == "ClassMethods" {
            let itself = self.builder.expr(Expr::Decl(decl));
            self.extend_with(itself);
        }
        self.builder.open_body(decl, node);
        self.in_frame(
            Frame {
                self_is_class: true,
                ..Frame::default()
            },
            body,
        );
        self.return_to(around);
    }

    /// `Point = Struct.new(:x, :y) do … end` and its like. False for any other assignment.
    pub(super) fn made_class(&mut self, assignment: Node<'_>) -> bool {
        let name = assignment
            .field(Field::Left)
            .filter(|name| name.kind() == Kind::Constant);
        let Some((name, call)) = name.zip(assignment.field(Field::Right)) else {
            return false;
        };
        let maker = [Field::Receiver, Field::Method]
            .map(|field| call.field(field).map_or("", |part| self.builder.text(part)));
        if !matches!(maker, ["Struct" | "Class", "new"] | ["Data", "define"]) {
            return false;
        }
        call.children()
            .take(2)
            .for_each(|word| self.builder.lexeme(word, Lexeme::Keyword));
        let around = self.place();
        let decl = self.open_type(DeclKind::Class, name, false);
        self.builder.expose(decl, name.span(), assignment.span());
        self.builder.body_starts(
            decl,
            call.field(Field::Block).map_or(call.end(), Node::start),
        );
        let arguments = call
            .field(Field::Arguments)
            .into_iter()
            .flat_map(Node::children);
        let base = self.visit_optional(if maker[0] == "Class" {
            arguments.clone().next()
        } else {
            call.first_child()
        });
        self.builder
            .add_bases(decl, &[base][..usize::from(base.is_known())]);
        self.builder.open_body(decl, call);
        for member in arguments.filter(|member| member.kind() == Kind::Symbol) {
            self.attribute(
                if maker[0] == "Data" {
                    "reader"
                } else {
                    "accessor"
                },
                member,
                member,
                false,
            );
        }
        let body = call
            .field(Field::Block)
            .and_then(|block| block.field(Field::Body));
        self.in_frame(
            Frame {
                self_is_class: true,
                ..Frame::default()
            },
            body,
        );
        self.return_to(around);
        true
    }

    fn open_type(&mut self, kind: DeclKind, name: Node<'_>, is_wrapper: bool) -> DeclId {
        let decl = self.builder.binding(kind, self.builder.text(name));
        self.builder.decl(decl).flags = Flags::OPEN;
        self.builder.decl(decl).namespace = Namespace::TYPE;
        self.nesting.extend(["::", self.builder.text(name)]);
        // What a block or a method declares is shared with no other file.
        if self
            .builder
            .enclosing(|scope| scope.kind.is_local())
            .is_none()
        {
            self.builder.outline(Outline::OpenType {
                path: &self.nesting,
                is_wrapper,
            });
        }
        decl
    }

    /// For `A::B::C`, reopens `A` and `B` and returns `C`.
    fn enter_prefix<'t>(&mut self, path: Node<'t>) -> Node<'t> {
        let Some(name) = path.field(Field::Name) else {
            return path;
        };
        match path.field(Field::Scope) {
            Some(prefix) => {
                let outer = self.enter_prefix(prefix);
                self.builder.name(outer, Namespace::TYPE);
                let outer = self.open_type(DeclKind::Trait, outer, true);
                self.builder.open_body(outer, path);
            }
            None => {
                self.builder.set_scope(ScopeId::FILE);
                self.nesting.clear();
            }
        }
        name
    }

    pub(super) fn singleton_class(&mut self, node: Node<'_>) {
        self.visit_field(node, Field::Value);
        self.in_frame(
            Frame {
                self_is_class: true,
                defines_static: true,
                ..Frame::default()
            },
            node.field(Field::Body),
        );
    }

    pub(super) fn in_frame(&mut self, frame: Frame<'s>, body: Option<Node<'_>>) {
        let outer = std::mem::replace(&mut self.frame, frame);
        self.visit_optional(body);
        self.frame = outer;
    }

    pub(super) fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field(Field::Name) else {
            return;
        };
        self.visit_field(node, Field::Object);
        let is_static = node.kind() == Kind::SingletonMethod || self.frame.defines_static;
        let kind = match self.builder.text(name) {
            _ if self.builder.scope() == ScopeId::FILE => DeclKind::Function,
            "initialize" => DeclKind::Constructor,
            _ => DeclKind::Method,
        };
        let decl = self.builder.symbol(kind, name, node);
        // `def NOTHING.inspect` is a method of that one object, and none of the class around it.
        let is_for_other_object = node
            .field(Field::Object)
            .is_some_and(|object| !self.names_own_class(object));
        self.builder.decl(decl).namespace = if is_for_other_object {
            Namespace::empty()
        } else {
            Namespace::CALL
        };
        self.builder.decl(decl).flags.set(Flags::STATIC, is_static);
        self.builder
            .body_starts(decl, node.field(Field::Parameters).unwrap_or(name).end());
        let block = node
            .field(Field::Parameters)
            .and_then(|list| list.child(Kind::BlockParameter));
        let frame = Frame {
            method: self.builder.text(name),
            block_parameter: block.map(|block| self.builder.text(block)),
            self_is_class: is_static,
            ..Frame::default()
        };
        let outer = self.builder.open_body(decl, node);
        let outer_frame = std::mem::replace(&mut self.frame, frame);
        let params = self.parameters(node);
        self.builder.set_params(decl, &params);
        self.document(decl, node.start());
        if kind == DeclKind::Method && !is_static {
            self.implicit_render(node);
        }
        let last = self.visit_field(node, Field::Body);
        self.builder.returns(last);
        self.frame = outer_frame;
        self.builder.set_scope(outer);
    }

    fn names_own_class(&self, object: Node<'_>) -> bool {
        object.kind() == Kind::Itself
            || self.nesting.rsplit("::").next() == Some(self.builder.text(object))
    }

    /// Declares the parameters of a method or a block, and returns those that take arguments.
    pub(super) fn parameters(&mut self, owner: Node<'_>) -> Vec<DeclId> {
        let mut params = Vec::new();
        for node in owner
            .field(Field::Parameters)
            .into_iter()
            .flat_map(Node::children)
        {
            let default = self.visit_field(node, Field::Value);
            let name = node.field(Field::Name).unwrap_or(node);
            let has_default = node.field(Field::Value).is_some();
            if node.kind() == Kind::Targets {
                self.assign(node, ExprId::UNKNOWN, node.span());
            }
            self.frame.locals.add(self.builder.text(name));
            let param = self
                .builder
                .local(self.builder.text(name), 0, ExprId::UNKNOWN, default);
            let decl = self.builder.decl(param);
            decl.kind = DeclKind::Parameter;
            decl.namespace = Namespace::VALUE;
            decl.flags = match node.kind() {
                Kind::KeywordParameter => Flags::KEYWORD_ONLY,
                Kind::RestParameter => Flags::REST,
                Kind::KeywordRestParameter => Flags::REST | Flags::KEYWORD_ONLY,
                _ => Flags::empty(),
            };
            decl.flags.set(Flags::OPTIONAL, has_default);
            self.builder.note_assignment(param);
            params.extend((node.kind() != Kind::BlockParameter).then_some(param));
        }
        params
    }
}
