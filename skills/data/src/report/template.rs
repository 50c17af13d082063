//! A DOCX or HTML file with `{{ placeholders }}`. What fills one is always plain text.

use belay_disk::{Location, Text, Tree, split_extension};
use belay_executor::{Error, Result, World};
use belay_message::message;
use belay_plan::{Cause, Refusal, filled, fold, placeholders};

use crate::office::{Element, Package};
use crate::sheet::in_file_named;

const MAX_BYTES: u64 = 20_000_000;

pub struct Template {
    /// With its extension.
    pub name: String,
    /// One from the templates folder has none.
    pub folder: Option<Location>,
    pub placeholders: Vec<String>,
    bytes: Vec<u8>,
}

impl Template {
    pub const EXTENSIONS: [&str; 2] = ["docx", "html"];

    pub fn may_be(name: &str) -> bool {
        Self::EXTENSIONS.iter().any(|extension| fold(split_extension(name).1).strip_prefix('.') == Some(extension))
    }

    pub fn open(path: &str, world: &World) -> Result<Self> {
        let mut template = if path.contains('/') {
            Self::in_a_place(path, world)?
        } else {
            Self::in_the_templates_folder(path, world)?
        };
        let found = std::cell::RefCell::new(Vec::new());
        template.fill(|name| {
            let mut found = found.borrow_mut();
            if !found.iter().any(|known| known == name) {
                found.push(name.to_owned());
            }
            String::new()
        })?;
        template.placeholders = found.into_inner();
        if template.placeholders.is_empty() {
            return Err(Cause::Impossible.because(message!("fill-no-gaps", path)).into());
        }
        Ok(template)
    }

    fn in_a_place(path: &str, world: &World) -> Result<Self> {
        let mut tree = Tree::new(world);
        let file = tree.existing(path)?;
        if !Self::may_be(&file.name()) || file.state.size > MAX_BYTES || !tree.is_local(&file) {
            return Err(Cause::Impossible.because(message!("fill-not-a-template", path)).into());
        }
        Ok(Self {
            name: file.name().into(),
            folder: file.location.parent(),
            placeholders: Vec::new(),
            bytes: tree.read(&file)?,
        })
    }

    fn in_the_templates_folder(name: &str, world: &World) -> Result<Self> {
        let of_the_kind = |extension| {
            world
                .templates(extension)
                .into_iter()
                .find(|own| fold(own) == fold(name))
                .map(|own| format!("{own}.{extension}"))
        };
        let folder = world.templates_folder();
        let unknown = || Cause::UnknownName.because(message!("fill-unknown-template", name, folder));
        let name = Self::EXTENSIONS.into_iter().find_map(of_the_kind).ok_or_else(unknown)?;
        let bytes = std::fs::read(folder.join(&name))
            .map_err(|cause| Error::fault(message!("disk-doing-read", path = name), cause))?;
        Ok(Self { name, folder: None, placeholders: Vec::new(), bytes })
    }

    pub fn fill(&self, value: impl Fn(&str) -> String) -> Result<Vec<u8>, Refusal> {
        let bytes = if fold(&self.name).ends_with(".docx") { self.as_docx(&value) } else { self.as_html(&value) };
        bytes.map_err(|refusal| in_file_named(&self.name, refusal))
    }

    /// A numbered character is the same in any encoding.
    fn as_html(&self, value: &dyn Fn(&str) -> String) -> Result<Vec<u8>, Refusal> {
        let text = Text::decode(&self.bytes).ok_or_else(|| Cause::Malformed.because(message!("fill-not-text")))?;
        let escaped = |letter: char| match letter {
            '&' | '<' | '>' | '"' | '\'' | '\u{80}'.. => format!("&#{};", u32::from(letter)),
            other => other.to_string(),
        };
        let page = filled(&text.content, |name| value(name).chars().map(escaped).collect());
        text.rewritten(&self.bytes, &page, &Location::place(&self.name))
    }

    fn as_docx(&self, value: &dyn Fn(&str) -> String) -> Result<Vec<u8>, Refusal> {
        let mut package = Package::open(&self.bytes)?;
        let holds_text = |name: &&String| {
            ["word/document", "word/header", "word/footer"].iter().any(|start| name.starts_with(start))
        };
        for name in package.names().iter().filter(holds_text) {
            package.change(name, |part| fill_runs(part, value))?;
        }
        package.into_bytes()
    }
}

/// Word may split a placeholder over several runs of text. Its value goes in the one where it starts.
fn fill_runs(part: &mut Element, value: &dyn Fn(&str) -> String) {
    let mut whole = String::new();
    part.visit(&mut |element| whole.extend((element.name() == "t").then(|| element.text())));
    let gaps: Vec<_> = placeholders(&whole).collect();
    let mut start = 0;
    part.visit(&mut |element| {
        if element.name() != "t" {
            return;
        }
        let run = start..start + element.text().len();
        start = run.end;
        let within = gaps[gaps.partition_point(|(gap, _)| gap.end <= run.start)..].iter();
        let mut text = String::new();
        let mut done = run.start;
        for (gap, name) in within.take_while(|(gap, _)| gap.start < run.end) {
            if gap.start >= run.start {
                text += &whole[done..gap.start];
                text += &value(name);
            }
            done = gap.end.min(run.end);
        }
        if done > run.start {
            element.set_text(&(text + &whole[done..run.end]));
            element.set("xml:space", "preserve");
        }
    });
}
