use std::path::PathBuf;
use std::time::Duration;

/// Where fgd keeps its own files.
#[derive(Clone, Debug)]
pub struct Dirs {
    /// Safe to delete.
    pub cache: PathBuf,
    /// Holds the list of registered projects.
    pub data: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// Past this estimate of the loaded indexes' size in bytes, the least recently used are
    /// unloaded.
    pub memory_budget: u64,
    /// The most bytes of source that are read of one project's dependencies.
    pub dependency_budget: u64,
    /// A project with more files and folders than this, ignored ones apart, is refused.
    pub max_files: usize,
    /// Threads that index.
    pub threads: usize,
    /// Sweep before every answer, even where file events could be trusted.
    pub always_sweep: bool,
    /// The most folders that one project watches. One with more is swept instead.
    pub max_watches: usize,
    /// How old the last sweep of a project in use may be before another looks for changes that
    /// raised no event.
    pub sweep_interval: Duration,
    /// A thread that spends this long on one file, despite the parser's limit on work, is given
    /// up.
    pub hang_limit: Duration,
    /// Use the cache and the list of projects, which may be a running daemon's, and change neither.
    pub read_only: bool,
}

impl Default for Options {
    /// The defaults, as amended by `FGD_SWEEP`, `FGD_SWEEP_INTERVAL_S`, `FGD_MAX_WATCHES`,
    /// `FGD_MAX_FILES`, `FGD_DEPENDENCY_BUDGET_MB` and `FGD_MEMORY_BUDGET_MB` in the daemon's environment.
    fn default() -> Options {
        let number = |name| std::env::var(name).ok()?.trim().parse::<u32>().ok();
        Options {
            memory_budget: u64::from(number("FGD_MEMORY_BUDGET_MB").unwrap_or(4096)) << 20,
            dependency_budget: u64::from(number("FGD_DEPENDENCY_BUDGET_MB").unwrap_or(64)) << 20,
            max_files: number("FGD_MAX_FILES").unwrap_or(500_000) as usize,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            always_sweep: number("FGD_SWEEP").is_some_and(|value| value != 0),
            max_watches: number("FGD_MAX_WATCHES").unwrap_or(u32::MAX) as usize,
            sweep_interval: Duration::from_secs(
                number("FGD_SWEEP_INTERVAL_S").unwrap_or(300).into(),
            ),
            hang_limit: Duration::from_secs(60),
            read_only: false,
        }
    }
}
