//! The wrappers as a Python module.

use std::collections::BTreeSet;

use super::{Case, Definition, Interface, Member, Method, Shape, Target};

pub struct Python;

impl Target for Python {
    fn case(&self) -> Case {
        Case::Snake
    }

    // A method named like a built-in type would hide it from the signatures that follow.
    fn reserved(&self) -> &'static str {
        "False None True and as assert async await break class continue def del elif else except finally for from global \
         if import in is lambda nonlocal not or pass raise return try while with yield \
         self bool float int list str datetime \
         Any Decimal Fraction Literal NotRequired Rule TypeAlias TypedDict"
    }

    fn print(&self, interface: &Interface) -> String {
        let mut printer = Printer::default();
        let definitions: String =
            interface.definitions.iter().map(|(name, it)| printer.definition(name, it)).collect();
        let methods: String = interface.methods.iter().map(|it| printer.method(it)).collect();
        let typing = Vec::from_iter(printer.typing).join(", ");
        let typing = (!typing.is_empty()).then(|| format!("from typing import {typing}\n"));
        let imports: String =
            printer.imports.into_iter().map(|(_, it)| format!("{it}\n")).chain(typing).collect();
        let (header, class) = (docstring(std::slice::from_ref(&interface.header), ""), &interface.class);
        let gap = if imports.is_empty() { "" } else { "\n" };
        format!(
            "{header}\n{imports}{gap}from flang_verify import Rule\n{definitions}\n\nclass {class}:\n    \
             def __init__(self, rule: Rule) -> None:\n        self._rule = rule\n{methods}"
        )
    }
}

#[derive(Default)]
struct Printer {
    /// Each line after its module, by which they are sorted.
    imports: BTreeSet<(&'static str, &'static str)>,
    typing: BTreeSet<&'static str>,
}

impl Printer {
    /// In the functional form, whose keys may be any text. Types are in quotes, since they may come later.
    fn definition(&mut self, name: &str, definition: &Definition) -> String {
        match definition {
            Definition::Object(members) => {
                let members: String =
                    members.iter().map(|it| format!("        {}: {},\n", it.key, self.member(it))).collect();
                format!(
                    "\n{name} = {}(\n    \"{name}\",\n    {{\n{members}    }},\n)\n",
                    self.typing("TypedDict")
                )
            }
            Definition::Union(shapes) => {
                let literals: Vec<_> = shapes
                    .iter()
                    .filter_map(|it| if let Shape::Literal(text) = it { Some(&**text) } else { None })
                    .collect();
                let union = match literals.is_empty() {
                    true => Vec::from_iter(shapes.iter().map(|it| self.shape(it))).join(" | "),
                    false => self.shape(&Shape::Literal(literals.join(", "))),
                };
                format!("\n{name}: {} = {union}\n", self.typing("TypeAlias"))
            }
        }
    }

    fn member(&mut self, Member { shape, is_optional, .. }: &Member) -> String {
        let ty = self.shape(shape);
        match (is_optional, shape) {
            (true, _) => format!("{}[\"{ty} | None\"]", self.typing("NotRequired")),
            (false, Shape::Named(_) | Shape::List(_)) => format!("\"{ty}\""),
            (false, _) => ty,
        }
    }

    fn method(&mut self, Method { name, function, params, returns, comment }: &Method) -> String {
        let declared: String =
            params.iter().map(|(name, it)| format!(", {name}: {}", self.shape(&it.shape))).collect();
        let passed = Vec::from_iter(params.iter().map(|(name, it)| format!("{}: {name}", it.key))).join(", ");
        let (returns, comment) = (self.shape(returns), docstring(comment, "        "));
        format!(
            "\n    def {name}(self{declared}) -> {returns}:\n{comment}        \
             _result: {returns} = self._rule.call({function}, {{{passed}}})\n        return _result\n"
        )
    }

    fn shape(&mut self, shape: &Shape) -> String {
        let mut imported = |module, line, name| {
            self.imports.insert((module, line));
            name
        };
        let name = match shape {
            Shape::Count | Shape::Integer => "int",
            Shape::Float => "float",
            Shape::Decimal => imported("decimal", "from decimal import Decimal", "Decimal"),
            Shape::Fraction => imported("fractions", "from fractions import Fraction", "Fraction"),
            Shape::Date => imported("datetime", "import datetime", "datetime.date"),
            Shape::Text => "str",
            Shape::Flag => "bool",
            Shape::Nothing => "None",
            Shape::Unknown => self.typing("Any"),
            Shape::Literal(text) => return format!("{}[{text}]", self.typing("Literal")),
            Shape::List(item) => return format!("list[{}]", self.shape(item)),
            Shape::Named(name) => name,
        };
        name.to_owned()
    }

    fn typing(&mut self, name: &'static str) -> &'static str {
        self.typing.insert(name);
        name
    }
}

fn docstring(lines: &[String], indent: &str) -> String {
    let escaped = |line: &String| line.replace('\\', "\\\\").replace("\"\"\"", "\"\"\\\"");
    let indented = |line: String| if line.is_empty() { line + "\n" } else { format!("{indent}{line}\n") };
    let body: String = lines.iter().map(escaped).map(indented).collect();
    format!("{indent}\"\"\"\n{body}{indent}\"\"\"\n")
}
