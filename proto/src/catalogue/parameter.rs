use serde_json::{Value, json};

use super::Needs;

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    /// For a model, which pays for each word: empty when the name says enough.
    pub description: &'static str,
    /// For a person, on the command line and in the reference.
    pub help: &'static str,
    pub kind: Type,
    pub required: bool,
    /// Given without a flag on the command line. Required parameters always are.
    pub positional: bool,
    pub meaning: Meaning,
    pub needs: Needs,
}

/// What a text stands for, where that changes how a client or the daemon treats it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Plain,
    /// It can name a file, which a person does from where they stand.
    Place,
    /// A question, which needs no quotes on the command line.
    Words,
    /// The project that the call is about.
    Root,
}

#[derive(Clone, Copy)]
pub enum Type {
    Text,
    Texts,
    /// False unless it is given.
    Switch,
    /// A whole number that is not negative.
    Count {
        default: Option<u32>,
        bounds: Option<(u32, u32)>,
    },
    /// One of a few words, in any case.
    Choice {
        words: &'static [&'static str],
        default: Option<&'static str>,
    },
}

impl Parameter {
    pub(super) const fn of(kind: Type) -> Self {
        Self {
            name: "",
            description: "",
            help: "",
            kind,
            required: false,
            positional: false,
            meaning: Meaning::Plain,
            needs: Needs::Nothing,
        }
    }

    /// Names it after a field, which may be a raw identifier such as `r#ref`.
    pub(super) const fn named(self, field: &'static str) -> Self {
        let name = match field.as_bytes() {
            [b'r', b'#', ..] => field.split_at(2).1,
            _ => field,
        };
        Self { name, ..self }
    }

    /// Gives a count its default.
    pub(super) const fn or(self, default: u32) -> Self {
        let Type::Count { bounds, .. } = self.kind else {
            panic!("only a count takes a number as its default")
        };
        let default = Some(default);
        Self {
            kind: Type::Count { default, bounds },
            ..self.optional()
        }
    }

    /// Gives a choice its default.
    pub(super) const fn or_word(self, default: &'static str) -> Self {
        let Type::Choice { words, .. } = self.kind else {
            panic!("only a choice takes a word as its default")
        };
        let default = Some(default);
        Self {
            kind: Type::Choice { words, default },
            ..self.optional()
        }
    }

    pub(super) const fn between(self, least: u32, most: u32) -> Self {
        let Type::Count { default, .. } = self.kind else {
            panic!("only a count has bounds")
        };
        Self {
            kind: Type::Count {
                default,
                bounds: Some((least, most)),
            },
            ..self
        }
    }

    pub(super) const fn required(self) -> Self {
        Self {
            required: true,
            ..self.positional()
        }
    }

    pub(super) const fn positional(self) -> Self {
        Self {
            positional: true,
            ..self
        }
    }

    pub(super) const fn optional(self) -> Self {
        Self {
            required: false,
            positional: false,
            ..self
        }
    }

    pub(super) const fn help(self, help: &'static str) -> Self {
        if help.is_empty() {
            return self;
        }
        let help = help.trim_ascii();
        Self { help, ..self }
    }

    /// Sets the description, which is the help too unless there is one.
    pub(super) const fn describe(self, description: &'static str) -> Self {
        let described = Self {
            description,
            ..self
        };
        described.help(description).help(self.help)
    }

    pub(super) const fn means(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    pub(super) const fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    /// The default, unless it goes without saying, as false, 0 and an empty list do.
    pub fn stated_default(&self) -> Option<Value> {
        let obvious = [json!(false), json!(0), json!([])];
        self.default_value()
            .filter(|default| !obvious.contains(default))
    }

    pub fn default_value(&self) -> Option<Value> {
        match self.kind {
            Type::Text => None,
            Type::Texts => Some(json!([])),
            Type::Switch => Some(false.into()),
            Type::Count { default, .. } => default.map(Value::from),
            Type::Choice { default, .. } => default.map(Value::from),
        }
    }

    pub(super) fn schema(&self) -> Value {
        let mut schema = match self.kind {
            Type::Text => json!({"type": "string"}),
            Type::Texts => json!({"type": "array", "items": {"type": "string"}}),
            Type::Switch => json!({"type": "boolean"}),
            Type::Count { bounds: None, .. } => json!({"type": "integer"}),
            Type::Count {
                bounds: Some((least, most)),
                ..
            } => {
                json!({"type": "integer", "minimum": least, "maximum": most})
            }
            Type::Choice { words, .. } => json!({"type": "string", "enum": words}),
        };
        if let Some(default) = self.stated_default() {
            schema["default"] = default;
        }
        if !self.description.is_empty() {
            schema["description"] = self.description.into();
        }
        schema
    }
}

impl Type {
    /// What a value must be, to complete "it takes ...".
    pub fn expectation(self) -> String {
        match self {
            Type::Text => "a string".into(),
            Type::Texts => "a list of strings".into(),
            Type::Switch => "true or false".into(),
            Type::Count { bounds: None, .. } => "a whole number, 0 or more".into(),
            Type::Count {
                bounds: Some((least, most)),
                ..
            } => format!("a whole number from {least} to {most}"),
            Type::Choice { words, .. } => format!("one of {}", words.join(", ")),
        }
    }
}
