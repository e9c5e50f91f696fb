//! Reads an address, as a tag or an import gives it, the way a server would.

use percent_encoding::percent_decode_str;

/// A longer `<base>` names no real folder, and every load would hold a copy of it.
const MAX_BASE_LENGTH: usize = 1024;

/// The decoded path of `address` under the page's `<base>`; `None` unless it is local. It starts
/// at the site's root if it starts with `/`, and may hold `..`.
pub(crate) fn local_path(address: &str, base: Option<&str>) -> Option<String> {
    let path = url_path(address).filter(|path| !path.is_empty())?;
    let base = base.unwrap_or_default();
    let base = (base.len() <= MAX_BASE_LENGTH).then(|| url_path(base))??;
    let folder = match base.rfind('/') {
        _ if path.starts_with('/') => "",
        _ if base.ends_with("/..") || base == ".." => &format!("{base}/"),
        last_slash => &base[..last_slash.map_or(0, |at| at + 1)],
    };
    Some(percent_decode_str(&format!("{folder}{path}")).decode_utf8_lossy().into_owned())
}

/// Whether an import's specifier is a path, and not a package's name or a whole URL.
pub(crate) fn is_path(specifier: &str) -> bool {
    ["/", "./", "../"].iter().any(|start| specifier.starts_with(start))
}

/// Whether the address has a scheme or a host.
pub(crate) fn is_url(address: &str) -> bool {
    url_path(address).is_none()
}

/// The path of a URL; `None` if it has a scheme or a host.
fn url_path(url: &str) -> Option<String> {
    let url = url.trim_matches(|it| it <= ' ').replace(['\t', '\n', '\r'], "").replace('\\', "/");
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let has_scheme = path.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|it: char| it.is_ascii_alphabetic())
            && scheme.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it))
    });
    (!has_scheme && !path.starts_with("//")).then(|| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_becomes_the_path_that_a_server_would_get() {
        for (src, base, expected) in [
            (" js\\my%20app.js?v=2#a ", None, Some("js/my app.js")),
            ("a.js", Some("lib/index.html"), Some("lib/a.js")),
            ("a.js", Some(".."), Some("../a.js")),
            ("/a.js", Some("lib/"), Some("/a.js")),
            ("/a.js", Some("https://example.test/"), None),
            ("//example.test/a.js", None, None),
            ("data:text/javascript,1", None, None),
            ("?v=2", None, None),
        ] {
            assert_eq!(local_path(src, base).as_deref(), expected, "{src}");
        }
    }
}
