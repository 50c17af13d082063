//! The real window.

mod asking;
mod deciding;
mod looks;
mod next_steps;
mod slips;
