//! Well-typed programs whose claims are true or nearly true.
//!
//! A program is a few scenes, each built from its own tape of choices: a function with claims read off
//! its body, some laws, a lemma and its callers, a recursion, a loop, an induction.
//! A scene may call earlier ones.

mod arithmetic;
mod claim;
mod expression;
mod induction;
mod law;
mod literal;
mod measure;
mod recursion;
mod scene;
mod table;
pub(crate) mod tape;
mod texts;
mod tree;
mod ty;

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};

use tape::Tape;
use tree::{Expr, Program, Proposition};
use ty::Ty;

const CHOICES_PER_SCENE: usize = 160;

/// The source text of a module.
pub fn programs() -> impl Strategy<Value = String> {
    vec(vec(any::<u32>(), CHOICES_PER_SCENE), 1..=2).prop_map(|tapes| {
        let mut builder = Builder::default();
        for choices in tapes {
            builder.tape = Tape::new(choices);
            builder.scope.clear();
            builder.scene();
        }
        builder.program.to_string()
    })
}

#[derive(Default)]
struct Builder {
    tape: Tape,
    scope: Vec<Expr>,
    names: usize,
    program: Program,
}

impl Builder {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Brings a new variable into scope.
    fn bind(&mut self, ty: &Ty) -> Expr {
        let variable = Expr::atom(ty, self.name("x"));
        self.scope.push(variable.clone());
        variable
    }

    fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let built = build(self);
        self.scope.truncate(outer);
        built
    }

    /// States `claim` of those variables in scope that it mentions.
    fn propose(&mut self, guard: Option<Expr>, claim: Expr) {
        let text = guard.iter().chain([&claim]).map(Expr::to_string).collect::<Vec<_>>().join(" ");
        let is_used = |it: &&Expr| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == it.form);
        let mut binders: Vec<_> = self.scope.iter().filter(is_used).cloned().collect();
        if binders.is_empty() {
            binders.push(Expr::atom(&Ty::Bool, "unused"));
        }
        let name = self.name("P");
        self.program.propositions.push(Proposition { name, binders, guard, claim });
    }
}
