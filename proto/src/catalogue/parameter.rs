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
    pub needs: Needs,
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
    const fn new(name: &'static str, description: &'static str, kind: Type) -> Self {
        Self {
            name,
            description,
            help: description,
            kind,
            required: false,
            positional: false,
            needs: Needs::Nothing,
        }
    }

    pub(super) const fn text(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, Type::Text)
    }

    pub(super) const fn texts(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, Type::Texts)
    }

    pub(super) const fn switch(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, Type::Switch)
    }

    pub(super) const fn count(name: &'static str, description: &'static str) -> Self {
        Self::new(
            name,
            description,
            Type::Count {
                default: None,
                bounds: None,
            },
        )
    }

    pub(super) const fn choice(
        name: &'static str,
        description: &'static str,
        words: &'static [&'static str],
        default: Option<&'static str>,
    ) -> Self {
        Self::new(name, description, Type::Choice { words, default })
    }

    /// Gives a count its default.
    pub(super) const fn or(self, default: u32) -> Self {
        let Type::Count { bounds, .. } = self.kind else {
            panic!("only a count takes a number as its default")
        };
        Self {
            kind: Type::Count {
                default: Some(default),
                bounds,
            },
            ..self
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

    pub(super) const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(super) const fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    pub fn default_value(&self) -> Option<Value> {
        match self.kind {
            Type::Text | Type::Texts => None,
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
        if let Some(default) = self.default_value().filter(|default| *default != false) {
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
