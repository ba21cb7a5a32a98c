//! The literal arguments of `setup(…)` in `setup.py`.

use super::{Distribution, normalised};
use crate::script::{self, Token};

pub fn read(tokens: &[Token<'_>], distribution: &mut Distribution) {
    for arguments in script::after(tokens, "setup").map(script::bracketed) {
        if let Some(name) = script::text_argument(arguments, "name") {
            distribution.name = Some(normalised(name));
        }
        let list =
            |label| script::bracketed(script::argument(arguments, label).unwrap_or_default());
        for entry in script::items(list("package_dir")) {
            if let [
                Token::Text(package),
                Token::Symbol(':'),
                Token::Text(folder),
            ] = entry
            {
                distribution.add_package_folder(package, folder);
            }
        }
        for requirement in list("install_requires").iter().filter_map(Token::text) {
            distribution.add_requirement(requirement);
        }
    }
    for finder in ["find_packages", "find_namespace_packages"] {
        for arguments in script::after(tokens, finder).map(script::bracketed) {
            let first = arguments.first().and_then(Token::text);
            if let Some(root) = script::text_argument(arguments, "where").or(first) {
                distribution.add_root(root);
            }
        }
    }
}
