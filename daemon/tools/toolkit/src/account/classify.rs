//! Decides what one occurrence of a name is.

use std::sync::Arc;

use fgd_facts::{DeclKind, FileId, Form, Lexeme, Token, UseId, path};
use fgd_graph::{File, LinkRole, Site, Symbol, Verdict};
use fgd_project::ReadError;
use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::whole_words;
use super::{Class, Family, Medium, Occurrence, Role, is_module};
use crate::Context;

pub struct Classifier<'a, 'c> {
    name: &'a str,
    finder: Finder<'a>,
    family: &'a Family<'c>,
    /// The uses that are proved to reach the family, with the member that each reaches.
    proved: FxHashMap<Site<'c>, Symbol<'c>>,
    /// The calls of one of several overloads, among which is a member, and the uses that may have
    /// reached their target through a member that is an alias of it.
    ambiguous: FxHashSet<Site<'c>>,
    /// A member is an alias of something outside the project, so its uses look like a library's.
    has_outside_alias: bool,
    /// By file and offset, the places from which a framework's rule leads to a member.
    wired: FxHashMap<(FileId, u32), (Site<'c>, &'static str)>,
    context: &'c Context<'c>,
}

impl<'a, 'c> Classifier<'a, 'c> {
    pub fn new(name: &'a str, family: &'a Family<'c>, context: &'c Context<'c>) -> Self {
        let mut proved = FxHashMap::default();
        let mut ambiguous = FxHashSet::default();
        let mut wired = FxHashMap::default();
        for member in family.symbols() {
            for edge in member.incoming() {
                wired.extend(
                    edge.rule()
                        .map(|rule| (start_of(edge.site), (edge.site, rule))),
                );
                if edge.role == LinkRole::Candidate {
                    ambiguous.insert(edge.site);
                } else {
                    proved.entry(edge.site).or_insert(member);
                }
            }
            ambiguous.extend(member.uses_spelled_as_alias().iter().map(|edge| edge.site));
            if is_module(member) {
                proved.extend(member.file.importers().iter().map(|it| (it.site, member)));
            }
        }
        Classifier {
            name,
            finder: Finder::new(word_of(name)),
            family,
            proved,
            ambiguous,
            has_outside_alias: family
                .symbols()
                .filter_map(Symbol::aliased)
                .any(|value| value.verdict() == Verdict::External),
            wired,
            context,
        }
    }

    /// What to search for.
    pub fn word(&self) -> &'a str {
        word_of(self.name)
    }

    pub fn proved_sites(&self) -> Vec<Site<'c>> {
        let mut sites = Vec::from_iter(self.proved.keys().copied());
        sites.sort_unstable_by_key(|site| (site.file.id(), site.id));
        sites
    }

    /// Every occurrence of the word in one file.
    pub fn scan(&self, path: &'c str) -> Result<Vec<Occurrence<'c>>, ReadError> {
        if (self.context.wait.cancelled)() {
            return Ok(Vec::new());
        }
        let (source, is_as_indexed) = self.context.text_with_word(path, self.word())?;
        let file = if is_as_indexed {
            self.context.graph().file(path)
        } else {
            None
        };
        let medium = Medium::of_file(path);
        let occurrence = |(offset, line): (usize, u32)| {
            let mut found = Occurrence {
                path,
                line,
                offset: offset as u32,
                length: self.word().len() as u32,
                class: Class::Mention(medium),
                file,
                site: None,
                rule: None,
                source: Arc::clone(&source),
                context: self.context,
            };
            if let Some(file) = file {
                self.classify(&mut found, file);
            }
            found
        };
        let words = whole_words(&source, &self.finder);
        Ok(words.into_iter().map(occurrence).collect())
    }

    /// The occurrence of a use that is proved or guessed, whatever name it is written with.
    pub fn at_site(&self, site: Site<'c>) -> Option<Occurrence<'c>> {
        let span = site.data().span();
        Some(Occurrence {
            path: site.file.path(),
            line: site.line(),
            offset: span.start,
            length: span.end - span.start,
            class: self.reference(site).unwrap_or(Class::Possible),
            file: Some(site.file),
            site: Some(site),
            rule: self.wired.get(&start_of(site)).map(|&(_, rule)| rule),
            source: self.context.text(site.file.path())?,
            context: self.context,
        })
    }

    fn classify(&self, found: &mut Occurrence<'c>, file: File<'c>) {
        // To the language, the `send` of `patch("shop.mail.send")` is only part of a string.
        if let Some(&(site, rule)) = self.wired.get(&(file.id(), found.offset)) {
            found.class = self.reference(site).unwrap_or(Class::Possible);
            found.site = Some(site);
            found.rule = Some(rule);
            return;
        }
        let facts = file.facts();
        let sites = || facts.uses_at(found.offset).map(|id| Site { file, id });
        let token = facts.token_at(found.offset);
        if let Token::Declaration(decl) = token
            && let Some(class) = self.reference_to(Symbol { file, decl }, Role::Definition)
        {
            found.class = class;
            return;
        }
        // The shorthand `{ total }` is two uses, and the stronger verdict counts.
        let by_use = sites()
            .map(|site| (self.of_use(site), site))
            .min_by_key(|(class, _)| class.strength());
        found.site = by_use.map(|(_, site)| site);
        found.class = match (by_use, token) {
            (Some((class @ Class::Reference { .. }, _)), _) => class,
            // The variable of `{ total }` is a local, which says nothing of the key.
            (Some((Class::Possible, site)), _) if self.may_be_key(site) => Class::Possible,
            (_, Token::Lexeme(lexeme)) => self.of_lexeme(lexeme, found.line, file),
            (Some((class, _)), _) => class,
            (None, Token::Declaration(decl)) if !self.may_supply(Symbol { file, decl }) => {
                Class::Elsewhere
            }
            (None, _) => Class::Possible,
        };
        if let Some(site) = found.site {
            let span = site.data().span();
            // `$total` and `total=` are found by the word inside them.
            if site.name() == self.name && found.class.is_in_code() {
                found.offset = span.start;
                found.length = span.end - span.start;
            }
        }
    }

    fn may_be_key(&self, site: Site<'c>) -> bool {
        let is_member = |it: Symbol<'c>| matches!(it.kind(), DeclKind::Field | DeclKind::Method);
        site.data().form == Form::ShorthandKey && self.family.symbols().any(is_member)
    }

    /// The member of a literal such as `{ total: 1 }` may be what some other type's `total` holds.
    fn may_supply(&self, declared: Symbol<'c>) -> bool {
        let facts = declared.file.facts();
        let is_in_literal = facts[facts[declared.data().scope].owner].kind == DeclKind::Object;
        let realm = declared.file.rules().realm;
        let is_rival = |member: Symbol<'c>| {
            member.file.rules().realm == realm
                && matches!(member.kind(), DeclKind::Field | DeclKind::Method)
        };
        is_in_literal && self.family.symbols().any(is_rival)
    }

    fn reference(&self, site: Site<'c>) -> Option<Class<'c>> {
        self.reference_to(*self.proved.get(&site)?, Role::of(site))
    }

    fn reference_to(&self, target: Symbol<'c>, role: Role) -> Option<Class<'c>> {
        let (definition, relation) = self.family.tie(target)?;
        Some(Class::Reference {
            target,
            role,
            definition,
            relation,
        })
    }

    fn of_use(&self, site: Site<'c>) -> Class<'c> {
        if let Some(reference) = self.reference(site) {
            return reference;
        }
        let mut members = self.family.symbols().peekable();
        let is_plain_word = members.peek().is_none();
        match site.verdict() {
            _ if self.ambiguous.contains(&site) => Class::Possible,
            Verdict::Resolved | Verdict::Ambiguous => Class::Elsewhere,
            // `valid?` and `total$` are other names than `valid` and `total`.
            _ if word_of(site.name()) != self.word() && !site.kind().is_import() => {
                Class::Elsewhere
            }
            _ if is_plain_word => Class::Possible,
            Verdict::External
                if !self.has_outside_alias && !self.imports_through_link(site.file) =>
            {
                Class::Elsewhere
            }
            Verdict::Value if !site.has_receiver() => Class::Elsewhere,
            _ if members.clone().any(|member| site.could_mean(member)) => Class::Possible,
            // Another language can reach it through a binding or through serialised data.
            _ if members.all(|member| member.file.rules().realm != site.file.rules().realm) => {
                Class::Mention(Medium::Code)
            }
            _ if self
                .family
                .symbols()
                .all(|member| is_out_of_reach(member, site)) =>
            {
                Class::Elsewhere
            }
            _ => Class::Possible,
        }
    }

    /// With a link `svc/shared -> ../lib`, what `from shared.mail import send` names is the
    /// project's own, though it looks like a library's.
    fn imports_through_link(&self, file: File<'c>) -> bool {
        let mut links = self.context.snapshot().links();
        links.any(|(link, _)| {
            file.facts().specifiers().any(|specifier| {
                let mut parts = specifier.text().split(['.', '/', '\\']);
                parts.any(|part| part == path::stem(link))
            })
        })
    }

    fn of_lexeme(&self, lexeme: Lexeme, line: u32, file: File<'c>) -> Class<'c> {
        match lexeme {
            Lexeme::Local | Lexeme::Label | Lexeme::Keyword => Class::Elsewhere,
            // `import total from "./total"` and `import a as total` spell the name beside the use.
            Lexeme::Alias => self.import_on(line, file).unwrap_or(Class::Elsewhere),
            Lexeme::ModulePath => {
                let is_space =
                    |it: Symbol<'_>| matches!(it.kind(), DeclKind::Module | DeclKind::Namespace);
                if self.family.symbols().any(is_space) {
                    self.import_on(line, file).unwrap_or(Class::Possible)
                } else {
                    Class::Elsewhere
                }
            }
            Lexeme::Comment => Class::Mention(Medium::Comment),
            Lexeme::Doc => Class::Mention(Medium::Doc),
            Lexeme::String => Class::Mention(Medium::String),
            Lexeme::Template => Class::Mention(Medium::Template),
            Lexeme::Unparsed | Lexeme::Inactive => Class::Mention(Medium::Code),
        }
    }

    /// The reference that an import on this line makes, if there is one.
    fn import_on(&self, line: u32, file: File<'c>) -> Option<Class<'c>> {
        let uses = &file.facts().uses;
        let first = uses.partition_point(|site| site.line < line) as u32;
        let end = uses.partition_point(|site| site.line <= line) as u32;
        (first..end)
            .map(|id| Site {
                file,
                id: UseId(id),
            })
            .filter(|site| site.kind().is_import())
            .find_map(|site| self.reference(site))
    }
}

fn start_of(site: Site<'_>) -> (FileId, u32) {
    (site.file.id(), site.data().offset)
}

/// Whether the language's scopes rule out a use that `Site::could_mean` does not expect. A private
/// function is not ruled out for a bare name, which a textual include or a script tag can share.
fn is_out_of_reach(symbol: Symbol<'_>, site: Site<'_>) -> bool {
    match symbol.kind() {
        // A member of a type that is written inside a function can travel anywhere.
        DeclKind::Field | DeclKind::Method => {
            !site.has_receiver() && site.data().form == Form::Plain
        }
        _ => symbol.parent().is_some() || site.has_receiver(),
    }
}

/// A name without the marks that its uses may lack: `total` for `$total`, `@total` and `total=`.
pub fn word_of(name: &str) -> &str {
    let word = name.trim_start_matches(['$', '@', '#', '~']);
    let is_setter = |stem: &&str| stem.ends_with(char::is_alphanumeric) && *stem != "operator";
    match word.strip_suffix('=').filter(is_setter).unwrap_or(word) {
        "" => name,
        word => word,
    }
}
