//! The types in the signatures of an assembly, spelled as C#.

use std::collections::BTreeSet;

use super::metadata::{
    self, Metadata, TYPE_DEF, TYPE_REF, TYPE_SPEC, TYPE_TABLES, Token, compressed,
};

/// Real types are nested far less deeply.
const MAX_DEPTH: usize = 24;
/// By their element type, from 1.
const PRIMITIVES: [&str; 14] = [
    "void", "bool", "char", "sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong",
    "float", "double", "string",
];
const IS_GENERIC: usize = 0x10;

pub struct Speller<'a> {
    pub metadata: &'a Metadata<'a>,
    /// The names of the type parameters of the type, and of the method, that is being written.
    pub of_type: &'a [&'a str],
    pub of_method: &'a [&'a str],
    /// The namespaces of the types that have been spelled, each by its simple name.
    pub namespaces: &'a mut BTreeSet<String>,
}

impl Speller<'_> {
    /// The result, then the parameters.
    pub fn method(&mut self, mut blob: &[u8]) -> Option<Vec<String>> {
        if compressed(&mut blob)? & IS_GENERIC != 0 {
            compressed(&mut blob)?;
        }
        let count = compressed(&mut blob)?;
        (0..=count).map(|_| self.ty(&mut blob, 0)).collect()
    }

    pub fn field(&mut self, blob: &[u8]) -> Option<String> {
        self.ty(&mut blob.get(1..)?, 0)
    }

    pub fn named(&mut self, token: Token, depth: usize) -> Option<String> {
        let metadata = self.metadata;
        match token {
            _ if token.1 == 0 || depth > MAX_DEPTH => None,
            Token(TYPE_SPEC, _) => self.ty(&mut metadata.blob(token, 0), depth + 1),
            Token(TYPE_DEF | TYPE_REF, _) => {
                let name = without_arity(metadata.text(token, 1));
                let scope = metadata.target(token, 0);
                if token.0 == TYPE_REF && scope.0 == TYPE_REF {
                    return Some(format!("{}.{name}", self.named(scope, depth + 1)?));
                }
                self.namespaces.insert(metadata.text(token, 2).to_owned());
                Some(name.to_owned())
            }
            _ => None,
        }
    }

    /// Section II.23.1.16 of ECMA-335 lists the element types. A reference or a pointer is spelled
    /// as what it points to.
    fn ty(&mut self, blob: &mut &[u8], depth: usize) -> Option<String> {
        if depth > MAX_DEPTH {
            return None;
        }
        let deeper = depth + 1;
        Some(match compressed(blob)? {
            element @ 0x01..=0x0e => PRIMITIVES[element - 1].to_owned(),
            0x0f | 0x10 => self.ty(blob, deeper)?,
            0x11 | 0x12 => self.named(metadata::decode(TYPE_TABLES, compressed(blob)?), deeper)?,
            0x13 => self.of_type.get(compressed(blob)?)?.to_string(),
            0x1e => self.of_method.get(compressed(blob)?)?.to_string(),
            0x15 => {
                let generic = self.ty(blob, deeper)?;
                let arguments: Option<Vec<_>> = (0..compressed(blob)?)
                    .map(|_| self.ty(blob, deeper))
                    .collect();
                match (generic.as_str(), arguments?.join(", ")) {
                    ("Nullable", argument) => format!("{argument}?"),
                    (_, arguments) => format!("{generic}<{arguments}>"),
                }
            }
            0x18 => "nint".to_owned(),
            0x19 => "nuint".to_owned(),
            0x1c => "object".to_owned(),
            0x1d => self.ty(blob, deeper)? + "[]",
            // A modifier, such as that of an `in` parameter, comes before its type.
            0x1f | 0x20 => {
                compressed(blob)?;
                self.ty(blob, deeper)?
            }
            _ => return None,
        })
    }
}

/// `List` for ``List`1``.
pub fn without_arity(name: &str) -> &str {
    name.split_once('`').map_or(name, |(name, _)| name)
}
