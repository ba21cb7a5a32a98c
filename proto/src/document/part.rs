//! The pieces that a line is put together from.

use std::borrow::Cow;
use std::fmt;

use super::{Hint, Place, Span};

/// Text, a place, a hint, or a tuple, option or list of those.
pub trait Part {
    fn add_to(self, spans: &mut Vec<Span>);
}

/// The parts with `, ` between them.
pub fn listed<P: Part>(parts: impl IntoIterator<Item = P>) -> Vec<(&'static str, P)> {
    let separators = std::iter::once("").chain(std::iter::repeat(", "));
    separators.zip(parts).collect()
}

impl Part for String {
    fn add_to(self, spans: &mut Vec<Span>) {
        match spans.last_mut() {
            Some(Span::Text(text)) => text.push_str(&self),
            _ => spans.push(Span::Text(self)),
        }
    }
}

macro_rules! text_parts {
    ($($text:ty),*) => {$(
        impl Part for $text {
            fn add_to(self, spans: &mut Vec<Span>) {
                self.to_string().add_to(spans);
            }
        }
    )*};
}

text_parts!(&str, &String, Cow<'_, str>, fmt::Arguments<'_>);

impl Part for Place {
    fn add_to(self, spans: &mut Vec<Span>) {
        spans.push(Span::Place(self));
    }
}

impl Part for Hint {
    fn add_to(self, spans: &mut Vec<Span>) {
        spans.push(Span::Hint(self));
    }
}

impl<P: Part> Part for Option<P> {
    fn add_to(self, spans: &mut Vec<Span>) {
        if let Some(part) = self {
            part.add_to(spans);
        }
    }
}

impl<P: Part> Part for Vec<P> {
    fn add_to(self, spans: &mut Vec<Span>) {
        for part in self {
            part.add_to(spans);
        }
    }
}

macro_rules! tuple_parts {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Part),*> Part for ($($part,)*) {
            fn add_to(self, spans: &mut Vec<Span>) {
                $(self.$index.add_to(spans);)*
            }
        }
    )*};
}

tuple_parts! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
