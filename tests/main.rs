//! End to end: the real programs, the real model and the real window. `scripts/test` sets up what they need.
#![cfg(test)]

mod chores;
mod promises;
mod support;
mod terminal;
mod walls;
mod window;
