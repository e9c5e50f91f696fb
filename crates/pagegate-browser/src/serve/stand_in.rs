//! What a page gets for its looks where they are out of reach. A failure would stop a preloader,
//! and drawing a broken image throws.

use super::Answer;

const IMAGE_SIZE: u32 = 256;
const SAMPLES_A_SECOND: u32 = 8000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StandIn {
    Image,
    /// For a video too.
    Sound,
    StyleSheet,
}

impl StandIn {
    /// For a file that the page's code fetches, as game engines do.
    pub(super) fn for_path(path: &str) -> Option<Self> {
        let kind = mime_guess::from_path(path).first()?;
        match (kind.type_().as_str(), kind.subtype().as_str()) {
            // Code may parse an SVG file, or a texture in a format of its own.
            ("image", "png" | "jpeg" | "gif" | "webp" | "avif") => Some(Self::Image),
            ("audio", "mpeg" | "ogg" | "wav" | "m4a") => Some(Self::Sound),
            _ => None,
        }
    }

    pub(super) fn answer(self) -> Answer {
        let (content_type, body) = match self {
            Self::Image => ("image/png", grey_square().expect("it is written to memory")),
            Self::Sound => ("audio/wav", second_of_silence()),
            Self::StyleSheet => ("text/css", Vec::new()),
        };
        Answer::Content { content_type: content_type.to_owned(), body }
    }
}

fn grey_square() -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, IMAGE_SIZE, IMAGE_SIZE).write_header()?;
    writer.write_image_data(&[0xc0; (IMAGE_SIZE * IMAGE_SIZE) as usize])?;
    writer.finish()?;
    Ok(bytes)
}

/// A WAV file with one channel of 8-bit samples.
fn second_of_silence() -> Vec<u8> {
    let [size, length] = [SAMPLES_A_SECOND, SAMPLES_A_SECOND + 36].map(u32::to_le_bytes);
    let format = [&b"fmt \x10\0\0\0\x01\0\x01\0"[..], &size, &size, b"\x01\0\x08\0"].concat();
    [&b"RIFF"[..], &length, b"WAVE", &format, b"data", &size, &[0x80; SAMPLES_A_SECOND as usize]]
        .concat()
}
