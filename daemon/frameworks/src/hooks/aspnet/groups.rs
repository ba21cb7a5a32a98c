//! An extension method adds its routes to the group that it is called on.
//!
//! ```csharp
//! app.MapGroup("/todos").MapTodos();
//! static void MapTodos(this RouteGroupBuilder group) => group.MapGet("/{id}", Show);
//! ```
//!
//! The type of a group is a library's, so the two sides meet by the method's name.

use fgd_facts::{DeclId, Flags, Name, UseId, UseKind};
use fgd_graph::DeclRef;
use fgd_graph::wiring::{Mount, Place};

use crate::rules::Operand;
use crate::wire::{Subject, SubjectKind, Wirer};

pub fn mount_extensions(wirer: &mut Wirer<'_, '_, '_>) {
    let file = wirer.file;
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        if written.kind == UseKind::Call
            && let Some(extension) = extension_router(facts.text(written.name))
        {
            let call = Subject::new(file, written.expr, SubjectKind::Call, site);
            let group = wirer.place_of(&Operand::of("receiver"), &call);
            wirer.wiring.mounts.push(Mount::plain(group, extension));
        }
    }
    for (method, decl) in (0..).map(DeclId).zip(&facts.decls) {
        if decl.flags.contains(Flags::STATIC)
            && let Some(extension) = extension_router(facts.text(decl.name))
            && let Some(id) = facts.params(method).next()
        {
            let receiver = wirer.inspector.identity(DeclRef { file, id });
            wirer
                .wiring
                .mounts
                .push(Mount::plain(Place::at(extension), receiver));
        }
    }
}

fn extension_router(method: &str) -> Option<Name> {
    let subject = method.strip_prefix("Map")?;
    let is_extension = subject.starts_with(char::is_uppercase);
    is_extension.then(|| Name::of("aspnet extension").child(Name::of(subject)))
}
