//! What the preview says about single files.

use std::collections::HashSet;

use belay_executor::Result;
use belay_intent::{Cause, counted};

use super::Draft;

/// More would bury the preview.
const REMARKS_SHOWN: usize = 50;

#[derive(Default)]
pub struct Remarks {
    made: HashSet<String>,
    first_failure: Option<String>,
}

impl Draft<'_, '_> {
    /// As `Previewing::assume`, for what may be said of very many files.
    pub fn remark(&mut self, remark: String) {
        if self.remarks.made.insert(remark.clone()) && self.remarks.made.len() <= REMARKS_SHOWN {
            self.previewing.assume(remark);
        }
    }

    /// Says why something is left out. A step that can then do nothing at all is refused with the first reason.
    pub fn leave_out(&mut self, why: String) {
        self.remarks.first_failure.get_or_insert_with(|| why.clone());
        self.remark(why);
    }

    pub(super) fn finish_remarks(&mut self) -> Result<()> {
        if self.proposed > 0 {
            for link in self.tree.broken_links() {
                self.remark(format!("The link {link} will no longer lead anywhere"));
            }
        } else if let Some(why) = &self.remarks.first_failure {
            return Err(Cause::Impossible.because(format!("{why}. Change that, or choose other files.")).into());
        }
        let hidden = self.remarks.made.len().saturating_sub(REMARKS_SHOWN);
        if hidden > 0 {
            self.previewing.assume(format!("Not shown: {} like these", counted(hidden, "more remark")));
        }
        Ok(())
    }
}
