//! Types in docblocks, as PHPStan and Psalm write them.

use fgd_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Namespace, Span};

use super::Lowerer;

const MAX_NESTING: usize = 16;

/// The unread rest of a docblock.
struct Reader<'s> {
    text: &'s str,
    end: u32,
}

impl<'s> Reader<'s> {
    fn offset(&self) -> u32 {
        self.end - self.text.len() as u32
    }

    fn eat(&mut self, token: &str) -> bool {
        self.text
            .trim_start_matches(' ')
            .strip_prefix(token)
            .map(|rest| self.text = rest)
            .is_some()
    }

    fn word(&mut self) -> Span {
        self.text = self.text.trim_start_matches([' ', '\t']);
        let start = self.offset();
        self.text = self
            .text
            .trim_start_matches(|next: char| next.is_alphanumeric() || "_\\$-".contains(next));
        Span::new(start, self.offset())
    }

    /// Passes over the braces of an array shape, whose opening one has been read.
    fn skip_shape(&mut self) {
        let mut depth = 1;
        let closing = self.text.find(|next| {
            depth += i32::from(next == '{') - i32::from(next == '}');
            depth == 0
        });
        self.text = closing.map_or("", |closing| &self.text[closing + 1..]);
    }
}

/// One tag with a type, such as `@param Cart $cart`.
pub(super) struct Tag<'s> {
    pub ty: ExprId,
    /// The variable after the type; empty when there is none.
    pub variable: &'s str,
}

impl<'s> Lowerer<'s> {
    /// A reader for the text after each `@name`, with or without a tool's prefix, in the docblock
    /// above `offset`.
    fn readers(&self, offset: u32, name: &str) -> Vec<Reader<'s>> {
        let Some(comment) = self.builder.comment_before(offset) else {
            return Vec::new();
        };
        let text = self.builder.text(comment);
        let tags = text.match_indices('@').filter_map(|(at, _)| {
            let tag = text[at + 1..]
                .trim_start_matches("phpstan-")
                .trim_start_matches("psalm-");
            let rest = tag
                .strip_prefix(name)?
                .trim_start_matches("-read")
                .trim_start_matches("-covariant");
            rest.starts_with([' ', '\t']).then_some(Reader {
                text: rest,
                end: comment.end,
            })
        });
        tags.collect()
    }

    pub(super) fn tags(&mut self, offset: u32, name: &str) -> Vec<Tag<'s>> {
        let readers = self.readers(offset, name);
        let tag = |mut reader: Reader<'s>| {
            let ty = self.doc_union(&mut reader, 0);
            reader.eat("&");
            reader.eat("...");
            Tag {
                ty,
                variable: Some(self.builder.text(reader.word()))
                    .filter(|word| word.starts_with('$'))
                    .unwrap_or(""),
            }
        };
        readers.into_iter().map(tag).collect()
    }

    /// Declares the methods of `@method static Cart open(…)`, which `__call` supplies.
    pub(super) fn documented_methods(&mut self, offset: u32) {
        for mut reader in self.readers(offset, "method") {
            let line = reader.text.lines().next().unwrap_or_default();
            let whole = Span::new(reader.offset(), reader.offset() + line.len() as u32);
            let words = line
                .split('(')
                .next()
                .unwrap_or(line)
                .split_whitespace()
                .count();
            let is_static = words > 2 && reader.eat("static ");
            let ty = if words > 1 {
                self.doc_union(&mut reader, 0)
            } else {
                ExprId::UNKNOWN
            };
            let name = reader.word();
            if !name.is_empty() && reader.eat("(") {
                let decl = self.builder.symbol(DeclKind::Method, name, whole);
                let rest = self.builder.any_arguments();
                self.builder.set_params(decl, &[rest]);
                let method = self.builder.decl(decl);
                method.ty = ty;
                method.namespace = Namespace::CALL;
                method.flags.set(Flags::STATIC, is_static);
            }
        }
    }

    /// Whether the docblock above `offset` says that its function may return anything.
    pub(super) fn returns_anything(&self, offset: u32) -> bool {
        let types = self
            .readers(offset, "return")
            .into_iter()
            .filter_map(|reader| reader.text.split_whitespace().next());
        types
            .flat_map(|union| union.split('|'))
            .any(|case| case == "mixed")
    }

    /// The type that the last tag of this name gives.
    pub(super) fn tagged(&mut self, offset: u32, name: &str) -> ExprId {
        self.tags(offset, name)
            .iter()
            .map(|tag| tag.ty)
            .rfind(|ty| ty.is_known())
            .unwrap_or_default()
    }

    /// Declares the `@template` parameters of a class or function in the current scope.
    pub(super) fn templates(&mut self, owner: DeclId, offset: u32) {
        let mut generics = Vec::new();
        for mut reader in self.readers(offset, "template") {
            let parameter = self
                .builder
                .binding(DeclKind::TypeParameter, self.builder.text(reader.word()));
            let bound = reader.eat("of ").then(|| self.doc_union(&mut reader, 0));
            self.builder.add_bases(parameter, bound.as_slice());
            generics.push(self.builder.expr(Expr::Decl(parameter)));
        }
        self.builder.set_generics(owner, &generics);
    }

    fn doc_union(&mut self, reader: &mut Reader<'s>, depth: usize) -> ExprId {
        let mut ty = ExprId::UNKNOWN;
        if depth >= MAX_NESTING {
            return ty;
        }
        let mut is_intersection = false;
        let mut is_open = false;
        loop {
            is_open |= reader.eat("mixed");
            let mut part = self.doc_atom(reader, depth + 1);
            while reader.eat("[]") {
                part = self.builder.builtin("Items", &[part]);
            }
            ty = if is_intersection {
                self.builder.intersection(ty, part)
            } else {
                self.builder.union(ty, part)
            };
            is_intersection = reader.text.starts_with('&') && reader.eat("&");
            if !is_intersection && !reader.eat("|") {
                break;
            }
        }
        if is_open { ExprId::UNKNOWN } else { ty }
    }

    fn doc_atom(&mut self, reader: &mut Reader<'s>, depth: usize) -> ExprId {
        reader.eat("?");
        if reader.eat("(") {
            return self
                .doc_list(reader, ")", depth)
                .first()
                .copied()
                .unwrap_or_default();
        }
        let word = reader.word();
        let name = self.builder.text(word);
        if reader.text.starts_with('(') && reader.eat("(") {
            let params = self.doc_list(reader, ")", depth);
            let returned = if reader.eat(":") {
                self.doc_union(reader, depth)
            } else {
                ExprId::UNKNOWN
            };
            return self.builder.function_type(&params, returned);
        }
        if reader.text.starts_with('{') && reader.eat("{") {
            reader.skip_shape();
            return ExprId::UNKNOWN;
        }
        let args = if reader.eat("<") {
            self.doc_list(reader, ">", depth)
        } else {
            Vec::new()
        };
        match name
            .trim_start_matches("non-empty-")
            .trim_start_matches('\\')
        {
            "array" | "list" | "iterable" | "Traversable" | "Iterator" | "Generator"
            | "ArrayIterator" => args
                .get(1)
                .or(args.first())
                .map_or(ExprId::UNKNOWN, |&element| {
                    self.builder.builtin("Items", &[element])
                }),
            "class-string" => self
                .builder
                .type_of(args.first().copied().unwrap_or_default()),
            "self" | "static" | "$this" => self.class_name(word),
            class if class.starts_with(char::is_uppercase) => {
                let class = self.class_name(word);
                self.builder.apply(class, &args)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn doc_list(&mut self, reader: &mut Reader<'s>, closing: &str, depth: usize) -> Vec<ExprId> {
        let mut items = Vec::new();
        while !reader.eat(closing) {
            items.push(self.doc_union(reader, depth));
            reader.word();
            if !reader.eat(",") {
                reader.eat(closing);
                break;
            }
        }
        items
    }
}
