//! Mends, checks again and goes on, until no fault is left or the work is used up.

use pagegate_model::Gatherer;
use pagegate_repair::Proposal;
use pagegate_syntax::{Edit, STEPS_TO_PARSE_A_BYTE};

use super::Diagnosis;
use crate::Settings;
use crate::check::Checked;
use crate::consult::Consultant;

/// The bytes that may be scanned and parsed in all: some tenths of a second's work, or a few
/// checks of a page of any size. A bound by size gives the same list on every machine.
const MOST_WORK: usize = 16 << 20;
const FEWEST_ROUNDS: usize = 3;
/// Echoes count too, so that this ends whatever the edits do.
const MOST_ROUNDS: usize = 200;

pub(crate) struct Pass<'s, 'a> {
    pub(crate) gatherer: &'s mut Gatherer<'a>,
    pub(crate) settings: &'s Settings,
    pub(crate) consultant: &'s Consultant<'a>,
}

impl Pass<'_, '_> {
    /// `proposal` and `hindrance` are about the first error of `checked`.
    pub(crate) fn go_on(
        self,
        diagnosis: &mut Diagnosis,
        mut checked: Checked,
        mut proposal: Option<Proposal>,
        mut hindrance: Option<String>,
    ) {
        let (mut work, mut is_cut_short) = (0, false);
        for round in 0..MOST_ROUNDS {
            let Checked { model, findings } = &checked;
            let mut edits: Vec<Vec<Edit>> = vec![Vec::new(); model.files.len()];
            for (index, fault) in findings.errors.iter().enumerate() {
                let may_go_on = work < MOST_WORK || index == 0 && round < FEWEST_ROUNDS;
                let recovery =
                    may_go_on.then(|| self.consultant.recover(model, fault, proposal.take()));
                diagnosis.note(model, fault, recovery.as_ref());
                hindrance.take().into_iter().for_each(|hint| diagnosis.add_hint(hint));
                is_cut_short |= recovery.is_none();
                let Some(recovery) = recovery else { continue };
                work += recovery.work + fault.script.as_ref().map_or(0, |it| it.range.len());
                // An edit of the markup may change what the later scripts are.
                let leaves_script = |edit: &Edit| {
                    fault.script.as_ref().is_none_or(|it| {
                        edit.range.start < it.range.start || edit.range.end > it.range.end
                    })
                };
                let ends_round = recovery.edits.iter().any(leaves_script);
                let earlier = &mut edits[fault.file];
                if earlier
                    .last()
                    .zip(recovery.edits.first())
                    .is_none_or(|(last, next)| last.range.end < next.range.start)
                {
                    earlier.extend(recovery.edits);
                }
                if ends_round {
                    break;
                }
            }
            let mut is_edited = false;
            for (file, edits) in
                model.files.iter().zip(&edits).filter(|(_, edits)| !edits.is_empty())
            {
                let Some(edited) = file.source.patched(edits) else { continue };
                diagnosis.edited(file, edits);
                work += edited.text().bytes().len();
                self.gatherer.stage(&file.real, edited);
                is_edited = true;
            }
            if diagnosis.is_full() || is_cut_short {
                break;
            } else if !is_edited {
                return;
            }
            checked = Checked::anew(self.gatherer, self.settings);
            // A short script may be costly to judge, and that counts too.
            let judgements = checked.model.scripts.iter().filter_map(|it| it.judgement.as_ref());
            let steps: u64 = judgements.filter(|it| it.result.is_err()).map(|it| it.steps).sum();
            work += (steps / STEPS_TO_PARSE_A_BYTE) as usize;
        }
        diagnosis.is_cut_short = true;
    }
}
