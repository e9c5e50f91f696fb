//! Adds the hooks to an agent's settings, and takes them out again.
//!
//! The edits are made on a concrete syntax tree, so the order, layout and comments of everything
//! else stay as they were.

mod command;
mod file;

use std::{
    io,
    path::{Path, PathBuf},
};

pub use command::HookCommand;
use jsonc_parser::{
    ParseOptions,
    cst::{CstArray, CstInputValue as Input, CstNode, CstObject, CstRootNode},
    errors::ParseError,
};

use crate::{Agent, protocol::Moment};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Why the settings were left as they are.
#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not valid JSON")]
    Json(#[from] ParseError),
    #[error("{name} is not {expected}")]
    Shape { name: String, expected: &'static str },
    #[error("the path {} cannot be put in a command", .0.display())]
    UnusablePath(PathBuf),
    #[error("Cursor reads no project's hooks through a symbolic link, and {} is one", .0.display())]
    Linked(PathBuf),
}

/// Makes the settings at `path` call `command` at each event. `false` if they already did.
pub fn install(path: &Path, command: &HookCommand) -> Result<bool, InstallError> {
    let line = command.to_shell()?;
    let shape = |name: &str, expected| InstallError::Shape { name: name.to_owned(), expected };
    let is_cursor = command.agent == Agent::Cursor;
    if is_cursor
        && Some(path) != command.agent.user_settings().as_deref()
        && let Some(link) = path.ancestors().take(2).find(|it| it.is_symlink())
    {
        return Err(InstallError::Linked(link.to_owned()));
    }
    // Cursor would refuse the whole file for a trailing comma.
    edit(path, ParseOptions { allow_trailing_commas: !is_cursor, ..syntax() }, |root| {
        let settings = root.object_value_or_create().ok_or(shape("its content", "an object"))?;
        if is_cursor && settings.get("version").is_none() {
            settings.insert(0, "version", Input::Number("1".to_owned()));
        }
        let events = settings.object_value_or_create("hooks").ok_or(shape("hooks", "an object"))?;
        for (name, moment) in command.agent.events() {
            let entries = events.array_value_or_create(name);
            let entries = entries.ok_or_else(|| shape(&format!("hooks.{name}"), "an array"))?;
            let ours = handlers(&entries, command);
            if ours.is_empty() {
                entries.append(entry(command.agent, *moment, &line));
            }
            // The user may have tuned a matcher or a timeout, so only the command is replaced.
            for handler in ours.iter().filter(|it| command_of(it).as_ref() != Some(&line)) {
                handler.get("command").inspect(|it| it.set_value(line.as_str().into()));
            }
        }
        Ok(())
    })
}

/// Removes every form of `command` from the settings at `path`. `false` if they had none.
pub fn uninstall(path: &Path, command: &HookCommand) -> Result<bool, InstallError> {
    edit(path, syntax(), |root| {
        let events = root.object_value().and_then(|settings| settings.object_value("hooks"));
        for event in events.iter().flat_map(CstObject::properties) {
            for handler in event.array_value().iter().flat_map(|it| handlers(it, command)) {
                remove_with_emptied(handler.into());
            }
        }
        Ok(())
    })
}

/// JSON, with comments and trailing commas.
fn syntax() -> ParseOptions {
    ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    }
}

fn edit(
    path: &Path,
    options: ParseOptions,
    change: impl FnOnce(&CstRootNode) -> Result<(), InstallError>,
) -> Result<bool, InstallError> {
    let before = file::read(path)?;
    let json = before.trim_start_matches(BYTE_ORDER_MARK);
    let root = CstRootNode::parse(json, &options)?;
    change(&root)?;
    let after = format!("{}{root}", &before[..before.len() - json.len()]);
    if after != before {
        file::write(path, &after)?;
    }
    Ok(after != before)
}

/// pagegate's handlers among an event's entries. Cursor lists them directly, the others in groups.
fn handlers(entries: &CstArray, command: &HookCommand) -> Vec<CstObject> {
    let objects = |list: &CstArray| list.elements().iter().filter_map(CstNode::as_object).collect();
    let entries: Vec<_> = objects(entries);
    let all = entries.into_iter().flat_map(|entry: CstObject| match entry.array_value("hooks") {
        Some(group) => objects(&group),
        None => vec![entry],
    });
    all.filter(|handler| command_of(handler).is_some_and(|it| command.is_form_of(&it))).collect()
}

fn command_of(handler: &CstObject) -> Option<String> {
    handler.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
}

/// It sets no timeout: each agent's default is far longer than a call takes.
fn entry(agent: Agent, moment: Moment, line: &str) -> Input {
    let field = |name: &str, value: &str| (name.to_owned(), Input::from(value));
    if agent == Agent::Cursor {
        return Input::Object(vec![field("command", line)]);
    }
    let handler = Input::Object(vec![field("type", "command"), field("command", line)]);
    let mut group = vec![("hooks".to_owned(), Input::Array(vec![handler]))];
    if let Moment::AfterTool { matcher: Some(matcher) } = moment {
        group.insert(0, field("matcher", matcher));
    }
    Input::Object(group)
}

/// Removes `node`, and then each thing around it that held nothing else, not even a comment.
fn remove_with_emptied(node: CstNode) {
    let Some(parent) = node.parent() else { return };
    let siblings = parent.children();
    let is_alone = !siblings.iter().any(CstNode::is_comment)
        && match parent.as_object() {
            // A group is nothing without its handlers, whatever matcher it has.
            Some(_) if parent.parent().is_some_and(|it| it.is_array()) => true,
            Some(object) => object.properties().len() == 1,
            None => parent.as_array().is_none_or(|array| array.elements().len() == 1),
        };
    if is_alone && !parent.parent().is_some_and(|it| it.is_root()) {
        remove_with_emptied(parent.into());
    } else {
        node.remove();
    }
}
