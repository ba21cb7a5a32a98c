//! Java source for what class files declare, so that they are lowered like any other file.

use std::collections::BTreeMap;

use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::{AccessFlags, ClassFile, MethodInfo, ParseOptions};
use fgd_facts::path;

use super::signatures::{Signature, class_name};

/// Real classes are nested far less deeply.
const MAX_NESTING: usize = 8;
/// Kotlin keeps extensions, properties and companions in this annotation, so without it a class
/// would seem to lack them.
const KOTLIN_METADATA: &[u8] = b"Lkotlin/Metadata;";

/// By the internal name of a class, those that are nested in it. The top-level ones have the empty name.
type Nesting<'a> = BTreeMap<&'a str, Vec<(&'a ClassFile<'a>, AccessFlags)>>;

/// The public and protected declarations of the classes of the package `name`.
pub fn package<'a>(name: &str, files: impl Iterator<Item = &'a [u8]>) -> String {
    let mut options = ParseOptions::default();
    options.parse_bytecode(false);
    let is_java = |bytes: &&[u8]| memchr::memmem::find(bytes, KOTLIN_METADATA).is_none();
    let classes: Vec<_> = files
        .filter(is_java)
        .filter_map(|bytes| cafebabe::parse_class_with_options(bytes, &options).ok())
        .collect();
    let mut nesting = Nesting::new();
    for class in &classes {
        if let Some((outer, flags)) = place_of(class) {
            nesting.entry(outer).or_default().push((class, flags));
        }
    }
    let mut text = format!("package {name};\n");
    write_classes(&mut text, &nesting, "", 0);
    text
}

/// The class around a class, and its modifiers. `None` for one that is local, anonymous or private.
fn place_of<'a>(class: &'a ClassFile<'a>) -> Option<(&'a str, AccessFlags)> {
    let mut nested = class
        .attributes
        .iter()
        .flat_map(|attribute| match &attribute.data {
            AttributeData::InnerClasses(entries) => entries.as_slice(),
            _ => &[],
        });
    let (outer, bits) = match nested.find(|entry| *entry.inner_class_info == *class.this_class) {
        Some(entry) => (
            entry.outer_class_info.as_deref()?,
            entry.access_flags.bits(),
        ),
        None => ("", class.access_flags.bits()),
    };
    // A class that only its package sees still passes public members down to its subclasses.
    let flags = AccessFlags::from_bits_truncate(bits);
    let is_hidden = flags.intersects(AccessFlags::PRIVATE | AccessFlags::SYNTHETIC)
        || class.this_class.contains('-');
    (!is_hidden).then_some((outer, flags))
}

fn write_classes(text: &mut String, nesting: &Nesting<'_>, outer: &str, depth: usize) {
    for &(class, flags) in nesting.get(outer).into_iter().flatten() {
        let name = match outer {
            "" => path::file_name(&class.this_class),
            _ => class.this_class.rsplit('$').next().unwrap_or_default(),
        };
        let Some(header) = header(class, name, flags) else {
            continue;
        };
        text.extend([&header, " {\n"]);
        for field in &class.fields {
            let flags = AccessFlags::from_bits_truncate(field.access_flags.bits());
            let descriptor = field.descriptor.to_string();
            let ty = Signature(signature(&field.attributes).unwrap_or(&descriptor)).ty();
            if is_offered(flags)
                && let Some(ty) = ty
            {
                text.push_str(&format!("  {}{ty} {};\n", modifiers(flags), field.name));
            }
        }
        text.extend(
            class
                .methods
                .iter()
                .filter_map(|found| method(found, name, flags)),
        );
        if depth < MAX_NESTING {
            write_classes(text, nesting, &class.this_class, depth + 1);
        }
        text.push_str("}\n");
    }
}

/// An enum or a record is written as the class that it is compiled to.
fn header(class: &ClassFile<'_>, name: &str, flags: AccessFlags) -> Option<String> {
    let mut generics = String::new();
    let mut supertypes: Vec<String> = class
        .super_class
        .iter()
        .chain(&class.interfaces)
        .map(|base| class_name(base))
        .collect();
    if let Some(written) = signature(&class.attributes) {
        let mut written = Signature(written);
        generics = written.type_parameters()?;
        supertypes = std::iter::from_fn(|| written.ty()).collect();
    }
    let is_interface = flags.contains(AccessFlags::INTERFACE);
    let keyword = if is_interface { "interface" } else { "class" };
    let mut header = format!("{}{keyword} {name}{generics}", modifiers(flags));
    if let Some((base, interfaces)) = supertypes.split_first() {
        if base != "Object" {
            header.extend([" extends ", base]);
        }
        if !interfaces.is_empty() {
            header.extend([
                if is_interface {
                    " extends "
                } else {
                    " implements "
                },
                &interfaces.join(", "),
            ]);
        }
    }
    Some(header)
}

fn method(method: &MethodInfo<'_>, class: &str, class_flags: AccessFlags) -> Option<String> {
    let flags = AccessFlags::from_bits_truncate(method.access_flags.bits());
    if !is_offered(flags) {
        return None;
    }
    let descriptor = method.descriptor.to_string();
    let mut written = Signature(signature(&method.attributes).unwrap_or(&descriptor));
    let generics = written.type_parameters()?;
    let mut types = written.parameters()?;
    if flags.contains(AccessFlags::VARARGS) {
        let last = types.last_mut()?;
        *last = format!("{}...", last.strip_suffix("[]")?);
    }
    let parameters: Vec<_> = (0..)
        .zip(types)
        .map(|(index, ty)| format!("{ty} arg{index}"))
        .collect();
    let named = match &*method.name {
        "<init>" => class.to_owned(),
        name => format!("{} {name}", written.ty()?),
    };
    let is_default = class_flags.contains(AccessFlags::INTERFACE)
        && !flags.intersects(AccessFlags::ABSTRACT | AccessFlags::STATIC);
    let default = if is_default { "default " } else { "" };
    let space = if generics.is_empty() { "" } else { " " };
    let body = if flags.contains(AccessFlags::ABSTRACT) {
        ";"
    } else {
        " {}"
    };
    Some(format!(
        "  {}{default}{generics}{space}{named}({}){body}\n",
        modifiers(flags),
        parameters.join(", ")
    ))
}

fn is_offered(flags: AccessFlags) -> bool {
    flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED)
        && !flags.contains(AccessFlags::SYNTHETIC)
}

fn modifiers(flags: AccessFlags) -> String {
    let words = [
        (AccessFlags::PUBLIC, "public "),
        (AccessFlags::PROTECTED, "protected "),
        (AccessFlags::ABSTRACT, "abstract "),
        (AccessFlags::STATIC, "static "),
        (AccessFlags::FINAL, "final "),
    ];
    words
        .into_iter()
        .filter(|&(flag, _)| flags.contains(flag))
        .map(|(_, word)| word)
        .collect()
}

fn signature<'a>(attributes: &'a [AttributeInfo<'_>]) -> Option<&'a str> {
    attributes
        .iter()
        .find_map(|attribute| match &attribute.data {
            AttributeData::Signature(signature) => Some(&**signature),
            _ => None,
        })
}
