//! The messages, and their words in both languages.
#![cfg(test)]

mod completeness;
mod saying;
