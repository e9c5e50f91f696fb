//! Scripts for Babel, which compiles them in the page and runs what comes out.
//!
//! Only its own presets are understood. With any plugin, the output may be anything.

use std::ops::Range;

use pagegate_contract::DiagnosticCode;
use pagegate_model::PageKind;
use pagegate_syntax::{BabelSyntax, Fault, Grammar, name_clashes};

use crate::page::{Page, Script, Source, Tag, Timing};

const PACKAGE: &str = "@babel/standalone";

/// What a tag asks of Babel.
struct Options {
    is_module: bool,
    /// `None` for the default ones.
    presets: Option<Vec<String>>,
}

pub(crate) fn is_loaded(page: &Page<'_>) -> bool {
    page.library(PACKAGE).is_some()
}

pub(super) fn faults(page: &Page<'_>) -> Vec<Fault> {
    let is_babels = |tag: &&Tag<'_>| {
        tag.timing == Timing::Compiled
            && tag
                .attribute("type")
                .is_some_and(|it| matches!(it.split(';').next(), Some("text/babel" | "text/jsx")))
    };
    let tags: Vec<_> = page.tags.iter().filter(is_babels).collect();
    if tags.is_empty() || page.model.kind != PageKind::Plain {
        return Vec::new();
    }
    let Some(babel) = page.library(PACKAGE) else {
        return never_run(page, &tags).into_iter().collect();
    };
    let is_set_up = page
        .sharing_scripts()
        .any(|it| it.source.script.grammar.is_native() && it.code.contains("Babel"));
    if is_set_up || page.libraries().filter(|it| it.name() == PACKAGE).count() > 1 {
        return Vec::new();
    }
    let scripts = tags.iter().filter_map(|tag| match tag.source {
        Source::Local(script) => Some((page.scripts[script], Options::of(tag)?)),
        _ => None,
    });
    let scripts: Vec<_> = scripts.collect();
    let mut faults: Vec<_> = scripts
        .iter()
        .filter_map(|(script, options)| rejection(page, *script, options, babel.version().0))
        .collect();

    // Without `env`, a `const` stays one, in the scope that classic scripts share.
    let native = page.sharing_scripts().filter(|it| it.source.script.grammar == Grammar::Classic);
    let kept = scripts
        .iter()
        .filter(|(_, it)| !it.is_module && it.presets.is_some() && !it.has("env"))
        .map(|it| it.0);
    let sharing: Vec<_> =
        native.chain(kept).filter_map(|it| Some((it.source, it.summary?))).collect();
    faults.extend(name_clashes(&sharing));
    faults
}

fn never_run(page: &Page<'_>, tags: &[&Tag<'_>]) -> Option<Fault> {
    // A script with an id may be a sample, which other code shows.
    let tag = tags.iter().find(|tag| tag.attribute("id").is_none())?;
    let own_code_is_known = |tag: &Tag<'_>| match tag.source {
        _ if tag.timing == Timing::Compiled => true,
        Source::Local(script) => {
            let script = page.scripts[script];
            script.program().is_some()
                && script.links.is_empty()
                && !["babel", "jsx", "script"].iter().any(|it| script.code.contains(it))
        }
        _ => tag.source.is_known(),
    };
    (page.tags.iter().all(own_code_is_known) && !page.is_embedded()).then(|| {
        let fault = page.fault(
            DiagnosticCode::LoadNoBabel,
            tag.range(),
            "the page does not load Babel, so this script never runs",
        );
        fault.hint("Load `https://unpkg.com/@babel/standalone@7/babel.min.js` in a tag before it.")
    })
}

fn rejection(page: &Page<'_>, script: Script<'_>, options: &Options, major: u32) -> Option<Fault> {
    use DiagnosticCode::{JsModuleSyntax, JsUnexpectedToken, JsUnsupportedSyntax};

    let BabelSyntax { jsx, loose_text, annotation, import_or_export, only_in_modules } =
        &script.summary?.for_babel;
    let is_classic = !options.is_module;
    // Version 7's `env` turns imports and exports into CommonJS, which a page can provide.
    let may_have_commonjs = || {
        let is_given = |name| {
            page.clues().may_define(name)
                || page.sharing_scripts().any(|it| it.summary.is_some_and(|it| it.declares(name)))
        };
        !page.may_look()
            || !page.tags.iter().all(|tag| tag.source.is_known())
            || is_given("require")
            || is_given("exports")
            || page.is_embedded()
    };
    let makes_commonjs = options.presets.is_none() || options.has("env");
    let imports_runtime = major >= 8
        && options.has("react")
        && (is_classic || !page.model.import_map.may_resolve("react/jsx-runtime"));
    let fault = |place: &Option<Range<usize>>, applies: bool, code, message: &str, hint: &str| {
        Some(script.site(place.clone().filter(|_| applies)?).fault(code, message).hint(hint))
    };
    const AS_MODULE: &str =
        "Add `data-type=\"module\"` to the tag and map the imports, or use the libraries' globals.";
    const PIN: &str = "Load `@babel/standalone@7`; an address with no version gets 8.";
    const NO_MODULE: &str = "Babel runs this script as a classic one, so it fails here";
    [
        fault(loose_text, major >= 8, JsUnexpectedToken, "Babel 8 rejects a `>` or a `}` in JSX text", "Write `&gt;` or `{'}'}`."),
        fault(annotation, major >= 8 && !options.has("typescript"), JsUnsupportedSyntax, "Babel 8 rejects types without a preset for them", PIN),
        fault(import_or_export, is_classic && !(import_or_export.is_some() && makes_commonjs && may_have_commonjs()), JsModuleSyntax, NO_MODULE, AS_MODULE),
        fault(only_in_modules, is_classic, JsModuleSyntax, NO_MODULE, AS_MODULE),
        fault(
            jsx,
            imports_runtime && !script.code.contains("@jsx"),
            JsUnsupportedSyntax,
            "with `data-presets=\"react\"`, Babel 8 turns JSX into an import that this page cannot resolve",
            PIN,
        ),
    ]
    .into_iter()
    .flatten()
    .next()
}

impl Options {
    /// `None` unless its effect is known.
    fn of(tag: &Tag<'_>) -> Option<Self> {
        let presets = tag
            .attribute("data-presets")
            .map(|list| list.split(',').map(|it| it.trim().to_owned()).collect::<Vec<_>>());
        let are_stock = presets
            .iter()
            .flatten()
            .all(|it| matches!(it.as_str(), "env" | "react" | "typescript"));
        let is_plain =
            tag.attribute("data-plugins").is_none() && tag.attribute("data-targets").is_none();
        (are_stock && is_plain).then(|| Self { is_module: tag.is_module(), presets })
    }

    fn has(&self, preset: &str) -> bool {
        self.presets.iter().flatten().any(|it| it == preset)
    }
}
