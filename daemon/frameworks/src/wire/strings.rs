//! Puts a string together from its literals, its constants and its formats.

use fgd_facts::{Expr, ExprId, FileId};

use super::{MAX_STEPS, Value, Wirer};

/// Stands in a string for a part that is only known at run time.
pub const HOLE: char = '…';

/// The functions that take a format with `%s` in it, and then its values.
const FORMATTERS: [&str; 3] = ["Sprintf", "sprintf", "format"];

struct Draft {
    text: String,
    steps_left: usize,
}

impl Wirer<'_, '_, '_> {
    /// A string with a [`HOLE`] for each part that is not known; `None` if no part is.
    pub fn text(&mut self, value: &Value) -> Option<String> {
        let mut draft = Draft {
            text: String::new(),
            steps_left: MAX_STEPS * MAX_STEPS,
        };
        self.write_text(value.clone(), &mut draft);
        let text = draft.text;
        let is_only_holes = !text.is_empty() && text.chars().all(|letter| letter == HOLE);
        (!is_only_holes).then_some(text)
    }

    /// The strings among [`Wirer::flattened`].
    pub fn texts_in(&mut self, value: Value) -> Vec<String> {
        let items = self.flattened(value);
        items.iter().filter_map(|item| self.text(item)).collect()
    }

    fn write_text(&mut self, value: Value, draft: &mut Draft) {
        draft.steps_left = draft.steps_left.saturating_sub(1);
        let (file, expr) = match self.initial_value(value) {
            Value::Text(known) => return draft.text.push_str(&known),
            Value::Expr(file, expr) if draft.steps_left > 0 => (file, expr),
            _ => return draft.text.push(HOLE),
        };
        let facts = self.inspector.facts(file);
        match facts[expr] {
            Expr::Template { parts, .. } => {
                for &part in facts.list(parts) {
                    self.write_text(Value::Expr(file, part), draft);
                }
            }
            Expr::Call { .. } if FORMATTERS.contains(&facts.callee_name(expr)) => {
                self.write_formatted(file, expr, draft);
            }
            _ => match facts.string(expr) {
                Some(known) => draft.text.push_str(known),
                None => draft.text.push(HOLE),
            },
        }
    }

    /// `fmt.Sprintf("/items/%d", id)`, or `"/items/{}".format(id)`.
    fn write_formatted(&mut self, file: FileId, call: ExprId, draft: &mut Draft) {
        let facts = self.inspector.facts(file);
        let mut arguments = facts.positional(call);
        let format = arguments.next().and_then(|first| facts.string(first));
        let Some(format) = format.filter(|format| format.contains('%')) else {
            let receiver = facts.receiver(call).unwrap_or_default();
            return self.write_text(Value::Expr(file, receiver), draft);
        };
        let mut pieces = format.split('%');
        draft.text.extend(pieces.next());
        for piece in pieces {
            match piece.strip_prefix(['s', 'd', 'v']) {
                Some(rest) => {
                    let filling = arguments.next().unwrap_or_default();
                    self.write_text(Value::Expr(file, filling), draft);
                    draft.text.push_str(rest);
                }
                None => draft.text.extend(["%", piece]),
            }
        }
    }
}
