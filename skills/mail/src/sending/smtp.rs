//! Sending mail. Only the end of its text commits a mail, so only from then on can the outcome be unknown.

use std::time::SystemTime;

use belay_executor::{Delivery, Description, Dispatch, Impact, Outbox, Result, Role, Verb, World};
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{SmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt, Rset};
use lettre::transport::smtp::extension::{ClientId, MailParameter};
use serde::{Deserialize, Serialize};

use super::letter::{Letter, address};
use crate::account::{Account, Security};
use crate::imap::{Imap, Purpose};
use crate::{TIMEOUT, tls};

#[derive(Serialize, Deserialize)]
pub struct Outgoing {
    pub account: String,
    pub letter: Letter,
}

pub struct Smtp {
    connection: SmtpConnection,
    account: Account,
}

impl Dispatch for Outgoing {
    const DOMAIN: &'static str = "mail";

    fn describe(&self) -> Description {
        let (verb, letter) = (Verb { doing: "Send", done: "Sent" }, &self.letter);
        let whereto = (letter.recipients.len() == 1).then(|| format!("to {}", letter.recipients[0].address));
        Description {
            kind: "mail.send",
            verb,
            noun: "mail",
            count: 1,
            whereto,
            summary: letter.summary(),
            note: None,
            detail: Some(letter.detail()),
        }
    }

    fn impact(&self) -> Impact {
        Impact {
            role: Role::Send,
            places: vec![self.account.clone()],
            same_as: Some("mail.send"),
            recipients: self.letter.recipients.len(),
            ..Impact::default()
        }
    }

    fn send(all: &[&Self], world: &World, outbox: &mut dyn Outbox) -> Result<()> {
        let (mut open, mut mailbox): (Option<Smtp>, Option<Imap>) = (None, None);
        for (index, Self { account, letter }) in all.iter().enumerate() {
            let mut smtp = match open.take().filter(|smtp| smtp.account.name == *account) {
                Some(smtp) => smtp,
                None => Smtp::open(Account::writable(account, world)?)?,
            };
            let message = letter.compose(Some(SystemTime::now()), world)?;
            let delivery = smtp.deliver(letter, &message, &mut || outbox.begin(index))?;
            outbox.end(index, delivery.clone())?;
            if let Delivery::Sent { to_all, remark } = &delivery
                && let Err(error) = keep_a_copy(&mut mailbox, (account, letter, &message), world)
            {
                let remarks: Vec<_> =
                    remark.iter().cloned().chain([format!("Its copy was not saved. {error}")]).collect();
                outbox.end(index, Delivery::Sent { to_all: *to_all, remark: Some(remarks.join(" ")) })?;
            }
            open = (!matches!(delivery, Delivery::Unknown(_)) && smtp.connection.command(Rset).is_ok()).then_some(smtp);
        }
        // They are sent, whatever becomes of the goodbye.
        drop(open.map(|mut smtp| smtp.connection.quit()));
        Ok(())
    }
}

impl Smtp {
    pub fn open(account: Account) -> Result<Self> {
        let server = &account.smtp;
        let connect = |checks_later: bool| {
            // The address that it greets with says nothing about this computer.
            let (name, place) = (ClientId::default(), (&*server.host, server.port));
            let tls = || {
                TlsParameters::builder(server.host.clone())
                    .dangerous_accept_invalid_certs(checks_later)
                    .dangerous_accept_invalid_hostnames(checks_later)
                    .build()
            };
            let at_once = (server.security == Security::Tls).then(tls).transpose()?;
            let mut connection = SmtpConnection::connect(place, Some(TIMEOUT), &name, at_once.as_ref(), None)?;
            if server.security == Security::StartTls {
                connection.starttls(&tls()?, &name)?;
            }
            Ok::<_, lettre::transport::smtp::Error>(connection)
        };
        let fingerprint =
            |connection: &SmtpConnection| connection.peer_certificate().ok().map(|it| tls::fingerprint(&it));
        let mut connection = connect(!account.trusted.is_empty()).map_err(|cause| {
            let shown = (server.security != Security::None && !cause.is_timeout())
                .then(|| fingerprint(&connect(true).ok()?))
                .flatten();
            shown.map_or_else(|| server.fault(cause), |it| server.untrusted(&it))
        })?;
        let shown = fingerprint(&connection).unwrap_or_default();
        if server.security != Security::None && !account.trusted.is_empty() && !account.trusted.contains(&shown) {
            return Err(server.untrusted(&shown));
        }
        let credentials = Credentials::new(account.user.clone(), account.password.clone());
        match connection.auth(&[Mechanism::Plain, Mechanism::Login], &credentials) {
            Ok(_) => Ok(Self { connection, account }),
            Err(answer) if answer.status().is_some() => Err(account.wrong_password(server, answer)),
            Err(cause) => Err(server.fault(cause)),
        }
    }

    /// An error means that nothing was sent. `begin` is called before the first byte that could send it.
    fn deliver(&mut self, letter: &Letter, message: &[u8], begin: &mut dyn FnMut() -> Result<()>) -> Result<Delivery> {
        let server = &self.account.smtp;
        let mut say = |command: &dyn std::fmt::Display| match self.connection.command(command) {
            Ok(_) => Ok(None),
            Err(answer) if answer.status().is_some() => Ok(Some(answer.to_string())),
            Err(cause) => Err(server.fault(cause)),
        };
        let is_ascii = letter.from.is_ascii() && letter.recipients.iter().all(|it| it.address.is_ascii());
        let parameters = (!is_ascii).then_some(MailParameter::SmtpUtfEight).into_iter().collect();
        if let Some(why) = say(&Mail::new(Some(address(&letter.from)?), parameters))? {
            return Ok(Delivery::Refused(format!("{} was refused: {why}.", letter.summary())));
        }
        let (mut accepted, mut refused) = (Vec::new(), String::new());
        for recipient in &letter.recipients {
            match say(&Rcpt::new(address(&recipient.address)?, Vec::new()))? {
                None => accepted.push(recipient.address.as_str()),
                Some(why) => refused += &format!(" Not sent to {}: {why}.", recipient.address),
            }
        }
        if accepted.is_empty() {
            return Ok(Delivery::Refused(refused.trim().to_owned()));
        } else if let Some(why) = say(&Data)? {
            return Ok(Delivery::Refused(format!("{} was refused: {why}.", letter.summary())));
        }
        begin()?;
        Ok(match self.connection.message(message.strip_suffix(b"\r\n").unwrap_or(message)) {
            Ok(_) => Delivery::Sent {
                to_all: refused.is_empty(),
                remark: (!refused.is_empty()).then(|| format!("It went to {}.{refused}", accepted.join(", "))),
            },
            Err(answer) if answer.status().is_some() => {
                Delivery::Refused(format!("{} was refused: {answer}.", letter.summary()))
            }
            Err(cause) => Delivery::Unknown(cause.to_string()),
        })
    }
}

fn keep_a_copy(
    open: &mut Option<Imap>,
    (account, letter, message): (&str, &Letter, &[u8]),
    world: &World,
) -> Result<()> {
    let mut imap = match open.take().filter(|imap| imap.account.name == account) {
        Some(imap) => imap,
        None => Imap::open(Account::writable(account, world)?)?,
    };
    let sent = imap.folder_for(Purpose::Sent).map(|folder| folder.stored.clone());
    let sent = sent.ok_or_else(|| belay_executor::Error::fault("find a Sent folder", "make one"))?;
    imap.examine(&sent)?;
    // Some servers file their own copy, and Gmail does so in its own time.
    if !imap.has_labels() && imap.search(|all| all.words("HEADER Message-ID").text(&letter.id))?.is_empty() {
        imap.append(&sent, "\\Seen", jiff::Timestamp::now(), message)?;
    }
    *open = Some(imap);
    Ok(())
}
