//! Turns, parallel Runs and the bounded queue.

use std::fs;

use serde_json::json;

use super::harness::*;

#[test]
fn runs_in_one_project_take_turns_in_order() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    let script = |n| format!("echo start {n} >> order; sleep 0.05; echo end {n} >> order");
    let ids: Vec<_> = (0..5).map(|n| daemon.submit("p", &script(n))).collect();
    daemon.terminal(&ids[4]);
    let expected: String = (0..5).map(|n| format!("start {n}\nend {n}\n")).collect();
    assert_eq!(read(folder.join("order")), expected);
}

#[test]
fn projects_run_in_parallel_up_to_the_limit_behind_a_bounded_queue() {
    let daemon = Daemon::start("[daemon]\nmax_parallel_runs = 2\nmax_queued_runs = 2");
    let folders = ["a", "b", "c"].map(|id| daemon.project(id));
    let script = format!("echo > started\n{}", await_file("go"));
    // The second Run of `a` waits, and does not hold up `b` behind it.
    let [a, second_a, b, c] = ["a", "a", "b", "c"].map(|project| daemon.submit(project, &script));
    line_in(&folders[0].join("started"));
    line_in(&folders[1].join("started"));
    let statuses = [&a, &second_a, &b, &c].map(|id| daemon.run(id)["status"].clone());
    assert_eq!(statuses, ["running", "queued", "running", "queued"]);

    let request = json!({"projectId": "c", "message": "", "clientRequestId": "retry"});
    let refused = daemon.call("POST /api/runs", request.clone());
    assert!(refused.expect_error(429, "QUEUE_FULL").contains("max_queued_runs"));
    assert!(refused.headers.contains_key("retry-after"));

    assert_eq!(daemon.cancel(&second_a)["run"]["status"], "canceled");
    assert_eq!(daemon.events(&second_a).len(), 1);
    assert_eq!(daemon.call("POST /api/runs", request).expect(202)["reused"], false);
    fs::write(folders[1].join("go"), "").unwrap();
    line_in(&folders[2].join("started"));
    assert_eq!(daemon.run(&a)["status"], "running");
}

#[test]
fn the_default_queue_holds_a_thousand_and_lists_them_in_pages() {
    let daemon = Daemon::start("");
    daemon.project("p");
    let ids: Vec<_> = (0..=1000).map(|_| daemon.submit("p", "sleep 600")).collect();

    let (mut listed, mut after) = (Vec::new(), json!(0));
    while !after.is_null() {
        let page = daemon.get(&format!("/api/runs?projectId=p&after={after}")).expect(200);
        listed.extend(page["runs"].as_array().unwrap().iter().map(|run| run["id"].clone()));
        after = page["next"].clone();
    }
    assert_eq!(listed, ids);
    assert_eq!(daemon.get("/api/runs?projectId=q").expect(200), json!({"runs": []}));
}
