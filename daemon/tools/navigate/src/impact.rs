//! `impact_analysis`: what a change to a symbol can break, and which tests would show it.

use fgd_facts::path::Role;
use fgd_graph::{File, Symbol};
use fgd_toolkit::catalogue::ImpactAnalysis;
use fgd_toolkit::text::counted;
use fgd_toolkit::{
    Account, Answer, AttachedNotes, Brief, Context, DefinitionList, Definitions, Document, Hint,
    Limits, Mention, Place, Reach, Reached, Reply, Rest, Roles, ToolError, Window, anchor, line,
    listed, product_first, shown, write_by_file,
};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::unproved::{Unproved, account_of, none_found, uses_heading};

/// How many possible callers, and how many mentions, are shown. `references` pages through all.
const DOUBTS: usize = 5;
/// How many symbols are followed beyond `max_depth` in search of tests.
const TEST_SEARCH: usize = 48;
/// The importers of a file are named in the text view when they are this few.
const NAMED_IMPORTERS: usize = 5;

/// What depends on one definition. Each list is nearest first.
struct Dependants<'c> {
    callers: Vec<Reached<'c>>,
    uses: Vec<Reached<'c>>,
    indirect: Vec<Reached<'c>>,
    tests: Vec<Reached<'c>>,
    /// The last step at which tests were looked for, if more lie beyond.
    stopped_at: Option<u32>,
    overriders: Vec<Symbol<'c>>,
}

impl<'c> Dependants<'c> {
    fn of(
        symbol: Symbol<'c>,
        limits: Limits,
        context: &Context<'_>,
    ) -> Result<Dependants<'c>, ToolError> {
        let Reach {
            mut code,
            mut tests,
            stopped_at,
        } = Reach::of(&[symbol], limits, context)?;
        let place = |reached: &Reached<'c>| (reached.usage.site.file.path(), reached.usage.site.id);
        let mut roles = Roles::default();
        code.sort_by_cached_key(|reached| {
            (
                reached.depth,
                roles.of_file(reached.symbol.file).max(Role::Other),
                place(reached),
            )
        });
        // What can be run comes before the helpers and fixtures that lie among the tests.
        tests.sort_by_cached_key(|reached| (!reached.is_runnable(), reached.depth, place(reached)));
        let indirect = code.split_off(code.partition_point(|reached| reached.depth == 1));
        let (callers, uses) = code
            .into_iter()
            .partition(|reached| reached.usage.is_call());
        let mut overriders = symbol.overriders();
        overriders.sort_by_cached_key(|method| product_first(method.file.path()));
        Ok(Dependants {
            callers,
            uses,
            indirect,
            tests,
            stopped_at,
            overriders,
        })
    }

    fn all(&self) -> impl Iterator<Item = &Reached<'c>> {
        [&self.callers, &self.uses, &self.indirect, &self.tests]
            .into_iter()
            .flatten()
    }
}

pub fn run(arguments: ImpactAnalysis, context: &Context<'_>) -> Result<Reply, ToolError> {
    let definitions = Definitions::find(&arguments.symbol, context).map_err(with_empty_lists)?;
    let depth = u32::try_from(arguments.max_depth.max(1)).unwrap_or(u32::MAX);
    let limits = Limits {
        depth,
        test_search: TEST_SEARCH / definitions.examined.len(),
        members: true,
    };
    let dependants = definitions
        .examined
        .iter()
        .map(|&symbol| Dependants::of(symbol, limits, context));
    let dependants = dependants.collect::<Result<Vec<_>, _>>()?;
    let account = account_of(&definitions, context)?;
    let importers = importers(&definitions.examined);
    let found = Found {
        symbol: &arguments.symbol,
        definitions,
        dependants,
        account,
        importers,
        context,
    };
    let window = Window::new(arguments.offset, arguments.limit);
    Ok(Reply::page(window, context, |window| found.page(window)))
}

/// A miss keeps the shape of an answer in JSON.
fn with_empty_lists(error: ToolError) -> ToolError {
    if error.kind != fgd_toolkit::ErrorKind::NotFound {
        return error;
    }
    let hint = error.message.clone();
    let none = [(); 0].as_slice();
    let error = error
        .with("error", "not_found")
        .with("hint", hint)
        .with("impact", serde_json::json!({"HIGH": [], "MEDIUM": []}));
    error
        .with("tests", none)
        .with("import_dependents", none)
        .with("total_affected", 0)
}

fn importers<'c>(symbols: &[Symbol<'c>]) -> Vec<&'c str> {
    let mut seen = FxHashSet::default();
    let files = symbols
        .iter()
        .map(|symbol| symbol.file)
        .filter(|file| seen.insert(file.id()));
    let mut importers: Vec<_> = files
        .flat_map(File::importers)
        .map(|import| import.site.file.path())
        .collect();
    importers.sort_unstable();
    importers.dedup();
    importers.sort_by_cached_key(|path| product_first(path));
    importers
}

struct Found<'c> {
    symbol: &'c str,
    definitions: Definitions<'c>,
    dependants: Vec<Dependants<'c>>,
    account: Account<'c>,
    importers: Vec<&'c str>,
    context: &'c Context<'c>,
}

impl<'c> Found<'c> {
    /// One list of every definition, cut to the window, and its whole length.
    fn cut<T: Copy>(
        &self,
        window: Window,
        list: impl for<'d> Fn(&'d Dependants<'c>) -> &'d [T],
    ) -> (Vec<(usize, T)>, usize) {
        let lengths: Vec<_> = self
            .dependants
            .iter()
            .map(|dependants| list(dependants).len())
            .collect();
        let parts = self
            .dependants
            .iter()
            .zip(window.shared(&lengths))
            .enumerate();
        let rows = parts.flat_map(|(index, (dependants, range))| {
            list(dependants)[range].iter().map(move |&row| (index, row))
        });
        (rows.collect(), lengths.iter().sum())
    }

    fn rows(
        &self,
        window: Window,
        list: impl for<'d> Fn(&'d Dependants<'c>) -> &'d [Reached<'c>],
    ) -> (Vec<Row<'c>>, usize) {
        let (rows, total) = self.cut(window, list);
        (
            rows.into_iter()
                .map(|(definition, reached)| Row {
                    reached,
                    definition,
                    context: self.context,
                })
                .collect(),
            total,
        )
    }

    fn page(&self, window: Window) -> Impact<'_> {
        let context = self.context;
        let (high, high_total) = self.rows(window, |it| &it.callers);
        let (medium, medium_total) = self.rows(window, |it| &it.indirect);
        let (uses, uses_total) = self.rows(window, |it| &it.uses);
        let (tests, tests_total) = self.rows(window, |it| &it.tests);
        let (overriders, overriders_total) = self.cut(window, |it| &it.overriders);
        let overrider = |(definition, method)| Overrider {
            brief: Brief::new(method, context),
            definition,
        };
        let affected: FxHashSet<_> = self
            .dependants
            .iter()
            .flat_map(Dependants::all)
            .map(|it| it.symbol)
            .collect();
        let longest = high_total
            .max(medium_total)
            .max(uses_total)
            .max(tests_total)
            .max(overriders_total);
        let doubts = Window {
            offset: 0,
            limit: if window.offset == 0 { DOUBTS } else { 0 },
        };
        let lists_importers = context.settings.format == fgd_toolkit::Format::Json;
        Impact {
            symbol: self.symbol,
            found: true,
            definitions: self.definitions.briefs(context),
            impact: Levels { high, medium },
            uses,
            overridden_by: overriders.into_iter().map(overrider).collect(),
            tests,
            tests_searched_to_depth: self.dependants.iter().filter_map(|it| it.stopped_at).min(),
            import_dependents: window.of(&self.importers),
            total_affected: affected.len() + self.importers.len(),
            totals: Totals {
                high: high_total,
                medium: medium_total,
                uses: uses_total,
                overridden_by: overriders_total,
                tests: tests_total,
                import_dependents: self.importers.len(),
            },
            unproved: Unproved::new(self.definitions.examined[0], &self.account, doubts, doubts),
            rest: window.rest(if lists_importers {
                longest.max(self.importers.len())
            } else {
                longest
            }),
            notes: AttachedNotes::of(&self.definitions.examined, context),
            whole: self,
        }
    }
}

#[derive(Serialize)]
struct Impact<'c> {
    symbol: &'c str,
    found: bool,
    #[serde(flatten)]
    definitions: DefinitionList<'c>,
    impact: Levels<'c>,
    uses: Vec<Row<'c>>,
    overridden_by: Vec<Overrider<'c>>,
    tests: Vec<Row<'c>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests_searched_to_depth: Option<u32>,
    import_dependents: &'c [&'c str],
    total_affected: usize,
    totals: Totals,
    #[serde(flatten)]
    unproved: Unproved<'c, 'c>,
    #[serde(flatten)]
    rest: Rest,
    #[serde(flatten)]
    notes: AttachedNotes,
    #[serde(skip)]
    whole: &'c Found<'c>,
}

#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
struct Levels<'c> {
    high: Vec<Row<'c>>,
    medium: Vec<Row<'c>>,
}

#[derive(Serialize)]
struct Totals {
    #[serde(rename = "HIGH")]
    high: usize,
    #[serde(rename = "MEDIUM")]
    medium: usize,
    uses: usize,
    overridden_by: usize,
    tests: usize,
    import_dependents: usize,
}

#[derive(Serialize)]
struct Overrider<'c> {
    #[serde(flatten)]
    brief: Brief<'c>,
    definition: usize,
}

#[derive(Clone, Copy)]
struct Row<'c> {
    reached: Reached<'c>,
    definition: usize,
    context: &'c Context<'c>,
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Reached {
            symbol,
            usage,
            depth,
            ..
        } = self.reached;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", symbol.name())?;
        Brief::new(symbol, self.context).write_entries(&mut map)?;
        map.serialize_entry("line", &usage.site.line())?;
        map.serialize_entry("text", &Mention::new(usage.site, self.context).text())?;
        map.serialize_entry("via", usage.via.label())?;
        if let Some(base) = usage.via.named() {
            map.serialize_entry("through", &anchor(base))?;
        }
        if let Some(rule) = usage.via.rule() {
            map.serialize_entry("rule", rule)?;
        }
        if let Some(kind) = usage.other_use() {
            map.serialize_entry("use", kind)?;
        }
        map.serialize_entry("target", &anchor(usage.target))?;
        map.serialize_entry("depth", &depth)?;
        map.serialize_entry("definition", &self.definition)?;
        map.end()
    }
}

impl Answer for Impact<'_> {
    fn write(&self, out: &mut Document) {
        let lists = [
            &self.impact.high,
            &self.impact.medium,
            &self.uses,
            &self.tests,
        ];
        let has_rows = |index| {
            lists
                .iter()
                .copied()
                .flatten()
                .any(|row| row.definition == index)
                || self.overridden_by.iter().any(|row| row.definition == index)
        };
        self.definitions.write_each(out, has_rows, |out, index| {
            self.write_dependants(out, index)
        });
        match self.whole.importers.len() {
            0 => {}
            1..=NAMED_IMPORTERS => {
                let files = self.whole.importers.iter().copied().map(Place::file);
                out.line(("its file is imported by ", listed(files)));
            }
            count => out.line((
                format!("its file is imported by {count} files ("),
                Hint::tool("file_deps"),
                " lists them)",
            )),
        }
        self.unproved
            .write(self.total_affected > self.whole.importers.len(), out);
        self.rest.write(out);
        self.notes.write(out);
    }
}

impl<'c> Impact<'c> {
    fn write_dependants(&self, out: &mut Document, index: usize) {
        let all = &self.whole.dependants[index];
        let context = self.whole.context;
        let own = |rows: &[Row<'c>]| {
            rows.iter()
                .filter(|row| row.definition == index)
                .map(|row| row.reached)
                .collect::<Vec<_>>()
        };
        if all.all().next().is_none() {
            line!(
                out,
                "{}",
                none_found(
                    self.whole.definitions.examined[index],
                    &self.whole.account,
                    context
                )
            );
        }
        let sections = [
            (
                format!("HIGH: {}", counted(all.callers.len(), "direct caller")),
                all.callers.len(),
                own(&self.impact.high),
            ),
            (
                uses_heading(self.whole.definitions.examined[index], all.uses.len()),
                all.uses.len(),
                own(&self.uses),
            ),
            (
                format!("MEDIUM: {} indirect", all.indirect.len()),
                all.indirect.len(),
                own(&self.impact.medium),
            ),
        ];
        for (heading, total, rows) in sections.into_iter().filter(|section| section.1 > 0) {
            line!(out, "{heading}{}", shown(rows.len(), total));
            for Reached { usage, depth, .. } in rows {
                let mention = Mention::new(usage.site, context);
                if depth > 1 {
                    let reaches = format!("  -> {}", usage.target.qualified_name());
                    let remark = match usage.via.named() {
                        Some(_) => Some("by dispatch".to_owned()),
                        None => usage.via.remark(),
                    };
                    let remark = remark.map(|remark| format!("  [{remark}]"));
                    out.row(mention.place(), (mention.owner().label(), reaches, remark));
                } else {
                    mention.write_labelled(out, usage.via.remark());
                }
            }
        }
        let overriders = self
            .overridden_by
            .iter()
            .filter(|row| row.definition == index)
            .map(|row| row.brief.symbol);
        if !all.overriders.is_empty() {
            line!(
                out,
                "overridden by {}{}",
                all.overriders.len(),
                shown(overriders.clone().count(), all.overriders.len())
            );
            write_by_file(out, overriders.map(|method| (method, method.detail().line)));
        }
        self.write_tests(out, all, own(&self.tests));
    }

    fn write_tests(&self, out: &mut Document, all: &Dependants<'_>, mut tests: Vec<Reached<'_>>) {
        let within = all.stopped_at.map(|depth| {
            let steps = counted(depth as usize, "step");
            (
                format!(" within {steps} ("),
                Hint::parameter("max_depth"),
                " looks further)",
            )
        });
        let total = all.tests.len();
        if total == 0 {
            if all.all().next().is_some() {
                out.line(("no test is proved to reach it", within));
            }
            return;
        }
        let files: FxHashSet<_> = all.tests.iter().map(|test| test.symbol.file.id()).collect();
        let helpers = all.tests.iter().filter(|test| !test.is_runnable()).count();
        let and_helpers = if helpers > 0 {
            format!(" and {}", counted(helpers, "helper"))
        } else {
            String::new()
        };
        let runnable = counted(total - helpers, "test");
        let heading = format!(
            "{runnable}{and_helpers} in {}",
            counted(files.len(), "file")
        );
        out.line((heading, within, shown(tests.len(), total).to_string()));
        tests.sort_by_key(|test| (test.symbol.file.path(), test.usage.site.id));
        write_by_file(
            out,
            tests
                .iter()
                .map(|test| (test.symbol, test.usage.site.line())),
        );
    }
}
