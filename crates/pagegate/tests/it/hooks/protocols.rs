//! The same loop in each agent's own words.

use super::*;

#[test]
fn a_fault_is_reported_after_the_write_and_at_the_stop_until_it_is_fixed() {
    for agent in AGENTS {
        let desk = Desk::at_work(agent, &[]);
        let after_write = desk.write("site/index.html", HOPELESS);
        let text = context(&after_write);
        assert!(
            text.contains("\nsite/index.html:2:27: ") && text.contains("\n     2 | "),
            "{text}"
        );
        let at_stop = desk.stop();
        assert_eq!(held(&at_stop), ["site/index.html"]);

        // Codex rejects a reply with any further key.
        let expected = if agent == "cursor" {
            json!([{"additional_context": text}, {"followup_message": at_stop["followup_message"]}])
        } else {
            let name = desk.event(["PostToolUse", "AfterTool", ""]);
            let output = json!({"hookEventName": name, "additionalContext": text});
            json!([{"hookSpecificOutput": output}, {"decision": "block", "reason": at_stop["reason"]}])
        };
        assert_eq!(json!([after_write, at_stop]), expected);

        assert_eq!(desk.write("site/index.html", GOOD), Value::Null);
        assert_eq!(desk.stop_again(), Value::Null);
        assert_eq!(files_under(&desk.project), [desk.project.join("site/index.html")]);
    }
}

#[test]
fn a_repair_is_written_and_the_agent_is_told_that_the_file_changed() {
    for agent in AGENTS {
        let desk = Desk::at_work(agent, &[]);
        let reply = desk.write("index.html", REPAIRABLE);
        assert!(context(&reply).contains("changed on disk"));
        assert!(context(&reply).ends_with("index.html:1:42: normalize_mismatched_string_quote"));
        assert_eq!((&*desk.read("index.html"), desk.stop()), (GOOD, Value::Null));
    }
}

#[test]
fn a_repeated_stop_is_let_through_and_the_user_is_told() {
    for agent in AGENTS {
        let desk = Desk::at_work(agent, &[]);
        desk.put("index.html", HOPELESS);
        assert_eq!(held(&desk.stop()), ["index.html"]);
        let reply = desk.stop_again();
        assert!(held(&reply).is_empty());
        let is_told =
            reply["systemMessage"].as_str().is_some_and(|it| it.contains("index.html:2:27"));
        assert_eq!(is_told, agent != "cursor");
    }
}

#[test]
fn a_codex_patch_names_each_file_that_it_adds_updates_or_moves() {
    let desk = Desk::at_work("codex", &[]);
    for name in ["sub/a b.html", "updated.html", "moved.html", "quoted.html"] {
        desk.put(name, HOPELESS);
    }
    let patch = "*** Begin Patch\r\n*** Add File: a b.html\r\n+*** Add File: ../quoted.html\r\n\
        *** Update File: ../updated.html\r\n*** Update File: ../gone.html\r\n\
        *** Move to: ../moved.html\r\n*** Delete File: ../deleted.html\r\n*** End Patch";
    let mut fields = json!({
        "tool_name": "apply_patch", "tool_input": {"command": patch},
        "cwd": desk.project.join("sub"), "workspace_cwd": desk.project,
    });
    let reply = desk.send("PostToolUse", fields.clone());
    let named: Vec<_> =
        context(&reply).lines().filter_map(|it| Some(it.split_once(":2:27")?.0)).collect();
    assert_eq!(named, ["moved.html", "sub/a b.html", "updated.html"]);

    fields["tool_target_is_remote"] = true.into();
    assert_eq!(desk.send("PostToolUse", fields), Value::Null);
}

#[test]
fn cursor_hears_once_after_its_tool_of_a_repair_at_its_edit() {
    let desk = Desk::at_work("cursor", &[]);
    desk.put("index.html", REPAIRABLE);
    assert_eq!(
        desk.send("afterFileEdit", json!({"file_path": desk.project.join("index.html")})),
        Value::Null
    );
    assert_eq!(desk.read("index.html"), GOOD);

    let tool = json!({"tool_name": "Write", "tool_input": {}});
    assert!(context(&desk.send("postToolUse", tool.clone())).contains("changed on disk"));
    assert_eq!(desk.send("postToolUse", tool), Value::Null);
    assert_eq!(desk.prompt(), json!({"continue": true}));
}

#[test]
fn cursor_need_not_name_its_event() {
    let desk = Desk::at_work("cursor", &[]);
    desk.put("index.html", REPAIRABLE);
    desk.send("", json!({"hook_event_name": null, "file_path": desk.project.join("index.html")}));
    assert_eq!(desk.read("index.html"), GOOD);
    desk.put("index.html", HOPELESS);
    let reply = desk.send("", json!({"hook_event_name": null, "status": "completed"}));
    assert!(held(&reply)[0].ends_with("index.html"));
}

#[test]
fn cursor_is_checked_in_every_root_and_not_restarted_after_an_abort() {
    let desk = Desk::new("cursor");
    let roots = json!([desk.project.join("a"), desk.project.join("b")]);
    desk.put("a/index.html", GOOD);
    desk.send("sessionStart", json!({"workspace_roots": roots}));
    desk.put("b/index.html", HOPELESS);
    for status in ["aborted", "error"] {
        assert_eq!(
            desk.stop_with(json!({"workspace_roots": roots, "status": status})),
            Value::Null
        );
    }
    let reply = desk.stop_with(json!({"workspace_roots": roots, "status": "completed"}));
    assert!(held(&reply)[0].ends_with("b/index.html"));
}

#[test]
fn a_codex_header_may_be_indented_but_a_line_of_context_is_none() {
    let desk = Desk::at_work("codex", &[]);
    ["a.html", "b.html"].iter().for_each(|name| desk.put(name, REPAIRABLE));
    let patch =
        "*** Begin Patch\n  *** Update File: a.html\n@@\n *** Add File: b.html\n*** End Patch";
    desk.send("PostToolUse", json!({"tool_name": "apply_patch", "tool_input": {"command": patch}}));
    assert_eq!([desk.read("a.html"), desk.read("b.html")], [GOOD, REPAIRABLE]);
}

#[test]
fn cursor_is_answered_in_its_own_form_through_claudes_settings() {
    let desk = Desk::at_work("cursor", &[]);
    desk.put("index.html", HOPELESS);
    let output = desk.run(&["hook", "claude"], &desk.payload("stop", json!({"loop_count": 0})));
    assert!(reply(&output)["followup_message"].as_str().unwrap().contains("index.html:2:"));
}

#[test]
fn a_context_stays_within_what_cursor_takes() {
    let desk = Desk::at_work("cursor", &[]);
    for number in 0..50 {
        let name = format!("{}{number}.html", "😀".repeat(50));
        desk.put(&name, HOPELESS);
        desk.send("afterFileEdit", json!({"file_path": desk.project.join(name)}));
    }
    let reply = desk.send("postToolUse", json!({"tool_name": "Read"}));
    assert!((9_000..=10_000).contains(&context(&reply).encode_utf16().count()));
}
