//! A parameter of a test or of a fixture names a fixture.

use fgd_facts::{DeclId, DeclKind, Expr, FileId, Flags, UseId, path};
use fgd_graph::DeclRef;
use fgd_graph::wiring::{FrameworkId, Injection};

use super::PYTHON_GENERATORS;
use crate::wire::{Value, Wirer};

const FIXTURE: &[&str] = &[
    "pytest.fixture",
    "pytest.yield_fixture",
    "pytest_asyncio.fixture",
];

const GET_FIXTURE: &str = "getfixturevalue";

pub fn link_fixtures(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let file = wirer.file;
    let facts = wirer.facts;
    for (site, anchor) in facts.anchors() {
        if let Expr::Decl(id) = facts[anchor.expr]
            && let Some(fixture) = fixture_for(wirer, DeclRef { file, id })
        {
            wirer.link(site, fixture, framework, true);
        }
    }
    link_requested_fixtures(wirer, framework);
    // A fixture with `autouse` runs for every test that can see it.
    if facts
        .decls
        .iter()
        .any(|decl| decl.flags.contains(Flags::TEST))
        && !facts.uses.is_empty()
    {
        for provider in providing_files(wirer, file) {
            for fixture in wirer.inspector.top_level_functions(provider) {
                let autouse = fixture_option(wirer, fixture, "autouse");
                if autouse.is_some_and(|given| wirer.text(&given).as_deref() != Some("False")) {
                    wirer.link(UseId(0), fixture, framework, false);
                }
            }
        }
    }
}

pub fn injection(wirer: &mut Wirer<'_, '_, '_>, param: DeclRef) -> Option<Injection> {
    let fixture = fixture_for(wirer, param)?;
    let returned = wirer.inspector.decl(fixture).value;
    let providers = match wirer.initial_value(Value::Expr(fixture.file, returned)) {
        Value::Expr(file, call) if wirer.inspector.facts(file).callee_name(call) == GET_FIXTURE => {
            fixtures_requested(wirer, fixture, Value::Expr(file, call))
        }
        _ => vec![fixture],
    };
    Some(Injection {
        providers,
        wrappers: PYTHON_GENERATORS,
    })
}

/// The fixtures that a call in or on `user` names in strings.
///
/// ```python
/// @pytest.mark.usefixtures("db")
/// @pytest.fixture(params=["disk", pytest.param("cloud")])
/// def store(request): return request.getfixturevalue(request.param)
/// ```
fn fixtures_requested(wirer: &mut Wirer<'_, '_, '_>, user: DeclRef, call: Value) -> Vec<DeclRef> {
    let mut names = Vec::new();
    for argument in wirer.items(call) {
        let is_param = matches!(argument, Value::Expr(file, expr)
            if wirer.inspector.facts(file).last_name(expr) == "param");
        if !is_param {
            names.extend(wirer.text(&argument));
        } else if let Some(params) = fixture_option(wirer, user, "params") {
            for param in wirer.items_or_itself(params) {
                let marked = wirer.items(param.clone()).into_iter().next();
                names.extend(wirer.text(&marked.unwrap_or(param)));
            }
        }
    }
    let names = names.iter();
    names
        .filter_map(|name| fixture_named(wirer, user, name))
        .collect()
}

fn link_requested_fixtures(wirer: &mut Wirer<'_, '_, '_>, framework: FrameworkId) {
    let file = wirer.file;
    let facts = wirer.facts;
    for (site, written) in (0..).map(UseId).zip(&facts.uses) {
        let is_request = match facts.text(written.name) {
            GET_FIXTURE => true,
            "usefixtures" => wirer.is_one_of(file, written.expr, &["pytest.mark.usefixtures"]),
            _ => false,
        };
        if is_request {
            let id = written.owner;
            let call = Value::Expr(file, written.expr);
            for fixture in fixtures_requested(wirer, DeclRef { file, id }, call) {
                wirer.link(site, fixture, framework, true);
            }
        }
    }
}

fn fixture_for(wirer: &mut Wirer<'_, '_, '_>, param: DeclRef) -> Option<DeclRef> {
    let function = wirer.inspector.owner(param);
    let is_test = wirer.inspector.decl(function).flags.contains(Flags::TEST);
    if !is_test && fixture_decorator(wirer, function).is_none() {
        return None;
    }
    let name = wirer.inspector.name(param);
    if is_parametrized(wirer, function, name) {
        return None;
    }
    fixture_named(wirer, function, name)
}

/// The nearest fixture of this name: in the function's class, its file, or a `conftest.py` above.
fn fixture_named(wirer: &mut Wirer<'_, '_, '_>, function: DeclRef, name: &str) -> Option<DeclRef> {
    let class = wirer.inspector.enclosing_type(function);
    let modules = providing_files(wirer, function.file).into_iter();
    let modules = modules.map(|file| DeclRef {
        file,
        id: DeclId::MODULE,
    });
    class.into_iter().chain(modules).find_map(|holder| {
        let candidate = wirer.inspector.member(holder, name);
        let candidate = candidate.or_else(|| renamed_fixture(wirer, holder, name))?;
        // `def db(db)` builds on the `db` of a folder further up.
        let is_fixture = candidate != function && fixture_decorator(wirer, candidate).is_some();
        is_fixture.then_some(candidate)
    })
}

/// `@pytest.fixture(name="db")`
fn renamed_fixture(wirer: &mut Wirer<'_, '_, '_>, holder: DeclRef, name: &str) -> Option<DeclRef> {
    if wirer.inspector.decl(holder).kind != DeclKind::Module {
        return None;
    }
    let functions = wirer.inspector.top_level_functions(holder.file);
    functions.into_iter().find(|&function| {
        let given = fixture_option(wirer, function, "name");
        given.and_then(|given| wirer.text(&given)).as_deref() == Some(name)
    })
}

/// `@pytest.mark.parametrize("user, role", …)` gives these parameters values of its own.
fn is_parametrized(wirer: &mut Wirer<'_, '_, '_>, function: DeclRef, name: &str) -> bool {
    wirer.annotations(function).into_iter().any(|mark| {
        let call = Value::Expr(mark.file, mark.expr);
        if !wirer.is_one_of(mark.file, mark.expr, &["pytest.mark.parametrize"])
            || wirer.entry(call.clone(), "indirect").is_some()
        {
            return false;
        }
        let names = wirer.items(call).into_iter().next();
        let names = names.map(|names| wirer.items_or_itself(names));
        let mut texts = names.iter().flatten().filter_map(|it| wirer.text(it));
        texts.any(|text| text.split(',').any(|listed| listed.trim() == name))
    })
}

/// The file itself, each `conftest.py` from its folder upwards, and the plugins that they list.
fn providing_files(wirer: &mut Wirer<'_, '_, '_>, file: FileId) -> Vec<FileId> {
    let mut files = vec![file];
    let mut folder = wirer.inspector.path(file);
    while !folder.is_empty() {
        folder = path::parent(folder);
        let separator = if folder.is_empty() { "" } else { "/" };
        let conftest = format!("{folder}{separator}conftest.py");
        files.extend(wirer.inspector.file_at(&conftest));
    }
    for file in files.clone() {
        let id = DeclId::MODULE;
        let Some(listed) = wirer
            .inspector
            .member(DeclRef { file, id }, "pytest_plugins")
        else {
            continue;
        };
        for plugin in wirer.items_or_itself(Value::Decl(listed)) {
            let name = wirer.text(&plugin).unwrap_or_default();
            let module = wirer.inspector.by_dotted_name(file, &name);
            files.extend(module.map(|module| module.file));
        }
    }
    files.dedup();
    files
}

fn fixture_decorator(wirer: &mut Wirer<'_, '_, '_>, function: DeclRef) -> Option<Value> {
    let mut decorators = wirer.annotations(function).into_iter();
    let found = decorators.find(|found| wirer.is_one_of(found.file, found.expr, FIXTURE))?;
    Some(Value::Expr(found.file, found.expr))
}

fn fixture_option(wirer: &mut Wirer<'_, '_, '_>, function: DeclRef, key: &str) -> Option<Value> {
    let facts = wirer.inspector.facts(function.file);
    let mut decorators = facts.annotations_of(function.id);
    // Few functions have the keyword, and this test needs no lookup.
    decorators.find(|&decorator| facts.entries(decorator).any(|entry| entry.0 == key))?;
    let decorator = fixture_decorator(wirer, function)?;
    wirer.entry(decorator, key)
}
