//! Conventional routes, where one pattern serves every action that has no route of its own.
//!
//! ```csharp
//! app.MapControllerRoute("default", "{controller=Home}/{action=Index}/{id?}");
//! ```
//!
//! Each action is a router inside that of its controller, which is inside that of its area. A
//! pattern mounts the widest of these that it can lead to.

use fgd_facts::{Name, UseId, UseKind};
use fgd_graph::wiring::{Mount, PathJoin, Place, RouteDeclaration};

use crate::join::join_with_slash;
use crate::rules::Operand;
use crate::wire::{Subject, SubjectKind, Wirer};

const APPLICATION: Name = Name::of("mvc application");
const ALL_AREAS: Name = Name::of("mvc areas");
const DEFAULT_PATTERN: &str = "{controller=Home}/{action=Index}/{id?}";

/// The route values that pick an action. Outside any area, `area` is empty.
pub struct Address<'a> {
    pub area: &'a str,
    pub controller: &'a str,
    pub action: &'a str,
}

impl Address<'_> {
    /// `api/[controller]` as `api/Carts`. Brackets that are meant as such are written twice.
    pub fn fill_tokens(&self, template: &str) -> String {
        template
            .trim_start_matches('~')
            .replace("[area]", self.area)
            .replace("[controller]", self.controller)
            .replace("[action]", self.action)
            .replace("[[", "[")
            .replace("]]", "]")
    }

    /// Offers `route` to the patterns that lead to this action.
    pub fn add_route(&self, wirer: &mut Wirer<'_, '_, '_>, route: RouteDeclaration) {
        let Address {
            area,
            controller,
            action,
        } = self;
        let mut routers = vec![
            self.action_router(),
            self.controller_router(),
            self.area_router(),
        ];
        if !area.is_empty() {
            routers.push(ALL_AREAS);
        }
        for pair in routers.windows(2) {
            wirer
                .wiring
                .mounts
                .push(Mount::plain(Place::at(pair[1]), pair[0]));
        }
        wirer.wiring.routes.push(RouteDeclaration {
            place: Place::at(self.action_router()),
            path: format!("area={area}&controller={controller}&action={action}"),
            join: PathJoin::Values,
            ..route
        });
    }

    fn area_router(&self) -> Name {
        ALL_AREAS.child(Name::of(&self.area.to_lowercase()))
    }

    fn controller_router(&self) -> Name {
        self.area_router()
            .child(Name::of(&self.controller.to_lowercase()))
    }

    fn action_router(&self) -> Name {
        self.controller_router()
            .child(Name::of(&self.action.to_lowercase()))
    }
}

pub fn add_patterns(wirer: &mut Wirer<'_, '_, '_>) {
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        if written.kind == UseKind::Call {
            let call = Subject::new(wirer.file, written.expr, SubjectKind::Call, site);
            add_pattern(wirer, facts.text(written.name), &call);
        }
    }
}

fn add_pattern(wirer: &mut Wirer<'_, '_, '_>, verb: &str, call: &Subject) -> Option<()> {
    let mut select = |operand| wirer.select(&Operand::of(operand), call);
    let (area, pattern, defaults) = match verb {
        "MapDefaultControllerRoute" | "UseMvcWithDefaultRoute" => (None, None, None),
        "MapControllerRoute" | "MapRoute" => {
            let pattern = select("pattern= | template= | url= | 1")?;
            (None, Some(pattern), select("defaults= | 2"))
        }
        "MapAreaControllerRoute" | "MapAreaRoute" => {
            let pattern = select("pattern= | template= | 2")?;
            (
                select("areaName= | 1"),
                Some(pattern),
                select("defaults= | 3"),
            )
        }
        _ => return None,
    };
    let pattern = match pattern {
        Some(pattern) => wirer.text(&pattern)?,
        None => DEFAULT_PATTERN.to_owned(),
    };
    let area = area.and_then(|area| wirer.text(&area));
    let mut default = |key| {
        let entry = wirer.entry(defaults.clone()?, key)?;
        wirer.text(&entry)
    };
    let address = Address {
        area: &area.or_else(|| default("area")).unwrap_or_default(),
        controller: &default("controller").unwrap_or_default(),
        action: &default("action").unwrap_or_default(),
    };
    let child = if pattern.contains("{area") && address.area.is_empty() {
        ALL_AREAS
    } else if pattern.contains("{controller") {
        address.area_router()
    } else if pattern.contains("{action") {
        address.controller_router()
    } else {
        address.action_router()
    };
    let pattern = pattern
        .replace(
            "{controller}",
            &format!("{{controller={}}}", address.controller),
        )
        .replace("{action}", &format!("{{action={}}}", address.action));
    wirer.wiring.mounts.push(Mount {
        prefix: join_with_slash("/", &pattern),
        ..Mount::plain(Place::at(APPLICATION), child)
    });
    Some(())
}
