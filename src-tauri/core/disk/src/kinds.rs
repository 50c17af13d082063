//! What sort of thing a file is, by its extension.

use std::collections::HashMap;
use std::sync::LazyLock;

const KINDS: &[(&str, &str)] = &[
    (
        "image",
        "jpg jpeg png gif webp heic heif avif bmp tif tiff svg dng cr2 cr3 nef nrw arw raf orf rw2 pef srw psd ico",
    ),
    ("video", "mp4 mov mkv avi webm m4v wmv mpg mpeg 3gp flv"),
    ("audio", "mp3 wav flac m4a aac ogg opus wma aiff"),
    ("document", "pdf doc docx odt rtf txt md tex epub mobi pages"),
    ("spreadsheet", "xls xlsx xlsm ods csv tsv numbers"),
    ("presentation", "ppt pptx odp"),
    ("archive", "zip tar gz tgz bz2 xz zst 7z rar"),
    ("installer", "exe msi dmg pkg deb rpm appimage apk iso"),
    ("code", "py rs js ts java cpp rb php sh sql html css json yaml yml toml xml ipynb"),
    ("other", "log tmp temp bak part crdownload ics vcf eml srt torrent sqlite db ini cfg ttf otf gpx"),
];

/// Extensions that are of no kind, and that hardly ever end a name by chance.
const OTHER_EXTENSIONS: &str =
    "bat bin cjs conf dat env htm jsonl jsx kml lock markdown mjs old orig ps1 rst scss sqlite3 tsx vtt xmp";

static BY_EXTENSION: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    KINDS.iter().flat_map(|(kind, known)| known.split(' ').map(|extension| (extension, *kind))).collect()
});

pub fn kind_of(extension: &str) -> &'static str {
    BY_EXTENSION.get(extension).unwrap_or(&"other")
}

pub fn is_known(extension: &str) -> bool {
    BY_EXTENSION.contains_key(extension) || OTHER_EXTENSIONS.split(' ').any(|known| known == extension)
}

/// Plain text under this extension would be a broken file.
pub fn is_never_text(extension: &str) -> bool {
    !matches!(kind_of(extension), "code" | "other")
        && !matches!(extension, "csv" | "md" | "svg" | "tex" | "tsv" | "txt")
}

/// These can be plain ASCII from end to end, yet hold offsets that an edit would break.
pub fn only_looks_like_text(extension: &str) -> bool {
    matches!(extension, "pdf" | "ps" | "eps")
}
