//! Checks a call's arguments against its tool's definition.

use serde_json::{Map, Value};

use super::{Parameter, Profile, Tool, Type};

/// The most JSON that one call may carry as its arguments.
pub const MAX_ARGUMENT_BYTES: usize = 1 << 20;

/// Arguments that a client adds to every call for its own scheduling: Gemini CLI's.
const CLIENTS_OWN: [&str; 1] = ["wait_for_previous"];

impl Tool {
    /// The arguments with nulls dropped, defaults filled in and every value in its declared type;
    /// or what is wrong.
    pub fn check_arguments(
        &self,
        json: &str,
        profile: Profile,
    ) -> Result<Map<String, Value>, String> {
        let name = self.name;
        if json.len() > MAX_ARGUMENT_BYTES {
            return Err(format!(
                "The arguments of {name} take {} bytes; the limit is 1 MiB. Send less.",
                json.len()
            ));
        }
        let given: Map<String, Value> =
            serde_json::from_str(if json.is_empty() { "{}" } else { json }).map_err(|error| {
                format!("The arguments of {name} must be a JSON object: {error}.")
            })?;
        let mut checked = Map::new();
        for (key, value) in given {
            if value.is_null() || CLIENTS_OWN.contains(&key.as_str()) {
                continue;
            }
            let Some(parameter) = self
                .parameters
                .iter()
                .find(|parameter| parameter.name == key)
            else {
                return Err(format!(
                    "{name} has no parameter `{}`. {}",
                    excerpt(&key),
                    self.usage(profile)
                ));
            };
            if is_left_blank(parameter, &value) {
                continue;
            }
            if !profile.meets(parameter.needs) {
                return Err(format!(
                    "`{key}` cannot be used here: {}.",
                    parameter.needs.obstacle()
                ));
            }
            let value = convert(parameter.kind, value).map_err(|value| {
                let expected = parameter.kind.expectation();
                let value = value.to_string();
                format!(
                    "`{key}` of {name} takes {expected}, not {}.",
                    excerpt(&value)
                )
            })?;
            checked.insert(key, value);
        }
        for parameter in self.parameters {
            if checked.contains_key(parameter.name) {
                continue;
            }
            if parameter.required {
                return Err(format!(
                    "{name} needs `{}`. {}",
                    parameter.name,
                    self.usage(profile)
                ));
            }
            checked.extend(
                parameter
                    .default_value()
                    .map(|default| (parameter.name.to_owned(), default)),
            );
        }
        Ok(checked)
    }

    fn usage(&self, profile: Profile) -> String {
        let names: Vec<_> = self
            .offered(profile)
            .map(|parameter| parameter.name)
            .collect();
        if names.is_empty() {
            "It takes none.".into()
        } else {
            format!("It takes: {}.", names.join(", "))
        }
    }
}

/// Some models fill every optional parameter, with "" where they have nothing to say.
fn is_left_blank(parameter: &Parameter, value: &Value) -> bool {
    !parameter.required && value.as_str() == Some("")
}

/// Models often quote a number, a switch or a list, so a quoted one is read as what it spells.
/// A lone string stands for a list of one.
fn convert(kind: Type, value: Value) -> Result<Value, Value> {
    let converted = match (kind, &value) {
        (Type::Text, Value::String(_)) | (Type::Switch, Value::Bool(_)) => return Ok(value),
        (Type::Texts, Value::Array(items)) if items.iter().all(Value::is_string) => {
            return Ok(value);
        }
        (Type::Choice { words, .. }, Value::String(text)) => words
            .iter()
            .find(|word| word.eq_ignore_ascii_case(text.trim()))
            .map(|word| Value::from(*word)),
        (Type::Count { bounds, .. }, Value::Number(number)) => {
            let (least, most) = bounds.unwrap_or((0, u32::MAX));
            let whole = number
                .as_f64()
                .filter(|number| number.fract() == 0.0 && *number >= 0.0);
            whole
                .map(|number| number as u32)
                .filter(|count| (least..=most).contains(count))
                .map(Value::from)
        }
        (Type::Texts, Value::String(text)) if !text.starts_with('[') => {
            Some(vec![text.as_str()].into())
        }
        (Type::Texts | Type::Switch | Type::Count { .. }, Value::String(text)) => {
            serde_json::from_str(text)
                .ok()
                .and_then(|spelled| convert(kind, spelled).ok())
        }
        _ => None,
    };
    converted.ok_or(value)
}

/// Enough of a caller's text to recognise it in a message.
pub(super) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}
