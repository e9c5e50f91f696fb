//! The tokens of a script that is patched again and again, without reading all of it each time.

use std::rc::Rc;

use super::{Kind, Scanner, Token};

const TOKENS_BETWEEN_MARKS: usize = 128;
/// A mark copies what is open, so none is made in code that nests deeper.
const DEEPEST_MARK: usize = 64;
/// More bytes than the scanner looks past a token.
const LOOK_AHEAD: usize = 8;

/// Gives what [`tokens`](super::tokens) does, and reads only where the code differs from the last.
#[derive(Default)]
pub struct Rescanner {
    code: String,
    jsx: bool,
    tokens: Rc<Vec<Token>>,
    marks: Vec<Mark>,
}

/// A place at which reading can start, or can be seen to go on as it did before.
struct Mark {
    tokens_before: usize,
    scanner: Scanner<'static>,
}

impl Rescanner {
    pub fn tokens(&mut self, code: &str, jsx: bool) -> Rc<Vec<Token>> {
        if jsx != self.jsx {
            *self = Self { jsx, ..Self::default() };
        }
        let (old, new) = (self.code.as_bytes(), code.as_bytes());
        let same_start = same_length(old.chunks(BLOCK), new.chunks(BLOCK));
        let same_end =
            same_length(old[same_start..].rchunks(BLOCK), new[same_start..].rchunks(BLOCK));
        let (old_end, old_length) = (old.len() - same_end, old.len());
        let moved = |offset: usize| offset + code.len() - old_length;

        let kept = self.marks.partition_point(|it| it.scanner.at + LOOK_AHEAD <= same_start);
        let later = self.marks.split_off(kept).into_iter();
        let later = later.filter(|it| it.scanner.previous.start >= old_end);
        let mut later = (later.map(|mut mark| {
            let Scanner { at, previous, .. } = &mut mark.scanner;
            (*at, *previous) = (moved(*at), moved(previous.start)..moved(previous.end));
            mark
        }))
        .peekable();
        let (first, mut scanner) = match self.marks.last() {
            Some(mark) => (mark.tokens_before, Scanner { code, ..mark.scanner.clone() }),
            None => (0, Scanner::new(code, jsx)),
        };

        let (mut fresh, mut rejoined) = (Vec::new(), self.tokens.len());
        while let Some(token) = scanner.find(|it| it.kind != Kind::Comment) {
            fresh.push(token);
            while later.next_if(|it| it.scanner.at < scanner.at).is_some() {}
            if let Some(mark) = later.peek().filter(|it| it.has_state_of(&scanner)) {
                rejoined = mark.tokens_before;
                self.marks.extend(later.map(|mark| Mark {
                    tokens_before: mark.tokens_before + first + fresh.len() - rejoined,
                    ..mark
                }));
                break;
            }
            if fresh.len().is_multiple_of(TOKENS_BETWEEN_MARKS) {
                self.marks.extend(Mark::of(first + fresh.len(), &scanner));
            }
        }

        if (first, rejoined) == (0, self.tokens.len()) {
            self.tokens = fresh.into();
        } else {
            let tokens = Rc::make_mut(&mut self.tokens);
            for token in &mut tokens[rejoined..] {
                (token.start, token.end) = (moved(token.start), moved(token.end));
            }
            tokens.splice(first..rejoined, fresh);
        }
        code.clone_into(&mut self.code);
        self.tokens.clone()
    }
}

impl Mark {
    fn of(tokens_before: usize, scanner: &Scanner<'_>) -> Option<Self> {
        let is_shallow = scanner.nesting.len() + scanner.parentheses.len() <= DEEPEST_MARK;
        is_shallow.then(|| {
            let Scanner {
                jsx,
                at,
                nesting,
                parentheses,
                previous,
                expects_operand,
                after_line_break,
                ..
            } = scanner.clone();
            let scanner = Scanner {
                code: "",
                jsx,
                at,
                nesting,
                parentheses,
                previous,
                expects_operand,
                after_line_break,
            };
            Self { tokens_before, scanner }
        })
    }

    /// Both have just read a token, so neither is after a line break.
    fn has_state_of(&self, other: &Scanner<'_>) -> bool {
        let own = &self.scanner;
        own.previous == other.previous
            && (own.expects_operand, &own.nesting, &own.parentheses)
                == (other.expects_operand, &other.nesting, &other.parentheses)
    }
}

/// Texts are compared in blocks of this many bytes, which is exact enough and far quicker.
const BLOCK: usize = 256;

fn same_length<'a>(
    blocks: impl Iterator<Item = &'a [u8]>,
    others: impl Iterator<Item = &'a [u8]>,
) -> usize {
    blocks.zip(others).take_while(|(block, other)| block == other).map(|it| it.0.len()).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    const STATEMENTS: [&str; 6] = [
        "if (a) /b'/.test(c);\n",
        "f('é', `${g({ h: 1 })}`) / 2; // '\n",
        "x = <a b='c'>it's {d}</a>;\n",
        "function f() {\n",
        "}\n",
        "a >>>= 1e+3; /* ` */\n",
    ];
    const SLIPS: [&str; 12] = ["", "'", "`", "/", "/*", "*/", "(", "}", "<a>", "=", "\n", "é"];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn after_any_edits_it_gives_the_tokens_of_a_fresh_scan(
            statements in prop::collection::vec(select(&STATEMENTS[..]), 0..200),
            edits in prop::collection::vec((0.0..=1.0, 0..4usize, select(&SLIPS[..])), 1..10),
            jsx: bool,
        ) {
            let (mut code, mut rescanner) = (statements.concat(), Rescanner::default());
            for (place, length, text) in edits {
                prop_assert_eq!(&*rescanner.tokens(&code, jsx), &super::super::tokens(&code, jsx));
                let start = code.floor_char_boundary((place * code.len() as f64) as usize);
                code.replace_range(start..code.floor_char_boundary(start + length), text);
            }
        }
    }
}
