//! Joins what a file imports from a framework to the [stubs](crate::stubs) that describe it.

use fgd_facts::{DeclKind, Expr, ExprId, Span, Specifier};

use super::{ANY, Lowerer};
use crate::stubs::{self, Stub};
use crate::syntax::{Field, Kind, Node};

/// The signals of Django's models whose `instance` is of the class of the `sender`.
const MODEL_SIGNALS: [&str; 5] = [
    "post_init",
    "pre_save",
    "post_save",
    "pre_delete",
    "post_delete",
];

impl<'s> Lowerer<'s> {
    fn stub_of(&self, name: Node<'_>) -> Option<Stub> {
        if !self.origins.imports_framework {
            return None;
        }
        let mut namesakes = stubs::named(self.imported_name(name)).iter().copied();
        namesakes.find(|stub| self.package_of(name) == Some(stub.package))
    }

    /// It is unknown where the project has a package of that name itself.
    fn stub_expr(&mut self, stub: Stub) -> ExprId {
        let described = self.builder.import_of(Specifier::Described(stub.package));
        self.builder.quiet_member(described, stub.name, ANY)
    }

    fn join(&mut self, stub: Stub, described: ExprId, written: ExprId) -> ExprId {
        if stub.is_class {
            self.builder.intersection(described, written)
        } else {
            self.builder.either(described, written)
        }
    }

    /// `written` is the type `name[args]`.
    pub(super) fn described_type(
        &mut self,
        name: Node<'_>,
        args: &[ExprId],
        written: ExprId,
    ) -> ExprId {
        let Some(stub) = self.stub_of(name) else {
            return written;
        };
        let generic = self.stub_expr(stub);
        let generic = self.builder.only_type(generic);
        let described = self.builder.apply(generic, args);
        self.join(stub, described, written)
    }

    /// A type without what [`Lowerer::described_type`] added to it.
    pub(super) fn as_written(&self, ty: ExprId) -> ExprId {
        match self.builder.facts()[ty] {
            Expr::Intersection(_, written) => written,
            _ => ty,
        }
    }

    /// `written` is the result of `call`, whose arguments are `args`.
    pub(super) fn described_call(
        &mut self,
        call: Node<'_>,
        args: &[ExprId],
        written: ExprId,
    ) -> ExprId {
        let callee = call.field(Field::Function);
        let Some(stub) = callee.and_then(|callee| self.stub_of(callee)) else {
            return written;
        };
        let mut args = args.to_vec();
        // `parent = ForeignKey("self")`
        if let Some(first) = args.first_mut()
            && self.builder.facts().string(*first) == Some("self")
        {
            let this = self.builder.this();
            *first = self.builder.type_of(this);
        }
        let callee = self.stub_expr(stub);
        let described = self.builder.quiet_call(callee, &args);
        self.reverse_relation(call, stub, described);
        self.join(stub, described, written)
    }

    /// A relation gives the model at its other end an attribute too.
    ///
    /// ```python
    /// class Post(Model):
    ///     author = ForeignKey(Author, related_name="posts")   # author.posts, or author.post_set
    /// ```
    fn reverse_relation(&mut self, call: Node<'_>, stub: Stub, related: ExprId) -> Option<()> {
        let class = self.current_class()?;
        let model = self.builder.expr(Expr::Decl(class));
        let facts = self.builder.facts();
        let model_name = facts.text(facts[class].name);
        let lower_case = model_name.to_lowercase();
        let (target, value, default_name) = match stub.name {
            "django_OneToOneField" => (related, self.builder.instance(model), lower_case),
            "django_ForeignKey" => (related, self.manager_of(model), lower_case + "_set"),
            "django_ManyToManyField" => {
                let target = self.builder.invoke(related, "get", &[]);
                (target, self.manager_of(model), lower_case + "_set")
            }
            _ => return None,
        };
        let first_argument = call.field(Field::Arguments)?.first_child();
        let written = self.keyword_value(call, "to").or(first_argument)?;
        let target_name = match self.string_content(written) {
            Some("self") => {
                let facts = self.builder.facts();
                facts.text(facts[class].name).to_owned()
            }
            Some(label) => label.rsplit('.').next()?.to_owned(),
            None => self.imported_name(written).to_owned(),
        };
        let name = match self.keyword_value(call, "related_name") {
            Some(given) => self.string_content(given)?.to_owned(),
            None => default_name,
        };
        if target_name.is_empty() || name.contains(['+', '%']) {
            return None;
        }

        let extension = self.builder.binding(DeclKind::Extension, &target_name);
        let target = self.builder.type_of(target);
        self.builder.attach(extension, target);
        let nowhere = Span::new(call.end(), call.end());
        let outer = self.builder.open_body(extension, nowhere);
        let field = self.builder.binding(DeclKind::Field, &name);
        self.builder.decl(field).value = value;
        self.builder.set_scope(outer);
        Some(())
    }

    fn manager_of(&mut self, model: ExprId) -> ExprId {
        self.builder.quiet_member(model, "objects", ANY)
    }

    /// The `instance` that a function gets from the decorator `written`, which lowered to `value`.
    ///
    /// ```python
    /// @receiver(post_save, sender=Post)
    /// def notify(sender, instance, **kwargs): ...
    /// ```
    pub(super) fn signal_instance(&mut self, written: Node<'_>, value: ExprId) -> Option<ExprId> {
        let callee = written.field(Field::Function)?;
        if self.imported_name(callee) != "receiver" || self.package_of(callee)? != "django" {
            return None;
        }
        let signals = written.field(Field::Arguments)?.first_child()?;
        let signal = match signals.kind() {
            Kind::List | Kind::Tuple => signals.first_child()?,
            _ => signals,
        };
        if !MODEL_SIGNALS.contains(&self.imported_name(signal)) {
            return None;
        }
        let mut keywords = self.builder.facts().entries(value);
        let sender = keywords.find_map(|(name, sender)| (name == "sender").then_some(sender))?;
        drop(keywords);
        let model = self.builder.only_type(sender);
        Some(self.builder.instance(model))
    }

    /// `kwargs["instance"]` or `kwargs.get("instance")` in such a function.
    pub(super) fn sent_instance(&self, mapping: Node<'_>, key: Node<'_>) -> Option<ExprId> {
        let instance = self.function.signal_instance?;
        let is_sent = self.function.keywords == Some(self.builder.text(mapping))
            && self.string_content(key) == Some("instance");
        is_sent.then_some(instance)
    }

    fn keyword_value<'t>(&self, call: Node<'t>, keyword: &str) -> Option<Node<'t>> {
        let mut arguments = call.field(Field::Arguments)?.children();
        let named = arguments.find(|argument| {
            let name = argument.field(Field::Name);
            name.is_some_and(|name| self.builder.text(name) == keyword)
        })?;
        named.field(Field::Value)
    }

    fn string_content(&self, node: Node<'_>) -> Option<&'s str> {
        let content = node.child(Kind::StringContent)?;
        Some(self.builder.text(content))
    }
}
