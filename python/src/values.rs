//! Python's values to marked JSON, and back.

use std::fmt::{Display, Write};

use flang_verify::bindings::{Json, MAX_DEPTH, Mark, with_stack, write_string};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyType};

const HELPERS: &str = "flang_verify._values";

fn decimal(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static DECIMAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    DECIMAL.import(py, "decimal", "Decimal")
}

/// A function of `_values.py`, which has the conversions that need no speed.
fn helper<'py>(name: &str, argument: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let py = argument.py();
    MODULE
        .get_or_try_init(py, || py.import(HELPERS).map(Bound::unbind))?
        .bind(py)
        .call_method1(name, (argument,))
}

fn refusal(py: Python, message: &str) -> PyErr {
    helper("refusal", PyString::new(py, message).into_any()).map_or_else(|failure| failure, PyErr::from_value)
}

pub fn to_marked(value: &Bound<PyAny>) -> PyResult<String> {
    let mut text = String::with_capacity(256);
    write(value, &mut text, 0).map(|()| text)
}

fn write(value: &Bound<PyAny>, out: &mut String, depth: usize) -> PyResult<()> {
    let py = value.py();
    let mut marked = |mark: Mark, digits: &dyn Display| _ = write!(out, "\"{}{digits}\"", mark.letter());
    if depth > MAX_DEPTH {
        return Err(refusal(py, &format!("the value is nested more than {MAX_DEPTH} deep, or holds itself")));
    } else if let Ok(text) = value.cast::<PyString>() {
        write_string(&format!("{}{}", Mark::Text.letter(), characters(text)?), out);
    } else if let Ok(flag) = value.cast::<PyBool>() {
        out.push_str(if flag.is_true() { "true" } else { "false" });
    } else if value.is_instance_of::<PyInt>() {
        match value.extract::<i64>() {
            Ok(small) => marked(Mark::Number, &small),
            // Unlike `str`, it has no limit on digits.
            Err(_) => marked(Mark::Number, &decimal(py)?.call1((value,))?),
        }
    } else if let Ok(float) = value.cast::<PyFloat>() {
        match float.value() {
            infinite if infinite.is_infinite() => {
                marked(Mark::Number, &if infinite > 0.0 { "Infinity" } else { "-Infinity" })
            }
            large if large.abs() >= 2f64.powi(53) => marked(Mark::Rounded, &format_args!("{large:?}")),
            other => marked(Mark::Number, &format_args!("{other:?}")),
        }
    } else if value.is_none() {
        out.push_str("null");
    } else if let Ok(dict) = value.cast::<PyDict>() {
        // Converting a value may run Python code, and another thread may change the dict meanwhile.
        write_all(['{', '}'], dict.copy()?.iter(), out, |(key, value), out| {
            let key = key
                .cast::<PyString>()
                .map_err(|_| refusal(py, &format!("the key {key:?} is not a string")))?;
            write_string(characters(key)?, out);
            out.push(':');
            write(&value, out, depth + 1)
        })?;
    } else if let Ok(list) = value.cast::<PyList>() {
        write_all(['[', ']'], list.iter(), out, |item, out| write(&item, out, depth + 1))?;
    } else if value.is_exact_instance(decimal(py)?) {
        marked(Mark::Number, &value.str()?.to_str()?);
    } else {
        return with_stack(|| write(&helper("plain", value.clone())?, out, depth + 1));
    }
    Ok(())
}

fn characters<'t>(text: &'t Bound<PyString>) -> PyResult<&'t str> {
    text.to_str()
        .map_err(|_| refusal(text.py(), "a string holds half of a surrogate pair, which is no character"))
}

fn write_all<T>(
    brackets: [char; 2],
    items: impl Iterator<Item = T>,
    out: &mut String,
    write: impl Fn(T, &mut String) -> PyResult<()>,
) -> PyResult<()> {
    out.push(brackets[0]);
    for (at, item) in items.enumerate() {
        out.extend((at > 0).then_some(','));
        with_stack(|| write(item, out))?;
    }
    out.push(brackets[1]);
    Ok(())
}

pub fn from_marked<'py>(py: Python<'py>, json: &Json) -> PyResult<Bound<'py, PyAny>> {
    let parsed = |name, text: &str| helper(name, PyString::new(py, text).into_any());
    let integer = |text: &str| {
        text.parse::<i64>().map_or_else(|_| parsed("integer", text), |it| it.into_bound_py_any(py))
    };
    match json {
        Json::Null => Ok(py.None().into_bound(py)),
        Json::Bool(flag) => flag.into_bound_py_any(py),
        Json::Number(numeral) => integer(numeral.0),
        Json::String(text) => match Mark::split(text).expect("every string has its mark") {
            (Mark::Text, text) => text.into_bound_py_any(py),
            (Mark::Number | Mark::Rounded, text) => text.parse::<f64>()?.into_bound_py_any(py),
            (Mark::Integer, text) => integer(text),
            (Mark::Decimal, text) => decimal(py)?.call1((text,)),
            (Mark::Fraction, text) => parsed("fraction", text),
            (Mark::Date, text) => parsed("day", text),
        },
        Json::Array(items) => with_stack(|| {
            items.iter().map(|it| from_marked(py, it)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }),
        Json::Object(object) => {
            let dict = PyDict::new(py);
            with_stack(|| {
                object.0.iter().try_for_each(|(key, value)| dict.set_item(&**key, from_marked(py, value)?))
            })?;
            Ok(dict.into_any())
        }
    }
}
