//! The reading skills on real files and mail, with a reader that does whatever a text tells it to.
#![cfg(test)]

mod orders;
mod reading;
mod scene;
