//! What Belay promises, tried under kills, faults and hostile input.

mod crashes;
mod cuts;
mod faults;
mod formats;
mod gate;
mod histories;
mod oversize;
mod privacy;
mod sends;
mod stakes;
mod syncs;
