//! The `[run]` table: the limits that every Run has, whoever starts it.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize, de};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunSettings {
    /// The time between SIGTERM and SIGKILL.
    pub grace: TimeSpan,
    /// How long after SIGKILL a process may still be there before it counts as a survivor.
    pub kill_timeout: TimeSpan,
    /// The time that the gate's worker has for one delivery.
    pub gate_timeout: TimeSpan,
    /// The resident memory that the gate's worker may use.
    pub gate_memory_mb: u64,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self {
            grace: TimeSpan::seconds(3),
            kill_timeout: TimeSpan::seconds(5),
            gate_timeout: TimeSpan::seconds(30),
            gate_memory_mb: 1024,
        }
    }
}

impl RunSettings {
    /// The longest that a healthy worker takes to settle a process tree, with room for load.
    pub(crate) fn settling_limit(&self) -> Duration {
        self.grace.0 + self.kill_timeout.0 + Duration::from_secs(10)
    }
}

/// A duration as people write it: `"90s"`, `"1h 30m"`, or a whole number of seconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TimeSpan(pub Duration);

impl TimeSpan {
    /// Anything longer means "never", and adding it to a clock could overflow.
    const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

    pub const fn seconds(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }
}

impl std::str::FromStr for TimeSpan {
    type Err = humantime::DurationError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let duration = match text.parse() {
            Ok(seconds) => Duration::from_secs(seconds),
            Err(_) => humantime::parse_duration(text)?,
        };
        Ok(Self(duration.min(Self::LONGEST)))
    }
}

impl fmt::Display for TimeSpan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(self.0).fmt(formatter)
    }
}

impl Serialize for TimeSpan {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for TimeSpan {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a duration such as \"90s\" or \"10m\"")]
        enum Written {
            Seconds(u64),
            Text(String),
        }

        match Written::deserialize(deserializer)? {
            Written::Seconds(seconds) => seconds.to_string().parse(),
            Written::Text(text) => text.parse(),
        }
        .map_err(de::Error::custom)
    }
}
