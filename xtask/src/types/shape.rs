//! The wire types, in terms that both languages have.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use pagegate_contract::api::{
    AgentOutput, AppConfig, CreateProject, CreateRun, ErrorBody, EventKind, Run, ToolCheck,
};
use pagegate_contract::embed::{Input, Options, Verdict};
use serde_json::Value;
use utoipa::OpenApi;

/// What the packages take and give.
#[derive(OpenApi)]
#[openapi(components(schemas(Options, Verdict)))]
pub(super) struct Calls;

/// The same, and the daemon's own types.
#[derive(OpenApi)]
#[openapi(components(schemas(
    AgentOutput,
    AppConfig,
    CreateProject,
    CreateRun,
    ErrorBody,
    EventKind,
    Input,
    Options,
    Run,
    ToolCheck,
    Verdict
)))]
pub(super) struct Everything;

pub(super) struct Definition {
    pub(super) name: String,
    pub(super) about: Option<String>,
    pub(super) body: Body,
}

pub(super) enum Body {
    /// With what each means, where that is said.
    Names(Vec<String>, Vec<String>),
    Fields(Vec<Field>),
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) about: Option<String>,
    pub(super) shape: Shape,
    pub(super) is_required: bool,
    /// An optional field of a result is absent, and never null.
    pub(super) is_nullable: bool,
}

pub(super) enum Shape {
    Boolean,
    Integer,
    Number,
    Text,
    Named(String),
    List(Box<Shape>),
    /// With text for keys.
    Map(Box<Shape>),
}

type Schemas = BTreeMap<String, Value>;

pub(super) fn definitions<Document: OpenApi>() -> Result<Vec<Definition>> {
    let mut document = serde_json::to_value(Document::openapi())?;
    let schemas: Schemas = serde_json::from_value(document["components"]["schemas"].take())?;
    let define = |(name, schema): (&String, &Value)| {
        let body = match schema.get("enum") {
            Some(names) => Body::Names(
                serde_json::from_value(names.clone())?,
                serde_json::from_value(schema["x-enum-descriptions"].clone()).unwrap_or_default(),
            ),
            None => Body::Fields(fields(schema, &schemas).with_context(|| name.clone())?),
        };
        Ok(Definition { name: name.clone(), about: about(schema), body })
    };
    schemas.iter().map(define).collect()
}

/// Those of a flattened struct are among them.
fn fields(schema: &Value, schemas: &Schemas) -> Result<Vec<Field>> {
    if let Some(name) = reference(schema) {
        return fields(&schemas[name], schemas);
    }
    if let Some(parts) = schema["allOf"].as_array() {
        let parts = parts.iter().map(|part| fields(part, schemas)).collect::<Result<Vec<_>>>()?;
        return Ok(parts.into_iter().flatten().collect());
    }
    let field = |(name, property): (&String, &Value)| {
        let is_required =
            schema["required"].as_array().is_some_and(|it| it.contains(&name[..].into()));
        let (inner, allows_null) = without_null(property);
        let about = about(property).or_else(|| about(&inner));
        let is_nullable = allows_null && is_required;
        Ok(Field { name: name.clone(), about, shape: shape(&inner)?, is_required, is_nullable })
    };
    schema["properties"].as_object().context("it is no struct")?.iter().map(field).collect()
}

fn without_null(schema: &Value) -> (Value, bool) {
    let mut inner = schema.clone();
    if let Some(choices) = schema["oneOf"].as_array() {
        inner = choices.iter().find(|it| it["type"] != "null").cloned().unwrap_or_default();
    } else if let Some(types) = schema["type"].as_array() {
        inner["type"] = types.iter().find(|it| *it != "null").cloned().unwrap_or_default();
    }
    let allows_null = inner != *schema;
    (inner, allows_null)
}

fn shape(schema: &Value) -> Result<Shape> {
    Ok(match (reference(schema), schema["type"].as_str()) {
        (Some(name), _) => Shape::Named(name.to_owned()),
        (_, Some("boolean")) => Shape::Boolean,
        (_, Some("integer")) => Shape::Integer,
        (_, Some("number")) => Shape::Number,
        (_, Some("string")) => Shape::Text,
        (_, Some("array")) => Shape::List(shape(&schema["items"])?.into()),
        (_, Some("object")) => Shape::Map(shape(&schema["additionalProperties"])?.into()),
        _ => bail!("no type is known for {schema}"),
    })
}

fn reference(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

/// The doc comment on one line, with Rust's links as plain names.
fn about(schema: &Value) -> Option<String> {
    let links = regex::Regex::new(r"\[(`\w+`)\](\([\w:]+\))?").expect("the pattern is valid");
    Some(links.replace_all(schema["description"].as_str()?, "$1").replace('\n', " "))
}
