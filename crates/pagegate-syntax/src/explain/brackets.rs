//! Brackets that do not pair up.

use super::site::{Site, quoted};
use crate::scan::{Imbalance, Kind, imbalance};
use crate::{Fault, FaultCode, Host};

pub(super) fn unbalanced(site: &Site<'_>) -> Option<Fault> {
    let Imbalance { opener, closer, meant_to_close } =
        imbalance(site.code, site.grammar().has_jsx())?;
    let at = site.offset();
    let one = |at: usize| at..at + if site.code[at..].starts_with("${") { 2 } else { 1 };
    let shown = |at: usize| quoted(&site.code[one(at)]);
    let fault = |span, message| site.fault(FaultCode::JsUnbalancedBracket, span, message);

    let Some(opener) = opener else {
        let closer = closer.filter(|&closer| closer == at)?;
        let message = format!("this {} has nothing to close", shown(closer));
        return Some(fault(one(closer), message).hint(
            "Either it is one too many, or an earlier one closed its block too soon, or an \
             opening bracket is missing.",
        ));
    };
    // Once the parser has stopped for another reason, the brackets after it prove nothing.
    let is_to_blame = opener < at
        && (site.is_at_end()
            || closer == Some(at)
            || meant_to_close.is_some_and(|meant| meant <= at)
            || site.rejection.related().any(|(span, _)| span.start == opener));
    if !is_to_blame {
        return None;
    }

    let (span, found) = if site.is_at_end() {
        (site.end(), format!("{} ends", site.subject()))
    } else {
        let token = site.first_token();
        (token.clone(), format!("unexpected {}", quoted(&site.code[token])))
    };
    let fault = fault(span, format!("{found} while a {} is still open", shown(opener)));
    let fault = site.label_if(fault, Some(one(opener)), "opened here, and never closed");
    let meant = meant_to_close.map(|at| at..at);
    let fault = site.label_if(fault, meant, "by the indentation, it was meant to close here");
    let ends_a_block = site.previous_token().is_some_and(|it| matches!(it.kind, Kind::Close(_)));
    let is_handler = matches!(site.located.script.host, Host::Attribute { .. });
    let may_be_cut_off =
        site.is_at_end() && meant_to_close.is_none() && !(is_handler && ends_a_block);
    Some(if may_be_cut_off { site.cut_off(fault) } else { fault })
}
