use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

/// What a file in memory holds. Cloning shares it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// It has been decoded, so an encoding that it declares does not apply.
    Text(Arc<str>),
    /// It is decoded as a file on disk is.
    Bytes(Arc<[u8]>),
}

impl Content {
    /// Text is UTF-8.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    /// Equal for clones. By this a binding knows its caller's own value, and hands that back.
    pub fn address(&self) -> usize {
        self.bytes().as_ptr().addr()
    }

    /// Whatever is not UTF-8 becomes U+FFFD.
    pub fn text_of(bytes: &[u8]) -> Self {
        // The strict check is several times as fast.
        str::from_utf8(bytes).map_or_else(|_| (*String::from_utf8_lossy(bytes)).into(), Self::from)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&[u8]> for Content {
    fn from(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
        }
    }
}

/// From a string. Output that was cut off can end in half a surrogate pair, which serde_json takes
/// only when it is asked for bytes.
impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(AnyString)
    }
}

struct AnyString;

impl Visitor<'_> for AnyString {
    type Value = Content;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<Content, E> {
        Ok(text.into())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Content, E> {
        Ok(Content::text_of(bytes))
    }
}
