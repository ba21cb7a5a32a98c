//! What is proved of values that come out of libraries, read or unread.

use std::sync::Arc;

use fgd_facts::{Language, Module, Name, Placement};
use fgd_fixture::{Change, Graph, Purpose, Verdict, changes, check_calls, describe};

use super::PYTHON;

#[test]
fn only_what_an_unread_library_declares_itself_is_external() {
    check_calls(
        PYTHON,
        r#"
//- app.py
import orm
from orm import Mapped, Session, current_user
class User(orm.Model):
    def is_admin(self): ...
    def show(self):
        self.render()          # -> likely external
def view(session: Session, owner: Mapped["User"], user: User):
    orm.connect()              # -> external
    session.commit()           # -> external
    user.save()                # -> external
    session.user.is_admin()    # -> likely external
    owner.is_admin()           # -> likely external
    current_user.is_admin()    # -> likely external
"#,
    );
}

const APP: &str = "from boxes import Box
class Cart:
    def total(self): ...
class Invoice:
    def total(self): ...
def show(box: Box[Cart]):
    box.item.total()
    box.open()
";

const BOXES: &str = "class Box[T]:
    item: T
    def open(self): ...
";

/// How many proved uses each `total` has: `Cart`'s, then `Invoice`'s.
fn uses_of_total(graph: &Graph) -> Vec<usize> {
    let methods = graph.symbols_named("total").into_iter();
    methods.map(|method| method.incoming().len()).collect()
}

fn verdict_of(graph: &Graph, name: &str) -> Verdict {
    let mut sites = graph.file("app.py").unwrap().sites();
    sites.find(|site| site.name() == name).unwrap().verdict()
}

fn install_boxes(key: Name) -> Vec<Change> {
    let space = Name::of("boxes as installed");
    let library = Change::Library {
        path: "/site-packages/boxes.py".into(),
        facts: Arc::new(crate::Python.lower_interface(BOXES, "py").unwrap()),
        placement: Placement {
            space,
            ..Placement::default()
        },
        modules: Vec::new(),
    };
    let module = Module::Space(space);
    vec![library, Change::Located { key, module }]
}

#[test]
fn a_wanted_library_types_the_project_until_it_is_forgotten() {
    let (unread, work) = Graph::new(PYTHON).update(changes(PYTHON, &[("app.py", APP)]));
    assert_eq!(uses_of_total(&unread), [0, 0]);
    assert!(verdict_of(&unread, "total").is_open());
    let needs = unread.needs(&work.lacking, Purpose::Linking);
    let wanted = unread.wanted_by(&needs, Purpose::Linking).concat();
    assert_eq!(wanted.len(), 1);
    let key = wanted[0].key;

    let (read, work) = unread.update(install_boxes(key));
    assert!(work.lacking.is_empty());
    assert_eq!(uses_of_total(&read), [1, 0]);
    assert_eq!(read.file_count(), 1);
    assert!(read.symbols_named("Box").is_empty());
    let open = read.library_symbols_named("open")[0];
    assert!(open.incoming().is_empty());
    assert_eq!(verdict_of(&read, "open"), Verdict::External);

    let (forgotten, work) = read.update(vec![Change::ForgetLibraries]);
    assert_eq!(describe(&forgotten), describe(&unread));
    let needs = forgotten.needs(&work.lacking, Purpose::Linking);
    assert_eq!(forgotten.wanted_by(&needs, Purpose::Linking), [wanted]);
}
