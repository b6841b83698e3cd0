//! The JSON of an answer, written straight to text: facts can be large, and their digits must survive.

use flang_lang::eval::json::write_string;

use super::claim::Term;

/// An object that is being written.
pub struct Fields<'o> {
    out: &'o mut String,
}

/// Appends an object, after a comma if `out` ends in an earlier item.
pub fn object(out: &mut String, fill: impl FnOnce(&mut Fields)) {
    out.extend(out.ends_with('}').then_some(','));
    out.push('{');
    fill(&mut Fields { out });
    out.push('}');
}

/// Adds fields to the object that `out` ends in.
pub fn amend(out: &mut String, fill: impl FnOnce(&mut Fields)) {
    out.pop();
    fill(&mut Fields { out });
    out.push('}');
}

impl Fields<'_> {
    /// Starts a field, whose value the caller appends.
    pub fn key(&mut self, key: &str) -> &mut String {
        self.out.extend((!self.out.ends_with('{')).then_some(','));
        write_string(key, self.out);
        self.out.push(':');
        self.out
    }

    pub fn json(&mut self, key: &str, json: &str) -> &mut Self {
        self.key(key).push_str(json);
        self
    }

    pub fn text(&mut self, key: &str, text: &str) -> &mut Self {
        write_string(text, self.key(key));
        self
    }

    pub fn flag(&mut self, key: &str, flag: bool) -> &mut Self {
        self.json(key, if flag { "true" } else { "false" })
    }

    pub fn term(&mut self, key: &str, term: &Term) -> &mut Self {
        object(self.key(key), |fields| {
            match term {
                Term::Literal(literal) => {
                    fields.text("kind", "literal").json("value", &literal.to_json().to_text())
                }
                Term::Fact(fact) => fields.text("kind", "fact").text("fact", fact),
                Term::Field { field, fact } => {
                    fields.text("kind", "field").text("field", field).text("fact", fact)
                }
                Term::Call { function, facts } => {
                    let facts = serde_json::Value::from(facts.as_slice()).to_string();
                    fields.text("kind", "call").text("function", function).json("facts", &facts)
                }
            };
        });
        self
    }
}
