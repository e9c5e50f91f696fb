use super::{Bracket, Kind, Token, indent_at};

/// Where a script's indentation disagrees with its brackets.
#[derive(Debug, Default)]
pub struct Layout {
    /// In token order.
    pub flaws: Vec<Flaw>,
    /// Brackets that end a line and are followed by a deeper one.
    pub indented_blocks: usize,
    /// Lines that start with code.
    pub lines: usize,
}

/// One disagreement, by token index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flaw {
    pub kind: FlawKind,
    pub token: usize,
    /// The bracket that `token` stands in or closes.
    pub opener: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FlawKind {
    /// A line that looks as if its bracket had already closed.
    Outdented,
    /// A `}` that is deeper than the line that opened its block.
    DeepCloser,
    /// The first line of a block whose body is not indented at all.
    Flat,
    /// A statement that is not in line with the one before it.
    Uneven,
    /// A `}` inside a line, though its `{` ended one and the block's lines go on after it.
    BuriedCloser,
}

/// An open bracket, or the script's top level.
#[derive(Default)]
struct Frame {
    opener: Option<usize>,
    /// The indentation of the line on which the bracket's construct starts.
    base: usize,
    flat: bool,
    /// The indentation of the last statement that started a line in here.
    statement_indent: Option<usize>,
}

impl Layout {
    pub fn of(code: &str, tokens: &[Token]) -> Self {
        let mut layout = Self::default();
        let mut outer_frames: Vec<Frame> = Vec::new();
        let mut frame = Frame::default();
        let mut base = 0;
        for (at, token) in tokens.iter().enumerate() {
            let closes_frame = match (token.kind, frame.opener) {
                (Kind::Close(bracket), Some(opener)) => tokens[opener].kind == Kind::Open(bracket),
                _ => false,
            };
            let kind = if token.leads_line {
                base = indent_at(code, token.start);
                layout.lines += 1;
                layout.judge_line(code, tokens, at, base, closes_frame, &mut frame)
            } else {
                frame
                    .opener
                    .filter(|&opener| {
                        closes_frame && is_buried(code, tokens, opener, at, frame.base)
                    })
                    .map(|_| FlawKind::BuriedCloser)
            };
            layout.flaws.extend(kind.map(|kind| Flaw { kind, token: at, opener: frame.opener }));

            if token.kind == Kind::TemplateText && token.text(code).contains(['\n', '\r']) {
                base = indent_at(code, token.end);
            } else if matches!(token.kind, Kind::Open(_)) {
                outer_frames.push(std::mem::replace(
                    &mut frame,
                    Frame { opener: Some(at), base, ..Frame::default() },
                ));
            } else if closes_frame {
                // After a condition of several lines, the block belongs to the line of the `if`.
                base = base.min(frame.base);
                frame = outer_frames.pop().unwrap_or_default();
            }
        }
        layout
    }

    pub fn has_flaw_at(&self, token: usize) -> bool {
        self.flaws.binary_search_by_key(&token, |flaw| flaw.token).is_ok()
    }

    fn judge_line(
        &mut self,
        code: &str,
        tokens: &[Token],
        at: usize,
        indent: usize,
        closes_frame: bool,
        frame: &mut Frame,
    ) -> Option<FlawKind> {
        let text = tokens[at].text(code);
        let previous = at.checked_sub(1).map_or(";", |previous| tokens[previous].text(code));
        if closes_frame {
            let is_deep = indent > frame.base
                && text == "}"
                && !frame.opener.is_some_and(|at| tokens[at].is_placeholder());
            return if indent < frame.base {
                Some(FlawKind::Outdented)
            } else {
                is_deep.then_some(FlawKind::DeepCloser)
            };
        }
        if matches!(text, "case" | "default") {
            // A label may stand level with its `switch`, and its statements at either depth.
            frame.statement_indent = None;
            return (indent < frame.base).then_some(FlawKind::Outdented);
        }

        // The first line shares its indentation with the `<script>` tag unless a line break precedes it.
        let is_key =
            previous == "," && tokens.get(at + 1).is_some_and(|next| next.text(code) == ":");
        // In code without semicolons, only a declaration is sure to start a statement.
        let declares = matches!(text, "const" | "let") && previous != "export";
        let starts_statement = (is_key || declares || matches!(previous, ";" | "{" | "}"))
            && (at > 0 || code[..tokens[at].start].contains(['\n', '\r']))
            && tokens[at].kind == Kind::Word
            && !matches!(text, "else" | "catch" | "finally" | "break")
            && frame.opener.is_none_or(|opener| tokens[opener].kind == Kind::Open(Bracket::Curly));
        let before = if starts_statement { frame.statement_indent.replace(indent) } else { None };

        if let Some(opener) = frame.opener {
            if opener + 1 == at {
                frame.flat = indent <= frame.base;
                self.indented_blocks += usize::from(!frame.flat);
                return frame.flat.then_some(FlawKind::Flat);
            }
            if indent < frame.base || (indent == frame.base && !frame.flat) {
                return Some(FlawKind::Outdented);
            }
        }
        before.is_some_and(|before| before != indent).then_some(FlawKind::Uneven)
    }
}

fn is_buried(code: &str, tokens: &[Token], opener: usize, closer: usize, base: usize) -> bool {
    if tokens[opener].text(code) != "{" || !tokens[opener + 1].leads_line {
        return false;
    }
    let is_tail = |token: &&Token| {
        !token.leads_line
            && (matches!(token.kind, Kind::Close(_)) || matches!(token.text(code), ";" | ","))
    };
    let next = tokens[closer + 1..].iter().take(16).find(|token| !is_tail(token));
    next.is_some_and(|next| !next.leads_line || indent_at(code, next.start) > base)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scan::tokens;

    fn check(code: &str, expected: &[(FlawKind, &str)]) {
        let tokens = tokens(code, false);
        let flaws: Vec<_> = Layout::of(code, &tokens)
            .flaws
            .iter()
            .map(|flaw| (flaw.kind, tokens[flaw.token].text(code)))
            .collect();
        assert_eq!(flaws, expected);
    }

    #[test]
    fn common_styles_have_no_flaws() {
        check("if (a &&\n    b) {\n  c();\n} else {\n  d();\n}\n", &[]);
        check("switch (a) {\ncase 1:\n  b();\n  break;\ndefault:\n  c();\n}\n", &[]);
        check("fetch(a)\n\t.then(() => {\n\t\tb();\n\t});\nc();\n", &[]);
    }

    #[test]
    fn names_each_kind_of_flaw() {
        check("if (a) {\n  b();\nc();\n}", &[(FlawKind::Outdented, "c")]);
        check("if (a) {\n  b();\n  }", &[(FlawKind::DeepCloser, "}")]);
        check("if (a) {\nb();\nc();\n}", &[(FlawKind::Flat, "b")]);
        check("\na();\n  b();", &[(FlawKind::Uneven, "b")]);
        check("if (a) {\n  b(); } c();", &[(FlawKind::BuriedCloser, "}")]);
    }
}
