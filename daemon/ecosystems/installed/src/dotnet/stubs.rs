//! C# source for what an assembly declares, so that it is lowered like any other file.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::metadata::{
    ATTRIBUTE, GENERIC_PARAM, INTERFACE_IMPL, MEMBER_REF, Metadata, NESTED_CLASS, TYPE_DEF, Token,
};
use super::signatures::{Speller, without_arity};

/// Real types are nested far less deeply.
const MAX_NESTING: usize = 8;

// Section II.23.1 of ECMA-335 lists the flags.
const VISIBILITY: usize = 0x7;
const PUBLIC_TYPE: usize = 0x1;
const PUBLIC_NESTED_TYPE: usize = 0x2;
const INTERFACE: usize = 0x20;
/// From `protected` up to `public`.
const OFFERED_MEMBER: std::ops::RangeInclusive<usize> = 4..=6;
const STATIC: usize = 0x10;
const VIRTUAL: usize = 0x40;
const SPECIAL_NAME: usize = 0x800;
const OUT_PARAMETER: usize = 0x2;
const OPTIONAL_PARAMETER: usize = 0x10;

struct Writer<'a> {
    metadata: &'a Metadata<'a>,
    /// By a type or a method, the names of its type parameters.
    generics: FxHashMap<Token, Vec<&'a str>>,
    interfaces: FxHashMap<Token, Vec<Token>>,
    nested: FxHashMap<Token, Vec<Token>>,
    /// Extension methods and `params` parameters.
    marked: FxHashSet<Token>,
    namespaces: BTreeSet<String>,
    text: String,
}

/// The namespaces in which an assembly has public types.
pub fn namespaces<'a>(metadata: &Metadata<'a>) -> BTreeSet<&'a str> {
    public_types(metadata)
        .map(|ty| metadata.text(ty, 2))
        .collect()
}

fn public_types(metadata: &Metadata<'_>) -> impl Iterator<Item = Token> {
    metadata
        .rows(TYPE_DEF)
        .filter(|&ty| metadata.number(ty, 0) & VISIBILITY == PUBLIC_TYPE)
}

/// The public and protected declarations of an assembly in the namespace `name`.
pub fn namespace(metadata: &Metadata<'_>, name: &str) -> String {
    let mut writer = Writer::new(metadata);
    for ty in public_types(metadata).filter(|&ty| metadata.text(ty, 2) == name) {
        writer.write_type(ty, 0, 0);
    }
    let used = writer
        .namespaces
        .iter()
        .filter(|used| !used.is_empty() && *used != name);
    let usings: String = used.map(|used| format!("using {used};\n")).collect();
    format!("{usings}namespace {name};\n{}", writer.text)
}

impl<'a> Writer<'a> {
    fn new(metadata: &'a Metadata<'a>) -> Writer<'a> {
        let pairs = |table, owner, member| {
            let mut lists: FxHashMap<Token, Vec<Token>> = FxHashMap::default();
            for row in metadata.rows(table) {
                lists
                    .entry(metadata.target(row, owner))
                    .or_default()
                    .push(metadata.target(row, member));
            }
            lists
        };
        let mut generics: FxHashMap<Token, Vec<&str>> = FxHashMap::default();
        for row in metadata.rows(GENERIC_PARAM) {
            generics
                .entry(metadata.target(row, 2))
                .or_default()
                .push(metadata.text(row, 3));
        }
        let is_mark = |attribute: &Token| {
            let constructor = metadata.target(*attribute, 1);
            constructor.0 == MEMBER_REF
                && matches!(
                    metadata.text(metadata.target(constructor, 0), 1),
                    "ExtensionAttribute" | "ParamArrayAttribute" | "ParamCollectionAttribute"
                )
        };
        Writer {
            metadata,
            generics,
            interfaces: pairs(INTERFACE_IMPL, 0, 1),
            nested: pairs(NESTED_CLASS, 1, 0),
            marked: metadata
                .rows(ATTRIBUTE)
                .filter(is_mark)
                .map(|attribute| metadata.target(attribute, 0))
                .collect(),
            namespaces: BTreeSet::new(),
            text: String::new(),
        }
    }

    fn speller(&mut self, ty: Token, method: Option<Token>) -> Speller<'_> {
        let generics_of = |owner: Option<Token>| {
            owner
                .and_then(|owner| self.generics.get(&owner))
                .map_or(&[][..], Vec::as_slice)
        };
        Speller {
            metadata: self.metadata,
            of_type: generics_of(Some(ty)),
            of_method: generics_of(method),
            namespaces: &mut self.namespaces,
        }
    }

    /// `<A, B>`, less the first `inherited`, which a nested type repeats from those around it.
    fn type_parameters(&self, owner: Token, inherited: usize) -> String {
        match self
            .generics
            .get(&owner)
            .and_then(|names| names.get(inherited..))
        {
            None | Some([]) => String::new(),
            Some(names) => format!("<{}>", names.join(", ")),
        }
    }

    fn write_type(&mut self, ty: Token, inherited: usize, depth: usize) -> Option<()> {
        let metadata = self.metadata;
        let name = without_arity(metadata.text(ty, 1));
        // The compiler's own have names such as `<G>$1`.
        if name.contains('<') {
            return None;
        }
        let declared = format!("{name}{}", self.type_parameters(ty, inherited));
        let base = self.speller(ty, None).named(metadata.target(ty, 3), 0);
        let keyword = match base.as_deref() {
            Some("MulticastDelegate") => {
                let invoke = metadata
                    .members(ty, 5)
                    .find(|&method| metadata.text(method, 3) == "Invoke")?;
                let (result, parameters) = self.signature(ty, invoke)?;
                self.text += &format!("public delegate {result} {declared}({parameters});\n");
                return Some(());
            }
            Some("Enum") => {
                let values: Vec<_> = metadata
                    .members(ty, 4)
                    .skip(1)
                    .map(|field| metadata.text(field, 1))
                    .collect();
                self.text += &format!("public enum {name} {{ {} }}\n", values.join(", "));
                return Some(());
            }
            Some("ValueType") => "struct",
            _ if metadata.number(ty, 0) & INTERFACE != 0 => "interface",
            _ => "class",
        };
        let interfaces = self.interfaces.remove(&ty).unwrap_or_default();
        let mut bases: Vec<_> = base
            .into_iter()
            .filter(|base| base != "Object" && base != "ValueType")
            .collect();
        bases.extend(
            interfaces
                .into_iter()
                .filter_map(|interface| self.speller(ty, None).named(interface, 0)),
        );
        let colon = if bases.is_empty() { "" } else { " : " };
        self.text += &format!(
            "public {keyword} {declared}{colon}{} {{\n",
            bases.join(", ")
        );
        self.write_members(ty, name, depth);
        self.text += "}\n";
        Some(())
    }

    fn write_members(&mut self, ty: Token, type_name: &str, depth: usize) {
        let metadata = self.metadata;
        for field in metadata.members(ty, 4) {
            if let Some(modifiers) = modifiers(metadata.number(field, 0) & (VISIBILITY | STATIC))
                && let Some(field_type) = self.speller(ty, None).field(metadata.blob(field, 2))
            {
                self.text += &format!("  {modifiers}{field_type} {};\n", metadata.text(field, 1));
            }
        }
        for method in metadata.members(ty, 5) {
            let written = self.method(ty, type_name, method);
            self.text.extend(written);
        }
        let inherited = self.generics.get(&ty).map_or(0, Vec::len);
        for nested in self.nested.remove(&ty).unwrap_or_default() {
            if depth < MAX_NESTING && metadata.number(nested, 0) & VISIBILITY == PUBLIC_NESTED_TYPE
            {
                self.write_type(nested, inherited, depth + 1);
            }
        }
    }

    /// A property or an event is written for its first accessor.
    fn method(&mut self, ty: Token, type_name: &str, method: Token) -> Option<String> {
        let flags = self.metadata.number(method, 2);
        let modifiers = modifiers(flags)?;
        let name = self.metadata.text(method, 3);
        let (result, parameters) = self.signature(ty, method)?;
        let declaration = match name.split_once('_') {
            _ if name.contains('<') => return None,
            _ if name == ".ctor" => format!("{type_name}({parameters}) {{}}"),
            _ if flags & SPECIAL_NAME == 0 => format!(
                "{result} {name}{}({parameters});",
                self.type_parameters(method, 0)
            ),
            Some(("get", property)) if parameters.is_empty() => {
                format!("{result} {property} {{ get; }}")
            }
            Some(("get", _)) => format!("{result} this[{parameters}] {{ get; }}"),
            Some(("add", event)) => format!("event {} {event};", parameters.rsplit_once(' ')?.0),
            Some(("op", "Implicit")) => format!("implicit operator {result}({parameters});"),
            _ => return None,
        };
        Some(format!("  {modifiers}{declaration}\n"))
    }

    /// The result and the parameter list.
    fn signature(&mut self, ty: Token, method: Token) -> Option<(String, String)> {
        let metadata = self.metadata;
        let mut types = self
            .speller(ty, Some(method))
            .method(metadata.blob(method, 4))?
            .into_iter();
        let result = types.next()?;
        // A row with the position 0 is about the result.
        let rows = metadata
            .members(method, 5)
            .filter(|&row| metadata.number(row, 1) > 0);
        let parameters = types.zip(rows).map(|(parameter_type, row)| {
            let flags = metadata.number(row, 0);
            let modifier = match metadata.number(row, 1) {
                1 if self.marked.contains(&method) => "this ",
                _ if self.marked.contains(&row) => "params ",
                _ if flags & OUT_PARAMETER != 0 => "out ",
                _ => "",
            };
            let default = if flags & OPTIONAL_PARAMETER != 0 {
                " = default"
            } else {
                ""
            };
            format!(
                "{modifier}{parameter_type} @{}{default}",
                metadata.text(row, 2)
            )
        });
        Some((result, parameters.collect::<Vec<_>>().join(", ")))
    }
}

/// `None` for a member that other assemblies do not see.
fn modifiers(flags: usize) -> Option<&'static str> {
    OFFERED_MEMBER
        .contains(&(flags & VISIBILITY))
        .then_some(match flags {
            _ if flags & STATIC != 0 => "public static ",
            _ if flags & VIRTUAL != 0 => "public virtual ",
            _ => "public ",
        })
}
