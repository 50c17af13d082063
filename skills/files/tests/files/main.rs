//! The file skills through the real executor, on real folders.
#![cfg(test)]

mod archives;
mod changing;
mod crashes;
mod dates;
mod exactness;
mod finding;
mod guards;
mod histories;
mod impacts;
mod random_plans;
mod record;
mod scene;
mod together;
mod undoing;
