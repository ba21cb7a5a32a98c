//! A symbol's neighbourhood or the folder dependencies, for Graphviz and for Mermaid.

use std::io::{self, Write};

use fgd_graph::Symbol;
use fgd_toolkit::{Brief, Context, Definitions, ToolError, Usage};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::call_graph::{Incoming, Outgoing};
use crate::folders::Layout;

/// On each side of the symbol. Mermaid refuses a diagram of more than 500 edges.
const CALLS: usize = 100;
const FOLDER_IMPORTS: usize = 400;

#[derive(Default)]
pub struct Diagram {
    nodes: Vec<Node>,
    arrows: Vec<Arrow>,
}

struct Node {
    title: String,
    subtitle: String,
    is_focus: bool,
}

struct Arrow {
    from: usize,
    to: usize,
    label: String,
    style: Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    /// A call through an interface or a base class.
    Dashed,
    InCycle,
}

impl Diagram {
    pub fn of_folders(context: &Context<'_>) -> Diagram {
        let layout = Layout::for_map(context);
        let nodes = layout.parts.iter().map(|part| Node {
            title: part.path.clone(),
            subtitle: if part.is_file {
                String::new()
            } else {
                fgd_toolkit::text::counted(part.files, "file").to_string()
            },
            is_focus: false,
        });
        let arrows = layout
            .imports
            .iter()
            .take(FOLDER_IMPORTS)
            .map(|imports| Arrow {
                from: imports.from,
                to: imports.to,
                label: imports.count.to_string(),
                style: if imports.in_cycle {
                    Style::InCycle
                } else {
                    Style::Plain
                },
            });
        let mut diagram = Diagram {
            nodes: nodes.collect(),
            arrows: arrows.collect(),
        };
        diagram.note_left_out(layout.parts_total - layout.parts.len(), "smaller parts");
        diagram.note_left_out(
            layout.imports.len().saturating_sub(FOLDER_IMPORTS),
            "lighter dependencies",
        );
        diagram
    }

    pub fn around(symbol: &str, depth: usize, context: &Context<'_>) -> Result<Diagram, ToolError> {
        let definitions = Definitions::find(symbol, context)?;
        let mut diagram = Diagram::default();
        let mut nodes = FxHashMap::default();
        let mut node = |diagram: &mut Diagram, symbol: Symbol<'_>| {
            // A member of a class that is asked about is drawn as the class.
            let is_around = |outer: &&Symbol<'_>| {
                !outer.kind().is_function()
                    && (outer.contains(symbol) || symbol.declaring_type() == Some(**outer))
            };
            let symbol = definitions
                .examined
                .iter()
                .find(is_around)
                .map_or(symbol.id(), |outer| outer.id());
            *nodes.entry(symbol).or_insert_with(|| {
                diagram
                    .nodes
                    .extend(context.graph().symbol(symbol).map(|symbol| Node {
                        title: Brief::new(symbol, context).label(),
                        subtitle: format!("{}:{}", symbol.file.path(), symbol.detail().line),
                        is_focus: definitions.examined.contains(&symbol),
                    }));
                diagram.nodes.len() - 1
            })
        };
        definitions
            .examined
            .iter()
            .for_each(|&symbol| _ = node(&mut diagram, symbol));
        let incoming: Vec<_> = Incoming::of(&definitions, depth, context)?
            .calls()
            .collect();
        let outgoing: Vec<_> = Outgoing::of(&definitions, depth, context)?
            .calls()
            .collect();
        let mut drawn = FxHashSet::default();
        for (mut calls, what) in [(incoming, "callers"), (outgoing, "callees")] {
            let mut seen = FxHashSet::default();
            calls.retain(|call| seen.insert((call.site.owner(), call.target)));
            for Usage { site, target, via } in calls.iter().copied().take(CALLS) {
                let from = node(&mut diagram, site.owner());
                let to = node(&mut diagram, target);
                let label = via
                    .named()
                    .map(|base| format!("through {}", base.qualified_name()));
                let style = if label.is_some() {
                    Style::Dashed
                } else {
                    Style::Plain
                };
                diagram
                    .arrows
                    .extend(drawn.insert((from, to)).then(|| Arrow {
                        from,
                        to,
                        label: label.unwrap_or_default(),
                        style,
                    }));
            }
            diagram.note_left_out(calls.len().saturating_sub(CALLS), what);
        }
        Ok(diagram)
    }

    fn note_left_out(&mut self, count: usize, what: &str) {
        let note = || Node {
            title: format!("{count} more {what}"),
            subtitle: "not drawn".to_owned(),
            is_focus: false,
        };
        self.nodes.extend((count > 0).then(note));
    }

    pub fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "digraph fgd {{\n  rankdir=LR;\n  node [shape=box, style=rounded, \
             fontname=\"sans-serif\"];"
        )?;
        for (index, node) in self.nodes.iter().enumerate() {
            let focus = if node.is_focus { ", penwidth=3" } else { "" };
            writeln!(
                out,
                "  n{index} [label=\"{}\"{focus}];",
                node.label(dot_text, "\\n")
            )?;
        }
        for Arrow {
            from,
            to,
            label,
            style,
        } in &self.arrows
        {
            let style = match style {
                Style::Plain => "",
                Style::Dashed => ", style=dashed",
                Style::InCycle => ", color=red",
            };
            writeln!(
                out,
                "  n{from} -> n{to} [label=\"{}\"{style}];",
                dot_text(label)
            )?;
        }
        writeln!(out, "}}")
    }

    pub fn write_mermaid(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "flowchart LR")?;
        for (index, node) in self.nodes.iter().enumerate() {
            writeln!(out, "  n{index}[\"{}\"]", node.label(mermaid_text, "<br>"))?;
            if node.is_focus {
                writeln!(out, "  style n{index} stroke-width:3px")?;
            }
        }
        for (
            index,
            Arrow {
                from,
                to,
                label,
                style,
            },
        ) in self.arrows.iter().enumerate()
        {
            let label = if label.is_empty() {
                String::new()
            } else {
                format!("|\"{}\"|", mermaid_text(label))
            };
            writeln!(
                out,
                "  n{from} {}{label} n{to}",
                if *style == Style::Dashed {
                    "-.->"
                } else {
                    "-->"
                }
            )?;
            if *style == Style::InCycle {
                writeln!(out, "  linkStyle {index} stroke:red")?;
            }
        }
        Ok(())
    }
}

impl Node {
    fn label(&self, escape: fn(&str) -> String, line_break: &str) -> String {
        let lines = [&self.title, &self.subtitle]
            .into_iter()
            .filter(|line| !line.is_empty());
        lines
            .map(|line| escape(line))
            .collect::<Vec<_>>()
            .join(line_break)
    }
}

/// Graphviz reads backslash escapes and HTML entities in a quoted label.
fn dot_text(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}

/// Mermaid reads HTML, Markdown and its own directives in a label, so all but the plainest
/// characters become entities.
fn mermaid_text(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || " ./-(),".contains(character);
    let characters: Vec<char> = text.chars().collect();
    let is_inside_word = |at: usize| {
        at > 0
            && characters[at - 1].is_alphanumeric()
            && characters
                .get(at + 1)
                .is_some_and(|next| next.is_alphanumeric())
    };
    let escaped = characters
        .iter()
        .enumerate()
        .map(|(at, &character)| match character {
            '_' | ':' if is_inside_word(at) => character.to_string(),
            _ if is_plain(character) => character.to_string(),
            _ => format!("#{};", u32::from(character)),
        });
    escaped.collect()
}
