//! TypeScript's types. What cannot be said exactly is said by the types whose members a value may
//! have.

use fgd_facts::{Expr, ExprId, Form, Lexeme, Namespace, UseKind};
use fgd_syntax::Lowering;

use super::sites::Exposure;
use super::{INDEXED, Lowerer};
use crate::syntax::{Field, Kind, Node, unquoted};

impl Lowerer<'_> {
    pub(super) fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.ty(node))
    }

    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::WrappedType => self.optional_type(node.first_child()),
            Kind::WrappedPredicate => match node.first_child() {
                Some(subject) if subject.kind() == Kind::Identifier => {
                    self.visit(subject);
                    ExprId::UNKNOWN
                }
                predicate => self.optional_type(predicate),
            },
            Kind::Predicate => {
                self.visit_field(node, Field::Name);
                self.optional_type(node.field(Field::Type))
            }
            Kind::Parameter | Kind::OptionalParameter => {
                // The name of a tuple's element.
                node.fields(Field::Name)
                    .for_each(|name| self.builder.lexeme(name, Lexeme::Label));
                self.optional_type(node.field(Field::Type))
            }
            Kind::TypeName | Kind::Identifier => self.name(node.span(), Namespace::TYPE),
            Kind::NestedTypeName | Kind::Member => {
                let mut parts = node.children();
                let base = self.optional_type(parts.next());
                parts.next().map_or(ExprId::UNKNOWN, |name| {
                    self.builder.member(base, name, Namespace::TYPE)
                })
            }
            Kind::Call => self
                .module_of_call(node, UseKind::TypeImport)
                .unwrap_or_default(),
            Kind::PredefinedType => self
                .keyword_type(self.builder.text(node))
                .unwrap_or_default(),
            Kind::LiteralType => {
                let value = self.visit_optional(node.first_child());
                self.type_of_literal(value)
            }
            Kind::TemplateType | Kind::KeyOf => {
                node.children().for_each(|part| _ = self.ty(part));
                self.type_of_literal(self.string)
            }
            Kind::GenericType => {
                let name = node.field(Field::Name);
                let base = self.optional_type(name);
                let args = self.type_arguments(node);
                self.generic_type(name.map_or("", |name| self.builder.text(name)), base, &args)
            }
            Kind::UnionType => node.children().fold(ExprId::UNKNOWN, |any, part| {
                let case = self.ty(part);
                self.builder.union(any, case)
            }),
            Kind::IntersectionType => node.children().fold(ExprId::UNKNOWN, |all, part| {
                let next = self.ty(part);
                self.builder.intersection(all, next)
            }),
            Kind::ArrayType => {
                let element = self.optional_type(node.first_child());
                self.builder.builtin("Array", &[element])
            }
            Kind::TupleType => {
                let items: Vec<_> = node.children().map(|item| self.ty(item)).collect();
                self.builder.tuple(&items)
            }
            Kind::RestType => {
                let all = self.optional_type(node.first_child());
                self.type_of_member(all, INDEXED)
            }
            Kind::FunctionType => self.lambda(node),
            Kind::ObjectType => self.object_type(node),
            Kind::LookupType => self.lookup_type(node),
            Kind::ConditionalType => self.conditional_type(node),
            Kind::InferType => {
                let mut parts = node.children();
                let name = parts.next();
                let bound = self.optional_type(parts.next());
                name.map_or(ExprId::UNKNOWN, |name| {
                    self.type_parameter(self.builder.text(name), bound, ExprId::UNKNOWN)
                })
            }
            Kind::TypeQuery => {
                let value = match node.first_child() {
                    Some(call) if call.kind() == Kind::Call => self.ty(call),
                    value => self.visit_optional(value),
                };
                self.builder.type_of(value)
            }
            Kind::ThisType | Kind::This => self.builder.type_of(self.function.receiver.value),
            _ => {
                self.visit_children(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// The type that a word such as `string` stands for. `None` for an ordinary name.
    pub(super) fn keyword_type(&mut self, word: &str) -> Option<ExprId> {
        Some(match word {
            "string" => self.type_of_literal(self.string),
            "number" | "bigint" => self.type_of_literal(self.number),
            "boolean" | "true" | "false" => self.type_of_literal(self.boolean),
            "void" | "never" | "null" | "undefined" => self.builder.expr(Expr::Nothing),
            "any" | "unknown" | "object" | "Object" | "symbol" | "const" => ExprId::UNKNOWN,
            "this" => self.builder.type_of(self.function.receiver.value),
            _ => return None,
        })
    }

    pub(super) fn type_of_literal(&self, literal: ExprId) -> ExprId {
        let facts = self.builder.facts();
        if let Expr::Instance(ty) = facts[facts.without_content(literal)] {
            ty
        } else {
            literal
        }
    }

    /// `base<args>`, where `base` is written `name`. The standard types that the prelude cannot
    /// define are built here.
    pub(super) fn generic_type(&mut self, name: &str, base: ExprId, args: &[ExprId]) -> ExprId {
        let value = match (name, args) {
            ("ReturnType" | "InstanceType", &[function]) => {
                let function = self.builder.instance(function);
                self.result_of(function)
            }
            ("Awaited", &[promise]) => {
                let promise = self.builder.instance(promise);
                self.awaited(promise)
            }
            ("Object", [_, _]) => return self.builder.builtin("Record", args),
            _ => return self.builder.apply(base, args),
        };
        self.builder.type_of(value)
    }

    fn type_arguments(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.child(Kind::TypeArguments)
            .into_iter()
            .flat_map(Node::children)
            .map(|argument| self.ty(argument))
            .collect()
    }

    /// `generic`, with the type arguments that are written in `node`.
    pub(super) fn with_type_arguments(&mut self, generic: ExprId, node: Node<'_>) -> ExprId {
        if !self.is_typed {
            return generic;
        }
        let args = self.type_arguments(node);
        self.builder.apply(generic, &args)
    }

    /// `ty["name"]`.
    pub(super) fn type_of_member(&mut self, ty: ExprId, name: &str) -> ExprId {
        if let Expr::Apply { base, args } = self.builder.facts()[ty]
            && name == INDEXED
            && self.builder.facts().last_name(base) == "Array"
        {
            return self.builder.facts().list(args)[0];
        }
        let instance = self.builder.instance(ty);
        let member = self.part(instance, name);
        self.builder.type_of(member)
    }

    fn lookup_type(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        let base = self.optional_type(parts.next());
        let Some(index) = parts.next() else {
            return ExprId::UNKNOWN;
        };
        match index.of_kind(Kind::LiteralType).and_then(Node::first_child) {
            Some(key) if key.kind() == Kind::String => {
                let instance = self.builder.instance(base);
                let member = self
                    .builder
                    .member(instance, unquoted(key), Namespace::VALUE);
                self.builder.written_as(member, Form::InString);
                let member = self.builder.expr(Expr::Deferred(member));
                self.builder.type_of(member)
            }
            position => {
                self.ty(index);
                if let Some(old_type) = self.mapped_lookup(node) {
                    return old_type;
                }
                let position =
                    position.and_then(|position| self.builder.text(position).parse().ok());
                let item = position.map_or(ExprId::UNKNOWN, |position| {
                    self.builder.item(base, position)
                });
                let element = self.type_of_member(base, INDEXED);
                self.builder.either(item, element)
            }
        }
    }

    /// The condition is not evaluated: a value may be of either branch.
    fn conditional_type(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.builder.open_block(node);
        let parts = [
            Field::Left,
            Field::Right,
            Field::Consequence,
            Field::Alternative,
        ];
        let [_, _, then, otherwise] = parts.map(|field| self.optional_type(node.field(field)));
        self.builder.set_scope(outer);
        self.builder.union(then, otherwise)
    }

    pub(super) fn object_type(&mut self, node: Node<'_>) -> ExprId {
        if let Some(signature) = node.child(Kind::IndexSignature)
            && let Some(clause) = signature.child(Kind::MappedClause)
        {
            return self.mapped_type(signature, clause);
        }
        let decl = self.declare(
            fgd_facts::DeclKind::Object,
            self.nameless(node, Exposure::All),
        );
        self.members(decl, Some(node));
        self.builder.expr(Expr::Decl(decl))
    }
}
