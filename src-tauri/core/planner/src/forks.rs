//! The replies that the model has not written yet, as the places where those that it has written could have gone otherwise.

use belay_model::{Choice, Token, Written};

/// A less likely reply is not worth the time that writing it takes.
const LEAST_FOR_A_FORK: f32 = 0.02;

/// The start of a reply, with a rival in the place of a token where the model wavered.
#[derive(Clone, Debug, Default)]
pub struct Fork {
    pub begun: Vec<Choice>,
    pub probability: f32,
}

#[derive(Debug, Default)]
pub struct Forks {
    open: Vec<Fork>,
    /// The probability of the replies that the grammar ruled out on the way.
    pub ruled_out: f32,
}

impl Fork {
    /// `so_far` is the probability of the choices before `at`.
    pub fn at(written: &Written, at: usize, (token, probability): (Token, f32), so_far: f32) -> Self {
        let rival = Choice { token, probability, rivals: Vec::new(), ..written.choices[at] };
        Self { begun: [&written.choices[..at], &[rival]].concat(), probability: so_far * probability }
    }
}

impl Forks {
    /// Those of `written` after the `given` choices that it was made to start with, and only at choices that matter.
    pub fn add(&mut self, written: &Written, given: usize, matters: impl Fn(&Choice) -> bool) {
        let mut so_far = 1.0;
        for (at, choice) in written.choices.iter().enumerate().filter(|(_, choice)| matters(choice)) {
            if at >= given {
                self.ruled_out += so_far * choice.ruled_out;
                let likely = choice.rivals.iter().filter(|(_, probability)| so_far * probability >= LEAST_FOR_A_FORK);
                self.open.extend(likely.map(|rival| Fork::at(written, at, *rival, so_far)));
            }
            so_far *= choice.probability;
        }
    }

    pub fn take_likeliest(&mut self) -> Option<Fork> {
        self.open.sort_by(|a, b| a.probability.total_cmp(&b.probability));
        self.open.pop()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choice(token: Token, probability: f32, rivals: &[(Token, f32)]) -> Choice {
        Choice { token, start: 0, probability, rivals: rivals.to_vec(), ruled_out: 0.125 }
    }

    #[test]
    fn forks_of_forks_come_in_order_of_probability_and_none_comes_twice() {
        let written = |choices: [Choice; 2]| Written { choices: choices.into(), ..Written::default() };
        let next = |forks: &mut Forks| Some(Vec::from_iter(forks.take_likeliest()?.begun.iter().map(|own| own.token)));
        let mut forks = Forks::default();
        let first = written([choice(1, 0.5, &[(2, 0.25), (3, 0.0625)]), choice(4, 0.75, &[(5, 0.03125)])]);
        forks.add(&first, 0, |_| true);
        assert_eq!(forks.ruled_out, 0.1875);
        assert_eq!(next(&mut forks), Some(vec![2]));
        forks.add(&written([choice(2, 0.25, &[(3, 0.0625)]), choice(6, 0.5, &[(7, 0.375)])]), 1, |_| true);
        assert_eq!([(); 3].map(|()| next(&mut forks)), [Some(vec![2, 7]), Some(vec![3]), None]);
    }
}
