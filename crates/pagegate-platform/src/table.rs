//! Reads a generated table. Each line is `TOPIC SUBJECT NAME`, a tab and a value; a line may lack
//! the last of the three, or the last two.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

/// The values of one subject, by name.
pub(crate) type Facts = FxHashMap<&'static str, &'static str>;
type Subjects = FxHashMap<&'static str, Facts>;

pub(crate) struct Table {
    pub(crate) name: &'static str,
    text: &'static str,
    /// A page pays only for the tables that it needs.
    topics: OnceLock<FxHashMap<&'static str, Subjects>>,
}

macro_rules! table {
    ($name:literal, $file:literal) => {
        Table { name: $name, text: include_str!(concat!("../facts/", $file, ".txt")), topics: OnceLock::new() }
    };
}

pub(crate) static BROWSER: Table = table!("Chromium", "browser");

/// By their names on npm.
pub(crate) static LIBRARIES: [Table; 21] = [
    table!("@babel/standalone", "babel-standalone"),
    table!("@tailwindcss/browser", "tailwindcss-browser"),
    table!("cannon", "cannon"),
    table!("canvas-confetti", "canvas-confetti"),
    table!("chart.js", "chart.js"),
    table!("d3", "d3"),
    table!("dat.gui", "dat.gui"),
    table!("gsap", "gsap"),
    table!("jquery", "jquery"),
    table!("katex", "katex"),
    table!("lil-gui", "lil-gui"),
    table!("marked", "marked"),
    table!("mathjax", "mathjax"),
    table!("mathjs", "mathjs"),
    table!("matter-js", "matter-js"),
    table!("p5", "p5"),
    table!("plotly.js-dist-min", "plotly.js-dist-min"),
    table!("react", "react"),
    table!("react-dom", "react-dom"),
    table!("three", "three"),
    table!("tone", "tone"),
];

impl Table {
    pub(crate) fn subjects(&self, topic: &str) -> impl Iterator<Item = (&'static str, &Facts)> {
        self.topics().get(topic).into_iter().flatten().map(|(subject, facts)| (*subject, facts))
    }

    pub(crate) fn subject(&self, topic: &str, subject: &str) -> Option<(&'static str, &Facts)> {
        self.topics().get(topic)?.get_key_value(subject).map(|(subject, facts)| (*subject, facts))
    }

    pub(crate) fn facts(&self, topic: &str, subject: &str) -> Option<&Facts> {
        Some(self.subject(topic, subject)?.1)
    }

    /// The value of a line that has no name.
    pub(crate) fn value(&self, topic: &str, subject: &str) -> Option<&'static str> {
        self.facts(topic, subject)?.get("").copied()
    }

    fn topics(&self) -> &FxHashMap<&'static str, Subjects> {
        self.topics.get_or_init(|| {
            let mut topics: FxHashMap<_, Subjects> = FxHashMap::default();
            for (key, value) in self.text.lines().filter_map(|line| line.split_once('\t')) {
                let mut parts = key.splitn(3, ' ');
                let [topic, subject, name] = [(); 3].map(|()| parts.next().unwrap_or_default());
                topics.entry(topic).or_default().entry(subject).or_default().insert(name, value);
            }
            topics
        })
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}
