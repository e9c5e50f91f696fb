//! Brackets that do not pair up.

use pagegate_contract::DiagnosticCode;

use super::error_site::ErrorSite;
use super::wording::quoted;
use crate::js::{Complaint, Wanted};
use crate::scan::{FlawKind, Imbalance, Kind, Layout, imbalance, tokens};
use crate::{Fault, Host};

pub(super) fn unbalanced(site: &ErrorSite<'_>) -> Option<Fault> {
    let Imbalance { opener, closer, meant_to_close } =
        imbalance(site.code, site.grammar().has_jsx())?;
    let at = site.offset();
    let one = |at: usize| at..at + if site.code[at..].starts_with("${") { 2 } else { 1 };
    let shown = |at: usize| quoted(&site.code[one(at)]);
    let fault = |span, message| site.fault(DiagnosticCode::JsUnbalancedBracket, span, message);

    let Some(opener) = opener else {
        let too_soon = closed_too_soon(site);
        let (span, message) = match closer? {
            closer if closer == at => (one(at), format!("this {} has nothing to close", shown(at))),
            closer if closer > at && too_soon.is_some() => {
                let token = site.first_token();
                let found = quoted(&site.code[token.clone()]);
                (token, format!("unexpected {found}, outside the block that it seems to be in"))
            }
            _ => return None,
        };
        let label = "by the indentation, this closes a block too soon";
        return Some(
            site.or_label_if(fault(span, message), too_soon.map(one), label).or_hint(
                "There is one closing bracket too many, or an opening bracket is missing.",
            ),
        );
    };
    let its_closer = match &site.code[one(opener)] {
        "(" => ')',
        "[" => ']',
        _ => '}',
    };
    // Once the parser has stopped for another reason, the brackets after it prove nothing.
    let is_to_blame = opener < at
        && (site.is_at_end()
            || closer == Some(at)
            || meant_to_close.is_some_and(|meant| meant <= at)
            || site.rejection.related().any(|(span, _)| span.start == opener)
            || site.rejection.complaint() == Complaint::Expected(Wanted::Closer(its_closer)));
    if !is_to_blame {
        return None;
    }

    let (span, found) = if site.is_at_end() {
        (site.end(), format!("{} ends", site.noun()))
    } else {
        let token = site.first_token();
        (token.clone(), format!("unexpected {}", quoted(&site.code[token])))
    };
    let fault = fault(span, format!("{found} while a {} is still open", shown(opener)));
    let fault = site.label_if(fault, Some(one(opener)), "opened here, and never closed");
    let meant = meant_to_close.filter(|&meant| meant <= at).map(|meant| meant..meant);
    let fault = site.or_label_if(fault, meant, "by the indentation, it was meant to close here");
    let ends_a_block = site.previous_token().is_some_and(|it| matches!(it.kind, Kind::Close(_)));
    let is_handler = matches!(site.subject.script.host, Host::Attribute { .. });
    let may_be_cut_off =
        site.is_at_end() && meant_to_close.is_none() && !(is_handler && ends_a_block);
    Some(if may_be_cut_off { site.cut_off(fault) } else { fault })
}

/// The `}` before the error from which on every block closes one level too deep.
fn closed_too_soon(site: &ErrorSite<'_>) -> Option<usize> {
    let tokens = tokens(&site.code[..site.offset()], site.grammar().has_jsx());
    let flaws = Layout::of(site.code, &tokens).flaws;
    let is_early_closer = |kind| matches!(kind, FlawKind::DeepCloser | FlawKind::BuriedCloser);
    let latest_first = flaws.iter().rev().filter(|flaw| is_early_closer(flaw.kind));
    let innermost = latest_first
        .reduce(|outer, flaw| if outer.opener < Some(flaw.token) { flaw } else { outer })?;
    Some(tokens[innermost.token].start)
}
