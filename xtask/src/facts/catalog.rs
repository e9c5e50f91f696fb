//! The libraries that have a table.

use anyhow::Result;

use super::{
    chromium::Chromium, library::is_copy_of, npm::Package, p5, table::Facts, three,
    version::Version,
};

type Probe = fn(&mut Chromium, &Package, &mut Facts) -> Result<()>;

pub(super) struct Library {
    pub(super) package: &'static str,
    /// For a package whose manifest does not name one.
    pub(super) licence: Option<&'static str>,
    pub(super) oldest: Version,
    /// About how many versions to probe; `None` for all.
    pub(super) sample: Option<usize>,
    /// Those that pages load from, whether or not a version has them.
    pub(super) folders: &'static [&'static str],
    /// The files that pages load by a tag, in any version. Each stands for its `.min.js` too.
    builds: &'static [&'static str],
    pub(super) prerequisite: Option<Prerequisite>,
    pub(super) probe_more: Option<Probe>,
}

/// A script that the builds need before them.
#[derive(Debug, Clone, Copy)]
pub(super) enum Prerequisite {
    File(&'static str),
    /// Another package, in the same version or the last before it, and a file of it.
    Peer(&'static str, &'static str),
}

impl Library {
    const fn new(package: &'static str, oldest: Version, builds: &'static [&'static str]) -> Self {
        Self {
            package,
            licence: None,
            oldest,
            sample: Some(25),
            folders: &["build/", "dist/"],
            builds,
            prerequisite: None,
            probe_more: None,
        }
    }

    pub(super) fn is_browser_build(&self, path: &str) -> bool {
        self.builds.iter().any(|build| is_copy_of(path, build))
    }
}

pub(super) const LIBRARIES: &[Library] = &[
    Library {
        sample: None,
        folders: &["dist/", "lib/"],
        probe_more: Some(p5::probe),
        ..Library::new("p5", Version(0, 9, 0), &["lib/p5.js"])
    },
    Library {
        sample: None,
        probe_more: Some(three::probe),
        ..Library::new("three", Version(0, 100, 0), &["build/three.js"])
    },
    Library {
        folders: &["dist/", "umd/"],
        ..Library::new(
            "react",
            Version(16, 0, 0),
            &["umd/react.development.js", "umd/react.production.js", "umd/react.profiling.js"],
        )
    },
    Library {
        folders: &["dist/", "umd/"],
        prerequisite: Some(Prerequisite::Peer("react", "umd/react.development.js")),
        ..Library::new(
            "react-dom",
            Version(16, 0, 0),
            &["umd/react-dom.development.js", "umd/react-dom.production.js"],
        )
    },
    Library::new("@babel/standalone", Version(7, 0, 0), &["babel.js"]),
    Library {
        // Every minor version, since its builds were often renamed.
        sample: Some(30),
        ..Library::new(
            "chart.js",
            Version(2, 0, 0),
            &["dist/Chart.js", "dist/Chart.bundle.js", "dist/chart.js", "dist/chart.umd.js"],
        )
    },
    Library::new("d3", Version(3, 0, 0), &["d3.js", "build/d3.js", "dist/d3.js"]),
    Library {
        sample: Some(8),
        ..Library::new("plotly.js-dist-min", Version(1, 50, 0), &["plotly.js"])
    },
    Library {
        // From 4.0 the package's `exports` lead from es5/ to its root, and a CDN may follow them.
        folders: &[],
        ..Library::new("mathjax", Version(3, 0, 0), MATHJAX_BUILDS)
    },
    Library {
        prerequisite: Some(Prerequisite::File("dist/katex.js")),
        ..Library::new(
            "katex",
            Version(0, 10, 0),
            &["dist/katex.js", "dist/contrib/auto-render.js"],
        )
    },
    Library::new("matter-js", Version(0, 10, 0), &["build/matter.js"]),
    Library {
        folders: &["dist/", "lib/"],
        ..Library::new(
            "marked",
            Version(4, 0, 0),
            &["marked.js", "lib/marked.js", "lib/marked.umd.js"],
        )
    },
    Library {
        folders: &["dist/", "lib/browser/"],
        ..Library::new("mathjs", Version(6, 0, 0), &["dist/math.js", "lib/browser/math.js"])
    },
    Library::new("dat.gui", Version(0, 6, 0), &["build/dat.gui.js"]),
    Library::new("lil-gui", Version(0, 16, 0), &["dist/lil-gui.umd.js"]),
    Library {
        prerequisite: Some(Prerequisite::File("dist/gsap.js")),
        ..Library::new("gsap", Version(3, 0, 0), GSAP_BUILDS)
    },
    Library::new("jquery", Version(1, 11, 0), &["dist/jquery.js", "dist/jquery.slim.js"]),
    Library::new("tone", Version(13, 0, 0), &["build/Tone.js"]),
    Library {
        licence: Some("MIT"),
        ..Library::new("cannon", Version(0, 6, 0), &["build/cannon.js"])
    },
    Library::new("canvas-confetti", Version(1, 0, 0), &["dist/confetti.browser.js"]),
    Library::new("@tailwindcss/browser", Version(4, 0, 0), &["dist/index.global.js"]),
];

const MATHJAX_BUILDS: &[&str] = &[
    "es5/tex-chtml.js",
    "es5/tex-chtml-full.js",
    "es5/tex-mml-chtml.js",
    "es5/tex-mml-svg.js",
    "es5/tex-svg.js",
    "es5/tex-svg-full.js",
    "tex-chtml.js",
    "tex-mml-chtml.js",
    "tex-mml-svg.js",
    "tex-svg.js",
];

const GSAP_BUILDS: &[&str] = &[
    "dist/gsap.js",
    "dist/Draggable.js",
    "dist/Flip.js",
    "dist/MotionPathPlugin.js",
    "dist/ScrollToPlugin.js",
    "dist/ScrollTrigger.js",
    "dist/TextPlugin.js",
];
