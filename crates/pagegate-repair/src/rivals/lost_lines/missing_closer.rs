//! Whether a closer that is missing went with more of its line, or with whole lines.

use pagegate_syntax::scan::{Bracket, Kind};

use super::Trace;
use crate::patched::Patched;
use crate::rivals::habits::{Habits, hangs};

/// The group that the reading closes, by token in the patched script.
struct Group<'p> {
    patched: &'p Patched,
    habits: Habits,
    bracket: Bracket,
    opener: usize,
    closer: usize,
}

pub(super) fn trace(patched: &Patched, bracket: Bracket) -> Trace {
    let closer = patched.added_closer();
    let Some(opener) = patched.brackets.partner(closer) else { return Trace::None };
    let group = Group { patched, habits: Habits::of(patched), bracket, opener, closer };
    if patched.tokens[closer].leads_line {
        group.at_line_start()
    } else if patched.follows_closers(closer) {
        group.among_closers()
    } else {
        group.after_code()
    }
}

impl Group<'_> {
    fn at_line_start(&self) -> Trace {
        let Self { patched, closer, .. } = *self;
        let next = closer + 1;
        let starts_a_line =
            |at: usize| patched.tokens[at].leads_line && patched.text(at) == patched.text(next);
        let has_left_a_trace = match patched.ends_line(closer) {
            true => left_its_line(patched, closer),
            // The rest of its line is still there, unless such a line is whole without it.
            // A `finally` may have followed a `catch` on a line of its own.
            false => {
                patched.tokens[next].kind != Kind::Word
                    || !patched.gap_before(next).is_empty()
                    || !(patched.text(next) == "finally"
                        || (0..patched.tokens.len()).any(starts_a_line))
            }
        };
        if has_left_a_trace { Trace::OfSlip } else { self.without_its_line() }
    }

    /// On a line such as `});`.
    fn among_closers(&self) -> Trace {
        let Self { patched, opener, closer, .. } = *self;
        let ends_line = patched.ends_line(closer);
        match self.has_own_lines() {
            true if ends_line => self.without_its_line(),
            true => Trace::unless(patched.indent(closer) != patched.indent(opener)),
            // Two blocks open on one line, where that is not the custom.
            false if patched.opens_block(opener) && !hangs(patched, opener) => Trace::None,
            false if ends_line && self.lacks_semicolon_after(closer) => Trace::OfMiscount,
            false => Trace::OfSlip,
        }
    }

    fn after_code(&self) -> Trace {
        let Self { patched, opener, closer, .. } = *self;
        // A comma at the end of the line may belong inside the group.
        let is_last = patched.ends_line(closer)
            || (patched.text(closer + 1) == "," && patched.ends_line(closer + 1));
        if self.has_own_lines() {
            return if is_last {
                self.without_its_line()
            } else {
                Trace::unless(!self.habits.trails(self.bracket))
            };
        }
        let spans_lines = patched.line_leader(closer) > opener;
        // After a callback's `}`, the `)` and the `;` are often forgotten together.
        if is_last
            && !spans_lines
            && self.bracket == Bracket::Round
            && patched.text(closer - 1) == "}"
        {
            return Trace::OfMiscount;
        }
        let may_go_on =
            is_last && (spans_lines || hangs(patched, opener) || is_short_record(patched, closer));
        let follows_comma = is_last && patched.text(closer - 1) == ",";
        Trace::unless(may_go_on || follows_comma || self.line_stops_short())
    }

    /// Whether its items start on a line after the opener's.
    fn has_own_lines(&self) -> bool {
        self.patched.ends_line(self.opener)
            || (self.opener + 1 == self.closer && self.patched.ends_line(self.closer))
    }

    /// Whether the closer's line may have lost its end, wherever on it the closer goes.
    fn line_stops_short(&self) -> bool {
        let Self { patched, closer, .. } = *self;
        let last =
            (closer..patched.tokens.len()).find(|&at| patched.ends_line(at)).unwrap_or(closer);
        let next = (last + 1).min(patched.tokens.len() - 1);
        let ends_templates_line = patched.text(closer + 1).starts_with(['\n', '\r']);
        ends_templates_line
            || (!matches!(patched.text(last), ";" | "," | "{" | "}" | "(" | "[" | "=>" | "else")
                && self.lacks_semicolon_after(last)
                && patched.indent(last) >= patched.indent(next))
    }

    /// Whether `last` ends the group's statement with no `;`, in a script whose statements have one.
    fn lacks_semicolon_after(&self, last: usize) -> bool {
        let Patched { tokens, brackets, .. } = self.patched;
        let next = tokens.get(last + 1).map(|token| token.kind);
        self.bracket != Bracket::Curly
            && self.habits.has_semicolons
            && matches!(next, None | Some(Kind::Word | Kind::Close(Bracket::Curly)))
            && brackets.open_before(self.opener).is_none_or(|outer| self.patched.text(outer) == "{")
    }

    /// A closer that went with its whole line may have taken more lines along. That is unlikely
    /// only where its block ends in another block, or in a jump.
    fn without_its_line(&self) -> Trace {
        let Self { patched, opener, closer, .. } = *self;
        let last_line = patched.line_leader(closer - 1);
        let ends_in_block = patched.opens_block(opener)
            && patched.text(closer - 1) == "}"
            && last_line == closer - 1;
        let ends_in_jump =
            matches!(patched.text(last_line), "return" | "break" | "continue" | "throw")
                && patched.text(closer - 1) == ";";
        let is_miscount = last_line > opener
            && (ends_in_block || ends_in_jump)
            && !self.habits.trails(Bracket::Curly);
        if is_miscount { Trace::OfMiscount } else { Trace::None }
    }
}

/// Whether the blank line that `closer` was put on is what is left of its own: the script has no
/// other gap like this one. Where a closer has gone with its line, so may the lines beside it.
fn left_its_line(patched: &Patched, closer: usize) -> bool {
    /// Whether the first blank line of a gap is indented, whether another follows, and whether a
    /// closer follows them.
    fn shape(patched: &Patched, gap: &str, next: usize) -> Option<(bool, bool, bool)> {
        let mut lines = gap.lines().skip(1).take(gap.matches('\n').count().checked_sub(1)?);
        let first = lines.next().filter(|line| line.trim().is_empty())?;
        let is_closer =
            patched.tokens.get(next).is_some_and(|it| matches!(it.kind, Kind::Close(_)));
        Some((
            !first.is_empty(),
            lines.next().is_some_and(|line| line.trim().is_empty()),
            is_closer,
        ))
    }
    let gap = [patched.gap_before(closer), patched.gap_before(closer + 1)].concat();
    let own = shape(patched, &gap, closer + 1).filter(|&own| own != (false, false, false));
    let mut others = (1..patched.tokens.len())
        .filter(|&at| patched.tokens[at].leads_line && at != closer && at != closer + 1);
    own.is_some() && !others.any(|at| shape(patched, patched.gap_before(at), at) == own)
}

/// Whether the record that `closer` ends has fewer entries than each other one of its list.
fn is_short_record(patched: &Patched, closer: usize) -> bool {
    let Patched { tokens, brackets, .. } = patched;
    let is_short = || {
        let opener = brackets.partner(closer)?;
        let list = brackets.open_before(opener).filter(|&list| patched.text(list) == "[")?;
        let entries = |record: usize| {
            let is_key =
                |&at: &usize| patched.text(at) == ":" && brackets.open_before(at) == Some(record);
            Some((record..brackets.partner(record)?).filter(is_key).count())
        };
        let is_other = |&at: &usize| {
            at != opener
                && tokens[at].kind == tokens[opener].kind
                && brackets.open_before(at) == Some(list)
        };
        let fewest = (list..brackets.partner(list)?).filter(is_other).filter_map(entries).min()?;
        Some(entries(opener)? < fewest)
    };
    is_short() == Some(true)
}
