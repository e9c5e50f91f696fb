//! The manual agrees with the binary.

use super::*;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
    blocks.filter(|it| it.0 == language).map(|it| it.1).collect()
}

#[test]
fn the_readme_shows_what_its_examples_print() {
    let readme = page("README.md");
    let sessions = blocks(&readme, "console");
    assert_eq!(sessions.len(), 2);
    for session in sessions {
        let (command, output) = session.split_once('\n').unwrap();
        let name = command.rsplit(' ').next().unwrap();
        let folder = Folder::with(&[(name, &page(&format!("examples/{name}")))]);
        let run = folder.run(command.strip_prefix("$ pagegate ").unwrap());
        assert!(run.stdout.starts_with(output.trim_end_matches("  …\n")), "{run:?}");
    }
}

#[test]
fn the_settings_that_are_shown_are_accepted() {
    let text = page("docs/reference/configuration.md");
    for settings in blocks(&text, "toml") {
        let settings = settings.replace("\n# ", "\n");
        let run = Folder::with(&[("pagegate.toml", &settings), ("a.html", WORKING)]).run("check");
        assert_eq!(run.code, 0, "{run:?}");
    }
}

#[test]
fn the_reference_of_commands_is_their_help() {
    let folder = Folder::with(&[]);
    let mut expected = "# Commands\n\nThis is what `--help` prints.\n".to_owned();
    let summary = folder.run("--help").stdout;
    let listed =
        summary.split("Commands:\n").nth(1).unwrap().lines().take_while(|it| !it.is_empty());
    let names = listed.filter_map(|it| it.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|it| !["", "help"].contains(it)).chain(["hook install"]) {
        let help = folder.run(&format!("{name} --help")).stdout;
        let help: Vec<_> = help.lines().map(str::trim_end).collect();
        expected += &format!("\n## pagegate {name}\n\n```text\n{}\n```\n", help.join("\n"));
    }
    let path = repository().join("docs/reference/commands.md");
    if std::env::var_os("PAGEGATE_WRITE_DOCS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == expected, "run this with PAGEGATE_WRITE_DOCS=1");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let folders = ["", "docs", "docs/guides", "docs/reference"].map(|it| repository().join(it));
    let files =
        folders.iter().flat_map(|it| fs::read_dir(it).unwrap()).map(|it| it.unwrap().path());
    for file in files.filter(|it| it.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&file).unwrap();
        let prose =
            text.split("```").step_by(2).flat_map(str::lines).filter(|it| !it.starts_with("    "));
        let links = prose.flat_map(|it| it.split("](").skip(1)).filter_map(|it| it.split_once(')'));
        for (link, _) in links.filter(|it| !it.0.starts_with("https://")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { file.clone() } else { file.with_file_name(path) };
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace('`', "")
            };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(target.exists() && (anchor.is_empty() || has_heading()), "{file:?}: {link}");
        }
    }
}
