//! Writing expressions. A constructor that takes a span also records a use there; a `quiet_` one
//! does not.

use super::{Builder, Origin};
use crate::{
    Access, DeclId, Expr, ExprId, Form, ImportId, Lexeme, List, Namespace, Span, Specifier, Use,
    UseKind,
};

impl Builder<'_> {
    #[inline]
    pub fn expr(&mut self, expr: Expr) -> ExprId {
        self.facts.exprs.push(expr);
        self.origins.push(Origin::default());
        ExprId(self.facts.exprs.len() as u32 - 1)
    }

    pub fn list(&mut self, items: &[ExprId]) -> List {
        self.facts.push_list(items)
    }

    /// The name written at `span`.
    pub fn name(&mut self, span: impl Into<Span>, namespace: Namespace) -> ExprId {
        let span = span.into();
        let expr = self.quiet_name(self.text(span), span.start, namespace);
        self.record(expr, span, plain_use(namespace))
    }

    /// A name as it would be looked up at `offset`.
    pub fn quiet_name(&mut self, name: &str, offset: u32, namespace: Namespace) -> ExprId {
        let name = self.sym(name);
        let expr = self.expr(Expr::Name {
            name,
            scope: self.scope,
            namespace,
        });
        self.origins[expr.index()].offset = self.lookup_offset.unwrap_or(offset);
        expr
    }

    /// The member of `base` whose name is written at `span`.
    pub fn member(&mut self, base: ExprId, span: impl Into<Span>, namespace: Namespace) -> ExprId {
        let span = span.into();
        let expr = self.quiet_member(base, self.text(span), namespace);
        self.record(expr, span, plain_use(namespace))
    }

    pub fn quiet_member(&mut self, base: ExprId, name: &str, namespace: Namespace) -> ExprId {
        let name = self.sym(name);
        self.expr(Expr::Member {
            base,
            name,
            namespace,
        })
    }

    /// Calls `callee`. The use that its name made becomes a call, and lambdas among `args` learn
    /// what is expected of them. A name that was read as a value is now looked up as something to
    /// call; one read as a type stays so.
    pub fn call(&mut self, callee: ExprId, args: &[ExprId]) -> ExprId {
        let head = self.head(callee);
        if let Expr::Name { namespace, .. } | Expr::Member { namespace, .. } =
            &mut self.facts.exprs[head.index()]
            && namespace.contains(Namespace::VALUE)
        {
            *namespace = Namespace::CALL;
        }
        let call = self.quiet_call(callee, args);
        // In `make()()` the name belongs to the inner call.
        if !matches!(self.facts[head], Expr::Call { .. })
            && let Some(site) = self.use_of(head)
        {
            site.expr = call;
            if site.kind != UseKind::Macro {
                site.kind = UseKind::Call;
            }
            self.origins[call.index()].use_number =
                std::mem::take(&mut self.origins[head.index()].use_number);
        }
        for (index, &arg) in (0..u16::MAX).zip(args) {
            let value = match self.facts[arg] {
                Expr::Named { value, .. } => value,
                _ => arg,
            };
            if matches!(self.facts[value], Expr::Decl(_)) {
                let expected = self.expr(Expr::Argument { call, index });
                self.expect(value, expected);
            }
        }
        self.record_keywords(call, args);
        call
    }

    /// A call that leaves the use of its callee as it is.
    pub fn quiet_call(&mut self, callee: ExprId, args: &[ExprId]) -> ExprId {
        let args = self.list(args);
        self.expr(Expr::Call { callee, args })
    }

    /// An argument, by keyword if it has one.
    pub fn argument(&mut self, keyword: Option<&str>, value: ExprId) -> ExprId {
        keyword.map_or(value, |keyword| {
            self.keyword_argument(keyword, self.span_of(keyword), value)
        })
    }

    /// An argument for the parameter `name`. Once it is passed to a call, `keyword` is a use.
    pub fn keyword_argument(&mut self, name: &str, keyword: Span, value: ExprId) -> ExprId {
        let name = self.sym(name);
        let argument = self.expr(Expr::Named { name, value });
        if !keyword.is_empty() {
            self.keywords.insert(argument, keyword);
        }
        argument
    }

    pub(super) fn record_keywords(&mut self, call: ExprId, args: &[ExprId]) {
        for &arg in args {
            if let Expr::Named { name, .. } = self.facts[arg]
                && let Some(span) = self.keywords.remove(&arg)
            {
                let keyword = self.expr(Expr::Keyword { call, name });
                self.record(keyword, span, UseKind::Read);
                self.set_initialiser(keyword, Form::Keyword);
            }
        }
    }

    /// The member of `object` that the key written at `span` gives a value.
    pub fn key(&mut self, object: ExprId, span: impl Into<Span>, form: Form) -> ExprId {
        let member = self.member(object, span, Namespace::TERM);
        self.set_initialiser(member, form);
        member
    }

    fn set_initialiser(&mut self, expr: ExprId, form: Form) {
        if let Some(site) = self.use_of(expr) {
            site.access = Access::Write;
            site.form = form;
        }
    }

    /// Says how the use that `expr` made is written, if it made one. Returns `expr`.
    pub fn written_as(&mut self, expr: ExprId, form: Form) -> ExprId {
        if let Some(site) = self.use_of(expr) {
            site.form = form;
        }
        expr
    }

    /// The constructors of `receiver`, as `this(…)` or `super(…)` written at `keyword` calls them.
    pub fn constructor_of(&mut self, receiver: ExprId, keyword: impl Into<Span>) -> ExprId {
        let keyword = keyword.into();
        let constructors = self.quiet_member(
            receiver,
            crate::Special::Constructor.text(),
            Namespace::CALL,
        );
        self.record(constructors, keyword, UseKind::Call);
        let written = self.sym(self.text(keyword));
        self.facts
            .uses
            .last_mut()
            .into_iter()
            .for_each(|site| site.name = written);
        constructors
    }

    /// If `value` is a lambda or an object literal, it is expected to be like the value `expected`.
    pub fn expect(&mut self, value: ExprId, expected: ExprId) {
        if let Expr::Decl(decl) = self.facts[value]
            && !self.facts[decl].expected.is_known()
        {
            self.decl(decl).expected = expected;
        }
    }

    /// The result of a method that the syntax calls without naming it, such as `__iter__` in a
    /// loop.
    pub fn invoke(&mut self, receiver: ExprId, method: &str, args: &[ExprId]) -> ExprId {
        if !receiver.is_known() {
            return ExprId::UNKNOWN;
        }
        let callee = self.quiet_member(receiver, method, Namespace::CALL);
        self.quiet_call(callee, args)
    }

    /// The prelude's type `name`, with type arguments.
    pub fn builtin(&mut self, name: &str, args: &[ExprId]) -> ExprId {
        let name = self.sym(name);
        let base = self.expr(Expr::Builtin(name));
        self.apply(base, args)
    }

    /// A value of the prelude's type `name`.
    pub fn literal(&mut self, name: &str) -> ExprId {
        let ty = self.builtin(name, &[]);
        self.instance(ty)
    }

    pub fn apply(&mut self, base: ExprId, args: &[ExprId]) -> ExprId {
        if args.is_empty() || !base.is_known() {
            return base;
        }
        let args = self.list(args);
        self.expr(Expr::Apply { base, args })
    }

    pub fn instance(&mut self, ty: ExprId) -> ExprId {
        if ty.is_known() {
            self.expr(Expr::Instance(ty))
        } else {
            ty
        }
    }

    pub fn type_of(&mut self, value: ExprId) -> ExprId {
        if value.is_known() {
            self.expr(Expr::TypeOf(self.facts.without_content(value)))
        } else {
            value
        }
    }

    /// `value` if it is a type, for syntax that means one thing on types and another on values.
    pub fn only_type(&mut self, value: ExprId) -> ExprId {
        if value.is_known() {
            self.expr(Expr::OnlyType(value))
        } else {
            value
        }
    }

    pub fn either(&mut self, first: ExprId, second: ExprId) -> ExprId {
        self.combine(first, second, Expr::Either)
    }

    pub fn union(&mut self, first: ExprId, second: ExprId) -> ExprId {
        self.combine(first, second, Expr::Union)
    }

    pub fn intersection(&mut self, first: ExprId, second: ExprId) -> ExprId {
        self.combine(first, second, Expr::Intersection)
    }

    fn combine(
        &mut self,
        first: ExprId,
        second: ExprId,
        both: fn(ExprId, ExprId) -> Expr,
    ) -> ExprId {
        if first.is_known() && second.is_known() {
            self.expr(both(first, second))
        } else {
            first.max(second)
        }
    }

    pub fn tuple(&mut self, items: &[ExprId]) -> ExprId {
        let items = self.list(items);
        self.expr(Expr::Tuple(items))
    }

    pub fn item(&mut self, tuple: ExprId, index: usize) -> ExprId {
        match u16::try_from(index) {
            Ok(index) if tuple.is_known() => self.expr(Expr::Item { tuple, index }),
            _ => ExprId::UNKNOWN,
        }
    }

    /// The receiver of the innermost type or extension.
    pub fn this(&mut self) -> ExprId {
        self.enclosing_type()
            .map_or(ExprId::UNKNOWN, |ty| self.expr(Expr::This(ty)))
    }

    /// The module that an import statement names with `text`.
    pub fn import(&mut self, text: &str) -> ExprId {
        self.import_of(Specifier::Named(text))
    }

    /// The module that the module resolver finds for `specifier`.
    pub fn import_of(&mut self, specifier: Specifier<&str>) -> ExprId {
        self.lexeme(self.span_of(specifier.text()), Lexeme::ModulePath);
        let specifier = specifier.map(|text| self.sym(text));
        let recent = self
            .facts
            .imports
            .iter()
            .enumerate()
            .rev()
            .take(16)
            .find(|(_, known)| **known == specifier);
        let index = recent
            .map(|(index, _)| index)
            .unwrap_or(self.facts.imports.len());
        if index == self.facts.imports.len() {
            self.facts.imports.push(specifier);
        }
        self.expr(Expr::Import(ImportId(index as u32)))
    }

    /// Records that the text at `span` uses `expr`, and returns `expr`.
    ///
    /// An import use of a module, or of a member of one, makes this file depend on the file that
    /// holds it.
    pub fn record(&mut self, expr: ExprId, span: impl Into<Span>, kind: UseKind) -> ExprId {
        let span = span.into();
        let name = match self.facts[expr] {
            Expr::Unknown => return expr,
            Expr::Name { name, .. } | Expr::Member { name, .. } => name,
            _ => self.sym(self.text(span)),
        };
        self.facts.uses.push(Use {
            kind,
            name,
            expr,
            owner: DeclId::MODULE,
            access: Access::Read,
            form: Form::Plain,
            offset: span.start,
            length: u8::try_from(span.end.saturating_sub(span.start)).unwrap_or(u8::MAX),
            line: 0,
        });
        self.origins[expr.index()].use_number = self.facts.uses.len() as u32;
        expr
    }

    /// Changes the kind of the use that `expr` made, if it made one.
    pub fn mark(&mut self, expr: ExprId, kind: UseKind) {
        self.attribute(expr, kind, DeclId::MODULE);
    }

    pub(super) fn attribute(&mut self, expr: ExprId, kind: UseKind, owner: DeclId) {
        if let Some(site) = self.use_of(expr) {
            site.kind = kind;
            site.owner = owner;
        }
    }

    /// The use that `expr` made.
    fn use_of(&mut self, expr: ExprId) -> Option<&mut Use> {
        let use_number = self.origins[self.head(expr).index()].use_number;
        self.facts.uses.get_mut(use_number.checked_sub(1)? as usize)
    }

    /// `expr` without its type arguments.
    fn head(&self, expr: ExprId) -> ExprId {
        if let Expr::Apply { base, .. } = self.facts[expr] {
            base
        } else {
            expr
        }
    }
}

fn plain_use(namespace: Namespace) -> UseKind {
    match namespace {
        Namespace::TYPE => UseKind::Type,
        Namespace::MACRO => UseKind::Macro,
        _ => UseKind::Read,
    }
}
