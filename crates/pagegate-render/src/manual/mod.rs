//! What each code means. `pagegate explain`, `docs/reference/codes.md` and SARIF's help all come from here.

mod entries;

use std::fmt;

use pagegate_contract::DiagnosticCode;

/// A code's manual. `Display` gives it as Markdown.
#[derive(Debug, Clone, Copy)]
pub struct CodeDoc {
    pub code: DiagnosticCode,
    pub fix: &'static str,
    /// Broken and mended. Both are pages if the mended one starts with `<`, else a page's script.
    /// They may use the globals `price` and `tax`, and a module `cart.js` that exports `total`.
    pub example: Option<[&'static str; 2]>,
}

impl CodeDoc {
    pub fn of(code: DiagnosticCode) -> Self {
        let (fix, example) = entries::of(code);
        Self { code, fix, example }
    }
}

impl fmt::Display for CodeDoc {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "## {}\n\n{} {}", self.code, self.code.meaning(), self.fix)?;
        let Some(example) = self.example else { return Ok(()) };
        writeln!(out)?;
        for (sign, text) in ["-", "+"].into_iter().zip(example) {
            text.lines().try_for_each(|line| writeln!(out, "    {sign} {line}"))?;
        }
        Ok(())
    }
}
