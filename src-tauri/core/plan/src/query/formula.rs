//! A formula, such as `{price} * (1 - {discount})`, is an expression with its fields in braces.

use belay_message::message;

use super::Expr;
use crate::{Cause, Refusal, notation};

impl Expr {
    pub fn of_formula(formula: &str) -> Result<Self, Refusal> {
        notation::parse_formula(formula).map_err(|refusal| match refusal.cause {
            Cause::Limit => refusal,
            _ => Cause::Malformed.because(message!("formula-malformed", formula)),
        })
    }
}
