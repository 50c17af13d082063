//! The stages of a plan. Each is a type that only the one before it can make.

mod bind;
mod change;
mod check;
mod preview;
mod sway;
mod waves;

pub use change::{Change, State, by_domain, rehearse};
pub use check::Checked;
pub use preview::{Preview, Previewing};
pub use waves::assign_waves;
