//! What another agent may do: propose, and follow its own proposals.

use belay_executor::{Error, Proposal};
use serde_json::{Value as Json, json};

use crate::{Agent, Caller, Consent, Report, Result, Unattended};

impl Agent {
    /// Their names and kinds, without their addresses.
    pub fn places_for(&self, peer: &str) -> Result<Json> {
        let places = self.world()?.as_seen_by(peer).places;
        Ok(places
            .iter()
            .map(|place| json!({"name": place.name, "kind": place.kind, "read_only": place.read_only}))
            .collect())
    }

    /// What only reads is answered. A change waits for a person.
    pub fn propose_for(&self, peer: &str, plan: &Json, request: String) -> Result<Report> {
        let proposal = Proposal { request, by: Some(peer.to_owned()), ..Proposal::default() };
        self.execute_as(Caller::Agent, self.proposing(plan.to_string().as_bytes(), proposal, Consent::Ask), &Unattended)
    }

    /// Only of its own tasks, and only while it may still see their places.
    pub fn status_for(&self, peer: &str, id: &str) -> Result<Report> {
        let task = self.tasks.get(id)?;
        let world = self.world()?.as_seen_by(peer);
        let mut reached = task.reach.iter().flat_map(|touch| &touch.places);
        let is_granted = reached.all(|name| world.places.iter().any(|place| place.id == task.places.id_of(name)));
        let is_its_own = task.caller == Caller::Agent && task.by.as_deref() == Some(peer);
        if !(is_its_own && is_granted) {
            return Err(Error::NoSuchTask(id.to_owned()).into());
        }
        self.show(id, self.first_page())
    }
}
