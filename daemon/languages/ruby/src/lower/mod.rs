//! Ruby syntax to facts. Constants are looked up as types, methods as calls and variables as
//! values.

mod anonymous;
mod blocks;
mod calls;
mod control;
mod definitions;
mod expressions;
mod factories;
mod literals;
mod macros;
mod rails;
mod rspec;
mod views;
mod yard;

use fgd_common::embedded::begin_template;
use fgd_facts::{Builder, ExprId, Facts, LowerError, ScopeId};
use fgd_syntax::Lowering;
use rustc_hash::FxHashSet;

use self::rspec::Group;
use crate::syntax::{GRAMMAR, Kind, Node};
use crate::{RULES, erb};

pub fn lower(source: &str, extension: &str) -> Result<Facts, LowerError> {
    let mut builder = Builder::new(source, &RULES);
    let tree = if extension == "erb" {
        begin_template(&mut builder);
        erb::code(&mut builder).parse(&GRAMMAR)?
    } else {
        GRAMMAR.parse(source)?
    };
    let mut lowerer = Lowerer {
        builder,
        is_view: matches!(extension, "erb" | "jbuilder"),
        frame: Frame::default(),
        in_examples: false,
        group: Group::default(),
        factory: ExprId::UNKNOWN,
        hooked_group: None,
        helpers: ExprId::UNKNOWN,
        nesting: String::new(),
    };
    lowerer.lower_tree(&tree);
    Ok(lowerer.builder.finish())
}

struct Lowerer<'s> {
    builder: Builder<'s>,
    frame: Frame<'s>,
    /// The file is a template, whose `self` is whatever renders it.
    is_view: bool,
    /// The file has opened an RSpec example group.
    in_examples: bool,
    group: Group,
    /// The class that the enclosing `factory` builds.
    factory: ExprId,
    /// Inside a `before` block, the scope of its example group.
    hooked_group: Option<ScopeId>,
    /// What example groups have included.
    helpers: ExprId,
    /// The full name of the module being lowered.
    nesting: String,
}

/// The method or class body being lowered.
#[derive(Default)]
struct Frame<'s> {
    /// The variables assigned so far. Any other bare name is a call.
    locals: Locals<'s>,
    /// The method that `super` refers to.
    method: &'s str,
    /// `self` is the class, as in a class body or a class method.
    self_is_class: bool,
    /// Inside a block of a class body, which whoever is given it may run on an instance.
    self_may_be_instance: bool,
    /// The method's `&block` parameter, as it is written.
    block_parameter: Option<&'s str>,
    /// What `self` is in the enclosing block, if the method that is given it turns out to change that.
    block_self: ExprId,
    /// Methods defined here belong to the class: inside `class << self`.
    defines_static: bool,
}

/// A set of names that can forget those added by a block.
#[derive(Default)]
struct Locals<'s> {
    names: FxHashSet<&'s str>,
    in_order: Vec<&'s str>,
}

impl<'s> Locals<'s> {
    fn contains(&self, name: &str) -> bool {
        matches!(name, "it" | "_1" | "_2") || self.names.contains(name)
    }

    fn add(&mut self, name: &'s str) {
        self.in_order
            .extend(self.names.insert(name).then_some(name));
    }

    fn len(&self) -> usize {
        self.in_order.len()
    }

    fn truncate(&mut self, len: usize) {
        self.in_order
            .drain(len..)
            .for_each(|name| _ = self.names.remove(name));
    }
}

impl<'s> Lowering<'s> for Lowerer<'s> {
    type Kind = Kind;

    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.builder
    }

    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            Kind::Module | Kind::Class => self.module(node),
            Kind::SingletonClass => self.singleton_class(node),
            Kind::Method | Kind::SingletonMethod => self.method(node),
            Kind::Alias => self.alias_method(node.children()),
            _ => return self.expression(node),
        }
        ExprId::UNKNOWN
    }
}
