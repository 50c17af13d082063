//! Which tokens a grammar allows next. Any error ends the reply, so nothing is ever written unconstrained.

use std::sync::Arc;

use belay_message::Message;
use llama_cpp_2::model::LlamaModel;
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{ApproximateTokEnv, InferenceCapabilities, SimpleVob, TokEnv, TokRxInfo, TokTrie};
use llguidance::{Matcher, ParserFactory};

use crate::Token;
use crate::protocol::Failure;

/// Each table adds its own rules.
const MOST_ITEMS_AT_ONE_PLACE: usize = 20_000;

/// For one vocabulary.
pub struct Grammars(ParserFactory);

pub struct Constraint(Matcher);

impl Grammars {
    pub fn of(model: &LlamaModel) -> Result<Self, Failure> {
        let vocabulary = model.vocab();
        // A control token has no text, and so fits nowhere.
        let pieces: Vec<_> = vocabulary.tokens().map(|token| vocabulary.token_to_piece(token, false, None)).collect();
        let info = TokRxInfo::new(pieces.len() as u32, vocabulary.eos().0.max(0) as u32);
        Self::over(Arc::new(ApproximateTokEnv::new(TokTrie::from(&info, &pieces))))
    }

    fn over(tokens: TokEnv) -> Result<Self, Failure> {
        let mut factory = ParserFactory::new(&tokens, InferenceCapabilities::default(), &[]).map_err(broken)?;
        let limits = factory.quiet().limits_mut();
        // Its errors would quote the reply.
        limits.verbose_errors = false;
        limits.max_items_in_row = MOST_ITEMS_AT_ONE_PLACE;
        limits.step_max_items = 50 * MOST_ITEMS_AT_ONE_PLACE;
        Ok(Self(factory))
    }

    pub fn constraint(&self, grammar: &str) -> Result<Constraint, Failure> {
        let parser = self.0.create_parser(TopLevelGrammar::from_lark(grammar.to_owned())).map_err(broken)?;
        Ok(Constraint(Matcher::new(Ok(parser))))
    }
}

impl Constraint {
    /// `None` if nothing can follow.
    pub fn allowed(&mut self) -> Option<SimpleVob> {
        self.0.compute_mask().ok().filter(|tokens| !tokens.is_zero())
    }

    pub fn take(&mut self, token: Token) -> Result<(), Failure> {
        self.0.consume_token(token as u32).map_err(broken)
    }

    pub fn is_complete(&mut self) -> bool {
        self.0.is_accepting().unwrap_or(false)
    }

    /// The text that must come next.
    pub fn forced(&mut self) -> String {
        String::from_utf8(self.0.compute_ff_bytes()).unwrap_or_default()
    }

    /// How many of `tokens` could come next.
    pub fn admits(&mut self, tokens: &[Token]) -> Result<usize, Failure> {
        self.0.validate_tokens(&tokens.iter().map(|&token| token as u32).collect::<Vec<_>>()).map_err(broken)
    }
}

/// How many bytes of `text` the grammar admits. It needs no model.
pub fn admitted_bytes(grammar: &str, text: &str) -> Result<usize, crate::ModelError> {
    let mut constraint = Grammars::over(ApproximateTokEnv::single_byte_env())?.constraint(grammar)?;
    Ok(constraint.admits(&text.bytes().map(Token::from).collect::<Vec<_>>())?)
}

fn broken(cause: impl std::fmt::Display) -> Failure {
    Failure::Grammar(Message::verbatim(cause))
}
