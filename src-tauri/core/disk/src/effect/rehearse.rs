//! Playing effects on a [`Tree`]. The preview, the check before applying, and undo all use this one account.

use std::io::ErrorKind;

use belay_executor::{Error, Occasion, Outlook, Result, World};
use foldhash::HashMap;

use super::{FileEffect, Folder, Purpose};
use crate::state::hash_of;
use crate::tree::Node;
use crate::{Kind, Spot, State, Tree};

/// Why an effect cannot be played, if it cannot.
type Obstacle = Option<String>;

pub fn rehearse(effects: &[&FileEffect], occasion: Occasion, world: &World) -> Result<Vec<Outlook<FileEffect>>> {
    let mut held_back: HashMap<usize, String> = HashMap::default();
    loop {
        let mut tree = Tree::new(world);
        let mut outlooks = Vec::with_capacity(effects.len());
        let mut staying_groups = HashMap::default();
        for (index, effect) in effects.iter().enumerate() {
            let outlook = tree.outlook(effect, held_back.get(&index), occasion)?;
            if let (Outlook::Blocked(why), FileEffect::Move { from, ties: Some(ties), .. }) = (&outlook, effect)
                && let Some(group) = ties.group
                && tree.node(from)?.is_some()
            {
                staying_groups.entry(group).or_insert_with(|| why.clone());
            }
            outlooks.push(outlook);
        }
        let held_before = held_back.len();
        hold_back_groups(effects, &outlooks, &staying_groups, &mut held_back);
        hold_back_stranded(effects, &outlooks, &mut held_back);
        if held_back.len() == held_before {
            return Ok(outlooks);
        }
    }
}

/// A database does not go without its log, nor a photo without its sidecar.
fn hold_back_groups(
    effects: &[&FileEffect],
    outlooks: &[Outlook<FileEffect>],
    staying: &HashMap<usize, String>,
    held: &mut HashMap<usize, String>,
) {
    for (index, effect) in effects.iter().enumerate().filter(|(index, _)| matches!(outlooks[*index], Outlook::Clear)) {
        let why = effect.ties().and_then(|ties| staying.get(&ties.group?));
        held.extend(why.map(|why| (index, why.clone())));
    }
}

/// A file must not go to a temporary name that it cannot leave. Staying, it blocks the one bound for its name.
fn hold_back_stranded(effects: &[&FileEffect], outlooks: &[Outlook<FileEffect>], held: &mut HashMap<usize, String>) {
    let (mut parked_at, mut waiting_for, mut stranded) = (HashMap::default(), HashMap::default(), Vec::new());
    for (index, (effect, outlook)) in effects.iter().zip(outlooks).enumerate() {
        match (effect, outlook) {
            (FileEffect::Move { to, purpose: Purpose::Park { .. }, .. }, Outlook::Blocked(why)) => {
                parked_at.insert(to, Err(why));
            }
            (FileEffect::Move { from, to, purpose: Purpose::Park { .. }, .. }, _) => {
                parked_at.insert(to, Ok((index, from)));
            }
            (FileEffect::Move { from, to, purpose: Purpose::Unpark { .. }, .. }, _) => {
                waiting_for.insert(to, (index, from));
                if let Outlook::Blocked(why) = outlook {
                    stranded.push((index, from, why.clone()));
                }
            }
            _ => {}
        }
    }
    while let Some((unpark, temporary, why)) = stranded.pop() {
        match parked_at.remove(temporary) {
            Some(Ok((park, stays_at))) => {
                held.extend([(park, why.clone()), (unpark, why)]);
                stranded.extend(waiting_for.get(stays_at).map(|&(next, temporary)| (next, temporary, taken(stays_at))));
            }
            Some(Err(first_cause)) => drop(held.insert(unpark, first_cause.clone())),
            None => {}
        }
    }
}

fn taken(spot: &Spot) -> String {
    format!("something else is now called {spot}.")
}

impl Tree {
    fn outlook(
        &mut self,
        effect: &FileEffect,
        held: Option<&String>,
        occasion: Occasion,
    ) -> Result<Outlook<FileEffect>> {
        let refreshed = self.refreshed(effect)?;
        let obstacle = match (held, &refreshed) {
            (Some(why), _) => Some(why.clone()),
            (None, Some(FileEffect::RemoveFolder(folder))) if occasion == Occasion::First => {
                Some(format!("{} has changed since.", folder.at))
            }
            _ => self.play(refreshed.as_ref().unwrap_or(effect), occasion)?,
        };
        Ok(match (obstacle, refreshed) {
            (None, Some(refreshed)) if occasion != Occasion::First => Outlook::Instead(vec![refreshed]),
            (None, _) => Outlook::Clear,
            (Some(why), _) if occasion == Occasion::Beside => {
                self.play_beside(effect)?.map_or(Outlook::Blocked(why), Outlook::Instead)
            }
            (Some(why), _) => Outlook::Blocked(why),
        })
    }

    /// Changes the tree as `effect` would change the disk, or says why it cannot.
    pub(crate) fn play(&mut self, effect: &FileEffect, occasion: Occasion) -> Result<Obstacle> {
        effect.changed_spots().into_iter().try_for_each(|spot| self.folders.require_changeable(spot))?;
        let obstacle = self.obstacle_to(effect, occasion)?;
        if obstacle.is_some() {
            return Ok(obstacle);
        }
        match effect {
            FileEffect::Move { from, to, state, .. } => {
                let becomes_a_link = effect.ties().is_some_and(|ties| ties.link_ahead.is_some());
                if self.crosses_volumes(from, to)? && !becomes_a_link {
                    self.demand_space_for_copy(from, to)?;
                }
                self.links.extend((state.kind == Kind::Link).then(|| to.clone()));
                let node = self.put(from, None)?;
                self.put(to, node)?;
            }
            FileEffect::Copy { from, to, state, .. } => {
                self.demand_space_for_copy(from, to)?;
                self.links.extend((state.kind == Kind::Link).then(|| to.clone()));
                let content = self.node(from)?.and_then(|node| node.content.clone());
                self.put_new(to, state.unstamped(), content)?;
            }
            FileEffect::Replace { at, before, after } => {
                self.demand_space(at, after.state.size.saturating_sub(before.state.size))?;
                self.put_new(at, after.state.clone(), Some(after.copy.clone()))?;
            }
            FileEffect::MakeFolder(Folder { at, attributes, .. }) => {
                self.put_new(at, State { attributes: attributes.clone(), ..State::new_folder() }, None)?;
            }
            FileEffect::RemoveFolder(Folder { at, .. }) => drop(self.put(at, None)?),
            FileEffect::SetDate { at, modified_ns } => {
                self.node(at)?.into_iter().for_each(|folder| folder.state.modified_ns = *modified_ns);
            }
            FileEffect::NoteDate { .. } | FileEffect::Keep { .. } => {}
        }
        Ok(None)
    }

    fn demand_space_for_copy(&mut self, from: &Spot, to: &Spot) -> Result<()> {
        let keeps_holes = !self.volume(to)?.is_foreign;
        let bytes = |state: &State| if keeps_holes { state.size.saturating_sub(state.holes) } else { state.size };
        let bytes = self.node(from)?.map_or(0, |node| bytes(&node.state));
        self.demand_space(to, bytes)
    }

    fn obstacle_to(&mut self, effect: &FileEffect, occasion: Occasion) -> Result<Obstacle> {
        for spot in effect.changed_spots().into_iter().filter(|spot| !spot.is_kept() && !effect.is_about_a_date()) {
            if let Some(folder) = self.read_only_holder(spot)? {
                return Ok(Some(format!("the folder {folder} is read-only.")));
            }
        }
        match effect {
            FileEffect::Move { from, to, state, .. } | FileEffect::Copy { from, to, state, .. } => {
                if to.is_within(from) {
                    return Ok(Some(format!("{from} cannot go inside itself.")));
                }
                if from.is_kept() && self.node(from)?.is_some_and(|node| effect.restores_grown(&node.state)) {
                    return self.lack_of_room(to);
                }
                // The stamp shows an edit since the preview, and the copying checks the hash in any case.
                let skips_hash = occasion == Occasion::First && matches!(effect, FileEffect::Copy { .. });
                let expected = if skips_hash { &State { hash: None, ..state.clone() } } else { state };
                match self.difference(from, expected, occasion)? {
                    None => self.lack_of_room(to),
                    Some(it) if from.is_kept() => Ok(Some(format!("Belay's saved copy of {to} {it}."))),
                    Some(it) => Ok(Some(format!("{from} {it}."))),
                }
            }
            FileEffect::Replace { at, before, after } => Ok(match self.difference(at, &before.state, occasion)? {
                Some(difference) => Some(format!("{at} {difference}.")),
                None if self.node(at)?.is_some_and(|node| node.state.has_hard_links()) => {
                    Some(format!("{at} has other names (hard links), which an edit would separate from it."))
                }
                None => self
                    .difference(&after.copy, &after.state, Occasion::Later)?
                    .map(|it| format!("Belay's saved copy of {at} {it}.")),
            }),
            FileEffect::MakeFolder(Folder { at, .. }) => self.lack_of_room(at),
            FileEffect::RemoveFolder(Folder { at, .. }) => {
                Ok(match self.difference(at, &State::new_folder(), occasion)? {
                    Some(difference) => Some(format!("{at} {difference}.")),
                    None => (!self.list(at)?.is_empty()).then(|| format!("{at} is not empty.")),
                })
            }
            FileEffect::NoteDate { at, .. } | FileEffect::SetDate { at, .. } => {
                Ok(self.difference(at, &State::new_folder(), occasion)?.map(|difference| format!("{at} {difference}.")))
            }
            FileEffect::Keep { at, state } => Ok(self.difference(at, state, occasion)?.map(|it| format!("{at} {it}."))),
        }
    }

    fn difference(&mut self, spot: &Spot, expected: &State, occasion: Occasion) -> Result<Option<&'static str>> {
        let Some(node) = self.node(spot)? else { return Ok(Some("is no longer there")) };
        let restamped = occasion == Occasion::First && expected.stamp.is_some() && expected.stamp != node.state.stamp;
        if restamped || !expected.is_like(&node.state, node.volume) {
            return Ok(Some("has changed since"));
        }
        let unproven = expected.hash.as_ref().filter(|_| expected.hash != node.state.hash);
        let (Some(expected), Some(content)) = (unproven, node.content.clone()) else { return Ok(None) };
        let found = match self.folders.open(&content).and_then(hash_of) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => return Ok(Some("can no longer be read")),
            found => found.map_err(|cause| Error::fault(format!("read {spot}"), cause))?,
        };
        if found != *expected {
            return Ok(Some("has changed since"));
        }
        // One kept file may guard many duplicates, and is read once for all of them.
        self.node(spot)?.into_iter().for_each(|node| node.state.hash = Some(found.clone()));
        Ok(None)
    }

    fn lack_of_room(&mut self, spot: &Spot) -> Result<Obstacle> {
        let folder = spot.parent().unwrap_or_else(|| spot.clone());
        match self.node(&folder)?.map(|node| node.state.kind) {
            Some(Kind::Folder) => {}
            None if spot.is_kept() => self.put_new(&folder, State::new_folder(), None)?,
            None => return Ok(Some(format!("the folder {folder} is no longer there."))),
            Some(_) => return Ok(Some(format!("{folder} is not a folder."))),
        }
        Ok(self.node(spot)?.map(|_| taken(spot)))
    }

    /// Tells the tree of content that has just been staged, in a folder that it may have seen missing.
    pub(crate) fn notice(&mut self, slot: &Spot, state: State) -> Result<()> {
        self.lack_of_room(slot)?;
        self.put_new(slot, state, Some(slot.clone()))
    }

    fn put_new(&mut self, spot: &Spot, state: State, content: Option<Spot>) -> Result<()> {
        let node = Node::new(spot, state, content, self.volume(spot)?);
        self.put(spot, Some(node)).map(drop)
    }

    /// Plays effects that bring the older content back next to where it was, if there is any to bring.
    fn play_beside(&mut self, effect: &FileEffect) -> Result<Option<Vec<FileEffect>>> {
        let (source, wanted) = match effect {
            FileEffect::Move { from, to, .. } if !to.is_kept() => (from, to),
            FileEffect::Replace { at, after, .. } => (&after.copy, at),
            _ => return Ok(None),
        };
        let (Some(found), Some(folder)) = (self.entry(source)?, wanted.parent()) else { return Ok(None) };
        let (mut to, mut attempt) = (wanted.clone(), 1);
        while self.node(&to)?.is_some() {
            let mark = if attempt == 1 { " (restored)".to_owned() } else { format!(" (restored {attempt})") };
            (to, attempt) = (folder.join(self.usable_in(&folder, wanted.name(), &mark)?), attempt + 1);
        }
        let note = (to != *wanted).then(|| "Beside the newer version".to_owned());
        let from = source.clone();
        // The hash lets a later undo tell whether the restored copy has been edited.
        let hash = if let FileEffect::Replace { .. } = effect { self.hash(&found, u64::MAX).ok() } else { None };
        let state = State { hash, ..found.state.unstamped() };
        let last = match effect {
            FileEffect::Move { purpose, .. } => {
                FileEffect::Move { from, to, state, purpose: purpose.clone(), note, ties: None }
            }
            _ => {
                let slot = source
                    .parent()
                    .unwrap_or_else(|| source.clone())
                    .join(format!("{}-beside", source.name().display()));
                FileEffect::Copy { from, to, state, slot, note }
            }
        };
        let mut effects = vec![last];
        for at in wanted.ancestors() {
            if self.node(&at)?.is_none() {
                effects.insert(0, FileEffect::MakeFolder(Folder::plain(at)));
            }
        }
        for effect in &effects {
            if self.play(effect, Occasion::Later)?.is_some() {
                return Ok(None);
            }
        }
        Ok(Some(effects))
    }
}
