//! What Belay promises, tried under kills, faults and hostile input.

mod crashes;
mod faults;
mod formats;
mod oversize;
mod privacy;
mod stakes;
mod syncs;
