//! Holds each label once, and each set of them, however many records have it.

use std::collections::{BTreeMap, HashMap};

use crate::read::Loose;
use crate::tally::{Digest, digest};

/// As long as a label of pagegate's own may be.
const LONGEST_TEXT: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct LabelStore {
    labels: HashMap<Digest, Label>,
    sets: HashMap<Digest, Box<[Digest]>>,
}

#[derive(Debug)]
pub(crate) struct Label {
    pub(crate) name: Box<str>,
    pub(crate) value: Box<str>,
}

impl LabelStore {
    /// Keeps those of a record's labels that are `wanted`, or all if none is named.
    pub(crate) fn add(
        &mut self,
        stored: &BTreeMap<String, Loose<'_>>,
        wanted: &[String],
    ) -> Option<Digest> {
        let cut = |text: &str| text[..text.floor_char_boundary(LONGEST_TEXT)].into();
        let mut keep = |name: &str, value: &str| {
            let key = digest((name, value));
            self.labels.entry(key).or_insert_with(|| Label { name: cut(name), value: cut(value) });
            key
        };
        let members: Box<[_]> = (stored.iter())
            .filter(|(name, _)| wanted.is_empty() || wanted.contains(name))
            .filter_map(|(name, value)| {
                Some(keep(name, &value.text().map(Into::into).or(value.id())?))
            })
            .collect();
        let key = (!members.is_empty()).then(|| digest(&members))?;
        self.sets.entry(key).or_insert(members);
        Some(key)
    }

    pub(crate) fn members(&self, set: Option<Digest>) -> &[Digest] {
        set.map_or(&[], |set| &self.sets[&set])
    }

    /// The labels of each name.
    pub(crate) fn by_name(&self) -> BTreeMap<&str, Vec<(Digest, &str)>> {
        let mut names: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, label) in &self.labels {
            names.entry(&*label.name).or_default().push((*key, &*label.value));
        }
        names
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.labels.extend(other.labels);
        self.sets.extend(other.sets);
    }
}
