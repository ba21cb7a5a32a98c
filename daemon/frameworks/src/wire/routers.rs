//! Which router a route is added to, and which routers are mounted in which.
//!
//! A router is known by the declaration that holds it: a variable, a parameter, a class, a function
//! that returns it or a module. One that nothing holds is known by its expression.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, FileId, Name, Span, UseId};
use fgd_graph::DeclRef;
use fgd_graph::wiring::{Mount, Place};

use super::subjects::SubjectKind;
use super::{MAX_STEPS, Subject, Value, Wirer};
use crate::join::join_with_slash;
use crate::rules::{MountRule, Operand, RouterRule};

#[derive(Default)]
pub struct Routers {
    /// The file makes or uses a router, so its calls may pass one on.
    pub are_in_use: bool,
    /// The functions that are written around a group of routes, outermost first.
    groups: Vec<(Span, Name)>,
}

/// A router, and whether a rule or a type says that it is one.
#[derive(Default)]
struct Located {
    place: Place,
    is_router: bool,
    holder: Option<DeclRef>,
}

impl Wirer<'_, '_, '_> {
    pub(super) fn add_mount(&mut self, mount: &MountRule, subject: &Subject) -> Option<()> {
        let mut written = Vec::from_iter(self.select(&mount.child, subject));
        if let Some(call) = self.select(&mount.children, subject) {
            written.extend(self.flattened(call));
            written.retain(|argument| self.text(argument).is_none());
        }
        let children = written
            .into_iter()
            .flat_map(|child| self.mounted_routers(child));
        let children: Vec<_> = children.collect();
        if children.is_empty() {
            return None;
        }
        let parent = self.place_of(&mount.parent, subject);
        if let Some(block) = self.facts.block_of(subject.site) {
            self.routers
                .groups
                .extend(children.last().map(|&body| (block, body)));
        }
        let prefix = self.select_text(&mount.prefix, subject);
        let namespace = self.select_text(&mount.namespace, subject);
        let except = self.excepted_paths(mount, subject);
        self.routers.are_in_use = true;
        for child in children {
            self.wiring.mounts.push(Mount {
                parent: parent.clone(),
                child,
                replaces_prefix: mount.replaces_prefix && prefix.is_some(),
                prefix: prefix.clone().unwrap_or_default(),
                namespace: namespace.clone().unwrap_or_default(),
                except: except.clone(),
                is_fallback: false,
            });
        }
        Some(())
    }

    /// `["health", { path: "metrics", method: GET }]`
    fn excepted_paths(&mut self, mount: &MountRule, subject: &Subject) -> Vec<String> {
        let list = self.select(&mount.except, subject);
        let items = list.map(|list| self.items_or_itself(list));
        let paths = items.into_iter().flatten().filter_map(|item| {
            let path = self.entry(item.clone(), "path").unwrap_or(item);
            self.text(&path)
        });
        paths.collect()
    }

    /// `add_routes(api)` mounts the parameter of `add_routes` in `api`.
    pub(super) fn pass_routers(&mut self, call: &Subject) -> Option<()> {
        if !self.routers.are_in_use || call.kind != SubjectKind::Call {
            return None;
        }
        let callee = self.facts.callee(call.expr);
        let function = self.inspector.named(self.file, callee)?;
        let params = self.items(Value::Decl(function));
        for (argument, param) in self.facts.positional(call.expr).zip(params) {
            let passed = self.locate(Value::Expr(self.file, argument), MAX_STEPS);
            if let Some(passed) = passed.filter(|passed| passed.is_router)
                && let Value::Decl(param) = param
            {
                let child = self.inspector.identity(param);
                self.wiring.mounts.push(Mount::plain(passed.place, child));
            }
        }
        Some(())
    }

    /// The router that `operand` names; otherwise the list, the group or the file around `subject`.
    pub fn place_of(&mut self, operand: &Operand, subject: &Subject) -> Place {
        let router = self.select(operand, subject);
        let located = router.and_then(|router| self.locate(router, MAX_STEPS));
        let holder = located.as_ref().and_then(|located| located.holder);
        let mut place = located.map(|located| located.place).unwrap_or_default();
        if place.router == Name::default() {
            place.router = self.surrounding_router(subject);
        } else if let Some(holder) = holder
            && self.inspector.decl(holder).kind == DeclKind::Variable
        {
            let function = self.inspector.owner(holder);
            if self.inspector.decl(function).kind.is_function() {
                self.fall_back(place.router, function);
            }
        }
        place
    }

    fn surrounding_router(&mut self, subject: &Subject) -> Name {
        let offset = self.facts[subject.site].offset;
        let mut groups = self.routers.groups.iter().rev();
        if let Some(&(_, group)) = groups.find(|group| group.0.contains(offset)) {
            return group;
        }
        let module = self.identity_here(DeclId::MODULE);
        let Some(outermost) = self.holders().outermost(subject.expr) else {
            return module;
        };
        let router = match self.holders().declaration(outermost) {
            Some(holder) => self.identity_here(holder),
            None => inline_router(self.file, outermost),
        };
        let file = self.file;
        let id = self.facts[subject.site].owner;
        let is_in_function = self.facts[id].kind.is_function();
        let id = if is_in_function { id } else { DeclId::MODULE };
        self.fall_back(router, DeclRef { file, id });
        router
    }

    /// A router that nothing mounts belongs to the function or the file that makes it, as `public`
    /// does in `urlpatterns = public + private`.
    fn fall_back(&mut self, router: Name, maker: DeclRef) {
        let parent = Place::at(self.inspector.identity(maker));
        self.wiring.mounts.push(Mount {
            is_fallback: true,
            ..Mount::plain(parent, router)
        });
    }

    pub(super) fn identity_here(&mut self, id: DeclId) -> Name {
        let file = self.file;
        self.inspector.identity(DeclRef { file, id })
    }

    /// The routers that mounting `child` puts under a parent.
    fn mounted_routers(&mut self, child: Value) -> Vec<Name> {
        // `include(("shop.urls", "shop"))` gives the routes with the name of their application.
        if let Value::Expr(file, pair) = child
            && let facts = self.inspector.facts(file)
            && let &[routes, name] = facts.items(pair)
            && facts.string(name).is_some()
        {
            return self.mounted_routers(Value::Expr(file, routes));
        }
        if let Some(module) = self.module_at(&child) {
            return vec![self.inspector.identity(module)];
        }
        if matches!(child, Value::Expr(..)) && self.text(&child).is_some() {
            let module = self.code_of(child);
            return Vec::from_iter(module.map(|module| self.inspector.identity(module)));
        }
        if let Some(function) = self.declaration(&child)
            && self.inspector.decl(function).kind.is_function()
        {
            return self.routers_of_function(function);
        }
        if let Some(function) = self.imported_function(&child) {
            return self.routers_of_function(function);
        }
        let Some(located) = self.locate(child.clone(), MAX_STEPS) else {
            return Vec::new();
        };
        match child {
            Value::Expr(file, expr) if located.place.router == Name::default() => {
                vec![inline_router(file, expr)]
            }
            _ => vec![located.place.router],
        }
    }

    /// The default export that `import("./users")` promises.
    fn imported_function(&mut self, value: &Value) -> Option<DeclRef> {
        if let &Value::Expr(file, promise) = value
            && let facts = self.inspector.facts(file)
            && let Expr::Instance(promise_type) = facts[promise]
            && let &[promised] = facts.list(facts[promise_type].list())
            && let Expr::TypeOf(module) = facts[promised]
            && let Some(module) = self.inspector.named(file, module)
        {
            let default = self.inspector.export(module.file, "default")?;
            return self.code_of(Value::Decl(default));
        }
        None
    }

    /// A function adds routes to its first parameter, or to the group that its body is.
    fn routers_of_function(&mut self, function: DeclRef) -> Vec<Name> {
        let body = self.inspector.identity(function);
        let first = self
            .inspector
            .facts(function.file)
            .params(function.id)
            .next();
        let first = first.map(|param| self.inspector.identity(function.sibling(param)));
        first.into_iter().chain([body]).collect()
    }

    /// The router of the result is the default name where no declaration holds it.
    fn locate(&mut self, value: Value, steps_left: usize) -> Option<Located> {
        let steps_left = steps_left.checked_sub(1)?;
        if let Some(holder) = self.declaration(&value) {
            return Some(self.locate_held(holder, steps_left));
        }
        let (file, expr) = match value {
            Value::Expr(file, expr) => (file, expr),
            Value::Decl(_) => return None,
            // A rule names a router that no code holds, such as the whole application.
            Value::Text(name) => {
                return Some(Located {
                    place: Place::at(Name::of(&name)),
                    is_router: true,
                    holder: None,
                });
            }
        };
        let facts = self.inspector.facts(file);
        let inner = match facts[expr] {
            Expr::Call { .. } => {
                let call = Subject::new(file, expr, SubjectKind::Call, UseId::default());
                if let Some(made) = self.made_by(&call, steps_left) {
                    return Some(made);
                }
                // `make_router()`, or a link of a chain such as `router.use(auth)`.
                let function = self.inspector.named(file, facts.callee(expr));
                let receiver = facts.receiver(expr).map(|it| Value::Expr(file, it));
                function.map(Value::Decl).or(receiver)
            }
            // `router.urls`
            Expr::Member { base, .. } => Some(Value::Expr(file, base)),
            Expr::Either(first, _) | Expr::Union(first, _) => Some(Value::Expr(file, first)),
            _ => None,
        };
        let inner = inner.and_then(|inner| self.locate(inner, steps_left));
        Some(inner.unwrap_or_default())
    }

    fn locate_held(&mut self, holder: DeclRef, steps_left: usize) -> Located {
        let decl = self.inspector.decl(holder);
        let given = if decl.kind.is_type() {
            let lineage = [holder]
                .into_iter()
                .chain(self.inspector.supertypes(holder));
            let annotations: Vec<_> = lineage.flat_map(|ty| self.annotations(ty)).collect();
            let mut annotations = annotations.iter();
            annotations.find_map(|annotation| self.made_by(annotation, steps_left))
        } else if decl.kind == DeclKind::Parameter {
            let of_type = Subject::new(holder.file, decl.ty, SubjectKind::Call, UseId::default());
            self.made_by(&of_type, steps_left)
        } else {
            self.locate(Value::Expr(holder.file, decl.value), steps_left)
        };
        // Only a router is followed: `urls = [path(…)]` is no view of anything.
        let mut located = given.filter(|given| given.is_router).unwrap_or_default();
        if located.place.router == Name::default() {
            located.place.router = self.inspector.identity(holder);
            located.holder = Some(holder);
        }
        located
    }

    /// The router that a call or an annotation makes, if a rule says that it makes one.
    fn made_by(&mut self, subject: &Subject, steps_left: usize) -> Option<Located> {
        let mut rules = self.rules_for(subject).into_iter();
        let (rule, path) = rules.find_map(|(rule, path)| Some((rule.router.as_ref()?, path)))?;
        let RouterRule {
            prefix,
            within,
            namespace,
        } = rule;
        let subject = subject.matched_as(path);
        let outer = self.select(within, &subject);
        let outer = outer.and_then(|outer| self.locate(outer, steps_left));
        let mut located = outer.unwrap_or_default();
        located.is_router = true;
        let place = &mut located.place;
        if let Some(prefix) = self.select_text(prefix, &subject) {
            place.prefix = join_with_slash(&place.prefix, &prefix);
        }
        place.namespace += &self.select_text(namespace, &subject).unwrap_or_default();
        Some(located)
    }
}

fn inline_router(file: FileId, expr: ExprId) -> Name {
    Name::of("inline router")
        .with(u64::from(file.0))
        .with(u64::from(expr.0))
}
