use super::{FlawKind, Kind, Layout, Token, tokens};

/// How the brackets of a token list pair up, by token index. A closer of the wrong kind is left
/// without a partner and closes nothing.
#[derive(Debug)]
pub struct Brackets {
    partners: Vec<u32>,
    parents: Vec<u32>,
    innermost_unclosed: u32,
    first_unmatched_closer: u32,
}

const NONE: u32 = u32::MAX;

fn index(stored: u32) -> Option<usize> {
    (stored != NONE).then_some(stored as usize)
}

impl Brackets {
    pub fn of(tokens: &[Token]) -> Self {
        let mut partners = vec![NONE; tokens.len()];
        let mut parents = Vec::with_capacity(tokens.len());
        let (mut open, mut first_unmatched_closer) = (NONE, NONE);
        for (at, token) in tokens.iter().enumerate() {
            parents.push(open);
            match (token.kind, index(open)) {
                (Kind::Open(_), _) => open = at as u32,
                (Kind::Close(bracket), Some(opener))
                    if tokens[opener].kind == Kind::Open(bracket) =>
                {
                    partners[at] = open;
                    partners[opener] = at as u32;
                    open = parents[opener];
                }
                (Kind::Close(_), _) => {
                    first_unmatched_closer = first_unmatched_closer.min(at as u32)
                }
                _ => {}
            }
        }
        Self { partners, parents, innermost_unclosed: open, first_unmatched_closer }
    }

    /// The closer of an opener, or the opener of a closer.
    pub fn partner(&self, token: usize) -> Option<usize> {
        index(self.partners[token])
    }

    /// The innermost bracket that is open just before `token`, which may be one past the last.
    /// For a closer, that is its own opener.
    pub fn open_before(&self, token: usize) -> Option<usize> {
        index(self.parents.get(token).copied().unwrap_or(self.innermost_unclosed))
    }

    /// The first closer that has no opener of its kind.
    pub fn first_unmatched_closer(&self) -> Option<usize> {
        index(self.first_unmatched_closer)
    }

    pub fn all_pair_up(&self) -> bool {
        self.innermost_unclosed == NONE && self.first_unmatched_closer == NONE
    }
}

/// The first place where brackets do not pair up, as byte offsets into the code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Imbalance {
    /// The bracket that was probably left open; `None` where a closer has nothing to close.
    pub opener: Option<usize>,
    /// The closer that does not fit; `None` where the code ends with a bracket open.
    pub closer: Option<usize>,
    /// By indentation, the end of the token after which `opener` was meant to close.
    pub meant_to_close: Option<usize>,
}

/// Explains unbalanced brackets. A bracket that lost its closer takes that of its parent, so the
/// one left open at the end is rarely the one to blame: indentation says which is.
pub fn imbalance(code: &str, jsx: bool) -> Option<Imbalance> {
    let tokens = tokens(code, jsx);
    let brackets = Brackets::of(&tokens);
    let closer = brackets.first_unmatched_closer();
    let stop = closer.unwrap_or(tokens.len());
    let closer = closer.map(|at| tokens[at].start);
    let Some(left_open) = brackets.open_before(stop) else {
        return closer.map(|_| Imbalance { opener: None, closer, meant_to_close: None });
    };

    let layout = Layout::of(code, &tokens[..tokens.len().min(stop + 1)]);
    let blamed =
        layout.flaws.iter().filter(|flaw| flaw.kind == FlawKind::Outdented).find_map(|flaw| {
            let opener = flaw
                .opener
                .filter(|&at| at >= left_open && tokens[at].kind == tokens[left_open].kind)?;
            // A bracket that is closed at its own indentation only holds a stray line.
            let closed_well = brackets.partner(opener).is_some_and(|at| !layout.has_flaw_at(at));
            (!closed_well).then(|| (opener, tokens[flaw.token - 1].end))
        });
    let opener = blamed.map_or(left_open, |(opener, _)| opener);
    Some(Imbalance {
        opener: Some(tokens[opener].start),
        closer,
        meant_to_close: blamed.map(|(_, at)| at),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn balanced_code_has_no_imbalance() {
        assert_eq!(imbalance("f([1], `${a}`, ')', /[(]/); // }", false), None);
    }

    #[test]
    fn blames_the_block_that_indentation_shows_unclosed() {
        let code = "function f() {\n  if (a) {\n    b();\n  c();\n}\n";
        let expected = Imbalance {
            opener: code.rfind('{'),
            closer: None,
            meant_to_close: code.find("b();").map(|at| at + "b();".len()),
        };
        assert_eq!(imbalance(code, false), Some(expected));
    }

    #[test]
    fn names_both_brackets_of_a_wrong_pair() {
        assert_eq!(
            imbalance("f(a]", false),
            Some(Imbalance { opener: Some(1), closer: Some(3), meant_to_close: None })
        );
        assert_eq!(
            imbalance("f())", false),
            Some(Imbalance { opener: None, closer: Some(3), meant_to_close: None })
        );
    }
}
