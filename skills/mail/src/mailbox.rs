//! Which accounts and which folder a plan's path means.

use belay_executor::{Place, World};
use belay_plan::{Refusal, fold};

use crate::account;
use crate::imap::Folder;

pub struct Mailbox {
    /// Those that it may be in.
    pub accounts: Vec<Place>,
    /// Without an account's name.
    rest: String,
    /// With it, where there is only one account and so no need to name it.
    whole: Option<String>,
}

impl Mailbox {
    pub fn of(path: &str, world: &World) -> Result<Self, Refusal> {
        let all = account::places(world)?;
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        Ok(match all.iter().copied().find(|place| fold(&place.name) == fold(first)) {
            Some(named) => {
                Self { accounts: vec![named.clone()], rest: rest.into(), whole: (all.len() == 1).then(|| path.into()) }
            }
            None => Self { accounts: all.into_iter().cloned().collect(), rest: path.into(), whole: None },
        })
    }

    /// Its path among an account's folders, which is empty for all of them. A folder goes before an account of its name.
    pub fn path_among(&self, folders: &[Folder]) -> &str {
        let is_a_folder =
            |whole: &&str| folders.iter().any(|folder| whole.split('/').next().map(fold) == Some(fold(&folder.path)));
        self.whole.as_deref().filter(is_a_folder).unwrap_or(&self.rest)
    }

    pub fn is_an_inbox(&self) -> bool {
        self.rest.eq_ignore_ascii_case("INBOX")
    }
}
