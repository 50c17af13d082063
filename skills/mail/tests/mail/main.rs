//! The mail skills behind a real executor, on the Dovecot and the SMTP server that scripts/test starts.
#![cfg(test)]

mod accounts;
mod filing;
mod finding;
mod labels;
mod meddler;
mod scene;
mod sending;
mod tasks;
mod webhooks;
