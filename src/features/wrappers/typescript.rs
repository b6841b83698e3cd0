//! The wrappers as a TypeScript module.

use super::{Case, Definition, Interface, Member, Method, Shape, Target};

pub struct TypeScript;

impl Target for TypeScript {
    fn case(&self) -> Case {
        Case::Camel
    }

    fn reserved(&self) -> &'static str {
        "arguments await break case catch class const constructor continue debugger default delete do else enum eval \
         export extends false finally for function if implements import in instanceof interface let new null package \
         private protected public return static super switch then this throw true try typeof var void while with yield \
         Array Date Error Map Object Promise Record Rule Set"
    }

    fn print(&self, Interface { header, class, definitions, methods }: &Interface) -> String {
        let header = doc_comment(std::slice::from_ref(header), "");
        let definitions: String = definitions.iter().map(|(name, it)| definition(name, it)).collect();
        let methods: String = methods.iter().map(method).collect();
        format!(
            "{header}\nimport type {{ Rule }} from \"flang-verify\";\n{definitions}\nexport class {class} {{\n  \
             readonly #rule: Rule;\n\n  constructor(rule: Rule) {{\n    this.#rule = rule;\n  }}\n{methods}}}\n"
        )
    }
}

fn definition(name: &str, definition: &Definition) -> String {
    match definition {
        Definition::Object(members) => {
            let member = |it: &Member| match it.is_optional {
                true => format!("  {}?: {} | null;\n", key(it), shape(&it.shape)),
                false => format!("  {}: {};\n", key(it), shape(&it.shape)),
            };
            format!("\nexport interface {name} {{\n{}}}\n", members.iter().map(member).collect::<String>())
        }
        Definition::Union(shapes) => {
            format!("\nexport type {name} = {};\n", Vec::from_iter(shapes.iter().map(shape)).join(" | "))
        }
    }
}

fn method(Method { name, function, params, returns, comment }: &Method) -> String {
    let declared =
        Vec::from_iter(params.iter().map(|(name, it)| format!("{name}: {}", shape(&it.shape)))).join(", ");
    let passed = params.iter().map(|(name, it)| match key(it) {
        key if key == name => name.clone(),
        // In a literal, only a computed `__proto__` is an ordinary key.
        "__proto__" => format!("[{}]: {name}", it.key),
        key => format!("{key}: {name}"),
    });
    let passed = if params.is_empty() {
        String::new()
    } else {
        format!(", {{ {} }}", Vec::from_iter(passed).join(", "))
    };
    let (returns, comment) = (shape(returns), doc_comment(comment, "  "));
    format!(
        "\n{comment}  {name}({declared}): {returns} {{\n    return this.#rule.call({function}{passed}) as {returns};\n  }}\n"
    )
}

/// In quotes only if it needs them.
fn key(member: &Member) -> &str {
    let bare = &member.key[1..member.key.len() - 1];
    let is_plain = bare.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        && bare.starts_with(|it: char| !it.is_ascii_digit());
    if is_plain { bare } else { &member.key }
}

fn shape(shape: &Shape) -> String {
    match shape {
        Shape::Count | Shape::Float => "number".to_owned(),
        Shape::Integer => "bigint".to_owned(),
        Shape::Decimal | Shape::Fraction | Shape::Date | Shape::Text => "string".to_owned(),
        Shape::Flag => "boolean".to_owned(),
        Shape::Nothing => "null".to_owned(),
        Shape::Unknown => "unknown".to_owned(),
        Shape::List(item) => format!("{}[]", self::shape(item)),
        Shape::Literal(text) | Shape::Named(text) => text.clone(),
    }
}

fn doc_comment(lines: &[String], indent: &str) -> String {
    let line =
        |line: &String| format!("{indent} * {}", line.replace("*/", "*\\/")).trim_end().to_owned() + "\n";
    format!("{indent}/**\n{}{indent} */\n", lines.iter().map(line).collect::<String>())
}
