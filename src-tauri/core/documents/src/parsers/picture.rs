//! Pictures as text recognition wants them: upright, grey and not too large.

use std::io::Cursor;

use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult};

use super::Page;

pub const LONGEST_SIDE: u32 = 3000;
/// A smaller one is an icon or a logo.
const SHORTEST_SIDE: u32 = 100;

/// A phone stores a photo as its sensor lay, and notes which way is up.
pub fn upright(bytes: &[u8]) -> ImageResult<Option<Page>> {
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from(DynamicImage::from_decoder(decoder)?.into_luma8());
    if picture.width().min(picture.height()) < SHORTEST_SIDE {
        return Ok(None);
    }
    picture.apply_orientation(orientation);
    if picture.width().max(picture.height()) > LONGEST_SIDE {
        picture = picture.resize(LONGEST_SIDE, LONGEST_SIDE, FilterType::Triangle);
    }
    Ok(Some(page(picture.width(), picture.height(), picture.into_luma8().into_raw())))
}

pub fn page(width: u32, height: u32, greys: Vec<u8>) -> Page {
    Page::Picture([format!("P5\n{width} {height}\n255\n").into_bytes(), greys].concat())
}
