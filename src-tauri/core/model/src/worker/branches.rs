//! Keeps several continuations of the prompt in the attention cache, so that a search can return to any of them.

use crate::Token;

pub const BRANCHES: usize = 12;

/// Which tokens each of llama.cpp's sequences holds.
#[derive(Default)]
pub struct Branches {
    held: [Vec<Token>; BRANCHES],
    last_used: [u64; BRANCHES],
    clock: u64,
}

/// How to make one sequence hold the wanted tokens: take the first `shared` from `source`, and decode the rest.
#[derive(Debug, PartialEq)]
pub struct Reuse {
    pub source: usize,
    pub target: usize,
    pub shared: usize,
}

impl Branches {
    /// The last token is always left to decode, because only decoding yields what follows it.
    pub fn claim(&mut self, wanted: &[Token]) -> Reuse {
        let reusable = &wanted[..wanted.len().saturating_sub(1)];
        let shared_with = |branch: usize| self.held[branch].iter().zip(reusable).take_while(|(a, b)| a == b).count();
        let source = (0..BRANCHES).rev().max_by_key(|&branch| shared_with(branch)).unwrap_or(0);
        let shared = shared_with(source);
        let stalest = (0..BRANCHES).min_by_key(|&branch| self.last_used[branch]).unwrap_or(0);
        let target = if shared == self.held[source].len() { source } else { stalest };
        self.clock += 1;
        self.last_used[target] = self.clock;
        self.held[target] = wanted.to_vec();
        Reuse { source, target, shared }
    }

    /// At most this many tokens are held after the first `length`.
    pub fn held_beyond(&self, length: usize) -> usize {
        self.held.iter().map(|tokens| tokens.len().saturating_sub(length)).sum()
    }

    /// Forgets all but the first `length` tokens of every branch.
    pub fn truncate(&mut self, length: usize) {
        self.held.iter_mut().for_each(|tokens| tokens.truncate(length));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_is_extended_in_place_and_forked_when_the_search_turns_back() {
        let mut branches = Branches::default();
        assert_eq!(branches.claim(&[1, 2]), Reuse { source: 0, target: 0, shared: 0 });
        assert_eq!(branches.claim(&[1, 2, 3, 4]), Reuse { source: 0, target: 0, shared: 2 });
        assert_eq!(branches.claim(&[1, 2, 9]), Reuse { source: 0, target: 1, shared: 2 });
        assert_eq!(branches.claim(&[1, 2, 3, 4, 5]), Reuse { source: 0, target: 0, shared: 4 });
    }
}
