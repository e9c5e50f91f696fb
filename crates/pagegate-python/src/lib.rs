//! `pagegate._native`, which `packages/python/pagegate` wraps. It only converts values.

#![cfg(feature = "extension")]

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pagegate_browser::Chromium;
use pagegate_gate::contract::Content;
use pagegate_gate::contract::embed::{Input, Verb};
use pagegate_gate::{BrowserSettings, Gate, Misuse, Settings, read_options};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyMapping, PyString};
use pythonize::pythonize;

type Value<'py> = Bound<'py, PyAny>;

/// The caller's own objects, by the address of what was made of each.
#[derive(Default)]
struct Given<'py>(HashMap<usize, (Value<'py>, Content)>);

/// The option that only this package has: no request may name a program.
#[derive(serde::Deserialize)]
struct OwnOptions {
    #[serde(default)]
    browser: BrowserSettings,
}

/// The Chromium that the calls of one batch share, until it is closed.
#[pyclass(frozen)]
struct Browser(Mutex<Option<Arc<Chromium>>>);

#[pymethods]
impl Browser {
    #[new]
    fn new() -> Self {
        Self(Mutex::new(Some(Chromium::new())))
    }

    #[staticmethod]
    fn lanes() -> usize {
        Chromium::lanes()
    }

    fn close(&self, py: Python<'_>) {
        let open = self.open().take();
        py.detach(|| open.into_iter().for_each(|it| it.interrupt()));
    }
}

impl Browser {
    fn open(&self) -> MutexGuard<'_, Option<Arc<Chromium>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Browser>()?;
    module.add_function(wrap_pyfunction!(answer, module)?)?;
    module.add_function(wrap_pyfunction!(cores, module)?)
}

/// Unlike `os.cpu_count`, this heeds a container's quota.
#[pyfunction]
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Takes the keyword arguments of `check` or `fix`, and gives the fields of a `Result`.
#[pyfunction]
#[pyo3(signature = (fixes, arguments, shared = None))]
fn answer<'py>(
    fixes: bool,
    arguments: &Bound<'py, PyDict>,
    shared: Option<&Browser>,
) -> PyResult<Value<'py>> {
    let py = arguments.py();
    let (mut input, mut options, mut given) =
        (Input::default(), serde_json::Map::new(), Given::default());
    for (name, value) in arguments.iter().filter(|(_, value)| !value.is_none()) {
        match &*text(&name, "an argument's name")? {
            "html" => input.html = Some(given.content(value, "html")?),
            "reply" => input.reply = Some(given.content(value, "reply")?),
            "files" => input.files = Some(given.files(&value)?),
            "entry" => input.entry = Some(text(&value, "entry")?),
            name => {
                let json = to_json(&value).map_err(|cause| raise(Misuse::of_type(name, cause)));
                options.insert(name.to_owned(), json?);
            }
        }
    }
    let verb = if fixes { Verb::Fix } else { Verb::Check };
    let own = options.remove_entry("browser").into_iter().collect();
    let OwnOptions { browser } = read_options(own).map_err(raise)?;
    let options = read_options(options).map_err(raise)?;
    let chromium = shared.and_then(|it| it.open().clone()).unwrap_or_default();
    let gate = Gate::new(Settings { browser, ..Settings::default() }).with_browser(chromium);
    let answer = py.detach(move || gate.answer(verb, input, options)).map_err(raise)?;

    let files = PyDict::new(py);
    for (name, content) in &answer.files {
        files.set_item(name, given.value(py, content))?;
    }
    let fields = pythonize(py, &answer.verdict)?;
    let page = answer.verdict.entry.map(|entry| files.get_item(entry)).transpose()?;
    fields.set_item("page", page.flatten())?;
    fields.set_item("files", files)?;
    Ok(fields)
}

impl<'py> Given<'py> {
    fn content(&mut self, value: Value<'py>, name: &str) -> PyResult<Content> {
        let content: Content = if let Ok(text) = value.cast::<PyString>() {
            (*text.to_string_lossy()).into()
        } else if let Ok(bytes) = value.cast::<PyBytes>() {
            bytes.as_bytes().into()
        } else if let Ok(bytes) = value.cast::<PyByteArray>() {
            return Ok((*bytes.to_vec()).into());
        } else {
            return Err(wrong_type(name, "str or bytes", &value));
        };
        self.0.insert(content.address(), (value, content.clone()));
        Ok(content)
    }

    fn files(&mut self, files: &Value<'py>) -> PyResult<BTreeMap<String, Content>> {
        let files =
            files.cast::<PyMapping>().map_err(|_| wrong_type("files", "a mapping", files))?;
        let file = |item: Value<'py>| {
            let (name, value): (Value<'py>, _) = item.extract()?;
            let name = text(&name, "a name in files")?;
            let content = self.content(value, &format!("files[{name:?}]"))?;
            Ok((name, content))
        };
        files.items()?.iter().map(file).collect()
    }

    fn value(&self, py: Python<'py>, content: &Content) -> Value<'py> {
        match (self.0.get(&content.address()), content) {
            (Some((value, _)), _) => value.clone(),
            (None, Content::Text(text)) => PyString::new(py, text).into_any(),
            (None, Content::Bytes(bytes)) => PyBytes::new(py, bytes).into_any(),
        }
    }
}

/// Through Python's own encoder, which stops at a value that holds itself.
fn to_json(value: &Value<'_>) -> Result<serde_json::Value, Box<dyn std::error::Error>> {
    let json = value.py().import("json")?.call_method1("dumps", (value,))?;
    Ok(serde_json::from_str(&json.extract::<String>()?)?)
}

fn text(value: &Value<'_>, name: &str) -> PyResult<String> {
    let text = value.cast::<PyString>().map_err(|_| wrong_type(name, "str", value))?;
    Ok(text.to_string_lossy().into_owned())
}

fn wrong_type(name: &str, expected: &str, value: &Value<'_>) -> PyErr {
    let found = value.get_type().name().map(|it| it.to_string()).unwrap_or_default();
    raise(Misuse::of_type(name, format_args!("expected {expected}, not {found}")))
}

fn raise(misuse: Misuse) -> PyErr {
    let message = misuse.to_string();
    if misuse.is_of_type() { PyTypeError::new_err(message) } else { PyValueError::new_err(message) }
}
