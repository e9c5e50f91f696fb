//! Claude Code's `cwd` follows the agent, while its project stays.

use super::*;

fn desk_with(files: &[(&str, &str)]) -> Desk {
    let mut desk = Desk::new("claude");
    desk.variables.push(("CLAUDE_PROJECT_DIR", desk.project.clone()));
    files.iter().for_each(|(name, text)| desk.put(name, text));
    desk.prompt();
    desk
}

#[test]
fn a_stop_from_another_folder_judges_that_and_the_project() {
    let desk = desk_with(&[("../sibling/notes.txt", "")]);
    desk.put("index.html", HOPELESS);
    desk.put("../sibling/other.html", HOPELESS);
    let reply = desk.stop_with(json!({"cwd": desk.project.join("../sibling")}));
    let page = desk.project.canonicalize().unwrap().join("index.html");
    assert_eq!(held(&reply), [page.to_str().unwrap(), "other.html"]);
}

#[test]
fn in_a_new_worktree_only_what_differs_from_the_project_is_the_agents() {
    let checkout = [
        ("old.html", HOPELESS),
        ("untouched.html", REPAIRABLE),
        ("edited.html", HOPELESS),
        ("pagegate.toml", "exclude = ['/vendor.html']"),
    ];
    let desk = desk_with(&[&checkout[..], &[(".git/HEAD", "")]].concat());
    let put = |name: &str, text: &str| desk.put(&format!(".claude/worktrees/x/{name}"), text);
    put(".git", "gitdir: ../../../.git/worktrees/x");
    checkout.iter().for_each(|(name, text)| put(name, text));
    put("edited.html", &format!("{HOPELESS}\n<p>more"));
    put("vendor.html", HOPELESS);
    put("src/index.html", HOPELESS);
    desk.put(".claude/worktrees/of-another-session/index.html", HOPELESS);

    let reply = desk.stop_with(json!({"cwd": desk.project.join(".claude/worktrees/x/src")}));
    assert_eq!((held(&reply), &reply["systemMessage"]), (vec!["index.html"], &Value::Null));
    assert_eq!(desk.read(".claude/worktrees/x/untouched.html"), REPAIRABLE);
    assert_eq!(held(&desk.stop()), [".claude/worktrees/x/src/index.html"]);
}

#[test]
fn a_worktree_or_a_folder_counts_alike_whether_it_is_ignored_or_not() {
    for top in ["trees/x", "visible"] {
        let desk =
            desk_with(&[(".git/HEAD", ""), (".gitignore", "trees/"), ("old.html", REPAIRABLE)]);
        for (name, text) in [(".git", ""), ("old.html", REPAIRABLE), ("new.html", HOPELESS)] {
            desk.put(&format!("{top}/{name}"), text);
        }
        assert_eq!(held(&desk.stop_with(json!({"cwd": desk.project.join(top)}))), ["new.html"]);
        assert_eq!(desk.read(&format!("{top}/old.html")), REPAIRABLE);
    }
}

#[test]
fn a_stop_from_above_the_project_leaves_its_neighbours_alone() {
    let desk = desk_with(&[]);
    desk.put("index.html", HOPELESS);
    desk.put("../other/index.html", REPAIRABLE);
    assert_eq!(held(&desk.stop_with(json!({"cwd": desk.home.path()}))), ["my project/index.html"]);
    assert_eq!(desk.read("../other/index.html"), REPAIRABLE);
}

#[test]
fn a_resumed_session_still_answers_for_its_interrupted_turn() {
    let desk = desk_with(&[]);
    desk.put("index.html", HOPELESS);
    desk.send("SessionStart", json!({"source": "resume"}));
    desk.prompt();
    assert_eq!(held(&desk.stop()), ["index.html"]);
}
