use fgd_facts::Lexeme;
use fgd_fixture::{Languages, graph_of};

use super::{check, lexemes};
use crate::ALL;

#[test]
fn a_script_imports_the_package_of_its_own_name() {
    check(
        r#"
//- ops/__init__.py
def snapshot(): ...
//- bin/ops
#!/usr/bin/env python3
from ops import snapshot
snapshot()                 # -> ops/__init__.py snapshot
//- bin/other.py
from ops import snapshot
snapshot()                 # -> ops/__init__.py snapshot
//- lib/backup.rb
def snapshot; end
//- bin/backup
#!/usr/bin/ruby -w
snapshot                   # -> lib/backup.rb snapshot
"#,
    );
}

const NOTEBOOK: &str = r##"{"cells": [
 {"cell_type": "markdown", "source": ["First tidy(rows)."]},
 {"cell_type": "code", "outputs": [{"text": ["tidy()"]}], "source": [
   "%matplotlib inline\n",
   "from lab import tidy\n",
   "if True:\n",
   "\t!tidy --all\n",
   "\tnote = f\"\"\"caf\u00e9 \\\\ {tidy(1)}\"\"\"\n",
   "%time tidy(\"\\n\")"
 ]},
 {"source": "%%bash\ntidy (x)", "cell_type": "code"},
 {"source": "def again():\r\n    tidy(2)\r\nagain()", "cell_type": "code"}
]}
"##;

#[test]
fn a_notebook_has_code_in_its_code_cells() {
    let fixture = format!("//- lab.py\ndef tidy(rows): ...\n//- lab.ipynb\n{NOTEBOOK}");
    let graph = graph_of(Languages(ALL), &fixture);
    let notebook = graph.file("lab.ipynb").unwrap();
    assert_eq!(notebook.facts().syntax_error, None);
    let mut edges = notebook.edges();
    edges.retain(|edge| edge.site.is_call());
    let calls = edges.iter().map(|edge| {
        let written = edge.site.data().span().text(NOTEBOOK);
        (edge.site.line(), written, edge.target.file.path())
    });
    let expected = [
        (8, "tidy", "lab.py"),
        (9, "tidy", "lab.py"),
        (12, "tidy", "lab.py"),
        (12, "again", "lab.ipynb"),
    ];
    assert_eq!(Vec::from_iter(calls), expected);
    fgd_fixture::check_survives_damage(Languages(ALL), &fixture);
}

#[test]
fn the_rest_of_a_notebook_is_prose_or_unparsed() {
    let prose = Some(Lexeme::Doc);
    let command = Some(Lexeme::Unparsed);
    assert_eq!(
        lexemes("a.ipynb", NOTEBOOK, "tidy"),
        [prose, prose, None, command, None, None, command, None]
    );
}

#[test]
fn a_table_sees_what_its_includer_does() {
    check(
        r#"
//- other.c
static int op_inc(int n) { return n; }
//- shared.h
int op_halt(int n);
//- shared.c
#include "shared.h"
int op_halt(int n) { return n; }
//- vm.c
#include "shared.h"
static int op_inc(int n) { return n + 1; }
#define OP(name, run) { name, run }
const struct op ops[] = {
#include "ops.def"
};
//- ops.def
OP("inc", op_inc),         /* ~> vm.c op_inc */
OP("halt", op_halt),       /* ~> shared.c op_halt */
"#,
    );
}
