//! The type `любое`, which is a sum that gains a variant for each type that it meets.

use flang_lang::diagnostic::Lang;
use flang_lang::ir::print::type_source;
use flang_lang::ir::{Constructor, ConstructorId, DataId, DataType, ExprId};
use rustc_hash::FxHashMap;

use super::Checker;
use super::ty::Ty;
use crate::emit;

pub const WILDCARD: [&str; 2] = ["любое", "any"];

#[derive(Default)]
pub struct Comparisons<'a> {
    /// Those with an operand that puts a value into `любое`, inner ones first.
    pub sites: Vec<ExprId>,
    /// The digits of the numbers there whose type nothing has decided.
    pub numerals: FxHashMap<ExprId, &'a str>,
}

impl Checker<'_> {
    pub(super) fn wildcard(&mut self) -> DataId {
        if let Some(data) = self.implicit.wildcard {
            return data;
        }
        let name = self.program.names.bilingual(WILDCARD[0], WILDCARD[1]);
        let data = DataId(self.program.data.len() as u32);
        self.program.data.push(DataType { is_wildcard: true, ..emit::data(name, false, Vec::new()) });
        self.arities.push(0);
        self.implicit.wildcard = Some(data);
        // JSON is read as the first type that takes it, and a number would take the string "NaN".
        for ty in [Ty::Text, Ty::NUMBER, Ty::Bool, Ty::Nothing] {
            self.wrapper(ty);
        }
        data
    }

    /// The variant that holds a value of the settled type `ty`. It is named after that type.
    pub(super) fn wrapper(&mut self, ty: Ty) -> ConstructorId {
        let data = self.wildcard();
        let held = ty.to_ir();
        let program = &mut self.program;
        if let Some(known) =
            program[data].constructors.iter().find(|it| program.wrapped_type(**it) == Some(&held))
        {
            return *known;
        }
        let [russian, english] =
            [Lang::Ru, Lang::En].map(|lang| type_source(program, &held, &[], lang).replace(['«', '»'], ""));
        let name = program.names.bilingual(&russian, &english);
        let constructor = ConstructorId(program.constructors.len() as u32);
        program.constructors.push(Constructor { name, data, fields: Vec::new() });
        program.data[data.index()].constructors.push(constructor);
        self.field_types.push(Vec::new());
        self.add_field(constructor, ["значение", "value"], ty, false);
        constructor
    }
}
