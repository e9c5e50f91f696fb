//! Claude Code stops while tasks that it started run on.

use super::*;

impl Desk {
    fn pause(&self, kind: &str) -> Value {
        self.stop_with(
            json!({"background_tasks": [{"id": "1", "type": kind, "status": "running"}]}),
        )
    }

    fn notify(&self) {
        self.send("UserPromptSubmit", json!({"source": "system"}));
    }
}

#[test]
fn a_page_that_a_task_is_still_writing_waits_for_the_last_stop() {
    for kind in ["subagent", "workflow", "shell"] {
        let desk = Desk::at_work("claude", &[]);
        desk.put("index.html", CUT_OFF);
        assert_eq!(held(&desk.pause(kind)), [""; 0]);
        desk.notify();
        assert_eq!(held(&desk.stop()), ["index.html"], "{kind}");
    }
}

#[test]
fn a_page_that_breaks_during_the_pause_is_the_agents() {
    for (kind, source) in [("subagent", "system"), ("shell", "system"), ("shell", "user")] {
        let desk = Desk::at_work("claude", &[("index.html", GOOD)]);
        assert_eq!(desk.pause(kind), Value::Null);
        desk.put("index.html", HOPELESS);
        desk.send("UserPromptSubmit", json!({"source": source}));
        assert_eq!(held(&desk.stop()), ["index.html"]);
    }
    let desk = Desk::at_work("claude", &[]);
    desk.stop();
    desk.put("index.html", HOPELESS);
    desk.notify();
    assert_eq!(held(&desk.stop()), ["index.html"]);
}

#[test]
fn a_server_that_never_ends_does_not_switch_the_stop_off() {
    let desk = Desk::at_work("claude", &[]);
    for _ in 0..5 {
        desk.put("shell.html", HOPELESS);
        desk.write("tool.html", CUT_OFF);
        assert_eq!(held(&desk.pause("shell")), ["tool.html", "shell.html"]);
        desk.put("shell.html", GOOD);
        desk.write("tool.html", GOOD);
        assert_eq!(desk.pause("shell"), Value::Null);
        desk.prompt();
    }
}
