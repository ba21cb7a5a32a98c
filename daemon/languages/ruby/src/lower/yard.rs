//! Types in YARD comments: `@param cart [Cart]`, `@param [Cart] cart` and `@return [Cart, nil]`.

use fgd_facts::{DeclId, ExprId, Namespace};

use super::Lowerer;

impl Lowerer<'_> {
    /// Gives a method and its parameters the types in the comments above `offset`.
    pub(super) fn document(&mut self, method: DeclId, mut offset: u32) {
        while let Some(comment) = self
            .builder
            .comment_before(offset)
            .filter(|comment| !comment.is_empty())
        {
            offset = comment.start;
            let tag = self.builder.text(comment).trim_start_matches(['#', ' ']);
            if !tag.starts_with('@') {
                continue;
            }
            let Some((before, rest)) = tag.split_once('[') else {
                continue;
            };
            let Some((types, after)) = rest.split_once(']') else {
                continue;
            };
            let mut words = before.split_whitespace().chain(after.split_whitespace());
            let tag = words.next();
            let name = words.next();
            let facts = self.builder.facts();
            let described = match tag {
                Some("@return") => Some(method),
                Some("@param") => facts
                    .params(method)
                    .find(|&param| Some(facts.text(facts[param].name)) == name),
                _ => None,
            };
            if let Some(decl) = described {
                self.builder.decl(decl).ty = self.documented_type(types, offset);
            }
        }
    }

    /// A list of class names. Collections and duck types say nothing here.
    fn documented_type(&mut self, types: &str, offset: u32) -> ExprId {
        if types.contains(['<', '{', '(']) {
            return ExprId::UNKNOWN;
        }
        let mut any = ExprId::UNKNOWN;
        for path in types.split(',').map(str::trim) {
            if path.starts_with(char::is_uppercase) && path != "Object" {
                let class = self.constant_path(path, offset);
                any = self.builder.union(any, class);
            }
        }
        any
    }

    /// `A::B`, spelled in a comment or a string.
    pub(super) fn constant_path(&mut self, path: &str, offset: u32) -> ExprId {
        let mut names = path.trim_start_matches("::").split("::");
        let first = self
            .builder
            .quiet_name(names.next().unwrap_or(path), offset, Namespace::TYPE);
        names.fold(first, |base, name| {
            self.builder.quiet_member(base, name, Namespace::TYPE)
        })
    }
}
