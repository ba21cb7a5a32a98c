//! Finds the class that Rails means by a name such as `admin/quotes`.

use fgd_common::pascal_case;
use fgd_facts::{DeclKind, ScopeId, path};
use fgd_graph::DeclRef;

use crate::wire::Wirer;

pub fn controller_named(wirer: &mut Wirer<'_, '_, '_>, name: &str) -> Option<DeclRef> {
    let stem = format!("{name}_controller");
    let constants: Vec<_> = stem.split('/').map(pascal_case).collect();
    let usual = wirer
        .inspector
        .in_scope(ScopeId::FILE, &constants.join("::"));
    usual.or_else(|| as_its_file_spells_it(wirer, &stem, &constants))
}

/// An application may declare acronyms, so that `oidc/tokens` is `OIDC::TokensController`.
fn as_its_file_spells_it(
    wirer: &mut Wirer<'_, '_, '_>,
    stem: &str,
    constants: &[String],
) -> Option<DeclRef> {
    let relative = format!("app/controllers/{stem}.rb");
    let folders = path::ancestors(wirer.inspector.path(wirer.file));
    let mut paths = folders.filter_map(|folder| path::join(folder, &relative));
    let file = paths.find_map(|path| wirer.inspector.file_at(&path))?;
    // Asking for its members makes the answer depend on what the file declares.
    wirer
        .inspector
        .members_of_kind(DeclRef::module(file), DeclKind::is_type);
    let facts = wirer.inspector.facts(file);
    let spelled = constants.iter().map(|constant| {
        let declared = facts.decls.iter().map(|decl| decl.name);
        let names = declared.chain(facts.uses.iter().map(|written| written.name));
        let mut names = names.map(|name| facts.text(name));
        names.find(|name| {
            name.starts_with(char::is_uppercase) && name.eq_ignore_ascii_case(constant)
        })
    });
    let spelled: Vec<_> = spelled.collect::<Option<_>>()?;
    wirer.inspector.in_scope(ScopeId::FILE, &spelled.join("::"))
}
