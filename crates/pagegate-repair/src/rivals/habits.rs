//! How a script lays out its lines. A lost line looked like the others, so these say what it can
//! have held.

use pagegate_syntax::scan::{Bracket, Kind};

use crate::patched::Patched;

#[derive(Default)]
pub(super) struct Habits {
    /// For each kind of bracket: some group of several lines closes on the line of its last item.
    trails: [bool; 3],
    /// Most calls and assignments end with `;`.
    pub(super) has_semicolons: bool,
    /// The commonest depth of a block's lines below its first.
    pub(super) step: usize,
}

impl Habits {
    pub(super) fn of(patched: &Patched) -> Self {
        let mut habits = Self::default();
        let (mut with_semicolon, mut without) = (0, 0);
        let mut steps = [0usize; 9];
        // For each open bracket, whether a line starts directly inside it.
        let mut breaks: Vec<bool> = Vec::new();
        for (at, token) in patched.tokens.iter().enumerate() {
            with_semicolon += usize::from(patched.text(at) == ";");
            if token.leads_line && at > 0 {
                breaks.last_mut().into_iter().for_each(|has_break| *has_break = true);
                let starts_statement = token.kind == Kind::Word;
                match patched.text(at - 1) {
                    ")" if starts_statement => without += 1,
                    "{" => {
                        let step = patched.indent(at).saturating_sub(patched.indent(at - 1));
                        steps.get_mut(step).into_iter().for_each(|count| *count += 1);
                    }
                    _ => {}
                }
            }
            match (token.kind, patched.brackets.partner(at)) {
                (Kind::Open(_), _) => breaks.push(false),
                (Kind::Close(bracket), Some(_)) if breaks.pop() == Some(true) => {
                    habits.trails[bracket as usize] |=
                        at != patched.edited && !patched.follows_closers(at);
                }
                _ => {}
            }
        }
        habits.has_semicolons = with_semicolon > without;
        habits.step = (0..steps.len()).max_by_key(|&step| steps[step]).unwrap_or(0);
        habits
    }

    pub(super) fn trails(&self, bracket: Bracket) -> bool {
        self.trails[bracket as usize]
    }
}

/// Whether some group like that of `opener` goes on after the line that holds its first item. The
/// records of one list say more about each other than the rest of the script does.
pub(super) fn hangs(patched: &Patched, opener: usize) -> bool {
    const SEVERAL: usize = 3;
    let Patched { tokens, brackets, .. } = patched;
    let alike =
        || (0..tokens.len()).filter(|&at| tokens[at].kind == tokens[opener].kind && at != opener);
    let list = brackets.open_before(opener).filter(|&list| patched.text(list) == "[");
    let is_sibling = |at: &usize| list.is_some() && brackets.open_before(*at) == list;
    let has_siblings = alike().filter(is_sibling).count() >= SEVERAL;
    let mut breaks = (1..tokens.len()).filter(|&at| tokens[at].leads_line);
    breaks.any(|at| {
        brackets.open_before(at).is_some_and(|other| {
            tokens[other].kind == tokens[opener].kind
                && !patched.ends_line(other)
                && (!has_siblings || is_sibling(&other))
        })
    })
}
