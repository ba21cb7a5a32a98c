//! The descriptors and generic signatures of class files, spelled as Java source.
//!
//! `Ljava/util/List<+TT;>;` is `java.util.List<? extends T>`. Section 4.7.9.1 of the JVM's
//! specification has the grammar.

/// Real types are nested far less deeply.
const MAX_DEPTH: usize = 32;

/// What is left of a signature. Each method takes one thing off its front.
pub struct Signature<'a>(pub &'a str);

impl Signature<'_> {
    /// `<T extends Number>`, or nothing.
    pub fn type_parameters(&mut self) -> Option<String> {
        if !self.take('<') {
            return Some(String::new());
        }
        let mut parameters = Vec::new();
        while !self.take('>') {
            let mut parameter = self.until(&[':'])?.to_owned();
            let mut bounds = Vec::new();
            while self.take(':') {
                // The bound that is a class may be left out.
                if !self.0.starts_with(':') {
                    bounds.push(self.ty()?);
                }
            }
            bounds.retain(|bound| bound != "Object");
            if !bounds.is_empty() {
                parameter = format!("{parameter} extends {}", bounds.join(" & "));
            }
            parameters.push(parameter);
        }
        Some(format!("<{}>", parameters.join(", ")))
    }

    /// The types in the parentheses of a method.
    pub fn parameters(&mut self) -> Option<Vec<String>> {
        self.take('(');
        let mut types = Vec::new();
        while !self.take(')') {
            types.push(self.ty()?);
        }
        Some(types)
    }

    pub fn ty(&mut self) -> Option<String> {
        self.nested_type(0)
    }

    fn nested_type(&mut self, depth: usize) -> Option<String> {
        let (tag, rest) = self.0.split_at_checked(1)?;
        self.0 = rest;
        let mut inner = || (depth < MAX_DEPTH).then(|| self.nested_type(depth + 1))?;
        let simple = match tag {
            "[" => return Some(inner()? + "[]"),
            "+" => return Some(format!("? extends {}", inner()?)),
            "-" => return Some(format!("? super {}", inner()?)),
            "L" => return self.class_type(depth),
            "T" => {
                let variable = self.until(&[';'])?.to_owned();
                self.take(';');
                return Some(variable);
            }
            "*" => "?",
            "B" => "byte",
            "C" => "char",
            "D" => "double",
            "F" => "float",
            "I" => "int",
            "J" => "long",
            "S" => "short",
            "V" => "void",
            "Z" => "boolean",
            _ => return None,
        };
        Some(simple.to_owned())
    }

    fn class_type(&mut self, depth: usize) -> Option<String> {
        let mut spelled = class_name(self.until(&['<', ';', '.'])?);
        loop {
            if depth < MAX_DEPTH && self.take('<') {
                let mut arguments = Vec::new();
                while !self.take('>') {
                    arguments.push(self.nested_type(depth + 1)?);
                }
                spelled = format!("{spelled}<{}>", arguments.join(", "));
            }
            if !self.take('.') {
                return self.take(';').then_some(spelled);
            }
            spelled = format!("{spelled}.{}", self.until(&['<', ';', '.'])?);
        }
    }

    fn take(&mut self, mark: char) -> bool {
        let rest = self.0.strip_prefix(mark);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn until(&mut self, marks: &[char]) -> Option<&str> {
        let (taken, rest) = self.0.split_at(self.0.find(marks)?);
        self.0 = rest;
        Some(taken)
    }
}

/// `java.util.Map.Entry` for `java/util/Map$Entry`.
pub fn class_name(internal: &str) -> String {
    let in_java_lang = internal
        .strip_prefix("java/lang/")
        .filter(|name| !name.contains('/'));
    in_java_lang.unwrap_or(internal).replace(['/', '$'], ".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generic_method_is_spelled_as_in_source() {
        let mut signature = Signature(
            "<K::Ljava/lang/Comparable<-TK;>;V:Ljava/lang/Object;>([[ILjava/util/Map$Entry<TK;*>;)La/Outer<TV;>.Inner;",
        );
        assert_eq!(
            signature.type_parameters().unwrap(),
            "<K extends Comparable<? super K>, V>"
        );
        assert_eq!(
            signature.parameters().unwrap(),
            ["int[][]", "java.util.Map.Entry<K, ?>"]
        );
        assert_eq!(signature.ty().unwrap(), "a.Outer<V>.Inner");
    }

    #[test]
    fn a_damaged_signature_gives_no_type() {
        for damaged in [
            "",
            "La/B",
            "La/B<TT;",
            "é",
            &"[".repeat(100_000),
            &"La<".repeat(100_000),
        ] {
            assert_eq!(Signature(damaged).ty(), None);
        }
    }
}
