//! The real window.

mod asking;
mod deciding;
mod looks;
mod slips;
