//! The table of the browser's own objects.

use anyhow::Result;
use serde_json::json;

use super::{
    chromium::{self, Chromium, Options},
    table::{self, Facts},
};

/// What a later Chromium, or one on a phone, may have as well.
const MORE_FEATURES: [&str; 3] = [
    "--enable-experimental-web-platform-features",
    "--touch-events=enabled",
    "--enable-blink-features=OrientationEvent",
];

pub(super) fn table() -> Result<String> {
    let mut facts = Facts::default();
    for flags in [&[][..], &MORE_FEATURES] {
        for is_cross_origin_isolated in [false, true] {
            let options = Options { flags, is_cross_origin_isolated, files: None };
            let input = json!({ "isIsolated": is_cross_origin_isolated });
            facts.add(Chromium::start(&options)?.probe("browser", &input)?);
        }
    }
    Ok(table::of_browser(&format!("Chromium {}", chromium::major_version()?), &facts))
}
