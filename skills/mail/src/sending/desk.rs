//! Addressing letters from one account, and proposing them.

use std::collections::HashSet;
use std::sync::Arc;

use belay_executor::{Place, PlaceKind, Previewing, Recipient, Result, World};
use belay_intent::fold;

use super::letter::{address, wire_address};
use super::{Letter, Outgoing, People, enclosure};
use crate::people::{Book, Books};
use crate::{account, filing};

pub const SIGNATURE: &str = "signature";

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Send,
    Draft,
}

/// How many letters the steps so far have written, and to how many people.
#[derive(Default)]
struct Written(usize, usize);

/// An account, ready to write from.
pub struct Desk {
    pub place: Place,
    book: Arc<Book>,
    fate: Fate,
}

impl Desk {
    pub fn at(account: Option<&str>, fate: Fate, books: &Books, world: &World) -> Result<Self> {
        let all = account::places(world)?;
        let usual = all.iter().find(|place| !place.read_only).unwrap_or(&all[0]);
        let place = account.map_or(Ok(*usual), |name| world.place(PlaceKind::Mail, name))?;
        place.require_writable()?;
        Ok(Self { place: place.clone(), book: books.of(place, world)?, fate })
    }

    pub fn recipient(&self, text: &str, is_copied: bool) -> Result<Recipient> {
        let address = address(text)?.to_string();
        let is_new = self.book.is_new(&address) && self.book.is_new(wire_address(text)?.as_ref());
        Ok(Recipient { is_new, address, is_copied })
    }

    /// The template of that name, or else the name that the person's mail goes out under, or else their address.
    pub fn signature(&self, world: &World) -> Result<String> {
        if world.templates("txt").iter().any(|name| name == SIGNATURE) {
            return Ok(world.template(SIGNATURE, "txt")?.trim().to_owned());
        }
        Ok(self.book.own_name.clone().unwrap_or_else(|| self.place.address.clone()))
    }

    pub fn named(&self, people: &People) -> Result<Vec<Recipient>> {
        let said = people.to.iter().map(|it| (it, false)).chain(people.cc.iter().map(|it| (it, true)));
        said.map(|(said, is_copied)| self.recipient(&self.book.resolve(said)?, is_copied)).collect()
    }

    pub fn post(&self, mut letter: Letter, item: Option<String>, previewing: &mut Previewing) -> Result<()> {
        let mut seen = HashSet::new();
        letter.recipients.retain(|recipient| seen.insert(fold(&recipient.address)));
        enclosure::admit_size(letter.attachments.iter().map(|it| it.size).sum())?;
        let (world, task, Written(letters, recipients)) = (previewing.world, previewing.task, previewing.shared());
        (*letters, *recipients) = (*letters + 1, *recipients + letter.recipients.len());
        world.limits.admit_recipients(*recipients)?;
        (letter.written, letter.from) = (world.now.timestamp(), self.place.address.clone());
        let unique = blake3::hash(format!("{task} {letters} {:?}", letter.written).as_bytes());
        letter.id = format!("{}@{}", &unique.to_hex()[..32], wire_address(&letter.from)?.domain());
        match self.fate {
            Fate::Send => previewing.send(Outgoing { account: self.place.name.clone(), letter }, item),
            Fate::Draft => filing::save_draft(&self.place.name, letter, item, previewing),
        }
    }
}
