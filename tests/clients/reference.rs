//! Generates docs/tools.md from the catalogue. `FGD_UPDATE_DOCS=1 cargo test reference` rewrites
//! the page.

use fgd_proto::catalogue::{self, Needs, Parameter, Tool};

const INTRODUCTION: &str = "\
# Tools

<!-- Generated from proto/src/catalogue by `FGD_UPDATE_DOCS=1 cargo test reference`. -->

- An answer is one block of compact text, or of JSON with `FASTGRAPH_FORMAT=json`. A failure sets `isError`.
- Paths are relative to the project's root. Lines count from 1.
- A `symbol` is `name`, `Class.method`, `Class::method`, `path#name` or `path:line`.
- `root` points one call at another project, or narrows it to a subfolder. See [Clients](clients.md#which-project).
- A list that is cut states its total. Repeat the call with `offset` to go on; `limit` sets the size of a page.
- `null` or `\"\"` for an optional parameter is the same as leaving it out. An unknown parameter is an error,
  except `wait_for_previous`, which Gemini CLI adds.
";

#[test]
fn the_tool_reference_is_current() {
    let page = INTRODUCTION.to_owned() + &catalogue::all().map(section).collect::<String>();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tools.md");
    if std::env::var_os("FGD_UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(
        committed.lines().eq(page.lines()),
        "docs/tools.md is stale: run `FGD_UPDATE_DOCS=1 cargo test reference`"
    );
}

fn section(tool: &Tool) -> String {
    let command = format!("Command: `fgd {}`.", tool.command);
    let facts = [
        if tool.command.is_empty() {
            ""
        } else {
            &command
        },
        condition(tool.needs),
        if tool.name == "rename" {
            "With `apply`, it [writes to the project](rename.md)."
        } else if tool.writes {
            "Writes to your notes or checkpoints."
        } else {
            ""
        },
        if tool.open_world {
            "Uses the network."
        } else {
            ""
        },
    ];
    let mut text = format!(
        "\n## {}\n\n{}\n",
        tool.name,
        sentences(&[tool.description, &sentences(&facts)])
    );
    if !tool.parameters.is_empty() {
        text += "\n| Parameter | Takes | Default | Meaning |\n|---|---|---|---|\n";
        text.extend(tool.parameters.iter().map(row));
    }
    text
}

fn row(parameter: &Parameter) -> String {
    let default = match parameter.stated_default() {
        _ if parameter.required => "required".into(),
        default => default
            .map(|value| format!("`{value}`"))
            .unwrap_or_default(),
    };
    assert!(
        !parameter.help.is_empty(),
        "`{}` has no help",
        parameter.name
    );
    let meaning = sentences(&[&format!("{}.", parameter.help), condition(parameter.needs)]);
    format!(
        "| `{}` | {} | {default} | {meaning} |\n",
        parameter.name,
        parameter.kind.expectation()
    )
}

fn condition(needs: Needs) -> &'static str {
    match needs {
        Needs::Nothing => "",
        Needs::FullProfile => "Not in the `lean` profile.",
        Needs::Memory => "Not with `FASTGRAPH_MEMORY=0`.",
        Needs::WindsurfBackend => "Only with `FC_BACKEND=windsurf`.",
    }
}

fn sentences(parts: &[&str]) -> String {
    parts
        .iter()
        .copied()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
