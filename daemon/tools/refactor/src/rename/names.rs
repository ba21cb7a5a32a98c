//! Which new names a language allows.

use fgd_facts::{Form, path};
use fgd_toolkit::text::clip;
use fgd_toolkit::{Account, Occurrence, ToolError};

use super::target::Target;

const LONGEST_NAME: usize = 200;

pub fn check(new: &str, target: &Target<'_>, account: &Account<'_>) -> Result<(), ToolError> {
    match objection(new, target, account) {
        Some(reason) => Err(ToolError::invalid(format!(
            "`{}` cannot be the new name: {reason}.",
            clip(new, 60)
        ))),
        None => Ok(()),
    }
}

fn objection(new: &str, target: &Target<'_>, account: &Account<'_>) -> Option<&'static str> {
    let language = target.symbol.file.language();
    let is_script = matches!(
        language,
        "javascript" | "typescript" | "tsx" | "vue" | "svelte"
    );
    let stem = match language {
        "ruby" if target.symbol.kind().is_function() => new.strip_suffix(['?', '!']).unwrap_or(new),
        _ => new,
    };
    let is_allowed = |it: char| {
        it.is_alphanumeric() || it == '_' || (it == '$' && (is_script || language == "java"))
    };
    if stem.is_empty()
        || stem.len() > LONGEST_NAME
        || stem.starts_with(char::is_numeric)
        || !stem.chars().all(is_allowed)
    {
        return Some("it is no identifier");
    }
    if new == target.word {
        return Some("it is the present name");
    }
    // `cart.delete()` is fine in these, as a member is always named after a receiver.
    let may_be_reserved = target.is_member() && (is_script || language == "php");
    let reserved = reserved_words(if is_script { "javascript" } else { language });
    if !may_be_reserved && reserved.split(' ').any(|word| word == new) {
        return Some("it is a reserved word");
    }
    let was_capital = target.word.starts_with(char::is_uppercase);
    if was_capital == new.starts_with(char::is_uppercase) {
        return None;
    }
    let folder = path::parent(target.symbol.file.path());
    let mut references = account.references.iter();
    let is_tag = |it: &Occurrence<'_>| {
        let is_opening = it
            .source
            .get(..it.offset as usize)
            .is_some_and(|before| before.ends_with('<'));
        it.site.is_some_and(|site| {
            site.data().form == Form::ClosingTag || (site.is_call() && is_opening)
        })
    };
    match language {
        "go" if was_capital && references.any(|it| path::parent(it.path) != folder) => {
            Some("other packages use it, so it must start with a capital")
        }
        "ruby" if !target.symbol.kind().is_function() => {
            Some("the case of the first letter decides whether it is a constant")
        }
        _ if is_script && was_capital && references.any(is_tag) => {
            Some("it is used as a JSX tag, which must start with a capital")
        }
        _ => None,
    }
}

/// The words that no declaration may have. Those that are reserved only in some places are left
/// out.
fn reserved_words(language: &str) -> &'static str {
    match language {
        "python" => {
            "False None True and as assert async await break class continue def del elif \
            else except finally for from global if import in is lambda nonlocal not or pass raise \
            return try while with yield"
        }
        "javascript" => {
            "arguments await break case catch class const continue debugger default \
            delete do else enum eval export extends false finally for function if implements \
            import in instanceof interface let new null package private protected public return \
            static super switch this throw true try typeof var void while with yield"
        }
        "go" => {
            "_ break case chan const continue default defer else fallthrough for func go goto \
            if import interface map package range return select struct switch type var"
        }
        "rust" => {
            "_ Self abstract as async await become box break const continue crate do dyn \
            else enum extern false final fn for gen if impl in let loop macro match mod move mut \
            override priv pub ref return self static struct super trait true try type typeof \
            unsafe unsized use virtual where while yield"
        }
        "java" => {
            "_ abstract assert boolean break byte case catch char class const continue \
            default do double else enum extends false final finally float for goto if implements \
            import instanceof int interface long native new null package private protected public \
            return short static strictfp super switch synchronized this throw throws transient \
            true try void volatile while"
        }
        "kotlin" => {
            "as break class continue do else false for fun if in interface is null object \
            package return super this throw true try typealias typeof val var when while"
        }
        "c" => {
            "auto break case char const continue default do double else enum extern float for \
            goto if inline int long register restrict return short signed sizeof static struct \
            switch typedef union unsigned void volatile while"
        }
        "cpp" => {
            "alignas alignof and asm auto bool break case catch char class concept const \
            const_cast consteval constexpr constinit continue decltype default delete do double \
            dynamic_cast else enum explicit export extern false float for friend goto if inline \
            int long mutable namespace new noexcept not nullptr operator or private protected \
            public register reinterpret_cast requires return short signed sizeof static \
            static_assert static_cast struct switch template this thread_local throw true try \
            typedef typeid typename union unsigned using virtual void volatile wchar_t while xor"
        }
        "csharp" => {
            "abstract as base bool break byte case catch char checked class const \
            continue decimal default delegate do double else enum event explicit extern false \
            finally fixed float for foreach goto if implicit in int interface internal is lock \
            long namespace new null object operator out override params private protected public \
            readonly ref return sbyte sealed short sizeof stackalloc static string struct switch \
            this throw true try typeof uint ulong unchecked unsafe ushort using virtual void \
            volatile while"
        }
        "php" => {
            "abstract and array as break callable case catch class clone const continue \
            declare default die do echo else elseif empty eval exit extends final finally fn for \
            foreach function global goto if implements include instanceof insteadof interface \
            isset list match namespace new or print private protected public readonly require \
            return static switch throw trait try unset use var while xor yield"
        }
        "ruby" => {
            "BEGIN END alias and begin break case class def defined? do else elsif end \
            ensure false for if in module next nil not or redo rescue retry return self super \
            then true undef unless until when while yield"
        }
        "swift" => {
            "Any Self as associatedtype break case catch class continue default defer \
            deinit do else enum extension fallthrough false fileprivate for func guard if import \
            in init inout internal is let nil operator private protocol public repeat rethrows \
            return self static struct subscript super switch throw throws true try typealias var \
            where while"
        }
        _ => "",
    }
}
