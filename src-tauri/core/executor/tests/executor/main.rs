//! The executor, with the file skills on real folders.
#![cfg(test)]

mod crashes;
mod guards;
mod histories;
mod record;
