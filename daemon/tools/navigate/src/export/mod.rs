//! Exports, written as they are made.

mod calls;
mod diagram;

use std::io::Write;

use fgd_toolkit::{Context, ToolError};

use self::diagram::Diagram;

/// What a diagram shows.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// The symbol whose callers and callees are drawn. Without one, the folders are.
    pub symbol: Option<String>,
    /// How many calls away from the symbol to go; at least one.
    pub depth: u32,
}

/// Writes the export `calls`, `dot` or `mermaid`.
pub fn export(
    format: &str,
    options: &ExportOptions,
    context: &Context<'_>,
    out: &mut dyn Write,
) -> Result<(), ToolError> {
    let diagram = || match &options.symbol {
        Some(symbol) => Diagram::around(symbol, options.depth.max(1) as usize, context),
        None => Ok(Diagram::of_folders(context)),
    };
    let written = match format {
        "calls" if options.symbol.is_some() => {
            return Err(ToolError::invalid(
                "`calls` exports the whole project. For one symbol, use `fgd callers`.",
            ));
        }
        "calls" => calls::write(context, out),
        "dot" => diagram()?.write_dot(out),
        "mermaid" => diagram()?.write_mermaid(out),
        _ => {
            return Err(ToolError::invalid(format!(
                "There is no export format `{format}`."
            )));
        }
    };
    context.check_cancelled()?;
    written
        .map_err(|error| ToolError::failed(format!("The export was not written in full: {error}.")))
}
