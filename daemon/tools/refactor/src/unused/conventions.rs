//! What languages and their frameworks run or load by name alone. Every entry here can only keep
//! something off the list, except those that are called inert.

use fgd_facts::path;
use fgd_graph::File;

/// Languages that share their build files and their habits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    C,
    DotNet,
    Go,
    JavaScript,
    Jvm,
    Php,
    Python,
    Ruby,
    Rust,
    Swift,
    Other,
}

use Family::{C, DotNet, Go, JavaScript, Jvm, Other, Php, Python, Ruby, Rust, Swift};

impl Family {
    pub const ALL: [Family; 10] = [
        C, DotNet, Go, JavaScript, Jvm, Php, Python, Ruby, Rust, Swift,
    ];

    pub fn of(file: File<'_>) -> Family {
        match file.language() {
            "c" | "cpp" => C,
            "csharp" => DotNet,
            "go" => Go,
            "javascript" | "typescript" | "tsx" | "vue" | "svelte" => JavaScript,
            "java" | "kotlin" => Jvm,
            "php" => Php,
            "python" => Python,
            "ruby" => Ruby,
            "rust" => Rust,
            "swift" => Swift,
            _ => Other,
        }
    }

    pub fn of_manifest(name: &str) -> Option<Family> {
        Some(match (name, path::extension(name)) {
            ("CMakeLists.txt" | "Makefile.am", _) => C,
            (_, "csproj") => DotNet,
            ("go.mod", _) => Go,
            ("package.json", _) => JavaScript,
            ("pom.xml" | "build.gradle" | "build.gradle.kts", _) => Jvm,
            ("composer.json", _) => Php,
            ("pyproject.toml" | "setup.py" | "setup.cfg", _) => Python,
            ("Gemfile", _) | (_, "gemspec") => Ruby,
            ("Cargo.toml", _) => Rust,
            ("Package.swift", _) => Swift,
            _ => return None,
        })
    }

    /// Whether programs commonly find types by their supertypes, and members by computed names.
    pub fn has_reflection(self) -> bool {
        matches!(self, DotNet | Jvm | Php | Python | Ruby | Swift | C | Other)
    }

    /// Whether programs commonly load a file by its path.
    pub fn loads_files(self) -> bool {
        matches!(self, JavaScript | Php | Python | Ruby | Other)
    }

    pub fn is_start(self, function: &str) -> bool {
        match self {
            Go => matches!(function, "main" | "init"),
            C => matches!(
                function,
                "main" | "wmain" | "WinMain" | "DllMain" | "setup" | "loop"
            ),
            Jvm => matches!(function, "main" | "premain" | "agentmain"),
            Rust | DotNet | Swift => function.eq_ignore_ascii_case("main"),
            JavaScript | Php | Python | Ruby | Other => false,
        }
    }

    /// Whether a library may call a method of this name on any object that it is given.
    pub fn is_hook(self, method: &str) -> bool {
        let patterns = match self {
            // An exported method may be what an interface of some library asks for.
            Go => return method.starts_with(char::is_uppercase),
            C => "begin end size data what swap operator* get",
            DotNet => {
                "Configure* Invoke* Dispose* Get* ToString Equals Deconstruct Add On* Should* \
                 Awake Start Update Handle*"
            }
            JavaScript => {
                "to* valueOf then next return throw handleEvent ngOn* ngAfter* ngDo* onModule* \
                 onApplication* beforeApplication* *Callback render component* transform use \
                 intercept canActivate* resolve apply"
            }
            Jvm => {
                "get* set* is* toString equals hashCode clone finalize compareTo close read* \
                 write* valueOf of from* invoke component* iterator contains"
            }
            Php => {
                "get* set* is* has* scope* boot* register handle* to* rules authorize via failed \
                 before view* create update delete restore force* subscribe"
            }
            Python => {
                "read* write* close flush seek tell fileno keys items get process_* filter format \
                 authenticate get_user db_for_* allow_* on_* find_spec *_module"
            }
            Ruby => {
                "initialize* to_* as_json call each inspect hash eql? coerce method_missing \
                 respond_to_missing? included extended prepended inherited const_missing perform \
                 marshal_* method_added encode_with init_with"
            }
            Swift => "encode hash callAsFunction build* make*",
            Rust | Other => "",
        };
        matches_any(patterns, method)
    }

    /// Whether a tool or a framework loads the file for its name or its folder.
    pub fn is_conventional(self, file: &str) -> bool {
        let (stems, folders) = match self {
            JavaScript => (
                "*.d *.config* *.conf *.stories *.story *.setup *.worker *rc +* _* page layout \
                 route loading error *-error not-found template default middleware proxy \
                 instrumentation* robots sitemap manifest *-image icon apple-icon hooks.* \
                 service-worker sw main entry* root app App.* gulpfile Gruntfile mdx-components",
                "pages routes layouts plugins middleware public static migrations seeds .storybook",
            ),
            Python => (
                "__init__ __main__ setup conf *settings* urls wsgi asgi admin apps manage env \
                 noxfile fabfile tasks *_pb2* *.conf *_hooks *_config search_indexes",
                "settings templatetags commands migrations versions",
            ),
            Php => (
                "index *.blade",
                "config routes database bootstrap public lang resources",
            ),
            Ruby => (
                "",
                "config db controllers helpers mailers channels policies tasks",
            ),
            Rust => ("build", ""),
            Jvm => ("*.gradle *-info", ""),
            Swift => ("Package main", ""),
            Other => ("*", ""),
            C | DotNet | Go => ("", ""),
        };
        let stem = path::stem(file);
        let mut above = path::parent(file).split('/');
        path::extension(file) == "pyi"
            || matches_any("*.pb *.gen *_gen *.g *.Designer *generated*", stem)
            || matches_any(stems, stem)
            || above
                .any(|it| matches_any(folders, it) || matches_any("*generated* third_party", it))
    }
}

/// `__enter__`, `__toString`, `operator+`, Go's `_`.
pub fn is_implicit(name: &str) -> bool {
    matches_any("_ default __* operator* pytest_*", name)
}

/// Whether a call of this name looks up a member by a name that it is given.
pub fn is_lookup(function: &str) -> bool {
    matches!(
        function,
        "getattr"
            | "globals"
            | "getmembers"
            | "send"
            | "public_send"
            | "__send__"
            | "const_get"
            | "call_user_func"
            | "call_user_func_array"
            | "method_exists"
            | "getMethod"
            | "getDeclaredMethod"
            | "getMethods"
            | "GetMethod"
            | "GetMethods"
    )
}

/// Whether a decorator, an annotation or an attribute of this name is known to register nothing.
pub fn is_inert_annotation(name: &str) -> bool {
    const INERT: &str = "staticmethod classmethod dataclass *cache contextmanager \
        asynccontextmanager final derive inline must_use cfg doc repr non_exhaustive \
        Deprecated deprecated Obsolete Nullable NonNull NotNull JvmStatic discardableResult";
    matches_any(INERT, name)
}

/// Whether a library's type of this name is known to call no method of its subtypes by name.
pub fn is_inert_base(name: &str) -> bool {
    const INERT: &str = "object Object ABC Generic NamedTuple TypedDict Exception Error \
        RuntimeException StandardError ValueError RuntimeError";
    matches_any(INERT, name)
}

/// `patterns` are words, each of which may start or end with `*`.
fn matches_any(patterns: &str, name: &str) -> bool {
    patterns.split_whitespace().any(|pattern| {
        let core = pattern.trim_matches('*');
        match (pattern.starts_with('*'), pattern.ends_with('*')) {
            (true, true) => name.contains(core),
            (true, false) => name.ends_with(core),
            (false, true) => name.starts_with(core),
            (false, false) => name == core,
        }
    })
}
