//! Reading a text and replying to it, always with the likeliest token, so that one text gives one reply.

use std::path::Path;

use llama_cpp_2::token::LlamaToken;

use super::{ASIDE, Session};
use crate::protocol::{Failure, Reading, Reply};
use crate::{Prompt, Token};

/// No run of this many tokens may come twice, since a small model can otherwise repeat itself to the limit.
const LONGEST_REPEAT: usize = 12;

impl Session<'_> {
    pub fn write(&mut self, reading: &Reading, most_tokens: usize, say: impl Fn(&Reply)) -> Result<Reply, Failure> {
        let (tokens, last) = self.take_in(reading, most_tokens, &say)?;
        self.go_on(tokens, last, 0, most_tokens, say)
    }

    /// `prompt` stays in a sequence of its own, beside the planner's.
    pub fn reply(
        &mut self,
        prompt: &Prompt,
        cache: &Path,
        request: &str,
        most_tokens: usize,
        say: impl Fn(&Reply),
    ) -> Result<Reply, Failure> {
        let layout = self.template()?.lay_out(prompt).map_err(Failure::during("its chat template is broken"))?;
        let opening = self.tokenise_opening(&layout.before_request);
        let tokens =
            [&opening[..], &self.tokenise_text(request), &self.tokenise_template(&layout.before_reply)].concat();
        self.forget_request();
        self.require_room(self.prompt_length + tokens.len() + most_tokens)?;
        if self.aside != opening {
            self.recall(&opening, cache, ASIDE, |done, total| say(&Reply::Progress { done, total }))?;
            self.aside = opening;
        }
        let last = self.decode(&tokens, self.aside.len(), ASIDE, |_, _| ())?;
        self.go_on(tokens, last, ASIDE, most_tokens, say)
    }

    fn go_on(
        &mut self,
        mut tokens: Vec<Token>,
        mut last: i32,
        branch: usize,
        most_tokens: usize,
        say: impl Fn(&Reply),
    ) -> Result<Reply, Failure> {
        let (start, mut bytes) = (tokens.len(), Vec::new());
        loop {
            let logits = self.context.get_logits_ith(last);
            let token = likeliest(logits, 0..logits.len() as Token)?;
            let (vocabulary, text) = (self.model.vocab(), String::from_utf8_lossy(&bytes).into_owned());
            if token == self.end_of_turn || vocabulary.is_eog(LlamaToken(token)) {
                return Ok(Reply::Written(text));
            }
            tokens.push(token);
            if tokens.len() - start > most_tokens || repeats(&tokens[start..]) {
                return Ok(Reply::Written(text + " …"));
            }
            bytes.extend(vocabulary.token_to_piece(LlamaToken(token), false, None));
            say(&Reply::Writing(text));
            last = self.decode(&tokens, tokens.len() - 1, branch, |_, _| ())?;
        }
    }

    /// Only tokens that continue one of `choices` are allowed, until one choice is left. Any spelling in tokens and
    /// either case will do, since the model that means "Invoices" starts with the one token "invoice".
    pub fn choose(&mut self, reading: &Reading, choices: &[String], say: impl Fn(&Reply)) -> Result<Reply, Failure> {
        let vocabulary = self.model.vocab();
        let pieces: Vec<_> = vocabulary
            .tokens()
            .map(|token| vocabulary.token_to_piece(token, false, None).to_ascii_lowercase())
            .collect();
        let mut left: Vec<_> = choices.iter().map(|it| it.to_ascii_lowercase().into_bytes()).enumerate().collect();
        let (mut tokens, mut last) = self.take_in(reading, choices.iter().map(String::len).max().unwrap_or(0), &say)?;
        loop {
            let logits = self.context.get_logits_ith(last);
            let piece = |token: Token| pieces.get(token as usize).map_or(&[][..], Vec::as_slice);
            let fits = |token: &Token| {
                !piece(*token).is_empty() && left.iter().any(|(_, rest)| rest.starts_with(piece(*token)))
            };
            // "Tax" is the choice unless the model goes on to "Tax 2024" by itself.
            if let Some((whole, _)) = left.iter().find(|(_, rest)| rest.is_empty())
                && !fits(&likeliest(logits, 0..logits.len() as Token)?)
            {
                return Ok(Reply::Chosen(*whole));
            }
            let token = likeliest(logits, (0..logits.len() as Token).filter(fits))?;
            left = left
                .iter()
                .filter_map(|(index, rest)| Some((*index, rest.strip_prefix(piece(token))?.to_vec())))
                .collect();
            if let [(only, _)] = left[..] {
                return Ok(Reply::Chosen(only));
            }
            tokens.push(token);
            last = self.decode(&tokens, tokens.len() - 1, 0, |_, _| ())?;
        }
    }

    /// The text takes the place of the planner's prompt, so that reading needs no memory of its own.
    fn take_in(&mut self, reading: &Reading, room: usize, say: &impl Fn(&Reply)) -> Result<(Vec<Token>, i32), Failure> {
        let layout =
            self.template()?.lay_out(&reading.prompt).map_err(Failure::during("its chat template is broken"))?;
        let tokens = [
            self.tokenise_opening(&layout.before_request),
            self.tokenise_text(&reading.text),
            self.tokenise_template(&layout.before_reply),
            self.tokenise_text(&reading.reply_opens),
        ]
        .concat();
        self.require_room(tokens.len() + room)?;
        self.context.clear_kv_cache();
        (self.branches, self.prompt_length, self.aside) = Default::default();
        let last = self.decode(&tokens, 0, 0, |done, total| say(&Reply::Progress { done, total }))?;
        Ok((tokens, last))
    }
}

fn likeliest(logits: &[f32], allowed: impl Iterator<Item = Token>) -> Result<Token, Failure> {
    let scored = allowed.filter_map(|token| Some((token, *logits.get(token as usize).filter(|it| it.is_finite())?)));
    let best = scored.max_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(token, _)| token).ok_or_else(|| Failure::Unusable("its weights are damaged".into()))
}

fn repeats(tokens: &[Token]) -> bool {
    let mut runs = tokens.windows(LONGEST_REPEAT);
    runs.next_back().is_some_and(|latest| runs.any(|earlier| earlier == latest))
}
