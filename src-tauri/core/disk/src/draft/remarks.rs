//! What the preview says about single files.

use std::collections::HashSet;

use belay_executor::Result;
use belay_message::{Message, message};
use belay_plan::Cause;

use super::Draft;

/// More would make the preview too long to read.
const REMARKS_SHOWN: usize = 50;

#[derive(Default)]
pub struct Remarks {
    made: HashSet<Message>,
    first_failure: Option<Message>,
}

impl Draft<'_, '_> {
    /// As `Previewing::assume`, for what may be said of very many files.
    pub fn remark(&mut self, remark: Message) {
        if self.remarks.made.insert(remark.clone()) && self.remarks.made.len() <= REMARKS_SHOWN {
            self.previewing.assume(remark);
        }
    }

    /// Says why something is left out, without a full stop. A step that can then do nothing at all is refused with the first reason.
    pub fn leave_out(&mut self, why: Message) {
        self.remarks.first_failure.get_or_insert_with(|| why.clone());
        self.remark(why);
    }

    pub(super) fn finish_remarks(&mut self) -> Result<()> {
        if self.proposed > 0 {
            for link in self.tree.broken_links() {
                self.remark(message!("disk-link-breaks", link));
            }
        } else if let Some(why) = &self.remarks.first_failure {
            return Err(Cause::Impossible.because(message!("disk-all-left-out", why)).into());
        }
        let hidden = self.remarks.made.len().saturating_sub(REMARKS_SHOWN);
        if hidden > 0 {
            self.previewing.assume(message!("disk-more-remarks", count = hidden));
        }
        Ok(())
    }
}
