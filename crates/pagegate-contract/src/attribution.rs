//! The caller's own words in a record. They are the only text that one can hold.

use std::collections::BTreeMap;

/// The most bytes of a case's id, and of a label's value.
const LONGEST_TEXT: usize = 256;
const LONGEST_NAME: usize = 64;
const MOST_LABELS: usize = 64;

/// Which task a Run belongs to, and how the caller describes it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Attribution {
    pub case_id: Option<CaseId>,
    pub labels: Labels,
}

/// Names one task. Its Runs are its first attempt and its retries.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct CaseId(String);

/// Names and values by which a report can split its figures, such as `model=x`.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub struct Labels(BTreeMap<String, String>);

impl TryFrom<String> for CaseId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        match id.len() {
            1..=LONGEST_TEXT => Ok(Self(id)),
            _ => Err(format!("a case's id must be 1 to {LONGEST_TEXT} bytes")),
        }
    }
}

impl From<CaseId> for String {
    fn from(id: CaseId) -> Self {
        id.0
    }
}

impl Labels {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// Fails, and changes nothing, if the label is not allowed or is there already.
    pub fn add(&mut self, name: &str, value: &str) -> Result<(), String> {
        if !(1..=LONGEST_NAME).contains(&name.len()) || name.contains('=') {
            Err(format!("a label's name must be 1 to {LONGEST_NAME} bytes, without `=`"))
        } else if matches!(name, "day" | "week") {
            Err(format!("a label cannot be named `{name}`, since `--by {name}` means the time"))
        } else if value.len() > LONGEST_TEXT {
            Err(format!("the value of the label {name:?} is longer than {LONGEST_TEXT} bytes"))
        } else if self.0.contains_key(name) {
            Err(format!("the label {name:?} is given twice"))
        } else if self.0.len() == MOST_LABELS {
            Err(format!("there are more than {MOST_LABELS} labels"))
        } else {
            self.0.insert(name.to_owned(), value.to_owned());
            Ok(())
        }
    }
}

impl TryFrom<BTreeMap<String, String>> for Labels {
    type Error = String;

    fn try_from(given: BTreeMap<String, String>) -> Result<Self, String> {
        let mut labels = Self::default();
        given.iter().try_for_each(|(name, value)| labels.add(name, value)).map(|()| labels)
    }
}
