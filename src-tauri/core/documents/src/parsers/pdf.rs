//! A PDF's pages, as text where they have some and as pictures where they are scans.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, interpret_page,
};
use hayro::hayro_syntax::{LoadPdfError, Pdf, page};
use hayro::kurbo::{Affine, BezPath, Point, Rect};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

use super::{Page, picture};
use crate::{MAX_TEXT_BYTES, Unreadable};

const MOST_SCANS: usize = 20;
/// 300 dots an inch.
const PIXELS_IN_A_POINT: f32 = 300.0 / 72.0;
/// A scanner's app may stamp its name on the picture.
const LETTERS_OF_A_STAMP: usize = 40;
/// A glyph's own space has this many units to the height of its font.
const EM: f64 = 1000.0;

/// The text of one page, in the order in which it is drawn.
#[derive(Default)]
struct Collector {
    text: String,
    unknown_glyphs: usize,
    has_pictures: bool,
    /// Where the last glyph stood, and how wide it was.
    last: Option<(Affine, f64)>,
}

pub fn pages(bytes: Vec<u8>) -> Result<Vec<Page>, Unreadable> {
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Unreadable::Locked,
        LoadPdfError::Invalid => Unreadable::Damaged,
    })?;
    let cache = InterpreterCache::new();
    let mut collected = Vec::new();
    let mut length = 0;
    for page in pdf.pages().iter() {
        let everywhere = Rect::new(-1e5, -1e5, 1e5, 1e5);
        let mut collector = Collector::default();
        let mut context =
            Context::new(Affine::IDENTITY, everywhere, &cache, pdf.xref(), InterpreterSettings::default());
        interpret_page(page, &mut context, &mut collector);
        length += collector.text.len();
        if length > MAX_TEXT_BYTES {
            return Err(Unreadable::TooMuchText);
        }
        collected.push((page, collector));
    }
    // In a long book that is mostly text, the other pages are illustrations and are skipped.
    let scans = collected.iter().filter(|(_, collector)| collector.is_a_scan()).count();
    if scans > MOST_SCANS && 2 * scans > collected.len() {
        return Err(Unreadable::TooManyScans);
    }
    let cache = RenderCache::new();
    let page = |(page, collector): (_, Collector)| match collector.is_a_scan() && scans <= MOST_SCANS {
        true => rendered(page, &cache),
        false => Page::Text(collector.text),
    };
    Ok(collected.into_iter().map(page).collect())
}

fn rendered<'a>(page: &'a page::Page<'a>, cache: &RenderCache<'a>) -> Page {
    let (width, height) = page.render_dimensions();
    let scale = PIXELS_IN_A_POINT.min(picture::LONGEST_SIDE as f32 / width.max(height));
    let settings = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixels = hayro::render(page, cache, &InterpreterSettings::default(), &RenderSettings::default(), &settings);
    picture::page(pixels.width().into(), pixels.height().into(), pixels.data().iter().map(|pixel| pixel.g).collect())
}

impl Collector {
    /// Also if its font does not say which letters it draws.
    fn is_a_scan(&self) -> bool {
        self.has_pictures && self.text.trim().len() < LETTERS_OF_A_STAMP || 3 * self.unknown_glyphs > self.text.len()
    }

    /// A PDF stores only where each glyph is, so spaces and line ends are inferred from the gaps.
    fn separate(&mut self, place: Affine) {
        let Some((last, width)) = self.last else { return };
        let Point { x, y } = last.inverse() * place * Point::ZERO;
        if y.abs() > EM / 2.0 || x < -EM {
            self.text.push('\n');
        } else if x - width > EM / 7.0 {
            self.text.push(' ');
        }
    }
}

impl<'a> Device<'a> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let end = run.glyphs().last().map(|glyph| props.transform * glyph.transform());
        // Outlined text is drawn twice.
        if end == self.last.map(|(place, _)| place) {
            return;
        }
        for glyph in run.glyphs() {
            let place = props.transform * glyph.transform();
            self.separate(place);
            match glyph.as_unicode() {
                Some(BfString::Char(letter)) => self.text.push(letter),
                Some(BfString::String(letters)) => self.text += &letters,
                None => self.unknown_glyphs += 1,
            }
            let width = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            self.last = Some((place, width.map_or(EM, f64::from)));
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.has_pictures = true;
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
