//! `flang_verify._native`. The package around it, in `python/flang_verify`, is the interface.

mod values;

use std::path::PathBuf;

use flang_verify::bindings::{self, Json, Options, Sent};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

#[pyclass(frozen, module = "flang_verify._native")]
struct Rule(flang_verify::Rule);

/// The exception for the JSON of an error.
fn raise(py: Python, error: &str) -> PyErr {
    let exception =
        py.import("flang_verify.errors").and_then(|errors| errors.call_method1("from_json", (error,)));
    exception.map_or_else(|failure| failure, PyErr::from_value)
}

fn load(
    py: Python,
    options: &str,
    work: impl Send + FnOnce(Options) -> Result<flang_verify::Rule, String>,
) -> PyResult<Rule> {
    let options = Options::parse(options).map_err(PyValueError::new_err)?;
    py.detach(|| work(options)).map(Rule).map_err(|error| raise(py, &error))
}

#[pymethods]
impl Rule {
    #[staticmethod]
    fn open(py: Python, path: PathBuf, options: &str) -> PyResult<Rule> {
        load(py, options, |options| options.open(&path))
    }

    #[staticmethod]
    fn load(
        py: Python,
        path: &str,
        source: &[u8],
        files: Vec<(String, PyBackedBytes)>,
        options: &str,
    ) -> PyResult<Rule> {
        let files = files.iter().map(|(path, bytes)| (path.as_str(), &**bytes)).collect();
        load(py, options, |options| options.load(&Sent { path, source, files }))
    }

    fn call<'py>(&self, function: &str, arguments: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = arguments.py();
        let arguments = values::to_marked(arguments)?;
        let result =
            py.detach(|| bindings::call(&self.0, function, &arguments)).map_err(|error| raise(py, &error))?;
        let result = Json::parse(&result).map_err(|_| raise(py, &bindings::too_deep(&self.0)))?;
        values::from_marked(py, &result)
    }

    fn decide(&self, py: Python, claims: Vec<String>, facts: &Bound<PyAny>) -> PyResult<(bool, String)> {
        let facts = values::to_marked(facts)?;
        let decision =
            py.detach(|| bindings::decide(&self.0, claims, &facts)).map_err(|error| raise(py, &error))?;
        Ok((decision.is_allowed(), decision.json().to_owned()))
    }

    fn decide_text(&self, py: Python, claims: Vec<String>, snapshot: &[u8]) -> (bool, String) {
        let claims: Vec<_> = claims.iter().map(String::as_str).collect();
        let decision = py.detach(|| self.0.question(&claims).decide(snapshot));
        (decision.is_allowed(), decision.json().to_owned())
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Rule>()
}
