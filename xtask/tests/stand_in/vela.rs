//! An ACP agent with a login. The page that it writes is the prompt itself.

use std::{env, fs, path::PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

pub(crate) fn run(behaviour: &str, arguments: &[&str]) -> Result<()> {
    match arguments {
        ["--version"] => {
            ensure!(behaviour != "broken", "cannot start");
            println!("vela 0.9.1");
        }
        ["whoami"] => {
            println!("personal@example.org");
            eprintln!("personal@example.org");
            ensure!(behaviour != "logged-out", "not logged in");
            check_account()?;
        }
        ["agent", "run"] => serve()?,
        _ => bail!("unknown arguments: {arguments:?}"),
    }
    Ok(())
}

fn check_account() -> Result<()> {
    ensure!(PathBuf::from(env::var("HOME")?).join("vela-login").exists(), "no login");
    ensure!(env::var("VELA_PROFILE")? == "test" && env::var("OPEN_DESIGN_AMR_PROFILE")? == "test");
    ensure!(env::var("OD_NEXT_STRATEGY_ROLLOUT")? == "active");
    ensure!(env::var_os("VELA_WALLET").is_none(), "the caller's wallet got through");
    Ok(())
}

fn serve() -> Result<()> {
    check_account()?;
    let mut has_model = false;
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let parameters = &request["params"];
        let (kind, answer) = match request["method"].as_str().unwrap_or_default() {
            "initialize" => ("result", json!({ "protocolVersion": 1 })),
            "session/new" => ("result", json!({ "sessionId": "only" })),
            "session/set_model" => {
                has_model = parameters["modelId"] == "deepseek-v4-flash";
                ("result", json!({}))
            }
            "session/prompt" if has_model => {
                fs::write("index.html", parameters["prompt"][0]["text"].as_str().unwrap_or(""))?;
                ("result", json!({ "stopReason": "end_turn" }))
            }
            _ => ("error", json!({ "code": -32602, "message": "set a model first" })),
        };
        println!("{}", json!({ "jsonrpc": "2.0", "id": request["id"], kind: answer }));
    }
    Ok(())
}
