//! The stages of a plan. Each is a type that only the one before it can make.

mod bind;
mod change;
mod check;
mod dependencies;
mod influence;
mod premise;
mod preview;
mod selection;
mod waves;

pub use bind::{BoundPlan, Reliance};
pub use change::{Change, State, by_domain, rehearse};
pub use check::Checked;
pub use dependencies::Missing;
pub use premise::Premise;
pub use preview::{Preview, Previewing};
pub use selection::key_of;
pub use waves::assign_waves;
