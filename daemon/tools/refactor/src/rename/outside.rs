//! Members whose name is fixed by code outside the project.

use fgd_facts::{Access, Conformance, DeclKind, Extensions, Flags, Span, UseKind};
use fgd_graph::{Symbol, Verdict};
use fgd_toolkit::text::joined;
use fgd_toolkit::{Account, Context, Occurrence, ToolError};

use super::names::naming_of;
use super::target::Target;
use crate::decorators::is_registered;

/// Refuses a member whose base is outside the project. Where that is only possible, it gives the
/// reason for caution.
pub fn check<'c>(
    target: &Target<'c>,
    account: &Account<'c>,
    context: &Context<'_>,
) -> Result<Option<String>, ToolError> {
    let is_use = |it: &Occurrence<'_>| it.site.is_some_and(|site| site.is_use());
    // `@app.route` names an endpoint after its function, and `@cli.command` a command.
    let is_only_registered = is_registered(target.symbol) && !account.references.iter().any(is_use);
    let mut caution = is_only_registered.then(|| {
        "nothing here calls it, and its decorator may register it under its name".to_owned()
    });
    for member in target.family.symbols() {
        let refuse = |reason: String| {
            Err(ToolError::invalid(format!(
                "`{}` cannot be renamed: {reason}.",
                member.qualified_name()
            )))
        };
        if is_called_by_the_language(member) {
            return refuse("the language or its standard library calls it by that name".into());
        }
        let Some(owner) = member.declaring_type() else {
            continue;
        };
        let is_open_to_interfaces = member.file.rules().conformance == Conformance::Structural
            && member.kind() == DeclKind::Method
            && member.name().starts_with(char::is_uppercase);
        if is_open_to_interfaces && !account.references.iter().any(is_use) {
            caution =
                Some("nothing here calls it: check that no library's interface asks for it".into());
        }
        if let Some(name) = outside_trait(member) {
            return refuse(format!(
                "it implements {name}, which is outside the project"
            ));
        }
        if member.kind() == DeclKind::Constructor || !member.directly_overridden().is_empty() {
            continue;
        }
        if has_override_mark(member, context) || calls_outside_super(member) {
            return refuse("it overrides a member that is outside the project".into());
        }
        if member.kind() == DeclKind::Field {
            caution = caution.or_else(|| caution_for_field(owner, account));
        }
        // A Rust method belongs to a trait only inside that trait's `impl`.
        let may_override = member.kind() == DeclKind::Method
            && member.parent() == Some(owner)
            && !member.flags().intersects(Flags::PRIVATE | Flags::STATIC);
        let bases = owner.outside_supertypes();
        if !may_override || bases.is_empty() {
            continue;
        }
        let bases = joined(bases.iter().take(3));
        // Where its neighbours are marked as overrides, an unmarked method is probably none.
        let marks_overrides = || {
            owner
                .children()
                .any(|other| has_override_mark(other, context))
        };
        let is_unused = !account.references.iter().any(is_use) && account.possible.is_empty();
        if is_unused && !marks_overrides() {
            return refuse(format!(
                "nothing here calls it, so it probably overrides a member of {bases}, outside \
                 the project"
            ));
        }
        caution = Some(format!(
            "check that it overrides nothing of {bases}, outside the project"
        ));
    }
    Ok(caution)
}

/// A field that the project only reads or only sets may be set or read by a library's base class.
///
/// ```python
/// class CartView(DetailView): template_name = "cart.html"
/// ```
fn caution_for_field(owner: Symbol<'_>, account: &Account<'_>) -> Option<String> {
    let bases = owner.outside_supertypes();
    let accesses = || (account.references.iter()).filter_map(|it| Some(it.site?.data().access));
    let is_read_and_set = accesses().any(Access::reads) && accesses().any(Access::writes);
    let may_be_shared = !bases.is_empty() && !is_read_and_set && owner.kind() == DeclKind::Class;
    let bases = joined(bases.iter().take(3));
    may_be_shared
        .then(|| format!("check that {bases}, outside the project, does not read or set it"))
}

/// For a member of `impl Display for Cart`, the trait.
fn outside_trait(member: Symbol<'_>) -> Option<&str> {
    let block = member
        .parent()
        .filter(|parent| parent.kind() == DeclKind::Extension)?;
    let mut traits = block
        .sites()
        .filter(|site| site.kind() == UseKind::Extends && site.owner() == block);
    // Elsewhere an extension may put other members beside those of a conformance.
    if member.file.rules().extensions != Extensions::TraitScoped {
        return None;
    }
    let outside = traits.find(|site| site.verdict() != Verdict::Resolved)?;
    Some(outside.name())
}

/// `super().post()` inside `post`, where that leads to no method of the project.
fn calls_outside_super(member: Symbol<'_>) -> bool {
    let call = format!("super.{}", member.name());
    member
        .sites()
        .any(|site| site.verdict() != Verdict::Resolved && site.written() == call)
}

fn has_override_mark(member: Symbol<'_>, context: &Context<'_>) -> bool {
    let Some(source) = context.text(member.file.path()) else {
        return false;
    };
    let detail = member.detail();
    let head = Span::new(
        detail.span.start.max(detail.doc.end.min(detail.name.start)),
        detail.name.start,
    );
    // C++ writes it after the parameters.
    let tail = detail
        .header
        .text(&source)
        .rsplit(')')
        .next()
        .unwrap_or_default();
    let mut words = head
        .text(&source)
        .split_whitespace()
        .chain(tail.split([' ', ';']));
    words.any(|word| naming_of(member).override_marks.has(word))
}

/// Entry points, constructors with a fixed name, and the methods that a type has in order to meet
/// an interface of the standard library without saying so.
fn is_called_by_the_language(symbol: Symbol<'_>) -> bool {
    let naming = naming_of(symbol);
    let name = symbol.name();
    let Some(owner) = symbol.declaring_type() else {
        return naming.fixed_functions.has(name);
    };
    if symbol.kind() == DeclKind::Constructor && owner.name() != name {
        return !naming.constructors_are_functions;
    }
    let arity = symbol.file.facts().params(symbol.decl).count();
    let with_this_arity = naming.fixed_methods_by_arity.get(arity);
    naming.fixed_methods.has(name)
        || (symbol.kind() == DeclKind::Method && with_this_arity.is_some_and(|it| it.has(name)))
}
