//! One task's effects on each database, as a whole: they are applied in one transaction, so all succeed or none does.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use belay_executor::{Effect, Error, Occasion, Phase, PlaceKind, Readiness, Result, World};

use super::connection::Database;
use super::effect::{Side, TableEffect, are_of_one_step};
use super::engine::TransactionKind;
use super::standing::Standing;

pub type Portion<'a> = &'a mut dyn FnMut(&[&TableEffect]) -> Result<()>;

/// An effect that comes down to [`TableEffect`]s.
pub trait Replayed: Effect + Sync {
    /// Whether some of them can only be checked once others have been played.
    fn build_on_each_other(_effects: &[&Self]) -> bool {
        false
    }

    /// Hands them to `each` in portions that do not depend on each other.
    fn in_portions(effects: &[&Self], each: Portion) -> Result<()>;
}

pub fn rehearse<E: Replayed>(effects: &[&E], occasion: Occasion, world: &World) -> Result<Vec<Readiness<E>>> {
    let obstacles = for_each_database(effects, world, |mut database, own| {
        // The preview has just played them in full, and triggers are not run more often than need be.
        let only_looks = (occasion == Occasion::First || !own[0].can_undo()) && !E::build_on_each_other(own);
        let outcome = if only_looks {
            database.within(TransactionKind::Read, |database| {
                E::in_portions(own, &mut |rows| database.require_before(rows).map(drop))
            })
        } else {
            E::in_portions(own, &mut |rows| {
                database.within(TransactionKind::Rehearsal, |database| database.replay(rows))
            })
        };
        match outcome {
            Err(Error::Refused(refusal)) => Ok(Some(refusal.message)),
            outcome => outcome.map(|()| None),
        }
    })?;
    Ok(obstacles.into_iter().map(|obstacle| obstacle.map_or(Readiness::Clear, Readiness::Blocked)).collect())
}

pub fn apply<E: Replayed>(effects: &[&E], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
    let done = AtomicUsize::new(0);
    let report = || tick(done.load(Ordering::Relaxed));
    let replay = |database: &mut Database, own: &[&E]| {
        E::in_portions(own, &mut |rows| {
            database.replay(rows)?;
            done.fetch_add(rows.len(), Ordering::Relaxed);
            Ok(())
        })
    };
    let apply = |mut database: Database, own: &[&E]| {
        report()?;
        database.watched(&report, |database| database.within(TransactionKind::Commit, |database| replay(database, own)))
    };
    for_each_database(effects, world, apply).map(drop)
}

pub fn probe<E: Replayed>(effects: &[&E], world: &World) -> Result<Vec<Phase>> {
    for_each_database(effects, world, |mut database, own| {
        let mut is_before = true;
        let mut is_after = true;
        database.within(TransactionKind::Read, |database| {
            E::in_portions(own, &mut |rows| {
                if !are_of_one_step(rows) {
                    is_before = is_before && database.is_at_end_of(rows, Side::Before)?;
                    is_after = is_after && database.is_at_end_of(rows, Side::After)?;
                    return Ok(());
                }
                let standing = Standing::read(database, rows)?;
                is_before = is_before && standing.obstacle(Side::Before, false).is_none();
                is_after = is_after && standing.obstacle(Side::After, false).is_none();
                Ok(())
            })
        })?;
        Ok(match (is_before, is_after) {
            (_, true) => Phase::After,
            (true, _) => Phase::Before,
            _ => Phase::Neither,
        })
    })
}

/// Gives each effect what `work` finds for its database as a whole.
fn for_each_database<E: Replayed, T: Clone>(
    effects: &[&E],
    world: &World,
    work: impl Fn(Database, &[&E]) -> Result<T>,
) -> Result<Vec<T>> {
    let mut outcomes = HashMap::new();
    let mut outcome = |name| -> Result<T> {
        if !outcomes.contains_key(name) {
            let place = world.place(PlaceKind::Database, name)?;
            place.require_writable()?;
            let own: Vec<_> = effects.iter().copied().filter(|effect| effect.unit() == Some(name)).collect();
            outcomes.insert(name, work(Database::open(place, true, world)?, &own)?);
        }
        Ok(outcomes[name].clone())
    };
    effects.iter().map(|effect| outcome(effect.unit().unwrap_or_default())).collect()
}
