//! A language whose lowering panics, hangs or kills the process, as a file's text tells it to.

use std::path::Path;
#[cfg(unix)]
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fgd_facts::{Facts, Language, Layout, LowerError, ModuleResolver, Rules};
use fgd_graph::Languages;

use super::{Scratch, dirs, view};
use crate::{Options, Projects, Skip, View, Wait};

struct Faulty;

static HAS_HUNG: AtomicBool = AtomicBool::new(false);

fn python() -> &'static dyn Language {
    Languages(fgd_languages::ALL).of("a.py").unwrap().0
}

impl Language for Faulty {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        python().extensions()
    }

    fn rules(&self) -> &'static Rules {
        python().rules()
    }

    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        match source {
            "panic" => panic!("as the file asks"),
            "abort" => std::process::abort(),
            "overflow" => Err(overflow(0)),
            "hang" => loop {
                std::thread::park();
            },
            "hang once" if !HAS_HUNG.swap(true, Ordering::Relaxed) => self.lower("hang", extension),
            _ => python().lower(source, extension),
        }
    }

    fn prelude(&self) -> &'static str {
        ""
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        python().module_resolver(layout)
    }
}

fn overflow(depth: u64) -> LowerError {
    let frame = std::hint::black_box([depth; 1024]);
    if frame[0] == u64::MAX {
        LowerError::TooDeep
    } else {
        std::hint::black_box(overflow(frame[1] + 1))
    }
}

fn open(home: &Path, hang_limit: Duration) -> Projects {
    Projects::with_languages(
        dirs(home),
        Options {
            threads: 2,
            hang_limit,
            ..Options::default()
        },
        Languages(&[&Faulty]),
    )
}

fn scratch_with(fault: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("bad.py", fault);
    scratch.write("good.py", "def good(): pass\n");
    scratch
}

fn assert_only_the_bad_file_is_missing(
    View {
        snapshot, complete, ..
    }: &View,
    reason: Skip,
) {
    assert!(complete);
    assert_eq!(snapshot.skipped().collect::<Vec<_>>(), [("bad.py", reason)]);
    assert_eq!(snapshot.graph.symbols_named("good").len(), 1);
}

#[test]
fn a_panic_costs_one_file_until_it_changes() {
    let scratch = scratch_with("panic");
    let projects = open(&scratch.folder.path().join("home"), Duration::MAX);
    assert_only_the_bad_file_is_missing(&view(&projects, &scratch.root), Skip::Crashed);
    scratch.write("bad.py", "def mended(): pass\n");
    let snapshot = view(&projects, &scratch.root).snapshot;
    assert_eq!(
        (
            snapshot.counts.skipped,
            snapshot.graph.symbols_named("mended").len()
        ),
        (0, 1)
    );
}

#[test]
fn a_hang_is_given_up_and_the_next_daemon_tries_again() {
    let scratch = scratch_with("hang once");
    let home = scratch.folder.path().join("home");
    let projects = open(&home, Duration::from_secs(3));
    assert_only_the_bad_file_is_missing(&view(&projects, &scratch.root), Skip::TimedOut);
    projects.flush();
    drop(projects);
    let snapshot = view(&open(&home, Duration::MAX), &scratch.root).snapshot;
    assert_eq!(snapshot.counts.source_files, 2);
}

#[test]
fn while_a_file_is_pending_the_rest_is_answered_from_and_other_projects_go_on() {
    let scratch = scratch_with("hang");
    let other = scratch_with("pass");
    let projects = open(&scratch.folder.path().join("home"), Duration::MAX);
    let project = projects.open_project(&scratch.root).unwrap().project;
    let soon = || Wait {
        deadline: Some(Instant::now() + Duration::from_millis(300)),
        ..Wait::FOREVER
    };
    let mut views = std::iter::repeat_with(|| project.fresh(&soon()).unwrap()).take(200);
    let partial = views
        .find(|view| view.snapshot.counts.source_files > 0)
        .unwrap();
    assert_eq!((partial.complete, partial.pending_files), (false, 1));
    assert_eq!(partial.snapshot.graph.symbols_named("good").len(), 1);
    assert!(view(&projects, &other.root).complete);
    assert_eq!(
        project
            .fresh(&Wait {
                cancelled: &|| true,
                ..Wait::FOREVER
            })
            .err(),
        Some(crate::ProjectError::Cancelled)
    );
}

/// Runs itself in a child process, which dies.
#[test]
#[cfg(unix)]
fn a_crash_is_remembered_by_the_next_process() {
    const FOLDER: &str = "FGD_TEST_CRASH_IN";
    if let Some(folder) = std::env::var_os(FOLDER) {
        view(
            &open(&Path::new(&folder).join("home"), Duration::MAX),
            &Path::new(&folder).join("project"),
        );
        return;
    }
    for fault in ["abort", "overflow"] {
        let scratch = scratch_with(fault);
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .arg("a_crash_is_remembered")
            .env(FOLDER, scratch.folder.path())
            .current_dir(scratch.folder.path());
        assert_eq!(
            child.output().unwrap().status.code(),
            None,
            "the first process dies of a signal"
        );
        assert_only_the_bad_file_is_missing(
            &view(
                &open(&scratch.folder.path().join("home"), Duration::MAX),
                &scratch.root,
            ),
            Skip::Crashed,
        );
    }
}
