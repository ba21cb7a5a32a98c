//! TypeScript and JavaScript, and the templates that hold them: Angular, Astro, Vue, Svelte and WXML.

mod conventions;
mod lower;
mod modules;
mod syntax;

use fgd_common::embedded::is_script_for;
use fgd_facts::{Facts, Language, Layout, LowerError, ModuleResolver, Name, Rules, Unclaimed};

pub struct JavaScript;

static RULES: Rules = Rules {
    conventions: &conventions::CONVENTIONS,
    default_export: Some(Name::of("default")),
    ..Rules::new("javascript")
};

/// The extension that an Angular template has, or is read as.
const ANGULAR: &str = "component.html";

impl Language for JavaScript {
    fn extensions(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("ts", "typescript"),
            ("mts", "typescript"),
            ("cts", "typescript"),
            ("tsx", "tsx"),
            ("js", "javascript"),
            ("mjs", "javascript"),
            ("cjs", "javascript"),
            ("jsx", "javascript"),
            ("wxs", "javascript"),
            ("vue", "vue"),
            ("nvue", "vue"),
            ("svelte", "svelte"),
            ("wxml", "wxml"),
            ("astro", "astro"),
            (ANGULAR, "angular"),
        ]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["", "html"]
    }

    fn recognise(&self, file: Unclaimed<'_>) -> Option<&'static str> {
        if file.extension == "html" {
            lower::is_angular_template(file).then_some(ANGULAR)
        } else if is_script_for(file.text, &["deno", "bun", "tsx", "ts-node"]) {
            Some("ts")
        } else {
            is_script_for(file.text, &["node", "nodejs", "zx"]).then_some("js")
        }
    }

    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lower(&self, source: &str, extension: &str) -> Result<Facts, LowerError> {
        lower::lower(source, extension)
    }

    fn prelude(&self) -> &'static str {
        concat!(
            include_str!("prelude/standard.d.ts"),
            include_str!("prelude/angular.d.ts"),
            include_str!("prelude/drizzle.d.ts"),
            include_str!("prelude/hono.d.ts"),
            include_str!("prelude/nest.d.ts"),
            include_str!("prelude/next.d.ts"),
            include_str!("prelude/react.d.ts"),
            include_str!("prelude/svelte.d.ts"),
            include_str!("prelude/tanstack-query.d.ts"),
            include_str!("prelude/tapable.d.ts"),
            include_str!("prelude/testing.d.ts"),
            include_str!("prelude/tiptap.d.ts"),
            include_str!("prelude/trpc.d.ts"),
            include_str!("prelude/vue.d.ts"),
            include_str!("prelude/zod.d.ts"),
            include_str!("prelude/zustand.d.ts"),
        )
    }

    fn is_config(&self, file_name: &str) -> bool {
        modules::is_config(file_name)
    }

    fn config_matters(&self, file_name: &str, text: &str) -> bool {
        modules::config_matters(file_name, text)
    }

    fn module_resolver(&self, layout: &Layout<'_>) -> Box<dyn ModuleResolver> {
        Box::new(modules::Modules::new(layout))
    }
}

#[cfg(test)]
mod tests;
