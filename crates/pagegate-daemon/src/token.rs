//! Bearer tokens.

use subtle::ConstantTimeEq;
use uuid::Uuid;

/// A secret. It has no `Debug`, so that it cannot slip into a log.
pub(crate) struct Token(String);

impl Token {
    const LENGTH: usize = 64;

    /// 244 bits from the system's random source.
    pub(crate) fn generate() -> Self {
        Self(format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple()))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let is_token = text.len() == Self::LENGTH && text.bytes().all(|c| c.is_ascii_hexdigit());
        is_token.then(|| Self(text.to_owned()))
    }

    pub(crate) fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}
