//! Passwords: in the system keyring or, given a passphrase, in an encrypted vault. Never in plain text.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use age::scrypt;
use age::secrecy::SecretString;
use belay_executor::{Error, Place, Result, Secrets};
use belay_intent::Cause;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::home::{if_there, write_whole};
use crate::{Home, locked};

const FORMAT: u32 = 1;
/// 2^17 rounds of scrypt and 128 MB. Every command that connects pays it once.
const WORK_FACTOR: u8 = 17;
const USE_THE_VAULT: &str = "give a passphrase for Belay's own vault (BELAY_PASSPHRASE, or Settings in the window)";

pub struct SecretStore {
    vault: PathBuf,
    passphrase: Mutex<Option<SecretString>>,
    /// The vault's bytes when it was last opened, and what they hold.
    opened: Mutex<Option<(Vec<u8>, Vault)>>,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum VaultState {
    Unused,
    Locked,
    Unlocked,
}

#[derive(Clone, Serialize, Deserialize)]
struct Vault {
    format: u32,
    /// By the address of their place.
    secrets: BTreeMap<String, String>,
}

impl SecretStore {
    pub fn new(home: &Home) -> Self {
        Self {
            vault: home.folder.join("vault.age"),
            passphrase: Mutex::new(home.passphrase.clone()),
            opened: Mutex::default(),
        }
    }

    /// From now on secrets go to the vault. The passphrase must open it, if there is one.
    pub fn unlock(&self, passphrase: SecretString) -> Result<()> {
        *locked(&self.opened) = None;
        self.open(&passphrase).map(|_| *locked(&self.passphrase) = Some(passphrase))
    }

    pub fn vault_state(&self) -> VaultState {
        match *locked(&self.passphrase) {
            Some(_) => VaultState::Unlocked,
            None if self.vault.exists() => VaultState::Locked,
            None => VaultState::Unused,
        }
    }

    /// `None` forgets it. The caller holds the settings' lock.
    pub fn set(&self, place: &Place, secret: Option<&str>) -> Result<()> {
        let Some(passphrase) = locked(&self.passphrase).clone() else {
            let outcome = self
                .entry(place)
                .and_then(|entry| secret.map_or_else(|| entry.delete_credential(), |it| entry.set_password(it)));
            return outcome.map_err(keyring_fault);
        };
        let mut vault = self.open(&passphrase)?;
        vault.secrets.remove(&place.address);
        vault.secrets.extend(secret.map(|secret| (place.address.clone(), secret.to_owned())));
        let mut recipient = scrypt::Recipient::new(passphrase);
        recipient.set_work_factor(WORK_FACTOR);
        let sealed = age::encrypt(&recipient, &serde_json::to_vec(&vault)?)
            .map_err(|cause| Error::fault("seal the vault", cause))?;
        write_whole(&self.vault, &sealed).map_err(|cause| Error::fault("save the vault", cause))?;
        *locked(&self.opened) = Some((sealed, vault));
        Ok(())
    }

    fn open(&self, passphrase: &SecretString) -> Result<Vault> {
        let sealed = if_there(fs::read(&self.vault)).map_err(|cause| Error::fault("read the vault", cause))?;
        let Some(sealed) = sealed else { return Ok(Vault { format: FORMAT, secrets: BTreeMap::new() }) };
        let mut opened = locked(&self.opened);
        if let Some((_, vault)) = opened.as_ref().filter(|(known, _)| *known == sealed) {
            return Ok(vault.clone());
        }
        let mut identity = scrypt::Identity::new(passphrase.clone());
        identity.set_max_work_factor(WORK_FACTOR + 3);
        let wrong =
            |_| Cause::Denied.because("The passphrase does not open the vault, or the vault is damaged. Try another.");
        let vault = serde_json::from_slice::<Vault>(&age::decrypt(&identity, &sealed).map_err(wrong)?).ok();
        let vault = vault
            .filter(|vault| vault.format == FORMAT)
            .ok_or_else(|| Error::fault("open the vault", "it needs a newer Belay"))?;
        Ok(opened.insert((sealed, vault)).1.clone())
    }

    fn entry(&self, place: &Place) -> keyring::Result<keyring::Entry> {
        let name = blake3::hash(format!("{} {}", self.vault.display(), place.address).as_bytes());
        keyring::Entry::new("belay", &format!("secret {}", &name.to_hex()[..16]))
    }
}

impl Secrets for SecretStore {
    fn of(&self, place: &Place) -> Result<Option<String>> {
        let secret = match locked(&self.passphrase).clone() {
            _ if !place.has_secret => return Ok(None),
            Some(passphrase) => self.open(&passphrase)?.secrets.remove(&place.address),
            None => match self.entry(place).and_then(|entry| entry.get_password()) {
                Err(keyring::Error::NoEntry) => None,
                outcome => Some(outcome.map_err(keyring_fault)?),
            },
        };
        let lost =
            || Error::fault(format!("find the secret of {}", place.name), format!("add it again, or {USE_THE_VAULT}"));
        secret.map(Some).ok_or_else(lost)
    }
}

fn keyring_fault(cause: keyring::Error) -> Error {
    Error::fault("use the system keyring", format!("{cause}. Unlock it, or {USE_THE_VAULT}"))
}
