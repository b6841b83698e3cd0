//! Propositions that need an induction, about small recursive functions that are sometimes wrong.
//!
//! In the templates, `@` is the type of the items, `#` makes a name unique to its scene, and
//! `{usual|other}` offers a variation that keeps the types. A variable's name gives its type.

mod collections;
mod definitions;
mod laws;
mod machines;

use super::{Builder, Expr, Ty};
use definitions::DEFINITIONS;
use laws::FAMILIES;
use machines::MACHINES;

/// Doubles bring NaN and −0, on which laws about order and equality fail.
const ITEMS: [Ty; 5] = [Ty::Big, Ty::Big, Ty::Big, Ty::Nat, Ty::Number];

const VARIABLES: [(&[&str], &str); 8] = [
    (&["xs", "ys", "zs"], "list of @"),
    (&["x", "y"], "@"),
    (&["s", "u"], "string"),
    (&["p", "q", "r"], "«Peano#»"),
    (&["tree"], "«Tree#»"),
    (&["links"], "list of «Link#»"),
    (&["i", "j"], "big integer"),
    (&["n", "m"], "nat"),
];

fn mentions(text: &str, variable: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(|word| word == variable)
}

/// Takes the other form at variation number `varied`, and the usual one at the rest.
fn resolve(template: &str, varied: Option<usize>) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (at, piece) in pieces.enumerate() {
        let (forms, rest) = piece.split_once('}').expect("a variation is closed");
        let (usual, other) = forms.split_once('|').expect("a variation has two forms");
        text.extend([if varied == Some(at) { other } else { usual }, rest]);
    }
    text
}

/// The definitions that `text` names, at any remove.
fn definitions_for(text: &str) -> String {
    let mut needed = String::new();
    for definition in collections::DEFINITIONS.iter().chain(DEFINITIONS) {
        let name = definition.split(['«', '»']).nth(1).expect("a definition has a name");
        if [text, &needed].iter().any(|it| it.contains(&format!("«{name}»"))) {
            needed = format!("{definition}\n\n{needed}");
        }
    }
    needed
}

impl Builder {
    pub(super) fn induction(&mut self) {
        let item = self.tape.pick(&ITEMS);
        let family = self.tape.pick(&[FAMILIES, collections::FAMILIES].concat());
        // A law often rests on the one before it, which then serves as a lemma or as a step.
        let at = self.tape.below(family.len());
        let law = family[at];
        let earlier = family[at.saturating_sub(1)];
        let mut claims = String::new();
        if at > 0 && self.tape.chance(35) {
            claims += &self.proposition(earlier, &[]);
        }
        let mut steps = Vec::new();
        if self.tape.chance(30) {
            let is_in_scope = |step: &&str| variables_of(step).all(|(name, _)| mentions(law, name));
            steps.extend(family[..=at].iter().copied().filter(is_in_scope).rev().take(2));
        }
        claims += &self.proposition(law, &steps);
        let definitions = self.vary(&definitions_for(&claims), 25);
        let text = (definitions + &claims).replace('@', &item.to_string()).replace('#', &self.name(" "));
        self.program.written.push(text);
    }

    pub(super) fn machine(&mut self) {
        let item = self.tape.pick(&ITEMS);
        let (definitions, laws) = self.tape.pick(MACHINES);
        let mut text = self.vary(definitions, 40) + "\n\n";
        for _ in 0..=self.tape.below(2) {
            let law = self.tape.pick(laws);
            text += &self.proposition(law, &[]);
        }
        let text = text.replace('@', &item.to_string()).replace('#', &self.name(" "));
        self.program.written.push(text);
    }

    pub(super) fn vary(&mut self, template: &str, percent: usize) -> String {
        let varied = self.tape.chance(percent).then(|| self.tape.below(template.matches('{').count()));
        resolve(template, varied)
    }

    /// With a theorem, if there are `steps`.
    fn proposition(&mut self, law: &str, steps: &[&str]) -> String {
        let variables: Vec<_> = variables_of(law).collect();
        let name = self.name("P");
        let law = self.vary(law, 25);
        let claim = self.scoped(|this| {
            for (variable, declared) in &variables {
                let ty = [Ty::Big, Ty::Nat, Ty::Text].into_iter().find(|ty| ty.to_string() == *declared);
                this.scope.extend(ty.map(|ty| Expr::atom(&ty, *variable)));
            }
            this.endanger(Expr::test(format!("({law})"), &[]))
        });
        let binders: Vec<_> = variables.iter().map(|(name, ty)| format!("{name}: ({ty})")).collect();
        let mut text =
            format!("proposition «{name}»\n  for all {}\n  claim {claim}\n\n", binders.join(" and "));
        if !steps.is_empty() {
            text += &format!("theorem «{name}»\n");
            text.extend(binders.iter().map(|binder| format!("  given {binder}\n")));
            text += &format!("  claim {claim}\n");
            for step in steps {
                text += &format!("  next ({}) by hypothesis\n", self.vary(step, 40));
            }
            text += "  therefore proved\n\n";
        }
        text
    }
}

/// Each with its type.
fn variables_of(law: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = VARIABLES.into_iter().flat_map(|(names, ty)| names.iter().map(move |name| (*name, ty)));
    all.filter(move |(name, _)| mentions(law, name))
}
