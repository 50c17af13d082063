//! Adding and removing what Belay may reach.

use std::fs;
use std::path::Path;

use belay_intent::{Cause, Refusal, fold};

use crate::error::at;
use crate::{Agent, Place, PlaceKind, Result};

impl Agent {
    pub fn places(&self) -> Result<Vec<Place>> {
        Ok(self.settings()?.places)
    }

    /// Adding a folder again changes its name or whether it is read-only.
    pub fn add_folder(&self, path: &Path, name: Option<&str>, read_only: bool) -> Result<Place> {
        let path = match path.strip_prefix("~").ok().zip(dirs::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => path.to_owned(),
        };
        let path = fs::canonicalize(&path).map_err(at(&path))?;
        fs::read_dir(&path).map_err(at(&path))?;
        let is_own = |own: &Path| fs::canonicalize(own).is_ok_and(|own| path.starts_with(own));
        if is_own(&self.home.folder) || is_own(&self.home.models) {
            return Err(Cause::Denied.because("Belay's own folders cannot be added.").into());
        }
        let address =
            path.to_str().ok_or_else(|| Cause::Impossible.because("This folder's path is not Unicode. Rename it."))?;
        let name = name.or_else(|| path.file_name()?.to_str()).unwrap_or_default();
        self.add(Place {
            name: name.trim().to_owned(),
            kind: PlaceKind::Folder,
            address: address.to_owned(),
            read_only,
        })
    }

    pub(crate) fn add(&self, place: Place) -> Result<Place> {
        self.change_settings(|settings| {
            settings.places.retain(|other| (other.kind, &other.address) != (place.kind, &place.address));
            admit(&place, &settings.places)?;
            settings.places.push(place.clone());
            Ok(place)
        })
    }

    /// Nothing in the place is touched, and its tasks can be undone once it is added again.
    pub fn remove(&self, name: &str) -> Result<Place> {
        self.change_settings(|settings| {
            let index = settings.places.iter().position(|place| fold(&place.name) == fold(name));
            let unknown =
                || Cause::UnknownName.because(format!("Nothing called “{name}” has been added. See `belay list`."));
            Ok(settings.places.remove(index.ok_or_else(unknown)?))
        })
    }
}

fn admit(place: &Place, others: &[Place]) -> Result<(), Refusal> {
    let name = &place.name;
    if matches!(&**name, "" | "." | "..")
        || name.starts_with(':')
        || name.contains(|it: char| it == '/' || it.is_control())
    {
        return Err(Cause::Malformed.because(format!("“{name}” cannot be a place's name. Give another with --name.")));
    }
    let is_inside = |inner: &Place, outer: &Place| Path::new(&inner.address).starts_with(&outer.address);
    for other in others {
        if fold(&other.name) == fold(name) {
            return Err(
                Cause::Ambiguous.because(format!("{} is already called “{name}”. Give another name.", other.address))
            );
        }
        // One file under two names could be read-only under one and changed under the other.
        if (place.kind, other.kind) == (PlaceKind::Folder, PlaceKind::Folder)
            && (is_inside(place, other) || is_inside(other, place))
        {
            return Err(Cause::Ambiguous.because(format!("This folder overlaps {}. Keep one of the two.", other.name)));
        }
    }
    Ok(())
}
