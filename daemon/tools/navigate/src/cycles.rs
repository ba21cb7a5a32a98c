//! `module_cycles`: files that import each other, and the imports that close each cycle.

use fgd_facts::path;
use fgd_graph::{Cycle, Dependency, File, Timing};
use fgd_toolkit::catalogue::ModuleCycles;
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Answer, Context, Document, Hint, Place, Reply, Rest, ToolError, Window, line, listed, shown,
};
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::imports::{Statement, import_cycles};

/// How many files and imports of one cycle the text view gives, unless the cycle is alone on its
/// page.
const ROWS: usize = 6;
const ROWS_ALONE: usize = 200;

#[derive(Serialize)]
struct Cycles<'c> {
    /// Those whose files wait for each other as they load.
    cycles: Vec<Shown<'c>>,
    count: usize,
    total: usize,
    function_level_cycles: Vec<Shown<'c>>,
    function_level_total: usize,
    type_only_cycles: Vec<Shown<'c>>,
    type_only_total: usize,
    #[serde(flatten)]
    rest: Rest,
    #[serde(skip)]
    is_complete: bool,
}

#[derive(Serialize)]
struct Shown<'c> {
    files: Vec<&'c str>,
    size: usize,
    /// Without these the cycle is gone.
    closed_by: Vec<Link<'c>>,
    closed_by_total: usize,
    /// Its other imports, when they are few.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_imports: Vec<Link<'c>>,
    /// The offset at which it is given alone, with more of its rows.
    #[serde(skip)]
    offset: usize,
    #[serde(skip)]
    rows: usize,
}

struct Link<'c> {
    statement: Statement<'c>,
    target: File<'c>,
    context: &'c Context<'c>,
}

pub fn run(arguments: ModuleCycles, context: &Context<'_>) -> Result<Reply, ToolError> {
    let graph = context.graph();
    let all = import_cycles(context);
    let in_scope = |id| {
        graph
            .file_by_id(id)
            .is_some_and(|file| context.in_scope(file.path()))
    };
    let cycles: Vec<_> = all
        .iter()
        .filter(|cycle| cycle.files.iter().copied().any(in_scope))
        .collect();
    let total = |timing| cycles.iter().filter(|cycle| cycle.timing == timing).count();
    let window = Window::new(arguments.offset, arguments.max_cycles);
    Ok(Reply::page(window, context, |window| {
        let rows = if window.limit == 1 { ROWS_ALONE } else { ROWS };
        let page = |timing| -> Vec<_> {
            let page = (window.offset..)
                .zip(window.of(&cycles))
                .filter(|(_, cycle)| cycle.timing == timing);
            page.map(|(offset, cycle)| Shown::new(cycle, offset, rows, context))
                .collect()
        };
        let at_load = page(Timing::Load);
        Cycles {
            count: at_load.len(),
            cycles: at_load,
            total: total(Timing::Load),
            function_level_cycles: page(Timing::Function),
            function_level_total: total(Timing::Function),
            type_only_cycles: page(Timing::TypeOnly),
            type_only_total: total(Timing::TypeOnly),
            rest: window.rest(cycles.len()),
            is_complete: context.view.complete,
        }
    }))
}

impl<'c> Shown<'c> {
    fn new(cycle: &Cycle, offset: usize, rows: usize, context: &'c Context<'c>) -> Shown<'c> {
        let link = |&dependency: &Dependency| {
            let import = context.graph().import(dependency)?;
            Some(Link {
                statement: Statement::new(import.site.file.imports_of(import.target)),
                target: import.target,
                context,
            })
        };
        let others = if cycle.dependencies.len() <= rows {
            cycle.dependencies.as_slice()
        } else {
            &[]
        };
        Shown {
            files: cycle
                .files
                .iter()
                .filter_map(|&id| context.graph().file_by_id(id))
                .map(File::path)
                .collect(),
            size: cycle.files.len(),
            closed_by: cycle
                .closing
                .iter()
                .take(if cycle.closing.len() > ROWS && rows == ROWS {
                    ROWS / 2
                } else {
                    rows
                })
                .filter_map(link)
                .collect(),
            closed_by_total: cycle.closing.len(),
            other_imports: others
                .iter()
                .filter(|it| !cycle.closing.contains(it))
                .filter_map(link)
                .collect(),
            offset,
            rows,
        }
    }

    fn write(&self, out: &mut Document) {
        let shared = |folder: &&str| {
            self.files.iter().all(|file| {
                file.strip_prefix(*folder)
                    .is_some_and(|rest| rest.starts_with('/'))
            })
        };
        let folder = path::ancestors(self.files[0])
            .find(shared)
            .map(|folder| format!("{folder}/"))
            .unwrap_or_default();
        let short = |file: &'c str| Place::file(file).under(&folder);
        let place = if folder.is_empty() {
            String::new()
        } else {
            format!(" in {folder}")
        };
        let files = listed(self.files.iter().take(self.rows).map(|file| short(file)));
        let ellipsis = (self.size > self.rows).then_some(", …");
        out.line((format!("{} files{place}: ", self.size), files, ellipsis));
        for (links, mark) in [(&self.closed_by, "closed by "), (&self.other_imports, "")] {
            for Link {
                statement, target, ..
            } in links
            {
                let site = statement.site();
                let import = Place::at(site.file.path(), site.line()).under(&folder);
                let details = statement.details().to_string();
                out.line(("  ", mark, import, " -> ", short(target.path()), details));
            }
        }
        if self.closed_by.len() < self.closed_by_total {
            let more = self.closed_by_total - self.closed_by.len();
            let alone = Hint::default()
                .with("max_cycles", 1)
                .with("offset", self.offset);
            let how = (self.rows == ROWS).then_some((" (", alone, ")"));
            out.line((format!("  and by {more} more"), how));
        }
    }
}

impl Serialize for Link<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let site = self.statement.site();
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("file", site.file.path())?;
        map.serialize_entry("line", &site.line())?;
        map.serialize_entry("import", &self.statement.text(self.context))?;
        map.serialize_entry("resolves_to", self.target.path())?;
        map.serialize_entry("timing", &site.timing())?;
        map.end()
    }
}

impl Answer for Cycles<'_> {
    fn write(&self, out: &mut Document) {
        if self.total == 0 {
            line!(
                out,
                "no cycles of top-level imports{}",
                if self.is_complete { "" } else { " so far" }
            );
        }
        let kinds = [
            (&self.cycles, self.total, "of top-level imports"),
            (
                &self.function_level_cycles,
                self.function_level_total,
                "through function-level imports",
            ),
            (
                &self.type_only_cycles,
                self.type_only_total,
                "through type-only imports",
            ),
        ];
        for (cycles, total, how) in kinds.into_iter().filter(|kind| kind.1 > 0) {
            line!(
                out,
                "{} {how}{}",
                counted(total, "cycle"),
                shown(cycles.len(), total)
            );
            cycles.iter().for_each(|cycle| cycle.write(out));
        }
        self.rest.write(out);
    }

    fn rests_on_every_file(&self) -> bool {
        true
    }
}
