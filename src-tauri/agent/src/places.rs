//! Adding and removing what Belay may reach.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use belay_intent::{Cause, Refusal, fold};
use serde::Deserialize;
use url::Url;

use crate::error::at;
use crate::{Agent, Place, PlaceKind, Result};

/// What any place is added with.
#[derive(Clone, Default, Deserialize, ts_rs::TS)]
pub struct Naming {
    /// By default its own.
    pub name: Option<String>,
    pub read_only: bool,
}

/// What is left out comes from the provider's preset.
#[derive(Clone, Default, Deserialize, ts_rs::TS)]
pub struct MailAccount {
    pub address: String,
    pub password: String,
    pub imap: Option<String>,
    pub smtp: Option<String>,
    pub user: Option<String>,
    pub security: Option<String>,
    /// The SHA-256 of each certificate to trust in place of the system's authorities.
    pub trust: Option<String>,
}

impl Agent {
    pub fn places(&self) -> Result<Vec<Place>> {
        Ok(self.settings()?.places)
    }

    /// Adding a place again changes its name or whether it is read-only.
    pub fn add_folder(&self, path: &Path, naming: Naming) -> Result<Place> {
        let address = self.address_of(path)?;
        fs::read_dir(&address).map_err(at(path))?;
        let name = Path::new(&address).file_name().unwrap_or_default().to_string_lossy();
        self.add(Place::new(&name, PlaceKind::Folder, &address), naming, None)
    }

    /// `location` is a SQLite file or a PostgreSQL URL. A password, in the URL or beside it, goes to the secret store.
    pub fn add_database(&self, location: &str, password: Option<String>, naming: Naming) -> Result<Place> {
        if !location.contains("://") {
            let address = self.address_of(location.as_ref())?;
            let name = Path::new(&address).file_stem().unwrap_or_default().to_string_lossy();
            return self.add(Place::new(&name, PlaceKind::Database, &address), naming, None);
        }
        let wrong = || Cause::Malformed.because("Give a SQLite file, or a URL like postgres://user@host/database.");
        let mut url = Url::parse(location).ok().filter(|url| url.scheme().starts_with("postgres")).ok_or_else(wrong)?;
        let (secret, others): (Vec<_>, Vec<_>) = url.query_pairs().into_owned().partition(|(key, _)| key == "password");
        let in_url = url.password().map(|it| percent_encoding::percent_decode_str(it).decode_utf8_lossy().into_owned());
        if in_url.is_some() {
            url.set_password(None).map_err(|()| wrong())?;
        }
        url.set_query(None);
        if !others.is_empty() {
            url.query_pairs_mut().extend_pairs(others);
        }
        let password = password.or(in_url).or_else(|| secret.into_iter().map(|(_, value)| value).next());
        self.add(Place::new(url.path().trim_matches('/'), PlaceKind::Database, url.as_str()), naming, password)
    }

    pub fn add_mail(&self, account: MailAccount, naming: Naming) -> Result<Place> {
        let MailAccount { address, password, imap, smtp, user, security, trust } = account;
        let given = [("imap", imap), ("smtp", smtp), ("user", user), ("security", security), ("trust", trust)];
        let options = given
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value.filter(|it| !it.is_empty())?)))
            .collect();
        self.add(Place { options, ..Place::new(&address, PlaceKind::Mail, address.trim()) }, naming, Some(password))
    }

    /// Whoever has a webhook's URL can post to it, so settings keep only its host.
    pub fn add_webhook(&self, url: &str, style: &str, naming: Naming) -> Result<Place> {
        let host = Url::parse(url).ok().and_then(|url| url.host_str().map(str::to_owned));
        let host =
            host.ok_or_else(|| Cause::Malformed.because("Give the webhook's whole URL, starting with https://."))?;
        let address = format!("{host} #{}", &blake3::hash(url.as_bytes()).to_hex()[..6]);
        let place = Place {
            options: [("style".to_owned(), style.to_owned())].into(),
            ..Place::new(style, PlaceKind::Webhook, &address)
        };
        self.add(place, naming, Some(url.to_owned()))
    }

    /// Where a path that starts with an added folder is on this computer.
    pub fn locate(&self, path: &str) -> Result<PathBuf> {
        let (world, (place, rest)) = (self.world()?, path.split_once('/').unwrap_or((path, "")));
        let whole = Path::new(&world.place(PlaceKind::Folder, place)?.address).join(rest);
        let is_inside = Path::new(rest).components().all(|part| matches!(part, Component::Normal(_)));
        let gone = || Cause::UnknownName.because(format!("There is no {path}. Check the name.")).into();
        Some(whole).filter(|it| is_inside && it.symlink_metadata().is_ok()).ok_or_else(gone)
    }

    /// Keeps secrets in the vault that `passphrase` opens, for as long as this program runs.
    pub fn unlock_vault(&self, passphrase: String) -> Result<()> {
        if passphrase.is_empty() {
            return Err(Cause::Malformed.because("The passphrase is empty.").into());
        }
        Ok(self.secrets.unlock(passphrase.into())?)
    }

    pub fn is_vault_unlocked(&self) -> bool {
        self.secrets.is_unlocked()
    }

    fn address_of(&self, path: &Path) -> Result<String> {
        let path = match path.strip_prefix("~").ok().zip(dirs::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => path.to_owned(),
        };
        let path = fs::canonicalize(&path).map_err(at(&path))?;
        let is_own = |own: &Path| fs::canonicalize(own).is_ok_and(|own| path.starts_with(own));
        if is_own(&self.home.folder) || is_own(&self.home.models) {
            return Err(Cause::Denied.because("Belay's own folders cannot be added.").into());
        }
        let address = path.into_os_string().into_string();
        Ok(address.map_err(|_| Cause::Impossible.because("This path is not Unicode. Rename it."))?)
    }

    /// Only a place that answers is added.
    pub(crate) fn add(&self, own: Place, Naming { name, read_only }: Naming, secret: Option<String>) -> Result<Place> {
        let name = name.map_or(own.name.clone(), |name| name.trim().to_owned());
        let place = Place { name, read_only, has_secret: secret.is_some(), ..own };
        self.registry.test(&place, &belay_executor::World { secrets: Arc::new(secret.clone()), ..self.world()? })?;
        self.change_settings(|settings| {
            settings.places.retain(|other| (other.kind, &other.address) != (place.kind, &place.address));
            admit(&place, &settings.places)?;
            secret.map(|secret| self.secrets.set(&place, Some(&secret))).transpose()?;
            settings.places.push(place.clone());
            Ok(place)
        })
    }

    pub fn set_read_only(&self, name: &str, read_only: bool) -> Result<()> {
        self.change_settings(|settings| {
            settings.places.iter_mut().filter(|place| place.name == name).for_each(|place| place.read_only = read_only);
            Ok(())
        })
    }

    /// Nothing in the place is touched, and its tasks can be undone once it is added again.
    pub fn remove(&self, name: &str) -> Result<Place> {
        let place = self.change_settings(|settings| {
            let index = settings.places.iter().position(|place| fold(&place.name) == fold(name));
            let unknown =
                || Cause::UnknownName.because(format!("Nothing called “{name}” has been added. See `belay list`."));
            Ok(settings.places.remove(index.ok_or_else(unknown)?))
        })?;
        if place.has_secret {
            let left = |error| {
                belay_executor::Error::fault(format!("erase the secret of {name}, though it is removed"), error)
            };
            self.change_settings(|_| Ok(self.secrets.set(&place, None).map_err(left)?))?;
        }
        Ok(place)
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
